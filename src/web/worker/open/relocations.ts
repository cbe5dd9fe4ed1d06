/** The fields of an unlinked object that wait for the linker, as a source would write them. */
import { readable } from '../../../core/text/text.js';
import { RELOCATION_KINDS } from '../../../disasm/read/relocations.js';
import { plus, spell } from '../../../disasm/write/names.js';
import { RelocationType, SectionType, SymbolType } from '../../../elf/constants.js';
import type { ElfSymbol } from '../../../elf/file.js';
import type { Image, Region } from '../../../program/image.js';

export interface RelocatedField {
  readonly type: RelocationType;
  /** Such as `helper@rel32@lo+4`. */
  readonly expression: string;
  /** Of the symbol in the image, or NaN if another object defines it. */
  readonly address: number;
}

/** In the sequence that compilers use, each half lies at least this far past the value of the program counter. */
const PC_DISTANCES: Partial<Record<RelocationType, number>> = {
  [RelocationType.Rel32Lo]: 4,
  [RelocationType.Rel32Hi]: 12,
};

function fieldOf(
  image: Image,
  type: RelocationType,
  symbol: ElfSymbol | undefined,
  home: Region | undefined,
  addend: number,
): RelocatedField {
  const start = home && symbol ? home.start + Number(symbol.value) : Number.NaN;
  // An assembler refers to a local symbol by its section, which tells a reader little.
  const isSection = symbol?.type === SymbolType.Section;
  const inner = isSection ? image.symbolAt(start + addend - (PC_DISTANCES[type] ?? 0)) : undefined;
  const name = inner?.name ?? (isSection ? symbol.section?.name : symbol?.name);
  const address = inner?.address ?? start;
  const suffix = (RELOCATION_KINDS[type]?.specifier ?? '') + plus(inner ? start + addend - address : addend);
  return { type, expression: (name ? readable(spell(name)) : '0') + suffix, address };
}

/** By their addresses in the image. A linked file has none. */
export function relocatedFields(image: Image): Map<number, RelocatedField> {
  const { file } = image;
  const fields = new Map<number, RelocatedField>();
  const regions = new Map(image.regions.map((region) => [region.section, region]));
  const symbolTables = new Map<number, ElfSymbol[]>();
  for (const table of image.isRelocatable ? file.sections : []) {
    const isRelocations = table.type === SectionType.Rela || table.type === SectionType.Rel;
    const region = isRelocations && regions.get(file.linked(table, table.info));
    if (!region) continue;
    const symbols = symbolTables.get(table.link) ?? file.symbols(file.linked(table, table.link));
    symbolTables.set(table.link, symbols);
    for (const { offset, type, symbolIndex, addend } of file.relocations(table)) {
      const [at, symbol] = [region.start + offset, symbols.at(symbolIndex)];
      const added = Number(addend ?? (type === RelocationType.Rel16 ? 0 : image.int32At(at)));
      fields.set(at, fieldOf(image, type, symbol, symbol?.section && regions.get(symbol.section), added));
    }
  }
  return fields;
}
