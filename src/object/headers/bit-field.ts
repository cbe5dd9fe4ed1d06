/** A little-endian integer of a fixed record. */
export interface Word {
  readonly offset: number;
  readonly size: 1 | 2 | 4 | 8;
}

export interface BitField {
  readonly word: Word;
  readonly shift: number;
  readonly width: number;
}

export const word = (offset: number, size: Word['size']): Word => ({ offset, size });

export const bits = (of: Word, shift: number, width = 1): BitField => ({ word: of, shift, width });
export const whole = (of: Word): BitField => bits(of, 0, 8 * of.size);

/** The largest value of a field. */
export const maximumOf = ({ width }: BitField): bigint => (1n << BigInt(width)) - 1n;

/** A field's bits within its word. */
export const maskOf = (field: BitField): bigint => maximumOf(field) << BigInt(field.shift);

export function readWord(record: Uint8Array, { offset, size }: Word): bigint {
  let value = 0n;
  for (let at = offset + size - 1; at >= offset; at--) value = (value << 8n) | BigInt(record[at]);
  return value;
}

export const readField = (record: Uint8Array, field: BitField): bigint =>
  (readWord(record, field.word) >> BigInt(field.shift)) & maximumOf(field);

/** `readField` for a word of up to four bytes, without the cost of a bigint. */
export function readNarrowField(record: Uint8Array, { word: { offset, size }, shift, width }: BitField): number {
  let value = 0;
  for (let at = offset + size - 1; at >= offset; at--) value = (value << 8) | record[at];
  return (value << (32 - shift - width)) >>> (32 - width);
}

/** A copy of a record with `fields` cleared. */
export function otherBits(record: Uint8Array, fields: readonly BitField[]): Uint8Array {
  const rest = Uint8Array.from(record);
  for (const { word: owner, shift, width } of fields) {
    for (let bit = shift; bit < shift + width; bit++) rest[owner.offset + (bit >> 3)] &= ~(1 << (bit & 7));
  }
  return rest;
}

/** Writes a field, which must hold 0. */
export function writeField(record: Uint8Array, { word: { offset, size }, shift }: BitField, value: bigint): void {
  if (value === 0n) return;
  const placed = value << BigInt(shift);
  for (let i = 0; i < size; i++) record[offset + i] |= Number((placed >> BigInt(8 * i)) & 0xffn);
}

/** `writeField` for a word of up to four bytes, without the cost of a bigint. */
export function writeNarrowField(record: Uint8Array, { word: { offset, size }, shift }: BitField, value: number): void {
  for (let i = 0, rest = value << shift; i < size && rest !== 0; i++, rest >>>= 8) record[offset + i] |= rest;
}
