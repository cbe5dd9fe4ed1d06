import { SectionFlag, SectionType } from '../../elf/constants.js';
import type { Word64 } from '../../elf/records.js';
import type { LinkContext } from '../context.js';
import { InputSection } from '../input/input-section.js';
import type { SymbolBase } from '../layout/chunk.js';
import { isCodeReference, isFrameSection } from '../layout/eh-frame.js';
import { isExported } from './export-symbols.js';
import { CommonChunk, entryName } from './resolve-symbols.js';
import { type LinkSymbol, SymbolState, symbolName } from './symbol.js';

const STARTUP_TYPES = [SectionType.InitArray, SectionType.FiniArray, SectionType.PreinitArray];
const STARTUP_NAMES = /^\.(init$|fini$|jcr$|init_array|ctors|dtors)/;

/** Whether a section stays though nothing refers to it. */
function isRoot(section: InputSection): boolean {
  const { type, flags, name, group } = section;
  if (flags & SectionFlag.GnuRetain) return true;
  if (flags & SectionFlag.LinkOrder) return false;
  if (!section.allocated) return !group?.members.some((member) => member.allocated);
  return type === SectionType.Note ? !group : STARTUP_TYPES.includes(type) || STARTUP_NAMES.test(name);
}

/** Drops the sections, merged pieces and undefined symbols that no root leads to. */
export function collectGarbage(context: LinkContext): void {
  const { symbols, options, chunks } = context;
  const sections = chunks.filter((chunk) => chunk instanceof InputSection);
  const describers = new Map<InputSection, InputSection[]>();
  const usedPlaces = new Set<SymbolBase | undefined>();
  const usedSymbols = new Set<LinkSymbol>();
  const pending: InputSection[] = [];

  function keep(section: InputSection): void {
    if (!section.live) pending.push(section);
    section.live = true;
  }

  function use(symbol: LinkSymbol | undefined, addend: Word64 = 0): void {
    if (!symbol) return;
    const { section } = symbol;
    if (section) {
      keep(section);
      if (section.pieces) section.pieces.kept[section.pieces.indexAt(symbol.referencedOffset(addend))] = 1;
    } else {
      usedPlaces.add(symbol.place);
      usedSymbols.add(symbol);
    }
  }

  for (const section of sections) {
    // Frame records follow their code later, so they keep none alive.
    section.live = isFrameSection(section);
    if (section.allocated && !section.live) section.pieces?.kept.fill(0);
    if (section.described) describers.set(section.described, [...(describers.get(section.described) ?? []), section]);
  }
  for (const section of sections) {
    if (isFrameSection(section)) {
      for (const { symbol, addend } of section.relocations) if (!isCodeReference(symbol)) use(symbol, addend);
    } else if (isRoot(section)) {
      keep(section);
      if (section.flags & SectionFlag.GnuRetain) section.pieces?.kept.fill(1);
    }
  }
  for (const symbol of symbols.all) if (isExported(context, symbol)) use(symbol);
  for (const name of [entryName(context), '_init', '_fini', ...(options.required ?? []).map(symbolName)]) {
    use(symbols.find(name));
  }

  for (let section = pending.pop(); section; section = pending.pop()) {
    if (section.allocated) for (const { symbol, addend } of section.relocations) use(symbol, addend);
    section.group?.members.forEach(keep);
    describers.get(section)?.forEach(keep);
  }

  context.chunks = chunks.filter((chunk) => (chunk instanceof InputSection ? chunk.live : usedPlaces.has(chunk)));
  for (const symbol of symbols.all) {
    const deadCommon = symbol.place instanceof CommonChunk && !usedPlaces.has(symbol.place);
    if (deadCommon) [symbol.state, symbol.place] = [SymbolState.Undefined, undefined];
    if (!symbol.defined && !usedSymbols.has(symbol)) symbol.listed = false;
  }
}
