import { describe, expect, test } from 'vitest';
import { run } from '../../../dist/index.js';
import { dialect, range } from '../kernels.js';

const WAIT = 's_waitcnt 0';
const BARRIER = `${WAIT}\ns_barrier`;

/** On gfx900. v1 is four times the work-item's ID, v2 is zero, and s[40:41] is the address of `out`. */
const source = (body, gpu = 'gfx900') =>
  dialect(gpu).kernel(`v_lshlrev_b32 v1, 2, workitem_id_x\nv_mov_b32 v2, 0\n${body}`, { settings: '.lds 1024' });

async function findingsOf(body, { gpu = 'gfx900', ...options } = {}) {
  const launch = { ...dialect(gpu).target, groups: 1, groupSize: 128, args: [new Uint32Array(256)], check: true };
  return (await run(source(body, gpu), { ...launch, ...options })).findings;
}

/** Each finding as its rule, its instruction and the other party's. */
const summaryOf = async (...launch) =>
  (await findingsOf(...launch)).map(({ rule, instruction, cause }) => [rule, instruction, cause?.instruction]);

const inWave = (wave, body) =>
  `v_readfirstlane_b32 s20, workitem_id_x\ns_cmp_eq_u32 s20, ${64 * wave}\ns_cbranch_scc0 1f\n${body}\n1:`;
const inGroup = (group, body) => `s_cmp_eq_u32 workgroup_id_x, ${group}\ns_cbranch_scc0 1f\n${body}\n1:`;

describe('lds-race', () => {
  const [WRITE, READ] = ['ds_write_b32 v1, v0', 'ds_read_b32 v4, v3'];
  const acrossWaves = (between) => `v_xor_b32 v3, 256, v1\n${WRITE}\n${between}\n${READ}`;

  test('names both instructions and both waves, once for all lanes and work-groups', async () => {
    const findings = await findingsOf(acrossWaves(WAIT), { groups: 3, ignore: ['uninitialized-lds'] });
    expect(findings).toMatchObject([
      {
        rule: 'lds-race',
        severity: 'error',
        message:
          'in wave 1 of work-group (0, 0, 0), lane 0 writes LDS at 0x100, which wave 0 read with no barrier between (3 times in all)',
        instruction: WRITE,
        wave: 1,
        count: 3,
        cause: { instruction: READ, wave: 0, message: 'wave 0 read it here', source: [{ text: READ }] },
      },
      { rule: 'lds-race', instruction: READ, wave: 1, memoryAddress: '0x0', cause: { instruction: WRITE, wave: 0 } },
    ]);
  });

  test.each(['gfx700', 'gfx900', 'gfx1030+wave64', 'gfx1100', 'gfx1201', 'gfx1250'])(
    'is cured by a barrier on %s',
    async (gpu) => {
      const { wait, barrier } = dialect(gpu);
      const rules = async (between) =>
        (await findingsOf(`s_mov_b32 m0, -1\n${acrossWaves(between)}`, { gpu })).map(({ rule }) => rule);
      expect([await rules(wait), await rules(barrier)]).toEqual([expect.arrayContaining(['lds-race']), []]);
    },
  );

  test('needs a second barrier before the next write', async () => {
    const again = 'ds_write_b32 v1, v1';
    expect(await summaryOf(`${acrossWaves(BARRIER)}\n${WAIT}\n${again}`)).toContainEqual(['lds-race', again, READ]);
    expect(await summaryOf(`${acrossWaves(BARRIER)}\n${BARRIER}\n${again}`)).toEqual([]);
  });

  test('is not ordered by a signal that comes before the write', async () => {
    const rules = async (...steps) =>
      (
        await findingsOf(`v_xor_b32 v3, 256, v1\n${steps.join('\n')}\ns_barrier_wait -1\n${READ}`, { gpu: 'gfx1201' })
      ).map(({ rule }) => rule);
    expect(await rules('s_barrier_signal -1', WRITE, 's_wait_idle')).toContain('lds-race');
    expect(await rules(WRITE, 's_wait_idle', 's_barrier_signal -1')).toEqual([]);
  });

  test('is not between the lanes of one wave', async () => {
    expect(await summaryOf(`v_xor_b32 v3, 252, v1\n${WRITE}\n${WAIT}\n${READ}`)).toEqual([]);
  });

  test('is between two writes only if their values differ', async () => {
    const write = 'ds_write_b32 v2, v3';
    expect(await summaryOf(`v_lshrrev_b32 v3, 6, v0\n${write}`)).toEqual([['lds-race', write, write]]);
    expect(await summaryOf(`v_mov_b32 v3, 7\n${write}\n${WAIT}\nds_read_b32 v4, v2`)).toEqual([]);
  });

  test('tells the bytes of a word apart', async () => {
    const perWave = (write) => `v_lshrrev_b32 v3, 6, v0\nv_add_u32 v4, 1, v3\n${write} v3, v4`;
    expect(await summaryOf(perWave('ds_write_b8'))).toEqual([]);
    expect(await summaryOf(perWave('ds_write_b16'))).toMatchObject([{ 0: 'lds-race' }]);
  });

  test('is not between two atomics, but is between an atomic and a read', async () => {
    const [add, read] = ['ds_add_u32 v2, v0', 'ds_read_b32 v4, v2'];
    const counted = `ds_write_b32 v2, v2\n${BARRIER}\n${add}`;
    expect(await summaryOf(`${counted}\n${BARRIER}\n${read}`)).toEqual([]);
    expect(await summaryOf(`${counted}\n${WAIT}\n${read}`)).toEqual([['lds-race', add, read]]);
  });

  test('is not where an atomic flag passes the data on', async () => {
    const [write, read] = ['ds_write_b32 v2, v5 offset:4', 'ds_read_b32 v4, v2 offset:4'];
    const raise = 'ds_or_b32 v2, v5';
    const spin = `2: ds_or_rtn_b32 v4, v2, v2\n${WAIT}\nv_cmp_eq_u32 vcc, 0, v4\ns_cbranch_vccnz 2b`;
    const passing = (...producer) =>
      `v_mov_b32 v5, 1\nds_write_b32 v2, v2\n${BARRIER}
       ${inWave(0, producer.join(`\n${WAIT}\n`))}\n${inWave(1, `${spin}\n${read}`)}`;
    expect(await summaryOf(passing(write, raise))).toEqual([]);
    expect(await summaryOf(passing(raise, write))).toEqual([['lds-race', read, write]]);
  });
});

