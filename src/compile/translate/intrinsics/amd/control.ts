/** Barriers, waits, messages, hardware registers, clocks and hints to the scheduler. */
import { type Op as IsaOp, register } from '../../../../isa/instruction.js';
import { bitsOf } from '../../../../llvm-ir/layout.js';
import type { ScalarType } from '../../../../llvm-ir/types.js';
import { type Builder, MissingOperation } from '../../../ir/builder.js';
import { type Behaviour, BOOL, Effect, type Node, VOID } from '../../../ir/node.js';
import { wordConstant } from '../../../machine/code.js';
import { DRAIN } from '../../../machine/operations.js';
import { ZERO } from '../../../select/selector.js';
import { prepareForBarrier } from '../../memory/fences.js';
import type { Translation } from '../../translation.js';
import { type Call, type Intrinsic, type Intrinsics, immediate } from '../intrinsic.js';
import { argument, field, firstLane, IN_ORDER, resultOf, rowOf, uniformArgument } from './operands.js';

const BARRIER = { effect: Effect.Writes, synchronizes: true } as const;
const BOUNDARY = { ...IN_ORDER, isBoundary: true } as const;
/** A wait makes memory that others have written visible, so loads stay on their side of it. */
const WAIT = { effect: Effect.Writes } as const;

const M0 = register('m0');
const WORKGROUP_BARRIER = -1;
const CLUSTER_BARRIER = -3;

/** It has no instruction, and only keeps others from moving. */
function mark(t: Translation, behaviour: Behaviour): [] {
  t.custom(VOID, [], { ...behaviour, select: (s) => behaviour.isBoundary && s.push(DRAIN, [], []) });
  return [];
}

const waitAt = (b: Builder, number: number): Node => b.machine({ op: 's_barrier_wait', ...BARRIER }, number & 0xffff);

function barrier({ t, b }: Call): [] {
  // The lanes of one wave are in step as it is.
  if (t.settings.maxGroupSize <= t.target.wavefrontSize) return mark(t, BARRIER);
  prepareForBarrier(t);
  if (b.has('s_barrier')) b.machine({ op: 's_barrier', ...BARRIER });
  else {
    b.machine({ op: 's_barrier_signal', ...BARRIER }, WORKGROUP_BARRIER);
    waitAt(b, WORKGROUP_BARRIER);
  }
  return [];
}

/** An instruction that names its barrier by a small constant, or else in M0. */
function onBarrier({ t, b }: Call, op: IsaOp, number: Node, size = VOID): Node {
  const { implicitReads } = rowOf(b, op);
  return t.custom(size, [number], {
    ...BARRIER,
    uniformity: 'uniform',
    select(s, node) {
      const [which] = node.args;
      const isInline = which.isConstant && which.imm >= -16 && which.imm < 32 && !implicitReads.includes('m0');
      if (!isInline) s.copy(M0, s.operand(which));
      // A work-group of one wave has no barrier, and the instruction then leaves SCC as it was.
      if (size === BOOL) s.emit('s_cmp_eq_u32', [], [ZERO, ZERO]);
      s.push(s.operation(op), size > 0 ? [s.result(node)] : [], [isInline ? s.operand(which) : M0]);
      if (size === BOOL) s.become(node, s.maskOp('s_cselect'), wordConstant(-1), ZERO);
    },
  });
}

/** A named barrier is a variable whose address has its number. A count of members goes in the upper half of M0. */
const onNamedBarrier = (signature: string, op: IsaOp): Intrinsic => [
  signature,
  (call) => {
    const { b, args, type } = call;
    const number = b.and(b.lshr(uniformArgument(call, 0), 4), 63);
    const control = args.length > 1 ? b.or(number, b.shl(b.and(uniformArgument(call, 1), 63), 16)) : number;
    return resultOf(call, onBarrier(call, op, control, type.kind === 'void' ? VOID : 1));
  },
];

/** One wave of each work-group arrives for all. */
function clusterBarrier(call: Call): [] {
  const { t, b } = call;
  if (!b.isa.has('gfx1250')) throw new MissingOperation(call.name);
  const isFirst = onBarrier(call, 's_barrier_signal_isfirst', b.word(WORKGROUP_BARRIER), BOOL);
  waitAt(b, WORKGROUP_BARRIER);
  t.when(isFirst, () => [onBarrier(call, 's_barrier_signal', b.word(CLUSTER_BARRIER))]);
  waitAt(b, CLUSTER_BARRIER);
  return [];
}

/** Its arguments are a constant for the instruction's field, if it has one, and then a value for M0. */
const scalar = (signature: string, op: IsaOp, behaviour: Behaviour = IN_ORDER): Intrinsic => [
  signature,
  (call) => {
    const { sources, implicitReads } = rowOf(call.b, op);
    const setsM0 = implicitReads.includes('m0');
    const args = sources.map(() => call.b.word(call.args.length > 0 ? immediate(call, 0) & 0xffff : 0));
    if (setsM0) args.push(uniformArgument(call, sources.length));
    return resultOf(call, call.b.machine({ op, setsM0, uniformity: 'uniform', ...behaviour }, ...args));
  },
];

