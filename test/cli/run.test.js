import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, symlinkSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { describe, expect, onTestFinished, test } from 'vitest';
import { assemble, build } from '../../src/index.js';
import { contentsOf, dictionary, npy, npyFile } from '../array/files.js';
import { described, dialect, range } from '../emulate/kernels.js';
import { BITCODE, bundle, compressed, hostObject, inRow } from '../inspect/samples.js';
import { MAIN, ROOT, Workspace } from './workspace.js';

const { kernel, load, report, target } = dialect('gfx900');
const ONE = '--groups 1 --group-size 1';
const SAXPY = 'run saxpy.s --groups 1 --group-size 32';
const FILES = {
  'saxpy.s': readFileSync(`${ROOT}/examples/saxpy-gfx1201.s`),
  'x.npy': npy('<f4', Float32Array.of(1, 2, 3, 4), '(2, 2)'),
  'y.npy': npy('<f4', Float32Array.of(10, 20, 30, 40)),
};

/** The last line of numbers that a successful run printed. */
function numbers({ status, stdout, stderr }) {
  expect([status, stderr]).toEqual([0, '']);
  return stdout.trim().split(': ').at(-1);
}

test('reads arrays, saves them with their shape, says what changed, and leaves its inputs alone', () => {
  const space = new Workspace(FILES);
  expect(space.run(`${SAXPY} y.npy x.npy:out.npy -0.5 3`)).toMatchObject({
    status: 0,
    stderr: '',
    stdout: `saxpy ran on gfx1201: 14 instructions in 1 wave
y: f32[2,2], 3 changed, min -12, max -4, saved as out.npy
  [0,0] to [1,0]: -4 -8 -12
`,
  });
  expect(contentsOf(space.bytes('out.npy'), Float32Array)).toEqual({
    header: dictionary('<f4', '(2, 2)'),
    values: [-4, -8, -12, 4],
  });
  for (const name of ['x.npy', 'y.npy']) expect(space.bytes(name)).toEqual(new Uint8Array(FILES[name]));
  expect(space.run(`${SAXPY} x.npy y.npy 0 4`).stdout).toMatch(/wave\nno buffer changed\n$/);
});

test.each([
  'x.npy y.npy 2 4',
  'n=4 alpha=2.0 y=y.npy x=x.npy',
  'y=y.npy x.npy 4=0x4 2e0',
  'f32[4]=1,2,3,4 f32[2,2]=10,20,30,40 f32:2 i32:4',
  'x.npy y.npy bytes:00000040 n.npy',
  'transposed.npy a:b.npy 2 4',
  '@arguments',
  '-- ./x=1.npy y.npy 2 4',
])('takes the arguments %s', (args) => {
  const space = new Workspace({
    ...FILES,
    'n.npy': npy('<u4', Uint32Array.of(4), '()'),
    'transposed.npy': npyFile(
      dictionary('>f4', '(2, 2)', 'True'),
      Buffer.from(Float32Array.of(1, 3, 2, 4).buffer).swap32(),
    ),
    'a:b.npy': FILES['y.npy'],
    'x=1.npy': FILES['x.npy'],
    arguments: 'x.npy y.npy\n2 4\n',
  });
  expect(numbers(space.run(`${SAXPY} ${args}`))).toBe('12 24 36 48');
});

test('each argument is a buffer of its own, and a new one can be filled', () => {
  const space = new Workspace(FILES);
  expect(numbers(space.run(`${SAXPY} x.npy:kept.npy x.npy 1 4`))).toBe('2 4 6 8');
  expect(contentsOf(space.bytes('kept.npy'), Float32Array).values).toEqual([1, 2, 3, 4]);
  expect(numbers(space.run(`${SAXPY} f32[11]=arange f32[11]=0.1 1 11`))).toBe('1.1 2.1 3.1 4.1 ... 7.1 8.1 9.1 10.1');
  expect(space.run(`${SAXPY} f32[3]=nan,1,inf f32[3] 1 3`).stdout).toContain('3 changed, min 1, max inf, 1 NaN\n');
});

