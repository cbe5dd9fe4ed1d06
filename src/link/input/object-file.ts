import { readable } from '../../core/text/text.js';
import {
  Binding,
  EM_AMDGPU,
  FileType,
  GRP_COMDAT,
  RelocationType,
  SectionFlag,
  SectionType,
  SymbolType,
} from '../../elf/constants.js';
import { ElfFile, type ElfSection, type ElfSymbol } from '../../elf/file.js';
import { RELOCATION_KINDS, relocationName } from '../resolve/relocation-kinds.js';
import type { LinkSymbol } from '../resolve/symbol.js';
import { InputSection } from './input-section.js';

/** Sections that describe the object, and are not its contents. */
const STRUCTURAL_TYPES = [
  SectionType.Null,
  SectionType.Symtab,
  SectionType.SymtabShndx,
  SectionType.Strtab,
  SectionType.Rel,
  SectionType.Rela,
  SectionType.Group,
  SectionType.LlvmDependentLibraries,
];

/** Notes about one object that would be untrue of the output. */
const PER_OBJECT_NOTES = ['.note.GNU-stack', '.note.gnu.property', '.note.gnu.build-id'];

export const isDebugSection = ({ name, flags }: { name: string; flags: number }): boolean =>
  (flags & SectionFlag.Alloc) === 0 && name.startsWith('.debug');

/** A relocatable object. An archive member's sections are read only if the member is taken. */
export class ObjectFile {
  readonly elf: ElfFile;
  readonly entries: readonly ElfSymbol[];
  readonly firstGlobal: number;
  taken = false;
  /** By index; undefined for a section that is left out. */
  sections: (InputSection | undefined)[] = [];
  /** What each of `entries` resolves to. */
  readonly symbols: LinkSymbol[] = [];
  private readonly keptGroups: ElfSection[] = [];

  constructor(
    readonly name: string,
    bytes: Uint8Array,
    /** Whether it takes part only if it defines a needed symbol. */
    readonly lazy: boolean,
  ) {
    const elf = new ElfFile(name, bytes);
    if (elf.machine !== EM_AMDGPU) elf.fail(`not an object for AMDGPU: its e_machine is ${elf.machine}`);
    if (elf.header.type !== FileType.Rel) elf.fail('not a relocatable object: a linked file cannot be linked again');
    const table = elf.sections.find(({ type }) => type === SectionType.Symtab);
    this.elf = elf;
    this.entries = table ? elf.symbols(table) : [];
    this.firstGlobal = table?.info ?? 0;
    if (this.firstGlobal > this.entries.length) elf.fail('the first global symbol is past the end of the symbol table');
    this.entries.forEach(({ name, binding }, index) => {
      if ((binding === Binding.Local) === index < this.firstGlobal) return;
      elf.fail(`symbol ${index} ('${readable(name)}') is on the wrong side of the table's local and global parts`);
    });
  }

  /** `signatures` holds those of the COMDAT groups that earlier objects have supplied, and gains this one's. */
  readSections(signatures: Set<string>, stripDebug: boolean): void {
    const { elf } = this;
    const repeated = new Set<ElfSection>();
    for (const header of elf.sections) {
      if (header.type === SectionType.Crel) elf.failIn(header, 'holds compact relocations, which are not supported');
      if (header.type !== SectionType.Group) continue;
      const [flags, ...indices] = elf.words(header);
      const members = indices.map((index) => elf.linked(header, index));
      const signature = this.signatureOf(header);
      if (flags & GRP_COMDAT && signatures.has(signature)) for (const member of members) repeated.add(member);
      else this.keptGroups.push(header);
      if (flags & GRP_COMDAT) signatures.add(signature);
    }

    const isLinked = (header: ElfSection) =>
      !STRUCTURAL_TYPES.includes(header.type) &&
      (header.flags & SectionFlag.Exclude) === 0 &&
      !PER_OBJECT_NOTES.includes(header.name) &&
      !(stripDebug && isDebugSection(header)) &&
      !repeated.has(header);
    this.sections = elf.sections.map((header) => (isLinked(header) ? new InputSection(elf, header) : undefined));

    this.sections.forEach((section, index) => {
      if (!section || !(section.flags & SectionFlag.LinkOrder) || section.header.link === 0) return;
      section.described = this.sections[elf.linked(section.header, section.header.link).index];
      if (!section.described) this.sections[index] = undefined;
    });
  }

  /** Needs `symbols`. */
  readGroups(): void {
    for (const header of this.keptGroups) {
      const [flags, ...indices] = this.elf.words(header);
      const members = indices.flatMap((index) => this.sections[index] ?? []);
      const group = { members, signature: this.symbols[header.info], comdat: (flags & GRP_COMDAT) !== 0 };
      for (const section of members) section.group = group;
    }
  }

  /** Needs `symbols`. Takes the addends of a SHT_REL section from the relocated bytes. */
  readRelocations(): void {
    const elf: ElfFile = this.elf;
    for (const table of elf.sections) {
      if (table.type !== SectionType.Rela && table.type !== SectionType.Rel) continue;
      const section = this.sections[elf.linked(table, table.info).index];
      if (!section) continue;
      const { data } = section;
      const view = new DataView(data.buffer, data.byteOffset, data.length);
      for (const { offset, type, symbolIndex, addend } of elf.relocations(table)) {
        if (type === RelocationType.None) continue;
        const kind = RELOCATION_KINDS[type];
        const symbol = this.symbols[symbolIndex];
        if (!kind) elf.failIn(table, `has ${relocationName(type)}, which an object cannot use`);
        if (!symbol) elf.failIn(table, `refers to symbol ${symbolIndex}, which does not exist`);
        if (offset + kind.field.size > data.length)
          elf.failIn(table, `relocates offset ${offset}, outside its section`);
        section.relocations.push({ offset, type, symbol, addend: addend ?? kind.field.readAddend(view, offset) });
      }
    }
  }

  private signatureOf(group: ElfSection): string {
    const entry = this.entries[group.info] ?? this.elf.failIn(group, 'is named by a symbol that does not exist');
    return entry.type === SymbolType.Section && entry.section ? entry.section.name : entry.name;
  }
}
