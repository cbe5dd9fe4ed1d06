// The checks see the lanes of an access together, and with a profile one at a time. The findings must be the same.
import { expect, test } from 'vitest';
import { run } from '../../../dist/index.js';
import { dialect, range } from '../kernels.js';
import { seeded } from '../sweep.js';

const BYTES = 1024;
const NAMES = { 1: ['ubyte', 'byte', 'u8'], 2: ['ushort', 'short', 'u16'], 4: ['dword', 'dword', 'b32'] };
NAMES[8] = ['dwordx2', 'dwordx2', 'b64'];

/** Its offset is in v1 and its address in v[2:3], which lies on both sides of a multiple of 4 GiB. */
function randomAccess(gpu, { below, pick }) {
  const size = pick([1, 2, 4, 4, 8]);
  const [loaded, stored, inLds] = NAMES[size];
  const [data, result] = size === 8 ? ['v[4:5]', 'v[6:7]'] : ['v4', 'v6'];
  const access = pick([
    `ds_read_${inLds} ${result}, v1`,
    `ds_write_b${8 * size} v1, ${data}`,
    'ds_read2_b32 v[6:7], v1 offset1:1',
    `global_load_${loaded} ${result}, v1, s[40:41]`,
    `global_load_${loaded} ${result}, v[2:3], off offset:8`,
    `flat_store_${stored} v[2:3], ${data}`,
    `buffer_load_${loaded} ${result}, v1, s[44:47], 0 offen`,
    `buffer_store_${stored} ${data}, v1, s[44:47], 0 offen`,
    ...(size >= 4 ? ['global_atomic_add v1, v4, s[40:41]'] : []),
  ]);
  const mask = () => pick([-1, -1, below(2 ** 31)]);
  return `s_mov_b32 exec_lo, ${mask()}\ns_mov_b32 exec_hi, ${mask()}
    v_mad_u32_u24 v1, v0, ${pick([0, 1, 1, 3]) * size}, s20\nv_add_nc_u32 v1, ${size * below(64)}, v1
    v_and_b32 v1, ${pick([BYTES / 8, BYTES]) - 1}, v1\nv_add_nc_u32 v4, ${pick(['v0', 'v5'])}, v5
    v_mad_u64_u32 v[2:3], ${gpu.endsWith('64') ? 'vcc' : 'vcc_lo'}, v1, 1, s[40:41]
    ${access}\ns_waitcnt 0\n${pick(['', '', 's_barrier'])}`;
}

test.each(['gfx1030', 'gfx1030+wave64'])('random accesses have the same findings either way on %s', async (gpu) => {
  const [random, { kernel, target }] = [seeded(1), dialect(gpu)];
  const setup = `s_mov_b64 s[44:45], s[40:41]\ns_mov_b32 s46, ${BYTES - 256}\ns_mov_b32 s47, 0x31016fac
    s_mul_i32 s20, workgroup_id_x, 200\nv_mov_b32 v5, 1`;
  const rules = new Set();
  for (let round = 0; round < 16; round++) {
    const body = range(6, () => randomAccess(gpu, random)).join('\n');
    const source = kernel(`${setup}\n${body}`, { settings: `.lds ${BYTES + 8}` });
    async function outcome(profile) {
      const out = new Uint32Array(BYTES / 4 + 4);
      const launch = { ...target, groups: 3, groupSize: 128, args: [out], check: true, profile };
      return { findings: (await run(source, launch)).findings, out };
    }
    const together = await outcome(false);
    expect(together, body).toEqual(await outcome(true));
    for (const { rule } of together.findings) rules.add(rule);
  }
  expect([...rules].sort()).toEqual(['global-race', 'lds-race', 'uninitialized-lds']);
});