describe('a wrong call exits with 2', () => {
  test.each([
    ['x.npy y.npy 1', "it takes 4 arguments, not 3, and the argument 'n' is missing"],
    ['x.npy y.npy 1 1 1', 'it takes 4 arguments, not 5'],
    ['x.npy y.npy 1 m=1', "there is no argument 'm'"],
    ['x.npy y.npy n=1 4=1', "the argument 'n' is given twice"],
    ['1 y.npy 1 1', "the argument 'x' takes a .npy file, a new buffer such as f32[1024] or null, not 1"],
    ['x.npy y.npy null 1', "the argument 'alpha' takes a number, not null"],
    ['x.npy y.npy lds:4 1', "the argument 'alpha' takes a number, not lds:4"],
    ['x.npy y.npy f32[1]:out.npy 1', "the argument 'alpha' takes a number, not f32[1]:out.npy"],
    ['x.npy y.npy i32:1 1', "the argument 'alpha' takes f32, not i32"],
    ['x.npy y.npy 0x3f800000 1', "the argument 'alpha' is a float, so write it in decimal, or its bits with bytes:"],
    ['x.npy y.npy x.npy 1', "the argument 'alpha' takes 4 bytes, not 16"],
    ['x.npy y.npy 1 -1', "the argument 'n' cannot hold -1"],
    ['x.npy y.npy 1 1.5', "the argument 'n' cannot hold 1.5"],
    ['f32[1e9] y.npy 1 1', "the argument 'x' takes the buffers past the limit of 3 GiB"],
    ['x.npy y.npy 1 1 --group-size 2048', 'a work-group may have 1024 work-items, not 2048'],
    ['x.npy y.npy 1 1 --expect n=x.npy', "the argument 'n' is no buffer"],
  ])('and shows the signature: %s', (args, problem) => {
    const { status, stdout, stderr } = new Workspace(FILES).run(`${SAXPY} ${args}`);
    const signature = 'the kernel is saxpy(x: pointer, y: pointer, alpha: f32, n: u32)';
    expect([status, stdout, stderr.split('\n')[0]]).toEqual([2, '', `run: error: ${problem}; ${signature}`]);
  });

  test.each([
    ['run', 'no input file'],
    [`run x.npy saxpy.s ${ONE}`, "name the kernel's file before its arguments, such as x.npy"],
    ['run saxpy.s --groups 1', 'give the size of a work-group with --group-size'],
    [`${SAXPY} --groups -1`, "--groups takes one to three whole numbers of 1 or more, not '-1'"],
    [`${SAXPY} --groups 1,1,1,1`, '--groups takes one to three whole numbers'],
    [`${SAXPY} --threads 0`, '--threads takes a whole number of 1 or more'],
    [`${SAXPY} --rtol nan`, '--rtol takes a number of 0 or more'],
    [`${SAXPY} --expect y.npy`, '--expect takes NAME=FILE.npy'],
    [`${SAXPY} x.csv`, 'the argument x.csv: expected a number, a .npy file'],
    [`${SAXPY} 1e999`, 'the argument 1e999: expected a number'],
    [`${SAXPY} float[4]`, "'float' is no type; use i8, "],
    [`${SAXPY} f32[-4]`, "'-4' is no number of elements"],
    [`${SAXPY} f32[4]=1,2`, 'give one number or all 4, not 2'],
    [`${SAXPY} u8[300]=arange`, 'u8 cannot hold 299'],
    [`${SAXPY} f32[4]=random(x)`, "a seed is a whole number below 2^32, not 'x'"],
    [`${SAXPY} u8:256`, 'u8 cannot hold 256'],
    [`${SAXPY} bytes:123`, 'two hexadecimal digits'],
    [`${SAXPY} x.npy:out.txt`, 'a buffer is saved to a file whose name ends in .npy'],
    [`${SAXPY} x.npy y.npy:y.npy 1 1`, 'the output y.npy is also an input'],
    [`${SAXPY} x.npy y.npy:link.npy 1 1`, 'the output link.npy is also an input'],
    [`${SAXPY} null f32[4]:x.npy 1 1 --expect y=x.npy`, 'the output x.npy is also an input'],
    [`${SAXPY} x.npy:a.npy y.npy:./a.npy 1 1`, 'the output ./a.npy would be written twice'],
  ])('%s', (args, problem) => {
    const space = new Workspace(FILES);
    symlinkSync('x.npy', space.path('link.npy'));
    expect(space.run(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(problem) });
  });
});

