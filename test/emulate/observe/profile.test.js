import { expect, test } from 'vitest';
import { run } from '../../../dist/index.js';
import { dialect } from '../kernels.js';

async function profiled(gpu, body, options) {
  const { kernel, target, lanes } = dialect(gpu);
  const launch = { ...target, groups: 1, groupSize: lanes, args: [new Uint32Array(8192)], profile: true, ...options };
  const result = await run(kernel(body, { settings: '.lds 32768' }), launch);
  return { ...result, at: (text) => result.profile.find(({ source }) => source[0].text.trim() === text) };
}

test('counts executions and active lanes, for the instructions that ran', async () => {
  const body = `s_mov_b32 s20, 4
    again: s_sub_u32 s20, s20, 1
    v_mov_b32 v1, 1
    s_cbranch_scc0 again
    v_cmpx_gt_u32 vcc, 10, v0
    v_mov_b32 v1, 2
    s_endpgm
    v_mov_b32 v1, 3`;
  const { at, profile, statistics } = await profiled('gfx900', body, { groups: 3, groupSize: 100 });
  const none = { bankConflicts: undefined, cacheLines: undefined };
  expect(at('s_cbranch_scc0 again')).toMatchObject({ ...none, executions: 30, activeLanes: undefined, symbol: 'k' });
  expect(at('v_mov_b32 v1, 1')).toMatchObject({ ...none, executions: 30, activeLanes: 1500 });
  expect(at('v_mov_b32 v1, 2')).toMatchObject({ executions: 6, activeLanes: 30, instruction: 'v_mov_b32_e32 v1, 2' });
  expect(at('v_mov_b32 v1, 3')).toBeUndefined();
  expect(profile.reduce((sum, { executions }) => sum + executions, 0)).toBe(statistics.instructions);
  expect(profile).toEqual(profile.toSorted((a, b) => a.address - b.address));
});

test.each([
  ['gfx900', 'ds_read_b32 v2, v1', 4, 0],
  // Lanes that want the same word share it.
  ['gfx900', 'ds_read_b32 v2, v1', 0, 0],
  ['gfx900', 'ds_read_u8 v2, v1', 1, 0],
  ['gfx900', 'ds_read_b32 v2, v1', 8, 2],
  ['gfx900', 'ds_write_b32 v1, v0', 128, 62],
  ['gfx900', 'ds_write_b32 v1, v0', 132, 0],
  ['gfx900', 'ds_read_b64 v[2:3], v1', 8, 0],
  ['gfx900', 'ds_read_b128 v[2:5], v1', 16, 0],
  ['gfx900', 'ds_read_b128 v[2:5], v1', 32, 8],
  ['gfx900', 'ds_read2_b32 v[2:3], v1 offset1:1', 8, 4],
  ['gfx950', 'ds_read_b32 v2, v1', 128, 31],
  ['gfx1100', 'ds_load_b32 v2, v1', 128, 31],
])('on %s, %s with lanes %i bytes apart has %i bank conflicts', async (gpu, access, stride, bankConflicts) => {
  const { at } = await profiled(gpu, `v_mul_u32_u24 v1, ${stride}, v0\n${access}`);
  expect(at(access)).toMatchObject({ bankConflicts, cacheLines: undefined });
});

test.each([
  ['gfx900', 'global_load_dword v2, v1, s[40:41]', 0, 1],
  ['gfx900', 'global_load_dword v2, v1, s[40:41]', 4, 4],
  ['gfx900', 'global_load_dword v2, v1, s[40:41] offset:2', 4, 5],
  ['gfx900', 'global_store_dwordx4 v1, v[2:5], s[40:41]', 16, 16],
  ['gfx900', 'global_atomic_add v1, v0, s[40:41]', 256, 64],
  ['gfx900', 's_load_dwordx8 s[20:27], s[40:41], 48', 0, 2],
  ['gfx942', 'global_load_dword v2, v1, s[40:41]', 4, 2],
  ['gfx1100', 'global_load_b32 v2, v1, s[40:41]', 4, 1],
])('on %s, %s with lanes %i bytes apart touches %i cache lines', async (gpu, access, stride, lines) => {
  const { at } = await profiled(gpu, `v_mul_u32_u24 v1, ${stride}, v0\n${access}`, { groups: 2 });
  expect(at(access)).toMatchObject({ cacheLines: 2 * lines, bankConflicts: undefined });
});

test('a launch that a finding ends has the profile so far, and one that asks for none has none', async () => {
  const { findings, profile } = await profiled('gfx900', 's_trap 2\ns_nop 0');
  expect([findings[0].rule, profile.at(-1).instruction]).toEqual(['trap', 's_trap 2']);
  expect((await profiled('gfx900', '', { profile: false })).profile).toBeUndefined();
});
