/** The symbols of a disassembly: those that head a piece of it, and those that name a branch's target. */
import { groupBy } from '../../core/collections/group-by.js';
import { FileType, SectionType, SymbolType } from '../../elf/constants.js';
import type { ElfSection } from '../../elf/file.js';
import type { Tables } from '../elf/tables.js';

export interface Label {
  readonly address: number;
  /** As in the file. */
  readonly name: string;
  readonly type: SymbolType;
  /** It was made up for a branch's target. */
  readonly isSynthetic?: boolean;
}

const byPlace = (a: Label, b: Label): number =>
  a.address - b.address || (a.name < b.name ? -1 : a.name > b.name ? 1 : a.type - b.type);

/** How many of `items`, which are in order of address, start at or before `address`. */
function countUpTo(items: readonly { readonly address: number }[], address: number): number {
  let low = 0;
  for (let high = items.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (items[middle].address <= address) low = middle + 1;
    else high = middle;
  }
  return low;
}

const lastUpTo = (labels: readonly Label[], address: number): Label | undefined => {
  const count = countUpTo(labels, address);
  return count > 0 ? labels[count - 1] : undefined;
};

export class Labels {
  /** Each list is in order of address, then of name. Symbols outside every section have no key. */
  private readonly bySection: Map<ElfSection | undefined, Label[]>;
  /** By address. Undefined in an object, where a target can only lie in the branch's own section. */
  private readonly placed: readonly ElfSection[] | undefined;

  /** `shown` are the sections to disassemble, which stand for all where the file has no section headers. */
  constructor(tables: Tables, shown: readonly ElfSection[]) {
    const { elf } = tables;
    const labelsOf = (type: SectionType) =>
      tables
        .symbols(tables.find(type))
        .filter(({ name, type }) => name !== '' && type !== SymbolType.Section && type !== SymbolType.File)
        .map(({ name, type, value, section }) => ({ name, type, section, address: Number(value) }));
    let labels = labelsOf(SectionType.Symtab);
    if (!labels.some(({ section }) => section)) labels = [...labels, ...labelsOf(SectionType.Dynsym)];
    if (elf.header.type === FileType.Rel) for (const label of labels) label.address += label.section?.address ?? 0;
    else
      this.placed = (elf.sections.length > 0 ? elf.sections : shown).toSorted(
        (a, b) => a.address - b.address || a.size - b.size,
      );
    this.bySection = groupBy(labels.sort(byPlace), ({ section }) => section);
  }

  of(section: ElfSection | undefined): readonly Label[] {
    return this.bySection.get(section) ?? [];
  }

  add(section: ElfSection, labels: readonly Label[]): void {
    this.bySection.set(section, [...this.of(section), ...labels].sort(byPlace));
  }

  /** The plain label at an address, which stands in place of a branch's offset. */
  at(section: ElfSection, address: number): Label | undefined {
    const labels = this.of(section);
    for (let i = countUpTo(labels, address - 1); i < labels.length && labels[i].address === address; i++) {
      if (labels[i].type === SymbolType.NoType) return labels[i];
    }
    return undefined;
  }

  /** The last label at or before the target of a branch in `section`. */
  nearest(section: ElfSection, address: number): Label | undefined {
    const { placed } = this;
    if (!placed) return lastUpTo(this.of(section), address) ?? lastUpTo(this.of(undefined), address);
    const last = countUpTo(placed, address) - 1;
    for (let i = last; i >= 0 && placed[i].address === placed[last].address; i--) {
      const label = lastUpTo(this.of(placed[i]), address);
      if (label) return label;
    }
    return lastUpTo(this.of(undefined), address);
  }
}
