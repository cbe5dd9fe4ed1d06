/**
 * The counters of outstanding memory operations: which instructions increment each, in which order they finish, and how
 * to wait.
 */
import { constant, type Instruction, instruction, type Op, register } from '../../isa/instruction.js';
import type { InstructionSet } from '../../isa/instruction-set.js';
import { immediateOf, type Kind, perKind, type Summary } from '../../isa/summary/summary.js';
import type { Issue } from './claims.js';

/** The counters whose counts are modifiers of `s_waitcnt`. */
type PackedName = 'vmcnt' | 'expcnt' | 'lgkmcnt';

/** For the others, the largest count and the operation that waits. */
const SEPARATE = {
  vscnt: [63, 's_waitcnt_vscnt'],
  loadcnt: [63, 's_wait_loadcnt'],
  storecnt: [63, 's_wait_storecnt'],
  samplecnt: [63, 's_wait_samplecnt'],
  bvhcnt: [7, 's_wait_bvhcnt'],
  expcnt: [7, 's_wait_expcnt'],
  dscnt: [63, 's_wait_dscnt'],
  kmcnt: [31, 's_wait_kmcnt'],
  asynccnt: [63, 's_wait_asynccnt'],
  tensorcnt: [63, 's_wait_tensorcnt'],
  xcnt: [63, 's_wait_xcnt'],
  depctr_va_vdst: [15, 's_wait_alu'],
  depctr_vm_vsrc: [7, 's_wait_alu'],
} as const satisfies Record<string, readonly [number, Op]>;

export type CounterName = PackedName | keyof typeof SEPARATE;

/** The counters whose counts are modifiers of `s_wait_alu`. */
const isOfAlu = (name: CounterName): name is 'depctr_va_vdst' | 'depctr_vm_vsrc' =>
  name === 'depctr_va_vdst' || name === 'depctr_vm_vsrc';

export interface Counter {
  readonly name: CounterName;
  /** The most that it can count. The hardware holds back an operation that would pass it. */
  readonly max: number;
  /** The bits of its queues. */
  queues: number;
}

/** The counter of each queue up to gfx9, on gfx10 and gfx11, and from gfx12 on where the processor has its wait. */
const QUEUES = {
  vector: ['vmcnt', 'vmcnt', 'loadcnt'],
  store: [undefined, 'vscnt', 'storecnt'],
  sampler: [undefined, undefined, 'samplecnt'],
  ray: [undefined, undefined, 'bvhcnt'],
  lds: ['lgkmcnt', 'lgkmcnt', 'dscnt'],
  gds: ['lgkmcnt', 'lgkmcnt', 'dscnt'],
  export: ['expcnt', 'expcnt', 'expcnt'],
  parameter: [undefined, 'expcnt', 'expcnt'],
  scalar: ['lgkmcnt', 'lgkmcnt', 'kmcnt'],
  async: [undefined, undefined, 'asynccnt'],
  tensor: [undefined, undefined, 'tensorcnt'],
  // The accesses whose addresses have yet to be translated.
  'vector-replay': [undefined, undefined, 'xcnt'],
  'scalar-replay': [undefined, undefined, 'xcnt'],
  // Those of scheduling.ts.
  alu: [undefined, undefined, 'depctr_va_vdst'],
  double: [undefined, undefined, 'depctr_va_vdst'],
  trans: [undefined, undefined, 'depctr_va_vdst'],
  wmma: [undefined, undefined, 'depctr_va_vdst'],
  'vector-source': [undefined, undefined, 'depctr_vm_vsrc'],
  'lds-source': [undefined, undefined, 'depctr_vm_vsrc'],
  'flat-source': [undefined, undefined, 'depctr_vm_vsrc'],
} as const satisfies Record<string, readonly (CounterName | undefined)[]>;

/** No wait empties the queue `mode`. */
export type QueueName = keyof typeof QUEUES | 'mode';

/** A kind of operation that a counter counts. Several may share one, and then finish in any order among each other. */
export interface Queue {
  /** Its index in `Counters.queues`. */
  readonly id: number;
  readonly bit: number;
  readonly name: QueueName;
  readonly counter: Counter;
  /**
   * Whether its operations finish in the order of their issue. If not, only a wait for zero shows that one has
   * finished.
   */
  readonly isOrdered: boolean;
  /** A flat access may finish before the operations that came before it, or after those that follow. */
  readonly flatJumpsTurn: boolean;
}

