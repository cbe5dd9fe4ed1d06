import type { Sink } from '../../core/bytes/sink.js';
import { DynamicFlag, DynamicFlag1, DynamicTag, RecordSize, SectionFlag, SectionType } from '../../elf/constants.js';
import type { Word64 } from '../../elf/records.js';
import { writeWord64 } from '../../elf/write-records.js';
import type { LinkContext } from '../context.js';
import { Chunk } from '../layout/chunk.js';
import { symbolName } from '../resolve/symbol.js';
import type { DynamicRelocationsChunk } from './dynamic-relocations.js';
import { makeGnuHash, makeSysvHash } from './hash-tables.js';
import { StringsChunk, SymbolsChunk } from './symbol-tables.js';

const STARTUP_ARRAYS = [
  [SectionType.PreinitArray, DynamicTag.PreinitArray, DynamicTag.PreinitArraySize],
  [SectionType.InitArray, DynamicTag.InitArray, DynamicTag.InitArraySize],
  [SectionType.FiniArray, DynamicTag.FiniArray, DynamicTag.FiniArraySize],
] as const;

const STARTUP_FUNCTIONS = [
  ['_init', DynamicTag.Init],
  ['_fini', DynamicTag.Fini],
] as const;

/** .dynamic. Its size is needed for the layout, and most of its values come from the layout. */
class DynamicChunk extends Chunk {
  private readonly entries: [DynamicTag, () => Word64][] = [];

  constructor() {
    const flags = SectionFlag.Alloc | SectionFlag.Write;
    super({ name: '.dynamic', type: SectionType.Dynamic, flags, alignment: 8, entrySize: RecordSize.Dynamic });
  }

  addLate(tag: DynamicTag, value: () => Word64): void {
    this.entries.push([tag, value]);
    this.size += RecordSize.Dynamic;
  }

  add(tag: DynamicTag, value: number): void {
    this.addLate(tag, () => value);
  }

  addAddress(tag: DynamicTag, chunk: Chunk): void {
    this.addLate(tag, () => chunk.output.address);
  }

  write(image: Sink): void {
    for (const [tag, value] of this.entries) {
      image.u64(tag);
      writeWord64(image, value());
    }
  }
}

/** The sections that a loader reads, in the order of the file. */
export function makeDynamicSections(context: LinkContext, relocations: DynamicRelocationsChunk): Chunk[] {
  const { symbols, options } = context;
  const names = new StringsChunk('.dynstr', SectionFlag.Alloc);
  let entries = symbols.all
    .filter((symbol) => symbol.dynamic)
    .map((symbol) => ({ symbol, nameOffset: names.add(symbol.name) }));

  let gnuHash: Chunk | undefined;
  if (options.hashStyle !== 'sysv') [gnuHash, entries] = makeGnuHash(entries);
  const sysvHash = options.hashStyle === 'gnu' ? undefined : makeSysvHash(entries);
  for (const [index, { symbol }] of entries.entries()) symbol.dynamicIndex = index + 1;
  const table = new SymbolsChunk(entries, names);
  const hashes = [gnuHash, sysvHash].filter((hash) => hash !== undefined);
  for (const chunk of [...hashes, relocations]) chunk.link = table;

  const dynamic = new DynamicChunk();
  dynamic.link = names;
  if (options.soname) dynamic.add(DynamicTag.Soname, names.add(symbolName(options.soname)));
  addFlags(dynamic, context);
  if (relocations.size > 0) {
    dynamic.addAddress(DynamicTag.Rela, relocations);
    dynamic.add(DynamicTag.RelaSize, relocations.size);
    dynamic.add(DynamicTag.RelaEntry, RecordSize.Rela);
    if (relocations.relativeCount > 0) dynamic.add(DynamicTag.RelaCount, relocations.relativeCount);
  }
  dynamic.addAddress(DynamicTag.Symtab, table);
  dynamic.add(DynamicTag.SymEntry, RecordSize.Symbol);
  dynamic.addAddress(DynamicTag.Strtab, names);
  dynamic.add(DynamicTag.StrSize, names.size);
  if (options.textRelocations) dynamic.add(DynamicTag.TextRel, 0);
  if (gnuHash) dynamic.addAddress(DynamicTag.GnuHash, gnuHash);
  if (sysvHash) dynamic.addAddress(DynamicTag.Hash, sysvHash);
  addStartupCode(dynamic, context);
  dynamic.add(DynamicTag.Null, 0);

  return [table, ...hashes, dynamic, names, ...(relocations.size > 0 ? [relocations] : [])];
}

function addFlags(dynamic: DynamicChunk, { options, shared }: LinkContext): void {
  const flags =
    (options.symbolic === 'all' ? DynamicFlag.Symbolic : 0) |
    (options.textRelocations ? DynamicFlag.TextRel : 0) |
    (options.bindNow ? DynamicFlag.BindNow : 0);
  const flags1 = (options.bindNow ? DynamicFlag1.Now : 0) | (shared ? 0 : DynamicFlag1.Pie);
  if (flags) dynamic.add(DynamicTag.Flags, flags);
  if (flags1) dynamic.add(DynamicTag.Flags1, flags1);
  if (!shared) dynamic.add(DynamicTag.Debug, 0);
}

function addStartupCode(dynamic: DynamicChunk, { chunks, symbols }: LinkContext): void {
  for (const [type, addressTag, sizeTag] of STARTUP_ARRAYS) {
    const array = chunks.find((chunk) => chunk.type === type);
    if (!array) continue;
    dynamic.addAddress(addressTag, array);
    dynamic.addLate(sizeTag, () => array.output.size);
  }
  for (const [name, tag] of STARTUP_FUNCTIONS) {
    const symbol = symbols.find(name);
    if (symbol?.defined) dynamic.addLate(tag, () => symbol.address());
  }
}
