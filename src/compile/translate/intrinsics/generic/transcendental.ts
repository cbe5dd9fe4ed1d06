/**
 * Powers, logarithms and sines, from the instructions that approximate them. Those for singles take and give no
 * denormals, and there are none for doubles.
 */
import { Flag } from '../../../../llvm-ir/module.js';
import { FloatBuilder, FloatClass } from '../../../ir/float-builder.js';
import { Format, type Node, Op, Relation } from '../../../ir/node.js';
import { convertFloat, type FloatName } from '../../arithmetic/conversions.js';
import { accuracyOf, floatQuotient, flushesSingles } from '../../arithmetic/division.js';
import { inFormat, inSingles } from '../../arithmetic/floats.js';
import { extended } from '../../arithmetic/integers.js';
import type { Call, Handler, Intrinsic, Intrinsics } from '../intrinsic.js';
import { floatNameOf, floatwise, pairwise, refuse, requireTypes, widthOf } from './elements.js';

interface Needs {
  /** A denormal single may come in or go out. */
  readonly denormals: boolean;
  /** The last bits of a single count. */
  readonly precision: boolean;
}

type Approximation = (f: FloatBuilder, needs: Needs, ...args: Node[]) => Node;

/** A constant as the sum of two singles. Both are positive, so an infinity times them stays one. */
function splitConstant(value: number): [high: number, low: number] {
  const unit = 2 ** (Math.floor(Math.log2(value)) - 23);
  const high = Math.floor(value / unit) * unit;
  return [high, value - high];
}

const exp2: Approximation = (f, { denormals }, x) => {
  if (!denormals) return f.compute('exp', x);
  const isSmall = f.compare(x, Relation.Less, -126);
  return f.ldexp(f.compute('exp', f.add(x, f.select(isSmall, 64, 0))), f.b.select(isSmall, -64, 0));
};

/** Beyond this, any base from two up gives zero or an infinity. */
const SATURATING_EXPONENT = 256;

/** `factor` is the binary logarithm of the base. The whole part of the product goes straight to the exponent. */
const exponential =
  (factor: number, isAlwaysPrecise = false): Approximation =>
  (f, needs, x) => {
    const product = f.mul(x, factor);
    if (!needs.precision && !isAlwaysPrecise) return exp2(f, needs, product);
    const high = Math.fround(factor);
    const error = f.fma(x, factor - high, f.fma(x, high, f.neg(product)));
    const whole = f.compute('rndne', product);
    const isHuge = f.compare(f.abs(x), Relation.Greater, SATURATING_EXPONENT);
    const fraction = f.select(isHuge, x, f.add(f.sub(product, whole), error));
    return f.ldexp(f.compute('exp', fraction), f.compute('cvt_i32', whole));
  };

/** `factor` is the logarithm of two. */
const logarithm =
  (factor: number): Approximation =>
  (f, { denormals, precision }, x) => {
    const isSmall = denormals ? f.compare(x, Relation.Less, 2 ** -126) : undefined;
    const binary = f.compute('log', isSmall ? f.ldexp(x, f.b.select(isSmall, 32, 0)) : x);
    const times = (by: number, addend?: Node) =>
      addend ? f.fma(binary, by, addend) : by === 1 ? binary : f.mul(binary, by);
    const offset = isSmall && f.select(isSmall, -32 * factor, 0);
    if (factor === 1 || !precision) return times(factor, offset);
    const [high, low] = splitConstant(factor);
    return times(high, times(low, offset));
  };

const log2 = logarithm(1);

/** The instructions take their angle in turns. */
const periodic =
  (stem: string): Approximation =>
  (f, _, x) => {
    const turns = f.mul(x, 0.5 / Math.PI);
    // Unlike `fract`, this keeps the bits of a small negative angle.
    return f.compute(stem, f.b.isa.has('reduced-trig-range') ? f.sub(turns, f.compute('rndne', turns)) : turns);
  };

