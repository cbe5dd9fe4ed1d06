/** The encodings of lines that name constant symbols, for each set of values that their expressions have had. */

import type { Sink } from '../../core/bytes/sink.js';
import { mixHash, type Scanner } from '../../core/text/scanner.js';
import { Formula, type Names } from '../../expr/formula.js';
import type { EncodedInstruction } from '../../syntax/statement-encoder.js';
import type { ExpressionRecorder } from './expression-recorder.js';
import { fillsLine, Kept, keep, Replayer } from './replayer.js';
import { LineTable } from './table.js';

/** In a source with fewer statements that name symbols, this code would not get warm enough to pay. */
export const WORTHWHILE_SYMBOLIC_STATEMENTS = 20_000;
/** A line gets a formula when it has come this often, if the lines that were copied so far have paid for it. */
const REPEATS_BEFORE_FORMULA = 8;
const FORMULA_COST_IN_LINES = 32;
const FREE_FORMULAS = 128;
/** Of lines and encodings together. Then it starts again. */
const MOST_RECORDS = 1 << 16;

interface Line {
  /** Where its expressions are, from its start. */
  readonly offsets: readonly number[];
  repeats: number;
  formula: Formula | undefined;
  /** By the hash of the expressions' values: those values, and then what is `Kept`. */
  readonly encodings: Map<number, number[]>;
}

/**
 * An unrolled loop says the same lines on each pass, and its counters go through the same few registers and offsets.
 * It serves one run, whose symbols it holds, and one subtarget.
 */
export class SymbolicLines extends Replayer {
  private cache = new LineTable();
  private lines: Line[] = [];
  private records = 0;
  private credit = FREE_FORMULAS * FORMULA_COST_IN_LINES;
  /** The line that `replay` last found, if any, and the hash of its values, if it had them. */
  private line: Line | undefined = undefined;
  private hash: number | undefined = undefined;

  constructor(private readonly names: Names) {
    super();
  }

  protected copy(scanner: Scanner, _end: number, out: Sink): number {
    if (this.records >= MOST_RECORDS) [this.cache, this.lines, this.records] = [new LineTable(), [], 0];
    const { cache } = this;
    const { bytes, wordStart: start } = scanner;
    const at = cache.find(bytes, start);
    const line = at === 0 ? undefined : this.lines[cache.arena[at]];
    this.line = line;
    this.hash = undefined;
    if (!line) return 0;
    if (this.credit > 0 && ++line.repeats === REPEATS_BEFORE_FORMULA) {
      this.credit -= FORMULA_COST_IN_LINES;
      const starts = line.offsets.map((offset) => start + offset);
      line.formula = Formula.of(bytes, starts, this.names);
    }
    if (!line.formula?.compute()) return 0;

    const { slots, results } = line.formula;
    let hash = 0;
    for (let i = 0; i < results.length; i++) hash = Math.imul(mixHash(hash, slots[results[i]]), 0x9e3779b1);
    this.hash = hash >> 2;
    const encoding = line.encodings.get(this.hash);
    if (!encoding) return 0;
    for (let i = 0; i < results.length; i++) if (encoding[i] !== slots[results[i]]) return 0;

    const kept = results.length;
    for (let i = 0; i < encoding[kept + Kept.WordCount]; i++) out.u32(encoding[kept + Kept.Words + i]);
    this.nextFreeSgpr = encoding[kept + Kept.NextFreeSgpr];
    this.nextFreeVgpr = encoding[kept + Kept.NextFreeVgpr];
    this.nextFreeAgpr = encoding[kept + Kept.NextFreeAgpr];
    scanner.pos = start + cache.lineLength;
    this.credit++;
    return 1;
  }

  /** For the statement that `replay` did not know, and that has now been encoded. The scanner is at its end. */
  add(encoder: EncodedInstruction<unknown>, scanner: Scanner, start: number, expressions: ExpressionRecorder): void {
    const { cache, line, hash } = this;
    if (this.isResting || !fillsLine(scanner, start + cache.lineLength)) return;
    const offsets = expressions.starts.slice(0, expressions.count).map((each) => each - start);
    if (!line) {
      const record = { offsets, repeats: 0, formula: undefined, encodings: new Map() };
      cache.arena[cache.add(start, 1)] = this.lines.push(record) - 1;
      this.records++;
      return;
    }
    if (!line.formula || hash === undefined) return;
    // Other values may lead to another form, which reads other parts of the line as expressions.
    if (offsets.length !== line.offsets.length || offsets.some((offset, i) => offset !== line.offsets[i])) return;
    const { slots, results } = line.formula;
    const encoding = results.map((slot) => slots[slot]);
    keep(encoder, encoding, results.length);
    line.encodings.set(hash, encoding);
    this.records++;
  }
}
