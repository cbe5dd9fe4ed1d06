/** The routines that translated code calls for a vector access. Each serves every instruction of its kind. */
import type { Update } from '../../../semantics/atomics.js';
import type { FloatMode } from '../../../semantics/float/mode.js';
import { Long } from '../../../semantics/lanes/long.js';
import { Bool, uniform, type Word } from '../../../semantics/lanes/word.js';
import { call, type Expr, Type } from '../../../wasm/expression.js';
import type { FunctionWriter } from '../../../wasm/function-writer.js';
import { i32, i64, v128 } from '../../../wasm/instructions.js';
import { type Routine, routine } from '../../../wasm/linker.js';
import { Field, Fixed } from '../../state/layout.js';
import type { Stops } from '../../state/observer.js';
import { forEachLane } from '../../translate/instructions/lanes.js';
import { SERVE } from '../../translate/region.js';
import { toI64 } from '../../translate/translation.js';
import { isFull, loadMask } from '../../translate/vector-loop.js';
import { type Access, piecesOf } from '../access.js';
import { FastPath, type RowMover } from './fast-path.js';
import { writeNotification } from './notify-observers.js';
import { interleave, moveRow, transpose, wordLoad } from './rows.js';

const { I32, I64, Void } = Type;

/** The second stage of a load or a store. */
class Mover {
  private readonly stride: number;
  private readonly words: number;

  constructor(
    private readonly writer: FunctionWriter,
    private readonly access: Access,
    private readonly signed: boolean,
    private readonly state: Expr,
    private readonly data: Expr,
  ) {
    this.stride = 4 * access.isa.wavefrontSize;
    this.words = piecesOf(access);
  }

  /** Each word has a place of its own if `isSplit`. Otherwise the words follow the first. */
  someLanes(exec: Expr, isSplit: boolean): void {
    const { writer, state, data, stride } = this;
    forEachLane(writer, exec, (lane) => {
      const [inState, inData] = [state, data].map((base) => i32.add(base, i32.shl(lane, 2)));
      const first = i32.load(inState, Field.Places);
      const move = (_: unknown, i: number) =>
        isSplit
          ? this.word(i32.load(inState, Field.Places + i * stride), 0, inData, i * stride)
          : this.word(first, 4 * i, inData, i * stride);
      writer.run(...Array.from({ length: this.words }, move));
    });
  }

  allLanes(): void {
    const { writer, state, data, access } = this;
    for (let at = 0; at < this.stride; at += 16) {
      const places = [0, 4, 8, 12].map((lane) => i32.load(state, Field.Places + at + lane));
      if (this.words === 1) writer.run(...places.map((place, lane) => this.word(place, 0, data, at + 4 * lane)));
      else writer.run(...(access.direction === 'load' ? this.loadWide(places, at) : this.storeWide(places, at)));
    }
  }

  private word(place: Expr, skip: number, register: Expr, offset: number): Expr {
    const { size, direction } = this.access;
    if (direction === 'store') {
      return (size === 1 ? i32.store8 : size === 2 ? i32.store16 : i32.store)(place, skip, i32.load(register, offset));
    }
    return i32.store(register, offset, wordLoad(size, this.signed)(place, skip));
  }

  private loadWide(places: readonly Expr[], at: number): Expr[] {
    // Every block of memory is padded, so reading a fourth word does no harm.
    const rows = places.map((place) => (this.words === 2 ? v128.load64_zero(place) : v128.load(place)));
    return transpose(rows)
      .slice(0, this.words)
      .map((column, i) => v128.store(this.data, at + i * this.stride, column));
  }

  private storeWide(places: readonly Expr[], at: number): Expr[] {
    const { words, data, stride } = this;
    const columns = [0, 1, 2, 3].map((i) => v128.load(data, at + Math.min(i, words - 1) * stride));
    if (words === 2) {
      const pairs = [0, 2].map((lane) => interleave(columns[0], columns[1], lane));
      return places.map((place, lane) => v128.store64_lane(place, 0, pairs[lane >> 1], lane & 1));
    }
    return transpose(columns).flatMap((row, lane) =>
      words === 4
        ? v128.store(places[lane], 0, row)
        : [v128.store64_lane(places[lane], 0, row, 0), v128.store32_lane(places[lane], 8, row, 2)],
    );
  }
}

const nameOf = ({ isa, space, lanes, bound, direction, size }: Access): string =>
  `${isa.processor.name} ${isa.wavefrontSize} ${space} ${lanes} ${bound} ${direction} ${size}`;

