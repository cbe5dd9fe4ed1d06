// Runs a matrix instruction on registers full of chosen values, and multiplies the same matrices in plain JavaScript.
import { randomSource } from '../../codec/random-words.js';
import { lanesOf, runWave } from '../harness.js';
import { bitsOfSingle, decode, FORMATS, join, round, split } from '../small-formats.js';
import { layoutsOn } from './matrix-layouts.js';

const random = randomSource(5);
export const below = (limit) => (random() >>> 8) % limit;
export const among = (values) => () => values[below(values.length)];
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

export const SMALL = ['fp8', 'bf8', 'fp6', 'bf6', 'fp4'];

function float(format) {
  const signBit = format.signed ? 2 ** format.sizeBits : 0;
  const codes = new Map(format.sizes.map((size, code) => [size, code]));
  function encode(value) {
    if (Number.isNaN(value)) return format.specials === 'fnuz' ? 0x80 : 2 ** format.sizeBits - 1;
    const code = Number.isFinite(value) ? codes.get(Math.abs(value)) : format.sizes.length - 1;
    if (code === undefined) throw new Error(`${value} is not in the format`);
    return code + (value < 0 ? signBit : 0);
  }
  return { width: format.width, encode, decode: (code) => decode(format, Number(code)) };
}

const FLOATS = Object.fromEntries(
  Object.entries(FORMATS).flatMap(([name, format]) => (format.sizes ? [[name, float(format)]] : [])),
);

const integer = (width, signed) => ({
  width,
  encode: (value) => BigInt.asUintN(width, BigInt(value)),
  decode: (code) => Number(signed ? BigInt.asIntN(width, code) : code),
});

const SINGLE = { width: 32, encode: bitsOfSingle, decode: (code) => decode(FORMATS.f32, Number(code)) };

const TYPES = {
  ...FLOATS,
  f4: FLOATS.fp4,
  f32: SINGLE,
  xf32: SINGLE,
  f64: {
    width: 64,
    encode: (value) => new BigUint64Array(Float64Array.of(value).buffer)[0],
    decode: (code) => new Float64Array(BigUint64Array.of(code).buffer)[0],
  },
  i32: integer(32, true),
  i8: integer(8, true),
  e8m0: {
    width: 8,
    encode: (value) => (Number.isNaN(value) ? 255 : Math.log2(value) + 127),
    decode: (code) => (code === 255n ? Number.NaN : 2 ** (Number(code) - 127)),
  },
};

/** Before gfx942 a name does not give the number of blocks, which follows from how many elements a lane holds. */
export function shapeOf(name) {
  const [, kind, result, m, n, depth, rest] = /^v_(.*?)_(b?f\d+|i32|bf16f32)_(\d+)x(\d+)x(\d+)_?(.*)$/.exec(name);
  const [a, b = a] = rest.replace(/^\d+b_|_1k$/, '').split('_');
  const isSparse = /^s/.test(kind);
  const shape = { m: +m, n: +n, depth: +depth, terms: isSparse ? depth / 2 : +depth, isSparse, factors: [a, b] };
  const held = { f32: 1, f64: 1, bf16: /_1k|_bf16$/.test(name) ? 4 : 2 }[a] ?? 4;
  const blocks = kind === 'mfma' && a !== 'xf32' ? Math.max(1, (64 * held) / (m * depth)) : 1;
  const scaleRun = { mfma_scale: 32, wmma_scale: 32, wmma_scale16: 16 }[kind];
  return { ...shape, blocks, scaleRun, c: result.replace(/.+f32/, 'f32'), d: result.replace(/(.+)f32/, '$1') };
}

const bit = (list, i) => list?.[i] ?? 0;

function factorType(gpu, name, i, modifiers) {
  if (name === 'f8f6f4') return TYPES[SMALL[modifiers[['cbsz', 'blgp'][i]] ?? modifiers[`matrix_${'ab'[i]}_fmt`] ?? 0]];
  if (name.startsWith('iu')) return integer(Number(name[2]), bit(modifiers.neg_lo, i));
  return (/^gfx94/.test(gpu) && TYPES[`${name}Fnuz`]) || TYPES[name];
}

