import { readable } from '../../core/text/text.js';
import { IrError } from '../module.js';
import { formatType, type Type } from '../types.js';

const MOST_QUOTED = 120;

/** A byte string from the input, as a message shows it. */
export const quote = (text: string): string =>
  `'${readable(text.slice(0, MOST_QUOTED))}${text.length > MOST_QUOTED ? '...' : ''}'`;

export const quoteType = (type: Type): string => quote(formatType(type));

export const unsupported = (what: string, position: number): IrError =>
  new IrError(`${what} is not supported`, position);

/** `wanted` is a type, or a phrase such as "an integer". */
export const typeError = (what: string, wanted: Type | string, found: Type, position: number): IrError =>
  new IrError(
    `${what} must be ${typeof wanted === 'string' ? wanted : quoteType(wanted)}, but it is ${quoteType(found)}`,
    position,
  );
