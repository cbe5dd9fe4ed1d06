import { Binding, SectionFlag, SectionIndex, SectionType } from '../../elf/constants.js';
import type { ElfSymbol } from '../../elf/file.js';
import type { LinkContext } from '../context.js';
import { type InputSection, isValidAlignment } from '../input/input-section.js';
import type { ObjectFile } from '../input/object-file.js';
import { type Chunk, ZeroChunk } from '../layout/chunk.js';
import { LinkSymbol, SymbolState, symbolName } from './symbol.js';

export const entryName = ({ options }: LinkContext): string => symbolName(options.entry ?? '_start');

/**
 * Chooses the objects that take part and each name's definition. Any archive can satisfy a reference, wherever it
 * stands among the inputs; the order decides only between rival definitions.
 */
export function resolveSymbols(context: LinkContext, files: readonly ObjectFile[]): void {
  const resolver = new Resolver(context);
  for (const name of context.options.required ?? []) {
    const symbol = context.symbols.intern(symbolName(name));
    symbol.state = SymbolState.Undefined;
    symbol.referenced = true;
  }
  for (const file of files) {
    if (file.lazy) resolver.offer(file);
    else resolver.take(file);
  }
  const entry = context.symbols.find(entryName(context));
  if (entry?.state === SymbolState.Lazy && entry.file) resolver.take(entry.file);

  for (const object of context.objects) {
    object.readGroups();
    object.readRelocations();
    for (const section of object.sections) if (section) context.chunks.push(section);
  }
  context.errors.throwIfAny();
}

/** Gives each common symbol its own room, at the start of .bss. */
export function allocateCommons(context: LinkContext): void {
  const rooms: Chunk[] = [];
  for (const { symbols, entries } of context.objects) {
    if (!entries.some(({ sectionIndex }) => sectionIndex === SectionIndex.Common)) continue;
    for (const symbol of symbols) {
      if (symbol.state !== SymbolState.Common) continue;
      const flags = SectionFlag.Alloc | SectionFlag.Write;
      const room = new CommonChunk({ name: '.bss', type: SectionType.Nobits, flags, alignment: Number(symbol.value) });
      room.size = Number(symbol.size);
      rooms.push(room);
      symbol.state = SymbolState.Defined;
      symbol.place = room;
      symbol.value = 0;
    }
  }
  context.chunks = rooms.concat(context.chunks);
}

export class CommonChunk extends ZeroChunk {}

class Resolver {
  private readonly groupSignatures = new Set<string>();

  constructor(private readonly context: LinkContext) {}

  /** Records what an archive member could define, and takes it if one of those is already needed. */
  offer(file: ObjectFile): void {
    for (let index = file.firstGlobal; index < file.entries.length && !file.taken; index++) {
      const entry = file.entries[index];
      if (entry.sectionIndex === SectionIndex.Undef) continue;
      const symbol = this.context.symbols.intern(entry.name);
      if (symbol.state === SymbolState.Undefined && !symbol.weak) {
        this.take(file);
      } else if (symbol.state === SymbolState.New || symbol.state === SymbolState.Undefined) {
        symbol.state = SymbolState.Lazy;
        symbol.file = file;
      }
    }
  }

  /** Takes `file` and, depth first, the members that it needs. A chain of them can outgrow the call stack. */
  take(file: ObjectFile): void {
    const pending = [this.add(file)];
    while (pending.length > 0) {
      const needed = pending[pending.length - 1].next();
      if (needed.done) pending.pop();
      else if (!needed.value.taken) pending.push(this.add(needed.value));
    }
  }

  /** Enters the file's definitions, then its references. Yields each archive member that a reference needs. */
  private *add(file: ObjectFile): Generator<ObjectFile> {
    const { symbols, objects, options } = this.context;
    file.taken = true;
    objects.push(file);
    file.readSections(this.groupSignatures, options.strip !== undefined);

    const references: number[] = [];
    for (let index = 0; index < file.entries.length; index++) {
      const entry = file.entries[index];
      const global = index >= file.firstGlobal;
      const symbol = global ? symbols.intern(entry.name) : new LinkSymbol(entry.name);
      const section = entry.section && file.sections[entry.section.index];
      file.symbols.push(symbol);
      symbol.listed = true;
      symbol.restrictVisibility(entry.other & 3);
      if (entry.section && !section) this.discard(symbol, file, entry);
      else if (!global) symbol.assign(SymbolState.Defined, file, entry, section);
      else if (entry.sectionIndex === SectionIndex.Undef) references.push(index);
      else if (entry.sectionIndex === SectionIndex.Common) this.defineCommon(symbol, file, entry);
      else this.define(symbol, file, entry, section);
    }
    for (const index of references) {
      const member = this.refer(file.symbols[index], file, file.entries[index]);
      if (member) yield member;
    }
  }

  private refer(symbol: LinkSymbol, file: ObjectFile, entry: ElfSymbol): ObjectFile | undefined {
    const weak = entry.binding === Binding.Weak;
    const first = !symbol.referenced;
    symbol.referenced = true;
    if (symbol.state === SymbolState.New) {
      symbol.assign(SymbolState.Undefined, file, entry);
    } else if (symbol.state === SymbolState.Undefined) {
      // It stays weak only while every reference is.
      if (!weak || first) symbol.binding = entry.binding;
    } else if (symbol.state === SymbolState.Lazy) {
      if (!weak) return symbol.file;
      symbol.binding = Binding.Weak;
      symbol.type = entry.type;
    }
    return undefined;
  }

  /** The entry's section is left out, usually as a second copy of a group. */
  private discard(symbol: LinkSymbol, file: ObjectFile, entry: ElfSymbol): void {
    if (symbol.defined || symbol.state === SymbolState.Common) return;
    symbol.assign(SymbolState.Undefined, file, entry);
    symbol.discarded = true;
  }

  private define(symbol: LinkSymbol, file: ObjectFile, entry: ElfSymbol, section: InputSection | undefined): void {
    const { errors, options } = this.context;
    const weak = entry.binding === Binding.Weak;
    if (symbol.state === SymbolState.Common && weak) return;
    if (!symbol.defined || (symbol.binding !== Binding.Global && entry.binding === Binding.Global)) {
      symbol.assign(SymbolState.Defined, file, entry, section);
      return;
    }
    const sameConstant = !section && !symbol.place && symbol.value === entry.value;
    if (weak || symbol.weak || sameConstant || options.allowMultipleDefinition) return;
    errors.add(
      `the symbol '${symbol.displayName}' is defined twice`,
      `first at ${symbol.section?.describe(symbol.value) ?? symbol.file?.name}`,
      `again at ${section?.describe(entry.value) ?? file.name}`,
    );
  }

  private defineCommon(symbol: LinkSymbol, file: ObjectFile, entry: ElfSymbol): void {
    const alignment = Number(entry.value);
    if (!isValidAlignment(alignment)) {
      file.elf.fail(`common symbol '${symbol.displayName}' has the invalid alignment ${entry.value}`);
    }
    if (symbol.state === SymbolState.Common) {
      symbol.value = Math.max(Number(symbol.value), alignment);
      if (entry.size > symbol.size) [symbol.file, symbol.size] = [file, entry.size];
    } else if (!symbol.defined || symbol.weak) {
      symbol.assign(SymbolState.Common, file, entry);
    }
  }
}
