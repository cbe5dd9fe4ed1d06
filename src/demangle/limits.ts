/** Names come from files that we don't trust, so the stack, time and memory that one can take are bounded. */

export const LONGEST_NAME = 2 ** 16;

/** How deep the productions of a name may nest. */
export const DEEPEST_NAME = 256;

/** A substitution puts one subtree under another, so the tree can be deeper than the name that spells it. */
export const DEEPEST_TREE = 2 * DEEPEST_NAME;

/** Each substitution can double the text, so a short name could otherwise fill the memory. */
export function longestOutput(name: string): number {
  return Math.min(256 * name.length, 2 ** 20);
}

/**
 * Thrown for a name that is not valid or is past a limit. It is not an `Error`, since a stack trace is slow to make.
 */
export const REFUSED = Symbol('The name cannot be demangled.');

export function refuse(): never {
  throw REFUSED;
}
