/** The phis that go up or down by a constant in each turn of a loop, and what they say of the number of turns. */
import { Flag } from '../../../llvm-ir/module.js';
import type { Block, Loop } from '../../ir/body.js';
import { isNonNegative, learn, MOST_SIGNED, trailingZeros } from '../../ir/known-bits.js';
import { type Node, Op, Relation, resolve } from '../../ir/node.js';

interface Induction {
  readonly start: Node;
  /** The phi plus the step. */
  readonly next: Node;
  readonly step: number;
}

/** Undefined unless it is a constant that fits in a signed word. */
const numberIn = (node: Node): number | undefined => (node.is(node.imm) ? node.imm : undefined);

function inductionOf(phi: Node): Induction | undefined {
  if (phi.op !== Op.Phi || phi.args.length !== 2) return undefined;
  for (let i = 0; i < 2; i++) {
    const next = resolve(phi.args[i]);
    const step = next.op === Op.Add && resolve(next.args[0]) === phi ? numberIn(next.args[1]) : undefined;
    if (step) return { start: resolve(phi.args[1 - i]), next, step };
  }
  return undefined;
}

/** What holds however often the loop turns. */
export function learnFromStep(phi: Node): void {
  const induction = inductionOf(phi);
  if (!induction) return;
  const { start, next, step } = induction;
  const zeros = 2 ** Math.min(trailingZeros(start), trailingZeros(next.args[1])) - 1;
  const staysPositive = phi.size === 1 && step > 0 && next.flags & Flag.NoSignedWrap && isNonNegative(start);
  learn(phi, zeros, staysPositive ? MOST_SIGNED : Number.POSITIVE_INFINITY);
}

/** `turns` is how often the header runs. */
export function learnFromTurns({ header }: Loop, turns: number): void {
  for (const phi of header.phis) {
    const induction = inductionOf(phi);
    const first = induction && numberIn(induction.start);
    if (!induction || first === undefined) continue;
    const last = first + (turns - 1) * induction.step;
    if (Math.min(first, last) >= 0 && last <= MOST_SIGNED) learn(phi, 0, Math.max(first, last));
  }
}

/** How often the header runs, if `exiting` compares an induction variable with a constant. */
export function countLinearTurns(loop: Loop, exiting: Block): number | undefined {
  const { op, args, imm: isSigned, extra } = exiting.condition as Node;
  if (op !== Op.ICmp) return undefined;
  const [phi, offset] = args[0].op === Op.Add ? [args[0].args[0], numberIn(args[0].args[1])] : [args[0], 0];
  const induction = phi.block === loop.header ? inductionOf(phi) : undefined;
  const [start, limit] = [induction && numberIn(induction.start), numberIn(args[1])];
  if (!induction || start === undefined || offset === undefined || limit === undefined) return undefined;
  const staysIf = loop.contains(exiting.successors[0]) ? extra : extra ^ Relation.Ordered;
  const valueIn = (turn: number) => start + offset + turn * induction.step;
  const relationOf = (value: number) =>
    value < limit ? Relation.Less : value > limit ? Relation.Greater : Relation.Equal;
  const near = Math.floor((limit - valueIn(0)) / induction.step);
  const last = [0, near, near + 1].find((turn) => turn >= 0 && !(relationOf(valueIn(turn)) & staysIf));
  if (last === undefined) return undefined;
  const least = isSigned || extra === Relation.Equal || extra === Relation.Unequal ? -MOST_SIGNED : 0;
  return [valueIn(0), valueIn(last), limit].every((value) => value >= least && value <= MOST_SIGNED)
    ? last + 1
    : undefined;
}

/** The one block that leaves a loop, if every turn passes it. `blocks` are the loop's. */
export function exitingBlock(blocks: readonly Block[], loop: Loop): Block | undefined {
  const exiting = blocks.filter(({ successors }) => !successors.every((each) => loop.contains(each)));
  if (exiting.length !== 1 || exiting[0].loop !== loop) return undefined;
  let block: Block | undefined = loop.latch;
  while (block && block !== exiting[0] && block !== loop.header) block = block.dominator;
  return block === exiting[0] ? block : undefined;
}
