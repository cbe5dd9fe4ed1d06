import { expect, test } from 'vitest';
import { utf8Bytes } from '../../src/core/text/text.js';
import { Binding, RelocationType, SectionType } from '../../src/elf/constants.js';
import { globPattern } from '../../src/llvm-tools/glob.js';
import { localSymbols } from '../../src/llvm-tools/lld/symbol-scopes.js';
import { readVersionScript } from '../../src/llvm-tools/lld/version-script.js';
import { Workspace } from '../cli/workspace.js';

const NAMES = ['a', 'ab', 'b', '_Z1fv'];

function apply(script) {
  const warnings = [];
  const options = { allowsUndefined: false, warn: (message) => warnings.push(message) };
  const local = localSymbols(readVersionScript('list', utf8Bytes(script)), NAMES, options);
  return [NAMES.filter((name) => !local.includes(name)).join(' '), warnings.length];
}

test.each([
  ['{ global: a*; local: *; };', 'a ab', 0],
  ['{ global: a*; local: ab; };', 'a b _Z1fv', 0],
  ['{ local: a*; global: a?; };', 'ab b _Z1fv', 0],
  ['{ global: *; local: a*; };', 'b _Z1fv', 0],
  ['{ global: *; local: *; };', 'a ab b _Z1fv', 1],
  ['{ global: a; local: a; };', 'ab b _Z1fv', 1],
  ['{ extern "C++" { "f()" }; local: *; };', '_Z1fv', 0],
  ['{ "a*"; local:*; };', 'a ab', 0],
  ['{ [!a]; local : * ; };', 'b', 0],
  ['\ufeff# c\r\n{\r\n/* b; */ a;\r\nlocal: *;\r\n};', 'a', 0],
])('%j exports what ld.lld does', (script, exported, warnings) => {
  expect(apply(script)).toEqual([exported, warnings]);
});

test.each([
  ['{ c; };', "assignment of 'global' to symbol 'c' failed: symbol not defined"],
  ['{\nglobal: a };', 'list:2: ; expected, but got }'],
  ['', 'list:1: unexpected EOF'],
  ['{ }; { };', 'EOF expected, but got {'],
  ['V1 { a; };', "named versions such as 'V1' are not supported"],
  ['{ [b-a]; };', 'a range ends before it starts'],
])('%j is refused', (script, message) => {
  expect(() => apply(script)).toThrow(message);
});

test('a glob with many stars does not backtrack', () => {
  const pattern = globPattern(`${'*a'.repeat(30)}*b`);
  expect([pattern.test('a'.repeat(100)), pattern.test(`${'a'.repeat(100)}b`)]).toEqual([false, true]);
});

test('a symbol that the script makes local is bound here, and keeps no section alive', () => {
  const space = new Workspace({
    'k.s': '.globl a, b, c\n.data\na: .quad b\nb: .quad 0\n.section .idle,"a"\nc: .long 0',
    list: '{ a; missing; local: *; };',
  });
  space.run('clang -mcpu=gfx900 -c k.s');
  const link = 'ld.lld -shared --gc-sections --version-script list k.o';
  expect(space.run(`${link} -o k.co`).stderr).toContain("'missing' failed");
  expect(space.run(`${link} --undefined-version -o list`).stderr).toContain('also an input');
  expect(space.run(`${link} --undefined-version -o k.co`)).toMatchObject({ status: 0, stderr: '' });
  const file = space.elf('k.co');
  const table = (type) => file.sections.find((section) => section.type === type);
  expect(file.symbols(table(SectionType.Dynsym)).map(({ name }) => name)).toEqual(['', 'a']);
  expect(file.symbols(table(SectionType.Symtab)).find(({ name }) => name === 'b').binding).toBe(Binding.Local);
  expect(file.relocations(table(SectionType.Rela)).map(({ type }) => type)).toEqual([RelocationType.Relative64]);
  expect(file.sections.map(({ name }) => name)).not.toContain('.idle');
});
