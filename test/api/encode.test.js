import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assemble, decode, encode, InputError } from '../../src/index.js';

const bytesOf = (line, mcpu) => assemble(line, { mcpu, placements: true }).placements[0].bytes;
const valueOfLine = (line, mcpu) => [...decode(bytesOf(line, mcpu), { mcpu })][0].value;
const textOf = (value, mcpu) => [...decode(encode([value], { mcpu }), { mcpu })][0].text;

const v = (index, size = 1) => ({ kind: 'register', file: 'v', index, size });
const constant = (value) => ({ kind: 'constant', value });

test('a value has the operation, the operands and the modifiers', () => {
  expect(valueOfLine('v_add_f32 v1, -v2, 1.0 clamp', 'gfx900')).toEqual({
    op: 'v_add_f32',
    defs: [v(1)],
    uses: [{ ...v(2), neg: true }, constant(0x3f800000)],
    modifiers: { clamp: 1 },
    form: 'VOP3',
  });
  expect(valueOfLine('s_waitcnt vmcnt(3)', 'gfx900')).toMatchObject({ uses: [], modifiers: { vmcnt: 3 } });
  expect(valueOfLine('v_dual_mov_b32 v0, v2 :: v_dual_add_f32 v1, v3, v4', 'gfx1100')).toMatchObject({
    op: 'v_mov_b32',
    dual: { op: 'v_add_f32', defs: [v(1)], uses: [v(3), v(4)] },
  });
});

test('one value is encoded as each family spells it', () => {
  const load = { op: 'global_load_b64', defs: [v(0, 2)], uses: [v(2, 2)], modifiers: { offset: -8 } };
  expect(textOf(load, 'gfx900')).toBe('global_load_dwordx2 v[0:1], v[2:3], off offset:-8');
  expect(textOf(load, 'gfx1201')).toBe('global_load_b64 v[0:1], v[2:3], off offset:-8');
});

test('the shortest encoding is taken unless the value names one', () => {
  const add = { op: 'v_add_f32', defs: [v(0)], uses: [constant(0x40000000), v(1)] };
  expect(textOf(add, 'gfx1100')).toBe('v_add_f32_e32 v0, 2.0, v1');
  expect(textOf({ ...add, form: 'VOP3' }, 'gfx1100')).toBe('v_add_f32_e64 v0, 2.0, v1');
  expect(textOf({ ...add, uses: add.uses.toReversed() }, 'gfx1100')).toBe('v_add_f32_e64 v0, v1, 2.0');
});

test('only the value of a decoded instruction is read', () => {
  const mcpu = 'gfx900';
  const [decoded] = decode(bytesOf('v_mov_b32 v1, v2', mcpu), { mcpu });
  const changed = { ...decoded, value: { ...decoded.value, defs: [v(7)] } };
  expect(encode([changed], { mcpu })).toEqual(bytesOf('v_mov_b32 v7, v2', mcpu));
});

test.each(['gfx600', 'gfx803', 'gfx950', 'gfx1030', 'gfx1100', 'gfx1250'])('any bytes come back on %s', (mcpu) => {
  const bytes = fc.uint8Array({ minLength: 20001, maxLength: 20001 });
  const [code] = fc.sample(bytes, { numRuns: 1, unbiased: true, seed: 1 });
  const values = [...decode(code, { mcpu })].map(({ value }) => value);
  expect(values.filter(({ op }) => op).length).toBeGreaterThan(1000);
  expect(encode(JSON.parse(JSON.stringify(values)), { mcpu })).toEqual(code);
});

const MOVE = { op: 'v_mov_b32', defs: [v(0)], uses: [v(1)] };

test.each([
  [{ op: 'v_frobnicate' }, 'no such operation'],
  [{ ...MOVE, defs: [v(256)] }, 'defs[0]'],
  [{ ...MOVE, uses: [v(0, 2)] }, 'uses[0]'],
  [{ ...MOVE, uses: [] }, 'uses[0]'],
  [{ ...MOVE, uses: [v(1), v(2)] }, 'uses[1]'],
  [{ ...MOVE, uses: [constant(1.5)] }, '32-bit integers'],
  [{ ...MOVE, uses: ['v1'] }, 'uses[0] must be an object'],
  [{ ...MOVE, modifiers: { glc: 1 } }, 'glc'],
  [{ ...MOVE, form: 'VOP9' }, 'no form VOP9'],
  [{ op: 's_waitcnt', modifiers: { vmcnt: 64 } }, 'vmcnt'],
  [{ data: [256] }, 'array of bytes'],
  [null, 'an object with an op'],
])('%j is refused', (value, cause) => {
  const attempt = () => encode([MOVE, value], { mcpu: 'gfx900' });
  expect(attempt).toThrow(InputError);
  expect(attempt).toThrow(/^instruction 1: /);
  expect(attempt).toThrow(cause);
});
