import { leb128 } from '../../core/bytes/leb128.js';
import { Char, isDigit } from '../../core/text/chars.js';
import { byteString } from '../../core/text/text.js';
import { constant, type Expression } from '../../expr/expression.js';
import { scanInteger, scanReal } from '../../expr/literals.js';
import { wrap } from '../../expr/operators.js';
import { formatExpression } from '../../expr/print.js';
import type { Assembler } from '../assembler.js';
import type { Directive, DirectiveTable } from '../extension.js';
import { Fill, integerBytes, negativeCount, repeatPattern } from '../layout/tails.js';
import { quote } from '../output/listing.js';
import { readNamedFile } from './control.js';

const SIZE_NAMES: Record<number, string> = { 1: '.byte', 2: '.short', 4: '.long', 8: '.quad' };

function emitValue({ object, listing, input }: Assembler, value: Expression, size: number, at: number): void {
  object.value(value, size, value.kind === 'constant' ? undefined : input.locate(at));
  listing?.directive(SIZE_NAMES[size], formatExpression(value));
}

const RANGES = [0, 2 ** 8, 2 ** 16, 2 ** 24, 2 ** 32];

/** A constant may be signed or unsigned. */
const fits = (value: number, size: number): boolean =>
  size === 8 || (value >= -RANGES[size] / 2 && value < RANGES[size]);

export const tooWide = (value: bigint, bits: number): string => `the value ${value} does not fit in ${bits} bits`;

function readInteger(assembler: Assembler, size: number): void {
  const { parser, object, listing } = assembler;
  const { expressions } = parser;
  const at = parser.position();
  const deferred = parser.deferred();
  if (deferred) {
    emitValue(assembler, deferred, size, at);
    return;
  }
  if (!fits(expressions.toNumber(), size)) parser.fail(tooWide(expressions.toBigInt(), 8 * size), at);
  const { data } = object.section;
  if (size === 1) data.u8(expressions.lo);
  else if (size === 2) data.u16(expressions.lo);
  else data.u32(expressions.lo);
  if (size === 8) data.u32(expressions.hi);
  listing?.directive(SIZE_NAMES[size], String(expressions.toBigInt()));
}

const integers =
  (size: number): Directive =>
  (assembler) =>
    assembler.parser.list(() => readInteger(assembler, size));

function readOcta(assembler: Assembler): void {
  const { parser, scanner } = assembler;
  const at = parser.position();
  const value = isDigit(scanner.peek()) ? scanInteger(scanner) : '.octa takes unsigned integers, not expressions';
  if (typeof value === 'string' || value >> 128n) {
    parser.fail(typeof value === 'string' ? value : tooWide(value, 128), at);
  } else {
    for (const half of [value, value >> 64n]) emitValue(assembler, constant(wrap(half)), 8, at);
  }
}

const NAMED_REALS = new Map(Object.entries({ inf: Infinity, infinity: Infinity, nan: Number.NaN }));

/** The bits of a real of `size` bytes. */
function readReal({ parser, scanner }: Assembler, size: number): bigint {
  const negative = scanner.accept(Char.Minus);
  if (!negative) scanner.accept(Char.Plus);
  const at = parser.position();
  let value = scanReal(scanner);
  if (value === undefined && isDigit(scanner.peek())) {
    while (isDigit(scanner.bytes[scanner.pos])) scanner.pos++;
    value = Number(byteString(scanner.bytes, at, scanner.pos));
  }
  if (value === undefined && scanner.word()) value = NAMED_REALS.get(scanner.wordText().toLowerCase());
  if (value === undefined) return parser.fail('expected a decimal or hexadecimal float, inf or nan', at);
  const sign = 1n << BigInt(8 * size - 1);
  const bits =
    size === 4
      ? BigInt(new Uint32Array(Float32Array.of(value).buffer)[0])
      : new BigUint64Array(Float64Array.of(value).buffer)[0];
  return (Number.isNaN(value) ? sign - 1n : bits) | (negative ? sign : 0n);
}

const reals =
  (size: number): Directive =>
  (assembler) =>
    assembler.parser.list(() => emitValue(assembler, constant(readReal(assembler, size)), size, 0));

function emitText({ object, listing }: Assembler, text: string): void {
  object.section.data.text(text);
  if (!listing || text === '') return;
  if (text.length === 1) listing.directive('.byte', String(text.charCodeAt(0)));
  else if (text.endsWith('\0')) listing.directive('.asciz', quote(text.slice(0, -1)));
  else listing.directive('.ascii', quote(text));
}

const strings =
  (terminated: boolean): Directive =>
  (assembler) => {
    const { parser, scanner } = assembler;
    parser.list(() => {
      do emitText(assembler, parser.string());
      while (!terminated && scanner.peek() === Char.Quote);
      if (terminated) emitText(assembler, '\0');
    });
  };

const lebs =
  (signed: boolean): Directive =>
  (assembler) => {
    const { parser, object, input, listing } = assembler;
    parser.list(() => {
      const at = parser.position();
      const value = parser.expression();
      if (value.kind === 'constant') {
        emitText(assembler, String.fromCharCode(...leb128(value.value, signed)));
        return;
      }
      object.leb128(value, signed, input.locate(at));
      listing?.line(`\t.${signed ? 's' : 'u'}leb128 ${formatExpression(value)}`);
    });
  };

