import { readable } from '../../core/text/text.js';
import { Binding, SectionIndex, SymbolType } from '../../elf/constants.js';
import type { Word64 } from '../../elf/records.js';
import type { ObjectGroup, ObjectSection, ObjectSymbol } from '../../elf/write-object.js';
import { type Evaluator, NoValue } from '../../expr/evaluate.js';
import { type AsmSymbol, SymbolKind } from '../../expr/symbol.js';
import type { Assembler } from '../assembler.js';
import { strongerType } from '../directives/symbols.js';

/** Decides which symbols the object lists, in what order, and with what values. */
export class SymbolEntries {
  readonly entries: ObjectSymbol[] = [];

  constructor(
    private readonly assembler: Assembler,
    private readonly evaluator: Evaluator,
    /** By section ID. */
    private readonly sections: readonly ObjectSection[],
    private readonly groups: ReadonlyMap<AsmSymbol, ObjectGroup>,
  ) {
    const others: [AsmSymbol, ObjectSymbol][] = [];
    for (const symbol of assembler.object.symbols.inOrder()) {
      const entry = this.isListed(symbol) ? this.describe(symbol) : undefined;
      if (entry?.binding === Binding.Local) symbol.entryIndex = this.entries.push(entry);
      else if (entry) others.push([symbol, entry]);
    }
    for (const [symbol, entry] of others) symbol.entryIndex = this.entries.push(entry);
  }

  private isListed(symbol: AsmSymbol): boolean {
    return (
      symbol.usedInRelocation || !(symbol.temporary || symbol.type === SymbolType.Section) || this.groups.has(symbol)
    );
  }

  /** Undefined for another name of an undefined symbol, whose uses go to that symbol. */
  private describe(symbol: AsmSymbol): ObjectSymbol | undefined {
    const value = this.evaluator.resolve(symbol);
    if (value instanceof NoValue)
      return this.fail(symbol, `cannot evaluate '${readable(symbol.name)}': ${value.reason}`);
    const { add: base, subtract } = value;
    if (subtract) {
      return this.fail(
        symbol,
        `'${readable(symbol.name)}' has no value, since the distance from '${readable(subtract.name)}' is not known`,
      );
    }
    if (base && base !== symbol && base.kind !== SymbolKind.Label) {
      if (base.kind !== SymbolKind.Common) return undefined;
      return this.fail(
        symbol,
        `'${readable(symbol.name)}' cannot stand for the common symbol '${readable(base.name)}', which has no address yet`,
      );
    }

    let home: ObjectSymbol['home'] = SectionIndex.Abs;
    let address: Word64 = value.constant;
    let binding = Binding.Local;
    if (base?.kind === SymbolKind.Label) {
      home = this.sections[base.section];
      const label = this.assembler.object.sections[base.section].addressOf(base);
      address = address === 0n ? label : address + BigInt(label);
    } else if (base?.kind === SymbolKind.Common) {
      home = base.section;
      address = base.commonAlignment;
      binding = Binding.Global;
    } else if (base) {
      // A name that only labels a group is defined in the group's own section.
      const group = symbol.usedInRelocation ? undefined : this.groups.get(symbol);
      home = group ?? SectionIndex.Undef;
      binding = group ? Binding.Local : Binding.Global;
    }
    return {
      name: symbol.type === SymbolType.Section ? '' : symbol.name,
      home,
      binding: symbol.binding ?? binding,
      type: base && base !== symbol ? strongerType(base.type, symbol.type) : symbol.type,
      other: symbol.visibility,
      value: address,
      size: this.sizeOf(symbol, base),
    };
  }

  /** An alias has the size of the nearest symbol along its chain that has one. */
  private sizeOf(symbol: AsmSymbol, base: AsmSymbol | undefined): Word64 {
    let sized = symbol;
    while (base && !sized.size && sized.expression?.kind === 'symbol') sized = sized.expression.symbol;
    const size = sized.size ?? base?.size;
    if (!size) return 0;
    return (
      this.evaluator.absolute(size) ??
      this.fail(symbol, `the size of '${readable(symbol.name)}' must be a number that this source alone decides`) ??
      0
    );
  }

  private fail(symbol: AsmSymbol, message: string): undefined {
    const { reporter, object } = this.assembler;
    reporter.error(message, object.assignedAt.get(symbol));
    return undefined;
  }
}
