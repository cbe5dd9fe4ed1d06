import { expect, test } from 'vitest';
import { pick, randomSource } from '../../codec/random-words.js';
import { runWave } from '../harness.js';
import { join } from '../small-formats.js';

const random = randomSource(5);
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const someHalf = () => pick(random, [0, -1, random(), random(), random() & random()]) >>> 0;
const someMask = () => [someHalf(), someHalf()];
const has = (mask, lane) => (mask[lane >> 5] >>> lane) & 1;
const setExec = ([low, high]) => `s_mov_b32 exec_lo, ${low}\ns_mov_b32 exec_hi, ${high}`;

/** Each path appends its digit to v1, and to s60 as well. The stack's depth at the start is kept in `saved`. */
function forked(kind, name, condition, saved, taken, other) {
  const start =
    kind === 'i'
      ? `s_cbranch_i_fork ${condition}, ${name}_taken`
      : `s_getpc_b64 s[50:51]\n${name}_here:\ns_add_u32 s50, s50, ${name}_taken - ${name}_here
         s_addc_u32 s51, s51, 0\ns_cbranch_g_fork ${condition}, s[50:51]`;
  return `s_getreg_b32 ${saved}, hwreg(HW_REG_MODE, 29, 3)\n${start}\n${other}\ns_branch ${name}_join
    ${name}_taken:\n${taken}\n${name}_join:\ns_cbranch_join ${saved}`;
}

const mark = (digit) => `v_mad_u32_u24 v1, v1, 10, ${digit}\ns_mul_i32 s60, s60, 10\ns_add_u32 s60, s60, ${digit}`;

test.each([
  ['gfx700', 'i'],
  ['gfx803', 'g'],
  ['gfx900', 'i'],
  ['gfx90a', 'g'],
])('each lane takes its own path through nested forks on %s (%s)', async (gpu, kind) => {
  for (let round = 0; round < 12; round++) {
    const [outer, inner] = times(2, someMask);
    const masks = [...outer, ...inner].map((half, i) => `s_mov_b32 s${40 + i}, ${half}`).join('\n');
    const nested = forked(kind, 'inner', 's[42:43]', 's45', mark(1), mark(2));
    const body = `${masks}\n${forked(kind, 'outer', 's[40:41]', 's44', nested, mark(3))}
      s_getreg_b32 s46, hwreg(HW_REG_MODE, 29, 3)`;
    const { findings, v1, s46 } = await runWave(gpu, body, { inputs: { v1: () => 0 }, outputs: ['v1', 's46'] });
    expect([findings, s46[0]]).toEqual([[], 0]);
    expect([...v1]).toEqual(times(64, (lane) => (has(outer, lane) ? 2 - has(inner, lane) : 3)));
  }
});

test.each([
  [15, 12],
  [-16, 21],
  [-1, 1],
  [0, 2],
])('the path with fewer lanes goes first, for the mask %i', async (mask, order) => {
  const body = `s_mov_b32 s60, 0\ns_mov_b64 s[40:41], ${mask}
    ${forked('i', 'only', 's[40:41]', 's44', mark(1), mark(2))}`;
  expect((await runWave('gfx900', body, { outputs: ['s60'] })).s60[0]).toBe(order);
});

test.each(['gfx1030+wave64', 'gfx1100+wave64'])('a subvector loop runs each half that has lanes on %s', async (gpu) => {
  for (let round = 0; round < 24; round++) {
    const mask = someMask();
    const body = `s_mov_b32 s60, 0\n${setExec(mask)}\ns_subvector_loop_begin s40, after
      again:\ns_add_u32 s60, s60, 1\nv_add_nc_u32 v1, s60, v1\ns_subvector_loop_end s40, again\nafter:`;
    const outputs = ['v1', 's60', 'exec_lo', 'exec_hi'];
    const { v1, s60, exec_lo, exec_hi } = await runWave(gpu, body, { inputs: { v1: () => 0 }, outputs });
    expect([exec_lo[0], exec_hi[0], s60[0]]).toEqual([...mask, mask.filter(Boolean).length]);
    expect([...v1]).toEqual(times(64, (lane) => has(mask, lane) * (lane >= 32 && mask[0] ? 2 : 1)));
  }
});

test('a barrier in LDS changes its phase when its count runs out', async () => {
  for (const members of [1, 3, 32, 40, 100]) {
    const body = `v_mov_b32 v1, 8\nv_mov_b32 v2, ${members - 1}\nv_mov_b32 v3, ${members - 1}\nv_mov_b64 v[4:5], 1
      ds_store_b64 v1, v[2:3]\nds_atomic_barrier_arrive_rtn_b64 v[6:7], v1, v[4:5]
      ds_atomic_async_barrier_arrive_b64 v1\ns_wait_asynccnt 0\nds_load_b64 v[8:9], v1`;
    const outputs = ['v6', 'v7', 'v8', 'v9'];
    const { v6, v7, v8, v9 } = await runWave('gfx1250', body, { outputs, settings: { group_segment_fixed_size: 16 } });
    const after = (arrivals) =>
      join([members - 1 - (arrivals % members) + 2 ** 29 * (-Math.floor(arrivals / members) & 7), members - 1], 32);
    expect(times(32, (lane) => join([v6[lane], v7[lane]], 32))).toEqual(times(32, after));
    expect(join([v8[0], v9[0]], 32)).toBe(after(64));
  }
});
