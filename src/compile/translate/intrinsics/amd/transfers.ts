/** Accesses that IR has no instruction for: copies to and from LDS, loads that transpose, prefetches and counters. */
import { type Op as IsaOp, type Modifiers, OFF, register } from '../../../../isa/instruction.js';
import { expandNames } from '../../../../isa/table.js';
import { storeSizeOf } from '../../../../llvm-ir/layout.js';
import { type Atomicity, Flag } from '../../../../llvm-ir/module.js';
import { AddressSpace, formatType, type PointerType } from '../../../../llvm-ir/types.js';
import { MissingOperation } from '../../../ir/builder.js';
import { Effect, type Machine, type Node, VOID } from '../../../ir/node.js';
import { isIn } from '../../../machine/code.js';
import { offsetRange } from '../../../prepare/memory/access-rules.js';
import { splitSum } from '../../../prepare/memory/offsets.js';
import { ZERO } from '../../../select/selector.js';
import { accessAt } from '../../buffers/pointers.js';
import { load, store } from '../../memory/accesses.js';
import { keptInOrder } from '../../memory/fences.js';
import type { Values } from '../../values.js';
import { type Call, type Intrinsic, type Intrinsics, immediate } from '../intrinsic.js';
import { loadBufferToLds } from './buffers.js';
import {
  argument,
  field,
  firstLane,
  IN_ORDER,
  ldsLoad,
  policyOf,
  resultOf,
  rowOf,
  uniformArgument,
} from './operands.js';

const WRITES = { effect: Effect.Writes, uniformity: 'divergent' } as const;
const READS = { effect: Effect.Reads, uniformity: 'divergent' } as const;

const spaceOf = ({ types }: Call): AddressSpace => (types[0] as PointerType).space;

function fitsOffset(call: Call, offset: number): boolean {
  const { least, count } = offsetRange(call.t.target, { space: spaceOf(call) });
  return offset >= least && offset < least + count;
}

/** The first argument, less a constant term that the instruction has room for. */
function addressOf(call: Call): [address: Node, offset: number] {
  const pointer = argument(call, 0);
  const [rest, offset] = spaceOf(call) === AddressSpace.Flat ? [pointer, 0] : splitSum(call.b, pointer, Flag.None, 4);
  return fitsOffset(call, offset) ? [rest, offset] : [pointer, 0];
}

/** The addresses in memory and in LDS, and the constant at `at` that the instruction adds to both. */
function bothAddresses(call: Call, lds: Node, at: number): [memory: Node, lds: Node, offset: number] {
  const [memory, offset] = [argument(call, 0), immediate(call, at) | 0];
  return fitsOffset(call, offset) ? [memory, lds, offset] : [call.b.add(memory, offset), call.b.add(lds, offset), 0];
}

function loadToLds(call: Call): Values {
  const { t, b } = call;
  if (spaceOf(call) === AddressSpace.BufferPointer)
    return loadBufferToLds(call, { ...accessAt(b, argument(call, 0)), policy: immediate(call, 4) }, immediate(call, 3));
  const definition = ldsLoad(call, 'global', 2);
  const [memory, lds, offset] = bothAddresses(call, uniformArgument(call, 1), 3);
  const modifiers = { ...policyOf(b, definition, immediate(call, 4)), offset, lds: 1 };
  t.custom(VOID, [memory, lds], {
    ...WRITES,
    select(s, { args }) {
      const address = isIn('s', s.operand(args[0]))
        ? [s.inFile('v', ZERO, 1), s.operandIn('s', args[0])]
        : [s.operandIn('v', args[0]), OFF];
      s.copy(register('m0'), s.operand(args[1]));
      s.push(s.operation(definition.op), [], address, modifiers);
    },
  });
  return [];
}

