/** The opcodes of .debug_line that reproduce a section's rows. */

import { uleb } from '../../core/bytes/leb128.js';
import type { AsmSymbol } from '../../expr/symbol.js';
import { ADDRESS_SIZE, ExtendedLineOp, LineOp } from '../../object/dwarf.js';
import { encodeEnd, encodeRow } from '../../object/line-opcodes.js';
import type { DwarfWriter } from './writer.js';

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
