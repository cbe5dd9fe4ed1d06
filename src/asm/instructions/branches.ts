import { Encoder } from '../../codec/encoder.js';
import type { Sink } from '../../core/bytes/sink.js';
import { InputError } from '../../core/errors.js';
import { type Evaluator, NoValue } from '../../expr/evaluate.js';
import { binary, constant, type Expression } from '../../expr/expression.js';
import { Operator } from '../../expr/operators.js';
import { type Instruction, instruction, constant as operand } from '../../isa/instruction.js';
import { longJump } from '../../isa/long-jump.js';
import type { Target } from '../../target/target.js';
import type { Assembler } from '../assembler.js';
import { localDistance } from '../layout/fixups.js';
import { branchReaches, branchWords } from '../layout/label-branches.js';
import type { Fixup, Section, Tail } from '../layout/section.js';
import { StatementError } from '../parse/reporter.js';

/** Some gfx10 chips hang on a branch of exactly this many words. */
const FAULTY_OFFSET = 0x3f;

/** What may have to follow a branch once its distance is known: an `s_nop`, or a long jump. */
class BranchTail implements Tail {
  private words: number[] = [];
  private isLong = false;
  private readonly destination: Expression;
  private readonly section: Section;
  private readonly next: Expression;

  constructor(
    private readonly assembler: Assembler,
    private readonly fixup: Fixup,
    private readonly target: Target,
  ) {
    this.destination = fixup.expression;
    this.section = assembler.object.section;
    this.next = assembler.object.mark().reference();
  }

  measure(): number {
    return this.words.length * 4;
  }

  relax(evaluator: Evaluator): boolean {
    if (this.isLong) return false;
    const { longBranchSgpr } = this.assembler.options;
    const distance = this.distance(evaluator);
    if (distance !== undefined && !branchReaches(distance) && longBranchSgpr !== undefined) {
      this.words = this.longTail(longBranchSgpr, 0);
      this.fixup.expression = binary(Operator.Add, this.next, constant(4));
      this.isLong = true;
      return true;
    }
    if (this.words.length > 0 || !this.target.processor.features.has('offset-3f-bug')) return false;
    if (distance !== undefined && branchWords(distance) !== FAULTY_OFFSET) return false;
    this.words = this.encode([instruction('s_nop', [], [operand(0)])]);
    return true;
  }

  write(out: Sink, _size: number, evaluator: Evaluator): void {
    const { longBranchSgpr } = this.assembler.options;
    if (this.isLong && longBranchSgpr !== undefined) {
      // The jump's first instruction is the third word, and it counts from the fourth.
      this.words = this.longTail(longBranchSgpr, (this.distance(evaluator) ?? 0) - 12);
    }
    for (const word of this.words) out.u32(word);
  }

  /** The branch hops over the first instruction into the jump, so any condition works as it is, and so does a call. */
  private longTail(sgpr: number, distance: number): number[] {
    const jump = this.encode(longJump(sgpr, distance, this.target.processor));
    return this.encode([instruction('s_branch', [], [operand(jump.length)])]).concat(jump);
  }

  private distance(evaluator: Evaluator): number | undefined {
    const value = evaluator.evaluate(this.destination);
    if (value instanceof NoValue) return undefined;
    return localDistance(value, this.section, this.section.addressOf(this.fixup));
  }

  private encode(instructions: readonly Instruction[]): number[] {
    const encoder = new Encoder(this.target);
    try {
      return instructions.flatMap((each) => {
        encoder.encode(each);
        return [...encoder.words.subarray(0, encoder.wordCount)];
      });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new StatementError(`this branch needs a long jump, but ${error.message}`, this.fixup.location, true);
    }
  }
}

/** Most targets never need a tail. */
export const hasBranchTails = ({ options }: Assembler, { processor }: Target): boolean =>
  options.longBranchSgpr !== undefined || processor.features.has('offset-3f-bug');

/** Called after the bytes of a branch to a label. */
export function addBranchTail(assembler: Assembler, fixup: Fixup, target: Target): void {
  if (!hasBranchTails(assembler, target)) return;
  assembler.object.section.addTail(new BranchTail(assembler, fixup, target));
}