/** A mask of the work-groups in the cluster that ask for the same data comes last. */
const copyAsync = (op: IsaOp): Intrinsic => [
  `void <- p1 p3 #i32 #i32${op.startsWith('cluster') ? ' i32' : ''}`,
  (call) => {
    const { b } = call;
    const definition = rowOf(b, op);
    const [memory, lds, offset] = bothAddresses(call, argument(call, 1), 2);
    const modifiers = { ...policyOf(b, definition, immediate(call, 3)), offset };
    const mask = definition.traits.has('cluster') ? [uniformArgument(call, 4)] : [];
    const addresses = definition.traits.has('store') ? [memory, lds] : [lds, memory];
    b.machine({ op, modifiers, setsM0: mask.length > 0, ...WRITES }, ...addresses, b.off, ...mask);
    return [];
  },
];

/** An access whose address is the first argument. Any others are its cache policy, and then the value of M0. */
const access = (signature: string, op: IsaOp, behaviour: Omit<Machine, 'op'>): Intrinsic => [
  signature,
  (call) => {
    const { t, b, type, args } = call;
    const definition = rowOf(b, op);
    const size = definition.results[0]?.size;
    if (size && storeSizeOf(type) !== 4 * size)
      throw t.error(
        `@llvm.${call.name} gives ${32 * size} bits in wave${b.isa.wavefrontSize}, so not ${formatType(type)}`,
      );
    const [address, offset] = addressOf(call);
    const modifiers: Modifiers = { ...(args.length > 1 && policyOf(b, definition, immediate(call, 1))), offset };
    const rest = [
      ...(definition.encoding === 'DS' ? [] : [b.off]),
      ...(args.length > 2 ? [uniformArgument(call, 2)] : []),
    ];
    return resultOf(call, b.machine({ op, modifiers, setsM0: args.length > 2, ...behaviour }, address, ...rest));
  },
];

const copyTensor = (op: IsaOp, groups: string): Intrinsic => [
  `void <- ${groups} #i32`,
  (call) => {
    const { b, args } = call;
    const modifiers = policyOf(b, rowOf(b, op), immediate(call, args.length - 1));
    b.machine({ op, modifiers, ...WRITES }, ...args.slice(0, -1).map((_, at) => uniformArgument(call, at)));
    return [];
  },
];

const count = (op: IsaOp): Intrinsic => [
  'i32 <- p3 #i1',
  (call) => [call.b.machine({ op, setsM0: true, ...WRITES, uniformity: 'uniform' }, uniformArgument(call, 0))],
];

/** The last argument is how many lines to fetch, less one. */
function prefetchScalars(call: Call, op: IsaOp, offset: number): Values {
  const { t, b, args } = call;
  const base = uniformArgument(call, 0);
  const length = firstLane(t, args[args.length - 1][0]);
  b.machine({ op, ...IN_ORDER }, base, offset, length, 0);
  return [];
}

/** By C's numbers for them. */
const ORDERINGS = ['monotonic', 'acquire', 'acquire', 'release', 'acq_rel', 'seq_cst'] as const;

/** The lanes together reach one line of the cache at once, so an access may be wider than other atomics. */
const cooperative = (type: string, verb: 'load' | 'store'): Intrinsic => [
  verb === 'load' ? `${type} <- P #i32 *` : `void <- P ${type} #i32 *`,
  (call) => {
    const { t, b, args, types, instruction, name } = call;
    if (!b.isa.has('gfx1250')) throw new MissingOperation(name);
    const last = instruction.operands[args.length];
    const [scope] = last.kind === 'metadata' && Array.isArray(last.metadata) ? last.metadata : [];
    const space = spaceOf(call);
    if (typeof scope !== 'string' || (space !== AddressSpace.Flat && space !== AddressSpace.Global))
      throw t.error(`@llvm.${name} needs a flat or global pointer, and the name of a scope`);
    const atomicity = { ordering: ORDERINGS[field(call, args.length - 2, 5)], scope } as Atomicity;
    const place = { space, alignment: storeSizeOf(verb === 'load' ? call.type : types[1]), atomicity };
    return keptInOrder(t, atomicity, () => {
      if (verb === 'load') return load(t, call.type, args[0][0], place);
      store(t, types[1], args[1], args[0][0], place);
      return [];
    });
  },
];

