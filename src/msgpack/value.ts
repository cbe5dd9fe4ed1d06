/** MessagePack tells `1.0` from `1`, which a JavaScript number cannot. */
export class Float {
  constructor(readonly value: number) {}
}

/** An integer is a number where that is exact, and a bigint beyond. A string is a byte string. */
export type Scalar = null | boolean | number | bigint | Float | string;
export type MsgpackMap = Map<MsgpackValue, MsgpackValue>;
export type MsgpackValue = Scalar | Uint8Array | MsgpackValue[] | MsgpackMap;

/** Real metadata nests five levels deep. The limit keeps every walk of a value within the stack. */
export const MAX_DEPTH = 64;

export const isInteger = (value: MsgpackValue | undefined): value is number | bigint =>
  typeof value === 'number' || typeof value === 'bigint';

/** The representation that `Scalar` gives an integer. */
export const exactInteger = (value: bigint): number | bigint =>
  Number.isSafeInteger(Number(value)) ? Number(value) : value;

/** The first byte of each encoding. The `Fix` forms hold their size in its low bits. */
export enum Marker {
  FixMap = 0x80,
  FixArray = 0x90,
  FixString = 0xa0,
  Nil = 0xc0,
  False = 0xc2,
  True = 0xc3,
  Binary8 = 0xc4,
  Binary16 = 0xc5,
  Binary32 = 0xc6,
  Float32 = 0xca,
  Float64 = 0xcb,
  Uint8 = 0xcc,
  Uint16 = 0xcd,
  Uint32 = 0xce,
  Uint64 = 0xcf,
  Int8 = 0xd0,
  Int16 = 0xd1,
  Int32 = 0xd2,
  Int64 = 0xd3,
  String8 = 0xd9,
  String16 = 0xda,
  String32 = 0xdb,
  Array16 = 0xdc,
  Array32 = 0xdd,
  Map16 = 0xde,
  Map32 = 0xdf,
  NegativeFixInt = 0xe0,
}

/** Leaves out the keys that have no value. */
export function mapOf(entries: Readonly<Record<string, MsgpackValue | undefined>>): MsgpackMap {
  const map: MsgpackMap = new Map();
  for (const key in entries) if (entries[key] !== undefined) map.set(key, entries[key]);
  return map;
}
