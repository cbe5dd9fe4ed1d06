/**
 * Fuses consecutive vector instructions into one loop, whose turns each take four lanes through all of them. Values
 * that pass from one instruction to the next then stay in the CPU's registers, and EXEC is applied once, at the end.
 * Nothing is written until `flush`, so whatever looks at other lanes, or changes EXEC, must flush first.
 */
import { Long } from '../../semantics/lanes/long.js';
import { Bool, uniform, Word } from '../../semantics/lanes/word.js';
import { assign, type Expr, early } from '../../wasm/expression.js';
import type { FunctionWriter } from '../../wasm/function-writer.js';
import { i32, i32x4, i64, v128 } from '../../wasm/instructions.js';
import { Field, Fixed } from '../state/layout.js';

/** A longer loop would keep more values than the CPU has registers for. */
const MAX_INSTRUCTIONS = 40;

/** A wave's mask at an address, as an i64. One load would stall the CPU, since the halves were stored apart. */
export function loadMask(state: Expr, offset: number, wavefrontSize: number): Expr {
  const low = i64.load32_u(state, offset);
  return wavefrontSize === 64 ? i64.or(low, i64.shl(i64.load32_u(state, offset + 4), i64.const(32))) : low;
}

export const isFull = (mask: Expr, wavefrontSize: number): Expr =>
  i64.eq(mask, i64.const(wavefrontSize === 64 ? -1 : 0xffffffff));

/** The vector of the low four bits of an i64. */
export const laneMask = (bits: Expr): Expr => v128.load(i32.shl(i32.and(i32.wrap_i64(bits), 15), 4), Fixed.LaneMasks);

export class VectorLoop {
  readonly active: Bool;
  readonly lane: Word;
  readonly lanesBelow: Long;
  /** The state of the wave, moved along by the lanes that are done. */
  private readonly cursor: Expr;
  private readonly firstLane: Expr;
  private readonly activeMask: Expr;
  private readonly remaining: Expr;
  /** These are by offset in the wave's state. */
  private readonly loads = new Map<number, Word>();
  private readonly writes = new Map<number, Word>();
  private readonly maskReads = new Map<number, Bool>();
  private readonly maskWrites = new Map<number, Bool>();
  private readonly scalars = new Map<number, Word>();
  private variables: Expr[] = [];
  private instructions = 0;

  constructor(
    private readonly writer: FunctionWriter,
    private readonly state: Expr,
    private readonly wavefrontSize: number,
    /** Whether each loop gets a second copy, with no masking, for a full EXEC. */
    private readonly duplicates: boolean,
  ) {
    const varying = (value: Expr) => Object.assign(writer.variable(value), { varies: true });
    this.cursor = varying(state);
    this.firstLane = varying(i32.const(0));
    this.activeMask = varying(i32x4.splat(0));
    this.remaining = varying(i64.const(0));
    this.active = new Bool(new Word(this.activeMask));
    this.lane = this.table(Fixed.LaneNumbers);
    this.lanesBelow = new Long(this.table(Fixed.LanesBelowLow), this.table(Fixed.LanesBelowHigh));
  }

  read(offset: number): Word {
    return this.writes.get(offset) ?? this.stored(offset);
  }

  write(offset: number, value: Word): void {
    // The stores keep the order of the instructions, which frees the CPU's registers soonest.
    this.writes.delete(offset);
    this.writes.set(offset, value);
  }

  /** A scalar register as it is now. Scalar instructions run ahead of the loop, so it may have changed by then. */
  scalar(offset: number): Word {
    const value = this.scalars.get(offset) ?? uniform(this.capture(i32.load(this.state, offset)));
    this.scalars.set(offset, value);
    return value;
  }

  readMask(offset: number): Bool {
    const known = this.maskWrites.get(offset) ?? this.maskReads.get(offset);
    if (known) return known;
    const value = this.spread(loadMask(this.state, offset, this.wavefrontSize));
    this.maskReads.set(offset, value);
    return value;
  }

  /** Each lane's bit of an i64. */
  spread(bits: Expr): Bool {
    return new Bool(new Word(laneMask(i64.shr_u(this.capture(bits), i64.extend_i32_u(this.firstLane)))));
  }

  /** The bits of inactive lanes become zero. */
  writeMask(offset: number, value: Bool): void {
    this.maskWrites.set(offset, value);
  }

