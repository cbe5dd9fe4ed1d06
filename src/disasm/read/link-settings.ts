/** Works out from a linked file how it was linked. */
import { readable } from '../../core/text/text.js';
import {
  DynamicFlag,
  DynamicFlag1,
  DynamicTag,
  FileType,
  SectionFlag,
  SectionType,
  SegmentFlag,
  SegmentType,
} from '../../elf/constants.js';
import type { ElfSection } from '../../elf/file.js';
import type { ProgramHeader } from '../../elf/records.js';
import type { LinkSettings } from '../../object/link-settings.js';
import { decodeNotes } from '../../object/notes.js';
import { elfIdentity } from '../../target/elf-identity.js';
import { makeTarget, type Target } from '../../target/target.js';
import { formatTargetId, parseTargetId } from '../../target/target-id.js';
import { hex } from '../write/names.js';
import { BUILD_ID, type Program, RELRO_PADDING } from './program.js';

const PAGE_SIZE = 0x1000;
const USUAL_SEGMENTS = [
  SegmentType.Phdr,
  SegmentType.Load,
  SegmentType.Dynamic,
  SegmentType.GnuRelro,
  SegmentType.GnuStack,
  SegmentType.Note,
];
const FOREIGN_TAGS = [DynamicTag.Needed, DynamicTag.Symbolic, DynamicTag.Rel];
/** The order that the linker gives these by itself. */
const USUAL_ORDER =
  `.note ${BUILD_ID} .dynsym .gnu.hash .hash .dynstr .rela.dyn .rodata .eh_frame .text .data.rel.ro .dynamic .got ${RELRO_PADDING} .data .bss`.split(
    ' ',
  );

const alignUp = (value: number, alignment: number): number => Math.ceil(value / (alignment || 1)) * (alignment || 1);

/** The e_flags that a source gets from its target ID. */
export function flagsOfTargetId(target: Target): number {
  const { codeObjectVersion } = target;
  return elfIdentity(makeTarget({ ...parseTargetId(formatTargetId(target), codeObjectVersion), codeObjectVersion }))
    .flags;
}

function dynamicSettings(program: Program): LinkSettings {
  const { elf } = program;
  const table = program.sectionOfType(SectionType.Dynamic);
  if (!table) return { kind: 'executable' };
  const tags = new Map(elf.dynamicEntries(table).map(({ tag, value }) => [tag, Number(value)]));
  for (const tag of tags.keys()) {
    if (!(tag in DynamicTag) || FOREIGN_TAGS.includes(tag))
      program.warnOfLoss(`the dynamic tag ${hex(tag)} is left out`);
  }
  const [flags = 0, flags1 = 0, soname] = [DynamicTag.Flags, DynamicTag.Flags1, DynamicTag.Soname].map((tag) =>
    tags.get(tag),
  );
  return {
    kind: flags1 & DynamicFlag1.Pie ? 'pie' : undefined,
    soname: soname === undefined ? undefined : elf.strings(elf.linked(table, table.link)).at(soname),
    symbolic: flags & DynamicFlag.Symbolic ? 'all' : undefined,
    bindNow: flags & DynamicFlag.BindNow ? true : undefined,
    textRelocations: tags.has(DynamicTag.TextRel) || undefined,
    hashStyle: !tags.has(DynamicTag.GnuHash) ? 'sysv' : !tags.has(DynamicTag.Hash) ? 'gnu' : undefined,
  };
}

/** Whether each section is where the linker would put it after the one before. */
function followsRule(
  loaded: readonly ElfSection[],
  loads: readonly ProgramHeader[],
  page: number,
  separate: boolean,
): boolean {
  const starts = new Set(loads.map(({ address }) => address));
  const placed = loaded.filter(({ name, size }) => name !== RELRO_PADDING && size > 0);
  return placed.slice(1).every(({ address, alignment }, index) => {
    const end = placed[index].address + placed[index].size;
    return address === alignUp(starts.has(address) ? alignUp(end, page) + (separate ? 0 : end % page) : end, alignment);
  });
}

