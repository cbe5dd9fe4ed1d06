/** What the readers refuse. The limits on nesting let the readers and the compiler recurse over types and constants. */
import { IrError } from './module.js';

export const MOST_FILE_BYTES = 128 * 2 ** 20;
/** Of one function. */
export const MOST_INSTRUCTIONS = 2_000_000;
/** Of types, of constants and of metadata that is written inside other metadata. */
export const MOST_NESTING = 200;
export const MOST_INTEGER_BITS = 4096;
export const MOST_VECTOR_ELEMENTS = 4096;
/** Of one record of bitcode, such as that of a constant array. */
export const MOST_OPERANDS = 2 ** 24;
/** Sizes and offsets are then exact as numbers. */
export const MOST_TYPE_BYTES = 2 ** 48;
/** These two are LLVM's own. */
export const MOST_ALIGNMENT = 2 ** 32;
export const MOST_ADDRESS_SPACE = 2 ** 24 - 1;

export const nestingError = (what: string, position: number): IrError =>
  new IrError(`${what} are nested more than ${MOST_NESTING} deep`, position);
