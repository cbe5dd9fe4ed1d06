/** C++ names in the Itanium ABI (section 5.1), shown as `llvm-cxxfilt` shows them. */
import { LONGEST_NAME, longestOutput, REFUSED } from './limits.js';
import { mangledName } from './parse/encodings.js';
import { Printer } from './print/printer.js';

/** A name that is not mangled, is not valid, or would grow past the limits comes back as it is. */
export function demangle(name: string): string {
  if (!name.startsWith('_Z') || name.length > LONGEST_NAME) return name;
  try {
    return new Printer(longestOutput(name)).symbol(mangledName(name));
  } catch (error) {
    if (error === REFUSED) return name;
    throw error;
  }
}
