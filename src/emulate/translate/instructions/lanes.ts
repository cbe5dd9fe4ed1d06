/** The services that a wave gives to an operation's definition, such as reading other lanes. */
import { times } from '../../../core/collections/times.js';
import type { Modifiers, Register } from '../../../isa/instruction.js';
import type { InstructionSet } from '../../../isa/instruction-set.js';
import { unitOf } from '../../../isa/roles.js';
import { type FloatMode, floatModeOf } from '../../../semantics/float/mode.js';
import type { Long } from '../../../semantics/lanes/long.js';
import { Bool, perLane, uniform, type Word } from '../../../semantics/lanes/word.js';
import type { Context } from '../../../semantics/operation.js';
import type { DppRoute } from '../../../semantics/operations/cross-lane.js';
import { call, type Expr, select, Type } from '../../../wasm/expression.js';
import type { FunctionWriter } from '../../../wasm/function-writer.js';
import { i32, i32x4, i64, v128 } from '../../../wasm/instructions.js';
import { routine } from '../../../wasm/linker.js';
import { unsupported } from '../../state/plan.js';
import type { Placed, Translation } from '../translation.js';

/** The temporaries from this one on are for moves between lanes. */
const FIRST_COPY = 8;

/** Writes a loop over the ones of an i64, from the lowest. */
export function forEachLane(writer: FunctionWriter, mask: Expr, body: (lane: Expr) => void): void {
  const rest = writer.variable(mask);
  writer.block((done) =>
    writer.loop((again) => {
      writer.branchIf(i64.eqz(rest), done);
      body(writer.variable(i32.wrap_i64(i64.ctz(rest))));
      writer.set(rest, i64.and(rest, i64.sub(rest, i64.const(1))));
      writer.branch(again);
    }),
  );
}

const chunksOf = (bytes: number): number[] => times(bytes / 16, (i) => 16 * i);

/** It takes the addresses of the copy and of the original. */
export const copyRegister = (stride: number) =>
  routine(`copy ${stride}`, [Type.I32, Type.I32], Type.Void, (writer, to, from) =>
    writer.run(...chunksOf(stride).map((at) => v128.store(to, at, v128.load(from, at)))),
  );

/** It takes the address of three registers: the values, their destination lanes, and the result. */
const scatter = (stride: number) =>
  routine(`scatter ${stride}`, [Type.I32, Type.I64], Type.Void, (writer, registers, exec) => {
    writer.run(...chunksOf(stride).map((at) => v128.store(registers, 2 * stride + at, i32x4.splat(0))));
    const inLane = (lane: Expr) => i32.add(registers, i32.shl(lane, 2));
    forEachLane(writer, exec, (lane) =>
      writer.run(i32.store(inLane(i32.load(inLane(lane), stride)), 2 * stride, i32.load(inLane(lane)))),
    );
  });

/** The pending loop must be flushed before the first call that looks at other lanes. */
export class WaveContext implements Context {
  readonly isa: InstructionSet;
  readonly modifiers: Modifiers;
  readonly mode: FloatMode;
  readonly active: Bool;
  readonly lane: Word;
  readonly lanesBelow: Long;
  private readonly copied: number[] = [];

  constructor(
    private readonly translation: Translation,
    { modifiers, mode, definition }: Placed,
    private readonly sourceOffset: (index: number) => number,
  ) {
    this.isa = translation.isa;
    this.modifiers = modifiers;
    this.mode = floatModeOf(mode, translation.isa);
    this.active = unitOf(definition) === 'salu' ? Bool.of(true) : translation.loop.active;
    this.lane = translation.loop.lane;
    this.lanesBelow = translation.loop.lanesBelow;
  }

  readonly sourceIn = (lane: Word, source: number): Word => this.registerIn(lane, this.sourceOffset(source));

  readonly areSame = (source: number, other: number): boolean => this.sourceOffset(source) === this.sourceOffset(other);

  /** The words of a source that DPP fetches. */
  moved(source: Register, { from, isValid }: DppRoute): Word[] {
    const { translation } = this;
    const offsets = times(source.size, (i) => translation.offsetOf(source) + i * translation.stride);
    return offsets.map((offset) => isValid.select(this.registerIn(from, offset), 0));
  }

  private registerIn(lane: Word, offset: number): Word {
    const { translation, copied } = this;
    const { state, stride, writer, loop } = translation;
    const place = lane.and(translation.wavefrontSize - 1).shl(2);
    const from = (register: number) => perLane((at) => i32.load(i32.add(state, at), register), place);
    if (!lane.expr.varies) return uniform(loop.capture(from(offset).scalar));
    // The loop may overwrite a lane before a later turn reads it, so it reads a copy.
    const isNew = !copied.includes(offset);
    if (isNew) copied.push(offset);
    const copy = translation.temporary(FIRST_COPY + copied.indexOf(offset));
    if (isNew) writer.run(call(copyRegister(stride), translation.addressOf(copy), translation.addressOf(offset)));
    return from(copy);
  }

  readonly isActive = (lane: Word): Bool => {
    const { loop, exec, wavefrontSize } = this.translation;
    const mask = loop.capture(exec);
    const bits = perLane((at) => i32.wrap_i64(i64.shr_u(mask, i64.extend_i32_u(at))), lane.and(wavefrontSize - 1));
    return bits.bit(0);
  };

  readonly firstActiveLane = (): Word => {
    const { exec } = this.translation;
    return uniform(select(i64.eqz(exec), 0, i32.wrap_i64(i64.ctz(exec))));
  };

  readonly unsupported = (what: string): never => {
    throw unsupported(what);
  };

  readonly send = (value: Word, to: Word): Word => {
    const { translation } = this;
    const first = translation.temporary(FIRST_COPY);
    translation.writeVectors(first, [value, to]);
    translation.loop.flush();
    translation.writer.run(call(scatter(translation.stride), translation.addressOf(first), translation.exec));
    return translation.loop.read(translation.temporary(FIRST_COPY + 2));
  };
}
