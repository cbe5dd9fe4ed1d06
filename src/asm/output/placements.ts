import { readable } from '../../core/text/text.js';
import type { Expression } from '../../expr/expression.js';
import type { EncodedInstruction } from '../../syntax/statement-encoder.js';
import type { Assembler } from '../assembler.js';
import type { Extension } from '../extension.js';
import type { Section } from '../layout/section.js';
import type { Location } from '../parse/source.js';

export interface SourceLine {
  readonly file: string;
  /** Counts from 1. */
  readonly line: number;
}

/** Where an instruction was written, and where it went. */
export interface Placement extends SourceLine {
  /** The macro calls, repeats and includes that led there, innermost first. */
  readonly calls: readonly SourceLine[];
  readonly section: string;
  /** From the start of the object's section. After an error, padding is not counted. */
  readonly offset: number;
  /** After an error, a field that waits for a label is still zero. */
  readonly bytes: Uint8Array;
  /** The same bytes name other registers in the other mode, such as `vcc_lo` for `vcc`. */
  readonly wavefrontSize: 32 | 64;
}

interface Entry {
  readonly location: Location;
  readonly section: Section;
  readonly fragment: number;
  readonly offset: number;
  readonly size: number;
  readonly wavefrontSize: 32 | 64;
}

const lineAt = ({ source, offset }: Location): SourceLine => ({ file: source.file, line: source.lineOf(offset) });

function callsOf({ source }: Location): SourceLine[] {
  const calls: SourceLine[] = [];
  for (; source.parent; source = source.parent) calls.push(lineAt({ source: source.parent, offset: source.calledAt }));
  return calls;
}

/** Notes each instruction as it is emitted. */
export class Placements implements Extension {
  readonly directives = {};
  private readonly entries: Entry[] = [];

  constructor(private readonly assembler: Assembler) {}

  instruction({ wordCount }: EncodedInstruction<Expression>): void {
    const { section } = this.assembler.object;
    this.entries.push({
      location: this.assembler.input.locate(),
      section,
      fragment: section.fragments.length - 1,
      offset: section.data.length,
      size: 4 * wordCount,
      wavefrontSize: this.assembler.platform.target().wavefrontSize,
    });
  }

  /** In the order of the source, once the run is over. */
  list(): Placement[] {
    return this.entries.map((entry) => {
      const { location, section, size, wavefrontSize } = entry;
      const offset = section.contents ? section.addressOf(entry) : entry.offset;
      const bytes = (section.contents ?? section.data.bytes).slice(offset, offset + size);
      return {
        ...lineAt(location),
        calls: callsOf(location),
        section: readable(section.name),
        offset,
        bytes,
        wavefrontSize,
      };
    });
  }
}