describe('global-race', () => {
  const TWO = { groups: 2, groupSize: 64 };
  const STORE = 'global_store_dword v1, v3, s[40:41]';
  const LOAD = 'global_load_dword v4, v1, s[40:41]';

  test('names both instructions, both work-groups and the argument', async () => {
    const body = `v_mov_b32 v3, 5\n${inGroup(0, STORE)}\n${inGroup(1, LOAD)}`;
    expect(await findingsOf(body, TWO)).toMatchObject([
      {
        rule: 'global-race',
        severity: 'error',
        message: expect.stringContaining(
          "(1, 0, 0), lane 0 reads offset 0 of the argument 'out', which wave 0 of work-group (0, 0, 0) wrote",
        ),
        instruction: LOAD,
        cause: { instruction: STORE, workgroup: [0, 0, 0], wave: 0 },
      },
    ]);
  });

  test('is between two stores only if their values differ and their bytes overlap', async () => {
    const own = 'v_add_u32 v3, workgroup_id_x, v0';
    expect(await summaryOf(`${own}\n${STORE}`, TWO)).toEqual([['global-race', STORE, STORE]]);
    expect(await summaryOf(`v_mov_b32 v3, v0\n${STORE}`, TWO)).toEqual([]);
    expect(await summaryOf(`${own}\nv_lshl_add_u32 v1, workgroup_id_x, 8, v1\n${STORE}`, TWO)).toEqual([]);
    const byte = 'v_add_u32 v1, workgroup_id_x, v1\nglobal_store_byte v1, v3, s[40:41]';
    expect(await summaryOf(`${own}\n${byte}`, TWO)).toEqual([]);
  });

  test('is not between two loads or two atomics, but is between an atomic and a load', async () => {
    const add = 'global_atomic_add v1, v0, s[40:41]';
    expect([await summaryOf(LOAD, TWO), await summaryOf(add, TWO)]).toEqual([[], []]);
    expect(await summaryOf(`${inGroup(0, add)}\n${inGroup(1, LOAD)}`, TWO)).toEqual([['global-race', LOAD, add]]);
  });

  test('sees a scalar load', async () => {
    const load = 's_load_dword s21, s[40:41], 0x8';
    const body = `v_mov_b32 v3, 5\n${inGroup(0, STORE)}\n${inGroup(1, load)}`;
    expect(await summaryOf(body, TWO)).toEqual([['global-race', load, STORE]]);
  });

  test.each([
    [WAIT, 'buffer_wbinvl1_vol', []],
    ['', 'buffer_wbinvl1_vol', [['global-race', LOAD, STORE]]],
    [WAIT, '', [['global-race', LOAD, STORE]]],
  ])("is ordered by an atomic flag only with both its fences: '%s', '%s'", async (release, acquire, expected) => {
    const flag = (value) => `global_atomic_or v6, v2, ${value}, s[40:41] offset:512 glc\n${WAIT}`;
    const spin = `2: ${flag('v2')}\nv_cmp_eq_u32 vcc, 0, v6\ns_cbranch_vccnz 2b`;
    // The consumer starts first, and so has to wait.
    const body = `v_mov_b32 v3, 5
      ${inGroup(1, `${STORE}\n${release}\n${flag('v3')}`)}\n${inGroup(0, `${spin}\n${acquire}\n${LOAD}`)}`;
    expect(await summaryOf(body, TWO)).toEqual(expected);
  });
});

