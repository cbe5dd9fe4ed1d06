import { expect, test } from 'vitest';
import { build, inspect } from '../../dist/index.js';
import { makeTarget } from '../../src/target/target.js';
import { formatTargetId } from '../../src/target/target-id.js';
import { assembled } from '../inspect/samples.js';

test.each([
  ['amdgpu9.50', undefined, 'gfx950'],
  ['amdgpu9.0a', undefined, 'gfx90a'],
  ['amdgpu8.03', 'fiji', 'gfx803'],
  ['amdgpu10.30', undefined, 'gfx1030'],
  ['amdgpu10.3', undefined, 'gfx10-3-generic'],
  ['amdgpu11.7', undefined, 'gfx11-7-generic'],
  ['amdgpu9.4', 'gfx950:xnack-', 'gfx950:xnack-'],
  ['amdgpu12.5', 'gfx1251', 'gfx1251'],
  ['amdgpu', 'gfx900', 'gfx900'],
])('%s with the processor %s is for %s', (arch, mcpu, id) => {
  expect(formatTargetId(makeTarget({ triple: `${arch}-amd-amdhsa`, mcpu }))).toBe(`${arch}-amd-amdhsa-unknown-${id}`);
});

test.each([
  ['amdgpu9.50', 'gfx942', "the triple's amdgpu9.50 is for gfx950, not for gfx942"],
  ['amdgpu9', 'gfx90a', 'not for gfx90a'],
  ['amdgpu11', 'gfx1170', 'not for gfx1170'],
  ['amdgpu13.10', undefined, 'no known GPU has the version 13.10'],
  ['amdgpugeneric', undefined, 'no known GPU has the version generic'],
  ['amdgpu12.5', undefined, "unknown processor 'gfx12-5-generic'"],
  ['amdgcn9.50', undefined, 'it must start with amdgcn or amdgpu'],
])('%s with the processor %s is refused', (triple, mcpu, message) => {
  expect(() => makeTarget({ triple, mcpu })).toThrow(message);
});

const [OLD, NEW] = ['amdgcn-amd-amdhsa', 'amdgpu9.50-amd-amdhsa'];
const source = (id) => `${id ? `.amdgcn_target "${id}"` : ''}\nv_prng_b32 v0, v1`;
const IDS = [`${NEW}-unknown-gfx950`, `${NEW}--gfx950`, `${NEW}-unknown-`, 'amdgpu9.4-amd-amdhsa--gfx950'];

test.each([...IDS, `${OLD}--gfx950`, ''])('a source for "%s" gives one object under either triple', (id) => {
  const expected = assembled(source(''), { mcpu: 'gfx950' });
  expect(assembled(source(id), { triple: NEW })).toEqual(expected);
  expect(assembled(source(id), { triple: OLD, mcpu: 'gfx950' })).toEqual(expected);
  expect(inspect(build(source(id), id ? {} : { triple: NEW }).bytes).target).toBe('gfx950');
});

test('a source for another GPU is refused', () => {
  expect(() => assembled(source(`${OLD}--gfx942`), { triple: NEW })).toThrow('the source is written for');
  expect(() => assembled(source(`${NEW}--`), { mcpu: 'gfx942' })).toThrow('the source is written for');
});

test('modules of IR are compiled for the narrowest of their triples', () => {
  const modules = (...arches) =>
    arches.map((arch, index) => ({
      name: `${index}.ll`,
      contents: `target triple = "${arch}-amd-amdhsa"\ndefine amdgpu_kernel void @k${index}() { ret void }`,
    }));
  expect(inspect(build(modules('amdgcn', 'amdgpu9.4', 'amdgpu9.42')).bytes).target).toBe('gfx942');
  expect(build(modules('amdgpu9.50', 'amdgpu9.42')).diagnostics).toMatchObject([
    { message: `0.ll was made for ${NEW}, but 1.ll was made for amdgpu9.42-amd-amdhsa` },
  ]);
});
