import { SymbolType, Visibility } from '../../elf/constants.js';
import type { LinkContext } from '../context.js';
import type { LinkSymbol } from './symbol.js';

export const isExported = ({ shared, positionIndependent, options }: LinkContext, symbol: LinkSymbol): boolean =>
  symbol.defined && !symbol.local && (shared || (positionIndependent && options.exportDynamic === true));

/** Decides which symbols the loader sees, and which of them it may bind elsewhere. */
export function exportSymbols(context: LinkContext): void {
  const { symbolic } = context.options;
  for (const symbol of context.symbols.all) {
    if (!symbol.listed) continue;
    const bound = symbolic === 'all' || (symbolic === 'functions' && symbol.type === SymbolType.Func);
    symbol.preemptible = context.shared && symbol.visibility === Visibility.Default && !(symbol.defined && bound);
    symbol.dynamic = symbol.preemptible || isExported(context, symbol);
  }
}
