import { describe, expect, test } from 'vitest';
import { run } from '../../../dist/index.js';
import { dialect, POISON, range } from '../kernels.js';

function launch(body, watch, { gpu = 'gfx900', settings, ...options } = {}) {
  const { kernel, target, lanes } = dialect(gpu);
  const input = { name: 'k.s', contents: kernel(body, { settings }) };
  return run(input, { ...target, groups: 1, groupSize: lanes, args: [new Uint32Array(256)], watch, ...options });
}

/** The steps of the body, without those that `kernel` puts around it. */
async function traced(body, watch, options) {
  const steps = [];
  await launch(`s_nop 7\n${body}`, { ...watch, onInstruction: (step) => steps.push(step) }, options);
  return steps.slice(steps.findIndex(({ instruction }) => instruction === 's_nop 7') + 1, -1);
}

const writesOf = ({ writes }) => Object.fromEntries(writes.map(({ register, values }) => [register, [...values]]));

describe('a trace', () => {
  test('has each instruction with its line, its lanes and what it wrote', async () => {
    const steps = await traced('s_add_u32 s20, -1, 3\nv_cmpx_gt_u32 vcc, 3, v0\nv_add_u32 v1, s20, v0\ns_nop 0');
    expect(steps).toMatchObject([
      { instruction: 's_add_u32 s20, -1, 3', exec: 2n ** 64n - 1n, symbol: 'k', source: [{ file: 'k.s', line: 6 }] },
      { exec: 2n ** 64n - 1n },
      { exec: 7n },
      { exec: 7n },
    ]);
    expect(steps.map(writesOf)).toEqual([
      { s20: [2], scc: [1] },
      { vcc_lo: [7], vcc_hi: [0], exec_lo: [7], exec_hi: [0] },
      { v1: range(64, (lane) => (lane < 3 ? lane + 2 : POISON)) },
      {},
    ]);
  });

  test.each([
    ['gfx900', 'global_load_dwordx2 v[4:5], v[2:3], off', ['v4', 'v5']],
    ['gfx900', 'v_swap_b32 v1, v2', ['v1', 'v2']],
    ['gfx90a', 'v_accvgpr_write_b32 a1, v0', ['a1']],
    ['gfx900', 'v_mov_b32 v9, 0\ns_mov_b32 s20, 3\ns_set_gpr_idx_on s20, gpr_idx(DST)\nv_mov_b32 v1, 0', ['v4']],
    ['gfx1100', 'v_mov_b32 v9, 0\ns_mov_b32 m0, 3\nv_movreld_b32 v1, v0', ['v4']],
    ['gfx1100', 'v_mov_b32 v9, 0\ns_mov_b32 m0, 0x30002\nv_swaprel_b32 v1, v4', ['v4', 'v6']],
    ['gfx1100', 'v_dual_mov_b32 v2, 1 :: v_dual_mov_b32 v3, 2', ['v2', 'v3']],
    ['gfx1100', 'v_add_co_u32 v1, null, v0, v0', ['v1']],
    ['gfx1100', 'v_cmp_eq_u32 vcc_lo, 0, v0', ['vcc_lo']],
  ])('on %s names the registers that are really written: %s', async (gpu, body, registers) => {
    const steps = await traced(`v_mov_b32 v2, s40\nv_mov_b32 v3, s41\n${body}`, {}, { gpu });
    expect(Object.keys(writesOf(steps.at(-1)))).toEqual(registers);
  });

  test('follows the chosen wave alone', async () => {
    const body =
      'v_readfirstlane_b32 s20, workitem_id_x\ns_barrier\ns_lshl4_add_u32 s21, workgroup_id_y, workgroup_id_x';
    const options = { groups: [3, 2], groupSize: 192, settings: '.inputs workgroup_id_y' };
    const steps = await traced(body, { workgroup: [2, 1], wave: 1 }, options);
    expect(steps.map(writesOf)).toEqual([{ s20: [64] }, {}, { s21: [0x12], scc: [0] }]);
  });

  test('waits for a slow reader, and ends with its error', async () => {
    let [pending, most, steps] = [0, 0, 0];
    async function onInstruction() {
      most = Math.max(most, ++pending);
      await new Promise((resolve) => setTimeout(resolve));
      pending--;
      steps++;
    }
    const { statistics } = await launch('s_nop 0', { onInstruction });
    expect([most, steps]).toEqual([1, statistics.instructions]);
    await expect(launch('', { onInstruction: () => Promise.reject(new Error('full')) })).rejects.toThrow('full');
  });

  test.each([
    [{ workgroup: [0, 1] }, 'there is no work-group (0, 1) in a grid of 1 x 1 x 1'],
    [{ wave: 1 }, 'there is no wave 1 in a work-group of 1'],
  ])('of a wave that does not exist is refused (%#)', async (watch, message) => {
    await expect(launch('', watch)).rejects.toThrow(message);
  });
});

