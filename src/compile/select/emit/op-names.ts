import type { Op } from '../../../isa/instruction.js';

/**
 * Remembers the names that `spell` puts together. A string that is made anew must be hashed anew for each lookup, and
 * that would cost more than choosing the instruction. Each key is a small whole number.
 */
export function opNames(spell: (...keys: number[]) => Op): (first: number, second?: number, third?: number) => Op {
  const known = new Map<number, Op>();
  return (first, second = 0, third = 0) => {
    const key = (first << 16) | (second << 8) | third;
    let op = known.get(key);
    if (op === undefined) {
      op = spell(first, second, third);
      known.set(key, op);
    }
    return op;
  };
}
