import { Flag } from '../module.js';
import { type Keyword, Role, TextFlag } from './tokens/keywords.js';
import type { IrScanner } from './tokens/scanner.js';

/** The flags that follow an opcode. */
export function parseFlags(scanner: IrScanner, opcode: Keyword): number {
  let flags = 0;
  for (let word = scanner.keyword(); word.flags !== 0; word = scanner.keyword()) {
    if ((word.flags & ~opcode.allowedFlags) !== 0) throw scanner.error(`'${opcode.text}' cannot be '${word.text}'`);
    flags |= word.flags;
    scanner.skipKeyword();
  }
  return flags;
}

export const modelFlags = (flags: number): Flag =>
  (flags & ~TextFlag.All) | ((flags & TextFlag.UnsignedSignedWrap) !== 0 ? Flag.NoSignedWrap : 0);

/** Consumes a word of one class, and returns it. */
export function parseWord(scanner: IrScanner, role: Role, what: string): string {
  const word = scanner.keyword();
  if ((word.roles & role) === 0) throw scanner.expected(what);
  scanner.skipKeyword();
  return word.text;
}

export const parsePredicate = (scanner: IrScanner, { text }: Keyword): string =>
  text === 'icmp'
    ? parseWord(scanner, Role.IntegerPredicate, "a predicate of 'icmp'")
    : parseWord(scanner, Role.FloatPredicate, "a predicate of 'fcmp'");