test.each([
  [`run none.s ${ONE}`, 'run: error: cannot read none.s: no such file or directory\n'],
  [`run bad.s ${ONE} --mcpu gfx900`, /^bad\.s:1:1: error: /],
  [`${SAXPY} none.npy y.npy 1 1`, 'run: error: cannot read none.npy: no such file or directory\n'],
  [`${SAXPY} cut.npy y.npy 1 1`, 'run: error: cut.npy: its header describes 16 bytes of data, but 15 follow\n'],
  [`${SAXPY} bf16:x.npy y.npy 1 1`, 'x.npy: bf16: takes the bits of bfloat16 as uint16, not f32'],
  [`${SAXPY} x.npy y.npy:no/out.npy 1 1`, 'run: error: cannot write no/out.npy: no such file or directory\n'],
  [`${SAXPY} x.npy f32[5] 1 1 --expect y=y.npy`, 'y.npy: it holds f32[4], but the buffer y is f32[5]'],
  [`${SAXPY} --kernel sax`, "run: error: saxpy.s: there is no kernel 'sax'; it has saxpy\n"],
])('bad input exits with 1: %s', (args, message) => {
  const space = new Workspace({ ...FILES, 'bad.s': 'v_nonsense', 'cut.npy': FILES['x.npy'].subarray(0, -1) });
  const { status, stdout, stderr } = space.run(args);
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(message);
});

test('a kernel goes by the name in its metadata too', () => {
  const source = described('', {}, '.kernarg_segment_size: 0').replace(/\.name: \w+/, '.name: listed');
  const space = new Workspace({ 'k.hsaco': build(source, target).bytes });
  expect(space.run(`run k.hsaco --kernel listed ${ONE}`)).toMatchObject({ status: 0, stderr: '' });
});

describe('where the types', () => {
  const ECHO = `${load(2, 's[40:41]', 's[0:1]', 0)}\n${load(4, 's[20:23]', 's[0:1]', 8)}\n${report('s20', 's21', 's22', 's23')}`;
  const source = (keys) => described(ECHO, { user_sgpr_kernarg_segment_ptr: 1 }, keys);
  const listed = (pointer = '') =>
    source(`.kernarg_segment_size: 24, .args: [{ .offset: 0, .size: 8, .value_kind: global_buffer, ${pointer} },
      { .offset: 8, .size: 4, .value_kind: by_value }, { .offset: 12, .size: 12, .value_kind: by_value }]`);
  const run = (text, args, files) =>
    new Workspace({ 'k.s': text, ...files }).run(`run k.s --mcpu gfx900 ${ONE} ${args}`);

  test('are unknown, a number follows its spelling', () => {
    expect(numbers(run(listed(), 'u32[4] 2 u8:1,u16:1,u32:5,6'))).toBe('2 65537 5 6');
    expect(numbers(run(listed(), 'f32[4] 2.0 f32:1,2,-3'))).toBe('2 1 2 -3');
    expect(run(listed(), 'f32[4] 2 2').stderr).toMatch('argument 3 takes 12 bytes, which is not the size of a number');
  });

  test('are missing with the metadata, each value needs one, and a name is a label', () => {
    expect(run(source(), 'out=u32[4] u32:1 u32:2,3 u16:4 u16:1').stdout).toMatch(/\nout: u32.*\n.*: 1 2 3 65540\n$/);
    expect(numbers(run(source(), 'i32[4] i32:1 i64:-1'))).toBe('1 -559038737 -1 -1');
    expect(run(source(), 'u32[4] 1').stderr).toMatch('argument 2 needs a type, as in u32:1 or f32:1');
  });

  test('come from OpenCL or C++, a buffer of another type is refused', () => {
    const rest = '0 u32:0,0,0x3f804000';
    const doubles = { 'a.npy': npy('<f8', new Float64Array(2)) };
    for (const text of [listed('.type_name: "float4*"'), listed().replace(/\bk\b/g, '_Z1kPVKfj1S')]) {
      expect(run(text, `a.npy ${rest}`, doubles)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining(
          'argument 1 takes numbers of type f32, not the f64[2] of a.npy; the kernel is k(',
        ),
      });
      for (const type of ['f32[4]', 'u8[16]']) expect(run(text, `${type} ${rest}`).status).toBe(0);
    }
  });

  test('are bfloat16, uint16 holds their bits', () => {
    const files = {
      'a.npy': npy('<u2', new Uint16Array(8)),
      'b.npy': npy('<u2', Uint16Array.of(0, 0, 0, 0, 0, 0, 0x4000, 0x3f80)),
    };
    const rest = '0 u32:0,0,0x3f804000 --expect 1=b.npy';
    const shown = /argument 1: bf16\[8\].*\n.*: 2 1\nargument 1 matches b.npy exactly\n$/;
    expect(run(listed(), `bf16:a.npy ${rest}`, files).stdout).toMatch(shown);
    expect(run(listed('.type_name: "__bf16*"'), `a.npy ${rest}`, files).stdout).toMatch(shown);
  });
});

