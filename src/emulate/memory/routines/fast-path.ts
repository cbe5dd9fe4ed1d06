/** The first stage of a vector access, for when all the active lanes are within one buffer, LDS or scratch. */
import { times } from '../../../core/collections/times.js';
import { assign, type Expr, type Operand, select } from '../../../wasm/expression.js';
import type { FunctionWriter, Label } from '../../../wasm/function-writer.js';
import { i32, i32x4, i64, v128 } from '../../../wasm/instructions.js';
import {
  FIRST_WINDOW,
  PRIVATE_APERTURE,
  SCRATCH_BASE,
  SCRATCH_WAVE_OFFSET,
  SHARED_APERTURE,
  WINDOW_BITS,
  WINDOWS,
} from '../../state/address-space.js';
import { Field, Fixed, Mapping } from '../../state/layout.js';
import { isFull, laneMask } from '../../translate/vector-loop.js';
import type { Access } from '../access.js';
import { ADD_LANE_BIT, formatMask, RangeCheck, scratchDescriptor } from '../buffer.js';
import { Reached } from './notify-observers.js';
import { ROW_LANES, rowSteps } from './rows.js';

/** Gives the statements that move a row of lanes, whose addresses are `step` apart from `place` on. */
export type RowMover = (step: number, row: number, place: Expr) => Expr[];

const MAX_WORD = 0xffffffff;

/** The address of the entry for the window of an i64 address. It branches to `slow` if there is none. */
export function mappingOf(writer: FunctionWriter, address: Expr, slow: Label): Expr {
  const window = writer.variable(i32.sub(i32.wrap_i64(i64.shr_u(address, i64.const(WINDOW_BITS))), FIRST_WINDOW));
  writer.branchIf(i32.ge_u(window, WINDOWS), slow);
  return writer.variable(i32.add(i32.mul(window, Mapping.Bytes), Fixed.Mappings));
}

const lesser = (a: Expr, b: Expr): Expr => select(i64.lt_s(a, b), a, b);

/** Writes code that fills `Field.Places`, or branches to `slow`. */
export class FastPath {
  /** A lane's word `x` is allowed if `x - least` is at most `span`. Its place is `x + delta + lane * laneStride`. */
  private readonly least: Expr;
  private readonly span: Expr;
  private readonly delta: Expr;
  private readonly laneStride: Expr;
  /** The high word that every lane's address must have. */
  private readonly high: Expr;
  /** In a buffer, what is added to each word first, and the end of the range. */
  private readonly added: Expr;
  private readonly limit: Expr;
  /** Only for observed code: the `Reached` of the access. */
  readonly reached: Expr | undefined;
  /** Only for observed code, whose buffers lie across 4 GiB: a word below this needs one more in its high word. */
  private readonly carriesBelow: Expr | undefined;

  constructor(
    private readonly writer: FunctionWriter,
    private readonly access: Access,
    private readonly state: Expr,
    private readonly lanes: Expr,
    private readonly exec: Expr,
    private readonly slow: Label,
    isObserved: boolean,
  ) {
    this.reached = isObserved ? writer.variable(Reached.Nothing) : undefined;
    this.carriesBelow = isObserved && access.lanes === 'address' ? writer.variable(0) : undefined;
    [this.least, this.span, this.delta, this.laneStride, this.high, this.added, this.limit] = times(7, () =>
      writer.variable(0),
    );
  }

  /** Where the lanes are in rows and nothing observes them, the code moves them with `moveRow` and returns. */
  write(moveRow?: RowMover): void {
    const { writer, access, state } = this;
    const base = i32.load(state, Field.Base);
    if (access.space === 'lds') this.lds(base);
    else if (access.space === 'scratch') this.flatScratch(base);
    else if (access.space === 'buffer') this.buffer();
    else this.flatOrGlobal();
    writer.if(
      isFull(this.exec, access.isa.wavefrontSize),
      () => {
        if (moveRow && !this.reached)
          for (const step of rowSteps(access)) writer.block((other) => this.inRows(step, moveRow, other));
        this.check(false);
      },
      () => this.check(true),
    );
    if (access.space !== 'lds' && access.space !== 'global') writer.if(this.laneStride, () => this.spreadLanes());
  }