function waitForCounts(call: Call): [] {
  const { b } = call;
  rowOf(b, 's_waitcnt');
  const word = Int32Array.of(immediate(call, 0));
  const counters = [...b.isa.formats.get('WAITCNT').fields.values()];
  const modifiers = Object.fromEntries(counters.map((counter) => [counter.name, counter.get(word)]));
  b.machine({ op: 's_waitcnt', modifiers, ...WAIT });
  return [];
}

function setRegister(call: Call): [] {
  const { t, b } = call;
  const [place, value] = [field(call, 0, 0xffff), argument(call, 1)];
  if (value.isConstant) b.machine({ op: 's_setreg_imm32_b32', ...BOUNDARY }, place, value);
  else b.machine({ op: 's_setreg_b32', ...BOUNDARY }, place, firstLane(t, value));
  return [];
}

function programCounter({ b }: Call): Node[] {
  const address = b.machine({ op: 's_get_pc_i64', ...IN_ORDER });
  const { major, minor } = b.isa.processor;
  // gfx12 gives the 48 bits of the address without their sign.
  return [major === 12 && minor === 0 ? b.tuple([b.extract(address, 0), b.clean(b.high(address), 16, true)]) : address];
}

const IGNORED = (): [] => [];

/** Those whose instructions have their names. */
const named = (signature: string, names: string, behaviour?: Behaviour): Intrinsics =>
  Object.fromEntries(names.split(' ').map((name) => [name, scalar(signature, name.replaceAll('.', '_'), behaviour)]));

export const controlIntrinsics = (): Intrinsics => ({
  's.barrier': ['void <-', barrier],
  'wave.barrier': ['void <-', ({ t }) => mark(t, BARRIER)],
  's.cluster.barrier': ['void <-', clusterBarrier],
  's.barrier.signal': ['void <- #i32', (call) => resultOf(call, onBarrier(call, 's_barrier_signal', call.args[0][0]))],
  's.barrier.signal.isfirst': [
    'i1 <- #i32',
    (call) => [onBarrier(call, 's_barrier_signal_isfirst', call.args[0][0], BOOL)],
  ],
  's.get.barrier.state': [
    'i32 <- i32',
    (call) => [onBarrier(call, 's_get_barrier_state', uniformArgument(call, 0), 1)],
  ],
  ...named('void <- #i16', 's.barrier.wait s.barrier.leave', BARRIER),
  's.barrier.init': onNamedBarrier('void <- p3 i32', 's_barrier_init'),
  's.barrier.signal.var': onNamedBarrier('void <- p3 i32', 's_barrier_signal'),
  's.barrier.join': onNamedBarrier('void <- p3', 's_barrier_join'),
  's.wakeup.barrier': onNamedBarrier('void <- p3', 's_wakeup_barrier'),
  's.get.named.barrier.state': onNamedBarrier('i32 <- p3', 's_get_barrier_state'),

  's.waitcnt': ['void <- #i32', waitForCounts],
  ...named(
    'void <- #i16',
    's.wait.loadcnt s.wait.storecnt s.wait.samplecnt s.wait.bvhcnt s.wait.expcnt s.wait.dscnt s.wait.kmcnt',
    WAIT,
  ),
  ...named('void <- #i16', 's.wait.asynccnt s.wait.tensorcnt s.monitor.sleep', WAIT),
  ...named('void <- #i32', 's.sleep s.sethalt', WAIT),
  's.sleep.var': [
    'void <- i32',
    (call) => resultOf(call, call.b.machine({ op: 's_sleep_var', ...WAIT }, uniformArgument(call, 0))),
  ],
  ...named('void <-', 's.dcache.inv s.dcache.inv.vol s.dcache.wb s.dcache.wb.vol', WAIT),
  ...named('void <-', 'buffer.wbinvl1 buffer.wbinvl1.vol buffer.wbinvl1.sc', WAIT),

  ...named('void <- #i32 i32', 's.sendmsg s.sendmsghalt', WAIT),
  's.sendmsg.rtn': [
    'i32 <- #i32 | i64 <- #i32',
    (call) => [
      call.b.machine({ op: `s_sendmsg_rtn_b${bitsOf(call.type as ScalarType)}`, ...IN_ORDER }, field(call, 0, 255)),
    ],
  ],
  ...named('void <- #i16', 's.nop s.ttracedata.imm'),
  ...named('void <- #i32', 's.incperflevel s.decperflevel'),
  ...named('void <- i32', 's.ttracedata'),
  ...named('i64 <-', 's.memtime s.memrealtime'),
  ...named('i32 <-', 's.get.waveid.in.workgroup'),
  's.getreg': scalar('i32 <- #i32', 's_getreg_b32'),
  's.setreg': ['void <- #i32 i32', setRegister],
  's.getpc': ['i64 <-', programCounter],
  endpgm: scalar('void <-', 's_endpgm', { ...WAIT, isBoundary: true }),

  ...named('void <- #i16', 's.setprio s.setprio.inc.wg', BOUNDARY),
  // Its mask names what may cross it. Nothing has to.
  'sched.barrier': ['void <- #i32', ({ t }) => mark(t, BOUNDARY)],
  'sched.group.barrier': ['void <- #i32 #i32 #i32', IGNORED],
  'iglp.opt': ['void <- #i32', IGNORED],
  unreachable: ['void <-', IGNORED],
});
