/** The scalar instructions that concern the wave itself: its hardware registers, messages, barriers and traps. */
import type { Operand } from '../../../isa/instruction.js';
import type { Definition } from '../../../isa/instruction-set.js';
import { HARDWARE_REGISTERS } from '../../../isa/symbols.js';
import { readRows } from '../../../isa/table.js';
import { Long } from '../../../semantics/lanes/long.js';
import { type Word, word } from '../../../semantics/lanes/word.js';
import { type ByOp, forAll } from '../../../semantics/operation.js';
import { fence } from '../../../wasm/instructions.js';
import { IMAGE_BASE, PRIVATE_APERTURE, SHARED_APERTURE } from '../../state/address-space.js';
import { Field } from '../../state/layout.js';
import { Fence } from '../../state/observer.js';
import { Fault, unsupported } from '../../state/plan.js';
import type { Wave } from '../../state/wave.js';
import { immediateOf, MODE_REGISTER, registerField, withField } from '../modes.js';
import type { Placed, Translation, Translator } from '../translation.js';

export const nothing: Translator = () => {};

/** Waves on one thread see each other's writes at once, so what remains of cache control is order among threads. */
const memoryFence: Translator = ({ writer }) => writer.run(fence());

const nameOfRegister = ({ isa }: Translation, id: number): string =>
  readRows(HARDWARE_REGISTERS, isa.processor)
    .find(({ code }) => code === id)
    ?.name.replace(/^HW_REG_(WAVE_)?/, '') ?? `${id}`;

const SCRATCH_BASE_HALVES: Readonly<Record<string, number>> = {
  FLAT_SCR_LO: Field.FlatScratch,
  FLAT_SCR_HI: Field.FlatScratch + 4,
  SCRATCH_BASE_LO: Field.FlatScratch,
  SCRATCH_BASE_HI: Field.FlatScratch + 4,
};

const isZero = (wave: Wave, mask: number): number =>
  Number(wave.get(mask) === 0 && (wave.plan.code.wavefrontSize === 32 || wave.get(mask + 4) === 0));

const none = () => 0;

/** Every work-group runs as if alone on the first compute unit, with nothing outstanding and in no cluster. */
const READABLE: Readonly<Record<string, (wave: Wave, vcc: number) => number>> = {
  STATUS: (wave, vcc) => (wave.get(Field.Scc) & 1) | (isZero(wave, Field.Exec) << 9) | (isZero(wave, vcc) << 10),
  HW_ID: ({ index }) => index,
  HW_ID1: ({ index }) => index,
  HW_ID2: none,
  XCC_ID: none,
  IB_STS: none,
  IB_STS2: none,
  SH_MEM_BASES: () => SHARED_APERTURE | (PRIVATE_APERTURE >>> 16),
  SHADER_CYCLES: ({ clock }) => clock & 0xfffff,
  SHADER_CYCLES_LO: ({ clock }) => clock,
  SHADER_CYCLES_HI: ({ clock }) => Math.floor(clock / 2 ** 32),
};

/** Writing these changes only timing, or flags that no handler will read. */
const IGNORED_WRITES = ['SCHED_MODE', 'TRAPSTS', 'EXCP_FLAG_USER', 'EXCP_FLAG_PRIV', 'TRAP_CTRL'];

function readRegister(translation: Translation, instruction: Placed, id: number): Word {
  if (id === MODE_REGISTER) return word(instruction.mode);
  const name = nameOfRegister(translation, id);
  if (name in SCRATCH_BASE_HALVES) return translation.load(SCRATCH_BASE_HALVES[name]);
  if (!(name in READABLE)) throw unsupported(`a read of the hardware register ${name}`);
  const { vcc } = translation;
  return translation.serve(instruction, (wave) => READABLE[name](wave, vcc));
}

const getRegister: Translator = (translation, instruction) => {
  const { id, offset, width } = registerField(instruction.uses[0]);
  const value = readRegister(translation, instruction, id).field(offset, width);
  translation.store([translation.offsetOf(instruction.defs[0]), [value]]);
};