/** Code that stops at every instruction is slow in any case. It has no fast path, so tests can hold the two equal. */
function accessRoutine(
  name: string,
  access: Access,
  stops: Stops,
  secondStage: (writer: FunctionWriter, state: Expr, data: Expr, exec: Expr, wasFast: boolean) => void,
  rowMover?: (data: Expr) => RowMover,
): Routine {
  const hasFastPath = stops !== 'instructions' && (access.space !== 'buffer' || access.lanes === 'offset');
  return routine(
    `${name} ${nameOf(access)} ${stops}`,
    [I32, I32, I32, I32],
    Void,
    (writer, state, service, lanes, data) => {
      const exec = writer.variable(loadMask(state, Field.Exec, access.isa.wavefrontSize));
      writer.if(i64.eqz(exec), () => writer.return());
      if (hasFastPath) {
        writer.block((slow) => {
          const path = new FastPath(writer, access, state, lanes, exec, slow, stops !== 'none');
          path.write(rowMover?.(data));
          if (path.reached) writeNotification(writer, access, [state, exec, i32.add(service, 1), path.reached]);
          secondStage(writer, state, data, exec, true);
          writer.return();
        });
      }
      writer.variable(call(SERVE, service, lanes));
      secondStage(writer, state, data, exec, false);
    },
  );
}

/**
 * It takes the wave's state, the service that locates, and the addresses of the address and the data registers. The
 * service after that one must notify the observers.
 */
export const transferRoutine = (access: Access, signed: boolean, stops: Stops): Routine =>
  accessRoutine(
    `transfer ${signed}`,
    access,
    stops,
    (writer, state, data, exec, wasFast) => {
      const mover = new Mover(writer, access, signed, state, data);
      const some = () => mover.someLanes(exec, !wasFast);
      if (wasFast) writer.if(isFull(exec, access.isa.wavefrontSize), () => mover.allLanes(), some);
      else some();
    },
    (data) => (step, row, place) => moveRow(access, signed, step, data, row, place),
  );

export interface Atomic {
  /** A name that is unique among the atomics. */
  readonly name: string;
  readonly update: Update;
  readonly mode: FloatMode;
}

/**
 * It takes the wave's state, a mask of lanes, and the address of six registers. Two each hold the data, the second
 * operand and the result.
 */
export const updateRoutine = ({ name, update, mode }: Atomic, { size, space, isa }: Access): Routine =>
  routine(
    `update ${name} ${size} ${space === 'lds'} ${isa.wavefrontSize}`,
    [I32, I64, I32],
    Void,
    (writer, state, mask, registers) => {
      const stride = 4 * isa.wavefrontSize;
      const isWide = size === 8;
      const split = (value: Expr): Word[] =>
        isWide ? [value, i64.shr_u(value, i64.const(32))].map((half) => uniform(i32.wrap_i64(half))) : [uniform(value)];
      const type = isWide ? i64 : i32;
      forEachLane(writer, mask, (lane) => {
        const own = writer.variable(i32.add(registers, i32.shl(lane, 2)));
        const place = writer.variable(i32.load(i32.add(state, i32.shl(lane, 2)), Field.Places));
        const old = writer.variable(type.load(place));
        const operand = (first: number) => split(old).map((_, i) => uniform(i32.load(own, (first + i) * stride)));
        const [low, high] = update(split(old), operand(0), operand(2), { mode, active: Bool.of(true) });
        const value = isWide ? toI64(new Long(low, high)) : low.scalar;
        // LDS belongs to one work-group, and so to one thread.
        if (space === 'lds') writer.run(type.store(place, 0, value));
        else {
          writer.if(i32.ne(place, Fixed.Zeros), () =>
            writer.loop((again) => {
              const found = writer.variable(type.atomic_cmpxchg(place, old, value));
              const hasChanged = writer.variable(type.ne(found, old));
              writer.set(old, found);
              writer.branchIf(hasChanged, again);
            }),
          );
        }
        writer.run(...split(old).map(({ scalar }, i) => i32.store(own, (4 + i) * stride, scalar)));
      });
    },
  );

/** Its arguments are those of `transferRoutine`, and its data registers those of `updateRoutine`. */
export const atomicRoutine = (atomic: Atomic, access: Access, stops: Stops): Routine =>
  accessRoutine(`atomic ${atomic.name}`, access, stops, (writer, state, registers, exec) =>
    writer.run(call(updateRoutine(atomic, access), state, exec, registers)),
  );