/** The effect of an instruction on the counters. */
export interface Traffic extends Issue {
  /** The queues that it joins, adding one to the counter of each. Its results arrive when it has left them all. */
  readonly queues: readonly Queue[];
  readonly queueBits: number;
  /** A further queue that it joins. It goes on reading its data registers until it leaves this one. */
  readonly dataQueue: Queue | undefined;
  /** And one until it leaves which it may have to run again, with the same sources. */
  readonly replayQueue: Queue | undefined;
  /** The bits of the queues that the hardware empties before it. */
  readonly ends: number;
}

/** Waits until at most `count` operations of a counter are outstanding. */
export interface Wait {
  readonly counter: Counter;
  readonly count: number;
}

type WaitReader = (summary: Summary) => readonly Wait[];

const NO_WAITS: readonly Wait[] = [];
const BYTE_BITS = 8;

export const isScalarPrefetch = ({ definition }: Kind): boolean =>
  definition.sources.some(({ type }) => type === 'prefetch');

export const bitsOf = (queues: readonly Queue[]): number => queues.reduce((mask, { bit }) => mask | bit, 0);

/** The counters of one processor. */
export class Counters {
  readonly all: readonly Counter[];
  readonly queues: readonly Queue[];
  /** The bits of the queues of `xcnt`. */
  readonly replayQueues: number;
  readonly trafficOf = perKind((kind) => this.findTraffic(kind));
  private readonly waitReader = perKind((kind) => this.findWaitReader(kind));
  private readonly major: number;
  private readonly byName = new Map<QueueName, Queue>();

  constructor(isa: InstructionSet) {
    this.major = isa.processor.major;
    const column = this.major < 10 ? 0 : this.major < 12 ? 1 : 2;
    const counters = new Map<CounterName, Counter>();
    const queues: Queue[] = [];
    const add = (name: QueueName, counter: Counter) => {
      const flatJumpsTurn = this.major < 10 && (name === 'vector' || name === 'lds');
      const id = queues.length;
      queues.push({ id, bit: 1 << id, name, counter, isOrdered: !name.startsWith('scalar'), flatJumpsTurn });
      counter.queues |= 1 << id;
      this.byName.set(name, queues[id]);
    };
    for (const [queue, { [column]: name }] of Object.entries(QUEUES)) {
      if (name === undefined || !(this.isPacked(name) || isa.findOp(SEPARATE[name][1]))) continue;
      const max = this.isPacked(name) ? isa.formats.get('WAITCNT').field(name).max : SEPARATE[name][0];
      const counter = counters.get(name) ?? { name, max, queues: 0 };
      counters.set(name, counter);
      add(queue as QueueName, counter);
    }
    add('mode', { name: 'depctr_va_vdst', max: 0, queues: 0 });
    this.all = [...counters.values()];
    this.queues = queues;
    this.replayQueues = bitsOf(queues.filter(({ counter }) => counter.name === 'xcnt'));
  }

  /** What an instruction waits for before it issues. */
  waitsOf(summary: Summary): readonly Wait[] {
    const read = this.waitReader(summary.kind);
    return read === false ? NO_WAITS : read(summary);
  }

  mayWait(kind: Kind): boolean {
    return this.waitReader(kind) !== false;
  }

  /** The instructions that make these waits, which must be for different counters. */
  instructionsFor(waits: readonly Wait[]): Instruction[] {
    const counts: { [Name in PackedName]?: number } = {};
    const made: Instruction[] = [];
    for (let i = 0; i < waits.length; i++) {
      const { counter, count } = waits[i];
      const { name } = counter;
      if (this.isPacked(name)) counts[name] = count;
      else if (isOfAlu(name)) made.push(instruction('s_wait_alu', [], [], { [name]: count }));
      else {
        const uses = name === 'vscnt' ? [register('null'), constant(count)] : [constant(count)];
        made.push(instruction(SEPARATE[name][1], [], uses));
      }
    }
    if (made.length === waits.length) return made;
    const packed = instruction('s_waitcnt', [], [], counts);
    return made.length === 0 ? [packed] : [packed, ...made];
  }

  /** The queue that such operations join, if the processor has any. */
  queueFor(name: QueueName): Queue | undefined {
    return name === 'store' ? this.queue(name) : this.byName.get(name);
  }

  private isPacked(name: CounterName): name is PackedName {
    return this.major < 12 && (name === 'vmcnt' || name === 'lgkmcnt' || name === 'expcnt');
  }

