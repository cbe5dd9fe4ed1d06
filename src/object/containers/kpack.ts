/**
 * ROCm's kernel pack: a header, the code objects of many host binaries, and a table of contents in MessagePack.
 * A binary whose code was moved there keeps only a reference to it.
 */
import {
  type ByteSource,
  bytesSource,
  overlapTooMuch,
  peek,
  readAll,
  sliceSource,
} from '../../core/bytes/byte-source.js';
import { Sink } from '../../core/bytes/sink.js';
import { InputError } from '../../core/errors.js';
import { hasPrefix, readable } from '../../core/text/text.js';
import { Fields } from '../../elf/fields.js';
import { decodeMsgpack } from '../../msgpack/reader.js';
import type { MsgpackMap, MsgpackValue } from '../../msgpack/value.js';
import { encodeMsgpack } from '../../msgpack/writer.js';
import { DEFAULT_MAX_DECOMPRESSED_SIZE } from './compressed-bundle.js';
import type { Range } from './member.js';

export const KPACK_MAGIC = 'KPAK';
const VERSION = 1;
const HEADER_SIZE = 16;
const TABLE_OFFSET_AT = 8;
const LARGEST_TABLE = 2 ** 26;
const MOST_PATHS = 256;
/** With zstd, the number of frames and the size of each stand before them in a word of this size. */
const WORD_SIZE = 4;

function fail(cause: string): never {
  throw new InputError(`the kpack ${cause}`);
}

const asMap = (value: MsgpackValue | undefined, what: string): MsgpackMap =>
  value instanceof Map ? value : fail(`${what} is not a map`);
const asList = (value: MsgpackValue | undefined, what: string): MsgpackValue[] =>
  Array.isArray(value) ? value : fail(`${what} is not a list`);
const asText = (value: MsgpackValue | undefined, what: string): string =>
  typeof value === 'string' ? readable(value) : fail(`${what} is not a string`);

function sizeIn(map: MsgpackMap, key: string): number {
  const value = map.get(key);
  return typeof value === 'number' && value >= 0 ? value : fail(`archive has no valid '${key}'`);
}

/** An entry of an archive. Its range covers the bytes as they are stored. */
export interface KpackEntry extends Range {
  /** The host binary, then `#` and the number of the bundle that it had, as in `lib/librocrand.so#0`. */
  readonly binary: string;
  readonly target: string;
  /** Its place among the stored code objects. */
  readonly ordinal: number;
  /** Its record in the table of contents. */
  readonly record: MsgpackMap;
}

export class Kpack {
  readonly isCompressed: boolean;
  readonly entries: readonly KpackEntry[];
  private readonly table: MsgpackMap;
  private readonly tableOffset: number;
  private readonly stored: readonly Range[];

  /** Throws an `InputError` if the header or the table of contents is damaged. */
  constructor(private readonly source: ByteSource) {
    if (!hasPrefix(peek(source, 0, KPACK_MAGIC.length), KPACK_MAGIC)) throw new InputError('not a kpack archive');
    if (source.size < HEADER_SIZE) fail('archive has a truncated header');
    const header = new Fields(source.read(0, HEADER_SIZE));
    if (header.u32(4) !== VERSION) fail(`archive has the unknown version ${header.u32(4)}`);
    this.tableOffset = header.size(TABLE_OFFSET_AT);
    const tableSize = source.size - this.tableOffset;
    if (tableSize <= 0) fail(`archive is cut short before its table of contents at offset ${this.tableOffset}`);
    if (tableSize > LARGEST_TABLE) fail(`archive's table of contents has more than ${LARGEST_TABLE} bytes`);
    this.table = asMap(decodeMsgpack(source.read(this.tableOffset, tableSize)), "archive's table of contents");

    const scheme = asText(this.table.get('compression_scheme') ?? 'none', "archive's compression scheme");
    this.isCompressed = scheme === 'zstd-per-kernel';
    if (!this.isCompressed && scheme !== 'none') fail(`archive uses the unknown compression '${scheme}'`);
    this.stored = this.isCompressed
      ? this.frames()
      : this.blobs().map((blob) => this.checked(sizeIn(blob, 'offset'), sizeIn(blob, 'size')));
    this.entries = [...asMap(this.table.get('toc'), "archive's 'toc'")].flatMap(([name, targets]) =>
      this.entriesOf(asText(name, "archive's name for a binary"), targets),
    );
    if (overlapTooMuch(source, this.entries)) fail("archive's entries overlap");
  }

