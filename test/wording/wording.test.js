import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LLD_WORDING } from '../../src/llvm-tools/lld/messages.js';
import { MC_WORDING } from '../../src/llvm-tools/mc/assemble.js';
import { Wording } from '../../src/llvm-tools/wording/wording.js';
import { ROOT, Workspace } from '../cli/workspace.js';

const ROWS = [...MC_WORDING.rows, ...LLD_WORDING.rows];
const PLACEHOLDER = /\{\w+\}/g;

test('a row must fit the whole message, and placeholders carry any text over as it is', () => {
  const wording = new Wording([
    ["'{a}' is not '{b}'", '{b} != {a}'],
    ['in {file}: {cause}', '{cause} ({file})'],
    ['bad', 'worse'],
  ]);
  const messages = ["'$& {b}' is not 'it's'", "'' is not ''", "'a' is not '", 'in x: bad', 'badly', 'too bad'];
  expect(messages.map((message) => wording.reword(message))).toEqual([
    "it's != $& {b}",
    ' != ',
    "'a' is not '",
    'worse (x)',
    'badly',
    'too bad',
  ]);
});

test("LLVM's side of a row uses only the placeholders that ours has", () => {
  expect(ROWS.filter(([ours, llvm]) => llvm.match(PLACEHOLDER)?.some((name) => !ours.includes(name)))).toEqual([]);
});

test("LLVM's phrases stand nowhere but in llvm-tools", () => {
  // A shorter phrase, such as `expected string`, can be part of any sentence.
  const phrases = ROWS.flatMap(([ours, llvm]) =>
    llvm.split(PLACEHOLDER).filter((phrase) => phrase.length >= 20 && !ours.includes(phrase.replace(/^\W+/, ''))),
  );
  const found = readdirSync(join(ROOT, 'src'), { recursive: true })
    .filter((file) => file.endsWith('.ts') && !file.startsWith('llvm-tools'))
    .flatMap((file) => {
      const source = readFileSync(join(ROOT, 'src', file), 'utf8');
      return phrases.filter((phrase) => source.includes(phrase)).map((phrase) => `${file}: ${phrase}`);
    });
  expect(found).toEqual([]);
});

test.each([
  ['build --mcpu gfx900 range.s', 'range.s:1:7: error: the value 256 does not fit in 8 bits'],
  ['llvm-mc -mcpu=gfx900 range.s', 'range.s:1:7: error: out of range literal value'],
  ['clang -mcpu=gfx900 range.s', 'range.s:1:7: error: out of range literal value'],
  ['build --mcpu gfx900 short.s', 'short.s:1:13: error: the instruction needs another operand'],
  ['llvm-mc -mcpu=gfx900 short.s', 'short.s:1:13: error: too few operands for instruction'],
  ['build --mcpu gfx900 undefined.s', "error: no input defines the symbol 'a'\n>>> used at "],
  ['clang -mcpu=gfx900 undefined.s', 'error: undefined symbol: a\n>>> referenced by '],
  ['clang -mcpu=gfx900 -Wl,-e,a empty.s', 'warning: cannot find entry symbol a; not setting start address'],
  ['llvm-mc --disassemble -mcpu=gfx1030 -mattr=+xnack empty.s', "warning: xnack 'On' was requested"],
  ['yaml2obj twice.yaml', "twice.yaml:3:1: error: duplicated mapping key 'a'"],
])('%s says %j', (command, expected) => {
  const workspace = new Workspace({
    'range.s': '.byte 256',
    'undefined.s': '.data\n.quad a',
    'short.s': 's_mov_b32 s0',
    'empty.s': '',
    'twice.yaml': '--- !ELF\na: 1\na: 2',
  });
  expect(workspace.run(command).stderr).toContain(expected);
});
