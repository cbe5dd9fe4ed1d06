/** Traps, clocks, the floating-point environment and named registers. */
import { readable } from '../../../../core/text/text.js';
import { constant, type Op as IsaOp, type Register, register } from '../../../../isa/instruction.js';
import type { Builder, Operand } from '../../../ir/builder.js';
import { Effect, type Node, Op, VOID } from '../../../ir/node.js';
import { Mark } from '../../../machine/code.js';
import { implicitPointer, loadConstant, packetPointer } from '../../inputs.js';
import type { Translation } from '../../translation.js';
import type { Values } from '../../values.js';
import type { Call, Intrinsic, Intrinsics } from '../intrinsic.js';
import { refuse, requireTypes, widthOf } from './elements.js';

const IN_ORDER = { effect: Effect.Writes, leavesMemory: true, uniformity: 'uniform' } as const;

const inOrder = (b: Builder, op: IsaOp, ...args: Operand[]): Node => b.machine({ op, ...IN_ORDER }, ...args);

enum Trap {
  Abort = 2,
  Debug = 3,
}

enum Message {
  Interrupt = 1,
  GetDoorbell = 0x80,
  GetRealtime = 0x83,
}

/** Among the hidden arguments, from code object V5 on. */
const QUEUE_POINTER_OFFSET = 200;

/** The handler finds the queue by its doorbell from gfx9 and code object V4 on. Otherwise it wants it in s[0:1]. */
function trapWithQueue(t: Translation): void {
  const queue =
    t.target.codeObjectVersion >= 5
      ? loadConstant(t, implicitPointer(t), QUEUE_POINTER_OFFSET, 8)
      : packetPointer(t, 'queue_ptr');
  t.custom(VOID, [queue], {
    ...IN_ORDER,
    select(s, { args }) {
      const home = register('s', 0, 2);
      s.copy(home, s.operand(args[0]));
      s.push(s.operation('s_trap'), [], [constant(Trap.Abort), home]).marks |= Mark.Kept;
    },
  });
}

/** A wave of gfx11.0 may run with the handler's privilege, and then ignores the trap. So it aborts its queue itself. */
function abortQueue(b: Builder): void {
  const [DOORBELL_ID, WAVE_ABORT, FATAL_HALT] = [0x3ff, 0x400, 5];
  const event = b.or(b.and(inOrder(b, 's_sendmsg_rtn_b32', Message.GetDoorbell), DOORBELL_ID), WAVE_ABORT);
  b.machine({ op: 's_sendmsg', ...IN_ORDER, setsM0: true }, Message.Interrupt, event);
  inOrder(b, 's_sethalt', FATAL_HALT);
}

/** Only amdhsa installs a handler. Elsewhere the wave just ends. */
export function trap({ t, b }: Pick<Call, 't' | 'b'>): Values {
  const { triple, processor, codeObjectVersion } = t.target;
  if (triple.os !== 'amdhsa') inOrder(b, 's_endpgm', 0);
  else if (processor.major < 9 || codeObjectVersion < 4) trapWithQueue(t);
  else {
    inOrder(b, 's_trap', Trap.Abort);
    if (processor.major === 11 && processor.minor === 0) abortQueue(b);
  }
  return [];
}

function debugTrap({ t, b }: Call): Values {
  if (t.target.triple.os === 'amdhsa') b.machine({ op: 's_trap', ...IN_ORDER, isBoundary: true }, Trap.Debug);
  return [];
}

enum HardwareRegister {
  Mode = 1,
  TrapStatus = 3,
  /** gfx12 has the exception flags here, and no TRAPSTS. */
  ExceptionFlags = 18,
  Cycles = 29,
  CyclesHigh = 30,
}

/** The operand that names the low bits of a hardware register. */
const lowBitsOf = (id: HardwareRegister, width: number): number => id | ((width - 1) << 11);

const getField = (b: Builder, id: HardwareRegister, width = 32): Node =>
  b.bounded(inOrder(b, 's_getreg_b32', lowBitsOf(id, width)), 2 ** width - 1);

/** Where lanes differ, the first active one decides. */
function setField(b: Builder, id: HardwareRegister, width: number, value: Node): void {
  const source = value.isConstant
    ? value
    : b.machine({ op: 'v_readfirstlane_b32', effect: Effect.Convergent, uniformity: 'uniform' }, value);
  const op = value.isConstant ? 's_setreg_imm32_b32' : 's_setreg_b32';
  b.machine({ op, ...IN_ORDER, isBoundary: true }, lowBitsOf(id, width), source);
}

function cycles({ b }: Call): Values {
  const op = ['s_memtime', 's_get_shader_cycles_u64'].find((each) => b.has(each));
  if (op) return [inOrder(b, op)];
  if (b.isa.processor.major < 12) return [b.extend(getField(b, HardwareRegister.Cycles, 20))];
  const [before, low, after] = [HardwareRegister.CyclesHigh, HardwareRegister.Cycles, HardwareRegister.CyclesHigh].map(
    (id) => getField(b, id),
  );
  // If the low word wrapped between the reads, it was zero at some time among them.
  return [b.tuple([b.select(b.eq(before, after), low, 0), after])];
}

