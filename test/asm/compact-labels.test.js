// A label that only branches name has no symbol object. Whatever is said of it later must still count.
import { expect, test, vi } from 'vitest';
import { NameIndex } from '../../src/core/text/name-index.js';
import { errors, messages, object, words } from './harness.js';

test('temporary labels and their branches are never given a string', () => {
  const count = 3000;
  const targetOf = (i) => (i * 7) % count;
  const source = Array.from({ length: count }, (_, i) => `.L${i}: s_branch .L${targetOf(i)}\n`).join('');
  const nameOf = vi.spyOn(NameIndex.prototype, 'nameOf');
  const offsets = words(source).map((word) => (word << 16) >> 16);
  expect(nameOf).not.toHaveBeenCalled();
  nameOf.mockRestore();
  expect(offsets).toEqual(Array.from({ length: count }, (_, i) => targetOf(i) - i - 1));
});

test('a binding that comes after a branch gives it to the linker, in its turn among the relocations', () => {
  const source = 'top: s_branch top\n.long other\ns_branch top\n.long other\n.globl top';
  expect(object(source).relocations).toEqual(['0 REL16 top 0', '4 ABS32 other 0', '8 REL16 top 0', '12 ABS32 other 0']);
});

test('a branch to a name that is assigned later takes its first value', () => {
  expect(words('s_branch x\nx = 1\nx = 2\ns_branch x')).toEqual([0xbf820001, 0xbf820002]);
});

test('labels are listed in the order of their first use, with their addresses after padding', () => {
  const { symbols } = object('s_branch c\na: s_nop 0\n.p2align 4\nb: .type b, @function\n.Lhidden: c:');
  expect(symbols.slice(1).map(({ name, value }) => `${name} ${value}`)).toEqual(['c 16', 'a 4', 'b 16']);
});

test('a label is defined once', () => {
  expect(errors('a:\na:\nb:\nb = 1')).toEqual([
    "2: the name 'a' already has a definition",
    "4: 'b' already has a value, which cannot change",
  ]);
});

test('an error in a branch names its place in the macro that made it', () => {
  const source = '.macro go to\n  s_branch \\to\n.endm\nhere: go here\ngo nowhere\ngo here';
  expect(messages(source)).toMatch(/^in\.s:2:12: error: the branch's target 'nowhere'[\s\S]*in\.s:5:1: note/);
});

test('the bits of a branch that waits for its label cannot be flipped', () => {
  expect(errors('top: s_nop 0\ns_branch top\n.wavesmith_flip top, 1\n.wavesmith_flip top+4, 1')).toEqual([
    '4: cannot flip bits of a word that waits for a symbol',
  ]);
});
