import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findChanges } from '../../src/array/changes.js';
import { compareArrays } from '../../src/array/compare.js';
import { formatNumber, rounded, TYPES } from '../../src/array/elements.js';

const array = (type, values) => ({ type: TYPES[type], shape: [values.length], bytes: new Uint8Array(values.buffer) });

test.each(['f16', 'bf16'])('every %s is read, printed and written as the same bits', (name) => {
  const [type, view] = [TYPES[name], new DataView(new ArrayBuffer(2))];
  const wrong = Array.from({ length: 0x10000 }, (_, bits) => bits).filter((bits) => {
    view.setUint16(0, bits, true);
    const value = type.read(view, 0);
    if (Number.isNaN(value)) return (bits & 0x7fff) <= (name === 'f16' ? 0x7c00 : 0x7f80);
    type.write(view, 0, Number(formatNumber(type, value).replace('inf', 'Infinity')));
    return view.getUint16(0, true) !== bits;
  });
  expect(wrong).toEqual([]);
});

test('a bfloat16 is the top half of a single, rounded to the nearest even', () => {
  const property = fc.property(fc.float({ noNaN: true }), (value) => {
    const [bits] = new Uint32Array(Float32Array.of(value).buffer);
    const top = (bits + 0x7fff + ((bits >>> 16) & 1)) & 0xffff0000;
    expect(rounded(TYPES.bf16, value)).toBe(new Float32Array(Int32Array.of(top).buffer)[0]);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test.each([
  ['f32', Math.fround(0.1), '0.1'],
  ['f64', Math.fround(0.1), '0.10000000149011612'],
  ['f16', 65504, '65504'],
  ['f32', Math.fround(1e30), '1e+30'],
  ['f32', Number.NaN, 'nan'],
  ['u64', 2n ** 64n - 1n, '18446744073709551615'],
])('the %s %o is printed as %s', (type, value, text) => {
  expect(formatNumber(TYPES[type], value)).toBe(text);
});

test('the changes are the numbers whose bits differ', () => {
  const before = array('f32', Float32Array.of(1, 0, Number.NaN, 4, 5, 6)).bytes;
  const after = array('f32', Float32Array.of(1, -0, Number.NaN, Number.NaN, 9, 6));
  expect(findChanges(before, after)).toEqual({ count: 3, first: 1, last: 4, min: -0, max: 9, nans: 1 });
  expect(findChanges(after.bytes, after)).toBeUndefined();
});

test('changes are counted for every size of number', () => {
  const bytes = fc.uint8Array({ minLength: 24, maxLength: 24, max: 1 });
  const property = fc.property(fc.constantFrom('u8', 'u16', 'u32', 'u64'), bytes, (name, values) => {
    const changed = new Set([...values.keys()].filter((i) => values[i]).map((i) => Math.floor(i / TYPES[name].size)));
    expect(findChanges(new Uint8Array(24), array(name, values))?.count ?? 0).toBe(changed.size);
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  [1, 1, 0, 0, true],
  [0, -0, 0, 0, true],
  [1.5, 1, 0, 0.5, true],
  [1.5, 1, 0.25, 0.25, true],
  [1.5, 1, 0.4, 0, false],
  [1, 2, 0.5, 0, true],
  [2, 1, 0.5, 0, false],
  [Number.NaN, Number.NaN, 0, 0, true],
  [Number.NaN, 1, 9, 9, false],
  [1, Number.NaN, 9, 9, false],
  [Infinity, Infinity, 0, 0, true],
  [1, Infinity, 9, 9, false],
  [-Infinity, Infinity, 9, 9, false],
])('%d against %d with rtol %d and atol %d matches: %s', (actual, expected, relative, absolute, matches) => {
  const [result, wanted] = [array('f32', Float32Array.of(actual)), array('f64', Float64Array.of(expected))];
  const { mismatches, relativeError } = compareArrays(result, wanted, { relative, absolute });
  expect([mismatches, relativeError >= 0]).toEqual([matches ? 0 : 1, true]);
});

test('integers of 64 bits are compared exactly, and with other types too', () => {
  const exact = { relative: 0, absolute: 0 };
  const result = array('u64', BigUint64Array.of(2n ** 63n + 1n, 5n));
  expect(compareArrays(result, array('f64', Float64Array.of(2 ** 63, 5)), exact)).toMatchObject({
    mismatches: 1,
    absoluteError: 1,
    firstMismatches: [{ position: 0, actual: 2n ** 63n + 1n, expected: 2 ** 63 }],
  });
});
