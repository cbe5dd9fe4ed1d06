import { Char } from '../../core/text/chars.js';
import { NameTable } from '../../core/text/name-table.js';
import type { Assembler } from '../assembler.js';

/** The directives that open a kind of block, as 1, and those that close it, as -1. */
export type Brackets = NameTable<number>;

export const brackets = (opening: string[], closing: string[]): Brackets =>
  new NameTable([...opening.map((name) => [name, 1] as const), ...closing.map((name) => [name, -1] as const)]);

/** Moves from the end of a block's first statement to the start of its body. */
export function startBody({ parser, scanner }: Assembler): number {
  parser.end();
  parser.skipLine();
  return scanner.pos;
}

/** Moves past the directive that closes the block, and returns where that directive starts. */
export function skipBody(assembler: Assembler, kinds: Brackets, unclosed: string): number {
  const { parser, scanner, input } = assembler;
  for (let depth = 1; parser.nextStatement(); parser.skipStatement()) {
    if (scanner.peek() !== Char.Dot || !scanner.word()) continue;
    depth += kinds.find(scanner) ?? 0;
    if (depth > 0) continue;
    const end = scanner.wordStart;
    parser.end();
    return end;
  }
  return parser.fail(unclosed, input.statementStart);
}