  /** Where vector memory has no queue for some kind of access, that shares the one of loads. */
  queue(name: QueueName): Queue {
    return this.byName.get(name) ?? this.queue('vector');
  }

  private queuesOf({ unit, tags, definition: { results, sources } }: Kind): QueueName[] {
    if (unit === 'smem' || tags.has('reply')) return ['scalar'];
    if (unit === 'parameter') return ['parameter'];
    if (unit === 'tensor') return ['tensor'];
    if (unit === 'ds') return [tags.has('gds') ? 'gds' : 'lds'];
    if (unit !== 'vmem') return [];
    if (tags.has('async')) return ['async'];
    if (tags.has('prefetch')) return [];
    // From gfx10 on a write-back counts as a store, and an invalidation as a load only from gfx12 on.
    if (results.length + sources.length === 0 && !tags.has('lds-store') && this.major >= 10) {
      return tags.has('writes-back') ? ['store'] : this.major >= 12 ? ['vector'] : [];
    }
    const stores = tags.has('atomic') ? !tags.has('returns') : results.length === 0 && sources.length > 0;
    const queue = stores ? 'store' : tags.has('sampler') ? 'sampler' : tags.has('ray') ? 'ray' : 'vector';
    return tags.has('flat') ? [queue, 'lds'] : [queue];
  }

  private findTraffic(kind: Kind): Traffic {
    const { unit, tags, definition } = kind;
    const storesOnGfx6 = this.major === 6 && unit === 'vmem' && definition.sources.length > 0 && !tags.has('sampler');
    const holdsData = unit === 'export' || tags.has('gds') || storesOnGfx6;
    const queues = this.queuesOf(kind).map((name) => this.queue(name));
    const dataQueue = holdsData ? this.queue('export') : undefined;
    const replays = this.queues.filter(({ counter }) => counter.name === 'xcnt');
    const isAccess = (unit === 'vmem' || unit === 'smem') && definition.sources.length + definition.results.length > 0;
    const mayReplay = isAccess && !tags.has('prefetch');
    const replayQueue = mayReplay ? replays.find(({ isOrdered }) => isOrdered === (unit === 'vmem')) : undefined;
    const ordered = [...queues, dataQueue ?? [], replayQueue ?? []].flat().filter(({ isOrdered }) => isOrdered);
    return {
      queues,
      queueBits: bitsOf(queues),
      dataQueue,
      replayQueue,
      ends: replayQueue ? this.replayQueues & ~replayQueue.bit : 0,
      joins: bitsOf(ordered),
      keepsTurn: bitsOf(ordered.filter(({ flatJumpsTurn }) => !(flatJumpsTurn && tags.has('flat')))),
    };
  }

  private findWaitReader({ definition: { op, traits, sources, encoding } }: Kind): WaitReader | false {
    const hasPackedCounts = sources[0]?.type === 'waitcnt';
    // `s_wait_xcnt` has no such trait, since it does not wait for any access to finish.
    const named = op === SEPARATE.xcnt[1] ? 'xcnt' : traits.get('waits');
    // On gfx12, the old instruction waits for everything.
    if (named === 'all' || (hasPackedCounts && this.major >= 12)) {
      const everything = this.all.map((counter) => ({ counter, count: 0 }));
      return () => everything;
    }
    if (hasPackedCounts || op === 's_wait_alu') {
      const packed = this.all.filter(({ name }) => (hasPackedCounts ? this.isPacked(name) : isOfAlu(name)));
      return ({ instruction: { modifiers } }) => {
        const waits: Wait[] = [];
        for (let i = 0; i < packed.length; i++) {
          const counter = packed[i];
          const count = modifiers[counter.name as PackedName];
          if (count !== undefined && count < counter.max) waits.push({ counter, count });
        }
        return waits;
      };
    }
    if (encoding === 'VINTERP') {
      const { counter } = this.queue('export');
      return ({ instruction: { modifiers } }) => [{ counter, count: modifiers.wait_exp ?? 0 }];
    }
    if (named === undefined) return false;
    const lowestFirst = named.split(',').reverse();
    const counters = this.all.filter(({ name }) => lowestFirst.includes(name));
    return (summary) =>
      counters.map((counter) => ({
        counter,
        count: (immediateOf(summary) >> (BYTE_BITS * lowestFirst.indexOf(counter.name))) & counter.max,
      }));
  }
}
