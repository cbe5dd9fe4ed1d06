/** The floats of eight bits and fewer, to and from singles. Their subnormals are kept in every mode. */
import type { InstructionSet } from '../../isa/instruction-set.js';
import { Single } from '../lanes/real.js';
import { Bool, type Word, word } from '../lanes/word.js';

/** A code is a value's bits. Those named here are without the sign. */
export interface SmallFormat {
  readonly width: number;
  readonly fractionBits: number;
  readonly bias: number;
  /** The sign bit as a mask, or zero if there is none. */
  readonly sign: number;
  /** The code of the greatest finite value. Those above it are the infinity and the NaNs. */
  readonly greatest: number;
  readonly infinity?: number;
  /** The NaN that a conversion gives. Where this is the sign bit, the format has no negative zero. */
  readonly nan?: number;
}

export const SMALL_FORMATS = {
  fp8: { width: 8, fractionBits: 3, bias: 7, sign: 0x80, greatest: 0x7e, nan: 0x7f },
  bf8: { width: 8, fractionBits: 2, bias: 15, sign: 0x80, greatest: 0x7b, infinity: 0x7c, nan: 0x7e },
  fp8Fnuz: { width: 8, fractionBits: 3, bias: 8, sign: 0x80, greatest: 0x7f, nan: 0x80 },
  bf8Fnuz: { width: 8, fractionBits: 2, bias: 16, sign: 0x80, greatest: 0x7f, nan: 0x80 },
  e5m3: { width: 8, fractionBits: 3, bias: 15, sign: 0, greatest: 0xfe, nan: 0xff },
  fp6: { width: 6, fractionBits: 3, bias: 1, sign: 0x20, greatest: 0x1f },
  bf6: { width: 6, fractionBits: 2, bias: 3, sign: 0x20, greatest: 0x1f },
  fp4: { width: 4, fractionBits: 1, bias: 1, sign: 0x8, greatest: 0x7 },
} as const satisfies Record<string, SmallFormat>;

/** The types as mnemonics name them. */
export type SmallType = 'fp8' | 'bf8' | 'fp6' | 'bf6' | 'fp4';

/** The first CDNA processors with 8-bit floats came before the Open Compute Project's standard for them. */
export function smallFormat(type: SmallType, isa: InstructionSet): SmallFormat {
  const isFnuz = isa.has('cdna3') && !isa.has('cdna4');
  return SMALL_FORMATS[isFnuz && (type === 'fp8' || type === 'bf8') ? (`${type}Fnuz` as const) : type];
}

const SINGLE_FRACTION_BITS = 23;
const SINGLE_BIAS = 127;

/** How many more bits a single's fraction has. */
const extraBits = ({ fractionBits }: SmallFormat): number => SINGLE_FRACTION_BITS - fractionBits;
/** The difference between the biases, in a single's exponent field. */
const biasStep = ({ bias }: SmallFormat): number => (SINGLE_BIAS - bias) << SINGLE_FRACTION_BITS;
const leastSubnormal = ({ bias, fractionBits }: SmallFormat): number => 2 ** (1 - bias - fractionBits);
/** How far the sign bit is from a single's. */
const signDistance = ({ sign }: SmallFormat): number => Math.clz32(sign);

/** Reads the low bits. Every NaN gives the one that an invalid operation does. */
export function fromSmall(format: SmallFormat, bits: Word): Single {
  const { width, fractionBits, sign, greatest, infinity, nan } = format;
  const all = 2 ** width - 1;
  const size = bits.and(all & ~sign);
  const normal = new Single(size.shl(extraBits(format)).add(biasStep(format)));
  const subnormal = Single.fromInteger(size, true).mul(leastSubnormal(format));
  let value = subnormal.where(size.lt(1 << fractionBits, true), normal);
  if (infinity !== undefined) value = Single.of(Number.POSITIVE_INFINITY).where(size.eq(infinity), value);
  value = new Single(value.bits.or(bits.and(sign).shl(signDistance(format))));
  if (nan === undefined) return value;
  return value.invalid.where(nan === sign ? bits.and(all).eq(nan) : size.gt(infinity ?? greatest, true), value);
}

export interface Narrowing {
  /** Whether overflow gives the greatest finite value. It always does in a format with no infinity or NaN. */
  readonly saturates?: boolean;
  /** An infinity does not saturate. */
  readonly keepsInfinity?: boolean;
  /** Rounds stochastically, not to nearest even: this fraction of the last place is added, and the rest is cut off. */
  readonly random?: Word;
}

/** The code of a finite magnitude, as if the exponent had no upper limit. */
function roundedCode(format: SmallFormat, size: Single, random: Word | undefined): Word {
  const count = extraBits(format);
  const least = leastSubnormal(format);
  const isSubnormal = size.lt(least * 2 ** format.fractionBits);
  const normal = size.bits.sub(biasStep(format));
  if (random) {
    const fixedPoint = isSubnormal.select(size.mul(2 ** count / least).toInteger(true), normal);
    return fixedPoint.add(random.shr(32 - count)).shr(count);
  }
  // The last place of this number is that of a subnormal, so adding it rounds.
  const offset = Single.of(least * 2 ** SINGLE_FRACTION_BITS);
  const increment = normal.field(count, 1).add(2 ** (count - 1) - 1);
  return isSubnormal.select(size.add(offset).bits.sub(offset.bits), normal.add(increment).shr(count));
}

/** The bits above the code are zero. A format without a sign takes the magnitude, and one without NaNs saturates them. */
export function toSmall(format: SmallFormat, value: Single, narrowing: Narrowing = {}): Word {
  const { sign, greatest, infinity, nan } = format;
  const size = value.abs();
  const rounded = roundedCode(format, size, narrowing.random);
  const signBit = sign ? value.bits.shr(signDistance(format)).and(sign) : word(0);
  if (nan === undefined) return rounded.min(greatest).or(signBit);
  const isKept = narrowing.keepsInfinity ? size.isInfinite() : Bool.of(false);
  const overflows = narrowing.saturates ? isKept : rounded.gt(greatest);
  const code = size.isNaN().select(nan, overflows.select(infinity ?? nan, rounded.min(greatest)));
  return code.or(nan === sign ? code.ne(0).select(signBit, 0) : signBit);
}

/** Reads the low eight bits as an E8M0 scale, which is a power of two from 2^-127 to 2^127, or a NaN. */
export function fromScale(bits: Word): Single {
  const exponent = bits.and(0xff);
  const power = Single.of(2 ** -SINGLE_BIAS).where(exponent.eq(0), new Single(exponent.shl(SINGLE_FRACTION_BITS)));
  return power.invalid.where(exponent.eq(0xff), power);
}

/** Element `index` of those that are packed in `words` from the lowest bit on. The bits above it may hold anything. */
export function packedElement(words: readonly Word[], width: number, index: number): Word {
  const [at, offset] = [(index * width) >> 5, (index * width) & 31];
  const low = words[at].shr(offset);
  return offset + width > 32 ? low.or(words[at + 1].shl(32 - offset)) : low;
}

/** The inverse of `packedElement`, for elements with nothing above their width. */
export function packElements(elements: readonly Word[], width: number): Word[] {
  const words = Array.from({ length: Math.ceil((elements.length * width) / 32) }, () => word(0));
  for (const [index, element] of elements.entries()) {
    const [at, offset] = [(index * width) >> 5, (index * width) & 31];
    words[at] = words[at].or(element.shl(offset));
    if (offset + width > 32) words[at + 1] = element.shr(32 - offset);
  }
  return words;
}