/** `count` copies of `pattern`. */
function emitRun(assembler: Assembler, count: Expression, pattern: Uint8Array, at: number): void {
  const { parser, object, input } = assembler;
  const known = parser.evaluateNow(count);
  if (known === undefined) {
    object.section.addTail(new Fill(count, pattern, input.locate(at)));
    return;
  }
  if (known < 0) parser.fail(negativeCount(known), at);
  const size = Number(known) * pattern.length;
  assembler.claimSpace(size, at);
  repeatPattern(object.section.data, pattern, size);
}

const optional = ({ parser, scanner }: Assembler, fallback: bigint): bigint =>
  scanner.accept(Char.Comma) ? parser.absoluteBigInt() : fallback;

const fill: Directive = (assembler) => {
  const { parser, listing } = assembler;
  const at = parser.position();
  const count = parser.expression();
  const wanted = Number(optional(assembler, 1n));
  const value = optional(assembler, 0n);
  parser.end();
  if (wanted < 0 || (parser.evaluateNow(count) ?? 0) < 0) {
    assembler.warn(`.fill writes nothing, since its ${wanted < 0 ? 'size' : 'repeat count'} is negative`, at);
    return;
  }
  if (wanted > 8) assembler.warn(`.fill writes elements of at most 8 bytes, so the size ${wanted} counts as 8`, at);
  const size = Math.min(wanted, 8);
  const pattern = BigInt.asUintN(32, value);
  if (size > 4 && pattern !== value)
    assembler.warn('.fill keeps only the low 32 bits of its value, and writes zeros above them', at);
  if (size > 0) emitRun(assembler, count, integerBytes(pattern, size), at);
  listing?.directive('.fill', `${formatExpression(count)}, ${size}, 0x${pattern.toString(16)}`);
};

const space: Directive = (assembler) => {
  const at = assembler.parser.position();
  const count = assembler.parser.expression();
  const pattern = integerBytes(optional(assembler, 0n), 1);
  emitRun(assembler, count, pattern, at);
  const text = formatExpression(count);
  if (text !== '0') assembler.listing?.directive('.zero', pattern[0] ? `${text},${pattern[0]}` : text);
};

/** `.ds count` and `.dcb count, value`, with the size of an element in their suffix. */
const block =
  (size: number, readValue?: (assembler: Assembler, size: number) => bigint): Directive =>
  (assembler) => {
    const { parser, listing } = assembler;
    const at = parser.position();
    const count = parser.absolute();
    if (readValue) parser.expect(Char.Comma);
    const value = readValue?.(assembler, size) ?? 0n;
    if (count < 0) {
      assembler.warn('this directive writes nothing, since its count is below zero', at);
      return;
    }
    emitRun(assembler, constant(count), integerBytes(value, size), at);
    const [name, operand] = readValue ? [SIZE_NAMES[size], wrap(value)] : ['.zero', size];
    for (let i = 0; listing && i < count; i++) listing.directive(name, String(operand));
  };

function readElement({ parser }: Assembler, size: number): bigint {
  const at = parser.position();
  const value = parser.absoluteBigInt();
  return fits(Number(value), size) ? value : parser.fail(tooWide(value, 8 * size), at);
}

const incbin: Directive = (assembler) => {
  const { parser, scanner, object } = assembler;
  const { bytes } = readNamedFile(assembler, 'incbin');
  const at = parser.position();
  const skip = scanner.accept(Char.Comma) && scanner.peek() !== Char.Comma ? parser.absolute() : 0;
  const count = Number(optional(assembler, BigInt(bytes.length)));
  if (skip < 0) parser.fail(`.incbin cannot start at the negative offset ${skip}`, at);
  if (count < 0) assembler.warn('.incbin writes nothing, since its length is negative', at);
  const part = bytes.subarray(skip, skip + Math.max(count, 0));
  assembler.claimSpace(part.length, at);
  if (assembler.listing) emitText(assembler, byteString(part));
  else object.section.data.append(part);
};

const each = (names: string, directive: Directive): DirectiveTable =>
  Object.fromEntries(names.split(' ').map((name) => [name, directive]));

export const DATA_DIRECTIVES: DirectiveTable = {
  ...each('.byte .dc.b', integers(1)),
  ...each('.short .value .2byte .dc .dc.w', integers(2)),
  ...each('.long .int .4byte .dc.l', integers(4)),
  ...each('.quad .8byte .dc.a', integers(8)),
  ...each('.float .single .dc.s', reals(4)),
  ...each('.double .dc.d', reals(8)),
  ...each('.asciz .string', strings(true)),
  ...each('.zero .space .skip', space),
  ...each('.ds .ds.w', block(2)),
  ...each('.ds.l .ds.s', block(4)),
  ...each('.dcb .dcb.w', block(2, readElement)),
  '.ds.b': block(1),
  '.ds.d': block(8),
  '.dcb.b': block(1, readElement),
  '.dcb.l': block(4, readElement),
  '.dcb.s': block(4, readReal),
  '.dcb.d': block(8, readReal),
  '.octa': (assembler) => assembler.parser.list(() => readOcta(assembler)),
  '.ascii': strings(false),
  '.uleb128': lebs(false),
  '.sleb128': lebs(true),
  '.fill': fill,
  '.incbin': incbin,
};
