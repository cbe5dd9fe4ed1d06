/** Describes the addresses of instructions in the terms of the code object and its source. */

import { Sink } from '../core/bytes/sink.js';
import type { SourcePlace } from '../core/diagnostics.js';
import { byteString, readable } from '../core/text/text.js';
import { PrintingDecoder } from '../syntax/printers.js';
import type { Program } from './launch/program.js';

export interface Site {
  readonly section: string;
  readonly address: number;
  /** The kernel or function that the instruction belongs to. */
  readonly symbol?: string;
  readonly instruction?: string;
  /** Its line, then the lines of the macro calls and includes that led there. */
  readonly source?: readonly SourcePlace[];
}

export type Locate = (address: number) => readonly SourcePlace[] | undefined;

export class Sites {
  private readonly known = new Map<number, Site>();
  private decoder: PrintingDecoder | undefined;

  constructor(
    private readonly program: Program,
    private readonly wavefrontSize: 32 | 64,
    private readonly locate: Locate | undefined,
  ) {}

  at(address: number): Site {
    const site = this.known.get(address) ?? this.describe(address);
    this.known.set(address, site);
    return site;
  }

  private describe(address: number): Site {
    const { image } = this.program;
    const region = image.regionAt(address);
    const symbol = image.symbolAt(address);
    return {
      section: readable(region?.section.name ?? ''),
      address,
      symbol: symbol && readable(symbol.name),
      instruction: region?.isCode ? this.instructionAt(address) : undefined,
      source: this.locate?.(address),
    };
  }

  private instructionAt(address: number): string | undefined {
    const { image, contents } = this.program;
    this.decoder ??= new PrintingDecoder({ processor: image.target.processor, wavefrontSize: this.wavefrontSize });
    if (this.decoder.decode(contents, address, contents.length) === 0) return undefined;
    const text = new Sink();
    this.decoder.print(text);
    return byteString(text.view()).trim();
  }
}
