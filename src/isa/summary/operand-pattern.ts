/**
 * Most instructions are plain: their summary follows from their operation, from the register file of each operand, and
 * from the halves that `op_sel` chooses. A pattern holds the last two in one integer.
 */
import type { Instruction, ModifierName, Operand } from '../instruction.js';
import { Code, Place, type RegisterFile } from '../registers.js';
import { makeRange, type PackedAccess, rangeOf } from './access.js';

export const NOT_PLAIN = -1;

/** The modifiers that do not affect an instruction's tags or accesses. */
const NEUTRAL_MODIFIERS: ReadonlySet<string> = new Set<ModifierName>([
  ...(['offset', 'offset0', 'offset1', 'offen', 'idxen', 'clamp', 'omod', 'neg_lo', 'neg_hi', 'bitop3'] as const),
  ...(['glc', 'slc', 'dlc', 'sc0', 'sc1', 'nt', 'th', 'scope', 'vmcnt', 'expcnt', 'lgkmcnt'] as const),
]);

enum OperandClass {
  Other = -1,
  NoRegister,
  Scalar,
  Vector,
  VectorRange,
}

/** From its lowest bit, a pattern has the classes of the results and of the sources, then `op_sel` and `op_sel_hi`. */
const CLASS_BITS = 2;
const MOST_RESULTS = 3;
const MOST_SOURCES = 7;
const OP_SEL_SHIFT = CLASS_BITS * (MOST_RESULTS + MOST_SOURCES);
/** Four for the value, and one that says that it is given. */
const OP_SEL_BITS = 5;
const OP_SEL_GIVEN = 16;

export class PatternReader {
  /** Those of the registers that the last instruction names, in order. */
  private readonly ranges = new Int32Array(MOST_RESULTS + MOST_SOURCES);
  private count = 0;

  constructor(private readonly registers: RegisterFile) {}

  read({ defs, uses, modifiers, dual }: Instruction): number {
    if (dual !== undefined || defs.length > MOST_RESULTS || uses.length > MOST_SOURCES) return NOT_PLAIN;
    let pattern = 0;
    for (const name in modifiers) {
      if (NEUTRAL_MODIFIERS.has(name)) continue;
      const value = name === 'op_sel' ? modifiers.op_sel : name === 'op_sel_hi' ? modifiers.op_sel_hi : undefined;
      if (value === undefined || value >= OP_SEL_GIVEN) return NOT_PLAIN;
      pattern |= (OP_SEL_GIVEN | value) << (name === 'op_sel' ? OP_SEL_SHIFT : OP_SEL_SHIFT + OP_SEL_BITS);
    }
    this.count = 0;
    for (let i = 0; i < defs.length; i++) {
      const result = this.classify(defs[i]);
      if (result <= OperandClass.NoRegister) return NOT_PLAIN;
      pattern |= result << (CLASS_BITS * i);
    }
    for (let i = 0; i < uses.length; i++) {
      const source = this.classify(uses[i]);
      if (source === OperandClass.Other) return NOT_PLAIN;
      pattern |= source << (CLASS_BITS * (MOST_RESULTS + i));
    }
    return pattern;
  }

  /** The accesses of the last instruction, from those of another with its operation and its pattern. */
  accessesLike(others: readonly PackedAccess[]): PackedAccess[] {
    const { ranges, count } = this;
    const accesses = others.slice();
    for (let i = 0; i < count; i++) accesses[i] += ranges[i] - rangeOf(accesses[i]);
    return accesses;
  }

  private classify(operand: Operand): OperandClass {
    const { kind } = operand;
    if (kind !== 'register') return kind === 'list' ? OperandClass.Other : OperandClass.NoRegister;
    const { registers } = this;
    const { size, half } = operand;
    const code = registers.encode(operand);
    if (code === undefined || half !== undefined || !(registers.places[code] & Place.Storage))
      return OperandClass.Other;
    this.ranges[this.count++] = makeRange(code, size);
    return code < Code.Vgpr ? OperandClass.Scalar : size > 1 ? OperandClass.VectorRange : OperandClass.Vector;
  }
}
