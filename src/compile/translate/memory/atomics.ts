/** Atomic accesses and fences. */
import { storeSizeOf } from '../../../llvm-ir/layout.js';
import type { Atomicity, Instruction } from '../../../llvm-ir/module.js';
import { AddressSpace } from '../../../llvm-ir/types.js';
import type { QueueName } from '../../../sync/waits/counters.js';
import { accessWith } from '../../ir/bytes.js';
import { Effect, type Node, Op, VOID } from '../../ir/node.js';
import { DRAIN } from '../../machine/operations.js';
import type { Translation } from '../translation.js';
import type { Values } from '../values.js';
import { load, type Place, placeOf, store } from './accesses.js';

const NATIVE: Readonly<Record<string, string>> = {
  xchg: 'swap_b',
  add: 'add_u',
  sub: 'sub_u',
  and: 'and_b',
  or: 'or_b',
  xor: 'xor_b',
  max: 'max_i',
  min: 'min_i',
  umax: 'max_u',
  umin: 'min_u',
  uinc_wrap: 'inc_u',
  udec_wrap: 'dec_u',
};

/** Waits until these queues are empty. No access moves across it. */
export function drain(t: Translation, queues: readonly QueueName[]): void {
  t.custom(VOID, [], {
    effect: Effect.Writes,
    synchronizes: true,
    select(s) {
      s.push(DRAIN, [], []).drains = queues;
    },
  });
}

export function fence(t: Translation, { scope }: Atomicity): void {
  drain(t, scope.startsWith('singlethread') || scope.startsWith('wavefront') ? [] : ['vector', 'store', 'lds']);
}

function atomic({ b }: Translation, address: Node, place: Place, operation: string, size: number, data: Node): Node {
  return b.node(
    Op.Atomic,
    size,
    [address, b.word(0), data],
    0,
    0,
    accessWith({ ...place, operation: `${operation}${32 * size}` }, 4 * size, place.alignment),
  );
}

/** An `atomicrmw`, a `cmpxchg`, or a load or store that is atomic. */
export function atomicAccess(t: Translation, instruction: Instruction, values: readonly Values[]): Values {
  const { opcode, operands, alignment, type, variant } = instruction;
  const atomicity = instruction.atomicity as Atomicity;
  const at = opcode === 'store' ? 1 : 0;
  const [address, plain] = placeOf(t, instruction, operands[at], values[at][0], alignment);
  const place = { ...plain, atomicity, isInvariant: false };
  const isOrdered = atomicity.ordering !== 'monotonic' && atomicity.ordering !== 'unordered';
  if (isOrdered) fence(t, atomicity);
  let result: Values = [];
  if (opcode === 'load') result = load(t, type, address, place);
  else if (opcode === 'store') store(t, operands[0].type, values[0], address, place);
  else {
    const [value] = values[1];
    const isWhole =
      storeSizeOf(operands[1].type) === 4 * value.size && value.size <= 2 && place.space !== AddressSpace.Private;
    if (!isWhole || (opcode === 'atomicrmw' && !NATIVE[variant]))
      throw t.error('this atomic operation is not supported');
    if (opcode === 'atomicrmw') result = [atomic(t, address, place, NATIVE[variant], value.size, value)];
    else {
      const old = atomic(t, address, place, 'cmpswap_b', value.size, t.b.tuple([values[2][0], value]));
      result = [old, t.b.eq(old, value)];
    }
  }
  if (isOrdered) fence(t, atomicity);
  return result;
}