  /** For `size` bytes at `host`, in which a lane's word plus `base` is the offset, modulo 2^32. */
  private segment(base: Operand, size: Expr, host: Expr): void {
    const { writer } = this;
    writer.set(this.span, i32.sub(size, this.access.size));
    writer.branchIf(i32.lt_s(this.span, 0), this.slow);
    writer.set(this.least, i32.sub(0, base));
    writer.set(this.delta, i32.add(host, base));
  }

  private lds(base: Expr): void {
    const { state, access } = this;
    const size = i32.load(state, Field.LdsSize);
    if (access.bound !== undefined) this.writer.branchIf(i32.lt_u(i32.load(state, access.bound), size), this.slow);
    this.segment(base, size, i32.load(state, Field.Lds));
    if (this.reached) this.writer.set(this.reached, Reached.Lds);
  }

  private scratch(base: Expr): void {
    const { state } = this;
    this.segment(base, i32.load(state, Field.ScratchSize), i32.load(state, Field.Scratch));
    this.writer.set(this.laneStride, i32.load(state, Field.ScratchStride));
  }

  private flatScratch(base: Expr): void {
    const { state } = this;
    const given = i64.load(i32.add(state, i32.load(state, Field.FlatScratchAt)));
    this.writer.branchIf(i64.ne(given, i64.load(state, Field.FlatScratchWanted)), this.slow);
    this.scratch(base);
  }

  /** A lane's word is an offset from the i64 `origin`, and `sample` is an address in the mapping. */
  private mapped(origin: Expr, sample: Expr): void {
    const { writer, access, slow } = this;
    const mapping = mappingOf(writer, sample, slow);
    const start = writer.variable(i64.sub(i64.load(mapping, Mapping.Base), origin));
    const size = i64.load32_u(mapping, access.direction === 'load' ? Mapping.Size : Mapping.WritableSize);
    const { reached, carriesBelow } = this;
    if (reached) writer.set(reached, select(i32.load(mapping, Mapping.IsConstant), Reached.Nothing, Reached.Global));
    if (carriesBelow) {
      this.segment(i32.sub(0, i32.wrap_i64(start)), i32.wrap_i64(size), i32.load(mapping, Mapping.Host));
      writer.set(this.high, i32.add(this.high, i32.wrap_i64(i64.shr_u(start, i64.const(32)))));
      writer.set(carriesBelow, this.least);
      return;
    }
    const least = writer.variable(select(i64.lt_s(start, i64.const(0)), i64.const(0), start));
    const most = writer.variable(lesser(i64.add(start, i64.sub(size, i64.const(access.size))), i64.const(MAX_WORD)));
    writer.branchIf(i64.lt_s(most, least), slow);
    writer.set(this.least, i32.wrap_i64(least));
    writer.set(this.span, i32.wrap_i64(i64.sub(most, least)));
    writer.set(this.delta, i32.sub(i32.load(mapping, Mapping.Host), i32.wrap_i64(start)));
  }

  private flatOrGlobal(): void {
    const { writer, access, state, high } = this;
    const first = writer.variable(i32.add(this.lanes, i32.shl(i32.wrap_i64(i64.ctz(this.exec)), 2)));
    if (access.lanes === 'address') writer.set(high, i32.load(first, 4 * access.isa.wavefrontSize));
    const origin = writer.variable(
      i64.add(i64.load(state, Field.Base), i64.shl(i64.extend_i32_u(high), i64.const(32))),
    );
    const global = () => this.mapped(origin, i64.add(origin, i64.load32_u(first)));
    const base = i32.load(state, Field.Base);
    const scratch = access.isa.has('gfx1250') ? global : () => this.flatScratch(base);
    const notLds = () => writer.if(i32.eq(high, PRIVATE_APERTURE), scratch, global);
    if (access.space === 'global') global();
    else writer.if(i32.eq(high, SHARED_APERTURE), () => this.lds(base), notLds);
  }

