import { readdirSync, readFileSync } from 'node:fs';
import { EditorState } from '@codemirror/state';
import { describe, expect, test } from 'vitest';
import { TYPES } from '../../src/array/elements.js';
import { newArray } from '../../src/array/fill.js';
import { writeNpy } from '../../src/array/npy.js';
import { breakpoints, breakpointsOf, toggleBreakpoint } from '../../src/web/page/debug/breakpoints.js';
import { WORD_FORMATS } from '../../src/web/page/debug/words.js';
import { commentProblem, firstLaunch, launchFor, withLaunch } from '../../src/web/page/run/defaults.js';
import { readLaunch } from '../../src/web/page/run/request.js';
import { buildSource } from '../../src/web/worker/build.js';
import { Runner } from '../../src/web/worker/run/runner.js';
import { signatures } from '../../src/web/worker/run/signatures.js';

const example = (name) => readFileSync(`examples/${name}`, 'utf8');
const [SAXPY, TRANSPOSE] = ['saxpy-gfx1201.s', 'transpose-gfx1100.s'].map(example);
const floats = ({ bytes }) => [...new Float32Array(bytes.buffer)];
const runner = new Runner(() => {});

async function prepare(text, { name = 'k.s', others = [] } = {}) {
  const gpu = /--(gfx\w+)/.exec(text)?.[1] ?? 'gfx942';
  const { program, codeObject } = await buildSource({ main: { name, text }, gpu, others });
  const [signature] = signatures(codeObject);
  const launch = firstLaunch(signature, text);
  return { program, signature, launch, request: readLaunch(launch, new Map()).request };
}

const changing = (launch, index, change) => ({
  ...launch,
  args: launch.args.with(index, { ...launch.args[index], ...change }),
});

describe('a launch', () => {
  test.each(readdirSync('examples').filter((name) => !name.endsWith('.py')))(
    'of %s comes from its comment, and passes the checks',
    async (name) => {
      const { program, request, signature } = await prepare(example(name), { name });
      expect(commentProblem(signature, [signature], example(name))).toBeUndefined();
      expect(example(name)).toContain(`; wavesmith run ${name} `);
      expect(example(name)).toContain(
        `--groups ${request.groups} --group-size ${request.groupSize} '${request.args[0].replace('(0)', '')}'`,
      );
      const { problems, buffers } = await runner.launch(program, request);
      expect(problems).toEqual([]);
      expect(buffers.filter(({ changed }) => changed > 200)).toHaveLength(1);
    },
  );

  test('is guessed for a kernel whose comment is missing or wrong', async () => {
    const { request } = await prepare(SAXPY.replace('f32[256]=arange', 'f33[256]'));
    expect(request).toMatchObject({
      groups: [4],
      groupSize: [64],
      args: ['f32[256]=arange', 'f32[256]=arange', 'f32:1', 'u32:256'],
    });
  });

  test.each([
    ['f32[256]=arange', 'f33[256]', "in 'f33[256]', "],
    ['--groups', '--global-offset 8 --groups', 'the page has no --global-offset'],
    ['--groups', '--kernel daxpy --groups', "there is no kernel 'daxpy'"],
    ['0.02 250', '0.02', "it has nothing that suits the argument 'n'"],
    ['0.02 250', 'null 250', "it has nothing that suits the argument 'alpha'"],
    ['0.02 250', '0.02 250 7', "the kernel has no argument for '7'"],
  ])('says what is wrong with a comment in which %s is %s', async (right, wrong, problem) => {
    const { signature } = await prepare(SAXPY);
    expect(commentProblem(signature, [signature], SAXPY.replace(right, wrong))).toContain(problem);
  });

  test('keeps the stored fields of the arguments that a changed kernel still has', async () => {
    const { launch, signature } = await prepare(SAXPY);
    const stored = withLaunch(undefined, changing(changing(launch, 1, { shape: '7' }), 2, { value: '3' }));
    const [x, y, alpha, n] = signature.parameters;
    const parameters = [
      { ...alpha, element: 'i32' },
      y,
      { ...x, name: 'z' },
      { ...n, kind: 'pointer', element: undefined },
    ];
    const changed = { ...signature, name: 'renamed', parameters };
    const { request } = readLaunch(launchFor(changed, [changed], stored, ''), new Map());
    expect(request).toMatchObject({
      kernel: 'renamed',
      args: ['i32:3', 'f32[7]=random(0)', 'f32[256]=arange', 'f32[256]=arange'],
    });
  });

  test.each([
    [0, { shape: '4,x' }, '0.shape', "'x' is no number of elements"],
    [0, { shape: '' }, '0.shape', 'give a shape'],
    [0, { shape: '1e9' }, '0.shape', "this takes the buffers past the page's limit of 128 MiB"],
    [0, { type: 'i8' }, '0.fill', 'i8 cannot hold 255'],
    [1, { seed: '-1' }, '1.seed', "a seed is a whole number below 2^32, not '-1'"],
    [1, { fill: 'file', file: 'y.npy' }, '1.file', 'choose y.npy again, since files are not stored'],
    [2, { value: 'a.npy' }, '2.value', "'a.npy' is no number"],
    [3, { value: '-1' }, '3.value', 'u32 cannot hold -1'],
  ])('with argument %i as %j has an error at %s', async (index, change, field, message) => {
    const { launch } = await prepare(SAXPY);
    expect(readLaunch(changing(launch, index, change), new Map())).toEqual({ errors: new Map([[field, message]]) });
  });
});

