/** Joins two independent vector instructions into one, where their operands suit VOPD or VOPD3. */
import { CONSTANT_TYPES, inlineCode, NOT_INLINE } from '../../../codec/constants.js';
import type { Instruction, Op, Operand, Register } from '../../../isa/instruction.js';
import type { InstructionSet } from '../../../isa/instruction-set.js';
import { Code } from '../../../isa/registers.js';
import { Half, type IssueTraits } from './traits.js';

const NONE = -1;
/** It tells an SGPR that is read as a mask from the same one read as a number, since the bus counts both. */
const AS_MASK = 1 << 8;
/** For SGPRs and literals. */
const BUS_WIDTH = 2;

/** The fields of a candidate's row. A port holds the number of the VGPR that is read through it, or `NONE`. */
enum Field {
  Halves,
  Result,
  Port0,
  Port1,
  Port2,
  Scalar,
  HasLiteral,
  Literal,
  /** Its first two sources must be exchanged, since the second is no VGPR. */
  MustCommute,
  MayCommute,
  IsMove,
  Count,
}

const isVgpr = (operand: Operand): operand is Register => operand.kind === 'register' && operand.file === 'v';

function hasModifiers({ modifiers }: Instruction): boolean {
  for (const _ in modifiers) return true;
  return false;
}

/** Whether one of the two can be the first half of some encoding, and the other its second. */
const precedes = (x: Half, y: Half): Half => x & (y >> 1) & (Half.ShortFirst | Half.LongFirst);

const commute = ({ defs, uses, modifiers }: Instruction, op: Op): Instruction => ({
  op,
  defs,
  uses: uses.with(0, uses[1]).with(1, uses[0]),
  modifiers,
});

/** The instructions of a block that may be halves, by their places in it. */
export class DualCandidates {
  private readonly rows: Int32Array;
  private readonly instructions: Instruction[] = [];
  private readonly commuted: (Op | undefined)[] = [];
  /** Both halves may read one VGPR through the same port. */
  private readonly sharesReads: boolean;
  private readonly cachesMoves: boolean;

  constructor(isa: InstructionSet, capacity: number) {
    this.rows = new Int32Array(capacity * Field.Count);
    this.instructions.length = this.commuted.length = capacity;
    this.sharesReads = isa.has('gfx1250');
    this.cachesMoves = isa.has('vopd-move-cache');
  }

  /** False if its operands suit no half. */
  add(place: number, instruction: Instruction, { halves, commuted }: IssueTraits): boolean {
    const { rows } = this;
    const { op, defs, uses } = instruction;
    if (hasModifiers(instruction)) return false;
    const row = place * Field.Count;
    const mustCommute = commuted !== undefined && !isVgpr(uses[1]);
    rows[row + Field.Halves] = halves;
    rows[row + Field.Result] = (defs[0] as Register).index;
    rows[row + Field.Port0] = rows[row + Field.Port1] = rows[row + Field.Scalar] = NONE;
    rows[row + Field.Port2] = op === 'v_fmac_f32' ? rows[row + Field.Result] : NONE;
    rows[row + Field.HasLiteral] = 0;
    rows[row + Field.MustCommute] = mustCommute ? 1 : 0;
    rows[row + Field.MayCommute] = commuted !== undefined && isVgpr(uses[0]) && !mustCommute ? 1 : 0;
    rows[row + Field.IsMove] = uses.length === 1 ? 1 : 0;
    for (let i = 0; i < uses.length; i++)
      if (!this.addSource(row, op, uses[i], mustCommute && i < 2 ? 1 - i : i)) return false;
    this.instructions[place] = instruction;
    this.commuted[place] = commuted;
    return rows[row + Field.Halves] !== Half.None;
  }

