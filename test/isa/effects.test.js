import { expect, test } from 'vitest';
import { effects } from '../../src/isa/effects/effects.js';
import { Space } from '../../src/isa/effects/memory.js';
import { Code } from '../../src/isa/registers.js';
import { codecFor } from '../codec/harness.js';

function effectsOf(gpu, text) {
  const codec = codecFor(gpu);
  expect(codec.encode(text)).not.toMatch(/^error/);
  const { machine } = codec.decoder;
  return { ...effects(codec.encoder.instruction(), machine), registers: machine.registers };
}

/** Each access as `mode register`, with its bits if it has only some. EXEC as the mask of lanes is left out. */
function accessesOf(gpu, text) {
  const { accesses, registers } = effectsOf(gpu, text);
  const describe = ({ code, size, mode, bits }) =>
    `${mode} ${code === Code.Scc ? 'scc' : registers.name(code, size)}${bits === 0xffffffff ? '' : `&${bits.toString(16)}`}`;
  return accesses
    .filter(({ role }) => role !== 'active-lanes')
    .map(describe)
    .join(', ');
}

test.each([
  ['gfx803', 'ds_read_b32 v1, v2', 'write v1, read v2, read m0'],
  ['gfx600', 'ds_write_b32 v1, v2', 'read v1, read v2, read m0'],
  ['gfx900', 'ds_read_b32 v1, v2', 'write v1, read v2'],
  ['gfx900', 'ds_read_b32 v1, v2 gds', 'write v1, read v2, read m0'],
  ['gfx803', 'ds_swizzle_b32 v1, v2', 'write v1, read v2'],
  ['gfx900', 'buffer_load_dword off, s[0:3], s4 lds', 'read s[0:3], read s4, read m0'],
  ['gfx942', 'global_load_lds_dword v[2:3], off', 'read v[2:3], read m0'],

  ['gfx900', 's_mov_b32 s0, src_scc', 'write s0, read scc'],
  ['gfx900', 'v_mov_b32 v0, src_vccz', 'write v0, read vcc'],
  ['gfx900', 's_addc_u32 s0, s1, 1', 'write s0, read s1, read scc, write scc'],
  ['gfx900', 's_cmov_b32 s0, s1', 'merge s0, read s1, read scc'],

  ['gfx900', 'v_mov_b32_sdwa v1, v2 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE', 'merge v1&ff00, read v2'],
  [
    'gfx900',
    'v_mov_b32_sdwa v1, v2 dst_sel:BYTE_1 dst_unused:UNUSED_PAD src0_sel:WORD_1',
    'write v1, read v2&ffff0000',
  ],
  ['gfx900', 'v_mov_b32_sdwa v1, v2 dst_sel:DWORD dst_unused:UNUSED_PRESERVE', 'write v1, read v2'],

  ['gfx900', 'v_mov_b32_dpp v1, v2 row_shl:1 bound_ctrl:1', 'write v1, read v2'],
  ['gfx900', 'v_mov_b32_dpp v1, v2 row_shl:1', 'merge v1, read v2'],
  ['gfx900', 'v_mov_b32_dpp v1, v2 row_shl:1 row_mask:0x3 bound_ctrl:1', 'merge v1, read v2'],
  ['gfx1100', 'v_mov_b32_dpp v1, v2 row_shl:1 bank_mask:0x3 bound_ctrl:1', 'merge v1, read v2'],

  ['gfx900', 'global_load_short_d16 v1, v[2:3], off', 'merge v1&ffff, read v[2:3]'],
  ['gfx1100', 'global_load_d16_hi_b16 v1, v[2:3], off', 'merge v1&ffff0000, read v[2:3]'],
  ['gfx900', 'ds_read_u8_d16_hi v1, v2', 'merge v1&ffff0000, read v2'],
  ['gfx900', 'global_load_ushort v1, v[2:3], off', 'write v1, read v[2:3]'],
  ['gfx803', 'buffer_load_format_d16_x v1, off, s[0:3], 0', 'write v1, read s[0:3]'],

  ['gfx803', 'v_add_f16 v1, v2, v3', 'write v1, read v2&ffff, read v3&ffff'],
  ['gfx1100', 'v_add_f16 v1.h, v2.l, v3.h', 'merge v1&ffff0000, read v2&ffff, read v3&ffff0000'],
  ['gfx950', 'v_ashr_pk_i8_i32 v1, v2, v3, 1', 'merge v1&ffff, read v2, read v3'],
  ['gfx900', 'v_mac_f32 v1, v2, v3', 'read v1, write v1, read v2, read v3'],
  ['gfx1100', 'v_cndmask_b32 v1, v2, v3', 'write v1, read v2, read v3, read vcc_lo'],
  ['gfx1100', 'v_dual_mov_b32 v0, v2 :: v_dual_mov_b32 v1, v3', 'write v0, read v2, write v1, read v3'],
  ['gfx900', 'global_atomic_add v[2:3], v4, off', 'read v[2:3], read v4'],
  ['gfx900', 'buffer_atomic_add v1, off, s[0:3], 0', 'read v1, read s[0:3]'],
  ['gfx900', 'buffer_atomic_add v1, off, s[0:3], 0 glc', 'write v1, read v1, read s[0:3]'],
])('%s: %s', (gpu, text, expected) => {
  expect(accessesOf(gpu, text)).toBe(expected);
});

test('a vector instruction reads EXEC, unless it selects its lane', () => {
  const isMasked = (text) => effectsOf('gfx900', text).accesses.some(({ role }) => role === 'active-lanes');
  expect(['v_mov_b32 v0, 0', 'ds_read_b32 v0, v0', 'v_readfirstlane_b32 s0, v0'].map(isMasked)).not.toContain(false);
  expect(['s_mov_b32 s0, 0', 'v_readlane_b32 s0, v0, 1'].map(isMasked)).not.toContain(true);
});

test.each([
  ['global_load_dword v0, v[0:1], off', { reads: Space.Global, writes: Space.None, atomic: false }],
  ['global_load_dword v[0:1], off lds', { reads: Space.Global, writes: Space.Lds, atomic: false }],
  ['ds_write_b32 v0, v1', { reads: Space.None, writes: Space.Lds, atomic: false }],
  ['ds_add_u32 v0, v1 gds', { reads: Space.Gds, writes: Space.Gds, atomic: true }],
  ['ds_bpermute_b32 v0, v1, v2', undefined],
  ['s_dcache_inv', undefined],
])('the memory of %s', (text, memory) => {
  expect(effectsOf('gfx900', text).memory).toEqual(memory);
});

test('control flow', () => {
  const texts = ['s_nop 0', 's_cbranch_scc0 1', 's_setpc_b64 s[0:1]', 's_call_b64 s[0:1], 1', 's_endpgm'];
  expect(texts.map((text) => effectsOf('gfx900', text).flow)).toEqual(['next', 'branch', 'jump', 'call', 'end']);
});
