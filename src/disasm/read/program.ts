/** A code object as its source sees it: the sections that a person wrote, and the symbols in them. */
import { printable } from '../../core/diagnostics.js';
import { readable } from '../../core/text/text.js';
import { Binding, EM_AMDGPU, FileType, SectionFlag, SectionType, SymbolType, Visibility } from '../../elf/constants.js';
import type { ElfFile, ElfSection, ElfSymbol } from '../../elf/file.js';
import { targetOfCodeObject } from '../../object/code-object.js';
import type { Target } from '../../target/target.js';
import { type SectionOffset, SourceSection, type SourceSymbol } from './section.js';

/** Sections that the assembler or the linker makes from the rest. */
const DERIVED_TYPES = [
  SectionType.Null,
  SectionType.Symtab,
  SectionType.SymtabShndx,
  SectionType.Strtab,
  SectionType.Rel,
  SectionType.Rela,
  SectionType.Group,
  SectionType.Dynsym,
  SectionType.Dynamic,
  SectionType.Hash,
  SectionType.GnuHash,
  SectionType.LlvmAddrsig,
];
export const RELRO_PADDING = '.relro_padding';
export const BUILD_ID = '.note.gnu.build-id';

const isDebug = ({ name, flags }: ElfSection): boolean => !(flags & SectionFlag.Alloc) && /^\.z?debug/.test(name);

export class Program {
  readonly target: Target;
  readonly linked: boolean;
  sections: SourceSection[];
  /** Without those of sections and of the linker. Global ones are in the order in which the linker met them. */
  readonly symbols: SourceSymbol[] = [];
  /** By index in the table that relocations use. */
  readonly relocationSymbols: (SourceSymbol | undefined)[];
  readonly droppedSections: readonly string[];
  readonly warnings: string[] = [];
  /** What a source leaves out that changes how the code runs, and not only where it lies. */
  readonly losses: string[] = [];
  private readonly byName = new Map<string, SourceSymbol>();
  private readonly sectionsByHeader = new Map<ElfSection, SourceSection>();

  constructor(readonly elf: ElfFile) {
    const { type } = elf.header;
    if (elf.machine !== EM_AMDGPU) elf.fail(`not a code object for AMDGPU: its e_machine is ${elf.machine}`);
    if (type !== FileType.Rel && type !== FileType.Dyn && type !== FileType.Exec) {
      elf.fail(`neither a relocatable nor a linked code object: its e_type is ${type}`);
    }
    if (elf.sections.length === 0) elf.fail('has no section headers');
    if (elf.sections.some((section) => section.type === SectionType.Crel)) {
      elf.fail('holds compact relocations, which are not supported');
    }
    this.target = targetOfCodeObject(elf);
    this.linked = type !== FileType.Rel;
    const written = elf.sections.filter((section) => !this.isDerived(section));
    this.droppedSections = written.filter(isDebug).map(({ name }) => readable(name));
    this.sections = written.filter((header) => !isDebug(header)).map((header) => this.makeSection(header));
    this.relocationSymbols = this.readSymbols();
    for (const section of this.sections) section.symbols.sort((a, b) => a.offset - b.offset);
  }

  warn(message: string): void {
    this.warnings.push(printable(message));
  }

  /** For what the source cannot say. */
  warnInexact(cause: string): void {
    this.warn(`the source will not rebuild to the same bytes: ${cause}`);
  }

  warnOfLoss(cause: string): void {
    this.losses.push(cause);
    this.warnInexact(cause);
  }

  sectionOfType(type: SectionType): ElfSection | undefined {
    return this.elf.sections.find((section) => section.type === type);
  }

  sectionOf(header: ElfSection | undefined): SourceSection | undefined {
    return header && this.sectionsByHeader.get(header);
  }

  symbolNamed(name: string): SourceSymbol | undefined {
    return this.byName.get(name);
  }

  /** What lies `distance` bytes from a place. An object's sections have no addresses, so none leads to another. */
  follow({ section, offset }: SectionOffset, distance: number): SectionOffset | undefined {
    if (this.linked) return this.placeAt(section.address + offset + distance);
    const to = offset + distance;
    return to >= 0 && to <= section.size ? { section, offset: to } : undefined;
  }

