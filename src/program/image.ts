import { hex } from '../core/text/text.js';
import {
  FileType,
  RelocationType,
  SectionFlag,
  SectionType,
  SegmentFlag,
  SegmentType,
  SymbolType,
} from '../elf/constants.js';
import type { ElfFile, ElfSection, ElfSymbol } from '../elf/file.js';
import type { Word64 } from '../elf/records.js';
import { targetOfCodeObject } from '../object/code-object.js';
import type { Target } from '../target/target.js';
import { type KernelMetadata, readMetadata } from './metadata.js';

/** A loaded section. */
export interface Region {
  readonly section: ElfSection;
  readonly start: number;
  readonly end: number;
  readonly bytes: Uint8Array;
  readonly isCode: boolean;
}

export interface PlacedSymbol extends ElfSymbol {
  readonly address: number;
}

/** A PT_LOAD segment. */
export interface Segment {
  readonly address: number;
  /** Its size in memory. What lies past `bytes` is zero. */
  readonly size: number;
  /** A view of the file, before any relocation. */
  readonly bytes: Uint8Array;
  readonly alignment: number;
  readonly isWritable: boolean;
  readonly isExecutable: boolean;
}

/** A field that the loader fills in. */
export interface DynamicRelocation {
  readonly address: number;
  readonly type: RelocationType;
  /** Undefined for a type that takes none, such as R_AMDGPU_RELATIVE64. */
  readonly symbol: ElfSymbol | undefined;
  /** NaN unless this image defines the symbol. */
  readonly symbolAddress: number;
  /** Signed. Undefined in a SHT_REL section, where the field itself holds it. */
  readonly addend: Word64 | undefined;
}

/** The sections of a relocatable object are set this far apart, which keeps the alignment of headers and entries. */
const SPACING = 0x1000;
const POINTER_SIZE = 8;

const RELATIVE = [RelocationType.Rel16, RelocationType.Rel32, RelocationType.Rel32Lo, RelocationType.Rel64];
const THROUGH_GOT = [RelocationType.GotPcRel, RelocationType.GotPcRel32Lo];
/** The types of symbol that stand for a range of memory, unlike a label. */
const SIZED = [SymbolType.Func, SymbolType.Object, SymbolType.AmdgpuHsaKernel];

const startOf = ({ start }: Region): number => start;

export function lastAtOrBefore<T>(
  sorted: readonly T[],
  address: number,
  addressOf: (item: T) => number,
): T | undefined {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (addressOf(sorted[middle]) <= address) low = middle + 1;
    else high = middle;
  }
  return low > 0 ? sorted[low - 1] : undefined;
}

/**
 * A code object as it would lie in memory, whether or not it has been linked. Addresses are those of the file, so a
 * loader adds its own base. A fault in the file is an `InputError` that names it.
 */
export class Image {
  readonly target: Target;
  readonly isRelocatable: boolean;
  /** The symbols that are defined in a loaded section. */
  readonly symbols: PlacedSymbol[] = [];
  /** For each field that waits for the linker, the distance that it will hold, or NaN if that is not known. */
  readonly distances = new Map<number, number>();
  /** The addresses that the loader will store, by where it stores them. */
  readonly pointers = new Map<number, number>();
  /** Empty in a relocatable object. */
  readonly dynamicRelocations: DynamicRelocation[] = [];
  /** By address. */
  readonly regions: Region[] = [];
  private readonly bySection = new Map<ElfSection, Region>();
  private readonly symbolTables = new Map<ElfSection, ElfSymbol[]>();
  private byName: Map<string, PlacedSymbol> | undefined;
  private byAddress: PlacedSymbol[] | undefined;
  private notes: { readonly metadata: KernelMetadata[] | undefined } | undefined;

  constructor(readonly file: ElfFile) {
    this.target = targetOfCodeObject(file);
    this.isRelocatable = file.header.type === FileType.Rel;
    for (const section of file.sections) if (section.flags & SectionFlag.Alloc) this.load(section);
    this.regions.sort((a, b) => a.start - b.start);

    const ofType = (wanted: SectionType) => file.sections.find(({ type }) => type === wanted);
    const table = ofType(SectionType.Symtab) ?? ofType(SectionType.Dynsym);
    for (const symbol of table ? this.symbolsOf(table) : []) {
      const address = this.addressOf(symbol);
      if (!Number.isNaN(address)) this.symbols.push({ ...symbol, address });
    }
    for (const section of file.sections) {
      if (section.type !== SectionType.Rela && section.type !== SectionType.Rel) continue;
      if (this.isRelocatable) this.readLinkerRelocations(section);
      else if (section.flags & SectionFlag.Alloc) this.readLoaderRelocations(section);
    }
  }

  /** The metadata's entry for each kernel. Undefined unless the OS is amdhsa and there is a metadata note. */
  get metadata(): readonly KernelMetadata[] | undefined {
    this.notes ??= { metadata: this.target.triple.os === 'amdhsa' ? readMetadata(this.file) : undefined };
    return this.notes.metadata;
  }

