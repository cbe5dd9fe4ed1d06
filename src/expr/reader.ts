import type { Scanner } from '../core/text/scanner.js';

/** What an expression turned out to be. */
export enum Parsed {
  /** `failure` and `failureAt` say why. */
  Failed,
  /** The value is in `lo` and `hi`. */
  Constant,
  /** It needs a symbol that has no value yet; the expression is in `deferred`. */
  Deferred,
}

export const NO_LABEL = -1;

/** Registers that have been given a name. */
export interface RegisterName {
  readonly file: 's' | 'v' | 'a' | 'ttmp' | 'vcc' | 'exec';
  readonly first: number;
  /** `wave` is a lane mask: one register in a wave of 32 lanes, and two in one of 64. */
  readonly count: number | 'wave';
}

export interface RegisterNames {
  /** By the last scanned word. */
  find(scanner: Scanner): RegisterName | undefined;
}

/**
 * The expression parser as instruction operands see it. Results are left in fields, so that a constant
 * allocates nothing. The codec never looks inside a `Deferred`: it hands it back in a fixup.
 */
export interface ExpressionReader<Deferred> {
  /** The halves of a 64-bit value, each an int32. */
  readonly lo: number;
  readonly hi: number;
  readonly deferred: Deferred | undefined;
  readonly failure: string;
  /** An offset into the scanner's bytes. */
  readonly failureAt: number;
  readonly registerNames?: RegisterNames;
  read(scanner: Scanner): Parsed;
  /** One operand with its unary operators, for `|x|`, where a bar must not be taken for an operator. */
  readPrimary(scanner: Scanner): Parsed;
  /** Consumes a branch's target if it is a label that the reader knows by an ID. Otherwise `NO_LABEL`. */
  readLabel?(scanner: Scanner): number;
}
