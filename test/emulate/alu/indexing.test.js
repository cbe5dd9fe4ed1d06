import { expect, test } from 'vitest';
import { lanesOf, runWave } from '../harness.js';
import { times } from '../sweep.js';

const COUNT = 8;

/** In each lane, v1 to v8 start as 1 to 8 plus 100 times the lane. s1 to s8 start as 1 to 8. Lane 0 is inactive. */
async function registersAfter(gpu, body, file = 'v', options = {}) {
  const names = (prefix) => times(COUNT, (i) => prefix + (i + 1));
  const inputs = Object.fromEntries(names('v').map((name, i) => [name, (lane) => i + 1 + 100 * lane]));
  const scalars = names('s').map((name, i) => `s_mov_b32 ${name}, ${i + 1}`);
  const lines = [...scalars, 's_mov_b64 exec, -2', body].join('\n');
  const result = await runWave(gpu, lines, { inputs, outputs: names(file), ...options });
  expect(result.findings).toEqual([]);
  const inLane = (lane) => names(file).map((name) => result[name][lane] % 100);
  if (file === 'v') expect(inLane(0)).toEqual(times(COUNT, (i) => i + 1));
  return inLane(lanesOf(gpu) - 1).join(' ');
}

const indexed = (operands, line) => `s_set_gpr_idx_on 2, gpr_idx(${operands})\n${line}\ns_set_gpr_idx_off`;

test.each([
  ['gfx700', 's_mov_b32 m0, 3\nv_movreld_b32 v2, v1', '1 2 3 4 1 6 7 8'],
  ['gfx803', 's_mov_b32 m0, 3\nv_movrels_b32 v2, v1', '1 4 3 4 5 6 7 8'],
  ['gfx1030', 's_mov_b32 m0, 3\nv_movrelsd_b32 v2, v1', '1 2 3 4 4 6 7 8'],
  ['gfx1100', 's_mov_b32 m0, 0x50002\nv_movrelsd_2_b32 v2, v1', '1 2 3 4 5 6 3 8'],
  ['gfx1201', 's_mov_b32 m0, 0x50002\nv_swaprel_b32 v2, v1', '1 2 7 4 5 6 3 8'],
  ['gfx1201', 'v_mov_b32 v4, 9\ns_mov_b32 m0, 3\nv_movrels_b32 v2, v1\nv_mov_b32 v3, v2', '1 9 9 9 5 6 7 8'],
  ['gfx900', 'v_swap_b32 v1, v8', '8 2 3 4 5 6 7 1'],
  ['gfx900', indexed('SRC0', 'v_add_u32 v1, v2, v5'), '9 2 3 4 5 6 7 8'],
  ['gfx900', indexed('SRC1,DST', 'v_sub_u32 v1, v8, v5'), '1 2 1 4 5 6 7 8'],
  ['gfx942', indexed('SRC2', 'v_add3_u32 v1, v1, 2, v5'), '10 2 3 4 5 6 7 8'],
  ['gfx942', indexed('DST', 's_set_gpr_idx_idx 5\nv_writelane_b32 v1, 9, 63'), '1 2 3 4 5 9 7 8'],
  ['gfx942', indexed('DST', 's_set_gpr_idx_mode gpr_idx(SRC0)\nv_mov_b64 v[2:3], v[4:5]'), '1 6 7 4 5 6 7 8'],
  // Later, that bit of MODE has another meaning.
  [
    'gfx1030',
    's_mov_b32 m0, 0xf001\ns_setreg_imm32_b32 hwreg(1, 27, 1), 1\nv_mov_b32 v1, v2\ns_mov_b32 m0, 0',
    '2 2 3 4 5 6 7 8',
  ],
  ['gfx942', 'v_accvgpr_write_b32 a1, v8\nv_accvgpr_mov_b32 a2, a1\nv_accvgpr_read_b32 v2, a2', '1 8 3 4 5 6 7 8'],
  ['gfx900', 's_setvskip 2, 1\nv_mov_b32 v1, 9\ns_setvskip 2, 0\nv_mov_b32 v2, 9', '1 9 3 4 5 6 7 8'],
])('VGPRs on %s after %s', async (gpu, body, expected) => expect(await registersAfter(gpu, body)).toBe(expected));

