/** The instructions that must wait for earlier operations though they share no register with them. */
import type { InstructionSet } from '../../isa/instruction-set.js';
import type { Kind, Summary } from '../../isa/summary/summary.js';
import { Confidence } from '../model.js';
import { type Hold, MEMORY } from './claims.js';
import type { Reason } from './conflict.js';
import { isScalarPrefetch } from './counters.js';

export interface Ordering {
  readonly reason: Reason;
  waits(kind: Kind, isa: InstructionSet): boolean;
  /** Undefined if `next` need not wait for the hold. */
  confidence(hold: Hold, next: Summary): Confidence | undefined;
}

const SCOPE_SYSTEM = 3;

export const accessesLds = ({ unit, tags }: Kind): boolean =>
  unit === 'ds' && !tags.has('gds') && !tags.has('cross-lane') && !tags.has('bare');

const copiesToLds = ({ unit, tags }: Kind): boolean =>
  tags.has('to-lds') || ((tags.has('async') || unit === 'tensor') && !tags.has('store'));

const isBarrier = ({ tags }: Kind): boolean => tags.has('arrives');

const isStore = ({ unit, tags, definition: { results, sources } }: Kind): boolean =>
  unit === 'vmem' && !tags.has('atomic') && results.length === 0 && sources.length > 0;

/** The bytes that a copy fills are not known, and a loop with two buffers reads one while it fills the other. */
const ifCopy = ({ kind, registers }: Hold) =>
  registers === MEMORY && copiesToLds(kind) ? Confidence.Likely : undefined;

export const ORDERINGS: readonly Ordering[] = [
  {
    reason: 'lds-at-barrier',
    waits: isBarrier,
    confidence({ queue, kind }) {
      if (queue.name !== 'lds') return undefined;
      return accessesLds(kind) ? Confidence.Likely : kind.tags.has('flat') ? Confidence.Precaution : undefined;
    },
  },
  { reason: 'copy-at-barrier', waits: isBarrier, confidence: ifCopy },
  { reason: 'copy', waits: (kind) => accessesLds(kind) || kind.tags.has('flat'), confidence: ifCopy },
  {
    // After a page fault, the operations of a group run again together.
    reason: 'atomic-replay',
    waits: ({ unit, tags }, isa) => isa.has('gfx1250') && unit === 'vmem' && tags.has('atomic'),
    confidence({ queue, kind }) {
      if (queue.name !== 'vector-replay') return undefined;
      return isStore(kind) ? Confidence.Likely : Confidence.Precaution;
    },
  },
  {
    // CDNA5 8.5.1. LLVM does not wait here.
    reason: 'prefetch-replay',
    waits: (kind, isa) => isa.has('gfx1250') && isScalarPrefetch(kind),
    confidence: ({ queue, kind }) =>
      queue.counter.name === 'xcnt' && !isScalarPrefetch(kind) ? Confidence.Likely : undefined,
  },
  {
    reason: 'system-store',
    waits: (kind, isa) => ordersSystemStores(isa) && isStore(kind),
    confidence: ({ queue }, { instruction }) =>
      instruction.modifiers.scope === SCOPE_SYSTEM &&
      ['vector', 'store', 'sampler', 'ray', 'scalar'].includes(queue.name)
        ? Confidence.Likely
        : undefined,
  },
];

const ordersSystemStores = (isa: InstructionSet): boolean => isa.processor.major === 12 && !isa.has('gfx1250');

/** Whether it must wait for every earlier store, which may be a caller's or a callee's. */
export const followsAllStores = ({ instruction, kind }: Summary, isa: InstructionSet): boolean =>
  instruction.modifiers.scope === SCOPE_SYSTEM && ordersSystemStores(isa) && isStore(kind);

/** Whether an operation without a result is one that some row waits for. */
export const holdsMemory = (kind: Kind, isa: InstructionSet): boolean =>
  accessesLds(kind) || copiesToLds(kind) || kind.tags.has('flat') || (kind.unit === 'vmem' && ordersSystemStores(isa));