describe('a wave', () => {
  const COUNTING = `s_mov_b32 s20, 0
    .macro twice\ns_add_u32 s20, s20, 1\ns_add_u32 s20, s20, 1\n.endm
    again:
    twice
    s_cmp_lt_u32 s20, 6
    s_cbranch_scc1 again`;
  const CALL_LINE = 11;

  /** Gives what `read` makes of each stop. `answers` are followed by 'continue'. */
  async function stops(body, watch, read, answers = [], options = {}) {
    const seen = [];
    const onStop = async (stop) => answers[seen.push(read(stop)) - 1] ?? 'continue';
    const { findings } = await launch(body, { ...watch, onStop }, options);
    expect(findings).toEqual([]);
    return seen;
  }
  const counter = ({ wave }) => wave.register('s20')[0];

  test('stops before a line each time that it comes to it, and not within it', async () => {
    expect(await stops(COUNTING, { breakpoints: [{ line: CALL_LINE }] }, counter)).toEqual([0, 2, 4]);
    expect(await stops(COUNTING, { breakpoints: [{ line: 8, file: 'k.s' }] }, counter)).toEqual([1, 3, 5]);
    expect(await stops(COUNTING, { breakpoints: [{ line: 8, file: 'other.s' }] }, counter)).toEqual([]);
  });

  test('stops at an address, and breakpoints may change while it is stopped', async () => {
    const breakpoints = [{ line: CALL_LINE }];
    function move(stop) {
      if ('line' in breakpoints[0]) breakpoints[0] = { address: stop.address + 8 };
      return counter(stop);
    }
    expect(await stops(COUNTING, { breakpoints }, move)).toEqual([0, 2, 4, 6]);
  });

  test('steps one instruction at a time, from the first if there is no breakpoint', async () => {
    const both = (stop) => [stop.instruction.split(' ')[0], counter(stop)];
    expect(await stops(COUNTING, { breakpoints: [{ line: 5 }] }, both, ['step', 'step', 'step'])).toEqual([
      ['s_mov_b32', POISON],
      ['s_add_u32', 0],
      ['s_add_u32', 1],
      ['s_cmp_lt_u32', 2],
    ]);
    expect(await stops(COUNTING, {}, both)).toEqual([['s_load_dwordx2', POISON]]);
  });

  test('that is stopped shows its registers, its scratch and the LDS of its work-group', async () => {
    const body = `v_lshlrev_b32 v1, 2, v0\nds_write_b32 v1, v0\nscratch_store_dword off, v1, off offset:4
      s_waitcnt 0\ns_barrier\ns_mov_b32 m0, 9\ns_mov_b64 exec, 5\ns_cmp_eq_u32 0, 0\ns_nop 0`;
    const names = ['m0', 'scc', 'exec_lo', 'v200', 'a200', 's200', 'null', 'nonsense'];
    const read = ({ wave }) => ({
      exec: wave.exec,
      v1: [...wave.register('v1')],
      others: names.map((name) => wave.register(name)?.[0]),
      lds: [...new Uint32Array(wave.lds().buffer)],
      scratch: [...new Uint32Array(wave.scratch(2).buffer)],
      counts: wave.counts,
    });
    const options = { gpu: 'gfx942', groupSize: 128, settings: '.lds 516\n.scratch 8' };
    expect(await stops(body, { wave: 1, breakpoints: [{ line: 14 }] }, read, [], options)).toEqual([
      {
        exec: 5n,
        v1: range(64, (lane) => 4 * (64 + lane)),
        others: [9, 1, 5, ...range(5, () => undefined)],
        lds: [...range(128), POISON],
        scratch: [POISON, 4 * 66],
        counts: { sgprs: 102, vgprs: 4, agprs: 4 },
      },
    ]);
  });

  test('that is stepped through a spin lets the wave that it waits for run', async () => {
    const body = `v_mov_b32 v1, 0\nv_readfirstlane_b32 s20, v0\ns_cmp_eq_u32 s20, 0\ns_cbranch_scc1 spin
      ds_write_b32 v1, v1
      spin: ds_read_b32 v2, v1\ns_waitcnt 0\nv_cmp_ne_u32 vcc, 0, v2\ns_cbranch_vccnz spin`;
    const options = { groupSize: 128, settings: '.lds 4', maxInstructions: 100_000 };
    expect((await launch(body, { onStop: () => 'step' }, options)).findings).toEqual([]);
  });

  test('that is stepped for ever can be stopped by a timer', async () => {
    const options = { maxInstructions: Infinity, signal: AbortSignal.timeout(1) };
    await expect(launch('again: s_branch again', { onStop: () => 'step' }, options)).rejects.toThrow(/timeout/);
  });

  test('whose stop throws ends the launch, and leaves the buffers as they were', async () => {
    const out = new Uint32Array(1);
    const onStop = () => Promise.reject(new Error('quit'));
    const body = `${dialect('gfx900').report(7)}\ns_nop 0`;
    await expect(launch(body, { breakpoints: [{ line: 8 }], onStop }, { args: [out] })).rejects.toThrow('quit');
    expect(out[0]).toBe(0);
    await launch(body, undefined, { args: [out] });
    expect(out[0]).toBe(7);
  });
});
