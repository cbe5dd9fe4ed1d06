/** The dynamic table, and the tables that it points to. They are found as a loader finds them, through segments. */
import { DynamicTag, RecordSize, SectionType, SegmentType } from '../../elf/constants.js';
import type { DynamicEntry, ElfFile, ElfSection } from '../../elf/file.js';
import type { Word64 } from '../../elf/records.js';
import { StringTableView } from '../../elf/string-table-view.js';
import { hex } from './format.js';
import type { Names } from './names.js';

/** Without `DT_`. */
const TAGS: Names = {
  ...`NULL NEEDED PLTRELSZ PLTGOT HASH STRTAB SYMTAB RELA RELASZ RELAENT STRSZ SYMENT INIT FINI SONAME RPATH SYMBOLIC
      REL RELSZ RELENT PLTREL DEBUG TEXTREL JMPREL BIND_NOW INIT_ARRAY FINI_ARRAY INIT_ARRAYSZ FINI_ARRAYSZ RUNPATH
      FLAGS`.split(/\s+/),
  32: 'PREINIT_ARRAY',
  33: 'PREINIT_ARRAYSZ',
  34: 'SYMTAB_SHNDX',
  35: 'RELRSZ',
  36: 'RELR',
  37: 'RELRENT',
  1879047925: 'GNU_HASH',
  1879048176: 'VERSYM',
  1879048185: 'RELACOUNT',
  1879048186: 'RELCOUNT',
  1879048187: 'FLAGS_1',
  1879048188: 'VERDEF',
  1879048189: 'VERDEFNUM',
  1879048190: 'VERNEED',
  1879048191: 'VERNEEDNUM',
};

/** The tags whose value is a string, with what it is called. */
const STRING_TAGS: Readonly<Record<string, string | undefined>> = {
  NEEDED: 'Shared library',
  SONAME: 'Library soname',
  RPATH: 'Library rpath',
  RUNPATH: 'Library runpath',
};

/** From bit 0 up. */
const FLAG_BITS: Readonly<Record<string, string | undefined>> = {
  FLAGS: 'ORIGIN SYMBOLIC TEXTREL BIND_NOW STATIC_TLS',
  FLAGS_1: `NOW GLOBAL GROUP NODELETE LOADFLTR INITFIRST NOOPEN ORIGIN DIRECT TRANS INTERPOSE NODEFLIB NODUMP CONFALT
            ENDFILTEE DISPRELDNE DISPRELPND NODIRECT IGNMULDEF NOKSYMS NOHDR EDITED NORELOC SYMINTPOSE GLOBAUDIT
            SINGLETON STUB PIE`,
};

export const tagName = (tag: number): string => TAGS[tag] ?? `<unknown:>0x${hex(tag)}`;

/** A part of the file that no section header describes, in the form that `ElfFile` reads. */
export function region(name: string, type: SectionType, offset: number, size: number, link = 0): ElfSection {
  const unused = { nameOffset: 0, flags: 0, address: 0, info: 0, alignment: 0, entrySize: 0 };
  return { ...unused, index: -1, name, type, offset, size, link };
}

/** The count of symbols in each bucket of a hash table. */
export type ChainLengths = readonly number[];

export class DynamicTable {
  readonly offset: number;
  /** Through the first DT_NULL. */
  readonly entries: readonly DynamicEntry[];
  private strings: StringTableView | undefined;

  constructor(private readonly elf: ElfFile) {
    const segment = elf.segments().find(({ type }) => type === SegmentType.Dynamic);
    const table = segment
      ? region('PT_DYNAMIC', SectionType.Dynamic, segment.offset, segment.fileSize)
      : elf.sections.find(({ type }) => type === SectionType.Dynamic);
    const entries = table ? elf.dynamicEntries(table) : [];
    this.offset = table?.offset ?? 0;
    this.entries = entries.slice(0, entries.findIndex(({ tag }) => tag === DynamicTag.Null) + 1 || undefined);
  }

  /** Undefined unless the entry's value is a string. */
  stringOf({ tag, value }: DynamicEntry): string | undefined {
    if (!STRING_TAGS[tagName(tag)]) return undefined;
    const { elf } = this;
    if (!this.strings) {
      const table =
        this.pointee(DynamicTag.Strtab, SectionType.Strtab, this.valueOf(DynamicTag.StrSize) ?? 0) ??
        elf.fail('the dynamic table names a string, but has no DT_STRTAB');
      this.strings = new StringTableView(elf.data(table), (cause) => elf.failIn(table, cause));
    }
    return this.strings.at(Number(value));
  }

  stringsOf(tag: DynamicTag): string[] {
    return this.entries.filter((entry) => entry.tag === tag).map((entry) => this.stringOf(entry) ?? '');
  }

