/** The instructions that turn what the hardware preloads into what a kernel's body can use. */
import { alignUp } from '../../core/align.js';
import { resourcesOf } from '../../target/resources.js';
import type { Target } from '../../target/target.js';
import { formatRegisters, type Preload, type Registers } from '../headers/preloaded-registers.js';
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

const part = (of: Registers, index: number, count = 1): string =>
  formatRegisters({ file: of.file, first: of.first + index, count });

export class Prologue {
  readonly instructions: string[] = [];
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
    const waveOffset = formatRegisters(this.preload('scratch_wave_offset'));
    if (flat !== 'none') this.setFlatScratch(this.preload('flat_scratch_init'), waveOffset, flat);
    const resource = buffer === 'private_segment_buffer' ? this.preload(buffer) : this.allocate('s', 4);
    if (buffer === 'global_table') this.loadFromGlobalTable(resource);
    else if (buffer !== 'private_segment_buffer') this.buildResource(resource, buffer);
    this.add64(resource, waveOffset);
    this.registers.scratch_buffer = { file: 's', first: resource.first, count: 4 };
  }

  /** Up to gfx8, LDS addresses are checked against M0. */
  setUpLds(): void {
    if (this.target.processor.major <= 8) this.emit('s_mov_b32 m0, -1');
  }

  /** Gives each packed ID a register of its own. The work-item's x stays in v0, so it is cleaned last. */
  unpackIds(): void {
    const last: string[] = [];
    for (const preload of this.preloads) {
      const { name, file, bits } = preload;
      if (!bits) continue;
      const packed = formatRegisters(preload);
      if (name === 'workitem_id_x') {
        last.push(`v_bfe_u32 ${packed}, ${packed}, 0, ${bits.width}`);
        continue;
      }
      this.registers[name] = this.allocate(file === 'v' ? 'v' : 's', 1);
      const own = formatRegisters(this.registers[name]);
      if (file === 'v') this.emit(`v_bfe_u32 ${own}, ${packed}, ${bits.shift}, ${bits.width}`);
      else this.emit(`s_bfe_u32 ${own}, ${packed}, 0x${((bits.width << 16) | bits.shift).toString(16)}`);
    }
    this.emit(...last);
  }

  private setFlatScratch(init: Registers, waveOffset: string, flat: ScratchSetup['flat']): void {
    const [low, high] = [part(init, 0), part(init, 1)];
    if (flat === 'offset') {
      this.emit(`s_mov_b32 flat_scratch_lo, ${high}`, `s_add_u32 ${low}, ${low}, ${waveOffset}`);
      this.emit(`s_lshr_b32 flat_scratch_hi, ${low}, 8`);
    } else if (this.target.processor.major === 9) {
      this.emit(`s_add_u32 flat_scratch_lo, ${low}, ${waveOffset}`, `s_addc_u32 flat_scratch_hi, ${high}, 0`);
    } else {
      this.add64(init, waveOffset);
      this.emit(`s_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), ${low}`, `s_setreg_b32 hwreg(HW_REG_FLAT_SCR_HI), ${high}`);
    }
  }

  private buildResource(resource: Registers, from: 'relocations' | 'implicit_buffer_ptr'): void {
    if (from === 'relocations') {
      this.emit(...[0, 1].map((word) => `s_mov_b32 ${part(resource, word)}, SCRATCH_RSRC_DWORD${word}`));
    } else {
      const operands = `${part(resource, 0, 2)}, ${formatRegisters(this.preload(from))}`;
      // A compute shader is given the address itself, and the other stages a pointer to it.
      if (this.convention === 'cs') this.emit(`s_mov_b64 ${operands}`);
      else this.emit(`s_load_dwordx2 ${operands}, 0x0`, 's_waitcnt lgkmcnt(0)');
    }
    this.emit(`s_mov_b32 ${part(resource, 2)}, -1`);
    this.emit(`s_mov_b32 ${part(resource, 3)}, 0x${resourceFlags(this.target).toString(16)}`);
  }

  /** PAL passes the low half of the table's address. The high half is that of the code. */
  private loadFromGlobalTable(resource: Registers): void {
    const { target, convention } = this;
    const address = part(resource, 0, 2);
    const bytes = convention === 'cs' ? 16 : 0;
    const offset = target.processor.major <= 7 ? bytes / 4 : bytes;
    this.emit(
      `s_getpc_b64 ${address}`,
      `s_mov_b32 ${part(resource, 0)}, s${isMergedShader(target, convention) ? 8 : 0}`,
    );
    this.emit(`s_load_dwordx4 ${formatRegisters(resource)}, ${address}, 0x${offset.toString(16)}`);
    this.emit('s_waitcnt lgkmcnt(0)');
    if (target.wavefrontSize === 32) this.emit(`s_bitset0_b32 ${part(resource, 3)}, ${STRIDE_64_BIT}`);
  }

  private add64(pair: Registers, addend: string): void {
    const [low, high] = [part(pair, 0), part(pair, 1)];
    this.emit(`s_add_u32 ${low}, ${low}, ${addend}`, `s_addc_u32 ${high}, ${high}, 0`);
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

  private emit(...instructions: string[]): void {
    this.instructions.push(...instructions);
  }
}
