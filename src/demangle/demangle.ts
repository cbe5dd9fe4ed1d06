/** C++ names in the Itanium ABI (section 5.1), shown as `llvm-cxxfilt` shows them. */
import { LONGEST_NAME, longestOutput, REFUSED } from './limits.js';
import { mangledName } from './parse/encodings.js';
import { Printer } from './print/printer.js';
import { is, type Node } from './tree.js';

function printed<T>(name: string, print: (printer: Printer, root: Node) => T): T | undefined {
  if (!name.startsWith('_Z') || name.length > LONGEST_NAME) return undefined;
  try {
    return print(new Printer(longestOutput(name)), mangledName(name));
  } catch (error) {
    if (error === REFUSED) return undefined;
    throw error;
  }
}

/** A name that is not mangled, is not valid, or would grow past the limits comes back as it is. */
export const demangle = (name: string): string => printed(name, (printer, root) => printer.symbol(root)) ?? name;

export interface DemangledFunction {
  /** With its scopes and template arguments. */
  readonly name: string;
  /** The type of each, with packs expanded. */
  readonly parameters: readonly string[];
}

/** Undefined unless `name` is the mangled name of a function. */
export const demangleFunction = (name: string): DemangledFunction | undefined =>
  printed(name, (printer, root) => {
    const encoding = is(root, 'suffixed-name') ? root.encoding : root;
    if (!is(encoding, 'function')) return undefined;
    const types = (node: Node) => (is(node, 'pack-expansion') ? printer.expand(node.pattern) : printer.print(node));
    return { name: printer.print(encoding.name), parameters: encoding.parameters.flatMap(types) };
  });
