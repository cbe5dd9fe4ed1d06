/** llvm-mc's wording for faults in expressions, statements, conditionals and macros. */
import type { WordingRow } from './wording.js';

export const EXPRESSION_ROWS: readonly WordingRow[] = [
  ["expected a number, a symbol or '('", 'unknown token in expression'],
  ['expected hexadecimal digits after 0x', 'invalid hexadecimal number'],
  ['a binary number has only the digits 0 and 1', 'invalid binary number'],
  ['a number that starts with 0 is octal{rest}', 'invalid octal number'],
  ['this number needs more than 64 bits', 'literal value out of range: it needs more than 64 bits'],
  ['expected one character and a closing quote{rest}', 'unterminated single quote'],
  ['no label with this number {where}', 'directional label undefined'],
  ['expected an argument of {name}', 'empty {name} expression'],
  ['expected another argument of {name}', 'mismatch of commas in {name} expression'],
  ["expected ',' or ')' after an argument of {name}", 'unexpected token in {name} expression'],
  ["expected a suffix such as rel32@lo after '@'", "unexpected symbol modifier following '@'"],
  ['there is no suffix @{name}: use {known}', "invalid variant '{name}'"],
  ['the suffix @{name} needs a symbol before it{rest}', "invalid modifier '{name}' (no symbols present)"],
  ['the value must be a number that is known here{rest}', 'expected absolute expression'],
  ['the linker cannot compute this{rest}', 'expected relocatable expression'],
  ["'{name}' is defined in terms of itself", "cyclic dependency detected for symbol '{name}'"],
  ["cannot evaluate '{name}': {cause}", "cannot evaluate '{name}': {cause}"],
];

export const STATEMENT_ROWS: readonly WordingRow[] = [
  ['expected an instruction, a directive or a label', 'unexpected token at start of statement'],
  ["'.' is the current address{rest}", "invalid use of pseudo-symbol '.' as a label"],
  ['this comment has no closing */', 'unterminated comment'],
  ["expected ','", 'expected comma'],
  ['expected the end of the line', 'expected newline'],
  ["expected ',' or the end of the line", 'unexpected token'],
  ['expected a name', 'expected identifier'],
  ['expected a string in double quotes', 'expected string'],
  ['this string has no closing quote', 'unterminated string constant'],
  ['the escape {code} stands for no byte{rest}', 'invalid escape sequence'],
  ['.{kind} takes a file name in double quotes', "expected string in '.{kind}' directive"],
  [".{kind} cannot find the file '{name}'", "Could not find {kind} file '{name}'"],
  ['the source reached a .err directive', '.err encountered'],
  ['the source reached a {name} directive', '{name} directive invoked in source file'],
  ['.print takes a message in double quotes', 'expected double quoted string after .print'],
  ['.{name} takes a message in double quotes', '.{name} argument must be a string'],
  ['the source stops at .abort', '.abort detected. Assembly stopping'],
  ['the source stops at .abort: {reason}', ".abort '{reason}' detected. Assembly stopping"],
];

export const CONDITIONAL_ROWS: readonly WordingRow[] = [
  ['this conditional has no .endif', 'unmatched .ifs or .elses'],
  ['this .endif has no .if before it', "Encountered a .endif that doesn't follow an .if or .else"],
  ['this {name} has no .if before it', "Encountered a {name} that doesn't follow an .if or an .elseif"],
  ['this {name} comes after the .else of its .if', "Encountered a {name} that doesn't follow an .if or an .elseif"],
  ['expected the name of the symbol to test', "expected identifier after '.ifdef'"],
  ['expected two texts to compare{rest}', 'expected comma'],
  ['expected a string to compare{rest}', 'expected string parameter'],
];

export const MACRO_ROWS: readonly WordingRow[] = [
  ['in the macro or repeat that is expanded here', 'while in macro instantiation'],
  [
    'macros and repeats are nested more than {limit} deep{advice}',
    'macros cannot be nested more than {limit} levels deep{advice}',
  ],
  ["expected the macro's name", "expected identifier in '.macro' directive"],
  ["expected a parameter's name", "expected identifier in '.macro' directive"],
  ["there is already a macro '{name}': {rest}", "macro '{name}' is already defined"],
  ['this .macro has no .endm', "no matching '.endmacro' in definition"],
  ['this {name} is outside any macro', "unexpected '{name}' in file, no current macro definition"],
  ["no parameter can follow '{name}', since :vararg{rest}", "Vararg parameter '{name}' should be the last parameter"],
  ["the macro '{macro}' already has a parameter '{name}'", "macro '{macro}' has multiple parameters named '{name}'"],
  [
    "expected req or vararg after '{name}:' in the macro '{macro}'",
    "missing parameter qualifier for '{name}' in macro '{macro}'",
  ],
  [
    "the parameter '{name}' of the macro '{macro}' can be :req or :vararg, not :{word}",
    "{word} is not a valid parameter qualifier for '{name}' in macro '{macro}'",
  ],
  [
    "the macro '{macro}' never uses the default of '{name}', which is :req",
    "pointless default value for required parameter '{name}' in macro '{macro}'",
  ],
  ['expected the name of the macro to purge', "expected identifier in '.purgem' directive"],
  ["there is no macro '{macro}' to purge", "macro '{macro}' is not defined"],
  ['too many arguments: the macro {rest}', 'too many positional arguments'],
  ['after an argument of the form name=value{rest}', 'cannot mix positional and keyword arguments'],
  ["the macro '{macro}' has no parameter '{name}'", "parameter named '{name}' does not exist for macro '{macro}'"],
  [
    "the macro '{macro}' needs an argument for '{name}'",
    "missing value for required parameter '{name}' in macro '{macro}'",
  ],
  ["a macro's argument can hold '=' only in double quotes", 'unexpected token in macro instantiation'],
  ["this argument has a '(' with no ')'", 'unbalanced parentheses in macro argument'],
  ['this repeat has no .endr', "no matching '.endr' in definition"],
  ['this .endr has no {opening} before it', "unmatched '.endr' directive"],
  ["expected a parameter's name after {name}", "expected identifier in '{name}' directive"],
  ['cannot repeat {count} times{rest}', 'Count is negative'],
];