test('the flags of the launch and of the source reach the kernel', () => {
  const body = `${['hidden_global_offset_y', 'hidden_dynamic_lds_size', 'p'].map((name, i) => load(1, `s${20 + i}`, 'kernarg_ptr', `arg.${name}`)).join('\n')}
    .include "values.inc"\n${report('s20', 's21', 's22', 'private_segment_size', 'INCLUDED', 'DEFINED')}`;
  const settings = '.inputs hidden_global_offset_y, hidden_dynamic_lds_size, private_segment_size\n.lds 16';
  const space = new Workspace({ 'inc/values.inc': 'INCLUDED = 5' });
  const flags =
    '--gpu gfx900 -I inc --defsym DEFINED=6 --global-offset 0,7 --dynamic-lds 0x10 --stack-size 1e2 --threads 1';
  const input = kernel(body, { parameters: 'p: lds_ptr', settings });
  expect(numbers(space.run(`run - ${ONE} ${flags} u32[6] lds:32`, { input }))).toBe('7 48 16 100 5 6');
});

describe('in a binary', () => {
  const named = (name, value) => kernel(report(value)).replace('k(', `${name}(`);
  const code = (mcpu, source) => build(source, { mcpu }).bytes;
  const first = bundle({
    gfx900: code('gfx900', named('a', 1) + named('_Z5twiceIiEvPT_', 2)),
    gfx906: code('gfx906', named('a', 3)),
  });
  const second = bundle({ gfx900: code('gfx900', named('b', 4) + named('_Z5twiceIiEvPT_', 5)), gfx90a: BITCODE });
  const space = async () =>
    new Workspace({
      'lib.so': hostObject({ '.hip_fatbin': inRow([first, await compressed(second)]) }),
      'k.o': assemble(named('a', 6), target).bytes,
      'k.hsaco': code('gfx900', named('a', 7)),
    });

  test.each([
    ['k.o', '6'],
    ['k.hsaco --mcpu gfx900', '7'],
    ['lib.so --kernel a --gpu gfx900', '1'],
    ['lib.so --mcpu gfx906', '3'],
    ['lib.so --kernel b', '4'],
    ['lib.so --kernel twice --member 2', '5'],
  ])('%s finds the kernel', async (args, value) => {
    expect(numbers((await space()).run(`run ${args} ${ONE} u32[1]`))).toBe(value);
  });

  test.each([
    ['lib.so --kernel a', 'lib.so: 2 code objects have the kernel: choose with --gpu among gfx900, gfx906'],
    ['lib.so --kernel twice<int>', 'lib.so: 2 code objects have the kernel: choose with --member among 0, 2'],
    ['lib.so --gpu gfx900', 'lib.so: say which kernel to run; it has a, _Z5twiceIiEvPT_, b'],
    ['lib.so --kernel wice', "lib.so: there is no kernel 'wice'; it has _Z5twiceIiEvPT_, a, b"],
    ['lib.so --gpu gfx90a', 'LLVM bitcode, not machine code'],
    ['k.hsaco --mcpu gfx906', 'k.hsaco: no such code object: member 0 is for gfx900'],
  ])('%s says how to choose', async (args, message) => {
    const result = (await space()).run(`run ${args} ${ONE} u32[1]`);
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  });
});

