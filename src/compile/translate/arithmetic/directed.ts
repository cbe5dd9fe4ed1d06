/** Conversions that saturate, or that round in a given direction. Both mend the result of the ordinary conversion. */
import type { Builder } from '../../ir/builder.js';
import { FloatBuilder } from '../../ir/float-builder.js';
import { Format, type Node, Relation } from '../../ir/node.js';
import { fromBit } from '../values.js';
import { convertFloat, type FloatName, floatToInteger } from './conversions.js';
import { clamped, limitsOf } from './integers.js';

/** The format in which every GPU can compare a float, and the float in it. */
function widened(b: Builder, x: Node, name: FloatName): [f: FloatBuilder, wide: FloatName, x: Node] {
  const wide = name === 'double' ? name : 'float';
  return [new FloatBuilder(b, name === 'double' ? Format.F64 : Format.F32), wide, convertFloat(b, x, name, wide)];
}

/** A NaN gives zero. */
export function saturatedInteger(b: Builder, value: Node, from: FloatName, bits: number, signed: boolean): Node {
  if (bits <= 32) {
    const word = clamped(b, floatToInteger(b, value, from, 32, signed), bits, signed);
    return bits === 1 ? fromBit(b, word) : word;
  }
  const [f, , x] = widened(b, value, from);
  const [least, most] = limitsOf(bits, signed);
  const within = floatToInteger(b, value, from, bits, signed);
  const unless = (relation: Relation, bound: Node | number, limit: bigint, otherwise: Node) =>
    b.select(f.compare(x, relation, bound), b.integer(limit, within.size), otherwise);
  const capped = unless(Relation.GreaterOrEqual, Number(most + 1n), most, within);
  if (!signed) return unless(Relation.Less | Relation.Unordered, 0, 0n, capped);
  return unless(Relation.Unordered, x, 0n, unless(Relation.Less, Number(least), least, capped));
}

const ROUNDING_MODES = [
  'round.tonearest',
  'round.tonearestaway',
  'round.towardzero',
  'round.upward',
  'round.downward',
] as const;

type RoundingMode = (typeof ROUNDING_MODES)[number];

export const isRoundingMode = (mode: unknown): mode is RoundingMode => ROUNDING_MODES.some((each) => each === mode);

/** The bits of a float's neighbours are one more and one less, so the wave's rounding mode need not change. */
export function directedTruncation(b: Builder, value: Node, from: FloatName, to: FloatName, mode: RoundingMode): Node {
  const nearest = convertFloat(b, value, from, to);
  if (mode === 'round.tonearest') return nearest;
  const [f, wide, x] = widened(b, value, from);
  const back = convertFloat(b, nearest, to, wide);
  const [inner, outer] = [b.add(nearest, -1), b.add(nearest, 1)];
  if (mode === 'round.tonearestaway') {
    const isTie = f.compare(f.sub(x, back), Relation.Equal, f.sub(convertFloat(b, outer, to, wide), x));
    return b.select(b.and(isTie, f.compare(x, Relation.Unequal, back)), outer, nearest);
  }
  const isTooFar = f.compare(f.abs(back), Relation.Greater, f.abs(x));
  if (mode === 'round.towardzero') return b.select(isTooFar, inner, nearest);
  const isWrong = f.compare(back, mode === 'round.upward' ? Relation.Less : Relation.Greater, x);
  return b.select(isWrong, b.select(isTooFar, inner, outer), nearest);
}
