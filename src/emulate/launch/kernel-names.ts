/** Finds the kernel that a person means by a name. */
import { demangle, demangleFunction } from '../../demangle/demangle.js';

const NAMES_SHOWN = 8;

/** A C++ kernel goes by its demangled name too, without its parameters, and then without its template arguments. */
function goesBy(mangled: string, wanted: string): boolean {
  const name = demangleFunction(mangled)?.name;
  if (name === undefined) return false;
  if (wanted.endsWith(')')) return [wanted, `void ${wanted}`].includes(demangle(mangled));
  return name === wanted || (name.endsWith('>') && name.startsWith(`${wanted}<`));
}

/** Those with exactly that name, or else those that go by it. With no name, all of them. */
export function kernelsCalled<T extends { readonly name: string }>(
  kernels: readonly T[],
  wanted: string | undefined,
): readonly T[] {
  if (wanted === undefined) return kernels;
  const exact = kernels.filter(({ name }) => name === wanted);
  return exact.length > 0 ? exact : kernels.filter(({ name }) => goesBy(name, wanted));
}

/** Why `matches`, which are not just one name, do not tell which of `all` is meant. */
export function explainChoice(wanted: string | undefined, matches: readonly string[], all: readonly string[]): string {
  if (all.length === 0) return 'it has no kernels';
  const list = (names: readonly string[]) =>
    names.slice(0, NAMES_SHOWN).join(', ') +
    (names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '');
  if (wanted === undefined) return `say which kernel to run; it has ${list(all)}`;
  if (matches.length > 0) return `several kernels are called '${wanted}': ${list(matches)}`;
  const near = all.filter((name) => name.includes(wanted));
  return `there is no kernel '${wanted}'; it has ${list([...new Set([...near, ...all])])}`;
}
