/** Padded to `minimumSize` with bytes that add nothing. */
export function leb128(value: bigint, signed: boolean, minimumSize = 0): number[] {
  const bytes: number[] = [];
  for (let rest = signed ? value : BigInt.asUintN(64, value); ; ) {
    const byte = Number(rest & 0x7fn);
    rest >>= 7n;
    const done = rest === (signed && byte & 0x40 ? -1n : 0n) && bytes.length + 1 >= minimumSize;
    bytes.push(done ? byte : byte | 0x80);
    if (done) return bytes;
  }
}

export const uleb = (value: number): number[] => (value >= 0 && value < 128 ? [value] : leb128(BigInt(value), false));
export const sleb = (value: number): number[] => leb128(BigInt(value), true);
