/** A partial link: one relocatable object that stands for several, with their symbols resolved and nothing relocated. */
import { Sink } from '../../core/bytes/sink.js';
import {
  Binding,
  GRP_COMDAT,
  RecordSize,
  SectionFlag,
  SectionIndex,
  SectionType,
  SymbolType,
} from '../../elf/constants.js';
import type { SymbolRecord } from '../../elf/records.js';
import { writeRelocation, writeSymbol } from '../../elf/write-records.js';
import type { LinkContext } from '../context.js';
import { InputSection, type SectionGroup } from '../input/input-section.js';
import { type Chunk, FixedChunk, type SectionShape } from '../layout/chunk.js';
import { isFrameSection } from '../layout/eh-frame.js';
import { numberSections } from '../layout/gather-sections.js';
import { OutputSection } from '../layout/output-section.js';
import { LinkSymbol, SymbolState } from '../resolve/symbol.js';
import { StringsChunk } from '../synthetic/symbol-tables.js';

/** Sections that may be joined have the same key. Those that a later link may drop one by one have none. */
function joiningKey({ name, flags, entrySize, alignment, group }: InputSection): string | undefined {
  if (group || flags & SectionFlag.LinkOrder) return undefined;
  return flags & SectionFlag.Merge ? `${name}\0${flags} ${entrySize} ${alignment}` : name;
}

/** The output's sections, in order, with `sectionNames` as the last. */
export function combineObjects(context: LinkContext, sectionNames: Chunk): OutputSection[] {
  return new Combiner(context).combine(sectionNames);
}

class Combiner {
  private readonly sections: OutputSection[] = [];
  private readonly symbolIndices = new Map<LinkSymbol | OutputSection, number>();
  private readonly symbolBytes = new Sink();
  private readonly names = new StringsChunk('.strtab');

  constructor(private readonly context: LinkContext) {}

  combine(sectionNames: Chunk): OutputSection[] {
    const inputs = this.context.chunks.filter((chunk) => chunk instanceof InputSection);
    const groups = [...new Set(inputs.flatMap(({ group }) => group ?? []))];
    // A group's section must come before its members, whose numbers it holds: it is filled in last.
    const groupTables = groups.map(({ members }) => {
      const count = 1 + members.length + members.filter(({ relocations }) => relocations.length > 0).length;
      const bytes = new Uint8Array(4 * count);
      const chunk = new FixedChunk(
        { name: '.group', type: SectionType.Group, flags: 0, alignment: 4, entrySize: 4 },
        bytes,
      );
      this.open(chunk);
      return { chunk, bytes };
    });
    const contents = this.join(inputs);
    numberSections(this.sections);

    const symbolTable = this.makeSymbolTable(contents);
    const relocationTables = new Map<OutputSection, OutputSection>();
    for (const section of contents) {
      const table = this.makeRelocations(section);
      if (!table) continue;
      table.link = symbolTable;
      relocationTables.set(section, this.open(table));
    }
    for (const chunk of [symbolTable, this.names, sectionNames]) this.open(chunk);
    numberSections(this.sections);

    groups.forEach((group, index) => {
      const { chunk, bytes } = groupTables[index];
      const members = group.members.flatMap(({ output }) => [output, relocationTables.get(output) ?? []].flat());
      for (const member of members) member.flags |= SectionFlag.Group;
      bytes.set(groupWords(group, members));
      chunk.link = symbolTable;
      chunk.info = this.indexOf(group.signature) ?? 0;
    });
    return this.sections;
  }

  private open(chunk: Chunk): OutputSection {
    const section = new OutputSection(chunk.name, chunk);
    section.add(chunk, this.context.errors);
    this.sections.push(section);
    return section;
  }

  private join(inputs: readonly InputSection[]): OutputSection[] {
    const first = this.sections.length;
    const byKey = new Map<string | undefined, OutputSection>();
    for (const input of inputs) {
      const key = joiningKey(input);
      const known = key === undefined ? undefined : byKey.get(key);
      if (known) known.add(input, this.context.errors);
      else byKey.set(key, this.open(input));
    }
    this.context.errors.throwIfAny();
    return this.sections.slice(first);
  }

  private makeSymbolTable(contents: readonly OutputSection[]): Chunk {
    const { objects, symbols } = this.context;
    const blank = new LinkSymbol('').record(0);
    writeSymbol(this.symbolBytes, { ...blank, binding: Binding.Local });
    for (const section of contents) {
      this.list(section, { ...blank, binding: Binding.Local, type: SymbolType.Section, sectionIndex: section.index });
    }
    const locals = objects.flatMap((object) => object.symbols.slice(1, object.firstGlobal));
    for (const symbol of locals) if (symbol.defined && symbol.type !== SymbolType.Section) this.listSymbol(symbol);
    const firstGlobal = this.symbolIndices.size + 1;
    for (const symbol of symbols.all) if (symbol.listed) this.listSymbol(symbol);

    const table = new FixedChunk(tableShape('.symtab', SectionType.Symtab, RecordSize.Symbol), this.symbolBytes.view());
    table.link = this.names;
    table.info = firstGlobal;
    return table;
  }

  /** A hidden symbol stays global, and a common one common, until the last link. */
  private listSymbol(symbol: LinkSymbol): void {
    const record = { ...symbol.record(this.names.add(symbol.name)), binding: symbol.binding };
    this.list(symbol, symbol.state === SymbolState.Common ? { ...record, sectionIndex: SectionIndex.Common } : record);
  }

  private list(owner: LinkSymbol | OutputSection, record: SymbolRecord): void {
    this.symbolIndices.set(owner, this.symbolIndices.size + 1);
    writeSymbol(this.symbolBytes, record);
  }

  private indexOf(symbol: LinkSymbol): number | undefined {
    return this.symbolIndices.get((symbol.type === SymbolType.Section && symbol.section?.output) || symbol);
  }

  private makeRelocations(section: OutputSection): Chunk | undefined {
    const records = new Sink();
    for (const input of section.chunks.filter((chunk) => chunk instanceof InputSection)) {
      for (const { offset, type, symbol, addend } of input.relocations) {
        const symbolIndex = this.indexOf(symbol);
        // Debug information about a dropped copy of a group is left with no address.
        if (symbol.discarded && symbolIndex === undefined) {
          if (!input.allocated || isFrameSection(input)) continue;
          this.context.errors.add(
            `${input.describe(offset)}: the target of a relocation was discarded with its section`,
          );
        }
        const moved = symbol.type === SymbolType.Section ? symbol.address(addend) : addend;
        writeRelocation(records, {
          offset: input.addressOf(offset),
          type,
          symbolIndex: symbolIndex ?? 0,
          addend: moved,
        });
      }
    }
    this.context.errors.throwIfAny();
    if (section.chunks.every((chunk) => chunk instanceof InputSection && chunk.relocations.length === 0))
      return undefined;
    const shape = tableShape(`.rela${section.name}`, SectionType.Rela, RecordSize.Rela, SectionFlag.InfoLink);
    const table = new FixedChunk(shape, records.view());
    table.info = section.index;
    return table;
  }
}

function tableShape(name: string, type: SectionType, entrySize: number, flags = 0): SectionShape {
  return { name, type, flags, alignment: 8, entrySize };
}

function groupWords({ comdat }: SectionGroup, members: readonly OutputSection[]): Uint8Array {
  const words = new Sink();
  words.u32(comdat ? GRP_COMDAT : 0);
  for (const { index } of members) words.u32(index);
  return words.view();
}
