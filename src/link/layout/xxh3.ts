/** XXH3's 64-bit hash with no seed, as the xxHash specification defines it. */

/** The specification's default secret. */
const SECRET_HEX =
  'b8fe6c3923a44bbe7c01812cf721ad1cded46de9839097db7240a4a4b7b3671fcb79e64eccc0e578825ad07dccff7221' +
  'b8084674f743248ee03590e6813a264c3c2852bb91c300cb88d0658b1b532ea371644897a20df94e3819ef46a9deacd8' +
  'a8fa763fe39c343ff9dcbbc7c70b4f1d8a51e04bcdb45931c89f7ec9d9787364eac5ac8334d3ebc3c581a0fffa1363eb' +
  '170ddd51b7f0da49d316552629d4689e2b16be587d47a1fc8ff8b8d17ad031ce45cb3a8f95160428afd7fbcabb4b407e';
const SECRET_SIZE = SECRET_HEX.length / 2;
const SECRET = new DataView(
  Uint8Array.from({ length: SECRET_SIZE }, (_, i) => Number.parseInt(SECRET_HEX.slice(2 * i, 2 * i + 2), 16)).buffer,
);

const PRIME32 = [0x9e3779b1n, 0x85ebca77n, 0xc2b2ae3dn];
const PRIME64 = [
  0x9e3779b185ebca87n,
  0xc2b2ae3d27d4eb4fn,
  0x165667b19e3779f9n,
  0x85ebca77c2b2ae63n,
  0x27d4eb2f165667c5n,
];
const PRIME_MX = [0x165667919e3779f9n, 0x9fb21c651e98df25n];
const STRIPE_SIZE = 64;
const STRIPES_PER_BLOCK = (SECRET_SIZE - STRIPE_SIZE) / 8;

const wrap = (value: bigint): bigint => BigInt.asUintN(64, value);
const word32 = (view: DataView, at: number): bigint => BigInt(view.getUint32(at, true));
const word64 = (view: DataView, at: number): bigint => view.getBigUint64(at, true);
const secret = (at: number): bigint => word64(SECRET, at);
const shiftMix = (value: bigint, shift: bigint): bigint => value ^ (value >> shift);
const rotate = (value: bigint, shift: bigint): bigint => wrap(value << shift) | (value >> (64n - shift));
const foldedProduct = (a: bigint, b: bigint): bigint => wrap(shiftMix(a * b, 64n));
const avalanche = (value: bigint): bigint => shiftMix(wrap(shiftMix(wrap(value), 37n) * PRIME_MX[0]), 32n);

const avalancheXxh64 = (value: bigint): bigint =>
  shiftMix(wrap(shiftMix(wrap(shiftMix(value, 33n) * PRIME64[1]), 29n) * PRIME64[2]), 32n);

export function xxh3(bytes: Uint8Array): bigint {
  const { length } = bytes;
  if (length === 0) return avalancheXxh64(secret(56) ^ secret(64));
  if (length <= 3) {
    const combined = bytes[length - 1] + length * 2 ** 8 + bytes[0] * 2 ** 16 + bytes[length >> 1] * 2 ** 24;
    return avalancheXxh64(BigInt(combined) ^ word32(SECRET, 0) ^ word32(SECRET, 4));
  }
  const input = new DataView(bytes.buffer, bytes.byteOffset, length);
  if (length <= 8) return hashUpTo8(input, length);
  if (length <= 16) return hashUpTo16(input, length);
  return length <= 240 ? hashUpTo240(input, length) : hashLong(input, length);
}

function hashUpTo8(input: DataView, length: number): bigint {
  let value = ((word32(input, 0) << 32n) | word32(input, length - 4)) ^ secret(8) ^ secret(16);
  value = wrap((value ^ rotate(value, 49n) ^ rotate(value, 24n)) * PRIME_MX[1]);
  value = wrap((value ^ ((value >> 35n) + BigInt(length))) * PRIME_MX[1]);
  return shiftMix(value, 28n);
}

function hashUpTo16(input: DataView, length: number): bigint {
  const low = word64(input, 0) ^ secret(24) ^ secret(32);
  const high = word64(input, length - 8) ^ secret(40) ^ secret(48);
  const swappedLow = input.getBigUint64(0) ^ SECRET.getBigUint64(24) ^ SECRET.getBigUint64(32);
  return avalanche(BigInt(length) + swappedLow + high + foldedProduct(low, high));
}

function hashUpTo240(input: DataView, length: number): bigint {
  const mix = (at: number, key: number) =>
    foldedProduct(word64(input, at) ^ secret(key), word64(input, at + 8) ^ secret(key + 8));
  let sum = BigInt(length) * PRIME64[0];
  if (length <= 128) {
    for (let i = 0; i * 32 < length; i++) sum += mix(16 * i, 32 * i) + mix(length - 16 * (i + 1), 32 * i + 16);
    return avalanche(sum);
  }
  for (let at = 0; at < 128; at += 16) sum += mix(at, at);
  sum = avalanche(sum);
  for (let at = 128; at + 16 <= length; at += 16) sum += mix(at, at - 128 + 3);
  return avalanche(sum + mix(length - 16, 119));
}

function hashLong(input: DataView, length: number): bigint {
  const lanes = BigUint64Array.of(PRIME32[2], ...PRIME64.slice(0, 4), PRIME32[1], PRIME64[4], PRIME32[0]);

  function accumulate(at: number, key: number): void {
    for (let lane = 0; lane < lanes.length; lane++) {
      const word = word64(input, at + 8 * lane);
      const keyed = word ^ secret(key + 8 * lane);
      lanes[lane ^ 1] += word;
      lanes[lane] += BigInt.asUintN(32, keyed) * (keyed >> 32n);
    }
  }

  const lastKey = SECRET_SIZE - STRIPE_SIZE;
  for (let stripe = 0; (stripe + 1) * STRIPE_SIZE < length; stripe++) {
    accumulate(stripe * STRIPE_SIZE, 8 * (stripe % STRIPES_PER_BLOCK));
    if ((stripe + 1) % STRIPES_PER_BLOCK !== 0) continue;
    lanes.set(lanes.map((value, lane) => (shiftMix(value, 47n) ^ secret(lastKey + 8 * lane)) * PRIME32[0]));
  }
  accumulate(length - STRIPE_SIZE, lastKey - 7);

  const keyed = lanes.map((value, lane) => value ^ secret(11 + 8 * lane));
  let sum = BigInt(length) * PRIME64[0];
  for (let lane = 0; lane < keyed.length; lane += 2) sum += foldedProduct(keyed[lane], keyed[lane + 1]);
  return avalanche(sum);
}