function hasOwnPermissions({ address, size, flags }: ElfSection, loads: readonly ProgramHeader[]): boolean {
  const load = loads.find((each) => each.address <= address && address < each.address + each.memorySize);
  const wanted =
    (flags & SectionFlag.Write ? SegmentFlag.Write : 0) | (flags & SectionFlag.ExecInstr ? SegmentFlag.Execute : 0);
  return size === 0 || load?.flags === (SegmentFlag.Read | wanted);
}

function layoutSettings(program: Program, loaded: readonly ElfSection[]): LinkSettings {
  const segments = program.elf.segments();
  for (const { type } of segments)
    if (!USUAL_SEGMENTS.includes(type)) program.warnInexact(`the segment of type ${hex(type)} is left out`);
  const loads = segments.filter(({ type }) => type === SegmentType.Load);
  const least = loads.reduce((size, { alignment }) => Math.min(size, alignment), 2 ** 31);
  const page = loads.length > 0 && Number.isInteger(Math.log2(least)) ? least : PAGE_SIZE;
  const separate = [false, true].find((each) => followsRule(loaded, loads, page, each));
  if (separate === undefined) program.warnInexact('its sections lie at addresses that the linker does not choose');
  if (!loaded.every((section) => hasOwnPermissions(section, loads))) {
    program.warnInexact('it has a segment whose sections differ in their permissions');
  }
  const hasRelro = segments.some(({ type }) => type === SegmentType.GnuRelro);
  return {
    maxPageSize: page === PAGE_SIZE ? undefined : page,
    separateSegments: separate || undefined,
    relro: hasRelro || !program.sectionOfType(SectionType.Dynamic) ? undefined : false,
    relroPadding: hasRelro && !loaded.some(({ name }) => name === RELRO_PADDING) ? false : undefined,
  };
}

function buildId({ elf }: Program): string | undefined {
  const section = elf.sections.find(({ name }) => name === BUILD_ID);
  const [note] = section ? decodeNotes(elf.data(section)) : [];
  return (note && Array.from(note.description, (byte) => byte.toString(16).padStart(2, '0')).join('')) || undefined;
}

function entry(program: Program): string | undefined {
  const address = program.elf.header.entry;
  if (address === 0) return undefined;
  const symbol = program.symbols.find((each) => !each.isLocal && each.section && each.entry.value === address);
  return symbol?.name ?? hex(address);
}

const loadedSections = ({ elf }: Program): ElfSection[] =>
  elf.sections.filter(({ flags }) => flags & SectionFlag.Alloc);

export function findLinkSettings(program: Program): LinkSettings {
  const { flags, type } = program.elf.header;
  const settings = dynamicSettings(program);
  if ((type === FileType.Exec) !== (settings.kind === 'executable'))
    program.warnInexact('its file type does not suit its dynamic section');
  const loaded = loadedSections(program);
  for (const { name } of loaded) {
    if (/^\.(text|rodata|bss|data(?!\.rel\.ro$))\./.test(name))
      program.warnInexact(`the linker will rename ${readable(name)}`);
  }
  return {
    ...settings,
    ...layoutSettings(program, loaded),
    entry: entry(program),
    fixedBuildId: buildId(program),
    elfFlags: flags === flagsOfTargetId(program.target) ? undefined : flags,
  };
}

/** Undefined if the linker is sure to choose it. A GOT that the source spells out is an input section like any other. */
export function findSectionOrder(program: Program): string[] | undefined {
  const names = loadedSections(program).map(({ name }) => name);
  const ranks = names.map((name) => USUAL_ORDER.indexOf(name));
  const isUsual = ranks.every((rank, index) => rank > (ranks[index - 1] ?? -1));
  return isUsual && !program.sections.some(({ name }) => name === '.got') ? undefined : names;
}
