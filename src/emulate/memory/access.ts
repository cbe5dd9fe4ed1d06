/**
 * A vector access has two stages. The first finds where each lane's bytes are in the WebAssembly memory, and writes
 * that to `Field.Places`. The second moves the data. A routine does the first for the common cases, and hands anything
 * else, mistakes included, to JavaScript that has the whole of the rules.
 */
import type { InstructionSet } from '../../isa/instruction-set.js';
import type { Use } from '../state/touch.js';

export type { Direction } from '../state/touch.js';

export type Space = 'global' | 'flat' | 'lds' | 'scratch' | 'buffer';

/**
 * How lanes' addresses are made of their registers and `Field.Base`. They are added, in 32 bits for LDS and scratch.
 * For a buffer the words of the base are the instruction's offset and the scalar one.
 */
export interface Addressing {
  readonly space: Space;
  /** What the lanes' registers hold. Only a buffer has an index. */
  readonly lanes: 'offset' | 'address' | 'index' | 'index-and-offset';
  /** The offset of M0 in the wave's state, where it bounds LDS. */
  readonly bound?: number;
}

export interface Access extends Addressing, Use {
  readonly isa: InstructionSet;
  /** In bytes, for each lane. */
  readonly size: number;
  /** Whether it stands for two accesses of half the size, which are checked separately. */
  readonly isPair?: boolean;
}

/** A load or a store is placed one word at a time, since a buffer's range may end within it. */
export const piecesOf = ({ direction, size }: Pick<Access, 'direction' | 'size'>): number =>
  direction === 'atomic' ? 1 : Math.ceil(size / 4);
