/** The cache policy of an access, and the waits and cache operations that stand round it or make up a fence. */
import type { Modifiers } from '../../isa/instruction.js';
import type { Atomicity } from '../../llvm-ir/module.js';
import { AddressSpace } from '../../llvm-ir/types.js';
import type { QueueName } from '../../sync/waits/counters.js';
import type { Target } from '../../target/target.js';
import type { Access } from '../ir/node.js';
import { wordConstant } from '../machine/code.js';
import { DRAIN } from '../machine/operations.js';
import type { Emitter } from '../select/emit/emitter.js';
import { type CacheOperation, type Family, familyOf } from './families.js';
import { parseScope, Reach, reachOf, type Scope } from './scopes.js';

export type Direction = 'load' | 'store' | 'update';

/** What the sequences depend on. */
export type Ordered = Pick<Access, 'space' | 'atomicity' | 'isVolatile' | 'isNontemporal'>;

export interface Spaces {
  readonly global: boolean;
  readonly lds: boolean;
}

/** Those of loads from global memory, and of all accesses to it. */
const LOAD_QUEUES: readonly QueueName[] = ['vector', 'sampler', 'ray'];
const MEMORY_QUEUES: readonly QueueName[] = [...LOAD_QUEUES, 'store'];

const isAcquire = (ordering: string | undefined): boolean =>
  ordering === 'acquire' || ordering === 'acq_rel' || ordering === 'seq_cst';

export const acquires = ({ ordering, failureOrdering }: Atomicity): boolean =>
  isAcquire(ordering) || isAcquire(failureOrdering);

export const releases = ({ ordering, failureOrdering }: Atomicity): boolean =>
  ordering === 'release' || ordering === 'acq_rel' || ordering === 'seq_cst' || failureOrdering === 'seq_cst';

/** Waits until these queues are empty, which costs nothing where they are. */
export function drain(e: Emitter, queues: readonly QueueName[]): void {
  if (queues.length > 0) e.push(DRAIN, [], []).drains = queues;
}

/** One atomic access or fence. `ordered` are the address spaces whose other accesses it orders. */
class Synchronization {
  private readonly family: Family;
  private readonly ordered: Spaces;

  constructor(
    private readonly e: Emitter,
    private readonly atomicity: Atomicity,
    private readonly reach: Reach,
    { global, lds }: Spaces,
  ) {
    this.family = familyOf(e.func.settings.target);
    // All waves see the accesses of LDS in one order, so a wait matters only beside those of global memory.
    this.ordered = { global, lds: lds && reach > Reach.Wave && !scopeOf(atomicity).isOneSpace };
  }

  /** What comes before a load writes nothing that others must see, so it needs no write-back. */
  release(writesBack: boolean): void {
    const { e, family, reach, ordered } = this;
    if (ordered.global && writesBack) this.operate(family.writeBack[reach]);
    const waits = ordered.global && reach >= family.waitsFrom.release;
    const all = waits ? MEMORY_QUEUES.slice() : [];
    if (ordered.lds) all.push('lds');
    if (ordered.lds && e.body.loadsToLds) all.push('vector');
    drain(e, all);
  }

  /** `queues` are those in which the access that acquires may be: for global memory, and for LDS. */
  acquire(queues: readonly QueueName[], isInLds: boolean): void {
    const { e, family, reach, ordered } = this;
    const invalidations = ordered.global ? family.invalidate[reach] : [];
    const waits = reach >= family.waitsFrom[releases(this.atomicity) ? 'release' : 'acquire'];
    const all = ordered.global && waits ? queues.slice() : [];
    if (ordered.lds && isInLds) all.push('lds');
    if (invalidations.length > 0 && family.drainsBeforeInvalidating) all.push('vector');
    drain(e, all);
    this.operate(invalidations);
  }

  private operate(operations: readonly CacheOperation[]): void {
    for (const [op, modifiers] of operations) this.e.emit(op, [], [], modifiers);
  }
}

/** Translation has refused any scope that is not known. */
const scopeOf = ({ scope }: Atomicity): Scope => parseScope(scope) as Scope;

export function emitFence(e: Emitter, atomicity: Atomicity, spaces: Spaces): void {
  const reach = reachOf(scopeOf(atomicity).name, e.func.settings.target);
  const fence = new Synchronization(e, atomicity, reach, spaces);
  if (releases(atomicity)) fence.release(true);
  if (acquires(atomicity)) fence.acquire(MEMORY_QUEUES, true);
}

/** For an instruction of vector memory. */
export function cachePolicy(target: Target, access: Ordered, direction: Direction): Modifiers | undefined {
  const { atomicity, isVolatile, isNontemporal } = access;
  if (!atomicity && !isVolatile && !isNontemporal) return undefined;
  const { atomic, volatile, nontemporal, combinesPolicies } = familyOf(target);
  if (atomicity)
    return atomicity.ordering === 'unordered' ? undefined : atomic[direction][reachOf(scopeOf(atomicity).name, target)];
  if (direction === 'update') return undefined;
  if (!isVolatile) return nontemporal[direction];
  return isNontemporal && combinesPolicies
    ? { ...nontemporal[direction], ...volatile[direction] }
    : volatile[direction];
}

function synchronizationOf(e: Emitter, atomicity: Atomicity, space: AddressSpace): Synchronization {
  const { target } = e.func.settings;
  const { name, isOneSpace } = scopeOf(atomicity);
  const isLds = space === AddressSpace.Local;
  // No other work-group can see LDS.
  const reach = Math.min(reachOf(name, target), isLds ? reachOf('workgroup', target) : Reach.System);
  return new Synchronization(e, atomicity, reach, { global: !(isLds && isOneSpace), lds: true });
}

/** Puts what the memory model asks for round the instruction that `emit` adds. `returns` is whether it has a result. */
export function emitOrdered(
  e: Emitter,
  access: Ordered,
  direction: Direction,
  returns: boolean,
  emit: () => void,
): void {
  const { atomicity, isVolatile, space } = access;
  const queues: QueueName[] = space === AddressSpace.Local ? [] : [returns ? 'vector' : 'store'];
  const synchronization = atomicity && synchronizationOf(e, atomicity, space);
  if (atomicity && releases(atomicity)) synchronization?.release(direction !== 'load');
  // A page fault makes a whole group of accesses run again. The waits' model keeps an update out of such a group.
  const mustRunOnce = direction !== 'update' && (atomicity ? direction === 'store' : isVolatile);
  if (mustRunOnce && queues.length > 0 && e.has('s_wait_xcnt')) e.emit('s_wait_xcnt', [], [wordConstant(0)]);
  emit();
  if (!atomicity) drain(e, isVolatile ? queues : []);
  else if (direction !== 'store' && acquires(atomicity))
    synchronization?.acquire(queues, space === AddressSpace.Local || space === AddressSpace.Flat);
}
