// Late in a long source, a line that names no symbol is copied if it has come before.
import { expect, test } from 'vitest';
import { SharedLines } from '../../../src/asm/line-cache/line-cache.js';
import { FIRST_REST, TRIAL } from '../../../src/asm/line-cache/replayer.js';
import { LineTable } from '../../../src/asm/line-cache/table.js';
import { errors, listing, run, words } from '../harness.js';
import { copiedAfter, countCalls, countEncoded, PADDING } from './harness.js';

const FILLER = '.rept 6000\ns_nop 0\n.endr\n';
const copied = copiedAfter(FILLER);

test.each([
  ['v_add_f32 v0, 3.25, v1\nv_add_f32 v0, 3.25, v1\nv_add_f32 v0, 3.25, v10\nv_add_f32 v0, 3.25, v1 ; again\n', 1],
  ['x = 1\nv_mov_b32 v[x], x\nx = 100\nv_mov_b32 v[x], x\n', 0],
  ['x = 1\ns_waitcnt vmcnt(0+x)\nx = 2\ns_waitcnt vmcnt(0+x)\n', 0],
  ['1: s_branch 1b\ns_nop 0\ns_branch 1b\n', 1],
  ['v_mov_b32 v0, /* one\n*/ v1\nv_mov_b32 v0, /* one\n*/ v2\n', 0],
  ['s_nop 1\rs_nop 2\ns_nop 1\rs_nop 2\ns_nop 3\r\ns_nop 3\r\n', 3],
  ['s_nop 1\ns_nop 2\n.macro s_nop n\n.long \\n\n.endm\nv_nop\nv_nop\ns_nop 2\n', 1],
  ['s_nop 1\ns_nop 2\n.rept 3\ns_nop 1\n  s_nop 2\n.endr\ns_nop 1\n', 7],
  [
    'v_nop\nv_mov_b32 v7, s9\n.set .amdgcn.next_free_sgpr, 0\nv_nop\nv_mov_b32 v7, s9\n.long .amdgcn.next_free_sgpr\n',
    2,
  ],
  ['v_mov_b32 v7, s9\n.set .amdgcn.next_free_vgpr, 0\nv_mov_b32 v7, s9\n.long .amdgcn.next_free_vgpr\n', 1],
])('late in a source, %j gives what it gives alone, with %i lines copied', (source, count) => {
  expect(copied(source)).toBe(count);
});

test('a repeated statement prints, and warns, each time', () => {
  expect(
    listing(`${FILLER}v_mov_b32 v1, lit(1)\ns_nop 2\nv_mov_b32 v1, lit(1)\n${PADDING}`).match(
      /v_mov_b32_e32 v1, lit\(0x1\)/g,
    ),
  ).toHaveLength(2);
  expect(errors(`${FILLER}s_sleep 0x10001\ns_sleep 0x10001\n${PADDING}`)).toHaveLength(2);
});

test('the line after a .loc is encoded, since the line table needs it, and the next is copied again', () => {
  const encoded = (source) => countEncoded(() => run(`.file 1 "a.c"\n${FILLER}${source}${PADDING}`)).calls;
  expect(encoded('.loc 1 7\ns_nop 0\ns_nop 0\ns_nop 0\n') - encoded('')).toBe(1);
});

test('the sources of a batch share their lines, but only on one GPU', () => {
  const sharedLines = new SharedLines();
  const source = `v_add_f32 v0, v1, v2\n${PADDING}`;
  const on = (mcpu) => countEncoded(() => words(source, { sharedLines, target: { mcpu } }));
  run(FILLER + source, { sharedLines });
  expect(on('gfx900')).toEqual({ result: [0x02000501], calls: 0 });
  expect(on('gfx1030')).toEqual({ result: [0x06000501], calls: 1 });
});

test('the cache stops looking while no line repeats, and comes back when they do', () => {
  const distinct = Array.from({ length: 3 * TRIAL }, (_, i) => `s_mov_b32 s0, ${i}\n`).join('');
  expect(countCalls(LineTable.prototype, 'find', () => run(distinct)).calls).toBeLessThanOrEqual(TRIAL);
  const repeats = 2 * FIRST_REST;
  const { calls } = countEncoded(() => run(`${distinct}.rept ${repeats}\ns_nop 0\n.endr\n${PADDING}`));
  expect(calls).toBeLessThan(FIRST_REST + 2 * TRIAL);
});
