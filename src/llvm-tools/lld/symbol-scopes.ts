/** Applies a version script. A whole name beats a wildcard, and a wildcard beats a lone `*`. */
import { printable } from '../../core/diagnostics.js';
import { readable } from '../../core/text/text.js';
import { demangle } from '../../demangle/demangle.js';
import { LinkError } from '../../link/errors.js';
import { globPattern } from '../glob.js';
import type { SymbolPattern } from './version-script.js';

export interface ScopeOptions {
  /** The script may name a symbol that nothing defines. */
  readonly allowsUndefined: boolean;
  readonly warn: (message: string) => void;
}

type Scopes = Map<string, SymbolPattern['scope']>;

/** Gives the spelling that a pattern is matched with. Few scripts need any name demangled. */
type Spell = (name: string, pattern: SymbolPattern) => string;

function indexBy(names: readonly string[], keyOf: (name: string) => string): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const name of names) index.set(keyOf(name), [...(index.get(keyOf(name)) ?? []), name]);
  return index;
}

/** If a local and a global pattern both name a symbol, the local one wins. */
function assignExact(
  patterns: readonly SymbolPattern[],
  names: readonly string[],
  spell: Spell,
  options: ScopeOptions,
): Scopes {
  const scopes: Scopes = new Map();
  const indices = new Map<boolean, Map<string, string[]>>();
  const errors: string[] = [];
  for (const pattern of patterns.toSorted((a, b) => Number(a.scope === 'global') - Number(b.scope === 'global'))) {
    const { scope, text, isDemangled } = pattern;
    const index = indices.get(isDemangled) ?? indexBy(names, (name) => spell(name, pattern));
    indices.set(isDemangled, index);
    const shown = printable(readable(text));
    if (!index.has(text) && !options.allowsUndefined) {
      errors.push(`version script assignment of '${scope}' to symbol '${shown}' failed: symbol not defined`);
    }
    for (const name of index.get(text) ?? []) {
      if (!scopes.has(name)) scopes.set(name, scope);
      else if (scopes.get(name) !== scope)
        options.warn(`attempt to reassign symbol '${shown}' of VER_NDX_LOCAL to VER_NDX_GLOBAL`);
    }
  }
  if (errors.length > 0) throw new LinkError(errors);
  return scopes;
}

/** Those of the defined `names` that the script makes local. Of two wildcards, the global one wins. */
export function localSymbols(
  patterns: readonly SymbolPattern[],
  names: readonly string[],
  options: ScopeOptions,
): string[] {
  const demangled = new Map(
    patterns.some(({ isDemangled }) => isDemangled) ? names.map((name) => [name, demangle(name)]) : [],
  );
  const spell: Spell = (name, { isDemangled }) => (isDemangled && demangled.get(name)) || name;
  const exact = assignExact(
    patterns.filter(({ isGlob }) => !isGlob),
    names,
    spell,
    options,
  );

  const rank = ({ text, scope }: SymbolPattern): number => 2 * Number(text === '*') + Number(scope === 'local');
  const globs = patterns
    .filter(({ isGlob }) => isGlob)
    .toSorted((a, b) => rank(a) - rank(b))
    .map((pattern) => ({ ...pattern, expression: globPattern(pattern.text) }));
  if (new Set(globs.filter(({ text }) => text === '*').map(({ scope }) => scope)).size > 1) {
    options.warn("wildcard pattern '*' is used for both 'local' and 'global' scopes in version script");
  }
  const scopeOf = (name: string) =>
    exact.get(name) ?? globs.find((glob) => glob.expression.test(spell(name, glob)))?.scope;
  return names.filter((name) => scopeOf(name) === 'local');
}
