/** Symbols that the linker defines where objects refer to them and none defines them. */
import { Binding, SectionFlag, SectionType, SymbolType, Visibility } from '../../elf/constants.js';
import type { LinkContext } from '../context.js';
import type { SymbolBase } from '../layout/chunk.js';
import type { Layout } from '../layout/lay-out.js';
import type { OutputSection } from '../layout/output-section.js';
import { type LinkSymbol, SymbolState } from './symbol.js';

type Finder = (loaded: readonly OutputSection[]) => OutputSection | undefined;

interface Rule {
  /** Where it finds no section, the symbol is at the ELF header. */
  readonly find: Finder;
  readonly atEnd: boolean;
  readonly visibility: Visibility;
}

const named =
  (name: string): Finder =>
  (loaded) =>
    loaded.find((section) => section.name === name);
const header: Finder = () => undefined;
const last: Finder = (loaded) => loaded.at(-1);
const lastReadOnly: Finder = (loaded) => loaded.findLast(({ flags }) => !(flags & SectionFlag.Write));
const lastWithData: Finder = (loaded) => loaded.findLast(({ type }) => type !== SectionType.Nobits);

const start = (find: Finder, visibility = Visibility.Hidden): Rule => ({ find, atEnd: false, visibility });
const end = (find: Finder, visibility = Visibility.Hidden): Rule => ({ find, atEnd: true, visibility });

export const GOT_SYMBOL = '_GLOBAL_OFFSET_TABLE_';

const RULES = Object.entries({
  [GOT_SYMBOL]: start(named('.got')),
  __ehdr_start: start(header),
  __executable_start: start(header),
  __dso_handle: start(header),
  __bss_start: start(named('.bss'), Visibility.Default),
  end: end(last, Visibility.Default),
  _end: end(last, Visibility.Default),
  etext: end(lastReadOnly, Visibility.Default),
  _etext: end(lastReadOnly, Visibility.Default),
  edata: end(lastWithData, Visibility.Default),
  _edata: end(lastWithData, Visibility.Default),
  __preinit_array_start: start(named('.preinit_array')),
  __preinit_array_end: end(named('.preinit_array')),
  __init_array_start: start(named('.init_array')),
  __init_array_end: end(named('.init_array')),
  __fini_array_start: start(named('.fini_array')),
  __fini_array_end: end(named('.fini_array')),
});

/** Whether the linker defines a symbol of this name, whatever sections there are. */
export const isReservedName = (name: string): boolean => RULES.some(([reserved]) => reserved === name);

/** The start or the end of an output section, which exists only after the symbols are settled. */
export class Boundary implements SymbolBase {
  /** A symbol at the ELF header still needs a section, or it would be absolute. */
  outputIndex = 1;
  private address = 0;

  constructor(private readonly rule: Rule) {}

  locate({ sections, base }: Layout): void {
    const section = this.rule.find(sections.filter(({ allocated }) => allocated));
    this.address = section ? section.address + (this.rule.atEnd ? section.size : 0) : base;
    this.outputIndex = section?.index ?? this.outputIndex;
  }

  addressOf(offset: number): number {
    return this.address + offset;
  }
}

function define(symbol: LinkSymbol | undefined, rule: Rule, boundaries: Boundary[]): void {
  if (!symbol || symbol.defined) return;
  const boundary = new Boundary(rule);
  boundaries.push(boundary);
  symbol.state = SymbolState.Defined;
  symbol.file = undefined;
  symbol.binding = Binding.Global;
  symbol.type = SymbolType.NoType;
  symbol.place = boundary;
  symbol.listed = true;
  symbol.restrictVisibility(rule.visibility);
}

export function defineLinkerSymbols({ symbols, chunks, positionIndependent }: LinkContext): Boundary[] {
  const boundaries: Boundary[] = [];
  for (const [name, rule] of RULES) define(symbols.find(name), rule, boundaries);
  if (positionIndependent) define(symbols.intern('_DYNAMIC'), start(named('.dynamic')), boundaries);
  // A section whose name could be part of a C identifier has both ends named.
  for (const { name } of chunks) {
    if (name.startsWith('.') || !/^[A-Za-z_]\w*$/.test(name)) continue;
    define(symbols.find(`__start_${name}`), start(named(name), Visibility.Protected), boundaries);
    define(symbols.find(`__stop_${name}`), end(named(name), Visibility.Protected), boundaries);
  }
  return boundaries;
}
