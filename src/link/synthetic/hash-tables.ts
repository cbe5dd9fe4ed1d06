/** The two tables by which a loader finds a dynamic symbol's index from its name. */
import { Sink } from '../../core/bytes/sink.js';
import { SectionFlag, SectionType } from '../../elf/constants.js';
import { type Chunk, FixedChunk } from '../layout/chunk.js';
import type { NamedSymbol } from './symbol-tables.js';

const SYMBOLS_PER_BUCKET = 4;
const BLOOM_BITS_PER_SYMBOL = 12;
const BLOOM_SHIFT = 26;

function sysvHash(name: string): number {
  let hash = 0;
  for (let i = 0; i < name.length; i++) {
    hash = (hash << 4) + name.charCodeAt(i);
    hash = (hash ^ ((hash >>> 24) & 0xf0)) & 0x0fffffff;
  }
  return hash;
}

function gnuHash(name: string): number {
  let hash = 5381;
  for (let i = 0; i < name.length; i++) hash = (Math.imul(hash, 33) + name.charCodeAt(i)) | 0;
  return hash >>> 0;
}

function wordBytes(...arrays: (readonly number[])[]): Uint8Array {
  const sink = new Sink();
  for (const words of arrays) for (const word of words) sink.u32(word);
  return sink.view();
}

const zeros = (count: number): number[] => new Array<number>(count).fill(0);

/** .hash, for `entries` in their final order. */
export function makeSysvHash(entries: readonly NamedSymbol[]): Chunk {
  const count = entries.length + 1;
  const [buckets, chains] = [zeros(count), zeros(count)];
  entries.forEach(({ symbol }, index) => {
    const bucket = sysvHash(symbol.name) % count;
    chains[index + 1] = buckets[bucket];
    buckets[bucket] = index + 1;
  });
  const shape = { name: '.hash', type: SectionType.Hash, flags: SectionFlag.Alloc, alignment: 4, entrySize: 4 };
  return new FixedChunk(shape, wordBytes([count, count], buckets, chains));
}

/** .gnu.hash, and the order that it needs: the undefined symbols, then the others by bucket. */
export function makeGnuHash(entries: readonly NamedSymbol[]): [Chunk, NamedSymbol[]] {
  const unhashed = entries.filter(({ symbol }) => !symbol.defined);
  const count = entries.length - unhashed.length;
  const buckets = zeros(Math.max(1, Math.floor(count / SYMBOLS_PER_BUCKET)));
  const hashed = entries
    .filter(({ symbol }) => symbol.defined)
    .map((entry) => {
      const hash = gnuHash(entry.symbol.name);
      return { entry, hash, bucket: hash % buckets.length };
    })
    .sort((a, b) => a.bucket - b.bucket);

  // The filter is a power of two of 64-bit words, here in halves.
  const bloomWords = 2 ** (32 - Math.clz32((count * BLOOM_BITS_PER_SYMBOL) / 64));
  const bloom = zeros(2 * bloomWords);
  const firstIndex = unhashed.length + 1;
  const chains = hashed.map(({ hash, bucket }, index) => {
    const word = (hash >>> 6) % bloomWords;
    for (const bit of [hash & 63, hash >>> BLOOM_SHIFT]) bloom[2 * word + (bit >> 5)] |= 1 << (bit & 31);
    buckets[bucket] ||= firstIndex + index;
    const endsChain = index + 1 === count || hashed[index + 1].bucket !== bucket;
    return endsChain ? hash | 1 : hash & ~1;
  });

  const shape = { name: '.gnu.hash', type: SectionType.GnuHash, flags: SectionFlag.Alloc, alignment: 8 };
  const bytes = wordBytes([buckets.length, firstIndex, bloomWords, BLOOM_SHIFT], bloom, buckets, chains);
  return [new FixedChunk(shape, bytes), [...unhashed, ...hashed.map(({ entry }) => entry)]];
}
