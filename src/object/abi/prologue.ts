/** The instructions that turn what the hardware preloads into what a kernel's body can use. */
import { alignUp } from '../../core/numbers.js';
import {
  constant,
  type Instruction,
  instruction,
  type Operand,
  type Register,
  register,
} from '../../isa/instruction.js';
import { resourcesOf } from '../../target/resources.js';
import type { Target } from '../../target/target.js';
import type { Preload, Registers } from '../headers/preloaded-registers.js';
import { isMergedShader } from './preloads.js';
import { type CallingConvention, isHsaOrMesaKernel } from './request.js';

export interface ScratchSetup {
  /**
   * Where the resource for buffer instructions comes from: SGPRs that hold it from the start, the relocations
   * SCRATCH_RSRC_DWORD0 and 1, Mesa's pointer, or PAL's global information table.
   */
  readonly buffer: 'none' | 'private_segment_buffer' | 'relocations' | 'implicit_buffer_ptr' | 'global_table';
  /** FLAT_SCRATCH gets an offset and a size, or an address, from the prologue; or the hardware sets it. */
  readonly flat: 'none' | 'offset' | 'absolute' | 'architected';
}

export function scratchSetup(target: Target, convention: CallingConvention): ScratchSetup {
  const { processor, triple } = target;
  if (resourcesOf(processor).architectedFlatScratch) return { buffer: 'none', flat: 'architected' };
  if (isHsaOrMesaKernel(target, convention)) {
    const flat = processor.major >= 9 ? 'absolute' : processor.major >= 7 ? 'offset' : 'none';
    return { buffer: 'private_segment_buffer', flat };
  }
  if (triple.os === 'mesa3d') return { buffer: 'implicit_buffer_ptr', flat: 'none' };
  return { buffer: triple.os === 'amdpal' ? 'global_table' : 'relocations', flat: 'none' };
}

/** The bit of a buffer resource's last word that tells a swizzle of 64 lanes from one of 32. */
const STRIDE_64_BIT = 21;

/** The last word of a scratch resource: each lane's ID is added to the index, at the stride of a wave. */
function resourceFlags({ processor: { major }, wavefrontSize }: Target): number {
  const swizzle = (1 << 23) | (1 << 22) | (Number(wavefrontSize === 64) << STRIDE_64_BIT);
  const elementSize4 = 1 << 19;
  // In gfx8 and gfx9 the bits of the format extend the stride of such a buffer, so they stay 0.
  if (major >= 10) return swizzle | 0x31016000;
  return swizzle | (major <= 8 ? elementSize4 : 0) | (major <= 7 ? 0xf000 : 0);
}

/** The preloads that only the prologue needs. */
const USED_UP = ['private_segment_buffer', 'flat_scratch_init', 'scratch_wave_offset'];

const part = ({ file, first }: Registers, index: number, count = 1): Register => register(file, first + index, count);
const whole = (registers: Registers): Register => part(registers, 0, registers.count);

const FLAT_SCRATCH = [register('flat_scratch', 0), register('flat_scratch', 1)];
/** The immediates of `s_setreg_b32` for all 32 bits of HW_REG_FLAT_SCR_LO and HW_REG_FLAT_SCR_HI. */
const FLAT_SCRATCH_HWREGS = [20, 21].map((id) => constant((31 << 11) | id));
/** It writes bit 25 of MODE. */
const SET_REPLAY_MODE = instruction('s_setreg_imm32_b32', [], [constant((25 << 6) | 1), constant(1)]);
const WAIT_FOR_SCALAR_LOADS = instruction('s_waitcnt', [], [], { lgkmcnt: 0 });

export class Prologue {
  readonly instructions: Instruction[] = [];
  /** Where each input is afterwards, alone in its registers. */
  readonly registers: Record<string, Registers>;
  readonly firstFree = { s: 0, v: 0, ttmp: 0 };

  constructor(
    private readonly target: Target,
    private readonly convention: CallingConvention,
    private readonly preloads: readonly Preload[],
  ) {
    const named = preloads.filter(({ name }) => !USED_UP.includes(name));
    this.registers = Object.fromEntries(named.map(({ name, file, first, count }) => [name, { file, first, count }]));
    for (const { file, first, count } of preloads) this.firstFree[file] = Math.max(this.firstFree[file], first + count);
  }

  setUpScratch({ buffer, flat }: ScratchSetup): void {
    if (buffer === 'none') return;
    const waveOffset = whole(this.preload('scratch_wave_offset'));
    if (flat !== 'none') this.setFlatScratch(this.preload('flat_scratch_init'), waveOffset, flat);
    const resource = buffer === 'private_segment_buffer' ? this.preload(buffer) : this.allocate('s', 4);
    if (buffer === 'global_table') this.loadFromGlobalTable(resource);
    else if (buffer !== 'private_segment_buffer') this.buildResource(resource, buffer);
    this.add64(resource, waveOffset);
    this.registers.scratch_buffer = { file: 's', first: resource.first, count: 4 };
  }

