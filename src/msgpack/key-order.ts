import { Float, isInteger, type MsgpackMap, type MsgpackValue } from './value.js';

function rank(key: MsgpackValue): number {
  if (typeof key === 'string') return 4;
  if (isInteger(key)) return 0;
  if (key === null) return 1;
  if (typeof key === 'boolean') return 2;
  return key instanceof Float ? 3 : 5;
}

/** Containers as keys all tie, and so keep their order. */
function magnitude(key: MsgpackValue): string | number | bigint {
  if (key instanceof Float) return key.value;
  return typeof key === 'object' ? 0 : typeof key === 'boolean' ? Number(key) : key;
}

function compareKeys(a: MsgpackValue, b: MsgpackValue): number {
  if (typeof a === 'string' && typeof b === 'string') return a < b ? -1 : 1;
  return rank(a) - rank(b) || (magnitude(a) < magnitude(b) ? -1 : magnitude(a) > magnitude(b) ? 1 : 0);
}

/** A map's keys as LLVM writes and prints them: integers, nil, booleans, floats, then strings by their bytes. */
export function orderedKeys(map: MsgpackMap): MsgpackValue[] {
  const keys = [...map.keys()];
  // Compilers write them in order already.
  for (let i = 1; i < keys.length; i++) if (compareKeys(keys[i - 1], keys[i]) > 0) return keys.sort(compareKeys);
  return keys;
}
