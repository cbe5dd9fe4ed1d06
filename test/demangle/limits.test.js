import { expect, test } from 'vitest';
import { demangle } from '../../src/demangle/demangle.js';

const substitution = (index) => (index === 0 ? 'S_' : `S${(index - 1).toString(36).toUpperCase()}_`);
const series = (length, item) => Array.from({ length }, (_, i) => item(i)).join('');
const LONG_IDENTIFIER = `30000${'a'.repeat(30000)}`;

const CYCLES = ['U1a', '1aIJ', 'F', '1aIL_Z', 'DTst', 'NUl', '1aITt', 'N1aCI1', 'Ncv', 'Dk', 'DTildx', 'DTrqT'];

test.each([
  ...CYCLES.map((cycle) => [`endless ${cycle}`, `_Z1f${cycle.repeat(10000)}`]),
  ['a thunk to a thunk, again and again', `_Z${'Th1_'.repeat(10000)}1fv`],
  ['a name with very many scopes', `_ZN${'1a'.repeat(20000)}E`],
  [
    'expressions that substitutions make deep',
    `_Z1f1a${series(20, (i) => `DT${'gt'.repeat(200)}st${substitution(i)}${'1x'.repeat(200)}E`)}`,
  ],
  [
    'a declarator that repeats a long identifier',
    `_Z1f${LONG_IDENTIFIER}${series(2000, (i) => `F${substitution(i)}S_S_E`)}`,
  ],
  ['much work that prints nothing', `_Z1fIJ${'JE'.repeat(10000)}EEv${'DpT_'.repeat(10000)}`],
  ['a conversion to its own template argument', '_ZN1AcvT_IS0_EEv'],
  ['a conversion to a reference to itself', '_ZN1AcvRT_IS1_EEv'],
  ['a conversion to an array of itself', '_ZN1AcvA_T_IS1_EEv'],
])('leaves %s as it is', (_, name) => expect(demangle(name)).toBe(name));

test('nesting within the limit is demangled', () => {
  expect(demangle(`_Z1f${'P'.repeat(250)}i`)).toBe(`f(int${'*'.repeat(250)})`);
  expect(demangle(`_Z1f${'1aI'.repeat(250)}i${'E'.repeat(250)}`)).toBe(`f(${'a<'.repeat(250)}int${'>'.repeat(250)})`);
});

test('a long subtree that is repeated still follows its pack and its brackets', () => {
  const long = 'a'.repeat(600);
  expect(demangle(`_Z1fIJicEEvDp600${long}IT_EDpS2_`)).toBe(
    `void f<int, char>(${long}<int>, ${long}<char>, ${long}<int>, ${long}<char>)`,
  );
  expect(demangle(`_Z1f1bIDTgt600${long}1xEES0_`)).toBe(`f(b<decltype(${long} > x)>, decltype((${long} > x)))`);
});
