import { expect, test } from 'vitest';
import { build } from '../../../dist/index.js';
import { estimateCycles } from '../../../scripts/bench/compiler/latency.js';

async function cyclesOf(mcpu, lines) {
  const contents = `.kernel k\nv_mov_b32 v1, 0\n${lines.join('\n')}\ns_endpgm\n.end_kernel`;
  const { bytes } = build({ name: 'k.s', contents }, { mcpu });
  const { cycles } = await estimateCycles(bytes, { groups: 1, groupSize: 32, args: [] }, { mcpu });
  return cycles;
}

const SWIZZLE = 'ds_swizzle_b32 v2, v0';

test.each([
  ['an independent instruction', 'gfx1100', ['v_not_b32 v2, v0'], 1],
  ['a dependent one', 'gfx1100', ['v_not_b32 v2, v1'], 5],
  ['the same after a hint', 'gfx1100', ['s_delay_alu 1', 'v_not_b32 v2, v1'], 5],
  ['a dependent one', 'gfx942', ['v_not_b32 v2, v1'], 4],
  ['three wait states', 'gfx942', ['s_nop 2'], 12],
  ['an access that nothing waits for', 'gfx1100', [SWIZZLE], 1],
  ['an access and its wait', 'gfx1100', [SWIZZLE, 's_waitcnt lgkmcnt(0)'], 67],
  ['a wait for the first of two', 'gfx1201', [SWIZZLE, SWIZZLE, 's_wait_dscnt 1'], 67],
  ['a wait for both', 'gfx1201', [SWIZZLE, SWIZZLE, 's_wait_dscnt 0'], 69],
  ['a branch that is taken', 'gfx1100', ['s_branch on', 's_nop 0', 'on:'], 17],
])("the benchmark's model counts for %s on %s", async (_, mcpu, lines, cycles) => {
  expect((await cyclesOf(mcpu, lines)) - (await cyclesOf(mcpu, []))).toBe(cycles);
});
