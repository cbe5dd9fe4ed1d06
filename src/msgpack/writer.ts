import { Sink } from '../core/bytes/sink.js';
import { orderedKeys } from './key-order.js';
import { Float, Marker, type MsgpackValue } from './value.js';

const SMALLEST_NORMAL_FLOAT32 = 2 ** -126;
const LARGEST_FLOAT32 = (2 - 2 ** -23) * 2 ** 127;

/** The bytes of each list so far. It is worth keeping where one object stands for a list that occurs many times. */
type Written = Map<MsgpackValue[], Uint8Array>;

/** The bytes that LLVM writes for a value: the shortest form of everything, and maps in `orderedKeys` order. */
export function encodeMsgpack(value: MsgpackValue, written?: Written): Uint8Array {
  const sink = new Sink(1024);
  write(sink, value, written);
  return sink.view();
}

function write(sink: Sink, value: MsgpackValue, written?: Written): void {
  if (typeof value === 'string') {
    if (value.length < 32) sink.u8(Marker.FixString | value.length);
    else writeUnsigned(sink, Marker.String8, value.length);
    sink.text(value);
  } else if (typeof value === 'number' || typeof value === 'bigint') {
    writeInteger(sink, value);
  } else if (value instanceof Map) {
    writeCount(sink, Marker.FixMap, Marker.Map16, value.size);
    for (const key of orderedKeys(value)) {
      write(sink, key);
      write(sink, value.get(key) ?? null, written);
    }
  } else if (Array.isArray(value)) {
    writeArray(sink, value, written);
  } else if (value instanceof Float) {
    writeFloat(sink, value.value);
  } else if (value instanceof Uint8Array) {
    writeUnsigned(sink, Marker.Binary8, value.length);
    sink.append(value);
  } else {
    sink.u8(value === null ? Marker.Nil : value ? Marker.True : Marker.False);
  }
}

function writeArray(sink: Sink, items: MsgpackValue[], written: Written | undefined): void {
  const known = written?.get(items);
  if (known) {
    sink.append(known);
    return;
  }
  const start = sink.length;
  writeCount(sink, Marker.FixArray, Marker.Array16, items.length);
  for (const item of items) write(sink, item, written);
  written?.set(items, sink.bytes.subarray(start, sink.length));
}

function writeBigEndian(sink: Sink, marker: number, value: number, size: number): void {
  sink.u8(marker);
  for (let shift = 8 * (size - 1); shift >= 0; shift -= 8) sink.u8(value >> shift);
}

/** The markers for one, two and four bytes follow each other from `first`. */
function writeUnsigned(sink: Sink, first: Marker, value: number): void {
  const step = value < 2 ** 8 ? 0 : value < 2 ** 16 ? 1 : 2;
  writeBigEndian(sink, first + step, value, 1 << step);
}

function writeCount(sink: Sink, fixed: Marker, wide: Marker, count: number): void {
  if (count < 16) sink.u8(fixed | count);
  else if (count < 2 ** 16) writeBigEndian(sink, wide, count, 2);
  else writeBigEndian(sink, wide + 1, count, 4);
}

function writeInteger(sink: Sink, value: number | bigint): void {
  if (value >= 2 ** 32 || value < -(2 ** 31)) {
    reserveField(sink, value < 0 ? Marker.Int64 : Marker.Uint64, 8).setBigInt64(0, BigInt(value));
    return;
  }
  const small = Number(value);
  if (small >= 128) writeUnsigned(sink, Marker.Uint8, small);
  else if (small >= -32) sink.u8(small);
  else if (small >= -(2 ** 7)) writeBigEndian(sink, Marker.Int8, small, 1);
  else if (small >= -(2 ** 15)) writeBigEndian(sink, Marker.Int16, small, 2);
  else writeBigEndian(sink, Marker.Int32, small, 4);
}

/** LLVM chooses the width by range alone, so 0.1 loses precision and 0 takes eight bytes. */
function writeFloat(sink: Sink, value: number): void {
  const size = Math.abs(value);
  if (size >= SMALLEST_NORMAL_FLOAT32 && size <= LARGEST_FLOAT32) {
    reserveField(sink, Marker.Float32, 4).setFloat32(0, value);
  } else {
    reserveField(sink, Marker.Float64, 8).setFloat64(0, value);
  }
}

function reserveField(sink: Sink, marker: Marker, size: number): DataView {
  sink.u8(marker);
  sink.fill(0, size);
  return new DataView(sink.bytes.buffer, sink.length - size, size);
}
