import { describe, expect, test } from 'vitest';
import { run } from '../../dist/index.js';

const WAIT = 's_waitcnt 0';

/** Each lane doubles a word and adds one. `guess` loads v3, and `swap` leaves what it found in v4. */
const loop = (guess, swap) => `
  ${guess}
  ${WAIT}
again:
  v_lshl_add_u32 v2, v3, 1, 1
  ${swap}
  ${WAIT}
  v_cmp_ne_u32 vcc, v4, v3
  v_mov_b32 v3, v4
  s_and_b64 exec, exec, vcc
  s_cbranch_execnz again
  s_mov_b64 exec, -1`;

async function races(body, { groups, groupSize }) {
  const source = `.kernel k(words: ptr)
    .workgroup_size ${groupSize}
    s_load_dwordx2 s[8:9], kernarg_ptr, arg.words
    v_mov_b32 v1, 0
    ${WAIT}
    ${body}
    ${WAIT}
    s_endpgm
  .end_kernel`;
  const launch = { mcpu: 'gfx900', groups, groupSize, args: [new Uint32Array(2)], dynamicLds: 8, check: true };
  const { findings } = await run(source, launch);
  return findings.map(({ rule, instruction, cause }) => [rule, instruction, cause?.instruction]);
}

describe('the first load of a compare-and-swap loop', () => {
  const LOAD = 'global_load_dword v3, v1, s[8:9]';
  const SWAP = 'global_atomic_cmpswap v4, v1, v[2:3], s[8:9] glc';
  const twoGroups = { groups: 2, groupSize: 64 };

  test.each([LOAD, `s_load_dword s10, s[8:9], 0\n${WAIT}\nv_mov_b32 v3, s10`])('is no race: %s', async (load) => {
    expect(await races(loop(load, SWAP), twoGroups)).toEqual([]);
  });

  test('is no race in LDS', async () => {
    const clear = `ds_write_b32 v1, v1\n${WAIT}\ns_barrier`;
    const body = `${clear}\n${loop('ds_read_b32 v3, v1', 'ds_cmpst_rtn_b32 v4, v1, v3, v2')}`;
    expect(await races(body, { groups: 1, groupSize: 128 })).toEqual([]);
  });

  test('does not excuse an earlier load of the same word', async () => {
    const early = 'global_load_dword v5, v1, s[8:9]';
    expect(await races(`${early}\n${loop(LOAD, SWAP)}`, twoGroups)).toEqual([['global-race', early, SWAP]]);
  });

  test('does not excuse a load of another word', async () => {
    const other = 'global_load_dword v3, v1, s[8:9] offset:4';
    const add = 'global_atomic_add v1, v2, s[8:9] offset:4';
    expect(await races(`${loop(other, SWAP)}\n${add}`, twoGroups)).toEqual([['global-race', other, add]]);
  });
});