describe('--expect', () => {
  const run = (flags) =>
    new Workspace({ ...FILES, 'want.npy': npy('<f8', Float64Array.of(11, 22.5, 33, 45)) }).run(
      `${SAXPY} y.npy x.npy 1 4 ${flags}`,
    );

  test('fails with the places and the size of the differences', () => {
    const { status, stdout } = run('--expect x=y.npy --expect y=want.npy');
    expect([status, ...stdout.split('\n').slice(3)]).toEqual([
      1,
      'x matches y.npy exactly',
      'want.npy: error: y differs in 2 of 4 numbers; the greatest error is 1 absolute, 0.0222 relative',
      '  [0,1] is 22, not 22.5',
      '  [1,1] is 44, not 45',
      '',
    ]);
  });

  test.each([
    ['--atol 1', 0],
    ['--atol 0.9', 1],
    ['--rtol 0.023', 0],
    ['--rtol 0.022', 1],
  ])('with %s exits with %i', (flags, status) => {
    expect(run(`--expect 2=want.npy ${flags}`).status).toBe(status);
  });

  test('is data with --json, as the rest is', () => {
    const { status, stdout } = run('--expect y=want.npy --atol 0.5 --json');
    const buffer = { type: 'f32', nans: 0, savedAs: null };
    expect([status, JSON.parse(stdout)]).toEqual([
      1,
      {
        kernel: 'saxpy',
        gpu: 'gfx1201',
        findings: [],
        statistics: { instructions: 14, waves: 1 },
        buffers: [
          { ...buffer, argument: 1, name: 'x', shape: [4], changed: 0, min: null, max: null },
          { ...buffer, argument: 2, name: 'y', shape: [2, 2], changed: 4, min: 11, max: 44 },
        ],
        expectations: [
          {
            argument: 2,
            name: 'y',
            file: 'want.npy',
            mismatches: 1,
            absoluteError: 1,
            relativeError: 1 / 45,
            firstMismatches: [{ index: [1, 1], actual: 44, expected: 45 }],
          },
        ],
      },
    ]);
  });
});

describe('a finding', () => {
  test('is printed as those of check are, and nothing is saved or compared', () => {
    const space = new Workspace({ ...FILES, 'out.npy': 'old' });
    const args = `${SAXPY} x.npy y.npy:out.npy 1 5 --expect x=x.npy`;
    const { status, stdout } = space.run(args);
    expect([status, space.text('out.npy'), ...stdout.split('\n')]).toEqual([
      1,
      'old',
      expect.stringMatching(/^saxpy\.s:15:3: error: in wave 0 .* lane 4 reads .* 'x' \(16 bytes\) \[out-of-bounds\]$/),
      '  global_load_b32 v2, v1, s[4:5]',
      '  ^',
      'saxpy.s: note: fix: keep the index within the buffer',
      expect.stringMatching(/^saxpy stopped on gfx1201 after \d+ instructions, so no buffer was saved$/),
      // The work-group goes on to its end, and the other lanes are in bounds.
      'y: f32[4], 4 changed, min 11, max 44',
      '  [0] to [3]: 11 22 33 44',
      '',
    ]);
    expect(JSON.parse(space.run(`${args} --json`).stdout)).toMatchObject({
      findings: [{ rule: 'out-of-bounds', lane: 4, source: [{ line: 15 }] }],
      buffers: [{ savedAs: null }, { savedAs: null }],
      expectations: [],
    });
  });

  test("in a code object shows the instruction, and the line table's place", () => {
    const space = new Workspace({ 'k.s': kernel('.file 1 "src" "k.cl"\n.loc 1 12 7\ns_trap 2') });
    space.run('build k.s --mcpu gfx900');
    const [first] = space.run(`run k.hsaco ${ONE} null`).stdout.split('\n');
    expect(first).toMatch(/^src\/k\.cl:12:7: error: \.text 0x\w+ in k: 's_trap 2': in wave 0 .* \[trap\]$/);
  });

  test('of a hang comes at --max-instructions', () => {
    const space = new Workspace({ 'k.s': kernel('again: s_branch again') });
    const result = space.run(`run k.s --mcpu gfx900 ${ONE} null --max-instructions 1e6`);
    expect(result).toMatchObject({ status: 1, stdout: expect.stringContaining('after 1000000 instructions [hang]') });
  });
});

