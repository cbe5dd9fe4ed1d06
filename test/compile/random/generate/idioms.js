// The shapes that folds and fused instructions look for, and their near misses. `any` gives a value of the type.
import { elementOf, integer } from './choices.js';
import { constant } from './writer.js';

const widthOf = (type) => elementOf(type).bits;
const count = (w, type) =>
  w.random.pick([w.random.below(widthOf(type)), 8 * w.random.below(16), 1 + w.random.below(4)]) % widthOf(type);
const lowMask = (bits) => (1n << BigInt(bits)) - 1n;
const right = (w) => w.random.pick(['lshr', 'ashr']);
const joining = (w) => w.random.pick(['or', 'or', 'add', 'xor']);

/** A value that is known to fit in some bits, at or near a width that an instruction has. */
export function narrow(w, type, x) {
  const bits = Math.min(w.random.pick([8, 12, 16, 16, 20, 23, 24, 24, 25, 31, 32, 32, 33, 52]), widthOf(type) - 1);
  if (w.random.chance(0.4)) return w.resize(w.resize(x, integer(bits)), elementOf(type));
  return w.random.chance(0.5) ? w.binary('and', x, lowMask(bits)) : w.binary(right(w), x, widthOf(type) - bits);
}

export const IDIOMS = [
  (w, type, any) => narrow(w, type, any()),
  (w, type, any) => w.binary('and', w.binary(right(w), any(), count(w, type)), lowMask(1 + count(w, type))),
  (w, type, any) => {
    const first = count(w, type);
    const [a, b] = w.random.pick([
      ['shl', right(w)],
      [right(w), 'shl'],
      ['shl', 'shl'],
      [right(w), right(w)],
    ]);
    return w.binary(b, w.binary(a, any(), first), w.random.chance(0.5) ? first : count(w, type));
  },
  (w, type, any) => w.binary(joining(w), w.binary('shl', any(), count(w, type)), any()),
  (w, type, any) =>
    w.binary('shl', w.binary('add', any(), w.random.chance(0.5) ? any() : w.random.bits(8)), count(w, type)),
  (w, type, any) => w.binary('add', w.binary('mul', narrow(w, type, any()), narrow(w, type, any())), any()),
  (w, type, any) =>
    w.binary(
      w.random.pick(['add', 'sub', 'mul', 'or']),
      narrow(w, type, any()),
      w.random.chance(0.5) ? narrow(w, type, any()) : w.random.bits(widthOf(type)),
    ),
  (w, type, any) => {
    const y = w.random.chance(0.5)
      ? 1 + w.random.below(100)
      : w.binary('add', w.binary('and', any(), lowMask(Math.max(count(w, type) - 1, 0))), 1);
    return w.binary(w.random.pick(['udiv', 'urem', 'sdiv', 'srem']), narrow(w, type, any()), y);
  },
  (w, type, any) => {
    const power = 1n << BigInt(count(w, type) % (widthOf(type) - 1));
    return w.binary(
      w.random.pick(['sdiv', 'srem', 'mul']),
      w.random.chance(0.5) ? any() : narrow(w, type, any()),
      power,
    );
  },
  (w, type, any) => {
    const scaled = w.binary(
      w.random.pick(['shl', 'mul']),
      narrow(w, type, any()),
      w.random.pick([count(w, type), widthOf(type) >> 1]),
    );
    return w.binary(w.random.pick(['shl', right(w)]), scaled, count(w, type));
  },
  (w, type, any) => {
    const opcodes = ['add', 'sub', 'mul', 'and', 'or', 'xor'];
    const [inner, x] = [w.random.pick(opcodes), any()];
    const term = () => w.random.pick([any, () => x, () => -1, () => w.random.bits(widthOf(type))])();
    return w.binary(w.random.chance(0.5) ? inner : w.random.pick(opcodes), w.binary(inner, x, term()), term());
  },
  (w, _, any) => {
    const [mask, a, b] = [any(), any(), any()];
    if (w.random.chance(0.5)) return w.binary('xor', w.binary('and', w.binary('xor', a, b), mask), b);
    return w.binary('or', w.binary('and', a, mask), w.binary('and', b, w.binary('xor', mask, -1)));
  },
  (w, type, any) => {
    const [x, by] = [any(), count(w, type) || 1];
    return w.binary(
      joining(w),
      w.binary('shl', x, by),
      w.binary('lshr', w.random.chance(0.5) ? x : any(), widthOf(type) - by),
    );
  },
  (w, type, any) => {
    const bits = w.random.pick([8, 8, 16]);
    const place = () => (bits * w.random.below(16)) % widthOf(type);
    const piece = (x, at) => w.binary('shl', w.binary('and', w.binary('lshr', x, place()), lowMask(bits)), at);
    const words = [any(), any()];
    let all = piece(words[0], 0);
    for (let at = bits; at < Math.min(widthOf(type), 32); at += bits)
      all = w.binary('or', all, piece(w.random.pick(words), at));
    return all;
  },
  (w, type, any) => {
    const clamp = (x) => {
      const y = w.random.chance(0.5) ? any() : constant(type, w.random.bits(widthOf(type)));
      const predicate = w.random.pick(['slt', 'sgt', 'sle', 'ult', 'ugt', 'uge']);
      return w.select(w.compare(predicate, x, y), ...(w.random.chance(0.5) ? [x, y] : [y, x]));
    };
    return clamp(clamp(any()));
  },
  (w, _, any) => {
    const x = any();
    return w.select(w.compare(w.random.pick(['slt', 'sgt']), x, w.random.below(3) - 1), w.binary('sub', 0, x), x);
  },
  (w, type, any) => {
    const [isSigned, wide] = [w.random.chance(0.5), integer(Math.min(2 * widthOf(type), 128))];
    const result = w.binary(
      w.random.pick(['mul', 'mul', 'add', 'sub']),
      w.resize(any(), wide, isSigned),
      w.resize(any(), wide, isSigned),
    );
    return w.resize(w.binary(right(w), result, wide.bits >> 1), elementOf(type));
  },
  (w, type, any) => {
    const [x, y] = [any(), any()];
    const carry = w.random.chance(0.5)
      ? w.compare('ult', w.binary('add', x, y), x)
      : w.compare('slt', narrow(w, type, x), narrow(w, type, y));
    return w.binary(w.random.pick(['add', 'sub', 'and']), any(), w.resize(carry, elementOf(type)));
  },
];
