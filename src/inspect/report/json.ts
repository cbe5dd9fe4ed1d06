/** Writes JSON in ASCII, since `JSON.stringify` leaves unescaped some control codes that a terminal would obey. */

import { WideSink } from '../../core/bytes/wide-sink.js';
import { utf8Bytes } from '../../core/text/text.js';
import { KERNEL_FIGURES, type Kernel } from '../kernels/model.js';
import type { ListedObject } from './kernel-table.js';

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export const asciiJson = (value: unknown): string => JSON.stringify(value).replace(/[^ -~]/g, escaped);

/** With the spare bytes that `move` reads. */
const FIGURE_KEYS = KERNEL_FIGURES.map((figure) => `,"${figure}":`).map((key) => ({
  text: new DataView(utf8Bytes(`${key}   `).buffer),
  length: key.length,
}));
const REMEMBERED_NAMES = 4096;

/**
 * Writes code objects as `asciiJson` would, in half the time for a large library: most of the text is names,
 * which come again for each GPU and are escaped only once.
 */
export class CodeObjectJson {
  private readonly openings = new Map<string, Uint8Array>();
  private readonly sink = new WideSink();

  bytes({ kernels, ...rest }: ListedObject): Uint8Array {
    const { sink } = this;
    sink.length = 0;
    sink.text(`${asciiJson(rest).slice(0, -1)},"kernels":[`);
    for (const kernel of kernels) {
      if (kernel !== kernels[0]) sink.text(',');
      this.kernel(kernel);
    }
    sink.text(']}');
    return sink.view().slice();
  }

  private kernel(kernel: Kernel): void {
    const { sink } = this;
    sink.append(this.opening(kernel));
    for (let index = 0; index < KERNEL_FIGURES.length; index++) {
      const value = kernel[KERNEL_FIGURES[index]];
      const key = FIGURE_KEYS[index];
      sink.move(key.text, 0, key.length);
      if (typeof value === 'number') sink.decimal(value);
      else sink.text(typeof value === 'string' ? `"${value}"` : String(value));
    }
    sink.text(kernel.details ? `,"details":${asciiJson(kernel.details)}}` : '}');
  }

  private opening({ name, demangledName }: Kernel): Uint8Array {
    const { openings } = this;
    let opening = openings.get(name);
    if (!opening) {
      if (openings.size === REMEMBERED_NAMES) openings.clear();
      opening = utf8Bytes(asciiJson({ name, demangledName }).slice(0, -1));
      openings.set(name, opening);
    }
    return opening;
  }
}
