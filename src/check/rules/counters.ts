/** The counters of outstanding memory operations: what adds to each, and what waits for it. */
import type { Machine } from '../../codec/machine.js';
import type { Field } from '../../isa/formats/field.js';
import type { Operation } from '../operations.js';

/** Operations of one queue finish in the order of their issue, unless it is `Unordered`. */
export enum Queue {
  Vector,
  Sampler,
  Ray,
  Lds,
  Gds,
  Export,
  /** Scalar loads and replies to messages. */
  Unordered,
  Count,
}

export interface Counter {
  readonly name: string;
  /** The most that it can count. The hardware holds back an operation that would pass it. */
  readonly max: number;
  /** The instruction that waits until at most `count` are outstanding. */
  wait(count: number): string;
}

/** The counter of each queue. */
export function countersOf(machine: Machine): Counter[] {
  const packed = (name: string): Counter => ({
    name,
    max: machine.formats.get('WAITCNT').field(name).max,
    wait: (count) => `s_waitcnt ${name}(${count})`,
  });
  const own = (name: string, max: number): Counter => ({ name, max, wait: (count) => `s_wait_${name} ${count}` });
  if (machine.processor.major < 12)
    return ['vmcnt', 'vmcnt', 'vmcnt', 'lgkmcnt', 'lgkmcnt', 'expcnt', 'lgkmcnt'].map(packed);
  const lds = own('dscnt', 63);
  return [own('loadcnt', 63), own('samplecnt', 63), own('bvhcnt', 7), lds, lds, own('expcnt', 7), own('kmcnt', 31)];
}

/** What one operation does to the queues. */
export interface Traffic {
  /** Those that it joins. Its results arrive when it has left them all. */
  readonly joins: readonly Queue[];
  /** It goes on reading its data until it leaves the export queue, which it joins too. */
  readonly holdsData: boolean;
  /** It has no results after all, though its operands allow for them. */
  readonly returnsNothing: boolean;
  /** Each queue that it waits for, and the count for a given immediate. */
  readonly waits: readonly (readonly [Queue, (immediate: number) => number])[];
}

function queuesOf({ tags, form }: Operation, { processor: { major } }: Machine): Queue[] {
  if (tags.has('smem') || tags.has('reply')) return [Queue.Unordered];
  if (tags.has('parameter')) return [Queue.Export];
  if (tags.has('ds')) return [tags.has('gds') ? Queue.Gds : Queue.Lds];
  if (!tags.has('vmem') || tags.has('async')) return [];
  const { results, sources } = form.definition;
  const stores = tags.has('atomic') ? !tags.has('returns') : results.length === 0 && sources.length > 0;
  let queue = Queue.Vector;
  if (major >= 12 && tags.has('sampler')) queue = Queue.Sampler;
  if (major >= 12 && tags.has('ray')) queue = Queue.Ray;
  // From gfx10 on, stores have a counter of their own, which guards no register.
  return [...(stores && major >= 10 ? [] : [queue]), ...(tags.has('flat') ? [Queue.Lds] : [])];
}

function waitsOf({ form, tags }: Operation, machine: Machine, counters: readonly Counter[]): Traffic['waits'] {
  const { traits, sources } = form.definition;
  const each = (count: (counter: Counter) => ((immediate: number) => number) | undefined) =>
    counters.flatMap((counter, queue) => {
      const read = count(counter);
      return read ? [[queue, read] as const] : [];
    });
  const isPacked = sources[0]?.type === 'waitcnt';
  // On gfx12, the old instruction waits for everything.
  if (traits.get('waits') === 'all' || (isPacked && machine.processor.major >= 12)) return each(() => () => 0);
  if (isPacked) return each(({ name }) => fieldReader(machine.formats.get('WAITCNT').field(name)));
  if (form.definition.encoding === 'VINTERP') return [[Queue.Export, (immediate) => immediate]];
  if (!tags.has('waits')) return [];
  const lowestFirst = (traits.get('waits') ?? '').split(',').reverse();
  return each(({ name, max }) => {
    const byte = lowestFirst.indexOf(name);
    return byte < 0 ? undefined : (immediate) => (immediate >> (8 * byte)) & max;
  });
}

function fieldReader(field: Field): (immediate: number) => number {
  const word = new Int32Array(1);
  return (immediate) => {
    word[0] = immediate;
    return field.get(word);
  };
}

export function trafficOf(operation: Operation, machine: Machine, counters: readonly Counter[]): Traffic {
  const { tags, form } = operation;
  const storesOnGfx6 = machine.processor.major === 6 && tags.has('vmem') && form.definition.sources.length > 0;
  const holdsData = tags.has('export') || tags.has('gds') || (storesOnGfx6 && !tags.has('sampler'));
  return {
    joins: queuesOf(operation, machine),
    holdsData,
    returnsNothing: tags.has('atomic') && !tags.has('returns'),
    waits: waitsOf(operation, machine, counters),
  };
}