/** A write to MODE is a step in control flow, since it chooses the translation that follows. */
const setRegister: Translator = (translation, { uses: [target, source] }) => {
  const field = registerField(target);
  const name = nameOfRegister(translation, field.id);
  if (field.id === MODE_REGISTER || IGNORED_WRITES.includes(name)) return;
  const offset = SCRATCH_BASE_HALVES[name];
  if (offset === undefined) throw unsupported(`a write to the hardware register ${name}`);
  translation.settle(source);
  translation.store([offset, [withField(translation.load(offset), field, translation.scalarWords(source, 1)[0])]]);
};

const readClock: Translator = (translation, instruction) => {
  const [result] = instruction.defs;
  const offset = translation.offsetOf(result);
  const isWide = result.kind === 'register' && result.size === 2;
  translation.serve(instruction, (wave) => {
    wave.set(offset, wave.clock);
    if (isWide) wave.set(offset + 4, Math.floor(wave.clock / 2 ** 32));
    return 0;
  });
};

enum Message {
  Interrupt = 1,
  /** Before gfx11 this is a message of geometry shaders. */
  DeallocateVgprs = 3,
  GetRealtime = 0x83,
}

const sendMessage: Translator = ({ isa }, { uses }) => {
  const id = immediateOf(uses[0]) & (isa.has('true16') ? 0xff : 0xf);
  if (id === Message.Interrupt || (id === Message.DeallocateVgprs && isa.has('true16'))) return;
  throw unsupported(`message ${id}, which is for graphics or the trap handler`);
};

const requestMessage: Translator = (translation, instruction) => {
  const id = immediateOf(instruction.uses[0]);
  if (id !== Message.GetRealtime) throw unsupported(`message ${id}, which is for the trap handler`);
  readClock(translation, instruction);
};

/** With no debugger attached, the runtime lets a wave go on after this trap. */
const DEBUG_TRAP = 3;

const trap: Translator = (_, { uses }) => {
  const id = immediateOf(uses[0]) & 0xff;
  if (id === DEBUG_TRAP) return;
  const fix = 'find what leads here: a failed assertion or a call of abort is the usual cause';
  throw new Fault({ rule: 'trap', message: `the wave raised trap ${id}`, fix });
};

const halt = (): never => {
  throw new Fault({ rule: 'hang', message: 'the wave halts, and no debugger will resume it', fix: 'remove the halt' });
};

const illegal: Translator = () => {
  const fix = 'end every path with s_endpgm';
  throw new Fault({ rule: 'illegal-instruction', message: 'the wave reached an instruction that may never run', fix });
};

/** M0 holds a named barrier's number and its count of members. A constant is the number alone. */
function onBarrier(act: (wave: Wave, id: number, members: number) => unknown, result?: 'scc' | 'sgpr'): Translator {
  return (translation, instruction) => {
    const [operand]: readonly (Operand | undefined)[] = instruction.uses;
    const { m0 } = translation;
    const value = translation.serve(instruction, (wave) => {
      const id = operand?.kind === 'constant' ? operand.value : wave.get(m0) & 31;
      const hasCount = operand?.kind !== 'constant' || instruction.definition.implicitReads.includes('m0');
      return Number(act(wave, id, hasCount ? (wave.get(m0) >> 16) & 127 : 0) ?? 0);
    });
    if (result === 'scc') translation.store([Field.Scc, [value.neg()]]);
    if (result === 'sgpr') translation.store([translation.offsetOf(instruction.defs[0]), [value]]);
  };
}

const setIndexing =
  (index: number | undefined, operands: number | undefined): Translator =>
  (translation, { uses }) => {
    for (const operand of uses) translation.settle(operand);
    const source = (at: number) => translation.scalarWords(uses[at], 1)[0];
    let m0 = translation.load(translation.m0);
    if (index !== undefined) m0 = withField(m0, { offset: 0, width: 8 }, source(index));
    if (operands !== undefined) m0 = withField(m0, { offset: 12, width: 4 }, source(operands));
    translation.store([translation.m0, [m0]]);
  };

