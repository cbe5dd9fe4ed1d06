import { Char } from '../../core/text/chars.js';
import { readable } from '../../core/text/text.js';
import { formatExpression } from '../../expr/print.js';
import type { Directive, DirectiveTable } from '../extension.js';
import { integerBytes, Origin, Padding } from '../layout/tails.js';

export const badExponent = (log2: number): string => `cannot align to 2^${log2} bytes: the exponent is from 0 to 31`;

const align =
  (unit: 'bytes' | 'log2', size: 1 | 2 | 4): Directive =>
  (assembler) => {
    const { parser, scanner, object, input, listing } = assembler;
    const { section } = object;
    if (unit === 'log2' && size === 1 && scanner.atEnd()) {
      assembler.warn('.p2align does nothing without an exponent');
      return;
    }
    const at = parser.position();
    const operand = parser.absolute();
    let fill = scanner.accept(Char.Comma) && scanner.peek() !== Char.Comma ? parser.absoluteBigInt() : undefined;
    let most = scanner.accept(Char.Comma) ? parser.absolute() : undefined;
    parser.end();

    const log2 = unit === 'log2' ? operand : Math.log2(operand || 1);
    if (!Number.isInteger(log2)) parser.fail(`cannot align to ${operand} bytes, which is not a power of two`, at);
    if (log2 < 0 || log2 >= 32) parser.fail(badExponent(log2), at);
    const alignment = (1 << log2) >>> 0;
    if (most !== undefined && most < 1) parser.fail(`the limit on padding must be at least 1 byte, not ${most}`, at);
    if (most !== undefined && most >= alignment) {
      assembler.warn(
        `the limit of ${most} bytes changes nothing, since padding is always shorter than the alignment`,
        at,
      );
      most = undefined;
    }
    if (fill && section.isNobits) {
      assembler.warn(`the section '${readable(section.name)}' holds only zeros, so the fill value is not used`, at);
      fill = 0n;
    }
    const pattern = fill === undefined && section.isCode ? undefined : integerBytes(fill ?? 0n, size);
    object.align(alignment, new Padding(alignment, pattern, most, input.locate(at)));

    if (!listing) return;
    const name = size === 1 || !pattern ? '\t.p2align\t' : `.p2align${size === 2 ? 'w' : 'l'} `;
    const value = pattern ? `, 0x${BigInt.asUintN(8 * size, fill ?? 0n).toString(16)}` : most ? ', ' : '';
    listing.line(`${name}${log2}${value}${most ? `, ${most}` : ''}`);
  };

export const ALIGNMENT_DIRECTIVES: DirectiveTable = {
  '.align': align('bytes', 1),
  '.align32': align('bytes', 4),
  '.balign': align('bytes', 1),
  '.balignw': align('bytes', 2),
  '.balignl': align('bytes', 4),
  '.p2align': align('log2', 1),
  '.p2alignw': align('log2', 2),
  '.p2alignl': align('log2', 4),
  '.org': ({ parser, scanner, object: { section }, input, listing }) => {
    const at = parser.position();
    const target = parser.expression();
    const byte = scanner.accept(Char.Comma) ? parser.absolute() & 0xff : 0;
    section.addTail(new Origin(section, target, byte, input.locate(at)));
    listing?.line(`.org ${formatExpression(target)}, ${byte}`);
  },
};