/** It is zero on a GPU that has no such clock. */
function steadyTime({ b }: Call): Values {
  if (b.has('s_memrealtime')) return [inOrder(b, 's_memrealtime')];
  return [b.has('s_sendmsg_rtn_b64') ? inOrder(b, 's_sendmsg_rtn_b64', Message.GetRealtime) : b.integer(0, 2)];
}

/** By the low four bits of MODE, the value of `FLT_ROUNDS`. Those from 8 up have singles round apart from the rest. */
const ROUNDINGS = [1, 11, 14, 17, 8, 2, 15, 18, 9, 12, 3, 19, 10, 13, 16, 0];
/** The values from 4 to 7 are not used, so the rest fit in four bits. */
const UNUSED_ROUNDINGS = 4;
const packedRoundings = (): number[] => ROUNDINGS.map((value) => (value < 4 ? value : value - UNUSED_ROUNDINGS));

function lookUpNibble(b: Builder, table: readonly number[], index: Node): Node {
  const bits = table.reduceRight((all, nibble) => (all << 4n) | BigInt(nibble), 0n);
  return b.and(b.low(b.lshr(b.integer(bits, 2), b.shl(index, 2))), 15);
}

function getRounding({ b }: Call): Values {
  const packed = lookUpNibble(b, packedRoundings(), getField(b, HardwareRegister.Mode, 4));
  return [b.select(b.lt(packed, 4), packed, b.add(packed, UNUSED_ROUNDINGS))];
}

function setRounding({ b, args: [[value]] }: Call): Values {
  const modes = ROUNDINGS.map((_, packed) => packedRoundings().indexOf(packed));
  setField(
    b,
    HardwareRegister.Mode,
    4,
    lookUpNibble(b, modes, b.binary(Op.UMin, value, b.sub(value, UNUSED_ROUNDINGS))),
  );
  return [];
}

/** The two words of the environment: the modes, and the exceptions that have been raised. */
const environmentOf = (b: Builder): [id: HardwareRegister, width: number][] => [
  [HardwareRegister.Mode, 23],
  [b.isa.processor.major < 12 ? HardwareRegister.TrapStatus : HardwareRegister.ExceptionFlags, 5],
];

function setEnvironment({ b, args: [[value]] }: Call): Values {
  for (const [i, [id, width]] of environmentOf(b).entries()) setField(b, id, width, b.extract(value, i));
  return [];
}

/** The ten bits of rounding and denormal modes, the mask of exceptions, and from gfx9 on FP16_OVFL. */
function getModes({ b }: Call): Values {
  return [b.and(getField(b, HardwareRegister.Mode, 24), b.isa.processor.major < 9 ? 0x7f3ff : 0x87f3ff)];
}

function namedRegister({ isa }: Translation, name: string): Register | undefined {
  if (name === 'm0') return register('m0');
  const [, file, half] = /^(exec|flat_scratch)(?:_(lo|hi))?$/.exec(name) ?? [];
  if (file !== 'exec' && !(file === 'flat_scratch' && isa.has('flat-scratch-sgprs'))) return undefined;
  return register(file, half === 'hi' ? 1 : 0, half ? 1 : 2);
}

function readRegister(call: Call): Values {
  const { t, type, instruction } = call;
  const operand = instruction.operands[1];
  const [name] = operand.kind === 'metadata' && Array.isArray(operand.metadata) ? operand.metadata : [];
  requireTypes(call, typeof name === 'string', 'the name of a register');
  const source = namedRegister(t, name);
  if (!source) return refuse(call, `for the register '${readable(name)}' on ${t.target.processor.name}`);
  requireTypes(call, type.kind === 'integer' && widthOf(type) === 32 * source.size, 'the type of its register');
  return [
    t.custom(source.size, [], {
      ...IN_ORDER,
      select: (s, node) => s.become(node, `s_mov_b${32 * source.size}`, source),
    }),
  ];
}

const READ_REGISTER: Intrinsic = ['I <- metadata', readRegister];

export const SYSTEM_INTRINSICS: Intrinsics = {
  trap: ['void <-', trap],
  ubsantrap: ['void <- #i8', trap],
  debugtrap: ['void <-', debugTrap],
  readcyclecounter: ['i64 <-', cycles],
  readsteadycounter: ['i64 <-', steadyTime],
  'get.rounding': ['i32 <-', getRounding],
  'flt.rounds': ['i32 <-', getRounding],
  'set.rounding': ['void <- i32', setRounding],
  'get.fpenv': ['i64 <-', ({ b }) => [b.tuple(environmentOf(b).map(([id, width]) => getField(b, id, width)))]],
  'set.fpenv': ['void <- i64', setEnvironment],
  'get.fpmode': ['i32 <-', getModes],
  read_register: READ_REGISTER,
  read_volatile_register: READ_REGISTER,
};
