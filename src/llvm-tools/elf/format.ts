/** Numbers and columns as LLVM's readers write them. */
import type { Word64 } from '../../elf/records.js';

/** Without a prefix. A negative value shows its 64 bits. */
export const hex = (value: Word64, width = 0): string =>
  (value < 0 ? BigInt.asUintN(64, BigInt(value)) : value).toString(16).padStart(width, '0');

export const upperHex = (value: Word64, width = 0): string => `0x${hex(value, width).toUpperCase()}`;

export const rightAligned = (value: string | Word64, width: number): string => String(value).padStart(width);

/** Starts each cell at its column, or a blank after the cell before if that one is too long. */
export function row(columns: readonly number[], cells: readonly string[]): string {
  let line = '';
  for (const [i, cell] of cells.entries()) line = (columns[i] > 0 ? `${line} `.padEnd(columns[i]) : line) + cell;
  return line;
}

export const hexBytes = (bytes: Uint8Array, separator = ''): string =>
  Array.from(bytes, (byte) => hex(byte, 2)).join(separator);

const isPrintable = (byte: number): boolean => byte >= 0x20 && byte < 0x7f;

/** The bytes as text, with a dot for each that is not printable. */
export function dotted(bytes: Uint8Array): string {
  let text = '';
  for (const byte of bytes) text += isPrintable(byte) ? String.fromCharCode(byte) : '.';
  return text;
}

export interface HexRow {
  readonly offset: number;
  /** Four groups of four bytes, padded to full width. */
  readonly groups: string;
  readonly text: string;
}

export function* hexRows(bytes: Uint8Array): Generator<HexRow> {
  for (let offset = 0; offset < bytes.length; offset += 16) {
    const part = bytes.subarray(offset, offset + 16);
    let groups = '';
    for (let i = 0; i < part.length; i++) groups += (i > 0 && i % 4 === 0 ? ' ' : '') + hex(part[i], 2);
    yield { offset, groups: groups.padEnd(35), text: dotted(part) };
  }
}