const opOf = (name: string): IsaOp => name.replaceAll('.', '_');

const each = (names: string, make: (name: string) => Intrinsic): Intrinsics =>
  Object.fromEntries(expandNames(names).map((name) => [name, make(name)]));

export const transferIntrinsics = (): Intrinsics => ({
  'global.load.lds': ['void <- p1 p3 #i32 #i32 #i32', loadToLds],
  'load.to.lds': ['void <- p1 p3 #i32 #i32 #i32 | void <- p7 p3 #i32 #i32 #i32', loadToLds],
  ...each('{global.load.async.to,global.store.async.from,cluster.load.async.to}.lds.{b8,b32,b64,b128}', (name) =>
    copyAsync(opOf(name)),
  ),
  ...each('tensor.{load.to,store.from}.lds', (name) => copyTensor(opOf(name), 'v4i32 v8i32 v4i32 v4i32')),
  ...each('tensor.{load.to,store.from}.lds.d2', (name) => copyTensor(opOf(name.slice(0, -3)), 'v4i32 v8i32')),

  ...each('ds.read.{tr4.b64,tr6.b96,tr8.b64,tr16.b64}', (name) =>
    access('T <- p3', name.replace(/ds.read.tr(\d+).(\w+)/, 'ds_read_$2_tr_b$1'), READS),
  ),
  ...each('ds.load.{tr4.b64,tr6.b96,tr8.b64,tr16.b128}', (name) => access('T <- p3', opOf(name), READS)),
  ...each('global.load.{tr4.b64,tr6.b96}', (name) => access('T <- p1', opOf(name), READS)),
  'global.load.tr.b64': access('T <- p1', 'global_load_tr8_b64', READS),
  'global.load.tr.b128': access('T <- p1', 'global_load_tr16_b128', READS),
  ...each('cluster.load.{b32,b64,b128}', (name) => access('T <- p1 #i32 i32', opOf(name), WRITES)),
  ...each('global.load.monitor.{b32,b64,b128}', (name) => access('T <- p1 #i32', opOf(name), WRITES)),
  ...each('flat.load.monitor.{b32,b64,b128}', (name) => access('T <- p0 #i32', opOf(name), WRITES)),
  ...Object.fromEntries(
    Object.entries({ '32x4B': 'i32', '16x8B': 'v2i32', '8x16B': 'v4i32' }).flatMap(([shape, type]) =>
      (['load', 'store'] as const).map((verb) => [`cooperative.atomic.${verb}.${shape}`, cooperative(type, verb)]),
    ),
  ),

  'global.prefetch': access('void <- p1 #i32', 'global_prefetch_b8', IN_ORDER),
  'flat.prefetch': access('void <- p0 #i32', 'flat_prefetch_b8', IN_ORDER),
  's.prefetch.data': [
    'void <- p0 i32 | void <- p1 i32 | void <- p4 i32',
    (call) => prefetchScalars(call, 's_prefetch_data', 0),
  ],
  's.buffer.prefetch.data': [
    'void <- p8 #i32 i32',
    (call) => prefetchScalars(call, 's_buffer_prefetch_data', field(call, 1, 2 ** 23 - 1)),
  ],

  'ds.append': count('ds_append'),
  'ds.consume': count('ds_consume'),
  'ds.atomic.async.barrier.arrive.b64': access('void <- p3', 'ds_atomic_async_barrier_arrive_b64', WRITES),
  'ds.atomic.barrier.arrive.rtn.b64': [
    'i64 <- p3 i64',
    ({ b, args }) => [b.machine({ op: 'ds_atomic_barrier_arrive_rtn_b64', ...WRITES }, args[0][0], args[1][0])],
  ],
});
