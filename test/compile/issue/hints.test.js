import { describe, expect, test } from 'vitest';
import { instructionsOf, range } from '../harness.js';
import { clausesOf, delaysOf } from './passes.js';

/** Each hint, with how many other instructions come before it. */
function hintsIn(lines) {
  const hints = lines.flatMap((line, at) => (/^s_(clause|delay_alu)/.test(line) ? [[at, line]] : []));
  return hints.map(([at, line], before) => `${at - before}: ${line.replace(/^\w+ |inst(id.|skip)|[()]/g, '')}`);
}

describe('s_clause', () => {
  const global = (v) => `global_load_b32 v${v}, v0, s[0:1]`;
  const scalar = (s) => `s_load_b32 s${s}, s[0:1], 0x0`;
  const flat = (v) => `flat_load_b32 v${v}, v[0:1]`;
  const twice = (line) => [line, line];

  test.each([
    [
      'global, scratch and buffer loads',
      [global(1), 'scratch_load_b32 v2, v0, off', 'buffer_load_b32 v3, off, s[0:3], 0'],
      ['0: 0x2'],
    ],
    ['each type apart', [scalar(2), scalar(3), global(2), global(3), flat(4), flat(5)], ['0: 0x1', '2: 0x1', '4: 0x1']],
    ['no single load', [global(1), scalar(2), flat(3)], []],
    ['no wait', [global(1), 's_waitcnt vmcnt(0)', global(2), global(3)], ['2: 0x1']],
    ['no store', [global(1), 'global_store_b32 v0, v3, s[0:1]', global(2)], []],
    ['no atomic', twice('global_atomic_add_u32 v1, v0, v3, s[0:1] glc'), []],
    ['no access to LDS', twice('ds_load_b32 v1, v0'), []],
    ['no inline assembly', twice(`${global(1)} ; asm`), []],
    ['32 loads at most', range(67, (i) => global(i + 1)), ['0: 0x1f', '32: 0x1f', '64: 0x2']],
  ])('takes %s', (_, lines, hints) => {
    expect(hintsIn(clausesOf('gfx1100', lines))).toEqual(hints);
  });

  test('ends with its block', () => {
    expect(hintsIn(clausesOf('gfx1100', [global(1)], [global(2)]))).toEqual([]);
  });
});