  /** gfx1250 must be told to replay accesses after a page fault in several groups, as compiled code expects. */
  setUpReplay(): void {
    if (this.target.processor.features.has('gfx1250')) this.instructions.push(SET_REPLAY_MODE);
  }

  /** Up to gfx8, LDS addresses are checked against M0. */
  setUpLds(): void {
    if (this.target.processor.major <= 8) this.emit('s_mov_b32', register('m0'), -1);
  }

  /** Gives each packed ID a register of its own. The work-item's x stays in v0, so it is cleaned last. */
  unpackIds(): void {
    const packed = this.preloads.filter(({ bits }) => bits);
    const isLast = ({ name }: Preload) => name === 'workitem_id_x';
    for (const preload of [...packed.filter((each) => !isLast(each)), ...packed.filter(isLast)]) {
      const { name, file, bits: { shift, width } = { shift: 0, width: 32 } } = preload;
      if (!isLast(preload)) this.registers[name] = this.allocate(file === 'v' ? 'v' : 's', 1);
      const own = whole(this.registers[name]);
      if (file === 'v') this.emit('v_bfe_u32', own, whole(preload), shift, width);
      else this.emit('s_bfe_u32', own, whole(preload), (width << 16) | shift);
    }
  }

  private setFlatScratch(init: Registers, waveOffset: Register, flat: ScratchSetup['flat']): void {
    const [low, high] = [part(init, 0), part(init, 1)];
    if (flat === 'offset') {
      this.emit('s_mov_b32', FLAT_SCRATCH[0], high);
      this.emit('s_add_co_u32', low, low, waveOffset);
      this.emit('s_lshr_b32', FLAT_SCRATCH[1], low, 8);
    } else if (this.target.processor.major === 9) {
      this.emit('s_add_co_u32', FLAT_SCRATCH[0], low, waveOffset);
      this.emit('s_add_co_ci_u32', FLAT_SCRATCH[1], high, 0);
    } else {
      this.add64(init, waveOffset);
      for (const [i, hwreg] of FLAT_SCRATCH_HWREGS.entries()) {
        this.instructions.push(instruction('s_setreg_b32', [], [hwreg, part(init, i)]));
      }
    }
  }

  private buildResource(resource: Registers, from: 'relocations' | 'implicit_buffer_ptr'): void {
    if (from === 'relocations') {
      for (const word of [0, 1]) {
        this.emit('s_mov_b32', part(resource, word), { kind: 'symbol', name: `SCRATCH_RSRC_DWORD${word}` });
      }
    } else if (this.convention === 'cs') {
      // A compute shader is given the address itself, and the other stages a pointer to it.
      this.emit('s_mov_b64', part(resource, 0, 2), whole(this.preload(from)));
    } else this.load('s_load_b64', part(resource, 0, 2), whole(this.preload(from)), 0);
    this.emit('s_mov_b32', part(resource, 2), -1);
    this.emit('s_mov_b32', part(resource, 3), resourceFlags(this.target));
  }

  /** PAL passes the low half of the table's address. The high half is that of the code. */
  private loadFromGlobalTable(resource: Registers): void {
    const { target, convention } = this;
    const address = part(resource, 0, 2);
    this.emit('s_get_pc_i64', address);
    this.emit('s_mov_b32', part(resource, 0), register('s', isMergedShader(target, convention) ? 8 : 0));
    this.load('s_load_b128', whole(resource), address, convention === 'cs' ? 16 : 0);
    if (target.wavefrontSize === 32) this.emit('s_bitset0_b32', part(resource, 3), STRIDE_64_BIT);
  }

  private load(op: string, result: Register, base: Register, bytes: number): void {
    this.instructions.push(instruction(op, [result], [base, constant(bytes)]), WAIT_FOR_SCALAR_LOADS);
  }

  private add64(pair: Registers, addend: Register): void {
    const [low, high] = [part(pair, 0), part(pair, 1)];
    this.emit('s_add_co_u32', low, low, addend);
    this.emit('s_add_co_ci_u32', high, high, 0);
  }

  private allocate(file: 's' | 'v', count: number): Registers {
    // A merged shader's own SGPRs, and the table's address in s8, are there whether it declares them or not.
    const reserved = file === 's' && isMergedShader(this.target, this.convention) ? 9 : 0;
    const first = alignUp(Math.max(this.firstFree[file], reserved), count);
    this.firstFree[file] = first + count;
    return { file, first, count };
  }

  private preload(name: string): Preload {
    return this.preloads.find((preload) => preload.name === name) as Preload;
  }

  private emit(op: string, result: Register, ...sources: (Operand | number)[]): void {
    const uses = sources.map((source) => (typeof source === 'number' ? constant(source) : source));
    this.instructions.push(instruction(op, [result], uses));
  }
}
