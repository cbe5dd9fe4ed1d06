import { printable } from '../core/diagnostics.js';
import { InputError } from '../core/errors.js';

/** A set in brackets, an escaped character, or any other. */
const PART = /\[([!^]?)(\]?[^\]]*)\]|\\?./gs;

const literal = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;

export const isGlob = (text: string): boolean => /[*?[]/.test(text);

/** `*`, `?`, `[a-z]` and `[!a-z]` as a shell has them. */
export function globPattern(glob: string): RegExp {
  const refuse = (cause: string): never => {
    throw new InputError(printable(`invalid glob pattern '${glob}': ${cause}`));
  };
  const range = (_: string, first: string, last = first): string =>
    first <= last ? `${literal(first)}-${literal(last)}` : refuse('a range ends before it starts');
  const runs = [''];
  for (const [part, negation, set] of glob.matchAll(PART)) {
    if (part === '*') runs.push('');
    else if (part === '[') refuse("a '[' is not closed");
    else if (set === undefined) runs[runs.length - 1] += part === '?' ? '.' : literal(part.slice(-1));
    else runs[runs.length - 1] += `[${negation && '^'}${set.replace(/(.)(?:-(.))?/gs, range)}]`;
  }
  if (runs.length === 1) return new RegExp(`^${runs[0]}$`, 's');
  // The first match of a run between stars is as good as any. A lookahead keeps it, so nothing backtracks.
  const inner = runs.slice(1, -1).map((run, index) => `(?=(.*?${run}))(?:\\${index + 1})`);
  return new RegExp(`^${runs[0]}${inner.join('')}.*${runs.at(-1)}$`, 's');
}
