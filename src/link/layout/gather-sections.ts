import { InputError } from '../../core/errors.js';
import { SectionFlag, SectionIndex, SectionType } from '../../elf/constants.js';
import type { LinkContext } from '../context.js';
import { InputSection } from '../input/input-section.js';
import type { StringsChunk } from '../synthetic/symbol-tables.js';
import { type Chunk, ZeroChunk } from './chunk.js';
import { OutputSection, outputName } from './output-section.js';

export const RELRO_PADDING = '.relro_padding';

const RELRO_TYPES = [SectionType.InitArray, SectionType.FiniArray, SectionType.PreinitArray, SectionType.Dynamic];
const RELRO_NAMES = /^\.(got|data\.rel\.ro|bss\.rel\.ro|ctors|dtors|jcr|(init|fini|preinit)_array)$/;

/** The order of sections in the image, which gives each set of permissions one segment. */
enum Rank {
  Note,
  Table,
  ReadOnly,
  Code,
  WritableCode,
  Relro,
  Writable,
  NotLoaded,
}

function rankOf({ flags, type, relro, allocated }: OutputSection): Rank {
  if (!allocated) return Rank.NotLoaded;
  if (flags & SectionFlag.ExecInstr) return flags & SectionFlag.Write ? Rank.WritableCode : Rank.Code;
  if (flags & SectionFlag.Write) return relro ? Rank.Relro : Rank.Writable;
  if (type === SectionType.Note) return Rank.Note;
  return type === SectionType.Progbits ? Rank.ReadOnly : Rank.Table;
}

/** Within a rank, zeros come last, where they need no room in the file. */
const sortKey = (section: OutputSection): number =>
  2 * rankOf(section) + Number(section.allocated && section.type === SectionType.Nobits);

/** Puts each chunk in the output section of its name, and the sections in the order of the file. */
export function gatherSections({ chunks, errors, options }: LinkContext): OutputSection[] {
  const byName = new Map<string, OutputSection>();

  function gather(chunk: Chunk): OutputSection {
    const name = outputName(chunk.name);
    const section = byName.get(name) ?? new OutputSection(name, chunk);
    byName.set(name, section);
    section.add(chunk, errors);
    return section;
  }

  chunks.forEach(gather);
  errors.throwIfAny();
  if (options.relro ?? true) {
    const flags = SectionFlag.Alloc | SectionFlag.Write;
    const relro = [...byName.values()].filter(
      (section) =>
        (section.flags & (flags | SectionFlag.ExecInstr)) === flags &&
        (RELRO_TYPES.includes(section.type) || RELRO_NAMES.test(section.name)),
    );
    if (relro.length > 0 && (options.relroPadding ?? true)) {
      relro.push(gather(new ZeroChunk({ name: RELRO_PADDING, type: SectionType.Nobits, flags, alignment: 1 })));
    }
    for (const section of relro) section.relro = true;
  }

  const sections = Array.from(byName.values(), (section) => ({ section, key: sortKey(section) }))
    .sort((a, b) => a.key - b.key)
    .map(({ section }) => section);
  if (options.sectionOrder) imposeOrder(sections, options.sectionOrder);
  numberSections(sections);
  for (const section of sections) if (section.flags & SectionFlag.LinkOrder) followDescribedOrder(section);
  return sections;
}

/** The loaded sections that are named change places among themselves. */
function imposeOrder(sections: OutputSection[], order: readonly string[]): void {
  const isNamed = ({ name, allocated }: OutputSection) => allocated && order.includes(name);
  const named = sections.filter(isNamed).sort((a, b) => order.indexOf(b.name) - order.indexOf(a.name));
  sections.forEach((section, index) => {
    if (isNamed(section)) sections[index] = named.pop() ?? section;
  });
}

/** Also places the chunks within each. */
export function numberSections(sections: readonly OutputSection[]): void {
  if (sections.length + 1 >= SectionIndex.LoReserve) {
    throw new InputError(`the output would have ${sections.length} sections, more than a symbol can refer to`);
  }
  sections.forEach((section, index) => {
    section.index = index + 1;
    section.placeChunks();
  });
}

export function nameSections(sections: readonly OutputSection[], names: StringsChunk): void {
  for (const section of sections) section.nameOffset = names.add(section.name);
  names.output.placeChunks();
}

/** SHF_LINK_ORDER sections stand in the order of the sections that they describe. */
function followDescribedOrder(section: OutputSection): void {
  const described = (chunk: Chunk) => (chunk instanceof InputSection ? chunk.described : undefined);
  section.chunks.sort((first, second) => {
    const [a, b] = [described(first), described(second)];
    return a && b ? a.outputIndex - b.outputIndex || a.offset - b.offset : Number(!a) - Number(!b);
  });
  section.placeChunks();
}
