/** Quotients and roots of floats: correctly rounded, unless flags or `!fpmath` allow less. */
import { Flag, type Instruction } from '../../../llvm-ir/module.js';
import type { Builder } from '../../ir/builder.js';
import { FloatBuilder, FloatClass } from '../../ir/float-builder.js';
import { numberOf } from '../../ir/fold/floats.js';
import { BOOL, Format, type Node, Op, Relation } from '../../ir/node.js';
import { integersOf, textOf } from '../../settings.js';
import type { Translation } from '../translation.js';
import { convertFloat, type FloatName } from './conversions.js';
import { inFormat, inSingles } from './floats.js';

export interface Accuracy {
  readonly flags: Flag;
  /** The error that a single may have, in units of its last place. */
  readonly ulps: number;
}

export function accuracyOf({ flags, metadata }: Instruction): Accuracy {
  const [bits = 0] = integersOf(metadata?.get('fpmath')) ?? [];
  return { flags, ulps: new Float32Array(Uint32Array.of(bits).buffer)[0] };
}

export const flushesSingles = ({ settings: { singleDenormals } }: Translation): boolean =>
  singleDenormals.flushesInputs || singleDenormals.flushesOutputs;

/** A function whose mode is dynamic runs in that of its caller, which may flush. */
const inheritsDenormalMode = ({ func: { attributes }, settings }: Translation): boolean =>
  !settings.isKernel &&
  (textOf(attributes, 'denormal-fp-math-f32') ?? textOf(attributes, 'denormal-fp-math') ?? '').includes('dynamic');

/** The sequence that the three division instructions were made for. Its steps need denormals. */
function exactQuotient(b: Builder, format: Format, x: Node, y: Node): Node {
  const f = new FloatBuilder(b, format);
  const [divisor, dividend] = [y, x].map((each) => f.compute('div_scale', each, y, x));
  const isScaled = b.node(Op.FlagOf, BOOL, [dividend]);
  const reciprocal = f.reciprocal(divisor, format === Format.F64 ? 2 : 1);
  const quotient = corrected(f, dividend, divisor, reciprocal, format === Format.F32 ? 1 : 0);
  const remainder = f.fma(f.neg(divisor), quotient, dividend);
  return f.compute('div_fixup', f.compute('div_fmas', remainder, reciprocal, quotient, isScaled), y, x);
}

/** No step of a division of mantissas meets a denormal, which the reciprocal instruction neither takes nor gives. */
function byMantissas(f: FloatBuilder, x: Node, y: Node, divide: (dividend: Node, divisor: Node) => Node): Node {
  const quotient = divide(f.compute('frexp_mant', x), f.compute('frexp_mant', y));
  return f.ldexp(quotient, f.b.sub(f.compute('frexp_exp_i32', x), f.compute('frexp_exp_i32', y)));
}

/** Each correction adds what the remainder says is missing. */
function corrected(f: FloatBuilder, x: Node, y: Node, reciprocal: Node, corrections: number): Node {
  let quotient = f.mul(x, reciprocal);
  for (let i = 0; i < corrections; i++) quotient = f.fma(f.fma(f.neg(y), quotient, x), reciprocal, quotient);
  return quotient;
}

/** What to multiply by in place of dividing by a constant. */
function constantReciprocal(f: FloatBuilder, y: Node, flags: Flag): number | undefined {
  const size = Math.abs(numberOf(y, f.format) ?? 0);
  if (!(size >= 2 ** -126 && size <= 2 ** 126)) return undefined;
  return flags & Flag.Reciprocal || 2 ** Math.round(Math.log2(size)) === size
    ? 1 / (numberOf(y, f.format) as number)
    : undefined;
}

/** The quotient of two halves is never so near a tie that the error of one correction would show. */
function halfQuotient(f: FloatBuilder, x: Node, y: Node): Node {
  const reciprocal = f.compute('rcp', y);
  const quotient = corrected(f, x, y, reciprocal, 1);
  return f.select(f.compare(f.abs(quotient), Relation.Greater, 0), quotient, f.mul(x, reciprocal));
}

export function floatQuotient(t: Translation, name: FloatName, x: Node, y: Node, { flags, ulps }: Accuracy): Node {
  const { b } = t;
  const isRough = (flags & Flag.Approximate) !== 0;
  if (name === 'half' && isRough && b.has('v_rcp_f16'))
    return inFormat(b, name, [x, y], flags, (f, [p, q]) => f.mul(p, f.compute('rcp', q)));
  if (name === 'half' && !isRough) return inSingles(b, name, [x, y], Flag.None, (f, [p, q]) => halfQuotient(f, p, q));
  if (name === 'half' || name === 'bfloat')
    return inSingles(b, name, [x, y], flags, (_, [p, q]) => floatQuotient(t, 'float', p, q, { flags, ulps: 0 }));
  const f = new FloatBuilder(b, name === 'double' ? Format.F64 : Format.F32, flags & ~Flag.Contract);
  const factor = constantReciprocal(f, y, flags);
  if (factor !== undefined) return new FloatBuilder(b, f.format, flags).mul(x, factor);
  if (name === 'double')
    return isRough ? corrected(f, x, y, f.reciprocal(y, 2), 1) : exactQuotient(b, Format.F64, x, y);
  if (isRough) return new FloatBuilder(b, f.format, flags).mul(x, f.compute('rcp', y));
  if (ulps >= 1 && flushesSingles(t) && Math.abs(numberOf(x, f.format) ?? 0) === 1)
    return f.mul(f.compute('rcp', y), x);
  if (ulps >= 2.5) return byMantissas(f, x, y, (p, q) => f.mul(p, f.compute('rcp', q)));
  if (!flushesSingles(t) && !inheritsDenormalMode(t)) return exactQuotient(b, Format.F32, x, y);
  if (t.settings.singleDenormals.flushesOutputs) {
    // Scaling the quotient rounds it again only where it is flushed anyway.
    const quotient = byMantissas(f, x, y, (p, q) => corrected(f, p, q, f.reciprocal(q, 1), 2));
    return f.compute('div_fixup', quotient, y, x);
  }
  const [p, q] = [x, y].map((each) => convertFloat(b, each, 'float', 'double'));
  return convertFloat(b, exactQuotient(b, Format.F64, p, q), 'double', 'float');
}

