import { chmodSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Workspace } from './workspace.js';

const TARGET = '.amdgcn_target "amdgcn-amd-amdhsa--gfx942:xnack-"';
const source = (...lines) => `${[TARGET, ...lines].join('\n')}\n`;
const UNWAITED = ['s_load_dword s4, s[0:1], 0', 'v_mov_b32 v1, s4'];
const HAZARD = ['v_rcp_f32 v2, v0', 'v_mov_b32 v3, v2'];

test('--strict adds the precautions', () => {
  const space = new Workspace({ 'k.s': source('v_cmp_eq_u32 vcc, 0, v0', 'v_cndmask_b32 v1, 0, v2, vcc') });
  expect(space.run('check k.s').stdout).toBe('');
  expect(space.run('check k.s --strict')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('[hazard/sgpr-mask]'),
  });
});

describe('--baseline', () => {
  test('accepts the findings of its first run, wherever they move, and fails on new ones', () => {
    const space = new Workspace({ 'src/k.s': source(...UNWAITED) });
    expect(space.run('check src/k.s --baseline b.json')).toMatchObject({
      status: 0,
      stdout: '',
      stderr: 'check: b.json now accepts 1 place\n',
    });
    const recorded = space.text('b.json');
    space.write('src/k.s', source('; a comment', 's_nop 0', ...UNWAITED));
    expect(space.run('check k.s --baseline ../b.json', { cwd: space.path('src') })).toMatchObject({
      status: 0,
      stdout: '',
    });
    space.write('src/k.s', source(...HAZARD, ...UNWAITED));
    const { status, stdout } = space.run('check src/k.s --baseline b.json --json');
    expect([status, JSON.parse(stdout).findings.map(({ rule }) => rule)]).toEqual([1, ['hazard']]);
    expect(space.text('b.json')).toBe(recorded);
  });

  test('fails on one more place of a known finding, and on a new warning', () => {
    const space = new Workspace({ 'k.s': source('.rept 2', ...HAZARD, '.endr') });
    space.run('check k.s --baseline b.json');
    space.write('k.s', source('.rept 3', ...HAZARD, '.endr'));
    expect(space.run('check k.s --baseline b.json').status).toBe(1);
    space.write('k.s', source('ds_write_b32 v0, v0', 's_barrier'));
    expect(space.run('check k.s --baseline b.json')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('0 errors and 1 warning'),
    });
  });

  test('an update replaces the entries of its own inputs, unless one cannot be checked', () => {
    const space = new Workspace({ 'a.s': source(...UNWAITED), 'b.s': source(...UNWAITED) });
    space.run('check a.s b.s --baseline b.json');
    const entries = () => JSON.parse(space.text('b.json')).findings.map(({ file, rule }) => `${file} ${rule}`);
    space.write('a.s', source('nonsense'));
    expect(space.run('check a.s --baseline b.json --update-baseline').status).toBe(1);
    expect(entries()).toEqual(['a.s missing-wait', 'b.s missing-wait']);
    space.write('a.s', source(...HAZARD));
    space.run('check a.s --baseline b.json --update-baseline');
    expect(entries()).toEqual(['a.s hazard/trans-result', 'b.s missing-wait']);
  });

  test.each(['{', '[]', '{"baseline":2,"findings":[]}', '{"baseline":1,"findings":[{}]}'])(
    '%s is refused and kept',
    (text) => {
      const space = new Workspace({ 'k.s': source(...UNWAITED), 'b.json': text });
      expect(space.run('check k.s --baseline b.json --update-baseline')).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(/^check: error: b\.json: /),
      });
      expect(space.text('b.json')).toBe(text);
    },
  );
});

test('--sarif has the rules, the places and what could not be checked', () => {
  const space = new Workspace({ 'my k.s': source(...UNWAITED) });
  space.run(['build', '-c', 'my k.s', '-o', 'k.o']);
  const { status, stdout } = space.run(['check', '--sarif', 'my k.s', 'k.o', 'absent.s']);
  const at = (startLine) => ({
    physicalLocation: { artifactLocation: { uri: 'my%20k.s' }, region: { startLine, startColumn: 1 } },
  });
  const result = { ruleId: 'missing-wait', ruleIndex: 0, level: 'error' };
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Wavesmith', rules: [{ id: 'missing-wait' }] } },
        invocations: [{ executionSuccessful: false, toolExecutionNotifications: [{ level: 'error' }] }],
        results: [
          {
            ...result,
            locations: [at(3)],
            relatedLocations: [at(2)],
            message: { text: expect.stringContaining("Fix: insert 's_waitcnt") },
          },
          {
            ...result,
            locations: [{ physicalLocation: { artifactLocation: { uri: 'k.o' }, address: { absoluteAddress: 8 } } }],
          },
        ],
      },
    ],
  });
});

