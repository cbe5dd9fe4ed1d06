/** Finds a kernel by the name that a user gave. */
import { readable } from '../../core/text/text.js';
import { demangle, demangleFunction } from '../../demangle/demangle.js';

const NAMES_SHOWN = 8;

/** A C++ kernel goes by its demangled name too, without its parameters, and then without its template arguments. */
function goesBy(mangled: string, wanted: string): boolean {
  const name = demangleFunction(mangled)?.name;
  if (name === undefined) return false;
  if (wanted.endsWith(')')) return [wanted, `void ${wanted}`].includes(demangle(mangled));
  return name === wanted || (name.endsWith('>') && name.startsWith(`${wanted}<`));
}

/**
 * Those with exactly that name, or else those that go by it. With no name, all of them. `listedName` gives a kernel's
 * name in the metadata, which need not be that of its symbol.
 */
export function kernelsCalled<T extends { readonly name: string }>(
  kernels: readonly T[],
  wanted: string | undefined,
  listedName: (kernel: T) => string | undefined,
): readonly T[] {
  if (wanted === undefined) return kernels;
  const called = (nameOf: (kernel: T) => string) => {
    const exact = kernels.filter((kernel) => nameOf(kernel) === wanted);
    return exact.length > 0 ? exact : kernels.filter((kernel) => goesBy(nameOf(kernel), wanted));
  };
  const bySymbol = called(({ name }) => name);
  return bySymbol.length > 0 ? bySymbol : called((kernel) => readable(listedName(kernel) ?? ''));
}

/** The message for a name that matches no kernel of `all`, or several. */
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
