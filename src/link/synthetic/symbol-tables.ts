import { Sink } from '../../core/bytes/sink.js';
import { RecordSize, SectionFlag, SectionType, SymbolType } from '../../elf/constants.js';
import { writeSymbol } from '../../elf/write-records.js';
import type { LinkContext } from '../context.js';
import type { ObjectFile } from '../input/object-file.js';
import { Chunk } from '../layout/chunk.js';
import type { LinkSymbol } from '../resolve/symbol.js';

/** A SHT_STRTAB in the order of addition. */
export class StringsChunk extends Chunk {
  private readonly strings = new Sink(1024);

  constructor(name: string, flags = 0) {
    super({ name, type: SectionType.Strtab, flags, alignment: 1 });
    this.strings.u8(0);
    this.size = 1;
  }

  /** Returns the offset of a byte string. */
  add(name: string): number {
    if (name === '') return 0;
    const offset = this.size;
    this.strings.text(name);
    this.strings.u8(0);
    this.size = this.strings.length;
    return offset;
  }

  write(image: Sink): void {
    image.append(this.strings.view());
  }
}

export interface NamedSymbol {
  readonly symbol: LinkSymbol;
  readonly nameOffset: number;
}

/** .symtab, or .dynsym if its names are loaded. `entries` has the local symbols first, and not the null one. */
export class SymbolsChunk extends Chunk {
  constructor(
    private readonly entries: readonly NamedSymbol[],
    names: StringsChunk,
  ) {
    const [name, type] = names.flags ? ['.dynsym', SectionType.Dynsym] : ['.symtab', SectionType.Symtab];
    super({ name, type, flags: names.flags, alignment: 8, entrySize: RecordSize.Symbol });
    this.size = (entries.length + 1) * RecordSize.Symbol;
    this.link = names;
    this.info = entries.findLastIndex(({ symbol }) => symbol.local) + 2;
  }

  write(image: Sink): void {
    image.length += RecordSize.Symbol;
    for (const { symbol, nameOffset } of this.entries) writeSymbol(image, symbol.record(nameOffset));
  }
}

/** .symtab and .strtab. Each object's local symbols stay together, behind the STT_FILE symbol that names them. */
export function makeSymbolTable({ objects, symbols, options }: LinkContext): [SymbolsChunk, StringsChunk] {
  const names = new StringsChunk('.strtab');
  const locals = new Map<ObjectFile | undefined, NamedSymbol[]>();
  const globals: NamedSymbol[] = [];

  function list(symbol: LinkSymbol): void {
    if (symbol.local && !locals.has(symbol.file)) locals.set(symbol.file, []);
    (symbol.local ? locals.get(symbol.file) : globals)?.push({ symbol, nameOffset: names.add(symbol.name) });
  }

  function isWanted({ name, type, section, defined, live }: LinkSymbol): boolean {
    if (!defined || !live || type === SymbolType.Section) return false;
    // The assembler keeps the temporary labels of mergeable sections only for the linker's sake.
    const dropTemporary = options.discardLocals === 'temporary' || (section?.flags ?? 0) & SectionFlag.Merge;
    return !(dropTemporary && name.startsWith('.L'));
  }

  for (const object of options.discardLocals === 'all' ? [] : objects) {
    object.symbols.slice(1, object.firstGlobal).filter(isWanted).forEach(list);
  }
  for (const symbol of symbols.all) if (symbol.listed && symbol.live) list(symbol);
  const entries: NamedSymbol[] = [];
  for (const own of locals.values()) for (const entry of own) entries.push(entry);
  return [new SymbolsChunk(entries.concat(globals), names), names];
}
