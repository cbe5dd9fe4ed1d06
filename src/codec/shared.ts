import type { Subtarget } from '../target/target.js';
import { Machine } from './machine.js';

export const subtargetKey = ({ processor, wavefrontSize, true16 }: Subtarget): string =>
  `${processor.name} ${wavefrontSize} ${true16}`;

const machines = new Map<string, Machine>();

/**
 * What is read from the tables depends on the subtarget alone and never changes, so it is made once. That keeps a
 * second `build` in one process from paying for it again. There are only so many subtargets, so it cannot grow.
 */
export function perSubtarget<T>(make: (machine: Machine) => T): (subtarget: Subtarget) => T {
  const made = new Map<string, T>();
  return (subtarget) => {
    const key = subtargetKey(subtarget);
    let value = made.get(key);
    if (value === undefined) {
      const machine = machines.get(key) ?? new Machine(subtarget);
      machines.set(key, machine);
      value = make(machine);
      made.set(key, value);
    }
    return value;
  };
}
