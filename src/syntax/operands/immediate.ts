/** Operands that are numbers. */

import { fitsIn } from '../../codec/constants.js';
import type { LiteralSlot } from '../../codec/operands/immediate.js';
import { SourceModifier } from '../../codec/operands/source-modifiers.js';
import type { Sink } from '../../core/bytes/sink.js';
import { Char } from '../../core/text/chars.js';
import type { Scanner } from '../../core/text/scanner.js';
import { NO_LABEL, Parsed } from '../../expr/reader.js';
import type { Field } from '../../isa/formats/field.js';
import { mayBeFloat } from '../parse/operand-reader.js';
import type { Parser } from '../parse/parser.js';
import { WrittenKind } from '../parse/written-operand.js';
import type { OperandSyntax } from '../slot-syntax.js';
import { Forced } from '../text-draft.js';
import { ConstantBits, Conversion, printLiteral, printLiteralByValue } from './constants.js';
import { optional } from './fixed.js';

const OPERATORS = [...'+-*%&|^~!<>='].map((char) => char.charCodeAt(0));

export type Radix = (value: number, out: Sink) => void;

export const decimal: Radix = (value, out) => out.decimal(value);

export const hexadecimal: Radix = (value, out) => {
  out.text(value < 0 ? '-0x' : '0x');
  out.hex(Math.abs(value));
};

/** Small numbers are counts, and large ones are most likely bit patterns. */
export const smallDecimal: Radix = (value, out) => (value <= 64 ? decimal : hexadecimal)(value, out);

export interface IntegerOptions {
  readonly min?: number;
  readonly max?: number;
  readonly radix?: Radix;
  /** It prints with a sign. */
  readonly signed?: boolean;
}

export const SIMM16: IntegerOptions = { min: -0x8000, max: 0xffff };

/** Reads an integer into `field`. It takes what the field holds unless `min` or `max` says otherwise. */
export function parseInto(
  parser: Parser,
  field: Field,
  { min = 0, max = field.max }: IntegerOptions,
  what: string,
): boolean {
  const value = parser.integerIn(min, max, what);
  field.set(parser.words, value);
  return !Number.isNaN(value);
}

/** A register's name would otherwise be taken for a symbol. */
const expectNumber = (parser: Parser): boolean =>
  !parser.operands.isRegisterNext() || parser.fail(parser.here(), 'this operand must be a number');

export function integer(field: Field, options: IntegerOptions, what = 'immediate'): OperandSyntax {
  const { radix = decimal, signed } = options;
  return {
    parse: (parser) => expectNumber(parser) && parseInto(parser, field, options, what),
    print: ({ words }, out) => radix(signed ? field.getSigned(words) : field.get(words) >>> 0, out),
  };
}

/** An exit code, which is left out at zero. */
export const exitCode = (field: Field): OperandSyntax => ({
  ...optional(integer(field, {})),
  separator: '',
  print: ({ words }, out) => out.text(field.get(words) === 0 ? '' : ` ${field.get(words)}`),
});

/** Whether the expression from `start` to the scanner has no operator, outside quotes. */
function isOneName({ bytes, pos }: Scanner, start: number): boolean {
  for (let at = start; at < pos && bytes[at] !== Char.Quote && bytes[at] !== Char.Slash; at++) {
    if (OPERATORS.includes(bytes[at])) return false;
  }
  return true;
}

/** LLVM cuts these down to their field in silence. Sources may rely on that, so it is only a warning. */
export function truncated(field: Field, radix: Radix): OperandSyntax {
  const operand = integer(field, { radix });
  return {
    ...operand,
    parse(parser) {
      const at = parser.here();
      if (mayBeFloat(parser.scanner)) return parser.fail(at, 'this operand must be an integer');
      const value = expectNumber(parser) ? parser.integer() : Number.NaN;
      if (value > field.max || value < -(field.max + 1) / 2) parser.warn(at, `the value is cut to ${field.width} bits`);
      field.set(parser.words, value);
      return !Number.isNaN(value);
    },
  };
}

/** A label, or a number of words from the next instruction. */
export function branchTarget(field: Field): OperandSyntax {
  return {
    parse(parser) {
      if (!expectNumber(parser)) return false;
      const { expressions, scanner } = parser;
      const at = scanner.pos;
      parser.label = expressions.readLabel?.(scanner) ?? NO_LABEL;
      if (parser.label !== NO_LABEL) return parser.defer(at, 'branch', undefined);
      const parsed = parser.expression();
      if (parsed === Parsed.Failed) return parser.fail(expressions.failureAt, expressions.failure);
      if (parsed === Parsed.Deferred) {
        return isOneName(scanner, at)
          ? parser.defer(at, 'branch', expressions.deferred)
          : parser.fail(at, 'a branch takes one label, or a number that is known here');
      }
      field.set(parser.words, expressions.lo);
      return (
        fitsIn(16, expressions.lo, expressions.hi) || parser.fail(at, 'the offset of a branch must fit in 16 bits')
      );
    },
    print: (draft, out) => (draft.printDeferred ? draft.printDeferred() : out.decimal(field.get(draft.words))),
  };
}

/** A constant that always follows the instruction, such as the addend of `v_fmaak_f32`. */
export function literal(slot: LiteralSlot): OperandSyntax {
  const { valueType, type, size } = slot;
  const constant = new ConstantBits();
  return {
    parse(parser, index) {
      const value = parser.operand(index);
      if (value === undefined) return false;
      const { start, kind } = value;
      if (kind === WrittenKind.Deferred && valueType === 'f32') return parser.defer(start, 'literal32', value.deferred);
      const isNumber =
        (kind === WrittenKind.Integer || kind === WrittenKind.Float) && value.modifiers === SourceModifier.None;
      if (!isNumber || !constant.convert(value, type, Conversion.AsLiteral)) {
        return parser.fail(start, slot);
      }
      parser.draft.forced = value.forced === Forced.Literal64 && size === 2 ? value.forced : Forced.No;
      return parser.setLiteral(start, size, constant.lo, size === 2 ? constant.hi : 0);
    },
    print: (draft, out) =>
      type.isFloat ? printLiteral(draft, type, true, out) : printLiteralByValue(draft, type, out),
  };
}
