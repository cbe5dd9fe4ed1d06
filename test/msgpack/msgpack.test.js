import { decode, encode } from '@msgpack/msgpack';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../src/core/errors.js';
import { decodeMsgpack, MsgpackReader } from '../../src/msgpack/reader.js';
import { exactInteger, Float, MAX_DEPTH } from '../../src/msgpack/value.js';
import { encodeMsgpack } from '../../src/msgpack/writer.js';

const hex = (bytes) => Buffer.from(bytes).toString('hex');
const bytes = (text) => Uint8Array.from(Buffer.from(text, 'hex'));

/** Plain data that the library and we both can hold, with each map's keys in order. */
const { plain } = fc.letrec((tie) => ({
  plain: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(
      fc.constant(null),
      fc.boolean(),
      fc.integer(),
      fc.nat(70_000),
      fc.maxSafeInteger(),
      fc.string({ maxLength: 300, size: 'max' }),
      fc.uint8Array(),
    ),
    fc.array(tie('plain'), { maxLength: 20, size: 'max' }),
    fc
      .uniqueArray(fc.tuple(fc.stringMatching(/^\.[a-z_]{0,35}$/), tie('plain')), { selector: ([key]) => key })
      .map((entries) => Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)))),
  ),
}));

function ours(value) {
  if (Array.isArray(value)) return value.map(ours);
  if (value?.constructor !== Object) return value;
  return new Map(Object.entries(value).map(([key, member]) => [key, ours(member)]));
}

describe('against @msgpack/msgpack', () => {
  it('writes the same bytes', () => {
    fc.assert(fc.property(plain, (value) => void expect(hex(encodeMsgpack(ours(value)))).toBe(hex(encode(value)))));
  });

  it('reads what it writes', () => {
    fc.assert(fc.property(plain, (value) => void expect(decodeMsgpack(encode(value))).toEqual(ours(value))));
  });

  it('agrees on 32-bit sizes', () => {
    const large = { list: new Array(70_000).fill(1), text: 'x'.repeat(70_000) };
    expect(decode(encodeMsgpack(ours(large)))).toEqual(large);
    expect(decodeMsgpack(encode(large))).toEqual(ours(large));
  });
});

describe('writing', () => {
  it('keeps every 64-bit integer', () => {
    const integers = fc.bigInt(-(2n ** 63n), 2n ** 64n - 1n).map(exactInteger);
    fc.assert(fc.property(integers, (value) => decodeMsgpack(encodeMsgpack(value)) === value));
    expect(hex(encodeMsgpack(2 ** 32))).toBe('cf0000000100000000');
  });

  it('chooses the width of a float by its range', () => {
    expect([1.5, 0, 1e300].map((value) => hex(encodeMsgpack(new Float(value))))).toEqual([
      'ca3fc00000',
      'cb0000000000000000',
      'cb7e37e43c8800759c',
    ]);
  });

  it('puts integer keys first, by value', () => {
    const map = new Map(['a', true, 10, 'B', 9, -1].map((key) => [key, null]));
    expect([...decodeMsgpack(encodeMsgpack(map)).keys()]).toEqual([-1, 9, 10, true, 'B', 'a']);
  });
});

describe('reading', () => {
  it('leaves unwanted keys out', () => {
    const reader = new MsgpackReader(new Set(['.args']));
    fc.assert(
      fc.property(plain, (args) => {
        expect(reader.decode(encode({ '.args': args, '.name': 'k' }))).toEqual(new Map([['.name', 'k']]));
      }),
    );
  });

  it.each([
    ['ddffffffff01', /byte 6: the data ends/],
    ['db7fffffff41', /the data ends/],
    ['91c1', /byte 1: unsupported type 0xc1/],
    ['91'.repeat(MAX_DEPTH + 1), /nest more than 64 deep/],
  ])('refuses damaged input %#', (text, message) => {
    expect(() => decodeMsgpack(bytes(text))).toThrow(message);
  });

  it('throws nothing but input errors', () => {
    fc.assert(
      fc.property(fc.uint8Array({ maxLength: 40 }), (input) => {
        try {
          return decodeMsgpack(input) !== undefined;
        } catch (error) {
          return error instanceof InputError;
        }
      }),
      { numRuns: 3000 },
    );
  });
});
