/** Reading the directives that span lines, up to an `.end_…` of their own. */
import { Char, isWordPart } from '../../core/text/chars.js';
import { hasPrefix, utf8Text } from '../../core/text/text.js';
import { YamlError } from '../../object/yaml/document.js';
import type { Assembler } from '../assembler.js';
import { StatementError } from '../parse/reporter.js';

const unclosed = (end: string): string => `this block has no ${end}`;

/**
 * Calls `entry` once it has scanned the word that starts each line, up to `end`. False if an entry failed. LLVM gives
 * up the block at its first error and takes its other lines for unknown directives; the native dialect reads on.
 */
export function readEntries(assembler: Assembler, end: string, expected: string, entry: (at: number) => void): boolean {
  const { parser, scanner, input } = assembler;
  const opening = input.statementStart;
  let sound = true;
  while (parser.nextStatement()) {
    try {
      if (!scanner.word()) parser.fail(`expected ${end} or ${expected}`);
      if (scanner.wordIs(end)) return sound;
      entry(scanner.wordStart);
    } catch (error) {
      if (!(error instanceof StatementError) || assembler.options.dialect === 'llvm') throw error;
      if (assembler.reporter.errorCount >= assembler.limits.errors) throw error;
      assembler.reporter.error(error.message, error.location);
      parser.skipStatement();
      sound = false;
    }
  }
  return parser.fail(unclosed(end), opening);
}

/** Where `end` starts a line, at or after `from`. */
function findEnd({ scanner: { bytes }, input }: Assembler, from: number, end: string): number | undefined {
  for (let at = from; at < input.source.end; at = bytes.indexOf(Char.Newline, at) + 1) {
    while (bytes[at] === Char.Space || bytes[at] === Char.Tab) at++;
    if (bytes[at] !== Char.Dot || bytes[at + 1] !== end.charCodeAt(1) || isWordPart(bytes[at + end.length])) continue;
    if (hasPrefix(bytes.subarray(at), end)) return at;
  }
  return undefined;
}

/** Hands `parse` the YAML up to `end`, and places the `YamlError` that it may throw in the source. */
export function readYaml<T>(assembler: Assembler, end: string, what: string, parse: (yaml: string) => T): T {
  const { parser, scanner, input } = assembler;
  const start = parser.position();
  const endAt = findEnd(assembler, start, end);
  if (endAt === undefined) {
    scanner.pos = input.source.end - 1;
    return parser.fail(unclosed(end), input.statementStart);
  }
  scanner.pos = endAt + end.length;
  try {
    return parse(utf8Text(scanner.bytes.subarray(start, endAt)));
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    let lineStart = start;
    for (let line = 0; line < error.line; line++) lineStart = scanner.bytes.indexOf(Char.Newline, lineStart) + 1;
    const at = lineStart + error.column;
    if (assembler.options.dialect === 'native') return parser.fail(`the ${what} is not valid: ${error.message}`, at);
    // LLVM reports at the end of the block.
    return parser.fail(`the ${what} is not valid: line ${input.source.lineOf(at)}: ${error.message}`);
  }
}
