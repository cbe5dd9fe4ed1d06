import { expect, test } from 'vitest';
import { Flag, footprintOf, makeAccess } from '../../src/isa/summary/access.js';

test('a footprint has the bit of each register, by its code modulo 32', () => {
  for (const code of [0, 5, 30, 31, 256, 287, 500]) {
    for (const size of [1, 2, 16, 31, 32, 40]) {
      let bits = 0;
      for (let i = 0; i < size; i++) bits |= 1 << ((code + i) % 32);
      expect(footprintOf(makeAccess(code, size, Flag.Write))).toBe(bits);
    }
  }
});
