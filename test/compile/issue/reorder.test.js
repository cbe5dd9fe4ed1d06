import { describe, expect, test } from 'vitest';
import { instructionsOf, range, runIr } from '../harness.js';
import { reordered } from './passes.js';

/** The new order, as the old places. */
const orderOf = (gpu, lines) => reordered(gpu, lines).map((text) => lines.findIndex((line) => line.startsWith(text)));

describe('stalls are filled', () => {
  test.each([
    ['a comparison', 'v_cmp_lt_f32 vcc, v0, v1', 'v_cndmask_b32 v2, v0, v1, vcc', [0, 2, 3, 1]],
    ['a transcendental', 'v_rcp_f32 v2, v0', 'v_mul_f32 v2, v2, v1', [0, 2, 1, 3]],
    ['the source of a lane read', 'v_add_f32 v2, v0, v1', 'v_readfirstlane_b32 s4, v2', [0, 2, 3, 1]],
    ['nothing, if there is no hazard', 'v_add_f32 v2, v0, v1', 'v_mul_f32 v2, v2, v1', [0, 1, 2, 3]],
  ])('on gfx942, after %s', (_, first, second, order) => {
    expect(orderOf('gfx942', [first, second, 'v_not_b32 v5, v6', 's_mov_b32 s9, 1'])).toEqual(order);
  });

  test('from gfx10 on, chains run side by side', () => {
    const chain = (v) => [`v_not_b32 ${v}, v0`, `v_bfrev_b32 ${v}, ${v}`, `v_cvt_f32_u32 ${v}, ${v}`];
    expect(orderOf('gfx1030', [...chain('v1'), ...chain('v2')])).toEqual([0, 3, 1, 4, 2, 5]);
  });

  test('while a load is under way, also one of the block before', () => {
    const rest = ['v_not_b32 v1, v1', 'v_bfrev_b32 v2, v0', 'v_bfrev_b32 v2, v2'];
    expect(reordered('gfx1030', ['ds_read_b32 v1, v0'], rest).slice(1)).toEqual([rest[1], rest[2], rest[0]]);
  });

  test.each(['v_not_b32 v3, v1', 'v_not_b32 v1, v0'])('but not with %s, which would wait for a load', (user) => {
    const lines = ['global_load_dword v1, v0, s[0:1]', 'v_bfrev_b32 v2, v0', 'v_cvt_f32_u32 v2, v2', user];
    expect(orderOf('gfx1030', lines)).toEqual([0, 1, 2, 3]);
  });

  test('but not within a run of loads', () => {
    const loads = ['global_load_dword v3, v0, s[0:1]', 'global_load_dword v4, v1, s[0:1]'];
    expect(orderOf('gfx1030', ['v_not_b32 v1, v0', ...loads, 'v_not_b32 v5, v6'])).toEqual([0, 1, 2, 3]);
  });
});

describe('an instruction stays behind', () => {
  const expectNoMove = (...lines) => {
    const all = ['v_rcp_f32 v1, v0', ...lines];
    expect(orderOf('gfx1030', all)).toEqual(range(all.length));
  };

  test.each([
    ['a writer of its source', 'v_not_b32 v2, v1', 'v_not_b32 v3, v2'],
    ['a reader of its result', 'v_add_f32 v2, v1, v4', 'v_not_b32 v4, v0'],
    ['a writer of its result', 'v_not_b32 v2, v1', 'v_not_b32 v2, v0'],
    ['a reader of a part of its result', 'v_add_f32 v2, v1, v5', 'v_cvt_f64_u32 v[4:5], v0'],
    ['a reader of VCC', 'v_cndmask_b32 v2, v0, v1, vcc_lo', 'v_cmp_lt_f32 vcc_lo, v0, v3'],
    ['a reader of VCC that does not name it', 'v_div_fmas_f32 v2, v0, v1, v3', 's_mov_b32 vcc_lo, 0'],
    ['a reader of SCC', 'v_readfirstlane_b32 s0, v1', 's_cselect_b32 s1, s0, 0', 's_cmp_eq_u32 s2, 0'],
    ['a reader of M0', 'ds_write_addtid_b32 v1', 's_mov_b32 m0, 0'],
    ['a store, if it is a load', 'ds_write_b32 v0, v1', 'ds_read_b32 v2, v3'],
    ['a load, if it is a load', 'global_load_dword v2, v1, s[0:1]', 'global_load_dword v3, v0, s[0:1]'],
  ])('%s', (_, ...lines) => expectNoMove(...lines));

  test.each([
    's_mov_b32 exec_lo, s0',
    's_and_saveexec_b32 s1, s0',
    'v_cmpx_lt_f32 v0, v3',
    's_denorm_mode 0',
    's_setreg_b32 hwreg(HW_REG_MODE), s0',
    's_getreg_b32 s0, hwreg(HW_REG_MODE)',
    's_getpc_b64 s[0:1]',
    's_memtime s[0:1]',
    's_barrier',
    's_setprio 1',
    'buffer_gl0_inv',
    'v_movrels_b32 v7, v8',
    'v_not_b32 v7, v8 ; asm',
  ])('%s, which stays in place itself', (fence) => {
    const lines = ['v_rcp_f32 v1, v0', 'v_not_b32 v2, v1', fence, 'v_not_b32 v5, v6'];
    const result = reordered('gfx1030', lines);
    expect([result[1], result[3]]).toEqual([lines[1], lines[3]]);
  });
});

