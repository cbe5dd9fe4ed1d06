/** An instruction that comes too early after an outstanding operation. */
import type { PackedAccess } from '../../isa/summary/access.js';
import type { Confidence } from '../model.js';
import type { Claim } from './claims.js';

export type Reason =
  /** A register is used before the load into it has landed. */
  | 'load'
  /** Two loads into one register may land in either order. */
  | 'order'
  /** A d16 load fills the other half of the register. */
  | 'other-half'
  /** An export or a store may still be reading the register, or may have to run again after a page fault. */
  | 'data'
  | 'replay'
  /** In scheduling mode 2, the vector ALU or a memory instruction still uses the register. */
  | 'alu'
  | 'source'
  /** The rows of ordering.ts. */
  | 'lds-at-barrier'
  | 'copy-at-barrier'
  | 'copy'
  | 'atomic-replay'
  | 'prefetch-replay'
  | 'system-store';

/** Why code may be right without the wait. */
export type Doubt =
  /** A flat load has one of its two waits, which is enough unless its address is in LDS, or unless it is not. */
  | 'flat-in-lds'
  | 'flat-in-memory'
  /** The count of the wait is enough unless a flat access finishes out of turn. */
  | 'flat-order'
  /** Only some paths lack the wait, and they pass several conditional branches. */
  | 'path';

export interface Conflict {
  /** Zero if the conflict is not over a register. */
  readonly access: PackedAccess;
  readonly claim: Claim;
  readonly reason: Reason;
  readonly doubt: Doubt | undefined;
  readonly confidence: Confidence;
}
