// Integers and floats as the bits in a BigInt, and the values at their edges.

const FLOATS = { half: [5, 10], bfloat: [8, 7], float: [8, 23], double: [11, 52] };

export const FLOAT_TYPES = Object.keys(FLOATS);

export const isFloat = (type) => type in FLOATS;

export const widthOf = (type) => (isFloat(type) ? FLOATS[type][0] + FLOATS[type][1] + 1 : Number(type.slice(1)));

export const signed = (type, bits) => BigInt.asIntN(widthOf(type), bits);

export const lengthOf = (size) => (size === 0n ? 0 : size.toString(2).length);

export const magnitude = (value) => (value < 0n ? -value : value);

export const signBit = (type) => 1n << BigInt(widthOf(type) - 1);

export const fractionBitsOf = (type) => FLOATS[type][1];

const infinityOf = (type) => ((1n << BigInt(FLOATS[type][0])) - 1n) << BigInt(FLOATS[type][1]);

/** The exponent of the last place of a denormal. */
const leastExponentOf = (type) => 2 - 2 ** (FLOATS[type][0] - 1) - FLOATS[type][1];

export const leastNormalOf = (type) => 2 ** (leastExponentOf(type) + FLOATS[type][1]);

/** A finite float as a whole number times a power of two. */
export function partsOf(type, bits) {
  const places = BigInt(FLOATS[type][1]);
  const size = bits & (signBit(type) - 1n);
  const steps = size >> places > 0n ? (size >> places) - 1n : 0n;
  const whole = size - (steps << places);
  return [bits & signBit(type) ? -whole : whole, leastExponentOf(type) + Number(steps)];
}

export function decode(type, bits) {
  const size = bits & (signBit(type) - 1n);
  if (size > infinityOf(type)) return Number.NaN;
  const [whole, exponent] = partsOf(type, size);
  const value = size === infinityOf(type) ? Number.POSITIVE_INFINITY : Number(whole) * 2 ** exponent;
  return bits & signBit(type) ? -value : value;
}

/** The bits for `whole` times 2 to the `exponent`. `goesOut` says if a magnitude that is cut short is rounded up. */
export function rounded(type, whole, exponent, goesOut = (rest, half, kept) => rest + (kept & 1n) > half) {
  if (whole === 0n) return 0n;
  const size = magnitude(whole);
  const last = Math.max(lengthOf(size) + exponent - FLOATS[type][1] - 1, leastExponentOf(type));
  const cut = BigInt(last - exponent);
  const steps = BigInt(last - leastExponentOf(type)) << BigInt(FLOATS[type][1]);
  let bits = steps + (size >> cut);
  let [rest, half] = cut > 0n ? [size - ((size >> cut) << cut), 1n << (cut - 1n)] : [0n, 1n];
  if (bits >= infinityOf(type)) [bits, rest, half] = [infinityOf(type) - 1n, 2n, 1n];
  if (rest > 0n && goesOut(rest, half, bits)) bits++;
  return whole < 0n ? bits | signBit(type) : bits;
}

export function encode(type, value, goesOut) {
  if (Number.isNaN(value)) return infinityOf(type) | (1n << BigInt(FLOATS[type][1] - 1));
  const sign = value < 0 || Object.is(value, -0) ? signBit(type) : 0n;
  if (!Number.isFinite(value)) return sign | infinityOf(type);
  return sign | rounded(type, ...partsOf('double', new BigUint64Array(Float64Array.of(value).buffer)[0]), goesOut);
}

function floatEdges(type) {
  const [infinity, normal] = [infinityOf(type), 1n << BigInt(FLOATS[type][1])];
  const around = (value) => [-1n, 0n, 1n].map((step) => encode(type, value) + step);
  const sizes = [
    ...[0n, 1n, 3n, normal - 1n, normal, infinity - 1n, infinity, infinity + 1n, encode(type, Number.NaN)],
    ...[0.5, 1, 2 ** FLOATS[type][1], 65520, 2 ** 31, 2 ** 32, 2 ** 63, 2 ** 64, 2 ** 127].flatMap(around),
    ...[1.5, 2, 2.5, 3, 10, 127.5, 255.5].map((value) => encode(type, value)),
  ];
  return [...new Set(sizes)].flatMap((size) => [size, size | signBit(type)]);
}

export function edgesOf(type) {
  if (isFloat(type)) return floatEdges(type);
  const width = widthOf(type);
  const powers = [width - 1, width >> 1, 31, 32, 64].map((exponent) => 1n << BigInt(exponent));
  const values = [
    0n,
    1n,
    2n,
    3n,
    7n,
    -1n,
    -2n,
    -7n,
    BigInt(width),
    ...powers.flatMap((each) => [each - 1n, each, each + 1n]),
  ];
  return [...new Set(values.map((value) => BigInt.asUintN(width, value)))];
}

/** Gives a function that makes a seeded value of a type: an edge, any bits, a short integer, or a float of moderate size. */
export function sampler(seed) {
  let state = BigInt(seed);
  const word = () => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    return state >> 32n;
  };
  const below = (count) => Number(word()) % count;
  const bits = (width) => BigInt.asUintN(width, (word() << 96n) | (word() << 64n) | (word() << 32n) | word());
  const edges = new Map();
  return (type) => {
    if (!edges.has(type)) edges.set(type, edgesOf(type));
    const [kind, width] = [below(4), widthOf(type)];
    if (kind === 0) return edges.get(type)[below(edges.get(type).length)];
    if (kind === 1) return bits(width);
    if (isFloat(type)) return rounded(type, BigInt.asIntN(54, bits(54)), below(kind === 2 ? 12 : 90) - 57);
    // Runs of zeros and of ones make ties, and carries that go far.
    const short = bits(1 + below(width)) << BigInt(kind === 2 ? 0 : below(width));
    return BigInt.asUintN(width, (below(3) === 0 ? -short : short) + BigInt(below(4) === 0));
  };
}