describe('in compiled code', () => {
  const kernel = (body) => `define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
    %id = call i32 @llvm.amdgcn.workitem.id.x()
    %from = getelementptr <4 x float>, ptr addrspace(1) %in, i32 %id
    %to = getelementptr <4 x float>, ptr addrspace(1) %out, i32 %id
    ${body}
    ret void
  }`;
  const perElement = (steps, between = '') =>
    kernel(`%v0 = load <4 x float>, ptr addrspace(1) %from
      ${range(4, (i) => `%x${i} = extractelement <4 x float> %v0, i32 ${i}\n${steps.replaceAll('#', i)}\n%v${i + 1} = insertelement <4 x float> %v${i}, float %y${i}, i32 ${i}`).join(`\n${between}\n`)}
      store <4 x float> %v4, ptr addrspace(1) %to`);
  const SELECTS = '%t# = fmul float %x#, %x#\n%c# = fcmp olt float %t#, %x#\n%y# = select i1 %c#, float %t#, float %x#';

  test('temporaries and masks get registers that let their chains overlap', async () => {
    const code = instructionsOf(perElement(SELECTS), 'gfx942');
    expect(code.filter((line) => line.startsWith('v_cmp'))).toHaveLength(4);
    expect(code.filter((line) => line.startsWith('s_nop')).length).toBeLessThan(2);
    const input = Float32Array.from(range(256, (i) => i / 128));
    const out = new Float32Array(256);
    await runIr(perElement(SELECTS), 'gfx942', [out, input]);
    expect(out).toEqual(input.map((x) => Math.min(x * x, x)));
  });

  test.each(['call void @llvm.amdgcn.sched.barrier(i32 0)', 'call void asm sideeffect "", ""()'])(
    'nothing passes %s',
    (boundary) => {
      const code = instructionsOf(perElement(SELECTS, boundary), 'gfx1030');
      const steps = code.flatMap((line) => /^v_(mul_f32|cmp|cndmask)/.exec(line)?.[1] ?? []);
      expect(steps).toEqual(range(4, () => ['mul_f32', 'cmp', 'cndmask']).flat());
    },
  );

  test('loads that do not fit in the registers start while earlier ones are under way', async () => {
    const step = (i) => `%p${i} = getelementptr float, ptr addrspace(1) %from, i32 ${5 * i}
      %x${i} = load float, ptr addrspace(1) %p${i}
      %s${i + 1} = fadd float ${i ? `%s${i}` : '1.0'}, %x${i}`;
    const text = kernel(`${range(150, step).join('\n')}\nstore float %s150, ptr addrspace(1) %to`);
    const code = instructionsOf(text, 'gfx942');
    const lastLoad = code.findLastIndex((line) => line.startsWith('global_load'));
    const counts = code.slice(0, lastLoad).flatMap((line) => /vmcnt\((\d+)\)/.exec(line)?.[1] ?? []);
    expect(counts.length).toBeGreaterThan(0);
    expect(Math.min(...counts)).toBeGreaterThan(15);
    const out = new Float32Array(256);
    await runIr(text, 'gfx942', [out, new Float32Array(1024).fill(2)]);
    expect(out[4]).toBe(301);
  });
});