const power: Approximation = (f, needs, x, y) => {
  const { b } = f;
  const log = log2(f, needs, f.abs(x));
  // Any base to the power of zero is one, and so is one to any power.
  const isOne = b.or(f.compare(y, Relation.Equal, 0), f.compare(log, Relation.Equal, 0));
  const size = exp2(f, needs, f.select(isOne, 0, f.mul(y, log)));
  const isFraction = (value: Node) => f.compare(f.compute('trunc', value), Relation.Unequal, value);
  const isOdd = b.and(b.not(isFraction(y)), isFraction(f.mul(y, 0.5)));
  const isComplex = b.and(isFraction(y), f.isIn(x, FloatClass.NegativeNonZero));
  return f.select(isComplex, Number.NaN, b.or(size, b.select(isOdd, b.and(x, 1 << 31), 0)));
};

/** With `isOneInstruction`, the instruction for halves is as exact as any way through singles. */
function approximate(
  call: Call,
  name: FloatName,
  compute: Approximation,
  args: Node[],
  isOneInstruction = false,
): Node {
  const { t, b, instruction } = call;
  const needs = {
    denormals: name !== 'half' && !flushesSingles(t),
    precision: name === 'float' && !(instruction.flags & Flag.Approximate),
  };
  return (isOneInstruction ? inFormat : inSingles)(b, name, args, Flag.None, (f, each) => compute(f, needs, ...each));
}

const withoutDoubles =
  (handler: Handler): Handler =>
  (call) =>
    floatNameOf(call.types[0]) === 'double' ? refuse(call, 'for double') : handler(call);

const approximation = (compute: Approximation, isOneInstruction = false, signature = 'F <- F'): Intrinsic => [
  signature,
  withoutDoubles(floatwise((call, name, ...args) => approximate(call, name, compute, args, isOneInstruction))),
];

function sineAndCosine(call: Call, x: Node): [Node, Node] {
  const of = (stem: string) => approximate(call, floatNameOf(call.types[0]), periodic(stem), [x]);
  return [of('sin'), of('cos')];
}

/** By squaring, for each bit of the exponent's magnitude. */
function integerPower(call: Call, name: FloatName, base: Node, power: Node): Node {
  const { t, b, types, instruction } = call;
  requireTypes(call, types[1].kind === 'integer' && types[1].bits <= 32, 'an exponent of at most 32 bits');
  const wide = name === 'double' ? name : 'float';
  const f = new FloatBuilder(b, name === 'double' ? Format.F64 : Format.F32, instruction.flags);
  const exponent = extended(b, power, widthOf(types[1]), true);
  const step = ([product, square, left]: readonly Node[]) => [
    b.select(b.ne(b.and(left, 1), 0), f.mul(product, square), product),
    f.mul(square, square),
    b.lshr(left, 1),
  ];
  let state: readonly Node[] = [
    f.of(1),
    convertFloat(b, base, name, wide),
    b.binary(Op.SMax, exponent, b.sub(0, exponent)),
  ];
  if (exponent.isConstant) while (!state[2].is(0)) state = step(state);
  else
    state = t.repeat(state, (values) => {
      const next = step(values);
      return { again: b.ne(next[2], 0), next };
    });
  const inverse = floatQuotient(t, wide, f.of(1), state[0], accuracyOf(instruction));
  return convertFloat(b, b.select(b.lt(exponent, 0, true), inverse, state[0]), wide, name);
}

export const TRANSCENDENTAL_INTRINSICS: Intrinsics = {
  exp2: approximation(exp2, true),
  exp: approximation(exponential(Math.LOG2E)),
  exp10: approximation(exponential(Math.log2(10), true)),
  log2: approximation(log2, true),
  log: approximation(logarithm(Math.LN2)),
  log10: approximation(logarithm(Math.log10(2))),
  sin: approximation(periodic('sin')),
  cos: approximation(periodic('cos')),
  sincos: ['{F,F} <- F', withoutDoubles(pairwise(sineAndCosine))],
  pow: approximation(power, false, 'F <- F F'),
  powi: ['F <- F I', floatwise(integerPower)],
};