  /** In a linked file. The end of a section counts if no other starts there. */
  placeAt(address: number): SectionOffset | undefined {
    const section =
      this.sections.find((each) => each.isLoaded && each.address <= address && address < each.address + each.size) ??
      this.sections.find((each) => each.isLoaded && address === each.address + each.size);
    return section && { section, offset: address - section.address };
  }

  private isDerived({ type, name }: ElfSection): boolean {
    return DERIVED_TYPES.includes(type) || (this.linked && (name === RELRO_PADDING || name === BUILD_ID));
  }

  private makeSection(header: ElfSection): SourceSection {
    const { alignment } = header;
    if (alignment > 2 ** 31 || !Number.isInteger(Math.log2(alignment || 1))) {
      this.elf.failIn(header, `has the invalid alignment ${alignment}`);
    }
    const name = this.writable(header.name, /[^\x20-\x7e\xa0-\xff]|["\\]|^$/g);
    const section = new SourceSection(header, name, this.elf.data(header), this.linked);
    this.sectionsByHeader.set(header, section);
    return section;
  }

  /** No quoting carries a control character through the assembler, and none may reach a terminal. */
  private writable(name: string, forbidden = /[^\x20-\x7e\x80-\xff]|\xc2[\x80-\x9f]/g): string {
    const replaced = name.replace(forbidden, '_');
    if (replaced !== name) this.warnOfLoss(`the name '${readable(name)}' is written as '${readable(replaced)}'`);
    return replaced;
  }

  private readSymbols(): (SourceSymbol | undefined)[] {
    const [all, dynamic] = [SectionType.Symtab, SectionType.Dynsym].map((type) => {
      const table = this.sectionOfType(type);
      return table ? this.elf.symbols(table) : [];
    });
    // The linker sorts the dynamic symbols by hash, but their names still lie in the order in which it met them.
    const exported = new Map<ElfSymbol, SourceSymbol | undefined>();
    for (const entry of dynamic.toSorted((a, b) => a.nameOffset - b.nameOffset)) exported.set(entry, this.add(entry));
    const listed = new Set(dynamic.map(({ name }) => name));
    const added = new Map<ElfSymbol, SourceSymbol | undefined>();
    for (const entry of all)
      if (entry.binding !== Binding.Local && !listed.has(entry.name)) added.set(entry, this.add(entry));
    for (const entry of all) if (entry.binding === Binding.Local) added.set(entry, this.add(entry));
    return this.linked ? dynamic.map((entry) => exported.get(entry)) : all.map((entry) => added.get(entry));
  }

  private add(entry: ElfSymbol): SourceSymbol | undefined {
    const { binding, type, section: header } = entry;
    const section = this.sectionOf(header);
    const isSection = type === SymbolType.Section;
    if ((header && !section) || (entry.name === '' && !isSection)) return undefined;
    const visibility: Visibility = entry.other & 3;
    const symbol: SourceSymbol = {
      name: isSection ? '' : type === SymbolType.File ? entry.name : this.unique(this.writable(entry.name)),
      entry,
      visibility,
      section,
      offset: Number(entry.value) - (section?.address ?? 0),
      size: Number(entry.size),
      isLocal: binding === Binding.Local,
      isFixed: binding === Binding.Local || (this.linked && visibility !== Visibility.Default),
      hasDescriptor: false,
    };
    if (isSection) return symbol;
    if (type !== SymbolType.File) this.byName.set(symbol.name, symbol);
    this.symbols.push(symbol);
    section?.symbols.push(symbol);
    return symbol;
  }

  /** Local symbols of different objects may share a name, and a section's name is a symbol too. */
  unique(name: string): string {
    if (!this.isTaken(name)) return name;
    let count = this.byName.size;
    while (this.isTaken(`${name}.${count}`)) count++;
    return `${name}.${count}`;
  }

  private isTaken(name: string): boolean {
    if (name === '.' || this.byName.has(name)) return true;
    return name[0] === '.' && name[1] !== 'L' && this.sections.some((section) => section.name === name);
  }
}
