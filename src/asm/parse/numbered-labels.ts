import { type AsmSymbol, SymbolKind } from '../../expr/symbol.js';
import type { Location } from './source.js';
import type { SymbolTable } from './symbols.js';

/** The nearest definitions of one number. */
interface Nearest {
  behind?: AsmSymbol;
  ahead?: { readonly symbol: AsmSymbol; readonly usedAt: Location };
}

/** Labels such as `1:`, which may be defined again and again. `1b` and `1f` name the nearest. */
export class NumberedLabels {
  private readonly byNumber = new Map<number, Nearest>();

  constructor(private readonly symbols: SymbolTable) {}

  define(label: number): AsmSymbol {
    const behind = this.byNumber.get(label)?.ahead?.symbol ?? this.symbols.temporary();
    this.byNumber.set(label, { behind });
    return behind;
  }

  behind(label: number): AsmSymbol | undefined {
    return this.byNumber.get(label)?.behind;
  }

  ahead(label: number, usedAt: Location): AsmSymbol {
    const entry = this.byNumber.get(label) ?? {};
    this.byNumber.set(label, entry);
    entry.ahead ??= { symbol: this.symbols.temporary(), usedAt };
    return entry.ahead.symbol;
  }

  /** The uses such as `1f` that no label followed. */
  unmet(): Location[] {
    return [...this.byNumber.values()].flatMap(({ ahead }) =>
      ahead?.symbol.kind === SymbolKind.Undefined ? [ahead.usedAt] : [],
    );
  }
}
