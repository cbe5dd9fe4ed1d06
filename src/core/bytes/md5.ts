/** The MD5 digest of RFC 1321, which browsers do not offer. */

const BLOCK_SIZE = 64;
const LENGTH_SIZE = 8;
/** Four for each round. */
const ROTATIONS = [7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21];
const SINES = Int32Array.from({ length: 64 }, (_, step) => Math.floor(Math.abs(Math.sin(step + 1)) * 2 ** 32));
/** The word of the block that each step takes. */
const WORDS = Uint8Array.from(
  { length: 64 },
  (_, step) => [step, 5 * step + 1, 3 * step + 5, 7 * step][step >> 4] % 16,
);

function mix(round: number, b: number, c: number, d: number): number {
  if (round === 0) return (b & c) | (~b & d);
  if (round === 1) return (b & d) | (c & ~d);
  return round === 2 ? b ^ c ^ d : c ^ (b | ~d);
}

function addBlocks(state: Int32Array, bytes: Uint8Array): void {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 0; at < bytes.length; at += BLOCK_SIZE) {
    let [a, b, c, d] = state;
    for (let step = 0; step < 64; step++) {
      const round = step >> 4;
      const sum = (a + mix(round, b, c, d) + SINES[step] + view.getInt32(at + 4 * WORDS[step], true)) | 0;
      const rotation = ROTATIONS[4 * round + (step & 3)];
      a = d;
      d = c;
      c = b;
      b = (b + ((sum << rotation) | (sum >>> (32 - rotation)))) | 0;
    }
    state[0] += a;
    state[1] += b;
    state[2] += c;
    state[3] += d;
  }
}

export function md5(bytes: Uint8Array): Uint8Array {
  const state = Int32Array.of(0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476);
  const left = bytes.length % BLOCK_SIZE;
  const tail = new Uint8Array(left + LENGTH_SIZE < BLOCK_SIZE ? BLOCK_SIZE : 2 * BLOCK_SIZE);
  tail.set(bytes.subarray(bytes.length - left));
  tail[left] = 0x80;
  new DataView(tail.buffer).setBigUint64(tail.length - LENGTH_SIZE, BigInt(8 * bytes.length), true);
  addBlocks(state, bytes.subarray(0, bytes.length - left));
  addBlocks(state, tail);
  return new Uint8Array(state.buffer);
}