test("a kernel's name cannot send codes to the terminal", () => {
  const space = new Workspace({ 'k.s': kernel('s_trap 2').replace('k(', '"k\x1b[2J"(') });
  for (const args of ['null', 'null --json', '', '--kernel other']) {
    const { stdout, stderr } = space.run(`run k.s --mcpu gfx900 ${ONE} ${args}`.trim());
    expect(stdout + stderr).toContain('[2J');
    expect(stdout + stderr).not.toContain('\x1b');
  }
});

test.runIf(availableParallelism() > 1)('a long run shares its work among threads', async () => {
  const space = new Workspace({
    'k.s': kernel('s_mov_b32 s20, 299999\nagain: s_sub_u32 s20, s20, 1\ns_cbranch_scc0 again'),
    'spy.cjs': `const { prototype } = require('node:worker_threads').Worker;
      const { emit } = prototype;
      prototype.emit = function (event, outcome) {
        if (event === 'message' && outcome.instructions > 0) console.error('a worker ran instructions');
        return emit.call(this, event, outcome);
      };`,
  });
  const args = 'run k.s --mcpu gfx900 --groups 200 --group-size 1 --max-instructions 1e15 u32[1]'.split(' ');
  const launch = () => space.spawn(process.execPath, ['-r', './spy.cjs', MAIN, ...args]);
  // On a busy machine a launch may end before the thread has started.
  await expect
    .poll(launch, { timeout: 60_000 })
    .toMatchObject({ status: 0, stderr: expect.stringContaining('a worker ran instructions') });
});

test('a run of a million work-items saves them all', () => {
  const space = new Workspace(FILES);
  space.run('run saxpy.s --groups 10000 --group-size 100 f32[1e6]=arange f32[1e6]=1:out.npy 2 1e6');
  const { values } = contentsOf(space.bytes('out.npy'), Float32Array);
  expect(values).toEqual(range(1e6, (i) => 2 * i + 1));
});

test('shows its progress on a terminal, and Ctrl-C stops it with nothing saved', async () => {
  const space = new Workspace({
    'k.s': kernel('again: s_branch again'),
    'terminal.cjs': 'process.stderr.isTTY = true;',
  });
  const args = 'run k.s --mcpu gfx900 --groups 1e6 --group-size 1 --max-instructions 1e15 u32[1]:out.npy'.split(' ');
  const options = { cwd: space.folder, env: { ...process.env, TERM: 'xterm' } };
  const child = spawn(process.execPath, ['-r', './terminal.cjs', MAIN, ...args], options);
  onTestFinished(() => child.kill('SIGKILL'));
  let shown = '';
  child.stderr.on('data', (text) => {
    shown += text;
  });
  await once(child.stderr, 'data');
  child.kill('SIGINT');
  expect(await once(child, 'close')).toEqual([null, 'SIGINT']);
  const lines = shown.split('\r\x1b[K');
  expect([lines[1], lines.at(-1)]).toEqual([
    '0% of 1,000,000 work-groups',
    'run: interrupted, so no buffer was saved\n',
  ]);
  expect(space.list()).toEqual(['k.s', 'terminal.cjs']);
});