test.each([
  ['gfx700', 's_mov_b32 m0, 3\ns_movreld_b32 s2, s1', '1 2 3 4 1 6 7 8'],
  ['gfx942', 's_mov_b32 m0, 2\ns_movrels_b64 s[2:3], s[4:5]', '1 6 7 4 5 6 7 8'],
  ['gfx1201', 's_mov_b32 m0, 0x50002\ns_movrelsd_2_b32 s2, s1', '1 2 3 4 5 6 3 8'],
])('SGPRs on %s after %s', async (gpu, body, expected) => expect(await registersAfter(gpu, body, 's')).toBe(expected));

test('an index past the registers is a finding', async () => {
  const { findings } = await runWave('gfx1030', 's_mov_b32 m0, 255\nv_movrels_b32 v2, v1');
  expect(findings).toMatchObject([{ rule: 'out-of-bounds', message: expect.stringContaining('v256 is past') }]);
});

const banks = (result, ...sources) =>
  `s_set_vgpr_msb ${sources.reduce((bits, bank, i) => bits | (bank << (2 * i)), result << 6)}`;

// Banks 1, 2 and 3 start with 10, 20 and 30 in their v1, and with zero in their v2.
test.each([
  [`${banks(0, 1, 2, 3)}\nv_mad_u32_u24 v1, v1, v1, v1`, '30 2 3 4 5 6 7 8'],
  [`${banks(0, 3, 1)}\nv_subrev_nc_u32 v1, v2, v1`, '10 2 3 4 5 6 7 8'],
  [`${banks(0, 1, 2, 3)}\nv_fmamk_f32 v1, v2, 1.0, v1`, '30 2 3 4 5 6 7 8'],
  [`${banks(0, 1, 2, 3)}\nv_dual_add_nc_u32 v1, v2, v1 :: v_dual_mov_b32 v2, v1`, '20 10 3 4 5 6 7 8'],
  [`${banks(2, 1, 1)}\nv_fmac_f32 v1, v2, v2\n${banks(0, 2)}\nv_mov_b32 v1, v1`, '20 2 3 4 5 6 7 8'],
  [`${banks(0, 1, 3)}\nds_store_b32 v2, v1\n${banks(0, 2)}\nds_load_b32 v3, v2`, '1 2 30 4 5 6 7 8'],
  [`${banks(0, 1, 2)}\nglobal_store_b32 v2, v1, s[78:79]\nglobal_load_b32 v3, v2, s[78:79]`, '1 2 20 4 5 6 7 8'],
  ['s_setreg_imm32_b32 hwreg(1, 12, 8), 0xc\nv_mov_b32 v1, v1', '30 2 3 4 5 6 7 8'],
])('banks of VGPRs in %s', async (body, expected) => {
  const fill = [1, 2, 3].map((bank) => `${banks(bank)}\nv_mov_b32 v1, ${10 * bank}\nv_mov_b32 v2, 0`).join('\n');
  const options = { settings: { next_free_vgpr: 1024, group_segment_fixed_size: 4 }, buffer: new Uint32Array(1) };
  expect(await registersAfter('gfx1250', `${fill}\n${body}\n${banks(0)}`, 'v', options)).toBe(expected);
});

test('a loop too long for one function gives the right sum', async () => {
  const body = `s_mov_b32 s1, 50\nagain:\n${'v_add_u32 v1, 1, v1\n'.repeat(1001)}s_sub_u32 s1, s1, 1\ns_cmp_eq_u32 s1, 0\ns_cbranch_scc0 again`;
  const { v1 } = await runWave('gfx942', body, { inputs: { v1: (lane) => lane }, outputs: ['v1'] });
  expect([...v1]).toEqual(times(64, (lane) => lane + 50050));
});
