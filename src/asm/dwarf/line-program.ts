/** The opcodes of .debug_line that reproduce a section's rows. */
import type { AsmSymbol } from '../../expr/symbol.js';
import { ADDRESS_SIZE, ExtendedLineOp, LineOp } from '../../object/dwarf.js';
import { type DwarfWriter, sleb, uleb } from './writer.js';

/** A special opcode advances the line by `LINE_BASE` and up, and the address too, in one byte. */
export const LINE_BASE = -5;
export const LINE_RANGE = 14;
export const OPCODE_BASE = 13;
/** How far DW_LNS_const_add_pc advances. */
const CONST_ADD_STEPS = Math.floor((255 - OPCODE_BASE) / LINE_RANGE);

/** What `.loc` says of the code that follows it. */
export interface SourcePosition {
  file: number;
  line: number;
  column: number;
  isStmt: boolean;
  isa: number;
  discriminator: number;
  basicBlock: boolean;
  prologueEnd: boolean;
  epilogueBegin: boolean;
}

export const sourcePosition = (file: number, line: number): SourcePosition => ({
  file,
  line,
  column: 0,
  isStmt: true,
  isa: 0,
  discriminator: 0,
  basicBlock: false,
  prologueEnd: false,
  epilogueBegin: false,
});

export interface Row {
  readonly label: AsmSymbol;
  readonly position: SourcePosition;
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

function encodeEnd(steps: number): number[] {
  const advance = steps === CONST_ADD_STEPS ? [LineOp.ConstAddPc] : steps > 0 ? [LineOp.AdvancePc, ...uleb(steps)] : [];
  return [...advance, LineOp.Extended, 1, ExtendedLineOp.EndSequence];
}

function writeChanges(out: DwarfWriter, from: SourcePosition, to: SourcePosition, version: number): void {
  if (to.file !== from.file) out.bytes([LineOp.SetFile, ...uleb(to.file)]);
  if (to.column !== from.column) out.bytes([LineOp.SetColumn, ...uleb(to.column)]);
  // Each row resets the discriminator and the three flags at the end.
  if (to.discriminator !== 0 && version >= 4) {
    const operand = uleb(to.discriminator);
    out.bytes([LineOp.Extended, operand.length + 1, ExtendedLineOp.SetDiscriminator, ...operand]);
  }
  if (to.isa !== from.isa) out.bytes([LineOp.SetIsa, ...uleb(to.isa)]);
  if (to.isStmt !== from.isStmt) out.data.u8(LineOp.NegateStmt);
  if (to.basicBlock) out.data.u8(LineOp.SetBasicBlock);
  if (to.prologueEnd) out.data.u8(LineOp.SetPrologueEnd);
  if (to.epilogueBegin) out.data.u8(LineOp.SetEpilogueBegin);
}

/** One sequence, which reaches to `end`. */
export function writeSequence(out: DwarfWriter, rows: readonly Row[], end: AsmSymbol, version: number): void {
  let previous: Row = { label: rows[0].label, position: sourcePosition(1, 1) };
  for (const row of rows) {
    writeChanges(out, previous.position, row.position, version);
    if (row === rows[0]) {
      out.bytes([LineOp.Extended, ADDRESS_SIZE + 1, ExtendedLineOp.SetAddress]);
      out.address(row.label);
    }
    const lines = row.position.line - previous.position.line;
    out.advance(previous.label, row.label, (steps) => encodeRow(lines, steps));
    previous = row;
  }
  out.advance(previous.label, end, encodeEnd);
}