/** These affect only timing, tracing or caches. The ones that set MODE do so as a step in control flow. */
const WITHOUT_EFFECT = `s_nop v_nop ds_nop v_pipeflush v_clrexcp s_clause s_delay_alu s_version s_wakeup s_wakeup_barrier
  s_setprio s_setprio_inc_wg s_incperflevel s_decperflevel s_ttracedata s_ttracedata_imm s_icache_inv
  s_set_inst_prefetch_distance s_waitcnt s_wait_alu s_wait_xcnt s_wait_asynccnt s_wait_tensorcnt s_wait_event
  s_atc_probe s_atc_probe_buffer s_dcache_discard s_dcache_discard_x2 s_prefetch_inst s_prefetch_inst_pc_rel
  s_prefetch_data s_prefetch_data_pc_rel s_buffer_prefetch_data flat_prefetch_b8 global_prefetch_b8
  s_round_mode s_denorm_mode s_set_gpr_idx_off s_setvskip s_set_vgpr_msb`;

const INVALIDATIONS = `s_dcache_inv s_dcache_inv_vol s_gl1_inv buffer_invl2 buffer_inv buffer_wbinvl1
  buffer_wbinvl1_vol buffer_wbinvl1_sc buffer_gl0_inv buffer_gl1_inv global_inv global_wbinv`.split(/\s+/);

export function fenceOf({ op, traits }: Definition): Fence {
  if (op === 's_waitcnt' || traits.has('waits')) return Fence.Wait;
  return INVALIDATIONS.includes(op) ? Fence.Invalidation : Fence.None;
}

const WRITE_BACKS = ['s_dcache_wb', 's_dcache_wb_vol', 'buffer_wbl2', 'global_wb'];

export const SYSTEM: ByOp<Translator> = {
  ...forAll(WITHOUT_EFFECT.split(/\s+/), (op) => ({ [op]: nothing })),
  ...forAll([...INVALIDATIONS, ...WRITE_BACKS], (op) => ({ [op]: memoryFence })),
  // This cache serves one work-group, whose waves share a thread.
  buffer_gl0_inv: nothing,
  s_get_pc_i64: (translation, { defs, end }) =>
    translation.store([translation.offsetOf(defs[0]), Long.of(IMAGE_BASE + end).words]),
  s_getreg_b32: getRegister,
  s_setreg_b32: setRegister,
  s_setreg_imm32_b32: setRegister,
  s_set_gpr_idx_on: setIndexing(0, 1),
  s_set_gpr_idx_idx: setIndexing(0, undefined),
  s_set_gpr_idx_mode: setIndexing(undefined, 0),
  s_memtime: readClock,
  s_memrealtime: readClock,
  s_get_shader_cycles_u64: readClock,
  s_get_waveid_in_workgroup: onBarrier(({ index }) => index, 'sgpr'),
  s_sendmsg: sendMessage,
  s_sendmsg_rtn_b32: requestMessage,
  s_sendmsg_rtn_b64: requestMessage,
  s_sendmsghalt: halt,
  s_sethalt: (_, { uses }) => (immediateOf(uses[0]) === 0 ? undefined : halt()),
  s_trap: trap,
  s_code_end: illegal,
  v_illegal: illegal,
  // A launch never gives a wave dynamic VGPRs, and without them the request fails.
  s_alloc_vgpr: (translation) => translation.store([Field.Scc, [word(0)]]),
  s_barrier_signal: onBarrier(({ barriers, index }, id, members) => barriers.signal(index, id, members)),
  s_barrier_signal_isfirst: onBarrier(({ barriers, index }, id, members) => barriers.signal(index, id, members), 'scc'),
  s_barrier_init: onBarrier(({ barriers }, id, members) => barriers.initialise(id, members)),
  s_barrier_join: onBarrier(({ barriers, index }, id) => barriers.join(index, id)),
  s_barrier_leave: onBarrier(({ barriers, index }) => barriers.leave(index), 'scc'),
  s_get_barrier_state: onBarrier(({ barriers }, id) => barriers.state(id), 'sgpr'),
};
