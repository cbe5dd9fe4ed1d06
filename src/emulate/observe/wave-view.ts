/** Reads a wave's registers and memory by their names. */
import { type Register, register } from '../../isa/instruction.js';
import type { InstructionSet } from '../../isa/instruction-set.js';
import { ModeBit } from '../../semantics/float/mode.js';
import { Field } from '../state/layout.js';
import type { Executed } from '../state/observer.js';
import type { Wave } from '../state/wave.js';
import { allocate } from '../translate/allocation.js';

export interface RegisterValue {
  /** One register, such as `v3`, `s4`, `vcc_lo` or `scc`. */
  readonly register: string;
  /** One word, or one for each lane. */
  readonly values: Uint32Array;
}

export class WaveView {
  constructor(
    private readonly wave: Wave,
    private readonly isa: InstructionSet,
  ) {}

  /** How many of each the wave has. */
  get counts(): { readonly sgprs: number; readonly vgprs: number; readonly agprs: number } {
    const { vgprs, agprs } = this.wave.plan.code;
    return { sgprs: this.isa.registers.sgprCount, vgprs, agprs };
  }

  get exec(): bigint {
    return this.wave.activeLanes().reduce((mask, lane) => mask | (1n << BigInt(lane)), 0n);
  }

  /** A copy of one register. Undefined if the wave has none of that name. */
  register(name: string): Uint32Array | undefined {
    const { wave, isa } = this;
    const { vgprs, agprs, wavefrontSize } = wave.plan.code;
    if (name === 'scc') return Uint32Array.of(wave.get(Field.Scc) & 1);
    const [, file, digits] = /^(v|a|s|ttmp)(\d+)$/.exec(name) ?? [];
    const index = Number(digits);
    if (file === 'v' || file === 'a') {
      if (index >= (file === 'v' ? vgprs : agprs)) return undefined;
      const first = Field.Vectors + 4 * wavefrontSize * (index + (file === 'a' ? vgprs : 0));
      return Uint32Array.from({ length: wavefrontSize }, (_, lane) => wave.get(first + 4 * lane));
    }
    const code = file ? isa.registers.encode(register(file === 's' ? 's' : 'ttmp', index)) : isa.registers.codeOf(name);
    return code !== undefined && 4 * code < Field.Scc && name !== 'null'
      ? Uint32Array.of(wave.get(4 * code))
      : undefined;
  }

  /** A copy of the work-group's LDS. */
  lds(): Uint8Array {
    return this.copy(this.wave.get(Field.Lds) >>> 0, this.wave.plan.ldsBytes);
  }

  /** A copy of one lane's scratch. */
  scratch(lane: number): Uint8Array {
    const { wave } = this;
    const start =
      (wave.get(Field.Scratch) >>> 0) + (lane & (this.isa.wavefrontSize - 1)) * wave.get(Field.ScratchStride);
    return this.copy(start, wave.plan.scratchBytes);
  }

  private copy(start: number, size: number): Uint8Array {
    return Uint8Array.from(this.wave.heap.bytes.subarray(start, start + size));
  }
}

/** The names of the registers that an instruction writes. `m0` is what M0 held before it. */
export function writtenBy(executed: Executed, wave: Wave, isa: InstructionSet, m0: number): string[] {
  const { definition, mode } = executed;
  const { defs, uses, dual } = allocate(executed.instruction, mode, isa, wave.plan.code);
  const relative = definition.traits.get('relative');
  const hasTwoIndices = definition.traits.has('two-indices');
  const isIndexing = !isa.has('wave32') && (mode >> ModeBit.GprIndexing) & (m0 >> 15) & 1;
  const byM0 = relative === 'dst' || relative === 'both' ? (hasTwoIndices ? (m0 >> 16) & 1023 : m0) : 0;
  const names = (operand: Register, moved: number) =>
    Array.from({ length: operand.size }, (_, i) => {
      const isVector = operand.file === 'v' || operand.file === 'a';
      const index = operand.index + i + moved + (isVector && isIndexing ? m0 & 255 : 0);
      return isVector
        ? `${operand.file}${index}`
        : isa.registers.name(isa.registers.encode({ ...operand, index }) ?? 0, 1);
    });
  const named = [
    ...[...defs, ...(dual?.defs ?? [])].map((operand) => [operand, byM0] as const),
    ...uses
      .filter((_, i) => definition.sources[i]?.writes)
      .map((operand) => [operand, relative ? m0 & 1023 : 0] as const),
  ].flatMap(([operand, moved]) =>
    operand.kind === 'register' && operand.file !== 'null' ? names(operand, moved) : [],
  );
  const halves = isa.wavefrontSize === 64 ? ['_lo', '_hi'] : ['_lo'];
  const implicit = definition.implicitWrites.flatMap((name) =>
    name === 'exec' || name === 'vcc' ? halves.map((half) => name + half) : name,
  );
  return [...named, ...implicit];
}
