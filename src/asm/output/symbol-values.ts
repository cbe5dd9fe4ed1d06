/** The values that the symbols on each line have when it is read, which an editor shows. */
import { Char } from '../../core/text/chars.js';
import { byteString } from '../../core/text/text.js';
import { type AsmSymbol, SymbolKind } from '../../expr/symbol.js';
import type { Assembler } from '../assembler.js';
import type { SourceLine } from './placements.js';

/** A line in a macro or a repeat is read many times, and only so many are recorded. */
export const RECORDED_PASSES = 16;

export interface LineValues {
  passes: number;
  /** The symbols that it names, before it takes effect. */
  readonly read: [name: string, value: bigint][];
  readonly assigned: bigint[];
}

/** By `lineKey`. */
export type SymbolValues = ReadonlyMap<string, LineValues>;

export const lineKey = ({ file, line }: SourceLine): string => `${line} ${file}`;

const NAME = /(?<![\w.$])[a-z_.$][\w.$]*/gi;

export class SymbolValueRecorder {
  readonly lines = new Map<string, LineValues>();
  private readonly byFile = new Map<string, LineValues[]>();
  private current: LineValues | undefined = undefined;

  constructor(private readonly assembler: Assembler) {}

  /** Before a statement, whose first word has been scanned. */
  statement(): void {
    const { input, object, scanner } = this.assembler;
    const { source, statementStart } = input;
    this.current = undefined;
    // What follows a label on its line is a statement of its own.
    if (source.kind === 'generated' || scanner.bytes[scanner.pos] === Char.Colon) return;
    const values = this.valuesOf(source.file, source.lineOf(statementStart));
    if (++values.passes > RECORDED_PASSES) return;
    this.current = values;
    const text = byteString(source.bytes, statementStart, source.bytes.indexOf(Char.Newline, statementStart));
    for (const name of text.match(NAME) ?? []) {
      const symbol = object.symbols.get(name);
      if (symbol?.kind === SymbolKind.Constant) values.read.push([name, symbol.toBigInt()]);
    }
  }

  assigned(symbol: AsmSymbol): void {
    if (symbol.kind === SymbolKind.Constant) this.current?.assigned.push(symbol.toBigInt());
  }

  private valuesOf(file: string, line: number): LineValues {
    const known = this.byFile.get(file) ?? [];
    if (known.length === 0) this.byFile.set(file, known);
    if (!known[line]) {
      known[line] = { passes: 0, read: [], assigned: [] };
      this.lines.set(lineKey({ file, line }), known[line]);
    }
    return known[line];
  }
}
