/** SHF_MERGE sections, whose equal strings or constants are stored once. */

import type { Sink } from '../../core/bytes/sink.js';
import { alignUp } from '../../core/numbers.js';
import { byteString } from '../../core/text/text.js';
import { SectionFlag } from '../../elf/constants.js';
import { compareTails } from '../../elf/string-table.js';
import type { LinkContext } from '../context.js';
import { InputSection } from '../input/input-section.js';
import { Pieces } from '../input/pieces.js';
import { Chunk } from './chunk.js';
import { outputName } from './output-section.js';
import { xxh3 } from './xxh3.js';

/** lld spreads the entries over 32 shards by their hash, to merge in parallel. The shards decide the addresses. */
const shardOf = (bytes: Uint8Array): number => Number(BigInt.asUintN(32, xxh3(bytes))) >>> 27;

const holdsStrings = ({ flags }: Chunk): boolean => (flags & SectionFlag.Strings) !== 0;

function pieceStarts(section: InputSection): number[] {
  const { data, entrySize } = section;
  if (data.length % entrySize !== 0) section.fail(`is not a whole number of ${entrySize}-byte entries`);
  const strings = holdsStrings(section);
  const starts: number[] = [];
  let ended = true;
  for (let at = 0; at < data.length; at += entrySize) {
    if (ended) starts.push(at);
    ended = true;
    for (let i = 0; strings && i < entrySize; i++) ended &&= data[at + i] === 0;
  }
  if (!ended) section.fail('ends in a string with no terminator');
  return starts;
}

export function splitMergeableSections({ chunks, options }: LinkContext): void {
  if (options.merge === 'none') return;
  for (const chunk of chunks) {
    if (!(chunk instanceof InputSection && chunk.flags & SectionFlag.Merge)) continue;
    if (chunk.entrySize === 0 || chunk.data.length === 0 || chunk.relocations.length > 0) continue;
    if (chunk.flags & SectionFlag.Write) chunk.fail('is both mergeable and writable');
    chunk.pieces = new Pieces(chunk.data, pieceStarts(chunk));
  }
}

interface Entry {
  /** The bytes as a byte string. */
  readonly key: string;
  readonly bytes: Uint8Array;
  offset: number;
}

class MergedChunk extends Chunk {
  private readonly entries = new Map<string, Entry>();
  private readonly inputs: Pieces[] = [];

  add(section: InputSection, pieces: Pieces): void {
    this.alignment = Math.max(this.alignment, section.alignment);
    this.inputs.push(pieces);
    pieces.container = this;
  }

  placeEntries(shareTails: boolean): void {
    const entriesByInput = this.inputs.map((pieces) => this.enter(pieces));
    if (shareTails && holdsStrings(this)) this.placeByTail();
    else this.placeByShard();
    this.inputs.forEach(({ outputOffsets }, input) => {
      outputOffsets.set(entriesByInput[input].map((entry) => entry?.offset ?? 0));
    });
  }

  write(image: Sink): void {
    for (const { bytes, offset } of this.entries.values()) image.bytes.set(bytes, image.length + offset);
  }

  private enter(pieces: Pieces): (Entry | undefined)[] {
    const text = byteString(pieces.data);
    return pieces.starts.map((start, index) => {
      if (!pieces.kept[index]) return undefined;
      const key = text.slice(start, pieces.end(index));
      if (!this.entries.has(key)) this.entries.set(key, { key, bytes: pieces.bytes(index), offset: 0 });
      return this.entries.get(key);
    });
  }

  private append(entry: Entry): void {
    entry.offset = alignUp(this.size, this.alignment);
    this.size = entry.offset + entry.bytes.length;
  }

  private placeByShard(): void {
    const terminator = holdsStrings(this) ? this.entrySize : 0;
    const shards: Entry[][] = [];
    for (const entry of this.entries.values()) {
      const shard = shardOf(entry.bytes.subarray(0, entry.bytes.length - terminator));
      shards[shard] ??= [];
      shards[shard].push(entry);
    }
    for (const entry of shards.flat()) this.append(entry);
  }

  private placeByTail(): void {
    let written = '';
    for (const entry of [...this.entries.values()].sort((a, b) => compareTails(a.key, b.key))) {
      entry.offset = this.size - entry.key.length;
      if (written.endsWith(entry.key) && entry.offset % this.alignment === 0) continue;
      this.append(entry);
      written = entry.key;
    }
  }
}

/** Replaces the split sections that are alike with one chunk, where the first of them stood. */
export function mergeConstants(context: LinkContext): void {
  const merged = new Map<string, MergedChunk>();
  const chunks: Chunk[] = [];
  for (const chunk of context.chunks) {
    if (!(chunk instanceof InputSection && chunk.pieces)) {
      chunks.push(chunk);
      continue;
    }
    // Every string is padded to the chunk's alignment, so strings of different alignments stay apart.
    const alignment = holdsStrings(chunk) ? chunk.alignment : 0;
    const key = `${chunk.flags & ~SectionFlag.Group} ${chunk.entrySize} ${alignment} ${outputName(chunk.name)}`;
    let container = merged.get(key);
    if (!container) {
      container = new MergedChunk(chunk);
      merged.set(key, container);
      chunks.push(container);
    }
    container.add(chunk, chunk.pieces);
  }
  for (const container of merged.values()) container.placeEntries(context.options.merge === 'tails');
  context.chunks = chunks;
}
