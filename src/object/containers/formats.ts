/** Tells formats apart by their first bytes. */
import { type ByteSource, peek } from '../../core/bytes/byte-source.js';
import { byteStringBytes, hasPrefix } from '../../core/text/text.js';
import { isArchive } from '../../elf/archive.js';
import { ELF_MAGIC, EM_AMDGPU } from '../../elf/constants.js';
import { BUNDLE_MAGIC } from './bundle.js';
import { COMPRESSED_MAGIC } from './compressed-bundle.js';
import { COFF_MAGICS, PE_MAGIC } from './host.js';
import { KPACK_MAGIC } from './kpack.js';
import { OFFLOAD_BINARY_MAGIC } from './offload-binary.js';

const MAGICS = [
  ['host-elf', ELF_MAGIC],
  ['host-pe', PE_MAGIC],
  ...COFF_MAGICS.map((magic) => ['host-coff', magic] as const),
  ['kpack', KPACK_MAGIC],
  ['bundle', BUNDLE_MAGIC],
  ['compressed-bundle', COMPRESSED_MAGIC],
  ['offload-binary', OFFLOAD_BINARY_MAGIC],
  ['bitcode', 'BC\xc0\xde'],
  ['bitcode', '\xde\xc0\x17\x0b'],
] as const;
const MACHINE_OFFSET = 18;

export type Format = (typeof MAGICS)[number][0] | 'code-object' | 'archive';

export function formatOf(source: ByteSource, offset = 0): Format | undefined {
  const head = peek(source, offset, BUNDLE_MAGIC.length);
  if (isArchive(head)) return 'archive';
  const format = MAGICS.find(([, magic]) => hasPrefix(head, magic))?.[0];
  const isForGpu = head[MACHINE_OFFSET] === EM_AMDGPU && head[MACHINE_OFFSET + 1] === 0;
  return format === 'host-elf' && isForGpu ? 'code-object' : format;
}

/** A module may have either byte order. It counts as device code only in a container. */
export const isSpirv = (source: ByteSource): boolean =>
  ['\x03\x02\x23\x07', '\x07\x23\x02\x03'].some((magic) => hasPrefix(peek(source, 0, magic.length), magic));

/** The containers that a linker lays end to end, with zeros between them. */
const ROW_MAGICS = [BUNDLE_MAGIC, COMPRESSED_MAGIC, OFFLOAD_BINARY_MAGIC].map(byteStringBytes);
const FIRST_CHUNK = 1 << 13;
const LARGEST_CHUNK = 1 << 20;

/** The first offset from `start` on that `matches`, or the source's size. It may look a magic's length ahead. */
function search(source: ByteSource, start: number, matches: (bytes: Uint8Array, at: number) => boolean): number {
  for (let size = FIRST_CHUNK; start < source.size; start += size, size = Math.min(2 * size, LARGEST_CHUNK)) {
    const bytes = peek(source, start, size + BUNDLE_MAGIC.length);
    for (let at = 0; at < size && at < bytes.length; at++) if (matches(bytes, at)) return start + at;
  }
  return source.size;
}

export const skipPadding = (source: ByteSource, start: number): number =>
  search(source, start, (bytes, at) => bytes[at] !== 0);

function startsContainer(bytes: Uint8Array, at: number): boolean {
  for (const magic of ROW_MAGICS) {
    let length = 0;
    while (length < magic.length && bytes[at + length] === magic[length]) length++;
    if (length === magic.length) return true;
  }
  return false;
}

/** Where a row of containers goes on after damage. */
export const nextContainer = (source: ByteSource, start: number): number => search(source, start, startsContainer);
