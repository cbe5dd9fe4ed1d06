import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ROOT, Workspace } from './workspace.js';

const example = (name) => readFileSync(`${ROOT}/examples/${name}.s`, 'utf8');
const SAXPY = 'run saxpy.s --groups 2 --group-size 64 f32[100]=arange f32[100]=1 0.5 100';
const TRANSPOSE = 'run k.s --groups 1 --group-size 16,16 u32[256]=arange u32[256]:out.npy 16 16';
const saxpy = (flags) => new Workspace({ 'saxpy.s': example('saxpy-gfx1201') }).run(`${SAXPY} ${flags}`);

describe('--check', () => {
  const racy = (edit = (text) => text) =>
    new Workspace({ 'k.s': edit(example('transpose-gfx1100').replace('s_barrier', 's_nop 0')) });

  test('says that it found nothing', () => {
    expect(saxpy('--check')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/\nthe checks found nothing\n$/),
    });
  });

  test('prints findings as check does, fails, and still saves the buffers', () => {
    const space = racy();
    const { status, stdout } = space.run(`${TRANSPOSE} --check`);
    const lines = stdout.split('\n');
    expect([status, space.list(), lines.at(-2)]).toEqual([
      1,
      ['k.s', 'out.npy'],
      'the checks found 2 errors and 1 warning',
    ]);
    expect(lines.slice(0, 7)).toEqual([
      expect.stringMatching(/^k\.s:24:3: error: in wave 1 .* which wave 0 read with no barrier .* \[lds-race\]$/),
      expect.stringContaining('ds_store_b32 v5, v4'),
      '  ^',
      'k.s:30:3: note: wave 0 read it here',
      expect.stringContaining('ds_load_b32 v4, v5'),
      '  ^',
      'k.s: note: fix: put a barrier between the two accesses',
    ]);
    expect(JSON.parse(space.run(`${TRANSPOSE} --check --json`).stdout).findings).toMatchObject([
      { rule: 'lds-race', count: 7, cause: { wave: 0, source: [{ line: 30 }] } },
      { rule: 'uninitialized-lds', severity: 'warning' },
      { rule: 'lds-race' },
    ]);
    expect(space.run(TRANSPOSE).status).toBe(0);
  });

  test.each([
    [' --ignore lds-race', undefined, '1 warning'],
    [' --ignore lds-race,hazard --ignore uninitialized-lds', undefined, 'nothing'],
    ['', (text) => text.replace(/ds_.*/g, '$& wavesmith-ignore lds-race'), '1 warning'],
    ['', (text) => `; wavesmith-ignore-file lds-race, uninitialized-lds\n${text}`, 'nothing'],
  ])('is silenced as check is, and a warning does not fail it (%#)', (flags, edit, found) => {
    const { status, stdout } = racy(edit).run(`${TRANSPOSE} --check${flags}`);
    expect([status, stdout.split('\n').at(-2)]).toEqual([0, `the checks found ${found}`]);
  });
});

describe('a profile', () => {
  test('has a row for each instruction, and no column that is empty', () => {
    const lines = saxpy('--profile').stdout.split('\n');
    expect([lines[0], lines[5], lines[9], lines[15], lines[16]]).toEqual([
      'Executions  Lanes  Cache lines  Address  Place       Code',
      '         4                      0x181c   saxpy.s:11  s_mul_i32 s10, s10, ttmp9',
      '         4    78%            4  0x182c   saxpy.s:15  global_load_b32 v2, v1, s[4:5]',
      '',
      'saxpy ran on gfx1201: 56 instructions in 4 waves',
    ]);
    expect(JSON.parse(saxpy('--profile --json').stdout).profile[8]).toMatchObject({
      address: 0x182c,
      source: [{ line: 15 }],
      executions: 4,
      activeLanes: 100,
      activeShare: 100 / 128,
      bankConflicts: null,
      cacheLines: 4,
    });
  });

  test("by line adds up a line's instructions, from a line table too", () => {
    const source = `.kernel k()\n.lds 8192\ns_nop 0\n.file 1 "k.cl"
      .loc 1 9\nv_lshlrev_b32 v1, 7, v0\ns_mov_b64 exec, 15\n.loc 1 4\nds_write_b32 v1, v0
      .loc 1 9\nds_write_b32 v1, v0\ns_endpgm\n.end_kernel`;
    const space = new Workspace({ 'k.s': source });
    space.run('build k.s --mcpu gfx900');
    const args = 'run k.hsaco --groups 2 --group-size 64 --profile-lines';
    expect(space.run(args).stdout.split('\n').slice(0, 4)).toEqual([
      'Executions  Lanes  Bank conflicts  Place',
      '         2                         k',
      '         2     6%               6  k.cl:4',
      '         8    53%               6  k.cl:9',
    ]);
    const { profile } = JSON.parse(space.run(`${args} --json`).stdout);
    expect([profile[0].file, profile[2]]).toEqual([
      null,
      {
        symbol: 'k',
        file: 'k.cl',
        line: 9,
        text: null,
        executions: 8,
        activeLanes: 136,
        activeShare: 136 / 256,
        bankConflicts: 6,
        cacheLines: null,
      },
    ]);
  });
});