  /** Computes a value now, for use in the loop. */
  capture(value: Expr): Expr {
    const variable = this.writer.variable(value);
    this.variables.push(variable);
    return variable;
  }

  /** Call this before reading `size` scalar registers as numbers. */
  settle(offset: number, size: number): void {
    for (const mask of this.maskWrites.keys()) {
      if (mask < offset + 4 * size && offset < mask + this.wavefrontSize / 8) this.flush();
    }
  }

  /** Call this before writing `size` scalar registers. */
  invalidate(offset: number, size: number): void {
    if (offset + 4 * size > Field.Exec && offset < Field.Scc) this.flush();
    this.settle(offset, size);
    for (let at = offset; at < offset + 4 * size; at += 4) {
      this.scalars.delete(at);
      this.maskReads.delete(at);
      this.maskReads.delete(at - 4);
    }
  }

  endInstruction(weight: number): void {
    this.instructions += weight;
    if (this.instructions >= MAX_INSTRUCTIONS || this.maskWrites.has(Field.Exec)) this.flush();
  }

  flush(): void {
    if (this.writes.size + this.maskWrites.size > 0) this.emit();
    for (const variable of this.variables) this.writer.release(variable);
    for (const map of [this.loads, this.writes, this.maskReads, this.maskWrites, this.scalars]) {
      if (map.size > 0) map.clear();
    }
    this.variables = [];
    this.instructions = 0;
  }

  private table(address: Fixed): Word {
    return new Word(v128.load(i32.shl(this.firstLane, 2), address));
  }

  private stored(offset: number): Word {
    const value = this.loads.get(offset) ?? new Word(v128.load(this.cursor, offset));
    this.loads.set(offset, value);
    return value;
  }

  private emit(): void {
    const { writer, state, wavefrontSize } = this;
    const exec = this.capture(loadMask(state, Field.Exec, wavefrontSize));
    const masks = [...this.maskWrites].map(([offset, value]) => ({ offset, value, bits: this.capture(i64.const(0)) }));
    const gathering = masks.map(({ value, bits }) => {
      const four = i64.extend_i32_u(i32x4.bitmask(value.mask.expr));
      return assign(bits, i64.or(bits, i64.shl(four, i64.extend_i32_u(this.firstLane))));
    });
    writer.run(assign(this.cursor, state), assign(this.firstLane, 0));
    const masked = () => this.maskedLoop(exec, [...gathering, ...this.stores(true)]);
    if (!this.duplicates) masked();
    else writer.if(isFull(exec, wavefrontSize), () => this.fullLoop([...gathering, ...this.stores(false)]), masked);
    for (const { offset, bits } of masks) {
      const value = i64.and(bits, exec);
      writer.run(
        wavefrontSize === 64 ? i64.store(state, offset, value) : i32.store(state, offset, i32.wrap_i64(value)),
      );
    }
  }

  private stores(isMasked: boolean): Expr[] {
    const statements: Expr[] = [];
    for (const [offset, { expr }] of this.writes) {
      const old = this.stored(offset).expr;
      statements.push(
        early(old),
        v128.store(this.cursor, offset, isMasked ? v128.bitselect(expr, old, this.activeMask) : expr),
      );
    }
    return statements;
  }

  private advance(): void {
    const { cursor, firstLane } = this;
    this.writer.run(assign(cursor, i32.add(cursor, 16)), assign(firstLane, i32.add(firstLane, 4)));
  }

  private fullLoop(body: readonly Expr[]): void {
    const { writer } = this;
    writer.set(this.activeMask, i32x4.splat(-1));
    writer.hoist(body, () =>
      writer.loop((again) => {
        writer.run(...body);
        this.advance();
        writer.branchIf(i32.ne(this.firstLane, this.wavefrontSize), again);
      }),
    );
  }

  private maskedLoop(exec: Expr, body: readonly Expr[]): void {
    const { writer, remaining } = this;
    writer.set(remaining, exec);
    writer.hoist(body, () =>
      writer.loop((again) => {
        writer.if(i32.and(i32.wrap_i64(remaining), 15), () => {
          writer.set(this.activeMask, laneMask(remaining));
          writer.run(...body);
        });
        this.advance();
        writer.set(remaining, i64.shr_u(remaining, i64.const(4)));
        writer.branchIf(i64.ne(remaining, i64.const(0)), again);
      }),
    );
  }
}
