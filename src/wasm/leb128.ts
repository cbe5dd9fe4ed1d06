import type { Sink } from '../core/bytes/sink.js';

export function writeUnsigned(out: Sink, value: number): void {
  let rest = value >>> 0;
  for (; rest > 0x7f; rest >>>= 7) out.u8(rest | 0x80);
  out.u8(rest);
}

/** `value` is a safe integer. */
export function writeSigned(out: Sink, value: number): void {
  let rest = value;
  for (; rest < -64 || rest > 63; rest = Math.floor(rest / 128)) out.u8(rest | 0x80);
  out.u8(rest & 0x7f);
}