  /** What a loader maps into memory. A relocatable object has none, and must be linked first. */
  segments(): Segment[] {
    const { file } = this;
    const loadable = file.segments().filter(({ type }) => type === SegmentType.Load);
    return loadable.map(({ address, offset, fileSize, memorySize, alignment, flags }) => {
      const what = `the segment at ${hex(address)}`;
      if (offset + fileSize > file.source.size) file.fail(`${what} runs past the end of the file`);
      if (fileSize > memorySize)
        file.fail(`${what} has ${fileSize} bytes in the file, but only ${memorySize} in memory`);
      return {
        address,
        size: memorySize,
        bytes: file.source.read(offset, fileSize),
        alignment,
        isWritable: (flags & SegmentFlag.Write) !== 0,
        isExecutable: (flags & SegmentFlag.Execute) !== 0,
      };
    });
  }

  /** `name` is a byte string. ELF lists local symbols first, so a global one is preferred. */
  symbolNamed(name: string): PlacedSymbol | undefined {
    this.byName ??= new Map(this.symbols.map((symbol) => [symbol.name, symbol]));
    return this.byName.get(name);
  }

  /** The function, kernel or variable that holds an address. One of no stated size reaches to the next in its section. */
  symbolAt(address: number): PlacedSymbol | undefined {
    this.byAddress ??= this.symbols.filter(({ type }) => SIZED.includes(type)).sort((a, b) => a.address - b.address);
    const symbol = lastAtOrBefore(this.byAddress, address, (each) => each.address);
    const region = symbol?.section && this.bySection.get(symbol.section);
    if (!region) return undefined;
    const end = symbol.size ? symbol.address + Number(symbol.size) : region.start + region.section.size;
    return address < end ? symbol : undefined;
  }

  regionAt(address: number): Region | undefined {
    const region = lastAtOrBefore(this.regions, address, startOf);
    return region && address < region.end ? region : undefined;
  }

  /** Undefined unless one section has all of them. */
  bytesAt(address: number, size: number): Uint8Array | undefined {
    const region = this.regionAt(address);
    if (!region || address + size > region.end) return undefined;
    return region.bytes.subarray(address - region.start, address - region.start + size);
  }

  private load(section: ElfSection): void {
    const bytes = this.file.data(section);
    const free = (Math.ceil((this.regions.at(-1)?.end ?? 0) / SPACING) + 1) * SPACING;
    const start = this.isRelocatable ? free : section.address;
    const isCode = (section.flags & SectionFlag.ExecInstr) !== 0;
    const region = { section, start, end: start + bytes.length, bytes, isCode };
    this.bySection.set(section, region);
    if (bytes.length > 0 || this.isRelocatable) this.regions.push(region);
  }

  private symbolsOf(table: ElfSection): ElfSymbol[] {
    const symbols = this.symbolTables.get(table) ?? this.file.symbols(table);
    this.symbolTables.set(table, symbols);
    return symbols;
  }

  private addressOf(symbol: ElfSymbol | undefined): number {
    const region = symbol?.section && this.bySection.get(symbol.section);
    return region ? Number(symbol.value) + (this.isRelocatable ? region.start : 0) : Number.NaN;
  }

  private readLinkerRelocations(table: ElfSection): void {
    const { file, pointers } = this;
    const region = this.bySection.get(file.linked(table, table.info));
    if (!region) return;
    const symbols = this.symbolsOf(file.linked(table, table.link));
    for (const { offset, type, symbolIndex, addend } of file.relocations(table)) {
      let destination = this.addressOf(symbols[symbolIndex]);
      if (THROUGH_GOT.includes(type)) {
        // The table that the linker would make lies below address zero here.
        const slot = -POINTER_SIZE * (pointers.size + 1);
        pointers.set(slot, destination);
        destination = slot;
      } else if (!RELATIVE.includes(type)) destination = Number.NaN;
      const field = region.start + offset;
      const added = addend ?? (type === RelocationType.Rel16 ? 0 : this.int32At(field));
      this.distances.set(field, destination + Number(added) - field);
    }
  }

  private readLoaderRelocations(table: ElfSection): void {
    const symbols = table.link === 0 ? [] : this.symbolsOf(this.file.linked(table, table.link));
    for (const { offset, type, symbolIndex, addend } of this.file.relocations(table)) {
      const symbol = symbolIndex === 0 ? undefined : symbols[symbolIndex];
      const symbolAddress = this.addressOf(symbol);
      this.dynamicRelocations.push({ address: offset, type, symbol, symbolAddress, addend });
      if (type === RelocationType.Relative64) this.pointers.set(offset, Number(addend ?? 0));
      if (type === RelocationType.Abs64) this.pointers.set(offset, symbolAddress + Number(addend ?? 0));
    }
  }

  /** NaN unless one section has all four bytes. */
  int32At(address: number): number {
    return this.bytesAt(address, 4)?.reduceRight((value, byte) => (value << 8) | byte, 0) ?? Number.NaN;
  }
}
