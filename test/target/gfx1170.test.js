// LLVM 22 lacks gfx1170, so the opcodes here are those that later versions publish.
import { expect, test } from 'vitest';
import { build, disassemble, inspect, mnemonics } from '../../dist/index.js';
import { codecFor, wordsOf } from '../codec/harness.js';
import { runIr } from '../compile/harness.js';

test.each([
  ['v_min_num_f32_e32 v7, v8, v9', '1e0e1308'],
  ['v_max_num_f16_e32 v7.l, v8.h, v9.l', '720e1388'],
  ['v_max_num_f64 v[6:7], v[8:9], v[10:11]', 'd72a0006 00021508'],
  ['v_min3_num_f32 v7, v8, v9, v10', 'd6190007 042a1308'],
  ['v_med3_num_f32 v7, v8, v9, v10', 'd6310007 042a1308'],
  ['v_minmax_num_f32 v7, v8, v9, v10', 'd65f0007 042a1308'],
  ['v_maximum_f32 v7, v8, v9', 'd7660007 00021308'],
  ['v_pk_min_num_f16 v7, v8, v9', 'cc114007 18021308'],
  ['v_pk_maximum_f16 v7, v8, v9', 'cc1e4007 18021308'],
  ['v_cvt_f32_bf8_e32 v7, v8', '7e0edb08'],
  ['v_cvt_sr_fp8_f32 v7, v8, v9 byte_sel:2', 'd76b4007 00021308'],
  ['v_dot4_f32_bf8_bf8 v7, v8, v9, v10', 'cc274007 1c2a1308'],
  ['v_swmmac_f32_16x16x32_f16 v[16:23], v[0:3], v[4:11], v24 index_key:1', 'cc504810 1c620900'],
  ['v_dual_mov_b32 v6, v8 :: v_dual_mov_b32 v7, v4', 'ca100108 06060104'],
])('%s', (text, hex) => {
  const codec = codecFor('gfx1170');
  expect(codec.encode(text)).toBe(hex);
  expect(codec.decode(wordsOf(hex))).toEqual({ text, hex });
});

test('the constant that later versions of LLVM put in an unused source is passed over', () => {
  expect(codecFor('gfx1170').decode(wordsOf('d7660007 02021308')).text).toBe('v_maximum_f32 v7, v8, v9');
});

test("the compiler multiplies matrices with gfx12's operands", async () => {
  const text = `define amdgpu_kernel void @k(ptr addrspace(1) %p) {
    %d = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<8 x half> splat (half 2.0), <8 x half> splat (half 3.0), <8 x float> splat (float 1.0))
    store <8 x float> %d, ptr addrspace(1) %p
    ret void
  }`;
  const sums = new Float32Array(8);
  await runIr(text, 'gfx1170', [sums]);
  expect([...sums]).toEqual(new Array(8).fill(16 * 2 * 3 + 1));
  const older = text.replaceAll('<8 x half>', '<16 x half>');
  await expect(runIr(older, 'gfx1170', [sums])).rejects.toThrow(/wmma/);
});

test('it lacks one dot product of gfx1150, and has no scalar instruction of gfx12', () => {
  const [own, older] = ['gfx1170', 'gfx1150'].map((mcpu) => mnemonics({ mcpu }));
  expect(older.filter((name) => !own.includes(name) && !/^v_\w*m(in|ax|ed)\w*_f\d+$/.test(name))).toEqual([
    'v_dot2acc_f32_f16',
  ]);
  expect(own.filter((name) => !older.includes(name) && !name.startsWith('v_'))).toEqual([]);
  expect(codecFor('gfx1170').encode('v_min_f32 v7, v8, v9')).toBe('1e0e1308');
});

const kernel = (setting = '') => `.globl k\n.p2align 8\nk: v_max_f32 v0, v0, v0\ns_endpgm\n.rodata\n.p2align 6
.amdhsa_kernel k\n.amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n${setting}\n.end_amdhsa_kernel`;

test.each([
  ['gfx1154', 0x57],
  ['gfx1170', 0x5d],
  ['gfx1171', 0x5e],
  ['gfx1172', 0x5c],
  ['gfx11-7-generic', 0x62],
])('an object for %s has the machine %i, and builds again from its disassembly', (mcpu, mach) => {
  const { bytes } = build(kernel(), { mcpu });
  expect([bytes[48], inspect(bytes).target]).toEqual([mach, mcpu]);
  expect(build(disassemble(bytes).source).bytes).toEqual(bytes);
});

test('a descriptor has no IEEE bit', () => {
  expect(build(kernel('.amdhsa_ieee_mode 1'), { mcpu: 'gfx1170' }).diagnostics).toMatchObject([
    { message: 'this directive sets a mode that gfx1170 lacks' },
  ]);
});
