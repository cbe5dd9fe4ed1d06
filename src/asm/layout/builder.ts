import { leb128 } from '../../core/bytes/leb128.js';
import type { Scanner } from '../../core/text/scanner.js';
import { readable } from '../../core/text/text.js';
import { type RelocationType, SectionFlag, SectionType, SymbolType } from '../../elf/constants.js';
import type { Distance } from '../../expr/evaluate.js';
import type { Expression } from '../../expr/expression.js';
import { AsmSymbol, SymbolKind } from '../../expr/symbol.js';
import { StatementError } from '../parse/reporter.js';
import type { Location, Source } from '../parse/source.js';
import { SymbolTable } from '../parse/symbols.js';
import { Section, type SectionAttributes } from './section.js';
import { Leb128, Padding, storeInteger } from './tails.js';

export const TEXT: SectionAttributes = { type: SectionType.Progbits, flags: SectionFlag.Alloc | SectionFlag.ExecInstr };

const sectionKey = (name: string, { group, linkedTo, unique }: Partial<SectionAttributes>): string =>
  group || linkedTo || unique !== undefined ? [name, group?.signature.name, linkedTo?.name, unique].join('\0') : name;

/** What `.reloc` asks for. A `place` that is a plain number counts from the start of `section`. */
export interface RequestedRelocation {
  readonly section: Section;
  readonly place: Expression;
  readonly type: RelocationType;
  readonly expression: Expression;
  readonly location: Location;
}

/** The object as it grows. Plain bytes go straight to `section.data`. Nothing here prints to the listing. */
export class ObjectBuilder {
  readonly symbols = new SymbolTable();
  /** In the order of first use, which is their order in the file. A section's ID is its index. */
  readonly sections: Section[] = [];
  /** Where bytes go now. */
  section: Section;
  /** The symbols whose addresses matter, and whether `.addrsig` has asked for their table. */
  readonly addressSignificant: AsmSymbol[] = [];
  hasAddressTable = false;
  readonly requestedRelocations: RequestedRelocation[] = [];
  /** Where each symbol got a value or a size that was not known at the time. */
  readonly assignedAt = new Map<AsmSymbol, Location>();
  private readonly byKey = new Map<string, Section>();

  constructor() {
    this.section = this.getSection('.text', TEXT);
    this.section.alignment = 4;
  }

  /** Between labels with only fixed bytes between them, which is all that is known before layout. */
  readonly fixedDistance: Distance = (to, from) => {
    const known = to.kind === SymbolKind.Label && from.kind === SymbolKind.Label && to.section === from.section;
    return known && to.fragment === from.fragment ? to.offset - from.offset : undefined;
  };

  findSection(name: string, attributes: Partial<SectionAttributes> = {}): Section | undefined {
    return this.byKey.get(sectionKey(name, attributes));
  }

  /** Creates the section at the end of the object if there is none yet. */
  getSection(name: string, attributes: SectionAttributes): Section {
    const known = this.findSection(name, attributes);
    if (known) return known;
    const section = new Section(this.sections.length, name, attributes);
    this.sections.push(section);
    this.byKey.set(sectionKey(name, attributes), section);
    if (attributes.group) this.symbols.register(attributes.group.signature);
    this.symbols.adoptSection(section);
    return section;
  }

  /** Runs `body` with `section` as the current one. */
  within(section: Section, body: () => void): void {
    const outer = this.section;
    this.section = section;
    try {
      body();
    } finally {
      this.section = outer;
    }
  }

  /** Defines `symbol` at the current place. */
  label(symbol: AsmSymbol, location?: () => Location): void {
    if (symbol.kind !== SymbolKind.Undefined) {
      if (!symbol.redefinable) {
        throw new StatementError(`the name '${readable(symbol.name)}' already has a definition`, location?.());
      }
      symbol.detachReferences();
      symbol.expression = undefined;
      symbol.redefinable = false;
    }
    this.section.place(symbol);
    this.symbols.register(symbol);
    if (this.section.attributes.flags & SectionFlag.Tls) symbol.type = SymbolType.Tls;
  }

  /** `label` for the last scanned word, if that can be a compact label. A thread-local one has a type, so it cannot. */
  compactLabel(scanner: Scanner): boolean {
    const { section } = this;
    return !(section.attributes.flags & SectionFlag.Tls) && this.symbols.defineCompact(scanner, section);
  }

  /** Before the bytes of a branch to a compact label. */
  branch(label: number, source: Source, at: number): void {
    this.symbols.registerCompact(label);
    this.section.branches.add(label, source, at);
  }

  /** A nameless label at the current place. */
  mark(): AsmSymbol {
    const symbol = new AsmSymbol('', true);
    this.section.place(symbol);
    return symbol;
  }

  /** An integer of `size` bytes, now or once its value is known. */
  value(expression: Expression, size: number, location?: Location): void {
    const { section } = this;
    if (expression.kind === 'constant') {
      const { data } = section;
      data.reserve(size);
      storeInteger(data.bytes, data.length, expression.value, size);
      data.length += size;
      return;
    }
    this.symbols.registerUses(expression);
    section.addFixup('data', size, expression, location);
    for (let i = 0; i < size; i++) section.data.u8(0);
  }

  leb128(expression: Expression, signed: boolean, location?: Location): void {
    if (expression.kind === 'constant') for (const byte of leb128(expression.value, signed)) this.section.data.u8(byte);
    else this.section.addTail(new Leb128(expression, signed, location));
  }

  /** Pads with zeros, or as `padding` says, and raises the section's alignment. */
  align(alignment: number, padding = new Padding(alignment, Uint8Array.of(0))): void {
    this.section.addTail(padding);
    this.section.alignment = Math.max(this.section.alignment, alignment);
  }
}