  private buffer(): void {
    const { writer, access, state, slow } = this;
    const { isa } = access;
    const word = (index: number) => i32.load(state, Field.Descriptor + 4 * index);
    const pair = (index: number) => i64.load(state, Field.Descriptor + 4 * index);
    const scalarOffset = i64.load32_u(state, Field.Base + 4);
    const lowBits = (value: Expr, count: number) => i64.and(value, i64.shr_u(i64.const(-1), i64.const(64 - count)));
    const origin = writer.variable(i64.add(lowBits(pair(0), isa.has('gfx1250') ? 57 : 48), scalarOffset));
    writer.set(this.added, i32.load(state, Field.Base));
    const raw = (records: Expr) => {
      const limit = writer.variable(i64.sub(records, scalarOffset));
      writer.branchIf(i64.lt_s(limit, i64.const(access.size)), slow);
      writer.set(this.limit, i32.wrap_i64(lesser(limit, i64.const(MAX_WORD))));
      this.mapped(origin, origin);
    };
    if (isa.has('gfx1250')) {
      writer.branchIf(i32.shr_u(word(3), 28), slow);
      raw(i64.or(i64.shr_u(pair(0), i64.const(57)), i64.shl(lowBits(pair(2), 38), i64.const(7))));
      return;
    }
    const scratch = () => {
      const [, high, , last] = scratchDescriptor(isa);
      const offset = writer.variable(i64.sub(origin, i64.const(SCRATCH_BASE + SCRATCH_WAVE_OFFSET)));
      const isOther = i32.or(i32.shr_u(i32.xor(word(1), high), 16), i32.xor(word(3), last));
      writer.branchIf(
        i32.or(isOther, i64.ne(i64.and(offset, i64.const(4 * isa.wavefrontSize - 1 - 2 ** 32)), i64.const(0))),
        slow,
      );
      writer.set(this.limit, -1);
      this.scratch(i32.shr_u(i32.wrap_i64(offset), Math.log2(isa.wavefrontSize)));
    };
    writer.if(i32.and(word(3), 1 << ADD_LANE_BIT), scratch, () => {
      writer.branchIf(i32.or(i32.shr_u(word(1), 30), i32.eqz(i32.and(word(3), formatMask(isa)))), slow);
      if (isa.has('oob-select')) writer.branchIf(i32.ne(i32.shr_u(word(3), 28), RangeCheck.Offset), slow);
      raw(i64.extend_i32_u(word(2)));
    });
  }

  /** It branches to `other` unless every row has this step and is wholly allowed. */
  private inRows(step: number, moveRow: RowMover, other: Label): void {
    const { writer, access, lanes } = this;
    const { wavefrontSize } = access.isa;
    const extent = (ROW_LANES - 1) * step;
    const rows = times(wavefrontSize / ROW_LANES, (row) => row);
    const wordOf = (lane: number) => i32.load(lanes, 4 * lane);
    // Most accesses that have no rows are turned away by this.
    writer.branchIf(i32.ne(i32.sub(wordOf(ROW_LANES - 1), wordOf(0)), extent), other);
    if (access.space === 'flat' || access.space === 'buffer') writer.branchIf(this.laneStride, other);

    const firsts = rows.map((row) => writer.variable(wordOf(row * ROW_LANES)));
    const high = i32x4.splat(this.high);
    const steps = [0, 4, 8, 12].map((lane) => v128.const(...[0, 1, 2, 3].map((i) => (lane + i) * step)));
    const differences = firsts.flatMap((first, row) => {
      const start = i32x4.splat(first);
      return steps.flatMap((offsets, i) => {
        const at = 4 * row * ROW_LANES + 16 * i;
        const low = v128.xor(v128.load(lanes, at), step === 0 ? start : i32x4.add(start, offsets));
        return access.lanes === 'address' ? [low, v128.xor(v128.load(lanes, 4 * wavefrontSize + at), high)] : low;
      });
    });
    writer.branchIf(v128.any_true(differences.reduce(v128.or)), other);

    const starts = firsts.map((first) =>
      access.space === 'buffer' ? writer.variable(i32.add(first, this.added)) : first,
    );
    const leaveIfPast = (offset: Expr, last: Expr) =>
      writer.branchIf(i64.gt_u(i64.add(i64.extend_i32_u(offset), i64.const(extent)), i64.extend_i32_u(last)), other);
    for (const start of starts) {
      leaveIfPast(i32.sub(start, this.least), this.span);
      if (access.space !== 'buffer') continue;
      leaveIfPast(start, i32.sub(this.limit, access.size));
      writer.branchIf(i32.lt_u(start, this.added), other);
    }
    for (const row of rows) writer.run(...moveRow(step, row, i32.add(starts[row], this.delta)));
    writer.return();
  }

