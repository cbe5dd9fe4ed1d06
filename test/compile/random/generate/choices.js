// The random choices of one program: its types and constants, and which of the generator's rules it leans on.
import { formatType } from '../../../../src/llvm-ir/types.js';
import { randomSource } from '../../../codec/random-words.js';
import { bitsOfFloat, FLOAT_FORMATS, floatOf } from '../evaluate/floats.js';

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

export const integer = (bits) => ({ kind: 'integer', bits });
export const float = (name) => ({ kind: 'float', name, bits: FLOAT_FORMATS[name].width });
export const vector = (count, element) => ({ kind: 'vector', count, element });
export const pointer = (space) => ({ kind: 'pointer', space });
export const [I1, I8, I16, I32, I64] = [1, 8, 16, 32, 64].map(integer);

export const elementOf = (type) => (type.kind === 'vector' ? type.element : type);
/** A type of the same shape with other elements. */
export const like = (type, element) => (type.kind === 'vector' ? vector(type.count, element) : element);
export const membersOf = (type) => type.fields ?? times(type.count, () => type.element);

const WIDTHS = [1, 8, 8, 16, 16, 32, 64, 64, 64, 128, 2, 5, 7, 12, 24, 31, 33, 40, 48, 63, 65, 96, 127];
const FLOATS = [0, -0, 1, -1, 0.5, -0.5, 2, -2, 4, 3, 1.5, 0.1, 255, 65504, 2 ** -14, 2 ** -24, 2 ** 31, 2 ** 32];
const RARE_FLOATS = [2 ** -126, 2 ** -149, 2 ** 127, 2 ** -1074, 1e300, 1 / (2 * Math.PI), 1 / 0, -1 / 0];

export class Choices {
  constructor(seed) {
    this.next = randomSource(randomSource(seed)());
    this.weights = new Map();
    this.integers = [I32, I32, ...times(this.below(4), () => integer(this.pick(WIDTHS)))];
    this.floats = times(this.pick([0, 0, 1, 2, 3]), () => float(this.pick(['float', ...Object.keys(FLOAT_FORMATS)])));
    this.types = [I1, ...this.integers, ...this.floats];
    for (let count = this.pick([0, 0, 1, 3]); count > 0; count--) this.types.push(this.vectorType());
    if (this.chance(0.2)) this.types.push(this.aggregateType());
    if (this.chance(0.3)) this.types.push(pointer(this.pick([0, 0, 1, 3, 5])));
  }

  below(count) {
    return (this.next() >>> 0) % count;
  }

  chance(probability) {
    return this.below(1000) < 1000 * probability;
  }

  pick(choices) {
    return choices[this.below(choices.length)];
  }

  /** Each program leaves some rules out and uses others much more, which finds more faults than an even mix does. */
  rule(rules) {
    const entries = Object.entries(rules);
    for (const [name, [weight]] of entries) {
      if (!this.weights.has(name)) this.weights.set(name, weight * this.pick([0.01, 1, 1, 1, 4]));
    }
    let left = (this.below(1e6) / 1e6) * entries.reduce((sum, [name]) => sum + this.weights.get(name), 0);
    for (const [name, [, apply]] of entries) {
      left -= this.weights.get(name);
      if (left < 0) return apply;
    }
    return entries[0][1][1];
  }

  /** Some of the words, in their order, each with a space after it. */
  flags(...words) {
    return words.map((word) => (this.chance(0.5) ? `${word} ` : '')).join('');
  }

  type() {
    return this.pick(this.types);
  }

  vectorType() {
    const element = this.pick([I1, I8, I16, ...this.integers, ...this.floats, ...this.floats]);
    return vector(this.pick(element.bits > 32 ? [1, 2, 2, 3, 4] : [1, 2, 2, 2, 3, 4, 4, 5, 8, 16]), element);
  }

  aggregateType() {
    if (this.chance(0.3)) return { kind: 'array', count: 1 + this.below(3), element: this.type() };
    return { kind: 'struct', isPacked: this.chance(0.5), fields: times(1 + this.below(4), () => this.type()) };
  }

  /** Often at an edge, or a mask or a power of two such as folds look for. */
  bits(width) {
    const power = () => 1n << BigInt(this.chance(0.5) ? this.below(width + 1) : 8 * this.below(width / 8 + 1));
    const any = () => times(4, () => BigInt(this.next() >>> 0)).reduce((all, word) => (all << 32n) | word);
    const made = this.pick([
      () => BigInt(this.below(4)),
      () => BigInt(this.below(84) - 18),
      () => power(),
      () => power() - 1n,
      () => power() - power(),
      () => (1n << BigInt(width - 1)) - BigInt(this.below(3) - 1),
      () => any() % power(),
      () => -(any() % power()),
      any,
    ])();
    return BigInt.asUintN(width, made);
  }

  /** Never those of a NaN. */
  floatBits(type) {
    const any = floatOf(type, this.bits(type.bits));
    const value = this.pick([
      this.pick(FLOATS),
      this.pick(FLOATS),
      this.below(2000) / 8 - 100,
      this.pick(RARE_FLOATS),
      any,
    ]);
    return bitsOfFloat(type, Number.isNaN(value) ? 1 : value);
  }

  /** The text of a constant. */
  constant(type) {
    if (type.kind === 'integer') return `${BigInt.asIntN(type.bits, this.bits(type.bits))}`;
    if (type.kind === 'float') return floatText(type, this.floatBits(type));
    const members = membersOf(type);
    if (type.kind === 'vector' && this.chance(0.4)) return splat(type, this.constant(type.element));
    const list = members.map((member) => `${formatType(member)} ${this.constant(member)}`).join(', ');
    return type.kind === 'vector'
      ? `<${list}>`
      : type.kind === 'array'
        ? `[${list}]`
        : type.isPacked
          ? `<{ ${list} }>`
          : `{ ${list} }`;
  }
}

export const splat = (type, text) => (type.kind === 'vector' ? `splat (${formatType(type.element)} ${text})` : text);

export function floatText(type, bits) {
  if (type.bits === 16) return `0x${type.name === 'half' ? 'H' : 'R'}${bits.toString(16).padStart(4, '0')}`;
  return `0x${bitsOfFloat(float('double'), floatOf(type, bits)).toString(16).padStart(16, '0')}`;
}
