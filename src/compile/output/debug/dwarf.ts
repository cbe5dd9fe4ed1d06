/** The DWARF 4 sections of a line table. Debuggers reach that through a compile unit, which here says nothing else. */
import { uleb } from '../../../core/bytes/leb128.js';
import { Sink } from '../../../core/bytes/sink.js';
import {
  ADDRESS_SIZE,
  Attribute,
  ExtendedLineOp,
  Form,
  INSTRUCTION_SIZE,
  LineOp,
  OFFSET_SIZE,
  Tag,
} from '../../../object/dwarf.js';
import { encodeEnd, encodeRow, programParameters } from '../../../object/line-opcodes.js';
import type { Address, Data } from '../data.js';
import type { OutputSymbol } from '../symbols.js';
import type { Row } from './source-lines.js';

const VERSION = 4;
const PRODUCER = 'Wavesmith';
const UNIT_ABBREVIATION = 1;

class DataWriter {
  private readonly out = new Sink(256);
  private readonly addresses: Address[] = [];

  get data(): Data {
    return { size: this.out.length, bytes: this.out.view(), addresses: this.addresses };
  }

  bytes(bytes: readonly number[]): void {
    for (const byte of bytes) this.out.u8(byte);
  }

  string(text: string): void {
    this.out.text(`${text}\0`);
  }

  address(symbol: OutputSymbol, size: Address['size'], addend = 0): void {
    this.addresses.push({ offset: this.out.length, size, symbol, addend: BigInt(addend) });
    this.out.fill(0, size);
  }

  /** The length of what `body` writes, and then that. */
  counted(body: () => void): void {
    const { out } = this;
    out.u32(0);
    const start = out.length;
    body();
    new DataView(out.bytes.buffer).setUint32(start - OFFSET_SIZE, out.length - start, true);
  }
}

export function abbreviations(): Data {
  const writer = new DataWriter();
  const attributes = [
    [Attribute.StmtList, Form.SecOffset],
    [Attribute.LowPc, Form.Addr],
    [Attribute.HighPc, Form.Addr],
    [Attribute.Name, Form.String],
    [Attribute.Producer, Form.String],
  ];
  const [hasChildren, end] = [0, 0];
  writer.bytes([UNIT_ABBREVIATION, Tag.CompileUnit, hasChildren, ...attributes.flat(), end, end, end]);
  return writer.data;
}

export interface Unit {
  readonly name: string;
  readonly abbreviations: OutputSymbol;
  readonly lines: OutputSymbol;
  /** Of its code. */
  readonly start: OutputSymbol;
  readonly end: OutputSymbol;
}

export function compileUnit(unit: Unit): Data {
  const writer = new DataWriter();
  writer.counted(() => {
    writer.bytes([VERSION, 0]);
    writer.address(unit.abbreviations, OFFSET_SIZE);
    writer.bytes([ADDRESS_SIZE, UNIT_ABBREVIATION]);
    writer.address(unit.lines, OFFSET_SIZE);
    writer.address(unit.start, ADDRESS_SIZE);
    writer.address(unit.end, ADDRESS_SIZE);
    writer.string(unit.name);
    writer.string(PRODUCER);
  });
  return writer.data;
}

/** The rows of one section, with offsets that count from `start`. */
export interface Sequence {
  readonly start: OutputSymbol;
  readonly rows: readonly Row[];
  readonly size: number;
}

function writeSequence(writer: DataWriter, { start, rows, size }: Sequence): void {
  let last: Omit<Row, 'path'> = { offset: rows[0].offset, file: 1, line: 1, column: 0 };
  for (const row of rows) {
    if (row.file !== last.file) writer.bytes([LineOp.SetFile, ...uleb(row.file)]);
    if (row.column !== last.column) writer.bytes([LineOp.SetColumn, ...uleb(row.column)]);
    if (row === rows[0]) {
      writer.bytes([LineOp.Extended, ADDRESS_SIZE + 1, ExtendedLineOp.SetAddress]);
      writer.address(start, ADDRESS_SIZE, row.offset);
    }
    writer.bytes(encodeRow(row.line - last.line, (row.offset - last.offset) / INSTRUCTION_SIZE));
    last = row;
  }
  writer.bytes(encodeEnd(Math.floor((size - last.offset) / INSTRUCTION_SIZE)));
}

/** Each file has its whole path as its name, so there are no directories. */
export function lineTable(paths: readonly string[], sequences: readonly Sequence[]): Data {
  const writer = new DataWriter();
  writer.counted(() => {
    writer.bytes([VERSION, 0]);
    writer.counted(() => {
      const [directory, time, size, end] = [0, 0, 0, 0];
      writer.bytes([...programParameters(VERSION), end]);
      for (const path of paths) {
        writer.string(path);
        writer.bytes([directory, time, size]);
      }
      writer.bytes([end]);
    });
    for (const sequence of sequences) writeSequence(writer, sequence);
  });
  return writer.data;
}