describe('s_delay_alu', () => {
  const not = (to, from) => `v_not_b32 v${to}, v${from}`;
  const others = (count) => range(count, (i) => not(20 + i, 19));
  const scalars = (count) => range(count, (i) => `s_mov_b32 s${i}, 0`);

  test.each([
    ['the last result', [not(1, 0), not(2, 1)], ['1: VALU_DEP_1']],
    ['the fourth last', [not(1, 0), ...others(3), not(2, 1)], ['4: VALU_DEP_4']],
    ['no result that is there', [not(1, 0), ...others(4), not(2, 1)], []],
    ['none that scalar instructions have outlasted', [not(1, 0), ...scalars(4), not(2, 1)], []],
    ['none that an earlier wait has outlasted', [not(1, 0), not(2, 0), not(3, 2), not(4, 1)], ['2: VALU_DEP_1']],
    ['the later of two', [not(1, 0), not(2, 0), 'v_add_f32 v3, v1, v2'], ['2: VALU_DEP_1']],
    ['a mask', ['v_cmp_lt_f32 vcc_lo, v0, v1', 'v_cndmask_b32 v2, v0, v1, vcc_lo'], ['1: VALU_DEP_1']],
    ['a pair as one', ['v_dual_mov_b32 v2, 0 :: v_dual_mov_b32 v1, 0', not(3, 1)], ['1: VALU_DEP_1']],
    ['the scalar ALU', ['s_mov_b32 s0, 0', 'v_mov_b32 v0, s0'], ['1: SALU_CYCLE_1']],
    ['a transcendental', ['v_rcp_f32 v1, v0', 'v_rcp_f32 v2, v0', ...others(4), not(3, 1)], ['6: TRANS32_DEP_2']],
    ['others without counting transcendentals', [not(1, 0), 'v_rcp_f32 v2, v0', not(3, 1)], ['2: VALU_DEP_1']],
    ['a transcendental of 64 bits as any other', ['v_rcp_f64 v[2:3], v[0:1]', not(4, 3)], ['1: VALU_DEP_1']],
    ['both pipelines', ['v_rcp_f32 v1, v0', not(2, 0), 'v_add_f32 v3, v1, v2'], ['2: TRANS32_DEP_1 | VALU_DEP_1']],
    [
      'two instructions in one',
      [not(1, 0), not(2, 1), not(3, 2), not(4, 3)],
      ['1: VALU_DEP_1 | NEXT | VALU_DEP_1', '3: VALU_DEP_1'],
    ],
    [
      'a second four further on',
      [not(1, 0), not(2, 1), ...others(4), not(3, 23)],
      ['1: VALU_DEP_1 | SKIP_4 | VALU_DEP_1'],
    ],
    ['one beyond that by itself', [not(1, 0), not(2, 1), ...others(5), not(3, 24)], ['1: VALU_DEP_1', '7: VALU_DEP_1']],
    [
      'one after s_wait_alu by itself',
      [not(1, 0), not(2, 1), 's_wait_alu depctr_sa_sdst(0)', not(3, 2)],
      ['1: VALU_DEP_1', '3: VALU_DEP_1'],
    ],
    ['nothing after the ALU has drained', [not(1, 0), 's_wait_alu depctr_va_vdst(0)', not(2, 1)], []],
    [
      'no SGPR that has been waited for',
      ['v_readfirstlane_b32 s0, v0', 's_wait_alu depctr_va_sdst(0)', 'v_mov_b32 v1, s0'],
      [],
    ],
    [
      'no carry that has been waited for',
      ['v_add_co_u32 v0, vcc_lo, v0, v1', 's_wait_alu depctr_va_vcc(0)', 'v_cndmask_b32 v1, 0, v0, vcc_lo'],
      [],
    ],
    ['nothing after an access to memory', [not(1, 0), 'ds_store_b32 v0, v1', not(2, 1)], []],
    ['nothing in inline assembly', [not(1, 0), `${not(2, 1)} ; asm`], []],
  ])('waits for %s', (_, lines, hints) => {
    expect(hintsIn(delaysOf('gfx1201', lines))).toEqual(hints);
  });

  test('counts back into the block that falls through, but holds for its own block alone', () => {
    const first = [not(1, 0), not(2, 1)];
    expect(hintsIn(delaysOf('gfx1100', first, [not(3, 2)]))).toEqual(['1: VALU_DEP_1', '2: VALU_DEP_1']);
    expect(hintsIn(delaysOf('gfx1100', [...first, 's_branch 1'], [not(3, 2)]))).toEqual(['1: VALU_DEP_1']);
  });
});

test.each([
  ['gfx942', ''],
  ['gfx1010', 's_clause'],
  ['gfx1100+wave64', 's_clause s_delay_alu'],
  ['gfx1250', 's_clause s_delay_alu'],
])('compiled code for %s has: %s', (gpu, expected) => {
  const text = `define amdgpu_kernel void @k(ptr addrspace(1) %x) {
    %id = call i32 @llvm.amdgcn.workitem.id.x()
    %p = getelementptr float, ptr addrspace(1) %x, i32 %id
    %q = getelementptr float, ptr addrspace(1) %p, i32 100
    %a = load float, ptr addrspace(1) %p
    %b = load float, ptr addrspace(1) %q
    %c = fsub float %a, %b
    %d = fmul float %c, %c
    store float %d, ptr addrspace(1) %p
    ret void
  }`;
  const mnemonics = new Set(instructionsOf(text, gpu).map((line) => line.split(' ')[0]));
  expect(['s_clause', 's_delay_alu'].filter((hint) => mnemonics.has(hint)).join(' ')).toBe(expected);
});