describe('a trace', () => {
  test('shows what the chosen wave wrote in its active lanes', () => {
    expect(saxpy('--trace-group 1 --trace-wave 1').stdout).toContain(`
0x1824  saxpy.s:13  v_cmpx_gt_u32_e32 s9, v1
    exec_lo = 0000000f (15)
0x1828  saxpy.s:14  v_lshlrev_b32_e32 v1, 2, v1  ; exec = 0000000f
    v1[ 0] = 00000180 00000184 00000188 0000018c        -        -        -        -
0x182c  saxpy.s:15  global_load_b32 v2, v1, s[4:5]  ; exec = 0000000f
    v2[ 0] = 42c00000 42c20000 42c40000 42c60000        -        -        -        -
0x1838  saxpy.s:16  global_load_b32 v3, v1, s[6:7]  ; exec = 0000000f
    v3 = 3f800000 (1.0)
`);
    expect(saxpy('--trace-lane 5').stdout).toContain('v_fmac_f32_e32 v3, s8, v2\n    v3 = 40600000 (3.5)\n');
  });

  test('is a part of the JSON, however long it is', () => {
    const source =
      '.kernel k()\ns_mov_b32 s9, 999\n1: v_add_u32 v1, s9, v0\ns_sub_u32 s9, s9, 1\ns_cbranch_scc0 1b\ns_endpgm\n.end_kernel';
    const args = 'run k.s --mcpu gfx900 --groups 1 --group-size 3 --json --trace-lane 2';
    const { trace, statistics } = JSON.parse(new Workspace({ 'k.s': source }).run(args).stdout);
    expect([trace.length, statistics.instructions]).toEqual([3002, 3002]);
    expect(trace[1]).toMatchObject({ exec: '0x0000000000000007', writes: [{ register: 'v1', values: [1001] }] });
  });

  test('of an endless kernel ends when its reader has had enough', () => {
    const space = new Workspace({ 'k.s': '.kernel k()\n1: s_branch 1b\n.end_kernel' });
    const line = 'wavesmith run k.s --mcpu gfx900 --groups 1 --group-size 1 --trace | head -n 2';
    const { stdout, stderr } = space.spawn('sh', ['-c', line], { env: space.environment() });
    expect([stdout, stderr]).toEqual([expect.stringMatching(/^(0x\w+ {2}k\.s:2 {2}s_branch .*\n){2}$/), '']);
  });

  test("and a profile keep a source's control codes from the terminal", () => {
    const space = new Workspace({ 'k\x1b.s': '.kernel k()\ns_endpgm ; \x1b[2J\n.end_kernel' });
    const { stdout } = space.run('run k\x1b.s --mcpu gfx900 --groups 1 --group-size 1 --trace --profile-lines');
    expect([stdout.includes('[2J'), stdout.includes('\x1b')]).toEqual([true, false]);
  });
});

test.each([
  ['--ignore races', "--ignore takes lds-race, global-race, uninitialized-lds, missing-wait; not 'races'"],
  ['--trace-group 2 --json', 'there is no work-group (2) in a grid of 2 x 1 x 1'],
  ['--trace-wave 2', 'there is no wave 2 in a work-group of 2'],
  ['--trace-lane 32', 'there is no lane 32 in a wave of 32'],
  ['--trace-wave x', "--trace-wave takes a whole number of 0 or more, not 'x'"],
])('%s is a wrong call', (flags, problem) => {
  expect(saxpy(flags)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(problem) });
});
