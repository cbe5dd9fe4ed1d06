import { SymbolType, Visibility } from '../../elf/constants.js';
import type { LinkContext } from '../context.js';
import { isReservedName } from './linker-symbols.js';
import { type LinkSymbol, SymbolState } from './symbol.js';

export const isExported = ({ shared, positionIndependent, options }: LinkContext, symbol: LinkSymbol): boolean =>
  symbol.defined && !symbol.local && (shared || (positionIndependent && options.exportDynamic === true));

/** Comes before garbage is collected, since a local symbol keeps nothing alive. */
export function localizeSymbols({ symbols, options }: LinkContext): void {
  if (!options.chooseLocal) return;
  const candidates = symbols.all.filter(
    ({ defined, state, name }) => defined || state === SymbolState.Lazy || isReservedName(name),
  );
  for (const name of options.chooseLocal(candidates.map(({ name }) => name))) symbols.intern(name).localized = true;
}

/** Decides which symbols the loader sees, and which of them it may bind elsewhere. */
export function exportSymbols(context: LinkContext): void {
  const { symbolic } = context.options;
  for (const symbol of context.symbols.all) {
    if (!symbol.listed) continue;
    const bound = symbolic === 'all' || (symbolic === 'functions' && symbol.type === SymbolType.Func);
    const isDefault = symbol.visibility === Visibility.Default && !symbol.local;
    symbol.preemptible = context.shared && isDefault && !(symbol.defined && bound);
    symbol.dynamic = symbol.preemptible || isExported(context, symbol);
  }
}
