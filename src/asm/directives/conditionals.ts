import { Char } from '../../core/text/chars.js';
import { NameTable } from '../../core/text/name-table.js';
import { Evaluator, NoValue } from '../../expr/evaluate.js';
import { SymbolKind } from '../../expr/symbol.js';
import type { Assembler } from '../assembler.js';
import type { Directive, DirectiveTable } from '../extension.js';
import type { Conditional } from '../parse/input.js';

/** Deeper nesting comes from a loop that leaves its conditionals open. */
const USUAL_DEPTH = 1000;

type Test = (assembler: Assembler) => boolean;

function isDefined({ parser, object }: Assembler): boolean {
  const symbol = object.symbols.get(parser.name('expected the name of the symbol to test'));
  if (!symbol || symbol.provisional || symbol.kind === SymbolKind.Common) return false;
  const value = new Evaluator().resolve(symbol);
  return value instanceof NoValue || value.subtract !== undefined || value.add?.kind !== SymbolKind.Undefined;
}

function sameText({ parser }: Assembler): boolean {
  const at = parser.position();
  const [, left, right] =
    /^((?:"(?:[^"\\]|\\.)*"|[^,])*),(.*)$/s.exec(parser.rest()) ??
    parser.fail("expected two texts to compare, with ',' between them", at);
  return left.trim() === right.trim();
}

const NO_STRING = 'expected a string to compare, in double quotes';

function sameStrings({ parser }: Assembler): boolean {
  const left = parser.rawString(NO_STRING);
  parser.expect(Char.Comma);
  return left === parser.rawString(NO_STRING);
}

const not =
  (test: Test): Test =>
  (assembler) =>
    !test(assembler);

const isNonZero: Test = ({ parser }) => parser.absolute() !== 0;
const isBlank: Test = ({ parser }) => parser.rest() === '';

const TESTS: Record<string, Test> = {
  '.if': isNonZero,
  '.ifne': isNonZero,
  '.ifeq': not(isNonZero),
  '.ifge': ({ parser }) => parser.absolute() >= 0,
  '.ifgt': ({ parser }) => parser.absolute() > 0,
  '.ifle': ({ parser }) => parser.absolute() <= 0,
  '.iflt': ({ parser }) => parser.absolute() < 0,
  '.ifb': isBlank,
  '.ifnb': not(isBlank),
  '.ifc': sameText,
  '.ifnc': not(sameText),
  '.ifeqs': sameStrings,
  '.ifnes': not(sameStrings),
  '.ifdef': isDefined,
  '.ifndef': not(isDefined),
  '.ifnotdef': not(isDefined),
};

enum Role {
  Opens,
  Continues,
  Closes,
}

const ROLES = new NameTable<Role>([
  ...Object.keys(TESTS).map((name) => [name, Role.Opens] as const),
  ['.else', Role.Continues],
  ['.elseif', Role.Continues],
  ['.endif', Role.Closes],
]);

const hasCapital = (bytes: Uint8Array, start: number): boolean => (bytes[start + 1] & 32) === 0;

/** Skips to the `.else`, `.elseif` or `.endif` of the innermost conditional, and carries that out. */
function skipBranch(assembler: Assembler): void {
  const { parser, scanner, input } = assembler;
  let depth = 0;
  for (parser.skipStatement(); parser.nextStatement(assembler.echoBlankLine); parser.skipStatement()) {
    if (scanner.peek() !== Char.Dot || !scanner.word()) continue;
    const capitals = hasCapital(scanner.bytes, scanner.wordStart);
    const role = capitals ? ROLES.get(scanner.wordText().toLowerCase()) : ROLES.find(scanner);
    if (role === Role.Opens) depth++;
    else if (role === Role.Closes && depth > 0) depth--;
    else if (role !== undefined && depth === 0) {
      input.statementStart = scanner.wordStart;
      if (role === Role.Closes) input.conditionals.pop();
      if (role === Role.Closes || takesNextBranch(assembler)) return;
    }
  }
}

/** At `.else` or `.elseif`, which is the last scanned word. */
function takesNextBranch(assembler: Assembler): boolean {
  const { scanner, input, parser } = assembler;
  const isElse = scanner.wordEnd - scanner.wordStart === '.else'.length;
  const conditional = input.conditionals.at(-1);
  if (!conditional || conditional.hadElse) {
    const name = isElse ? '.else' : '.elseif';
    return parser.fail(
      `this ${name} ${conditional ? 'comes after the .else of its .if' : 'has no .if before it'}`,
      input.statementStart,
    );
  }
  conditional.hadElse = isElse;
  if (isElse) parser.end();
  return !conditional.taken && decide(assembler, conditional, isElse ? always : isNonZero);
}

const always: Test = () => true;

function decide(assembler: Assembler, conditional: Conditional, test: Test): boolean {
  // If the test fails with an error, its branch is read and the others are not.
  conditional.taken = true;
  const holds = test(assembler);
  assembler.parser.end();
  conditional.taken = holds;
  return holds;
}

const open =
  (test: Test): Directive =>
  (assembler) => {
    const { input } = assembler;
    const conditional = { taken: false, hadElse: false, source: input.source, offset: input.statementStart };
    if (input.conditionals.push(conditional) > USUAL_DEPTH) input.chargeRecord();
    if (!decide(assembler, conditional, test)) skipBranch(assembler);
  };

const nextBranch: Directive = (assembler) => {
  if (!takesNextBranch(assembler)) skipBranch(assembler);
};

export const CONDITIONAL_DIRECTIVES: DirectiveTable = {
  ...Object.fromEntries(Object.entries(TESTS).map(([name, test]) => [name, open(test)])),
  '.elseif': nextBranch,
  '.else': nextBranch,
  '.endif': ({ input, parser }) => {
    if (input.conditionals.pop()) return;
    parser.fail('this .endif has no .if before it', input.statementStart);
  },
};