  /** `address` writes a value that has no other meaning. */
  describe(entry: DynamicEntry, address: (value: Word64) => string): string {
    const { value } = entry;
    const name = tagName(entry.tag);
    const bits = FLAG_BITS[name]?.split(/\s+/);
    if (bits) return bits.map((flag, bit) => ((BigInt(value) >> BigInt(bit)) & 1n ? `${flag} ` : '')).join('');
    if (STRING_TAGS[name]) return `${STRING_TAGS[name]}: [${this.stringOf(entry)}]`;
    if (name === 'PLTREL' && (value === DynamicTag.Rel || value === DynamicTag.Rela)) return tagName(value);
    if (/(SZ|ENT)$/.test(name)) return `${value} (bytes)`;
    return /(COUNT|NUM)$/.test(name) ? String(value) : address(value);
  }

  /** The relocations that the loader applies, each table named for its tag. */
  relocationTables(): ElfSection[] {
    const symbols = this.elf.sections.find(({ type }) => type === SectionType.Dynsym)?.index;
    return [
      this.pointee(DynamicTag.Rela, SectionType.Rela, this.valueOf(DynamicTag.RelaSize) ?? 0, symbols),
      this.pointee(DynamicTag.Rel, SectionType.Rel, this.valueOf(DynamicTag.RelSize) ?? 0, symbols),
    ].filter((table): table is ElfSection => table !== undefined && table.size > 0);
  }

  /** The chain lengths of DT_HASH. */
  chainLengths(): ChainLengths | undefined {
    const [bucketCount, chainCount] = this.words(DynamicTag.Hash, 0, 2);
    if (bucketCount === undefined) return undefined;
    const next = this.words(DynamicTag.Hash, 2 + bucketCount, chainCount);
    let budget = chainCount;
    return this.words(DynamicTag.Hash, 2, bucketCount).map((first) => {
      let length = 0;
      for (let symbol = first; symbol !== 0 && symbol < chainCount; symbol = next[symbol], length++) {
        if (budget-- === 0) this.elf.fail('the chains of the hash table loop or overlap');
      }
      return length;
    });
  }

  /** The chain lengths of DT_GNU_HASH, where the low bit of a symbol's hash ends a chain. */
  gnuChainLengths(): ChainLengths | undefined {
    const [bucketCount, firstSymbol, bloomSize] = this.words(DynamicTag.GnuHash, 0, 4);
    if (bucketCount === undefined) return undefined;
    const bucketsAt = 4 + 2 * bloomSize;
    const table = this.elf.sections.find(({ type }) => type === SectionType.Dynsym);
    const symbolCount = Math.floor((table?.size ?? 0) / RecordSize.Symbol);
    const hashes = this.words(DynamicTag.GnuHash, bucketsAt + bucketCount, Math.max(0, symbolCount - firstSymbol));
    const toEnd = new Uint32Array(hashes.length + 1);
    for (let i = hashes.length - 1; i >= 0; i--) toEnd[i] = hashes[i] & 1 ? 1 : toEnd[i + 1] + 1;
    return this.words(DynamicTag.GnuHash, bucketsAt, bucketCount).map((first) =>
      first === 0 ? 0 : (toEnd[first - firstSymbol] ?? 0),
    );
  }

  private valueOf(tag: DynamicTag): number | undefined {
    const entry = this.entries.find((each) => each.tag === tag);
    return entry && Number(entry.value);
  }

  private words(tag: DynamicTag, first: number, count: number): number[] {
    const table = this.pointee(tag, SectionType.Hash, 4 * count);
    return table ? this.elf.words({ ...table, offset: table.offset + 4 * first }) : [];
  }

  private pointee(tag: DynamicTag, type: SectionType, size: number, link?: number): ElfSection | undefined {
    const target = this.valueOf(tag);
    if (target === undefined) return undefined;
    const segment =
      this.elf
        .segments()
        .find(
          (each) => each.type === SegmentType.Load && target >= each.address && target < each.address + each.fileSize,
        ) ?? this.elf.fail(`DT_${tagName(tag)} points to 0x${hex(target)}, which is in no segment`);
    return region(tagName(tag), type, segment.offset + target - segment.address, size, link);
  }
}

export interface HistogramRow {
  readonly length: number;
  /** The number of buckets with that length. */
  readonly count: number;
  readonly percentage: string;
  /** The share of symbols in buckets no longer than this. */
  readonly coverage: string;
}

/** C's `%5.1f`, which rounds a tie to the even digit. */
function percent(part: number, whole: number): string {
  const value = (part * 100) / whole;
  return (value % 1 === 0.25 ? value - 0.05 : value).toFixed(1).padStart(5);
}

/** No rows where the table holds no symbols. */
export function histogram(lengths: ChainLengths): HistogramRow[] {
  const symbols = lengths.reduce((sum, length) => sum + length, 0);
  if (symbols === 0) return [];
  const counts: number[] = [];
  for (const length of lengths) counts[length] = (counts[length] ?? 0) + 1;
  let covered = 0;
  return Array.from(counts, (count = 0, length) => {
    covered += count * length;
    return { length, count, percentage: percent(count, lengths.length), coverage: percent(covered, symbols) };
  });
}