test('random numbers depend on their seed alone, and are spread evenly', () => {
  const numbers = (seed) => floats(newArray({ type: TYPES.f32, shape: [4000], fill: { seed } }));
  expect(numbers(1)).toEqual(numbers(1));
  expect(new Set([...numbers(1), ...numbers(2)]).size).toBeGreaterThan(7990);
  for (const quarter of [0, 1, 2, 3]) {
    expect(numbers(1).filter((value) => Math.floor(4 * value) === quarter).length / 4000).toBeCloseTo(0.25, 1);
  }
});

describe('the runner', () => {
  test('takes a file, and gives buffers with their figures and a profile by line', async () => {
    const { program, request } = await prepare(SAXPY);
    const array = newArray({ type: TYPES.f32, shape: [2, 2], fill: [1, Number.NaN, Infinity, 0] });
    const args = [{ name: 'x.npy', bytes: new Uint8Array(Buffer.concat(writeNpy(array))) }, 'f32[4]=1', '2', '4'];
    const { buffers, profile } = await runner.launch(program, { ...request, groups: [1], groupSize: [32], args });
    expect(buffers[0]).toMatchObject({ name: 'x', shape: [2, 2], changed: 0, before: undefined });
    expect(buffers[1]).toMatchObject({ name: 'y', changed: 3, min: 1, max: 3, nans: 1, infinities: 1 });
    expect(floats(buffers[1])).toEqual([3, Number.NaN, Infinity, 1]);
    expect(profile.find(({ line }) => line === 15)).toMatchObject({ executions: 1, activeShare: 1 / 8, cacheLines: 1 });
  });

  test('names the argument that does not suit the kernel', async () => {
    const { program, request } = await prepare(SAXPY);
    expect(await runner.launch(program, { ...request, args: request.args.with(2, 'f32:1,2') })).toEqual({
      kind: 'refused',
      message: "the argument 'alpha' takes 4 bytes, not 8",
      argument: 2,
    });
  });

  test('puts a race on its line', async () => {
    const { program, request } = await prepare(TRANSPOSE.replace('s_barrier', ''));
    const { problems, endedEarly } = await runner.launch(program, request);
    expect(problems).toContainEqual(expect.objectContaining({ rule: 'lds-race', line: 24 }));
    expect(endedEarly).toBe(false);
  });

  test('stops the chosen wave, steps it, and takes new breakpoints', async () => {
    const { program, request } = await prepare(SAXPY);
    const watch = { workgroup: [3], wave: 1, breakpoints: [14], stopsAtEntry: false };
    const stop = await runner.launch(program, request, watch);
    expect(stop).toMatchObject({ place: 'line 14', lines: [14], lanes: 32, exec: 2n ** 26n - 1n });
    expect(stop.vectors[1].words[1]).toBe(225);
    expect((await runner.resume('step')).vectors[1].words[1]).toBe(900);
    runner.setBreakpoints([19]);
    expect(await runner.resume('continue')).toMatchObject({ instruction: 'global_store_b32 v1, v3, s[6:7]' });
    expect(await runner.resume('continue')).toMatchObject({ kind: 'finished', waves: 8 });
  });

  test('places an instruction of an included macro at its call', async () => {
    const others = [{ name: 'm.s', text: '.macro two\ns_nop 0\ns_nop 1\n.endm' }];
    const { program, request } = await prepare('.include "m.s"\n.kernel k()\ntwo\ns_endpgm\n.end_kernel', { others });
    const stop = await runner.launch(program, request, {
      workgroup: [0],
      wave: 0,
      breakpoints: [3],
      stopsAtEntry: false,
    });
    expect(stop).toMatchObject({ place: 'm.s, line 2, from line 3', lines: [3] });
    const { profile } = await runner.resume('continue');
    expect(profile).toContainEqual(expect.objectContaining({ line: 3, executions: 8 }));
  });
});

test.each([
  ['a line is added above', { from: 0, insert: 'x\n' }, [3]],
  ['Enter is pressed at its start', { from: 2, insert: '\n' }, [3]],
  ['Enter is pressed at its end', { from: 5, insert: '\n' }, [2]],
  ['its text is replaced', { from: 2, to: 5, insert: 'new' }, [2]],
  ['its line is deleted', { from: 2, to: 6 }, []],
  ['the line above is deleted', { from: 0, to: 2 }, [1]],
])('a breakpoint follows its line when %s', (_, changes, lines) => {
  const { state } = EditorState.create({ doc: 'a\n  b\nc', extensions: breakpoints }).update({
    effects: toggleBreakpoint.of(2),
  });
  expect(breakpointsOf(state.update({ changes }).state)).toEqual(lines);
});

test('a word is read in each format', () => {
  const texts = Object.values(WORD_FORMATS).map((format) => format(0xc0003c00));
  expect(texts).toEqual(['c0003c00', '-1073726464', '3221240832', '-2.003662', '1, -2', '0.0078, -2']);
});
