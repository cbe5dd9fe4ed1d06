/** Conversions between floats, and between floats and integers. Each rounds once. */
import type { FloatType } from '../../../llvm-ir/types.js';
import type { Builder } from '../../ir/builder.js';
import { FloatBuilder } from '../../ir/float-builder.js';
import { Format, type Node, Op, Relation } from '../../ir/node.js';
import { fromBit, sizeOfBits } from '../values.js';
import { arithmetic, extended, signOf } from './integers.js';

export type FloatName = FloatType['name'];

function singleToBrain(b: Builder, x: Node): Node {
  if (b.has('v_cvt_pk_bf16_f32')) return b.compute('v_cvt_pk_bf16_f32', x, 0);
  const rounded = b.add(b.add(x, b.and(b.lshr(x, 16), 1)), 0x7fff);
  return b.lshr(b.select(b.compareFloats(Format.F32, x, Relation.Unordered, x), b.or(x, 0x400000), rounded), 16);
}

/** An inexact result has its last bit set, so that rounding it again gives what rounding once would. */
function doubleToOddSingle(b: Builder, x: Node): Node {
  const f = new FloatBuilder(b, Format.F64);
  const nearest = b.compute('v_cvt_f32_f64', x);
  const back = b.compute('v_cvt_f64_f32', nearest);
  const truncated = b.select(f.compare(f.abs(back), Relation.Greater, f.abs(x)), b.add(nearest, -1), nearest);
  return b.select(f.compare(back, Relation.Unequal, x), b.or(truncated, 1), nearest);
}

export function convertFloat(b: Builder, x: Node, from: FloatName, to: FloatName): Node {
  if (from === to) return x;
  let single = x;
  if (from === 'half') single = b.compute('v_cvt_f32_f16', x);
  else if (from === 'bfloat') single = b.shl(x, 16);
  else if (from === 'double') single = to === 'float' ? b.compute('v_cvt_f32_f64', x) : doubleToOddSingle(b, x);
  if (to === 'bfloat') return singleToBrain(b, single);
  return to === 'float' ? single : b.compute(to === 'half' ? 'v_cvt_f16_f32' : 'v_cvt_f64_f32', single);
}

/** Of any size. It is the number of bits for zero. */
export function leadingZeros(b: Builder, x: Node): Node {
  // The instruction gives all ones for zero, which stays the largest when a count of words is put in.
  const counts = b.words(x).map((word, i) => b.or(b.compute('v_clz_i32_u32', word), 32 * (x.size - 1 - i)));
  return counts.reduce((least, count) => b.binary(Op.UMin, least, count), b.word(32 * x.size));
}

export const negatedIf = (b: Builder, sign: Node, x: Node): Node => {
  const signs = b.tuple(new Array<Node>(x.size).fill(sign));
  return arithmetic(b, Op.Sub, b.xor(x, signs), signs);
};

/** The leading words of an integer, with their last bit set if any that follow is, and the power of two that is left. */
function leadingWords(b: Builder, x: Node, size: number): [leading: Node, exponent: Node] {
  const room = 32 * (x.size - size);
  const shift = b.binary(Op.UMin, leadingZeros(b, x), room);
  const words = b.words(arithmetic(b, Op.Shl, x, shift));
  const rest = words.splice(0, x.size - size).reduce((all, word) => b.or(all, word));
  words[0] = b.or(words[0], b.binary(Op.UMin, rest, 1));
  return [b.tuple(words), b.sub(room, shift)];
}

function wordsToDouble(b: Builder, x: Node, signed: boolean): Node {
  const f = new FloatBuilder(b, Format.F64);
  const top = b.compute(signed ? 'v_cvt_f64_i32' : 'v_cvt_f64_u32', b.extract(x, x.size - 1));
  return x.size === 1 ? top : f.fma(top, 2 ** 32, b.compute('v_cvt_f64_u32', b.extract(x, 0)));
}

export function integerToFloat(b: Builder, value: Node, bits: number, signed: boolean, to: FloatName): Node {
  let x = extended(b, value, bits, signed);
  if (x.size === 2 && x.most < 2 ** 31) x = b.low(x);
  if (to === 'double' && x.size <= 2) return wordsToDouble(b, x, signed);
  // A single holds every integer that a half does not take for infinite.
  if (x.size === 1 && (to !== 'bfloat' || bits <= 24))
    return convertFloat(b, b.compute(signed ? 'v_cvt_f32_i32' : 'v_cvt_f32_u32', x), 'float', to);
  const sign = signed ? signOf(b, x) : b.word(0);
  const magnitude = negatedIf(b, sign, x);
  const [leading, exponent] =
    x.size === 1 ? [magnitude, b.word(0)] : leadingWords(b, magnitude, to === 'double' ? 2 : 1);
  const name = to === 'bfloat' || to === 'double' ? 'double' : 'float';
  const f = new FloatBuilder(b, name === 'double' ? Format.F64 : Format.F32);
  const words = b.words(
    f.ldexp(name === 'double' ? wordsToDouble(b, leading, false) : b.compute('v_cvt_f32_u32', leading), exponent),
  );
  words.push(b.or(words.pop() as Node, b.and(sign, 1 << 31)));
  return convertFloat(b, b.tuple(words), name, to);
}

/** A value that is out of range gives anything, but up to 32 bits it gives the nearest that fits in a word. */
export function floatToInteger(b: Builder, value: Node, from: FloatName, bits: number, signed: boolean): Node {
  const f = new FloatBuilder(b, from === 'double' ? Format.F64 : Format.F32);
  const x = from === 'double' ? value : convertFloat(b, value, from, 'float');
  const size = Math.max(sizeOfBits(bits), 1);
  if (size === 1 || from === 'half') {
    const word = f.compute(signed ? 'cvt_i32' : 'cvt_u32', x);
    return bits === 1 ? fromBit(b, word) : extended(b, word, 32, signed, size);
  }
  const words: Node[] = [];
  let rest = f.compute('trunc', signed ? f.abs(x) : x);
  for (let i = size - 1; i > 0; i--) {
    const whole = f.compute('floor', f.mul(rest, 2 ** (-32 * i)));
    words[i] = f.compute('cvt_u32', whole);
    rest = f.fma(whole, -(2 ** (32 * i)), rest);
  }
  words[0] = f.compute('cvt_u32', rest);
  return negatedIf(b, signed ? signOf(b, x) : b.word(0), b.tuple(words));
}
