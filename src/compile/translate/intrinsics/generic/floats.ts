/** The functions of floats whose results are exact or correctly rounded. */
import type { Builder } from '../../../ir/builder.js';
import { FloatBuilder, FloatClass } from '../../../ir/float-builder.js';
import { signBits } from '../../../ir/known-bits.js';
import { Format, type Node, Op } from '../../../ir/node.js';
import { convertFloat, type FloatName, floatToInteger } from '../../arithmetic/conversions.js';
import { directedTruncation, isRoundingMode, saturatedInteger } from '../../arithmetic/directed.js';
import { accuracyOf, floatRoot } from '../../arithmetic/division.js';
import {
  copySign,
  exactly,
  floatArithmetic,
  inSingles,
  isNative,
  layoutFormat,
  multiplyAdd,
} from '../../arithmetic/floats.js';
import { clamped, extended, resized } from '../../arithmetic/integers.js';
import { type Call, type Intrinsic, type Intrinsics, immediate } from '../intrinsic.js';
import { converting, floatNameOf, floatwise, pairwise, requireLengths, requireTypes, widthOf } from './elements.js';

type Rounding = (f: FloatBuilder, x: Node) => Node;

const toward =
  (stem: string): Rounding =>
  (f, x) =>
    f.compute(stem, x);

/** With a half added, the largest number below a half would round up to one, so a little less is added. */
const awayOnTies: Rounding = (f, x) => {
  const digits = f.format === Format.F64 ? 53 : f.format === Format.F32 ? 24 : 11;
  return f.compute('trunc', f.add(x, copySign(f, f.of(0.5 - 2 ** (-digits - 1)), x)));
};

const rounded = (b: Builder, name: FloatName, x: Node, round: Rounding): Node =>
  exactly(b, name, [x], (f, [each]) => round(f, each));

const rounding = (round: Rounding): Intrinsic => ['F <- F', floatwise(({ b }, name, x) => rounded(b, name, x, round))];

const roundingToInteger = (round: Rounding): Intrinsic => [
  'I <- F',
  converting(
    floatwise(({ b, type }, name, x) => floatToInteger(b, rounded(b, name, x, round), name, widthOf(type), true)),
  ),
];

const saturating = (signed: boolean): Intrinsic => [
  'I <- F',
  converting(floatwise(({ b, type }, name, x) => saturatedInteger(b, x, name, widthOf(type), signed))),
];

function scale(call: Call, name: FloatName, x: Node, power: Node): Node {
  const { b, args, types } = call;
  requireLengths(call, args[0].length, types[1]);
  const exponent = b.extract(clamped(b, extended(b, power, widthOf(types[1]), true), 32, true), 0);
  if (isNative(b, name) && (name !== 'half' || signBits(exponent) > 16))
    return new FloatBuilder(b, layoutFormat(name)).ldexp(x, exponent);
  return inSingles(b, name, [x], 0, (f, [single]) => f.ldexp(single, exponent));
}

function fractionAndExponent({ b, type, types }: Call, x: Node): [Node, Node] {
  const name = floatNameOf(types[0]);
  const exponent =
    name === 'double'
      ? b.compute('v_frexp_exp_i32_f64', x)
      : b.compute('v_frexp_exp_i32_f32', convertFloat(b, x, name, 'float'));
  const [, exponents] = (type.kind === 'struct' && type.fields) || [];
  return [rounded(b, name, x, toward('frexp_mant')), resized(b, exponent, 32, widthOf(exponents), true)];
}

function fractionAndWhole({ b, types }: Call, x: Node): [Node, Node] {
  const name = floatNameOf(types[0]);
  const fractionOf: Rounding = (f, each) =>
    copySign(f, f.select(f.isIn(each, FloatClass.Infinity), 0, f.sub(each, f.compute('trunc', each))), each);
  return [rounded(b, name, x, fractionOf), rounded(b, name, x, toward('trunc'))];
}

/** A single of the same class as a half. A conversion would quiet a NaN and normalise a denormal. */
function singleOfSameClass(b: Builder, half: Node): Node {
  const size = b.and(half, 0x7fff);
  const upper = b.select(b.lt(size, 0x7c00), 0, 0x70000000);
  return b.or(b.or(b.shl(size, 13), upper), b.and(b.shl(half, 16), 1 << 31));
}

function isInClass(call: Call, name: FloatName, x: Node): Node {
  const { b } = call;
  const classes = immediate(call, 1) & FloatClass.All;
  if (classes === 0 || classes === FloatClass.All) return b.body.bool(classes !== 0);
  if (isNative(b, name)) return new FloatBuilder(b, layoutFormat(name)).isIn(x, classes);
  return new FloatBuilder(b, Format.F32).isIn(name === 'half' ? singleOfSameClass(b, x) : b.shl(x, 16), classes);
}

function truncate(call: Call, name: FloatName, x: Node): Node {
  const { b, type, types, instruction } = call;
  const operand = instruction.operands[2];
  const mode = operand.kind === 'metadata' ? operand.metadata : undefined;
  requireTypes(call, widthOf(type) < widthOf(types[0]), 'a result that is narrower than its argument');
  if (!isRoundingMode(mode)) throw call.t.error('@llvm.fptrunc.round needs a static rounding mode');
  return directedTruncation(b, x, name, floatNameOf(type), mode);
}

export const FLOAT_INTRINSICS: Intrinsics = {
  fabs: ['F <- F', floatwise(({ b }, name, x) => b.float(Op.FAbs, layoutFormat(name), [x]))],
  copysign: ['F <- F F', floatwise(({ b }, name, x, y) => copySign(new FloatBuilder(b, layoutFormat(name)), x, y))],
  fma: [
    'F <- F F F',
    ({ t, type, args, instruction }) => floatArithmetic(t, Op.Fma, floatNameOf(type), args, instruction.flags),
  ],
  fmuladd: [
    'F <- F F F',
    ({ t, type, args, instruction }) => multiplyAdd(t, floatNameOf(type), args, instruction.flags),
  ],
  sqrt: ['F <- F', floatwise(({ t, instruction }, name, x) => floatRoot(t, name, x, accuracyOf(instruction)))],
  floor: rounding(toward('floor')),
  ceil: rounding(toward('ceil')),
  trunc: rounding(toward('trunc')),
  rint: rounding(toward('rndne')),
  nearbyint: rounding(toward('rndne')),
  roundeven: rounding(toward('rndne')),
  round: rounding(awayOnTies),
  lround: roundingToInteger(awayOnTies),
  llround: roundingToInteger(awayOnTies),
  lrint: roundingToInteger(toward('rndne')),
  llrint: roundingToInteger(toward('rndne')),
  ldexp: ['F <- F I', floatwise(scale)],
  frexp: ['{F,I} <- F', pairwise(fractionAndExponent)],
  modf: ['{F,F} <- F', pairwise(fractionAndWhole)],
  'is.fpclass': ['B <- F #i32', converting(floatwise(isInClass))],
  'fptosi.sat': saturating(true),
  'fptoui.sat': saturating(false),
  'fptrunc.round': ['G <- F metadata', converting(floatwise(truncate))],
  'convert.to.fp16': ['i16 <- F', converting(floatwise(({ b }, name, x) => convertFloat(b, x, name, 'half')))],
  'convert.from.fp16': [
    'F <- i16',
    converting(({ b, type, args: [[x]] }) => [convertFloat(b, x, 'half', floatNameOf(type))]),
  ],
};
