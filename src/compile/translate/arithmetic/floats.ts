/** Sums, products and comparisons of floats. A format that the GPU cannot compute in goes through singles. */
import { mapShort } from '../../../core/collections/lists.js';
import { Flag } from '../../../llvm-ir/module.js';
import type { Builder } from '../../ir/builder.js';
import { FloatBuilder } from '../../ir/float-builder.js';
import { Format, type Node, Op, Relation } from '../../ir/node.js';
import { pairOfHalves, pairOfSingles } from '../../ir/packed.js';
import type { Translation } from '../translation.js';
import type { Values } from '../values.js';
import { convertFloat, type FloatName } from './conversions.js';

/** The format that has its bits in the same places, which is all that a change of sign needs. */
export const layoutFormat = (name: FloatName): Format =>
  name === 'double' ? Format.F64 : name === 'float' ? Format.F32 : Format.F16;

export const isNative = (b: Builder, name: FloatName): boolean =>
  name !== 'bfloat' && (name !== 'half' || b.has('v_add_f16'));

/** Rounding twice does no harm to a sum, product, quotient or root, since a single has twice the bits and two more. */
export function inSingles(
  b: Builder,
  name: FloatName,
  args: Values,
  flags: Flag,
  compute: (f: FloatBuilder, args: Node[]) => Node,
): Node {
  const result = compute(
    new FloatBuilder(b, Format.F32, flags),
    args.map((arg) => convertFloat(b, arg, name, 'float')),
  );
  return convertFloat(b, result, 'float', name);
}

export function inFormat(
  b: Builder,
  name: FloatName,
  args: Values,
  flags: Flag,
  compute: (f: FloatBuilder, args: Node[]) => Node,
): Node {
  if (isNative(b, name)) return compute(new FloatBuilder(b, layoutFormat(name), flags), args.slice());
  return inSingles(b, name, args, flags & ~Flag.Contract, compute);
}

/** For a result that needs no rounding to fit the format of its arguments. */
export function exactly(
  b: Builder,
  name: FloatName,
  args: Values,
  compute: (f: FloatBuilder, args: Node[]) => Node,
): Node {
  if (name !== 'bfloat') return inFormat(b, name, args, Flag.None, compute);
  const singles = args.map((arg) => convertFloat(b, arg, name, 'float'));
  return b.lshr(compute(new FloatBuilder(b, Format.F32), singles), 16);
}

/** The magnitude of `x` with the sign of `y`. */
export function copySign(f: FloatBuilder, x: Node, y: Node): Node {
  const { b } = f;
  const sign = f.format === Format.F16 ? 0x8000 : 1 << 31;
  const words = b.words(x);
  const [top, other] = [words.pop() as Node, b.extract(y, y.size - 1)];
  if (other.isConstant) return other.imm & sign ? f.neg(f.abs(x)) : f.abs(x);
  // Selection knows this form as a choice of bits.
  return b.tuple([...words, top.is(0) ? b.and(other, sign) : b.xor(b.and(b.xor(top, other), ~sign), other)]);
}

/** The product is exact as a double. The sum is rounded to odd, by the error that rounding it to nearest has left. */
function narrowFma(b: Builder, name: FloatName, args: Values): Node {
  const f = new FloatBuilder(b, Format.F64);
  const [x, y, z] = args.map((arg) => convertFloat(b, arg, name, 'double'));
  const product = f.mul(x, y);
  const sum = f.add(product, z);
  const ofZ = f.sub(sum, product);
  const error = f.add(f.sub(product, f.sub(sum, ofZ)), f.sub(z, ofZ));
  const truncated = b.select(b.lt(b.xor(b.high(error), b.high(sum)), 0, true), b.add(sum, -1), sum);
  return convertFloat(b, b.select(f.compare(error, Relation.Unequal, 0), b.or(truncated, 1), sum), 'double', name);
}

/** `Op.FAdd`, `Op.FMul` or `Op.Fma`, on each element. Pairs go to the packed instructions, where there are any. */
export function floatArithmetic(
  { b }: Translation,
  op: Op,
  name: FloatName,
  operands: readonly Values[],
  flags: Flag,
): Node[] {
  const { length } = operands[0];
  if (length === 1 && isNative(b, name)) return [b.float(op, layoutFormat(name), mapShort(operands, firstOf), flags)];
  const results: Node[] = [];
  if (length > 1 && name === 'half' && b.has('v_pk_add_f16')) {
    while (results.length + 1 < length) {
      const at = results.length;
      const pair = b.float(
        op,
        Format.V2F16,
        operands.map((values) => pairOfHalves(b, values[at], values[at + 1])),
        flags,
      );
      results.push(pair, b.lshr(pair, 16));
    }
  }
  if (length > 1 && name === 'float' && b.has('v_pk_add_f32')) {
    while (results.length + 1 < length) {
      const pairs = mapShort(operands, (values) =>
        pairOfSingles(b, values[results.length], values[results.length + 1]),
      );
      const pair = b.float(op, Format.V2F32, pairs, flags);
      results.push(b.extract(pair, 0), b.extract(pair, 1));
    }
  }
  for (let i = results.length; i < length; i++) {
    const args = operands.map((values) => values[i]);
    if (isNative(b, name)) results.push(b.float(op, layoutFormat(name), args, flags));
    else if (op === Op.Fma) results.push(narrowFma(b, name, args));
    else results.push(inFormat(b, name, args, flags, (f, singles) => b.float(op, f.format, singles, f.flags)));
  }
  return results;
}

const firstOf = (values: Values): Node => values[0];

export const negation = (b: Builder, name: FloatName, x: Node): Node => b.float(Op.FNeg, layoutFormat(name), [x]);

/** Before gfx9 most GPUs fuse singles at a fraction of their speed. */
export const fusesQuickly = (b: Builder, name: FloatName): boolean =>
  isNative(b, name) && (name !== 'float' || b.isa.processor.major >= 9);

/** `llvm.fmuladd`, which may round its product or not. */
export function multiplyAdd(t: Translation, name: FloatName, operands: readonly Values[], flags: Flag): Node[] {
  if (fusesQuickly(t.b, name)) return floatArithmetic(t, Op.Fma, name, operands, flags);
  const [x, y, z] = operands;
  return floatArithmetic(t, Op.FAdd, name, [floatArithmetic(t, Op.FMul, name, [x, y], flags), z], flags);
}

// biome-ignore format: They are in the order of `Relation`.
const PREDICATES = ['false', 'olt', 'oeq', 'ole', 'ogt', 'one', 'oge', 'ord', 'uno', 'ult', 'ueq', 'ule', 'ugt', 'une', 'uge', 'true'];

export function floatCompare(b: Builder, predicate: string, name: FloatName, x: Node, y: Node): Node {
  const relation = PREDICATES.indexOf(predicate);
  if (isNative(b, name)) return b.compareFloats(layoutFormat(name), x, relation, y);
  return b.compareFloats(Format.F32, convertFloat(b, x, name, 'float'), relation, convertFloat(b, y, name, 'float'));
}
