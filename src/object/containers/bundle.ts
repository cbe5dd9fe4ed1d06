/** Clang's offload bundle in its binary form: a table of IDs and ranges, then the contents. */
import { type ByteSource, readAll, viewOf } from '../../core/bytes/byte-source.js';
import { Sink } from '../../core/bytes/sink.js';
import { InputError } from '../../core/errors.js';
import { utf8Bytes, utf8Text } from '../../core/text/text.js';
import { Fields } from '../../elf/fields.js';
import type { Range } from './member.js';

export const BUNDLE_MAGIC = '__CLANG_OFFLOAD_BUNDLE__';
const HEADER_SIZE = BUNDLE_MAGIC.length + 8;
/** An entry's offset, size and the length of its ID. */
const ENTRY_SIZE = 24;
const LONGEST_ID = 4096;
const MOST_ENTRIES = 65536;

export interface BundleEntry extends Range {
  /** As in `hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-`. */
  readonly id: string;
}

/** The table of the bundle that starts `source`. The entries' ranges are not checked, so that one may fail alone. */
export function readBundleTable(source: ByteSource): { entries: BundleEntry[]; tableSize: number } {
  let at = BUNDLE_MAGIC.length;
  function take(size: number): Uint8Array {
    if (at + size > source.size) throw new InputError("the bundle's table is cut short");
    at += size;
    return source.read(at - size, size);
  }
  const count = new Fields(take(8)).size(0);
  if (count > MOST_ENTRIES) throw new InputError(`the bundle claims ${count} entries, more than ${MOST_ENTRIES}`);
  const entries: BundleEntry[] = [];
  while (entries.length < count) {
    const fields = new Fields(take(ENTRY_SIZE));
    const idLength = fields.size(16);
    if (idLength > LONGEST_ID)
      throw new InputError(`the bundle's entry ${entries.length} claims an ID of ${idLength} bytes`);
    entries.push({ offset: fields.size(0), size: fields.size(8), id: utf8Text(take(idLength)) });
  }
  return { entries, tableSize: at };
}

/** Where the bundle that starts `source` ends. An entry that runs past the end of `source` does not count. */
export const bundleSize = (source: ByteSource, { entries, tableSize } = readBundleTable(source)): number =>
  entries.reduce(
    (end, { offset, size }) => (offset + size > source.size ? end : Math.max(end, offset + size)),
    tableSize,
  );

/** Each entry's contents start at a multiple of `alignment`. */
export function writeBundle(entries: readonly { id: string; contents: ByteSource }[], alignment = 1): Uint8Array {
  const ids = entries.map(({ id }) => utf8Bytes(id));
  const sink = new Sink();
  sink.text(BUNDLE_MAGIC);
  sink.u64(entries.length);
  let end = ids.reduce((size, id) => size + ENTRY_SIZE + id.length, HEADER_SIZE);
  const offsets = entries.map(({ contents }, index) => {
    const offset = Math.ceil(end / alignment) * alignment;
    end = offset + contents.size;
    for (const field of [offset, contents.size, ids[index].length]) sink.u64(field);
    sink.append(ids[index]);
    return offset;
  });
  if (end > 2 ** 32) throw new InputError(`the bundle would have ${end} bytes, more than 4 GiB`);
  const bundle = new Uint8Array(end);
  bundle.set(sink.view());
  for (const [index, { contents }] of entries.entries()) bundle.set(readAll(contents), offsets[index]);
  return bundle;
}

/** Changes the size that the table gives for one entry. */
export function resizeBundleEntry(bundle: Uint8Array, index: number, size: number): void {
  const view = viewOf(bundle);
  let at = HEADER_SIZE;
  for (let passed = 0; passed < index; passed++) at += ENTRY_SIZE + view.getUint32(at + 16, true);
  view.setBigUint64(at + 8, BigInt(size), true);
}

export interface BundleId {
  /** `host`, `hip`, `hipv4` or `openmp`. */
  readonly kind: string;
  /** Always four parts. */
  readonly triple: string;
  /** A target ID such as `gfx90a:xnack-`, or empty. */
  readonly target: string;
}

/** Older compilers left the triple's empty environment out, as in `hip-amdgcn-amd-amdhsa-gfx906`. */
export function parseBundleId(id: string): BundleId {
  const [kind, arch = '', vendor = '', os = '', ...rest] = id.split('-');
  const environment = /^(gfx|sm_)\d/.test(rest[0] ?? '') ? '' : (rest.shift() ?? '');
  return { kind, triple: [arch, vendor, os, environment].join('-'), target: rest.join('-') };
}
