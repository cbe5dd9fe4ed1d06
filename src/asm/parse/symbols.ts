import { IntList } from '../../core/collections/int-list.js';
import { NameIndex, NO_NAME } from '../../core/text/name-index.js';
import type { Scanner } from '../../core/text/scanner.js';
import { SymbolType } from '../../elf/constants.js';
import { type Expression, forEachSymbol } from '../../expr/expression.js';
import { NO_LABEL } from '../../expr/reader.js';
import { AsmSymbol, SymbolKind, TEMPORARY_PREFIX } from '../../expr/symbol.js';
import type { Section } from '../layout/section.js';

/** The fields of a name's row, which say all there is to know of a compact label. */
enum Row {
  /** The index of its `AsmSymbol` in `objects`, plus one. With that, the other fields are out of date. */
  Object,
  /** The ID of the section where it is defined, plus one. */
  Section,
  Fragment,
  Offset,
  Order,
  Size,
}

/**
 * Most names only label a place that some branches go to. Such a _compact label_ is an ID and a row of integers, with no
 * object and no string. It gets its `AsmSymbol` when anything else asks for the name.
 */
export class SymbolTable {
  private readonly names = new NameIndex();
  private readonly rows = new IntList();
  private readonly objects: AsmSymbol[] = [];
  /** For each of `objects` that was a compact label: what the branches until then refer to. */
  private readonly firstReferences: (Expression | undefined)[] = [];
  /** Every symbol that may get an entry in the object. */
  private readonly registered: AsmSymbol[] = [];
  private lastOrder = 0;
  private readonly temporaryCounts = new Map<string, number>();

  /** How many names it has. */
  get size(): number {
    return this.names.size;
  }

  /** The symbol that the last scanned word names. */
  find(scanner: Scanner): AsmSymbol | undefined {
    const id = this.names.findWord(scanner);
    return id === NO_NAME ? undefined : this.symbolOf(id);
  }

  get(name: string): AsmSymbol | undefined {
    const id = this.names.find(name);
    return id === NO_NAME ? undefined : this.symbolOf(id);
  }

  /** Creates the symbol if need be. A name keeps its `AsmSymbol` for good, so it may be cached. */
  named(name: string): AsmSymbol {
    return this.get(name) ?? this.add(new AsmSymbol(name));
  }

  /** `named` for the last scanned word. */
  namedByWord(scanner: Scanner): AsmSymbol {
    return this.symbolOf(this.idOfWord(scanner));
  }

  /** The ID of the compact label that the last scanned word names, perhaps a new one. `NO_LABEL` for another symbol. */
  compactLabel(scanner: Scanner): number {
    const id = this.idOfWord(scanner);
    return this.rows.items[id * Row.Size + Row.Object] === 0 ? id : NO_LABEL;
  }

  /** Defines the last scanned word at the end of `section`, unless it has a definition or an `AsmSymbol`. */
  defineCompact(scanner: Scanner, section: Section): boolean {
    const id = this.compactLabel(scanner);
    const rows = this.rows.items;
    const row = id * Row.Size;
    if (id === NO_LABEL || rows[row + Row.Section] !== 0) return false;
    rows[row + Row.Section] = section.id + 1;
    rows[row + Row.Fragment] = section.fragments.length - 1;
    rows[row + Row.Offset] = section.data.length;
    this.registerCompact(id);
    return true;
  }

  /** As `register`. */
  registerCompact(id: number): void {
    const rows = this.rows.items;
    if (rows[id * Row.Size + Row.Order] === 0) rows[id * Row.Size + Row.Order] = ++this.lastOrder;
  }

  /** After layout. Negative unless the label is still compact, and so local, and lies in `section`. */
  compactAddress(id: number, section: Section): number {
    const rows = this.rows.items;
    const row = id * Row.Size;
    if (rows[row + Row.Object] !== 0 || rows[row + Row.Section] !== section.id + 1) return -1;
    return rows[row + Row.Offset] + section.fragments[rows[row + Row.Fragment]].shift;
  }

  /** What a use of the label meant while it was compact. If the name was assigned later, that is its first value. */
  firstReference(id: number): Expression {
    const symbol = this.symbolOf(id);
    return this.firstReferences[this.rows.items[id * Row.Size + Row.Object] - 1] ?? symbol.reference();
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
    const known = this.get(section.name);
    if (known?.kind === SymbolKind.Undefined) {
      section.symbol = known;
      known.type = SymbolType.Section;
      section.place(known);
    } else if (!known) {
      this.add(section.symbol);
    }
    this.register(section.symbol);
  }

  /** A new symbol such as `.Ltmp0`. */
  temporary(stem = 'tmp'): AsmSymbol {
    let count = this.temporaryCounts.get(stem) ?? 0;
    while (this.names.find(`.L${stem}${count}`) !== NO_NAME) count++;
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

  /** Leaves out the compact labels that are temporary, which no object lists. */
  inOrder(): AsmSymbol[] {
    for (let id = 0; id < this.size; id++) if (!this.names.startsWith(id, TEMPORARY_PREFIX)) this.symbolOf(id);
    return this.registered.sort((a, b) => a.order - b.order);
  }

  private idOfWord(scanner: Scanner): number {
    const id = this.names.findWord(scanner);
    if (id !== NO_NAME) return id;
    this.rows.extend(Row.Size);
    return this.names.addWord(scanner);
  }

  private add(symbol: AsmSymbol): AsmSymbol {
    this.names.add(symbol.name);
    return this.attach(this.rows.extend(Row.Size), symbol);
  }

  private symbolOf(id: number): AsmSymbol {
    const object = this.rows.items[id * Row.Size + Row.Object];
    return object === 0 ? this.attach(id * Row.Size, new AsmSymbol(this.names.nameOf(id))) : this.objects[object - 1];
  }

  /** Moves what the row says into the name's new symbol. */
  private attach(row: number, symbol: AsmSymbol): AsmSymbol {
    const rows = this.rows.items;
    const isDefined = rows[row + Row.Section] !== 0;
    rows[row + Row.Object] = this.objects.push(symbol);
    symbol.order = rows[row + Row.Order];
    if (symbol.order !== 0) this.registered.push(symbol);
    this.firstReferences.push(symbol.order === 0 ? undefined : symbol.reference());
    if (isDefined) {
      symbol.kind = SymbolKind.Label;
      symbol.section = rows[row + Row.Section] - 1;
      symbol.fragment = rows[row + Row.Fragment];
      symbol.offset = rows[row + Row.Offset];
    }
    return symbol;
  }
}