describe('uninitialized-lds', () => {
  const READ = 'ds_read_b32 v4, v1';

  test('is a warning that names the first lane whose bytes nothing wrote', async () => {
    const written = (count) => `v_cmpx_gt_u32 vcc, ${count}, v0\nds_write_b32 v1, v0\ns_mov_b64 exec, -1\n${READ}`;
    expect(await findingsOf(written(63), { groupSize: 64 })).toMatchObject([
      { rule: 'uninitialized-lds', severity: 'warning', instruction: READ, lane: 63, memoryAddress: '0xfc' },
    ]);
    expect(await findingsOf(written(64), { groupSize: 64 })).toEqual([]);
  });

  test('does not count what an earlier work-group wrote', async () => {
    const findings = await findingsOf(`${inGroup(0, 'ds_write_b32 v1, v0')}\n${READ}`, { groups: 2 });
    expect(findings).toMatchObject([{ rule: 'uninitialized-lds', workgroup: [1, 0, 0], count: 2 }]);
  });

  test('is found in an atomic, and not in a load that is wider than what was written', async () => {
    expect(await summaryOf('ds_add_u32 v1, v0')).toEqual([['uninitialized-lds', 'ds_add_u32 v1, v0', undefined]]);
    expect(await summaryOf(`ds_write_b16 v1, v0\n${READ}`)).toEqual([]);
  });
});

describe('missing-wait', () => {
  const load = (register) => `global_load_dword ${register}, v1, s[40:41]`;
  const USE = 'v_mov_b32_e32 v6, v4';

  test('names the load, and the wait that would do', async () => {
    const after = (wait) => findingsOf(`${load('v4')}\n${load('v5')}\n${wait}\n${USE}`);
    expect(await after('s_waitcnt vmcnt(2)')).toMatchObject([
      {
        rule: 'missing-wait',
        severity: 'error',
        instruction: USE,
        fix: expect.stringContaining('s_waitcnt vmcnt(1)'),
        count: 2,
        cause: { instruction: load('v4') },
      },
    ]);
    expect(await after('s_waitcnt vmcnt(1)')).toEqual([]);
  });

  test('is only on the path that a wave takes', async () => {
    const body = `${load('v4')}\n${inGroup(0, WAIT)}\n${USE}`;
    expect(await findingsOf(body, { groups: 1 })).toEqual([]);
    expect(await findingsOf(body, { groups: 2 })).toMatchObject([{ rule: 'missing-wait', workgroup: [1, 0, 0] }]);
  });

  test('is found on the second turn of a loop', async () => {
    const turns = (count) =>
      summaryOf(`s_mov_b32 s20, ${count - 1}\n2: ${USE}\n${load('v4')}\ns_sub_u32 s20, s20, 1\ns_cbranch_scc0 2b`);
    expect([await turns(1), await turns(2)]).toEqual([[], [['missing-wait', USE, load('v4')]]]);
  });

  test('needs the right counter', async () => {
    const after = (wait) => summaryOf(`global_load_b32 v4, v1, s[40:41]\n${wait}\n${USE}`, { gpu: 'gfx1201' });
    expect([await after('s_wait_dscnt 0'), await after('s_wait_loadcnt 0')]).toMatchObject([
      [{ 0: 'missing-wait' }],
      [],
    ]);
  });

  describe.each([
    ['gfx942', 's_mov_b32 m0, 0\ns_nop 0\nglobal_load_lds_dword v1, s[40:41]', 's_waitcnt vmcnt(0)'],
    ['gfx1250', 'global_load_async_to_lds_b32 v1, v1, s[40:41]', 's_wait_asynccnt 0'],
  ])('of a load into LDS on %s', (gpu, copy, wait) => {
    const { lanes, generation } = dialect(gpu);
    const barrier = generation >= 12 ? 's_barrier_signal -1\ns_barrier_wait -1' : 's_barrier';
    const rules = async (body, waves) =>
      (await findingsOf(body, { gpu, groupSize: waves * lanes })).map(({ rule }) => rule);

    test('is found in the wave that made it', async () => {
      expect(await rules(`${copy}\nds_read_b32 v4, v1`, 1)).toEqual(['missing-wait']);
      expect(await rules(`${copy}\n${wait}\nds_read_b32 v4, v1`, 1)).toEqual([]);
    });

    test('must come before the barrier that another wave counts on', async () => {
      const steps = (...all) => rules(`${all.join('\n')}\nds_read_b32 v4, v2`, 2);
      expect(await steps(inWave(0, copy), wait, barrier)).toEqual([]);
      expect(await steps(inWave(0, copy), barrier, wait)).toEqual([expect.stringMatching(/missing-wait|lds-race/)]);
    });
  });
});