  async contents({ offset, size, record }: KpackEntry, limit = DEFAULT_MAX_DECOMPRESSED_SIZE): Promise<ByteSource> {
    const stored = sliceSource(this.source, offset, size);
    if (!this.isCompressed) return stored;
    const { codec, statedSize } = await import('./compression/zstd.js');
    const whole = record.has('original_size') ? sizeIn(record, 'original_size') : statedSize(stored);
    if (whole > limit)
      fail(`entry expands to ${whole} bytes, over the limit of ${limit} that --max-decompressed-size sets`);
    return bytesSource((await codec.decompress(stored, whole)).bytes);
  }

  /** The archive with another code object in one place. Those behind it move, since only the table points to them. */
  async replace(ordinal: number, code: Uint8Array): Promise<Uint8Array> {
    const old = this.stored[ordinal];
    const bytes = this.isCompressed
      ? await (await import('./compression/zstd.js')).codec.compress(code, undefined)
      : code;
    const growth = bytes.length - old.size;
    const end = old.offset + old.size;
    for (const entry of this.entries) if (entry.ordinal === ordinal) entry.record.set('original_size', code.length);
    if (this.isCompressed) this.table.set('zstd_size', sizeIn(this.table, 'zstd_size') + growth);
    for (const [index, blob] of this.isCompressed ? [] : this.blobs().entries()) {
      if (index === ordinal) blob.set('size', bytes.length);
      else if (this.stored[index].offset >= end) blob.set('offset', this.stored[index].offset + growth);
    }

    const sink = new Sink();
    sink.append(this.source.read(0, old.offset));
    sink.append(bytes);
    sink.append(this.source.read(end, this.tableOffset - end));
    sink.append(encodeMsgpack(this.table));
    const result = sink.view();
    const view = new DataView(result.buffer, result.byteOffset);
    view.setBigUint64(TABLE_OFFSET_AT, BigInt(this.tableOffset + growth), true);
    if (this.isCompressed) view.setUint32(old.offset - WORD_SIZE, bytes.length, true);
    return result;
  }

  private checked(offset: number, size: number): Range {
    if (offset >= HEADER_SIZE && offset + size <= this.tableOffset) return { offset, size };
    return fail(`archive's ${size} bytes at offset ${offset} lie outside its data`);
  }

  private blobs(): MsgpackMap[] {
    return asList(this.table.get('blobs'), "archive's 'blobs'").map((blob) => asMap(blob, "archive's blob"));
  }

  private frames(): Range[] {
    let at = sizeIn(this.table, 'zstd_offset');
    const take = (size: number) => {
      at += size;
      return this.checked(at - size, size);
    };
    const word = () => new Fields(this.source.read(take(WORD_SIZE).offset, WORD_SIZE)).u32(0);
    const frames: Range[] = [];
    for (const count = word(); frames.length < count; )
      frames.push(take(word() || fail(`archive's frame ${frames.length} is empty`)));
    return frames;
  }

  private entriesOf(binary: string, targets: MsgpackValue): KpackEntry[] {
    const what = `archive's entry for ${binary}`;
    return [...asMap(targets, what)].map(([target, value]) => {
      const record = asMap(value, what);
      const ordinal = sizeIn(record, 'ordinal');
      const range = this.stored[ordinal] ?? fail(`${what} names code object ${ordinal} of ${this.stored.length}`);
      return { binary, target: asText(target, "archive's name for a GPU"), ordinal, record, ...range };
    });
  }
}

export interface KpackReference {
  /** The binary's name in the archives, without `#` and a number. */
  readonly binary: string;
  /** From the binary's folder. `GPU_PLACEHOLDER` in one stands for any target ID. */
  readonly paths: readonly string[];
}

export const GPU_PLACEHOLDER = '@GFXARCH@';

export function readKpackReference(section: ByteSource): KpackReference {
  if (section.size > LARGEST_TABLE) fail(`reference has more than ${LARGEST_TABLE} bytes`);
  const map = asMap(decodeMsgpack(readAll(section)), 'reference');
  const paths = asList(map.get('kpack_search_paths'), "reference's 'kpack_search_paths'");
  if (paths.length > MOST_PATHS) fail(`reference has ${paths.length} paths, more than ${MOST_PATHS}`);
  return {
    binary: asText(map.get('kernel_name'), "reference's 'kernel_name'"),
    paths: [...new Set(paths.map((path) => asText(path, "reference's path")))],
  };
}