  /** Neither may read or write what the other writes. */
  join(one: number, other: number): Instruction | undefined {
    const { rows } = this;
    const a = one * Field.Count;
    const b = other * Field.Count;
    let encodings = ~0;
    const port2 =
      rows[a + Field.Port2] < 0 || rows[b + Field.Port2] < 0 ? 1 : rows[a + Field.Port2] ^ rows[b + Field.Port2];
    if (((rows[a + Field.Result] ^ rows[b + Field.Result]) & port2 & 1) === 0) encodings &= ~Half.Short;
    if (this.clash(a + Field.Port2, b + Field.Port2)) encodings &= ~Half.Long;
    const forward = precedes(rows[a + Field.Halves], rows[b + Field.Halves]) & encodings;
    const backward = precedes(rows[b + Field.Halves], rows[a + Field.Halves]) & encodings;
    if ((forward | backward) === 0 || !this.fitsBus(a, b)) return undefined;
    const isStraight =
      (this.cachesMoves && (rows[a + Field.IsMove] & rows[b + Field.IsMove]) !== 0) ||
      !(this.clash(a + Field.Port0, b + Field.Port0) || this.clash(a + Field.Port1, b + Field.Port1));
    if (!isStraight && !this.fitsCrosswise(a, b)) return undefined;
    const commutesOther = !isStraight && rows[b + Field.MayCommute] !== 0;
    const first = this.half(one, !isStraight && !commutesOther);
    const second = this.half(other, commutesOther);
    const isForward = forward !== 0 && (forward & Half.Short) >= (backward & Half.Short);
    const { op, defs, uses, modifiers } = isForward ? first : second;
    return { op, defs, uses, modifiers, dual: isForward ? second : first };
  }

  private addSource(row: number, op: Op, operand: Operand, at: number): boolean {
    const { rows } = this;
    if ((operand.kind !== 'register' && operand.kind !== 'constant') || operand.abs) return false;
    if (operand.neg) rows[row + Field.Halves] &= Half.Long;
    if (operand.kind === 'constant') {
      const value = operand.value | 0;
      const isField = (op === 'v_fmamk_f32' && at === 1) || (op === 'v_fmaak_f32' && at === 2);
      if (operand.neg || (at > 0 && !isField)) return false;
      if (!isField && !operand.literal && inlineCode(CONSTANT_TYPES.f32, value, 0) !== NOT_INLINE) return true;
      rows[row + Field.Halves] &= Half.Short;
      rows[row + Field.HasLiteral] = 1;
      rows[row + Field.Literal] = value;
      return true;
    }
    const { file, index } = operand;
    if (file === 'v') {
      rows[row + Field.Port0 + at] = index;
      return true;
    }
    const isMask = at === 2 && op === 'v_cndmask_b32';
    // A half may read one SGPR at most.
    if ((file !== 's' && file !== 'vcc') || (at > 0 && !isMask) || rows[row + Field.Scalar] !== NONE) return false;
    const code = file === 's' ? index : Code.Vcc + index;
    if (isMask && code !== Code.Vcc) rows[row + Field.Halves] &= Half.Long;
    rows[row + Field.Scalar] = isMask ? code | AS_MASK : code;
    return true;
  }

  /** Whether two ports would need the same one of the four banks. */
  private clash(one: number, other: number): boolean {
    const a = this.rows[one];
    const b = this.rows[other];
    return a >= 0 && b >= 0 && ((a ^ b) & 3) === 0 && !(this.sharesReads && a === b);
  }

  private fitsCrosswise(a: number, b: number): boolean {
    return (
      (this.rows[a + Field.MayCommute] | this.rows[b + Field.MayCommute]) !== 0 &&
      !this.clash(a + Field.Port0, b + Field.Port1) &&
      !this.clash(a + Field.Port1, b + Field.Port0)
    );
  }

  private fitsBus(a: number, b: number): boolean {
    const { rows } = this;
    const literals = rows[a + Field.HasLiteral] + rows[b + Field.HasLiteral];
    if (literals === 2 && rows[a + Field.Literal] !== rows[b + Field.Literal]) return false;
    const x = rows[a + Field.Scalar];
    const y = rows[b + Field.Scalar];
    return Math.min(literals, 1) + (x === NONE ? 0 : 1) + (y === NONE || y === x ? 0 : 1) <= BUS_WIDTH;
  }

  private half(place: number, commutes: boolean): Instruction {
    const instruction = this.instructions[place];
    const isExchanged = commutes || this.rows[place * Field.Count + Field.MustCommute] !== 0;
    return isExchanged ? commute(instruction, this.commuted[place] as Op) : instruction;
  }
}
