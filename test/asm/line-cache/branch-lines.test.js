// Late in a long source, a branch is copied if its mnemonic has come before and its target is a compact label.
import { expect, test } from 'vitest';
import { WORTHWHILE_BRANCHES } from '../../../src/asm/line-cache/line-cache.js';
import { errors } from '../harness.js';
import { copiedAfter, PADDING } from './harness.js';

const FILLER = `.rept 6000\ns_nop 0\n.endr\n.Lfiller:\n.rept ${WORTHWHILE_BRANCHES}\ns_branch .Lfiller\n.endr\n`;
const copied = copiedAfter(FILLER);

test.each([
  ['back: s_branch ahead\ns_branch back ; again\n.p2align 5\ns_branch\t/* last */ back\r\nahead:\n', 2],
  ['a: s_branch\tb\nb:\n\ts_branch\ta\n\nc: d: s_branch c\ns_branch = 1\n.rept 2\ns_branch d\n.endr\n', 4],
  ['a: s_branch/* to */a\ns_branch/* to */a\n', 0],
  ['a: s_branch a\n.macro s_branch to\n.long 7\n.endm\ns_cbranch_scc0 a\ns_cbranch_scc0 a\nb: s_branch a\n', 2],
  ['.L1: s_cbranch_scc0 .L1\ns_cbranch_scc1 .L1\ns_cbranch_scc0 .L1\ns_cbranch_scc1 .L1\n', 2],
  ['top: s_branch top\n.globl top\ns_branch top\n', 1],
  ['s_branch cold\n.section .text.cold\ncold:\n', 1],
  ['x = 3\ns_branch x\ns_branch 4\ns_branch .\n1: s_branch 1b\n"a b": s_branch "a b"\n', 0],
  ['f: s_call_b64 s[0:1], f\ns_call_b64 s[2:3], f\n', 0],
])('late in a source, %j gives what it gives alone, with %i branches copied', (source, count) => {
  expect(copied(source)).toBe(count);
});

test('a label that is defined twice within a run is reported on its line', () => {
  const line = FILLER.split('\n').length + 2;
  expect(errors(`${FILLER}a: s_branch a\nb: s_branch a\na: s_branch b\n${PADDING}`)).toEqual([
    `${line}: the name 'a' already has a definition`,
  ]);
});

test.each(['v0', 's1', 'acc2', 'ttmp3', 'vcc', 'exec_wave', 'named', '.5', 'top+4', 'top@x', 'top top', 'nowhere'])(
  'late in a source, a branch to %s fails as it does alone',
  (target) => {
    const source = `.reg named, s4\ntop:\ns_branch ${target}\n`;
    const causes = (text) => errors(text).map((each) => each.replace(/^\d+/, ''));
    expect(causes(source)).toHaveLength(1);
    expect(causes(FILLER + source)).toEqual(causes(source));
  },
);