  private check(isPartial: boolean): void {
    const { writer, access, state, lanes } = this;
    const { wavefrontSize } = access.isa;
    const [least, delta, high, added, limit] = [this.least, this.delta, this.high, this.added, this.limit].map(
      i32x4.splat,
    );
    const carriesBelow = this.carriesBelow && i32x4.splat(this.carriesBelow);
    const lastInRange = i32x4.splat(i32.sub(this.limit, access.size));
    const nowhere = i32x4.splat(access.direction === 'store' ? i32.add(state, Field.Sink) : Fixed.Zeros);
    const [greatest, wrong] = [0, 0].map(() => writer.variable(i32x4.splat(0)));
    const statements: Expr[] = [];
    for (let lane = 0; lane < wavefrontSize; lane += 4) {
      const active = isPartial ? laneMask(i64.shr_u(this.exec, i64.const(lane))) : undefined;
      const ifActive = (value: Expr) => (active ? v128.and(value, active) : value);
      const note = (value: Expr) => statements.push(assign(wrong, v128.or(wrong, ifActive(value))));
      let word = v128.load(lanes, 4 * lane);
      if (access.space === 'buffer') word = i32x4.add(word, added);
      // On gfx1250 that sum keeps its carry.
      if (access.space === 'buffer' && access.isa.has('gfx1250')) note(i32x4.lt_u(word, added));
      let [distance, place] = [i32x4.sub(word, least), i32x4.add(word, delta)];
      const wanted = carriesBelow ? i32x4.sub(high, i32x4.lt_u(word, carriesBelow)) : high;
      if (access.lanes === 'address') note(v128.xor(v128.load(lanes, 4 * (wavefrontSize + lane)), wanted));
      if (access.direction === 'atomic') note(v128.and(place, i32x4.splat(access.size - 1)));
      if (access.space === 'buffer') {
        const isInRange = i32x4.le_u(word, lastInRange);
        // Scratch has no range, and in any other buffer the range may end within a lane's words.
        note(v128.andnot(v128.or(i32x4.lt_u(word, limit), i32x4.splat(this.laneStride)), isInRange));
        [distance, place] = [v128.and(distance, isInRange), v128.bitselect(place, nowhere, isInRange)];
      }
      statements.push(
        assign(greatest, i32x4.max_u(greatest, ifActive(distance))),
        v128.store(state, Field.Places + 4 * lane, place),
      );
    }
    writer.run(...statements);
    writer.branchIf(v128.any_true(v128.or(wrong, i32x4.gt_u(greatest, i32x4.splat(this.span)))), this.slow);
    if (access.direction !== 'load' && access.space !== 'lds' && access.space !== 'global') {
      writer.if(this.laneStride, () => this.noteScratchUse(greatest));
    }
  }

  private noteScratchUse(offsets: Expr): void {
    const { state } = this;
    const ends = i32x4.max_u(
      i32x4.add(offsets, i32x4.splat(this.access.size)),
      v128.load32_splat(state, Field.ScratchUsed),
    );
    const ofPairs = i32x4.max_u(ends, i32x4.shuffle(ends, ends, 2, 3, 0, 1));
    this.writer.run(
      v128.store32_lane(state, Field.ScratchUsed, i32x4.max_u(ofPairs, i32x4.shuffle(ofPairs, ofPairs, 1, 0, 3, 2)), 0),
    );
  }

  private spreadLanes(): void {
    const { writer, state } = this;
    const step = i32x4.splat(i32.shl(this.laneStride, 2));
    let offsets = i32x4.mul(v128.load(0, Fixed.LaneNumbers), i32x4.splat(this.laneStride));
    const statements: Expr[] = [];
    for (let at = Field.Places; at < Field.Places + 4 * this.access.isa.wavefrontSize; at += 16) {
      statements.push(v128.store(state, at, i32x4.add(v128.load(state, at), offsets)));
      offsets = i32x4.add(offsets, step);
    }
    writer.run(...statements);
  }
}