/** An operand in `size` registers from `first` on. `fill` gives the value at each position of each lane. */
class Operand {
  constructor(first, size, type, lanes, fill) {
    const [, file, number] = /^([va])(\d+)$/.exec(first);
    this.names = times(size, (i) => `${file}${+number + i}`);
    this.text = size > 1 ? `${file}[${number}:${+number + size - 1}]` : first;
    this.type = type;
    const count = (32 * size) / type.width;
    const codes = (lane) => times(count, (position) => type.encode(fill(position, lane)));
    this.words = times(lanes, (lane) => split(join(codes(lane), type.width), 32, size));
  }

  get inputs() {
    return Object.fromEntries(this.names.map((name, i) => [name, (lane) => this.words[lane][i]]));
  }

  /** `registers` has a word for each lane under each name. */
  reader(registers) {
    const { type, names } = this;
    const bitsIn = (lane) =>
      join(
        names.map((name) => registers[name][lane]),
        32,
      );
    const values = times(this.words.length, (lane) => {
      const bits = bitsIn(lane);
      const at = (position) => type.decode(BigInt.asUintN(type.width, bits >> BigInt(position * type.width)));
      return times((32 * names.length) / type.width, at);
    });
    return ([lane, position]) => values[lane][position];
  }
}

const B_LANES = [(l) => l, (l) => l % 32, (l) => 32 + (l % 32), (l) => (l + 16) % 64];
const laneOfB = (blgp, lane) => B_LANES[blgp]?.(lane) ?? 16 * (blgp - 4) + (lane % 16);

const PAIRS = [0b0100, 0b1000, 0b1100, 0b1001, 0b1101, 0b1110];

/** Sums of these are exact in any order. */
const exactValues = (shape) => among(shape.d.endsWith('16') ? [-2, -1, 0, 1, 2] : [-3, -1.5, -0.5, 0, 1, 2, 4, 6]);
const anyInteger = (width) => () => below(2 ** width);

const spell = ([name, value]) =>
  value === true ? name : Array.isArray(value) ? `${name}:[${value}]` : `${name}:${value}`;

/**
 * `a`, `b`, `c` and `scales` give the values in the registers, and `at` the first register of some operands.
 * `constant` is C instead. `rewrite` changes the line of assembly, and `add` is one step of a sum.
 * Gives the elements of D that the emulator `found`, those `expected`, and the registers `before` and `after`.
 */
