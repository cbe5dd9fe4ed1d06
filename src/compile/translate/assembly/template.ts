/** Puts the operands of inline assembly into its text. */
import { readable } from '../../../core/text/text.js';
import type { Register } from '../../../isa/instruction.js';

/** A constant is signed. */
export type Written = Register | bigint;

function registerText({ file, index, size }: Register): string {
  if (file.length === 1) return size === 1 ? `${file}${index}` : `${file}[${index}:${index + size - 1}]`;
  return size === 2 || file === 'm0' ? file : `${file}_${index === 0 ? 'lo' : 'hi'}`;
}

function constantText(value: bigint, modifier: string): string {
  if (modifier === 'x') return `0x${BigInt.asUintN(BigInt.asIntN(32, value) === value ? 32 : 64, value).toString(16)}`;
  return `${modifier === 'n' ? -value : value}`;
}

/** Labels belong to their own statement, so any number makes one unique. */
const SPECIALS: Readonly<Record<string, string>> = { $$: '$', '${:uid}': '0', '${:comment}': ';', '${:private}': '.L' };

export function fillTemplate(text: string, operands: readonly Written[], fail: (why: string) => Error): string {
  return text.replace(/\$(?:\$|(\d+)|\{(\d*)(?::(\w*))?\})?/g, (whole, bare, braced, modifier = '') => {
    if (Object.hasOwn(SPECIALS, whole)) return SPECIALS[whole];
    if (!bare && !braced) throw fail(`'${readable(whole)}' names no operand: write '$$' for a dollar sign`);
    const operand = operands[Number(bare ?? braced)];
    if (operand === undefined) throw fail(`there is no operand ${whole}`);
    const isConstant = typeof operand === 'bigint';
    if (!(isConstant ? ['', 'r', 'x', 'c', 'n'] : ['', 'r', 'x']).includes(modifier))
      throw fail(`the modifier in ${whole} is not supported for this operand`);
    return isConstant ? constantText(operand, modifier) : registerText(operand);
  });
}
