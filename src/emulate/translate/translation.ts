/**
 * The context that the translators of instructions share: the function that is being written, and the wave's registers
 * in it.
 */

import { highBits, lowBits } from '../../codec/constants.js';
import { times } from '../../core/collections/times.js';
import type { Instruction, Operand, Register, RegisterFileName } from '../../isa/instruction.js';
import type { Definition, InstructionSet } from '../../isa/instruction-set.js';
import { Long } from '../../semantics/lanes/long.js';
import { uniform, type Word, word } from '../../semantics/lanes/word.js';
import { call, type Expr, early, Type, type Operand as WasmOperand } from '../../wasm/expression.js';
import { FunctionWriter } from '../../wasm/function-writer.js';
import { i32, i64 } from '../../wasm/instructions.js';
import { LANE_APERTURE, PRIVATE_APERTURE, SHARED_APERTURE } from '../state/address-space.js';
import { Field } from '../state/layout.js';
import type { Stops } from '../state/observer.js';
import { type CodeLayout, type Fault, unsupported } from '../state/plan.js';
import type { Outliner } from './outliner.js';
import { type Region, SERVE, type Service } from './region.js';
import { loadMask, VectorLoop } from './vector-loop.js';

/** An instruction at its place. Its vector registers have their banks added, and are known to be allocated. */
export interface Placed extends Instruction {
  readonly definition: Definition;
  readonly pc: number;
  /** The address of the next instruction. */
  readonly end: number;
  readonly mode: number;
}

/**
 * Translates one instruction. It may throw a `Fault`, which is raised if a wave gets there, but only before it writes a
 * register.
 */
export type Translator = (translation: Translation, instruction: Placed) => void;

export const isVector = (operand: Operand | undefined): operand is Register & { file: 'v' | 'a' } =>
  operand?.kind === 'register' && (operand.file === 'v' || operand.file === 'a');

/** The low and the high word of the operands that are constants here. */
const SUPPLIED: Partial<Record<RegisterFileName, readonly number[]>> = {
  null: [],
  pops_exiting_wave_id: [],
  shared_base: [0, SHARED_APERTURE],
  shared_limit: [-1, SHARED_APERTURE],
  private_base: [0, PRIVATE_APERTURE],
  private_limit: [-1, PRIVATE_APERTURE],
  flat_scratch_base: [0, LANE_APERTURE],
};

/** Reads the word at an offset in the wave's state. */
export type Fetch = (offset: number) => Word;

/** How a region is translated. */
export interface Style {
  readonly stops: Stops;
  /** With one, the code is made to be short and not to be fast. */
  readonly outliner: Outliner | undefined;
}

export class Translation implements Style {
  readonly stops: Stops;
  readonly outliner: Outliner | undefined;
  readonly writer = new FunctionWriter([Type.I32, Type.I32], Type.I32);
  /** The address of the wave's state. */
  readonly state = this.writer.params[0];
  readonly loop: VectorLoop;
  readonly services: Region['services'][number][] = [];
  readonly wavefrontSize: 32 | 64;
  /** The distance from one vector register to the next. */
  readonly stride: number;

  constructor(
    readonly isa: InstructionSet,
    readonly layout: CodeLayout,
    { stops, outliner }: Style,
  ) {
    this.stops = stops;
    this.outliner = outliner;
    this.wavefrontSize = layout.wavefrontSize;
    this.stride = 4 * layout.wavefrontSize;
    this.loop = new VectorLoop(this.writer, this.state, layout.wavefrontSize, !outliner && stops !== 'instructions');
  }

  /** Where a register is in the wave's state. */
  offsetOf(operand: Operand): number {
    if (operand.kind !== 'register') throw new Error(`an operand that is ${operand.kind} has no place`);
    const { file, index } = operand;
    if (file === 'v' || file === 'a')
      return Field.Vectors + this.stride * (index + (file === 'a' ? this.layout.vgprs : 0));
    // Only a value that the hardware supplies has a code past the scalar registers, and a write to one is dropped.
    const code = this.isa.registers.encode(operand) ?? 128;
    return code < 128 && file !== 'null' ? 4 * code : Field.Sink;
  }

  get m0(): number {
    return 4 * (this.isa.registers.codeOf('m0') ?? 0);
  }

  /** The offset of a vector register that no instruction can name. There are twelve, and they are consecutive. */
  temporary(index: number): number {
    return Field.Temporaries + this.stride * index;
  }

