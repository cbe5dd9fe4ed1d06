import { Encoder } from '../../codec/encoder.js';
import { Scanner } from '../../core/scanner.js';
import type { Sink } from '../../core/sink.js';
import { utf8Bytes } from '../../core/text.js';
import { type Evaluator, NoValue } from '../../expr/evaluate.js';
import { binary, constant, type Expression } from '../../expr/expression.js';
import { Operator } from '../../expr/operators.js';
import type { Target } from '../../target/target.js';
import type { Assembler } from '../assembler.js';
import { branchReaches, branchWords, localDistance } from '../layout/fixups.js';
import type { Fixup, Section, Stretch } from '../layout/section.js';
import { StatementError } from '../parse/reporter.js';

/** Some gfx10 chips hang on a branch of exactly this many words. */
const FAULTY_OFFSET = 0x3f;
/** Stands for each half of the distance until the layout knows it. It must not be an inline constant. */
const PLACEHOLDER = 0x12345678;

/**
 * The branch hops over the first instruction into the jump, so any condition works as it is, and so does a call.
 * The additions would destroy SCC, so the first adds it into bit 0 of the address, from where it is restored.
 */
const longJump = (lo: number, { processor }: Target): string[] => [
  `s_getpc_b64 s[${lo}:${lo + 1}]`,
  // gfx12 zero-extends the 48-bit address, though the upper half of the address space is its sign extension.
  ...(processor.major === 12 && processor.minor === 0 ? [`s_sext_i32_i16 s${lo + 1}, s${lo + 1}`] : []),
  `s_addc_u32 s${lo}, s${lo}, ${PLACEHOLDER}`,
  `s_addc_u32 s${lo + 1}, s${lo + 1}, ${PLACEHOLDER}`,
  `s_bitcmp1_b32 s${lo}, 0`,
  `s_bitset0_b32 s${lo}, 0`,
  `s_setpc_b64 s[${lo}:${lo + 1}]`,
];

/** What may have to follow a branch once its distance is known: an `s_nop`, or a long jump. */
class BranchTail implements Stretch {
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
      const jump = this.encode(longJump(longBranchSgpr, this.target));
      this.words = this.encode([`s_branch ${jump.length}`]).concat(jump);
      this.fixup.expression = binary(Operator.Add, this.next, constant(4));
      this.isLong = true;
      return true;
    }
    if (this.words.length > 0 || !this.target.processor.features.has('offset-3f-bug')) return false;
    if (distance !== undefined && branchWords(distance) !== FAULTY_OFFSET) return false;
    this.words = this.encode(['s_nop 0']);
    return true;
  }

  write(out: Sink, _size: number, evaluator: Evaluator): void {
    // `s_getpc_b64` is the third word, and gives the address of the fourth.
    const distance = (this.distance(evaluator) ?? 0) - 12;
    const halves = [distance | 0, Math.floor(distance / 2 ** 32)];
    for (const word of this.words) out.u32((word === PLACEHOLDER ? halves.shift() : undefined) ?? word);
  }

  private distance(evaluator: Evaluator): number | undefined {
    const value = evaluator.evaluate(this.destination);
    if (value instanceof NoValue) return undefined;
    return localDistance(value, this.section, this.section.addressOf(this.fixup));
  }

  private encode(lines: readonly string[]): number[] {
    const encoder = new Encoder(this.target, this.assembler.parser.expressions);
    const scanner = new Scanner();
    return lines.flatMap((line) => {
      scanner.bytes = utf8Bytes(`${line}\n`);
      scanner.pos = 0;
      if (scanner.word() && encoder.encode(scanner)) return [...encoder.words.subarray(0, encoder.wordCount)];
      throw new StatementError(`cannot emit '${line}': ${encoder.failure().message}`, this.fixup.location, true);
    });
  }
}

/** Called after the bytes of a branch to a label. Most targets never need a tail. */
export function addBranchTail(assembler: Assembler, fixup: Fixup, target: Target): void {
  if (assembler.options.longBranchSgpr === undefined && !target.processor.features.has('offset-3f-bug')) return;
  assembler.object.section.addStretch(new BranchTail(assembler, fixup, target));
}
