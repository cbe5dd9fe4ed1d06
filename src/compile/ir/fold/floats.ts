/** Floats. A rule holds for every value, with the freedom that IR gives over NaNs and denormals, unless a flag allows more. */
import { Flag } from '../../../llvm-ir/module.js';
import type { Builder } from '../builder.js';
import { Format, type Node, Op, Relation, swapped } from '../node.js';

const view = new DataView(new ArrayBuffer(8));

/** The sign bits of the low word and of the high one. */
export const SIGN_BITS: Readonly<Record<Format, readonly [number, number]>> = {
  [Format.F16]: [0x8000, 0],
  [Format.F32]: [1 << 31, 0],
  [Format.F64]: [0, 1 << 31],
  [Format.V2F16]: [0x80008000 | 0, 0],
  [Format.V2F32]: [1 << 31, 1 << 31],
};

/** The number that a constant single or double is. */
export function numberOf(node: Node, format: Format): number | undefined {
  if (!node.isConstant || (format !== Format.F32 && format !== Format.F64)) return undefined;
  view.setInt32(0, format === Format.F32 ? node.imm : node.extra);
  view.setInt32(4, node.imm);
  return format === Format.F32 ? view.getFloat32(0) : view.getFloat64(0);
}

function foldSign(b: Builder, { op, imm: format, args: [x], size }: Node): Node | undefined {
  if (x.op === Op.Undef) return x;
  if (x.isConstant) {
    const [low, high] = [x.imm, x.extra].map((word, i) =>
      op === Op.FNeg ? word ^ SIGN_BITS[format as Format][i] : word & ~SIGN_BITS[format as Format][i],
    );
    return size === 1 ? b.word(low) : b.body.long(low, high);
  }
  if (x.imm !== format || (x.op !== Op.FNeg && x.op !== Op.FAbs)) return undefined;
  if (op === Op.FAbs) return b.float(Op.FAbs, format, [x.args[0]]);
  return x.op === Op.FNeg ? x.args[0] : undefined;
}

export function foldFloat(b: Builder, node: Node): Node | undefined {
  const { op, args, flags } = node;
  const format: Format = node.imm;
  if (op === Op.FNeg || op === Op.FAbs) return foldSign(b, node);
  if (args[0].isConstant && !args[1].isConstant) {
    [args[0], args[1]] = [args[1], args[0]];
    node.extra = swapped(node.extra);
  }
  if (op === Op.FCmp && (node.extra === Relation.Never || node.extra === Relation.Always))
    return b.body.bool(node.extra !== 0);
  const x = args[0];
  const y = numberOf(args[1], format);
  if (y === undefined) return undefined;
  const first = numberOf(x, format);
  if (op === Op.FCmp) {
    if (first === undefined || !isOrdinary(first) || !isOrdinary(y)) return undefined;
    return b.body.bool(
      (node.extra & (first < y ? Relation.Less : first > y ? Relation.Greater : Relation.Equal)) !== 0,
    );
  }
  if (op === Op.Fma) return y === 1 ? b.float(Op.FAdd, format, [x, args[2]], flags) : undefined;
  if (first !== undefined) {
    // Rounding a double sum or product of singles again does no harm.
    const result = op === Op.FAdd ? first + y : first * y;
    if ([first, y, result].every(isOrdinary)) return format === Format.F32 ? b.single(result) : b.double(result);
  }
  if (op === Op.FAdd) return Object.is(y, -0) || (y === 0 && flags & Flag.NoSignedZeros) ? x : undefined;
  return y === 1 ? x : y === -1 ? b.float(Op.FNeg, format, [x]) : undefined;
}

/** No denormal mode changes it, as a single or as a double. */
const isOrdinary = (value: number): boolean => value === 0 || Math.abs(value) >= 2 ** -126;
