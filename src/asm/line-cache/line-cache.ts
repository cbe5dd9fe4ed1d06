/** The cache of encoded lines, which stands in front of the encoder. It changes no result. */
import { subtargetKey } from '../../codec/shared.js';
import type { Scanner } from '../../core/scanner.js';
import type { Sink } from '../../core/sink.js';
import type { Names } from '../../expr/formula.js';
import type { ExpressionParser } from '../../expr/parser.js';
import type { EncodedInstruction, RegisterUse } from '../../syntax/statement-encoder.js';
import type { Subtarget } from '../../target/target.js';
import type { RegisterCounters } from '../extension.js';
import { ConstantLines } from './constant-lines.js';
import { ExpressionRecorder } from './expression-recorder.js';
import { SymbolicLines, WORTHWHILE_SYMBOLIC_STATEMENTS } from './symbolic-lines.js';

/** A short source would spend more on setting up a cache than it could save. */
const WORTHWHILE_STATEMENTS = 2000;

/** The lines that mean the same in any source, which all the sources of a batch can share. */
export class SharedLines {
  private statements = 0;
  private readonly bySubtarget = new Map<string, ConstantLines>();

  /** Asked at each statement until it gives an answer. */
  linesFor(key: string): ConstantLines | undefined {
    if (++this.statements < WORTHWHILE_STATEMENTS) return undefined;
    const lines = this.bySubtarget.get(key) ?? new ConstantLines();
    this.bySubtarget.set(key, lines);
    return lines;
  }
}

/** For one source and one subtarget. */
export class LineCache {
  /** The encoder reads its expressions through this. */
  readonly expressions: ExpressionRecorder;
  private readonly key: string;
  private readonly names: Names;
  private constant: ConstantLines | undefined = undefined;
  private symbolic: SymbolicLines | undefined = undefined;
  private symbolicStatements = 0;

  constructor(
    private readonly shared: SharedLines,
    subtarget: Subtarget,
    parser: ExpressionParser,
    symbols: Names['symbols'],
    counters: RegisterCounters,
  ) {
    this.key = subtargetKey(subtarget);
    this.expressions = new ExpressionRecorder(parser, counters);
    // A counter of registers changes within a line, so no formula may read it.
    const get = (name: string) => {
      const symbol = symbols.get(name);
      return symbol && counters.includes(symbol) ? undefined : symbol;
    };
    this.names = { symbols: { get }, functions: parser.functions };
  }

  /** Asked at each statement. */
  isWorthwhile(): boolean {
    this.constant ??= this.shared.linesFor(this.key);
    return this.constant !== undefined;
  }

  /** As `Replayer.replay`. It returns the registers that the lines name, or undefined if the first is not cached. */
  replay(scanner: Scanner, end: number, out: Sink): RegisterUse | undefined {
    const { constant, symbolic } = this;
    if (constant?.replay(scanner, end, out)) return constant;
    return symbolic?.replay(scanner, end, out) ? symbolic : undefined;
  }

  /** The statement from `start` on, which `replay` did not find and which has now been encoded. */
  add(encoded: EncodedInstruction<unknown>, scanner: Scanner, start: number): void {
    const { dependsOnContext, count } = this.expressions;
    if (dependsOnContext) return;
    if (count === 0) this.constant?.add(encoded, scanner, start);
    else if (this.symbolic) this.symbolic.add(encoded, scanner, start, this.expressions);
    else if (++this.symbolicStatements === WORTHWHILE_SYMBOLIC_STATEMENTS)
      this.symbolic = new SymbolicLines(this.names);
  }
}
