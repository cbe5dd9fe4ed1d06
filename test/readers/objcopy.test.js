import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { build } from '../../src/index.js';
import { Workspace } from '../cli/workspace.js';

const OK = { status: 0, stdout: '', stderr: '' };
const SOURCE = '.byte 1, 2, 3, 4\n.rodata\n.byte 5, 6\n.bss\n.zero 8';
const CODE_OBJECT = build(SOURCE, { mcpu: 'gfx900' }).bytes;
const workspace = () => new Workspace({ k: CODE_OBJECT });

test('dumps sections, and leaves the input untouched', () => {
  const space = workspace();
  const before = statSync(space.path('k')).ino;
  expect(space.run('llvm-objcopy --dump-section=.text=a --dump-section .rodata=b=c k')).toMatchObject(OK);
  expect([[...space.bytes('a')], [...space.bytes('b=c')]]).toEqual([
    [1, 2, 3, 4],
    [5, 6],
  ]);
  expect(statSync(space.path('k')).ino).toBe(before);
});

test('-O binary lays the chosen sections out as they are in memory', () => {
  const space = workspace();
  expect(space.run('llvm-objcopy -O binary -j .text -j .ro* -j .bss k out')).toMatchObject(OK);
  const address = (name) => space.elf('k').sections.find((each) => each.name === name).address;
  const gap = address('.text') - address('.rodata') - 2;
  expect([...space.bytes('out')]).toEqual([5, 6, ...Array(gap).fill(0), 1, 2, 3, 4]);
  expect(space.run('llvm-objcopy -Obinary -R * -R !.text k -').stdout).toBe('\x01\x02\x03\x04');
});

test.each([
  ['--dump-section=.text=a --dump-section=.nope=b k', "section '.nope' not found"],
  ['--dump-section=.bss=a k', 'it has no contents'],
  ['--dump-section=.text k', 'expected section=file'],
  ['--dump-section=.text=k k', 'also an input'],
  ['-R .text k', 'need -O binary'],
  ['-O ihex k a', 'only binary'],
])('refuses %s, and writes nothing', (flags, message) => {
  const space = workspace();
  const { status, stderr } = space.run(`llvm-objcopy ${flags}`);
  expect([status, stderr, space.list()]).toEqual([1, expect.stringContaining(message), ['k']]);
  expect(space.bytes('k')).toEqual(CODE_OBJECT);
});
