/** The cache of encoded lines, which stands in front of the encoder. It changes no result. */
import { subtargetKey } from '../../codec/shared.js';
import type { Scanner } from '../../core/text/scanner.js';
import type { Expression } from '../../expr/expression.js';
import type { Names } from '../../expr/formula.js';
import { NO_LABEL } from '../../expr/reader.js';
import type { StatementEncoder } from '../../syntax/statement-encoder.js';
import type { Subtarget } from '../../target/target.js';
import type { Assembler } from '../assembler.js';
import { BranchLines } from './branch-lines.js';
import { ConstantLines } from './constant-lines.js';
import type { ExpressionRecorder } from './expression-recorder.js';
import type { Replayer } from './replayer.js';
import { SymbolicLines, WORTHWHILE_SYMBOLIC_STATEMENTS } from './symbolic-lines.js';

/** A short source would spend more on setting up a cache than it could save. */
export const WORTHWHILE_STATEMENTS = 2000;

export const WORTHWHILE_BRANCHES = 200;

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
  private readonly key: string;
  private readonly names: Names;
  private constant: ConstantLines | undefined = undefined;
  private symbolic: SymbolicLines | undefined = undefined;
  private branches: BranchLines | undefined = undefined;
  private symbolicStatements = 0;
  private branchStatements = 0;

  /** `encoder` reads its expressions through `expressions`. */
  constructor(
    private readonly assembler: Assembler,
    private readonly shared: SharedLines,
    subtarget: Subtarget,
    private readonly encoder: StatementEncoder<Expression>,
    private readonly expressions: ExpressionRecorder,
  ) {
    const { object, platform, parser } = assembler;
    this.key = subtargetKey(subtarget);
    // A counter of registers changes within a line, so no formula may read it.
    const get = (name: string) => {
      const symbol = object.symbols.get(name);
      return symbol && platform.counters.includes(symbol) ? undefined : symbol;
    };
    this.names = { symbols: { get }, functions: parser.expressions.functions };
  }

  /** Asked at each statement. */
  isWorthwhile(): boolean {
    this.constant ??= this.shared.linesFor(this.key);
    return this.constant !== undefined;
  }

  /** Emits the statement whose mnemonic was scanned last if it is known, and perhaps the known lines after it too. */
  replay(scanner: Scanner): boolean {
    const { constant, symbolic, branches } = this;
    return (
      (branches?.isActive() === true && this.replayFrom(branches, scanner)) ||
      (constant?.isActive() === true && this.replayFrom(constant, scanner)) ||
      (symbolic?.isActive() === true && this.replayFrom(symbolic, scanner))
    );
  }

  /** The statement from `start` on, which `replay` did not find and which has now been encoded. */
  add(scanner: Scanner, start: number): void {
    const { encoder, expressions } = this;
    if (encoder.label !== NO_LABEL) this.addBranch(scanner, start);
    else if (expressions.dependsOnContext) return;
    else if (expressions.count === 0) this.constant?.add(encoder, scanner, start);
    else if (this.symbolic) this.symbolic.add(encoder, scanner, start, expressions);
    else if (++this.symbolicStatements === WORTHWHILE_SYMBOLIC_STATEMENTS)
      this.symbolic = new SymbolicLines(this.names);
  }

  private replayFrom(lines: Replayer, scanner: Scanner): boolean {
    const { macros, input, object, platform } = this.assembler;
    // A macro may have the name of an instruction, which only the statement loop would see.
    const end = macros.values.length > 0 ? scanner.wordStart + 1 : input.source.end;
    if (!lines.replay(scanner, end, object.section.data)) return false;
    platform.countRegisters(lines);
    return true;
  }

  private addBranch(scanner: Scanner, start: number): void {
    if (++this.branchStatements < WORTHWHILE_BRANCHES) return;
    this.branches ??= new BranchLines(this.assembler, this.encoder);
    this.branches.add(scanner, start);
  }
}
