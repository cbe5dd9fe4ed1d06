/** Which memories an instruction may read and write. */
import type { Instruction } from '../instruction.js';
import type { Definition, Encoding } from '../instruction-set.js';

/** A set of address spaces. A buffer's descriptor may lead to scratch as well as to global memory. */
export enum Space {
  None = 0,
  Global = 1 << 0,
  Scratch = 1 << 1,
  Lds = 1 << 2,
  Gds = 1 << 3,
}

export interface MemoryEffect {
  readonly reads: Space;
  readonly writes: Space;
  readonly atomic: boolean;
}

const SPACES: Partial<Record<Encoding, Space>> = {
  SMEM: Space.Global | Space.Scratch,
  MUBUF: Space.Global | Space.Scratch,
  MTBUF: Space.Global | Space.Scratch,
  FLAT: Space.Global | Space.Scratch | Space.Lds,
  GLOBAL: Space.Global,
  SCRATCH: Space.Scratch,
  MIMG: Space.Global,
  TENSOR: Space.Global,
  DS: Space.Lds,
  LDSDIR: Space.Lds,
  VINTRP: Space.Lds,
};

export const mayAccessMemory = ({ encoding }: Definition): boolean => encoding in SPACES;

/** Undefined for an instruction that moves no data to or from memory, as with prefetches and cache controls. */
export function memoryEffect({ defs, modifiers }: Instruction, definition: Definition): MemoryEffect | undefined {
  const { encoding, traits, results, sources } = definition;
  const space = modifiers.gds ? Space.Gds : SPACES[encoding];
  if (space === undefined || traits.has('no-memory') || traits.has('cross-lane')) return undefined;
  if (traits.has('atomic') || traits.has('gws')) return { reads: space, writes: space, atomic: true };
  const hasData = sources.some(({ type, size }) => size > 0 || type === 'data' || type.startsWith('d16'));
  const copiesLds = modifiers.lds || traits.has('async') || encoding === 'TENSOR';
  const stores = traits.has('store') || traits.has('lds-store') || (hasData && results.length === 0 && !copiesLds);
  if (stores) return { reads: copiesLds ? Space.Lds : Space.None, writes: space, atomic: false };
  if (defs.length === 0 && !copiesLds) return undefined;
  return { reads: space, writes: copiesLds ? Space.Lds : Space.None, atomic: false };
}
