import { NameTable } from '../../core/name-table.js';
import type { Scanner } from '../../core/scanner.js';
import { SymbolType } from '../../elf/constants.js';
import { type Expression, forEachSymbol } from '../../expr/expression.js';
import { AsmSymbol, SymbolKind } from '../../expr/symbol.js';
import type { Section } from '../layout/section.js';
import type { Location } from './source.js';

/** The nearest definitions of a numbered label such as `1:`. */
interface NumberedLabel {
  behind?: AsmSymbol;
  ahead?: { readonly symbol: AsmSymbol; readonly usedAt: Location };
}

export class SymbolTable {
  private readonly table = new NameTable<AsmSymbol>();
  private readonly numbered = new Map<number, NumberedLabel>();
  /** Every symbol that may get an entry in the object. */
  private readonly registered: AsmSymbol[] = [];
  private lastOrder = 0;
  private readonly temporaryCounts = new Map<string, number>();

  /** How many names it has. */
  get size(): number {
    return this.table.values.length;
  }

  /** The symbol that the last scanned word names. */
  find(scanner: Scanner): AsmSymbol | undefined {
    return this.table.find(scanner);
  }

  get(name: string): AsmSymbol | undefined {
    return this.table.get(name);
  }

  /** Creates the symbol if need be. A name keeps its `AsmSymbol` for good, so it may be cached. */
  named(name: string): AsmSymbol {
    let symbol = this.table.get(name);
    if (!symbol) {
      symbol = new AsmSymbol(name);
      this.table.set(name, symbol);
    }
    return symbol;
  }

  /** `named` for the last scanned word. */
  namedByWord(scanner: Scanner): AsmSymbol {
    let symbol = this.table.find(scanner);
    if (!symbol) {
      symbol = new AsmSymbol(scanner.wordText());
      this.table.addWord(scanner, symbol.name, symbol);
    }
    return symbol;
  }

  /** A constant that the source can read, but that has no entry in the object until the source assigns it. */
  predefine(name: string, value: number): AsmSymbol {
    const symbol = this.named(name);
    symbol.assignConstant(value, value >> 31);
    symbol.redefinable = true;
    return symbol;
  }

  /** A section's name stands for its start, unless the source has defined the name. */
  adoptSection(section: Section): void {
    const known = this.table.get(section.name);
    if (known?.kind === SymbolKind.Undefined) {
      section.symbol = known;
      known.type = SymbolType.Section;
      section.place(known);
    } else if (!known) {
      this.table.set(section.name, section.symbol);
    }
    this.register(section.symbol);
  }

  /** A new symbol such as `.Ltmp0`. */
  temporary(stem = 'tmp'): AsmSymbol {
    let count = this.temporaryCounts.get(stem) ?? 0;
    while (this.table.get(`.L${stem}${count}`)) count++;
    this.temporaryCounts.set(stem, count + 1);
    return new AsmSymbol(`.L${stem}${count}`);
  }

  /** Calls for an entry in the object, whose symbols are in the order of their first call. */
  register(symbol: AsmSymbol): void {
    if (symbol.order === 0) this.registerLast(symbol);
  }

  /** Each assignment moves a symbol to the end. */
  registerLast(symbol: AsmSymbol): void {
    if (symbol.order === 0) this.registered.push(symbol);
    symbol.order = ++this.lastOrder;
  }

  registerUses(expression: Expression): void {
    forEachSymbol(expression, (symbol) => this.register(symbol));
  }

  inOrder(): AsmSymbol[] {
    return this.registered.sort((a, b) => a.order - b.order);
  }

  /** The symbol for a definition such as `1:`. */
  defineNumbered(label: number): AsmSymbol {
    const behind = this.numbered.get(label)?.ahead?.symbol ?? this.temporary();
    this.numbered.set(label, { behind });
    return behind;
  }

  numberedBehind(label: number): AsmSymbol | undefined {
    return this.numbered.get(label)?.behind;
  }

  numberedAhead(label: number, usedAt: Location): AsmSymbol {
    const entry = this.numbered.get(label) ?? {};
    this.numbered.set(label, entry);
    entry.ahead ??= { symbol: this.temporary(), usedAt };
    return entry.ahead.symbol;
  }

  /** The uses such as `1f` that no label followed. */
  unmetNumbered(): Location[] {
    return [...this.numbered.values()].flatMap(({ ahead }) =>
      ahead?.symbol.kind === SymbolKind.Undefined ? [ahead.usedAt] : [],
    );
  }
}