  addressOf(offset: number): Expr {
    return i32.add(this.state, offset);
  }

  get exec(): Expr {
    return loadMask(this.state, Field.Exec, this.wavefrontSize);
  }

  /** A word of the state as it is when the statement that uses it runs. */
  readonly load: Fetch = (offset) => uniform(i32.load(this.state, offset));

  /** Lets what follows read a scalar operand, which the pending loop may have yet to write. */
  settle(operand: Operand): void {
    if (operand.kind !== 'register' || isVector(operand)) return;
    const isVccz = operand.file === 'vccz';
    this.loop.settle(isVccz ? this.vcc : this.offsetOf(operand), isVccz ? 2 : operand.size);
  }

  get vcc(): number {
    return 4 * (this.isa.registers.codeOf('vcc_lo') ?? 0);
  }

  /** The first `size` words of an operand that is the same in every lane. `off` is zero. */
  scalarWords(operand: Operand | undefined, size: number, fetch = this.load): Word[] {
    const sized = (at: (index: number) => Word | number) => times(size, (i) => word(at(i)));
    if (operand?.kind === 'constant') return sized((i) => (i === 0 ? lowBits(operand) : highBits(operand)));
    if (operand?.kind !== 'register') return sized(() => 0);
    const { file, index } = operand;
    const supplied = SUPPLIED[file];
    if (supplied) return sized((i) => supplied[(size === 1 ? index : 0) + i] ?? 0);
    if (file === 'lds_direct') throw unsupported('lds_direct, which is for graphics');
    if (file === 'scc') return sized((i) => (i === 0 ? fetch(Field.Scc).neg() : 0));
    if (file === 'vccz' || file === 'execz') {
      const mask = file === 'vccz' ? this.vcc : Field.Exec;
      const bits = this.wavefrontSize === 64 ? fetch(mask).or(fetch(mask + 4)) : fetch(mask);
      return sized((i) => (i === 0 ? bits.eq(0).asWord : 0));
    }
    const offset = this.offsetOf(operand);
    return sized((i) => fetch(offset + 4 * i));
  }

  scalarLong(operand: Operand | undefined): Long {
    const [low, high] = this.scalarWords(operand, 2);
    return new Long(low, high);
  }

  /** The words of an operand as the loop's lanes see them. */
  laneWords(operand: Operand | undefined, size: number): Word[] {
    if (!isVector(operand)) return this.scalarWords(operand, size, (offset) => this.loop.scalar(offset));
    return this.readVectors(this.offsetOf(operand), size);
  }

  readVectors(offset: number, count: number): Word[] {
    return times(count, (i) => this.loop.read(offset + i * this.stride));
  }

  writeVectors(offset: number, words: readonly Word[]): void {
    for (const [i, value] of words.entries()) this.loop.write(offset + i * this.stride, value);
  }

  /** Writes words of the state. All are computed before the first is stored. */
  store(...writes: readonly (readonly [offset: number, words: readonly Word[]])[]): void {
    const { writer, state } = this;
    for (const [offset, words] of writes) this.loop.invalidate(offset, words.length);
    const stores: Expr[] = [];
    for (const [offset, words] of writes) {
      for (let i = 0; i < words.length; i++) stores.push(i32.store(state, offset + 4 * i, words[i].scalar));
    }
    writer.run(...stores.map(({ args }) => early(args[1])), ...stores);
  }

  /** Sets `Field.Base` to an i64. */
  setBase(value: Expr): void {
    this.writer.run(i64.store(this.state, Field.Base, value));
  }

  /** The number by which translated code asks for a service. */
  register({ pc }: Pick<Placed, 'pc'>, serve: Service): number {
    return this.services.push({ pc, serve }) - 1;
  }

  /** Calls JavaScript once all that came before is done, and gives what it returns, which is valid for this instruction. */
  serve(instruction: Pick<Placed, 'pc'>, serve: Service, argument: WasmOperand = 0): Word {
    this.loop.flush();
    return uniform(this.loop.capture(call(SERVE, this.register(instruction, serve), argument)));
  }

  /** Raises a fault if a wave gets here. */
  fail(instruction: Pick<Placed, 'pc'>, fault: Fault): void {
    this.serve(instruction, () => {
      throw fault;
    });
    this.writer.unreachable();
  }
}

export const toI64 = ({ low, high }: Long): Expr =>
  i64.or(i64.extend_i32_u(low.scalar), i64.shl(i64.extend_i32_u(high.scalar), i64.const(32)));
