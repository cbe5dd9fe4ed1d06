import { expect, test } from 'vitest';
import { words } from './harness.js';

/** Each line with V and S for the counters, and what llvm-mc makes of it. */
const LINES = [
  ['v_mov_b32 v5, V', 'v_mov_b32 v5, 6'],
  ['v_mov_b32 v[V], V', 'v_mov_b32 v6, 7'],
  ['v_add_f32 v[V], v[V], v[V]', 'v_add_f32 v7, v8, v9'],
  ['s_add_u32 s9, S, s20', 's_add_u32 s9, 10, s20'],
  ['v_add_f32 v11, 1+V, -v19', 'v_add_f32 v11, 13, -v19'],
  ['ds_read_b32 v30, v31 offset:V', 'ds_read_b32 v30, v31 offset:32'],
  ['.long V, S', '.long 32, 21'],
];

test.each([
  ['.amdgcn.next_free_vgpr', '.amdgcn.next_free_sgpr'],
  ['.kernel.vgpr_count', '.kernel.sgpr_count'],
])('%s counts the registers that come before it in its own instruction', (vgprs, sgprs) => {
  const [source, expected] = [0, 1].map((column) => LINES.map((line) => line[column]).join('\n'));
  expect(words(source.replaceAll('V', vgprs).replaceAll('S', sgprs))).toEqual(words(expected));
});

test('and so does a line that repeats often enough to be cached', () => {
  const counter = '.amdgcn.next_free_vgpr';
  const pass = (start, x) => `${counter} = ${start}\nx = ${x}\nv_mov_b32 v5, ${counter} + x\n`;
  const last = words(`.rept 10100\n${pass(10, 0)}${pass(0, 10)}.endr`).slice(-2);
  expect(last).toEqual(words('v_mov_b32 v5, 10\nv_mov_b32 v5, 16'));
});
