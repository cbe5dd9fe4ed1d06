import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isBitcode } from '../../src/llvm-ir/read.js';
import { faultOf, fixture, read } from './helpers.js';
import { printModule } from './print.js';

function wrap(bitcode, size = bitcode.length) {
  const header = Uint32Array.of(0x0b17c0de, 0, 24, size, 0, 0);
  return Buffer.concat([new Uint8Array(header.buffer), bitcode, Buffer.alloc(12)]);
}

test.each(['current', 'typed'])('%s.bc gives the same model as its text', (name) => {
  expect(printModule(read(fixture(`${name}.bc`)))).toBe(fixture(`${name}.txt`).toString());
});

test('bitcode may be in a wrapper', () => {
  const bitcode = fixture('typed.bc');
  expect([bitcode, wrap(bitcode), fixture('typed.ll')].map(isBitcode)).toEqual([true, true, false]);
  expect(printModule(read(wrap(bitcode)))).toBe(printModule(read(bitcode)));
  expect(faultOf(wrap(bitcode, 1e6))).toBe('at byte 0: the bitcode is damaged: its wrapper does not point to it');
});

test('a body is read when it is first asked for, and a fault in one names its function', () => {
  const bitcode = fixture('library.bc');
  expect(read(bitcode).globals.get('good').body().blocks).toHaveLength(1);
  expect(faultOf(bitcode)).toBe("in function '@bad': the instruction 'indirectbr' is not supported");
});

test('bitcode that is cut short anywhere is refused', () => {
  const bitcode = fixture('typed.bc');
  for (let size = 4; size < bitcode.length; size++) {
    expect(faultOf(bitcode.subarray(0, size))).toMatch(/^at byte \d+: the bitcode is damaged: /);
  }
});

test('two modules in one file are refused', () => {
  const bitcode = fixture('typed.bc');
  expect(faultOf(Buffer.concat([bitcode, bitcode.subarray(4)]))).toContain('several modules is not supported');
});

test.each(['current.bc', 'typed.bc', 'current.ll', 'typed.ll'])(
  'damage to %s gives no fault but an IrError',
  (name) => {
    const original = fixture(name);
    const flips = fc.array(fc.nat(original.length * 8 - 1), { minLength: 1, maxLength: 3 });
    const faults = fc.sample(fc.noBias(flips), { seed: 1, numRuns: 500 }).filter((bits) => {
      const bytes = Buffer.from(original);
      for (const bit of bits) bytes[bit >> 3] ^= 1 << (bit & 7);
      return faultOf(bytes) !== undefined;
    });
    expect(faults.length).toBeGreaterThan(100);
  },
);
