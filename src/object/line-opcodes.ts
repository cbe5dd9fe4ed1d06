/** The opcodes with which a program of .debug_line advances, as the assembler and the compiler write them. */
import { sleb, uleb } from '../core/bytes/leb128.js';
import { ExtendedLineOp, INSTRUCTION_SIZE, LineOp } from './dwarf.js';

/** A special opcode advances the line by `LINE_BASE` and up, and the address too, in one byte. */
const LINE_BASE = -5;
const LINE_RANGE = 14;
const OPCODE_BASE = 13;
/** How far DW_LNS_const_add_pc advances. */
const CONST_ADD_STEPS = Math.floor((255 - OPCODE_BASE) / LINE_RANGE);

/** How many operands each standard opcode has, so that a reader can skip one that it doesn't know. */
const OPERAND_COUNTS = [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];

/** The part of the header that says how to read the opcodes. */
export function programParameters(version: number): number[] {
  const operationsPerInstruction = version >= 4 ? [1] : [];
  const defaultIsStmt = 1;
  return [
    INSTRUCTION_SIZE,
    ...operationsPerInstruction,
    defaultIsStmt,
    LINE_BASE,
    LINE_RANGE,
    OPCODE_BASE,
    ...OPERAND_COUNTS,
  ];
}

/** The shortest way to advance both registers and append a row. */
export function encodeRow(lines: number, steps: number): number[] {
  const far = lines < LINE_BASE || lines >= LINE_BASE + LINE_RANGE;
  const prefix = far ? [LineOp.AdvanceLine, ...sleb(lines)] : [];
  const rest = far ? 0 : lines;
  const special = (by: number) => OPCODE_BASE + rest - LINE_BASE + by * LINE_RANGE;
  if (rest === 0 && steps === 0) return [...prefix, LineOp.Copy];
  if (special(steps) <= 255) return [...prefix, special(steps)];
  if (special(steps - CONST_ADD_STEPS) <= 255) return [...prefix, LineOp.ConstAddPc, special(steps - CONST_ADD_STEPS)];
  return [...prefix, LineOp.AdvancePc, ...uleb(steps), far ? LineOp.Copy : special(0)];
}

export function encodeEnd(steps: number): number[] {
  const advance = steps === CONST_ADD_STEPS ? [LineOp.ConstAddPc] : steps > 0 ? [LineOp.AdvancePc, ...uleb(steps)] : [];
  return [...advance, LineOp.Extended, 1, ExtendedLineOp.EndSequence];
}
