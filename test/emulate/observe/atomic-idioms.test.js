import { describe, expect, test } from 'vitest';
import { run } from '../../../dist/index.js';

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

describe('the ordinary store that frees a spin lock', () => {
  /** One lane of each wave counts under the lock. It sleeps there, so that other waves try the lock meanwhile. */
  const counting = ({ take, load, store, free }) => `
    s_mov_b64 exec, 1
    v_mov_b32 v2, 1
  again:
    ${take}
    ${WAIT}
    v_cmp_ne_u32 vcc, 0, v4
    s_cbranch_vccnz again
    buffer_wbinvl1_vol
    ${load}
    ${WAIT}
    s_sleep 1
    v_add_u32 v5, 1, v5
    ${store}
    ${WAIT}
    ${free}`;
  const GLOBAL = {
    take: 'global_atomic_swap v4, v1, v2, s[8:9] glc',
    load: 'global_load_dword v5, v1, s[8:9] offset:4',
    store: 'global_store_dword v1, v5, s[8:9] offset:4',
    free: 'global_store_dword v1, v1, s[8:9]',
  };
  const LDS = {
    take: 'ds_wrxchg_rtn_b32 v4, v1, v2',
    load: 'ds_read_b32 v5, v1 offset:4',
    store: 'ds_write_b32 v1, v5 offset:4',
    free: 'ds_write_b32 v1, v1',
  };
  const inGlobal = (body) => races(body, { groups: 3, groupSize: 64 });
  const inLds = (body) =>
    races(`ds_write2_b32 v1, v1, v1 offset1:1\n${WAIT}\ns_barrier\n${body}`, { groups: 1, groupSize: 192 });

  test.each([
    ['global-race', inGlobal, GLOBAL],
    ['lds-race', inLds, LDS],
  ])('orders what came before it, and nothing after it: %s', async (rule, launch, lock) => {
    expect(await launch(counting(lock))).toEqual([]);
    const freedEarly = counting({ ...lock, store: lock.free, free: `s_sleep 1\n${lock.store}` });
    expect(await launch(freedEarly)).toContainEqual([rule, lock.store, expect.any(String)]);
  });

  test('is not taken to be the store that clears a counter', async () => {
    const add = 'global_atomic_add v1, v2, s[8:9]';
    const body = `v_mov_b32 v2, 1\n${add}\n${WAIT}\n${GLOBAL.free}`;
    expect(await inGlobal(body)).toContainEqual(['global-race', add, GLOBAL.free]);
  });
});
