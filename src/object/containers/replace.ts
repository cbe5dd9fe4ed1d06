/** Replaces a member's bytes, and updates the containers around it. */
import { type ByteSource, bytesSource, peek, readAll, sliceSource } from '../../core/bytes/byte-source.js';
import { Sink } from '../../core/bytes/sink.js';
import { InputError } from '../../core/errors.js';
import { readBundleTable, resizeBundleEntry, writeBundle } from './bundle.js';
import { type Compression, compressBundle, decompressBundle, LARGEST_DECOMPRESSED_SIZE } from './compressed-bundle.js';
import { skipPadding } from './formats.js';
import { Kpack } from './kpack.js';
import type { Layer, Range } from './member.js';
import { replaceOffloadImage } from './offload-binary.js';

/** Replaces a range with `bytes`. */
export interface Splice extends Range {
  readonly bytes: Uint8Array;
}

export interface Replacement {
  readonly bytes: Uint8Array;
  /** A compressed bundle's header quotes its MD5. */
  readonly md5: (bytes: Uint8Array) => Uint8Array;
}

/** The most that HIP asks of a bundle or of a code object in it. */
const PAGE_SIZE = 4096;
const RUN_SIZE = 1 << 24;
/** Tried when the usual level leaves a bundle too large. */
const STRONGEST_LEVELS: Record<Compression['method'], number> = { zlib: 9, zstd: 19 };

function padded(bytes: Uint8Array, size: number): Uint8Array {
  const result = new Uint8Array(size);
  result.set(bytes);
  return result;
}

/** The source after the splice, in chunks, since a library may be larger than an array can be. */
export function* splicedRuns(source: ByteSource, { offset, size, bytes }: Splice): Generator<Uint8Array> {
  for (let at = 0; at < offset; at += RUN_SIZE) yield source.read(at, Math.min(RUN_SIZE, offset - at));
  for (let at = 0; at < bytes.length; at += RUN_SIZE) yield bytes.subarray(at, at + RUN_SIZE);
  for (let at = offset + size; at < source.size; at += RUN_SIZE) yield peek(source, at, RUN_SIZE);
}

export function applySplice(source: ByteSource, splice: Splice): Uint8Array {
  const sink = new Sink(source.size - splice.size + splice.bytes.length);
  for (const run of splicedRuns(source, splice)) sink.append(run);
  return sink.view();
}

/** The other entries stay where they are if they can, and else keep their alignment. */
function replaceEntry(bundle: ByteSource, offset: number, bytes: Uint8Array): Uint8Array {
  const { entries } = readBundleTable(bundle);
  if (entries.some((entry) => entry.offset + entry.size > bundle.size)) {
    throw new InputError('another entry of the bundle runs past its end');
  }
  const index = entries.findIndex((entry) => entry.offset === offset && entry.size > 0);
  const old = entries[index];
  const others = entries.filter((entry) => entry !== old && entry.size > 0);
  const staysClear = others.every(
    (entry) => entry.offset + entry.size <= offset || entry.offset >= offset + Math.max(old.size, bytes.length),
  );
  if (staysClear) {
    const result = new Uint8Array(
      others.reduce((end, entry) => Math.max(end, entry.offset + entry.size), offset + bytes.length),
    );
    result.set(bundle.read(0, Math.min(bundle.size, result.length)));
    result.fill(0, offset, offset + old.size).set(bytes, offset);
    resizeBundleEntry(result, index, bytes.length);
    return result;
  }
  const bits = others.reduce((all, entry) => all | entry.offset, offset | PAGE_SIZE);
  const contents = entries.map((entry) => ({
    id: entry.id,
    contents: entry === old ? bytesSource(bytes) : sliceSource(bundle, entry.offset, entry.size),
  }));
  return writeBundle(contents, bits & -bits);
}

/** `holder` names what cannot grow. */
function fitted(bytes: Uint8Array, { offset, size }: Range, what: string, holder: string): Splice {
  if (bytes.length <= size) return { offset, size, bytes: padded(bytes, size) };
  const excess = bytes.length - size;
  throw new InputError(
    `it does not fit, by ${excess} bytes: ${what} would take ${bytes.length} bytes, and ${holder} has room for ${size}`,
  );
}

async function recompress(
  source: ByteSource,
  layers: readonly Layer[],
  replacement: Replacement,
  room: number,
): Promise<Uint8Array> {
  const { bytes: old, method, version } = await decompressBundle(source, LARGEST_DECOMPRESSED_SIZE);
  const plain = applySplice(bytesSource(old), await replaceMember(bytesSource(old), layers, replacement));
  const compress = (level?: number) => compressBundle(plain, replacement.md5(plain), { method, version }, level);
  const usual = await compress();
  return usual.length <= room ? usual : compress(STRONGEST_LEVELS[method]);
}

/**
 * `layers` lead from `source` to the member. Code in a host binary holds the address of each bundle, so there a bundle
 * may only grow into the padding behind it. Throws an `InputError` that says how much room is missing.
 */
export async function replaceMember(
  source: ByteSource,
  [layer, ...inner]: readonly Layer[],
  replacement: Replacement,
  holder?: string,
): Promise<Splice> {
  if (layer.format === 'thin-archive' || layer.format === 'kpack-reference')
    throw new InputError(`it is in ${layer.name}, a file of its own: repack that`);
  if (layer.format === 'kpack') {
    const whole = { offset: 0, size: source.size };
    const bytes = await new Kpack(source).replace(layer.ordinal, replacement.bytes);
    return holder ? fitted(bytes, whole, 'the kpack archive', holder) : { ...whole, bytes };
  }
  if (layer.format === 'archive' || layer.format === 'section') {
    const name = `the ${layer.format === 'section' ? 'section' : 'archive member'} ${layer.name}`;
    if (inner.length === 0) return fitted(replacement.bytes, layer, 'the code object', name);
    const splice = await replaceMember(sliceSource(source, layer.offset, layer.size), inner, replacement, name);
    return { ...splice, offset: layer.offset + splice.offset };
  }

  const { offset, size } = layer.format === 'compressed-bundle' ? layer : layer.container;
  const old = sliceSource(source, offset, size);
  const room = skipPadding(source, offset + size) - offset;
  const bytes =
    layer.format === 'compressed-bundle'
      ? await recompress(old, inner, replacement, holder ? room : Infinity)
      : layer.format === 'bundle'
        ? replaceEntry(old, layer.offset - offset, replacement.bytes)
        : replaceOffloadImage(readAll(old), replacement.bytes);
  if (holder) return fitted(bytes, { offset, size: room }, `the ${layer.format.replace('-', ' ')}`, holder);
  if (offset + room === source.size) return { offset, size, bytes };
  // What follows keeps its alignment. Offload binaries have no padding between them.
  const step = layer.format === 'offload-binary' ? 1 : PAGE_SIZE;
  const growth = Math.ceil(Math.max(0, bytes.length - room) / step) * step;
  return { offset, size: room, bytes: padded(bytes, room + growth) };
}
