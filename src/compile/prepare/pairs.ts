/** Where both halves of a word are computed alike from the halves of other words, one packed instruction does it. */
import type { Op as IsaOp } from '../../isa/instruction.js';
import type { Builder } from '../ir/builder.js';
import { sourceOf, withLowBits } from '../ir/fold/parts.js';
import { signBits } from '../ir/known-bits.js';
import { Format, type Node, Op } from '../ir/node.js';

/** Whether the bits above an operand's low half leave the low half of the result alone. */
type Fits = (operand: Node) => boolean;

const always: Fits = () => true;
const isUnsigned: Fits = ({ most }) => most < 2 ** 16;
const isSigned: Fits = (operand) => signBits(operand) > 16;

const OF_INTEGERS: Partial<Record<Op, readonly [IsaOp, Fits]>> = {
  [Op.Add]: ['v_pk_add_u16', always],
  [Op.Sub]: ['v_pk_sub_u16', always],
  [Op.Mul]: ['v_pk_mul_lo_u16', always],
  [Op.UMin]: ['v_pk_min_u16', isUnsigned],
  [Op.UMax]: ['v_pk_max_u16', isUnsigned],
  [Op.SMin]: ['v_pk_min_i16', isSigned],
  [Op.SMax]: ['v_pk_max_i16', isSigned],
};

/** Their modifiers mean the same to the packed instruction. */
const OF_INSTRUCTIONS: ReadonlyMap<IsaOp, IsaOp> = new Map([
  ...['min', 'max', 'min_num', 'max_num', 'minimum', 'maximum'].map(
    (stem) => [`v_${stem}_f16`, `v_pk_${stem}_f16`] as const,
  ),
  ...['add', 'sub'].flatMap((stem) =>
    ['i16', 'u16'].map((type) => [`v_${stem}_nc_${type}`, `v_pk_${stem}_${type}`] as const),
  ),
]);

/** The most pairs that are looked at for one word. */
const MOST_VISITED = 32;

/** Gives what makes the packed instruction from its sources, if there is one for both nodes. */
function packedForm(b: Builder, low: Node, high: Node): ((args: Node[]) => Node) | undefined {
  const { op } = low;
  if (op !== high.op) return undefined;
  if (op >= Op.FAdd && op <= Op.FAbs) {
    const areHalves = low.imm === Format.F16 && high.imm === Format.F16;
    return areHalves ? (args) => b.float(op, Format.V2F16, args, low.flags & high.flags) : undefined;
  }
  if (op === Op.Machine) {
    const packed = OF_INSTRUCTIONS.get(low.machine.op);
    const { modifiers } = low.machine;
    const isAlike = low.machine.op === high.machine.op && modifiers?.clamp === high.machine.modifiers?.clamp;
    return packed && isAlike ? (args) => b.machine({ op: packed, modifiers }, ...args) : undefined;
  }
  const [packed, fits] = OF_INTEGERS[op] ?? [];
  return packed && fits && [...low.args, ...high.args].every(fits) ? (args) => b.compute(packed, ...args) : undefined;
}

/** `node` is an `Op.Halves`. */
export function packPair(b: Builder, node: Node): Node | undefined {
  if (!node.isDivergent || node.args.some(({ uses }) => uses > 1) || !b.has('v_pk_add_u16')) return undefined;
  let visited = 0;
  const pack = (first: Node, second: Node): Node | undefined => {
    const [low, high] = [withLowBits(first, 16), withLowBits(second, 16)];
    const [word, offset] = sourceOf(high, 16);
    if (word === low && offset === 16) return word;
    if (low.isConstant && high.isConstant) return b.halves(low, high);
    const make = ++visited <= MOST_VISITED ? packedForm(b, low, high) : undefined;
    if (!make) return undefined;
    // Folding has put the operands of a commutative operation in an order of its own.
    const mayCommute = low.op !== Op.Sub && OF_INTEGERS[low.op] !== undefined;
    for (const others of mayCommute ? [high.args, high.args.toReversed()] : [high.args]) {
      const args = low.args.map((arg, i) => pack(arg, others[i]));
      if (args.every((arg) => arg !== undefined)) return make(args);
    }
    return undefined;
  };
  return pack(node.args[0], node.args[1]);
}
