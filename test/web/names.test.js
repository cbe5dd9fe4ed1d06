import { expect, test } from 'vitest';
import { baseName, KernelNames } from '../../src/web/page/open/names.js';

function abbreviated(all, room) {
  const names = new KernelNames();
  for (const name of all) names.add(name);
  return all.map((name) => names.abbreviate(name, room).map(({ text }) => text)).map((texts) => texts.join(''));
}

const GENERATORS = ['float', 'double'].flatMap((type) =>
  ['xorwow_engine', 'philox_engine'].map(
    (engine) =>
      `void rng::generate<${type}, uniform_distribution<${type}, 256u>>(rng::${engine}*, unsigned int, ${type}*)`,
  ),
);

test('a name that fits loses only its scopes and its result', () => {
  expect(abbreviated(['void a::b<c::d>(int)'], 40)).toEqual(['b<d>(int)']);
});

test('the end of a name goes first, and then what its neighbours have too', () => {
  expect(abbreviated(GENERATORS, 72)[0]).toBe(
    'generate<float, uniform_distribution<float, 256u>>(xorwow_engine*, unsi…',
  );
  expect(abbreviated(GENERATORS, 40)[0]).toBe('generate<float, uniform_…(xorwow_engine…');
});

test.for([30, 45, 60, 200])('names stay apart in %i characters', (room) => {
  const fields = ['64x64', '64x128'].flatMap((tile) =>
    [1, 8, 16].map((group) => `Cijk_Ailk_Bljk_MT${tile}_${'SN_1LDSB0_APM1_'.repeat(20)}WGM${group}`),
  );
  const all = [...GENERATORS, ...fields, 'one::fill(int)', 'two::fill(int)'];
  const shown = abbreviated(all, room);
  expect(new Set(shown).size).toBe(all.length);
  expect(shown.filter(({ length }) => length > room)).toEqual([]);
});

test('a long name breaks between its arguments', () => {
  const names = new KernelNames();
  for (const name of GENERATORS) names.add(name);
  const text = names.wrap(GENERATORS[0], 42).reduce((all, piece) => all + piece.text, '');
  expect(text).toBe('generate<float, uniform_distribution\n<float, 256u>>(xorwow_engine*, unsigned i…');
});

test('the base of a name has no scopes or arguments', () => {
  expect([GENERATORS[0], '(anonymous namespace)::f(int)', 'g'].map(baseName)).toEqual(['generate', 'f', 'g']);
});