export async function multiplyOn(gpu, name, options = {}) {
  const { modifiers = {}, constant, rewrite = (line) => line, add = (sum, a, b) => sum + a * b, settings } = options;
  const [lanes, shape] = [lanesOf(gpu), shapeOf(name)];
  const { blocks, m, n, depth, terms, isSparse, scaleRun } = shape;
  const [isCdna, isRdna3] = [/^gfx9/.test(gpu), /^gfx11[05]/.test(gpu)];
  const types = shape.factors.map((each, i) => factorType(gpu, each, i, modifiers));
  const layouts = layoutsOn(gpu, { ...shape, bits: types.map(({ width }) => width) }, lanes);
  const isInteger = shape.d === 'i32';
  const sums = gpu === 'gfx908' ? 'a' : 'v';
  const at = { d: `${sums}64`, a: 'v8', b: 'v32', c: `${sums}128`, ...options.at };

  const factor = (key, type, count) => {
    const size = Math.ceil((blocks * count * type.width) / (32 * (isRdna3 ? 16 : lanes)));
    return new Operand(
      at[key],
      size,
      type,
      lanes,
      options[key] ?? (isInteger ? anyInteger(type.width) : exactValues(shape)),
    );
  };
  const sum = (key, type, width = type.width) => {
    const size = (blocks * m * n * (isRdna3 ? 32 : width)) / (32 * lanes);
    return new Operand(at[key], size, type, lanes, options.c ?? (() => below(65) - 32));
  };
  const [a, b] = [factor('a', types[0], m * terms), factor('b', types[1], n * depth)];
  const c = sum(isSparse ? 'd' : 'c', TYPES[shape.c]);
  const d = sum('d', TYPES[shape.d], TYPES[isSparse ? shape.c : shape.d].width);
  const indicesHeld = (m * terms) / (terms * types[0].width === 64 && !isCdna ? 32 : lanes);
  const pairs = isSparse
    ? new Operand('v4', Math.ceil(indicesHeld / 16), integer(4), lanes, options.pairs ?? among(PAIRS))
    : undefined;
  const scales = times(scaleRun ? 2 : 0, (i) => {
    const type = [TYPES.e8m0, TYPES.e5m3, TYPES.fp8][modifiers[`matrix_${'ab'[i]}_scale_fmt`] ?? 0];
    return new Operand(`v${48 + 2 * i}`, 32 / scaleRun, type, lanes, options.scales?.[i] ?? among([0.5, 1, 2, 4]));
  });

  const third = pairs ? pairs.text : (constant ?? c.text);
  const operands = [d.text, a.text, b.text, third, ...scales.map(({ text }) => text)];
  const line = `${name} ${operands.join(', ')} ${Object.entries(modifiers).map(spell).join(' ')}`;
  const inputs = Object.assign({}, ...[d, c, a, b, pairs, ...scales].map((each) => each?.inputs));
  const before = Object.fromEntries(Object.entries(inputs).map(([key, word]) => [key, times(lanes, word)]));
  const after = await runWave(gpu, rewrite(line), { inputs, outputs: d.names, settings });
  if (after.findings.length > 0) return { findings: after.findings };

  const [readA, readB, readC, readPair, ...readScales] = [a, b, c, pairs, ...scales].map((each) =>
    each?.reader(before),
  );
  const readD = d.reader(after);
  const { cbsz = 0, abid = 0, blgp = 0, index_key = 0, neg, neg_lo, neg_hi, op_sel, op_sel_hi } = modifiers;
  const broadcasts = !isSparse && shape.factors[0] !== 'f8f6f4';
  const signOf = (i, k) => (!isInteger && bit(neg ?? (k % 2 ? neg_hi : neg_lo), i) ? -1 : 1);
  function rowOfB(i, t) {
    if (!isSparse) return t;
    const [lane, position] = layouts.index(0, i, t);
    const number = (position + indicesHeld * (index_key + (cbsz ? 0 : abid))) % (16 * pairs.names.length);
    return 4 * (t >> 1) + ((readPair([lane, number >> 1]) >> (2 * (number & 1))) & 3);
  }
  function scaleOf(side, i, t) {
    if (!scaleRun) return 1;
    const [lane, position] = layouts.scale(i, Math.floor(t / scaleRun));
    const half = side === 0 && m === 32 ? 0 : (modifiers[`matrix_${'ab'[side]}_scale`] ?? 0);
    return readScales[side]([lane + 16 * half, position + bit(op_sel, side) + 2 * bit(op_sel_hi, side)]);
  }
  function placeOf(block, i, j, type) {
    const [lane, position] = layouts.sum(block, i, j);
    return [lane, isRdna3 && type.width === 16 ? 2 * position + bit(op_sel, 2) : position];
  }
  function element(block, i, j) {
    const addend = constant === undefined ? readC(placeOf(block, i, j, c.type)) : Number(constant) || 0;
    let total = (bit(neg_hi, 2) ? Math.abs(addend) : addend) * signOf(2, 0);
    const blockOfA = broadcasts && cbsz ? block - (block % 2 ** cbsz) + abid : block;
    for (let t = 0; t < terms; t++) {
      const k = rowOfB(i, t);
      const [lane, position] = layouts.b(block, j, k, i);
      const x = readA(layouts.a(blockOfA, i, t, i)) * signOf(0, t) * scaleOf(0, i, t);
      const y = readB([laneOfB(broadcasts ? blgp : 0, lane), position]) * signOf(1, k) * scaleOf(1, j, t);
      total = add(total, x, y);
    }
    if (isInteger) return modifiers.clamp ? Math.min(Math.max(total, -(2 ** 31)), 2 ** 31 - 1) : total | 0;
    return shape.d === 'f64' ? total : round(FORMATS[shape.d], total);
  }
  const each = (make) => times(blocks, (block) => times(m, (i) => times(n, (j) => make(block, i, j) + 0))).flat(2);
  return { found: each((...place) => readD(placeOf(...place, d.type))), expected: each(element), before, after };
}
