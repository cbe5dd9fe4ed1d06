import { Zstd } from '@hpcc-js/wasm-zstd';
import type { ByteSource } from '../../../core/bytes/byte-source.js';
import { InputError } from '../../../core/errors.js';
import type { Codec } from '../compressed-bundle.js';

const MAGIC_SIZE = 4;
const FRAME_MAGIC = 0xfd2fb528;
/** With any value in its lowest four bits. */
const SKIPPABLE_MAGIC = 0x184d2a50;
const RLE_BLOCK = 1;
const LARGEST_BLOCK = 1 << 17;
const MEMORY_SIZE = 2 ** 31;
const DEFAULT_LEVEL = 3;

function fail(cause: string): never {
  throw new InputError(`the zstd stream ${cause}`);
}

interface Extent {
  readonly length: number;
  /** The most bytes that it can hold. */
  readonly capacity: number;
  /** The size that its headers state, which they need not do. */
  readonly stated: number | undefined;
}

/** Walks the headers of a stream (RFC 8878). It ends where no frame follows. */
function measure(source: ByteSource): Extent {
  let at = 0;
  function skip(size: number): void {
    at += size;
    if (at > source.size) fail('is cut short');
  }
  function integer(size: number): number {
    skip(size);
    return source.read(at - size, size).reduceRight((value, byte) => value * 256 + byte, 0);
  }

  let capacity = 0;
  let stated: number | undefined = 0;
  do {
    const magic = integer(MAGIC_SIZE);
    if (magic >>> 4 === SKIPPABLE_MAGIC >>> 4) {
      skip(integer(4));
      continue;
    }
    if (magic !== FRAME_MAGIC) {
      at -= MAGIC_SIZE;
      if (at === 0) fail('does not start with a frame');
      break;
    }
    const descriptor = integer(1);
    const singleSegment = (descriptor >> 5) & 1;
    const [windowBytes, dictionaryBytes] = [1 - singleSegment, [0, 1, 2, 4][descriptor & 3]];
    skip(windowBytes + dictionaryBytes);
    const sizeBytes = [singleSegment, 2, 4, 8][descriptor >> 6];
    const size = integer(sizeBytes) + (sizeBytes === 2 ? 256 : 0);
    stated = stated === undefined || sizeBytes === 0 ? undefined : stated + size;

    for (let last = 0; !last; capacity += LARGEST_BLOCK) {
      const header = integer(3);
      // A run of zeros would otherwise pass for any number of empty blocks.
      if (header === 0) fail('is damaged: it has an empty block');
      last = header & 1;
      skip(((header >> 1) & 3) === RLE_BLOCK ? 1 : header >> 3);
    }
    const checksumBytes = descriptor & 4;
    skip(checksumBytes);
  } while (at + MAGIC_SIZE <= source.size);
  return { length: at, capacity, stated };
}

/** For a container that does not record the size itself. */
export const statedSize = (source: ByteSource): number => measure(source).stated ?? fail('does not state its size');

/**
 * What lies under the package's own methods: zstd's C functions and their memory. Those methods copy a result through
 * an array of numbers, which exhausts the heap at about 150 MB, so they are passed by and the version is pinned.
 */
interface Library {
  readonly _zstdClass: {
    compress(to: number, capacity: number, from: number, size: number, level: number): number;
    decompress(to: number, capacity: number, from: number, size: number): number;
    compressBound(size: number): number;
    isError(result: number): number;
    getErrorName(result: number): string;
  };
  readonly _mainModule: {
    readonly _module: { readonly HEAPU8: Uint8Array; _malloc(size: number): number; _free(address: number): void };
  };
}

type Functions = Library['_zstdClass'];

/** Runs a function from one buffer to another. */
async function convert(
  input: Uint8Array,
  capacityFor: (zstd: Functions) => number,
  call: (zstd: Functions, to: number, capacity: number, from: number) => number,
): Promise<Uint8Array> {
  const { _zstdClass: zstd, _mainModule } = (await Zstd.load()) as unknown as Library;
  const memory = _mainModule._module;
  const capacity = input.length < MEMORY_SIZE ? capacityFor(zstd) : MEMORY_SIZE;
  const from = input.length + capacity < MEMORY_SIZE ? memory._malloc(input.length + capacity) : 0;
  if (from === 0) fail('and its contents do not fit in the 2 GiB that the library can address');
  try {
    memory.HEAPU8.set(input, from);
    const to = from + input.length;
    const result = call(zstd, to, capacity, from);
    if (zstd.isError(result)) fail(`is damaged: ${zstd.getErrorName(result).toLowerCase()}`);
    return memory.HEAPU8.slice(to, to + result);
  } finally {
    memory._free(from);
  }
}

export const codec: Codec = {
  async decompress(source, size) {
    const { length, capacity } = measure(source);
    const mismatch = `does not hold the ${size} bytes that its header states`;
    if (size > capacity) fail(mismatch);
    const frames = source.read(0, length);
    const bytes = await convert(
      frames,
      () => size,
      (zstd, to, room, from) => zstd.decompress(to, room, from, length),
    );
    if (bytes.length !== size) fail(mismatch);
    return { bytes, used: length };
  },

  compress: (bytes, level = DEFAULT_LEVEL) =>
    convert(
      bytes,
      (zstd) => zstd.compressBound(bytes.length),
      (zstd, to, room, from) => zstd.compress(to, room, from, bytes.length, level),
    ),
};
