import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { build, check, run } from '../dist/index.js';

const folder = new URL('../examples/', import.meta.url);
const EXAMPLES = readdirSync(folder).filter((name) => name.endsWith('.s'));
const sourceOf = (name) => readFileSync(new URL(name, folder), 'utf8');

/** Small integers, whose sums and products are exact. */
const numbers = (length, seed) => Float32Array.from({ length }, (_, i) => ((i * i + seed * i + seed) % 23) - 11);

/** For each example, a launch, the buffer with its result, and what that must be. */
const LAUNCHES = {
  'vector-add-gfx942.s'() {
    const [a, b, c] = [1, 2, 3].map((seed) => numbers(700, seed));
    const expected = c.map((old, i) => (i < 600 ? a[i] + b[i] : old));
    return { groups: 3, groupSize: 256, args: [a, b, c, 600], result: c, expected };
  },
  'saxpy-gfx1201.s'() {
    const [x, y] = [1, 2].map((seed) => numbers(200, seed));
    const expected = y.map((old, i) => (i < 170 ? old + 2.5 * x[i] : old));
    return { groups: 4, groupSize: 48, args: [x, y, 2.5, 170], result: y, expected };
  },
  'transpose-gfx1100.s'() {
    const [width, height] = [48, 32];
    const [from, to] = [Uint32Array.from({ length: width * height }, (_, i) => i), new Uint32Array(width * height)];
    const expected = to.map((_, i) => from[(i % height) * width + Math.floor(i / height)]);
    return { groups: [3, 2], groupSize: [16, 16], args: [from, to, width, height], result: to, expected };
  },
  'matrix-multiply-gfx90a.s'() {
    const [m, n, k] = [32, 48, 20];
    const [a, b, c] = [numbers(m * k, 1), numbers(k * n, 2), numbers(m * n, 3)];
    const row = (i) => a.subarray(Math.floor(i / n) * k).subarray(0, k);
    const expected = c.map((_, i) => row(i).reduce((sum, value, j) => sum + value * b[j * n + (i % n)], 0));
    return { groups: [3, 2], groupSize: [16, 4], args: [a, b, c, n, k], result: c, expected };
  },
};

test.each(EXAMPLES)('%s builds, and passes every check', (name) => {
  const { bytes, diagnostics } = build(sourceOf(name));
  expect(diagnostics).toEqual([]);
  expect(check(bytes)).toEqual({ findings: [], diagnostics: [] });
});

test.each(EXAMPLES)('%s gives the right results', async (name) => {
  const { result, expected, ...launch } = LAUNCHES[name]();
  expect((await run(sourceOf(name), launch)).findings).toEqual([]);
  expect(result).toEqual(expected);
});

test.each(EXAMPLES)(
  '%s passes a strict check and a checked run with .auto_waits in place of its waits',
  async (name) => {
    const bare = sourceOf(name).replace(/^\s*(s_wait|s_nop|v_nop).*\n/gm, '');
    expect(check(bare).findings).not.toEqual([]);
    const source = bare.replace(/^\.kernel .*\n/m, '$&.auto_waits\n');
    expect(check(source, { strict: true })).toEqual({ findings: [], diagnostics: [] });
    const { result, expected, ...launch } = LAUNCHES[name]();
    expect((await run(source, { ...launch, check: true })).findings).toEqual([]);
    expect(result).toEqual(expected);
  },
);

test('the kernel on the first page of the guide is the first example', () => {
  const guide = readFileSync(new URL('../docs/writing-kernels.md', import.meta.url), 'utf8');
  expect(guide).toContain(sourceOf('vector-add-gfx942.s'));
});

test.each(['gfx942', 'gfx1201'])('softmax.ll gives the right results on %s, in a checked run', async (mcpu) => {
  const [rows, columns] = [3, 200];
  const [input, output] = [numbers(rows * columns, 1), new Float32Array(rows * columns)];
  const launch = { mcpu, groups: rows, groupSize: 256, args: [input, output, columns], check: true };
  expect((await run({ name: 'softmax.ll', contents: sourceOf('softmax.ll') }, launch)).findings).toEqual([]);
  for (let start = 0; start < input.length; start += columns) {
    const powers = Array.from(input.subarray(start, start + columns), Math.exp);
    const total = powers.reduce((sum, power) => sum + power);
    for (const [i, power] of powers.entries()) expect((output[start + i] * total) / power).toBeCloseTo(1, 4);
  }
});