test('an address that loses its carry goes astray only in a checked run', async () => {
  const storing = (high) =>
    `v_mov_b32 v5, s41\nv_add_co_u32 v4, vcc, s40, v1\n${high}\nglobal_store_dword v[4:5], v0, off`;
  const lost = storing('');
  const launch = { groupSize: 128, args: [new Uint32Array(128)] };
  expect(await findingsOf(lost, { ...launch, check: false })).toEqual([]);
  expect(await findingsOf(lost, launch)).toMatchObject([
    { rule: 'out-of-bounds', wave: 1, lane: 0, fix: 'add the carry to the high word of the address' },
  ]);
  expect(await findingsOf(storing('v_addc_co_u32 v5, vcc, 0, v5, vcc'), launch)).toEqual([]);
});

describe('a checked run', () => {
  const READ = 'ds_read_b32 v4, v1';
  const TWO_RULES = `${READ}\nv_mov_b32 v5, v4`;
  const rules = async (...launch) => (await findingsOf(...launch)).map(({ rule }) => rule);

  test('goes on after its findings, and an ordinary run has none of them', async () => {
    for (const check of [true, false]) {
      const out = new Uint32Array(128);
      const found = await rules(`${TWO_RULES}\nglobal_store_dword v1, v0, s[40:41]`, { check, args: [out] });
      expect([found, [...out]]).toEqual([check ? ['uninitialized-lds', 'missing-wait'] : [], range(128)]);
    }
  });

  test.each([
    [TWO_RULES, ['uninitialized-lds'], ['missing-wait']],
    [TWO_RULES, ['hazard'], ['uninitialized-lds', 'missing-wait']],
    [`${TWO_RULES} ; wavesmith-ignore missing-wait, uninitialized-lds`, [], ['uninitialized-lds']],
    [`${TWO_RULES}\n; wavesmith-ignore-file missing-wait, uninitialized-lds`, [], []],
    [`.macro both\n${TWO_RULES}\n.endm\nboth ; wavesmith-ignore uninitialized-lds`, [], ['missing-wait']],
    ['s_trap 2 ; wavesmith-ignore trap', [], ['trap']],
  ])('is silenced as check is (%#)', async (body, ignore, left) => {
    expect(await rules(body, { ignore })).toEqual(left);
  });

  test.each([
    [{ ignore: ['lds-races'] }, "there is no rule 'lds-races' to ignore"],
    [{ ignore: ['trap'] }, "there is no rule 'trap' to ignore"],
    [{ args: [new Uint8Array(2 ** 29 + 1)] }, "a checked run's limit is 512 MiB"],
    [{ groups: [2 ** 13, 2 ** 13] }, 'a checked run may have 67108863 work-groups'],
  ])('refuses what it cannot do (%#)', async (options, message) => {
    await expect(findingsOf('', options)).rejects.toThrow(message);
  });
});
