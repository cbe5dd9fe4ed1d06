/** An offload bundle behind a header that says how it was compressed. */
import { type ByteSource, peek, sliceSource } from '../../core/bytes/byte-source.js';
import { InputError } from '../../core/errors.js';
import { byteStringBytes } from '../../core/text/text.js';
import { Fields } from '../../elf/fields.js';

export const COMPRESSED_MAGIC = 'CCOB';
export const DEFAULT_MAX_DECOMPRESSED_SIZE = 2 ** 30;
/** The zstd library works within 2 GiB of WebAssembly memory. */
export const LARGEST_DECOMPRESSED_SIZE = 2 ** 31 - 1;

/** The compression methods, by their numbers in the header. */
const METHODS = ['zlib', 'zstd'] as const;

export interface Compression {
  readonly method: (typeof METHODS)[number];
  /** The version of the header. */
  readonly version: 1 | 2 | 3;
}

export interface Codec {
  /**
   * Decompresses the stream that starts `source`, which must hold exactly `size` bytes. `used` is the stream's length.
   */
  decompress(source: ByteSource, size: number): Promise<{ bytes: Uint8Array; used: number }>;
  compress(bytes: Uint8Array, level: number | undefined): Promise<Uint8Array>;
}

const CODECS: Record<Compression['method'], () => Promise<{ codec: Codec }>> = {
  zlib: () => import('./compression/zlib.js'),
  zstd: () => import('./compression/zstd.js'),
};

/** After the magic, the version and the method come the sizes and a hash. Version 1 has no total size. */
const LAYOUTS = {
  1: { totalAt: undefined, sizeAt: 8, width: 4 },
  2: { totalAt: 8, sizeAt: 12, width: 4 },
  3: { totalAt: 8, sizeAt: 16, width: 8 },
} as const;
const HASH_SIZE = 8;
const headerSize = (version: Compression['version']) => LAYOUTS[version].sizeAt + LAYOUTS[version].width + HASH_SIZE;

export interface DecompressedBundle extends Compression {
  readonly bytes: Uint8Array;
  /** Its size in the source, header included. */
  readonly compressedSize: number;
}

/** Decompresses the bundle that starts `source`. */
export async function decompressBundle(
  source: ByteSource,
  limit = DEFAULT_MAX_DECOMPRESSED_SIZE,
): Promise<DecompressedBundle> {
  function fail(cause: string): never {
    throw new InputError(`the compressed bundle ${cause}`);
  }
  if (source.size < headerSize(1)) fail('has a truncated header');
  const fields = new Fields(peek(source, 0, headerSize(3)));
  const version = fields.u16(4);
  if (version !== 1 && version !== 2 && version !== 3) fail(`has a header of the unknown version ${version}`);
  const method = METHODS[fields.u16(6)] ?? fail(`uses the unknown method ${fields.u16(6)}`);
  const start = headerSize(version);
  if (source.size < start) fail('has a truncated header');

  const { totalAt, sizeAt, width } = LAYOUTS[version];
  const field = (at: number) => (width === 4 ? fields.u32(at) : fields.size(at));
  const total = totalAt ? field(totalAt) : source.size;
  if (total < start || total > source.size) fail(`claims to take ${total} bytes, where ${source.size} remain`);
  const size = field(sizeAt);
  if (size > limit) fail(`expands to ${size} bytes, over the limit of ${limit} that --max-decompressed-size sets`);

  const { codec } = await CODECS[method]();
  const { bytes, used } = await codec.decompress(sliceSource(source, start, total - start), size);
  return { method, version, bytes, compressedSize: totalAt ? total : start + used };
}

/** `digest` is the bundle's MD5, which the header quotes. Without a `level`, the method's default holds. */
export async function compressBundle(
  bundle: Uint8Array,
  digest: Uint8Array,
  { method, version }: Compression,
  level?: number,
): Promise<Uint8Array> {
  const { codec } = await CODECS[method]();
  const stream = await codec.compress(bundle, level);
  const start = headerSize(version);
  const result = new Uint8Array(start + stream.length);
  const view = new DataView(result.buffer);
  const { totalAt, sizeAt } = LAYOUTS[version];
  result.set(byteStringBytes(COMPRESSED_MAGIC));
  view.setUint16(4, version, true);
  view.setUint16(6, METHODS.indexOf(method), true);
  // Both sizes are below 4 GiB, so the high half of a 64-bit field stays zero.
  if (totalAt) view.setUint32(totalAt, result.length, true);
  view.setUint32(sizeAt, bundle.length, true);
  result.set(digest.subarray(0, HASH_SIZE), start - HASH_SIZE);
  result.set(stream, start);
  return result;
}