describe('--fix', () => {
  test('adds the lines and keeps every other byte', () => {
    const text = (wait, nop) =>
      Buffer.concat([
        Buffer.from(`\ufeff${TARGET}\r\n; caf`),
        Buffer.from([0xe9]),
        Buffer.from(`\r\n\t${UNWAITED[0]}\r\n\t${wait}${UNWAITED[1]} ; use\r\n  ${HAZARD[0]}\r\nx: ${nop}${HAZARD[1]}`),
      ]);
    const space = new Workspace({ 'k.s': text('', '') });
    chmodSync(space.path('k.s'), 0o600);
    expect(space.run('check --fix k.s')).toMatchObject({
      status: 0,
      stdout: '',
      stderr: 'check: added 2 lines to k.s\n',
    });
    expect(Buffer.from(space.bytes('k.s'))).toEqual(text('s_waitcnt lgkmcnt(0)\r\n\t', 's_nop 0\r\n   '));
    expect(statSync(space.path('k.s')).mode & 0o777).toBe(0o600);
    expect(space.run('check --fix k.s')).toMatchObject({ status: 0, stderr: '' });
  });

  test('adds one guard for several readers, and leaves what is silenced', () => {
    const mfma = 'v_mfma_f32_16x16x4_f32 v[4:7], v0, v0, 0';
    const reads = ['v_mov_b32 v8, v4', 'v_mov_b32 v9, v5'];
    const silenced = [UNWAITED[0], `${UNWAITED[1]} ; wavesmith-ignore missing-wait`];
    const space = new Workspace({ 'k.s': source(mfma, ...reads, ...silenced) });
    expect(space.run('check --fix k.s').status).toBe(0);
    expect(space.text('k.s')).toBe(source(mfma, 's_nop 9', ...reads, ...silenced));
  });

  test('says that a line comes from a macro or an include, and leaves it', () => {
    const rest = ['.macro m', ...HAZARD, '.endm', 'm', '.include "i.s"'];
    const included = 'ds_read_b32 v5, v0\nv_mov_b32 v6, v5\n';
    const space = new Workspace({ 'k.s': source(...UNWAITED, ...rest), 'i.s': included });
    const { status, stderr } = space.run('check --fix k.s');
    expect(status).toBe(1);
    expect(stderr).toContain(
      "k.s:7:1: warning: this needs 's_nop 0' before it, but comes from a macro, so --fix leaves it",
    );
    expect(stderr).toMatch(/i\.s:2:1: warning: .* comes from an include/);
    expect([space.text('k.s'), space.text('i.s')]).toEqual([
      source(UNWAITED[0], 's_waitcnt lgkmcnt(0)', UNWAITED[1], ...rest),
      included,
    ]);
  });

  test('waits for what a callee has left outstanding', () => {
    const lines = [
      's_call_b64 s[30:31], f',
      'v_mov_b32 v2, v1',
      's_endpgm',
      'f: ds_read_b32 v1, v0',
      's_setpc_b64 s[30:31]',
    ];
    const space = new Workspace({ 'k.s': source(...lines) });
    expect(space.run('check --fix k.s').status).toBe(0);
    expect(space.text('k.s')).toBe(source(...lines.toSpliced(1, 0, 's_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)')));
  });

  test('changes nothing if a branch would then miss its target', () => {
    const text = source(UNWAITED[0], 's_cbranch_execz 1', UNWAITED[1], 's_endpgm');
    const space = new Workspace({ 'k.s': text });
    expect(space.run('check --fix k.s')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('k.s:3:1: error: --fix stops: this branch'),
    });
    expect(space.text('k.s')).toBe(text);
  });

  test.each(['--fix -', '--fix k.s --baseline b', '--json --sarif k.s', '--update-baseline k.s'])(
    '%s is a wrong call',
    (args) => {
      expect(new Workspace({ 'k.s': source() }).run(`check ${args}`).status).toBe(2);
    },
  );
});