const OWN_ROOTS = FloatClass.Zero | FloatClass.PositiveInfinity;

/** Goldschmidt's iteration on the root and half its reciprocal, and then corrections by the remainder. */
function iteratedRoot(f: FloatBuilder, x: Node, corrections: number): Node {
  const reciprocal = f.compute('rsq', x);
  let [root, half] = [f.mul(x, reciprocal), f.mul(reciprocal, 0.5)];
  const error = f.fma(f.neg(half), root, 0.5);
  [root, half] = [f.fma(root, error, root), f.fma(half, error, half)];
  for (let i = 0; i < corrections; i++) root = f.fma(f.fma(f.neg(root), root, x), half, root);
  return root;
}

/** The instruction's root is within one place, so the sign of each neighbour's remainder decides. */
function chosenRoot(f: FloatBuilder, x: Node): Node {
  const { b } = f;
  const root = f.compute('sqrt', x);
  const [below, above] = [b.add(root, -1), b.add(root, 1)];
  const lower = b.select(f.compare(f.fma(f.neg(below), root, x), Relation.LessOrEqual, 0), below, root);
  return b.select(f.compare(f.fma(f.neg(above), root, x), Relation.Greater, 0), above, lower);
}

/** A small number is made larger by an even power of two first. */
function scaledRoot(f: FloatBuilder, x: Node, least: number, power: number, root: (scaled: Node) => Node): Node {
  const isSmall = f.compare(x, Relation.Less, least);
  return f.ldexp(root(f.ldexp(x, f.b.select(isSmall, power, 0))), f.b.select(isSmall, -power / 2, 0));
}

export function floatRoot(t: Translation, name: FloatName, x: Node, { flags, ulps }: Accuracy): Node {
  const { b } = t;
  // No root of a half is within a single's last place of a tie.
  if (name === 'half')
    return (flags & Flag.Approximate ? inFormat : inSingles)(b, name, [x], Flag.None, (f, [y]) => f.compute('sqrt', y));
  if (name === 'bfloat')
    return inSingles(b, name, [x], flags, (_, [single]) => floatRoot(t, 'float', single, { flags, ulps: 1 }));
  const f = new FloatBuilder(b, name === 'double' ? Format.F64 : Format.F32);
  const guarded = (root: (scaled: Node) => Node) => (scaled: Node) =>
    b.select(f.isIn(scaled, OWN_ROOTS), scaled, root(scaled));
  if (name === 'double')
    return scaledRoot(
      f,
      x,
      2 ** -767,
      256,
      guarded((scaled) => iteratedRoot(f, scaled, 2)),
    );
  if (flags & Flag.Approximate || (ulps >= 1 && flushesSingles(t))) return f.compute('sqrt', x);
  if (ulps >= 1) return scaledRoot(f, x, 2 ** -126, 32, (scaled) => f.compute('sqrt', scaled));
  return scaledRoot(
    f,
    x,
    2 ** -64,
    64,
    guarded((scaled) => chosenRoot(f, scaled)),
  );
}

/** The exact remainder. Each turn takes off a multiple of the divisor that is small enough for a product to be exact. */
export function floatRemainder(t: Translation, name: FloatName, x: Node, y: Node): Node {
  const { b } = t;
  const f = new FloatBuilder(b, Format.F64);
  const [dividend, signedDivisor] = [x, y].map((each) => convertFloat(b, each, name, 'double'));
  const [start, divisor] = [f.abs(dividend), f.abs(signedDivisor)];
  const isDefined = b.and(
    f.compare(start, Relation.Less, Number.POSITIVE_INFINITY),
    f.compare(divisor, Relation.Greater, 0),
  );
  const reduce = () => {
    const [mantissa, exponent] = [f.compute('frexp_mant', divisor), f.compute('frexp_exp_i32', divisor)];
    const reciprocal = f.reciprocal(mantissa, 2);
    const gap = b.sub(f.compute('frexp_exp_i32', start), exponent);
    const [rest] = t.repeat([f.compute('frexp_mant', start), gap], ([before, left]) => {
      const step = b.binary(Op.SMin, left, 26);
      const scaled = f.ldexp(before, step);
      const near = f.fma(f.neg(f.compute('rndne', f.mul(scaled, reciprocal))), mantissa, scaled);
      const next = [f.select(f.compare(near, Relation.Less, 0), f.add(near, mantissa), near), b.sub(left, step)];
      return { again: b.ne(next[1], 0), next };
    });
    return [f.ldexp(rest, exponent)];
  };
  const [size] = t.when(b.and(isDefined, f.compare(start, Relation.GreaterOrEqual, divisor)), reduce, [start]);
  const signed = b.tuple([b.extract(size, 0), b.or(b.high(size), b.and(b.high(dividend), 1 << 31))]);
  return convertFloat(b, f.select(isDefined, signed, Number.NaN), 'double', name);
}
