/** Reads one unit of `.debug_line`, in DWARF versions 2 to 5: its header, its files and its line number program. */
import { utf8Text } from '../core/text/text.js';
import { ExtendedLineOp, Form, LineContent, LineOp } from '../object/dwarf.js';

export class DamagedTable extends Error {}

/** Reads the fields of a range of bytes in order. Numbers past 2^53 lose their last digits. */
export class Cursor {
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  get left(): number {
    return this.bytes.length - this.at;
  }

  take(size: number): Uint8Array {
    if (!(size >= 0 && size <= this.left)) throw new DamagedTable();
    this.at += size;
    return this.bytes.subarray(this.at - size, this.at);
  }

  byte(): number {
    if (this.left === 0) throw new DamagedTable();
    return this.bytes[this.at++];
  }

  unsigned(size: number): number {
    return this.take(size).reduceRight((value, byte) => value * 256 + byte, 0);
  }

  leb128(isSigned = false): number {
    for (let value = 0, weight = 1; weight < 2 ** 70; weight *= 128) {
      const byte = this.byte();
      value += (byte & 127) * weight;
      if (byte < 128) return isSigned && byte & 64 ? value - 128 * weight : value;
    }
    throw new DamagedTable();
  }

  /** Without the zero that ends it. */
  string(): Uint8Array {
    return this.take(this.bytes.indexOf(0, this.at) + 1 - this.at).subarray(0, -1);
  }
}

/** The sections that a unit's names may be in. */
export interface StringSections {
  readonly strings: Uint8Array;
  readonly lineStrings: Uint8Array;
}

/** A directory or a file. */
interface Entry {
  /** It runs to the first zero or the end. Few names are ever asked for, so they are not decoded. */
  name: Uint8Array;
  directory: number;
}

/** The instructions from `start` up to `end` come from one place. */
export interface LineRange {
  readonly start: number;
  readonly end: number;
  readonly unit: LineProgram;
  readonly file: number;
  /** Zero for code that belongs to no line, and a column of zero is the whole line. */
  readonly line: number;
  readonly column: number;
}

const FIXED_SIZES: Readonly<Partial<Record<Form, number>>> = {
  [Form.Data1]: 1,
  [Form.Data2]: 2,
  [Form.Data4]: 4,
  [Form.Data8]: 8,
  [Form.Data16]: 16,
};

/** The length of a unit in the 64-bit format follows this. */
const WIDE_LENGTH = 0xffffffff;
const ABSOLUTE_PATH = /^([/\\]|\w:)/;
const NO_ENTRY: Entry = { name: new Uint8Array(0), directory: 0 };

const nameOf = ({ name }: Entry): string => utf8Text(name.includes(0) ? name.subarray(0, name.indexOf(0)) : name);

/** Every method throws a `DamagedTable` for what it cannot read. */
export class LineProgram {
  private readonly code: Cursor;
  private readonly offsetSize: number;
  private directories: Entry[] = [];
  private files: Entry[] = [];

  /** Takes the next unit off `section`. */
  constructor(
    section: Cursor,
    private readonly sections: StringSections,
  ) {
    const length = section.unsigned(4);
    this.offsetSize = length === WIDE_LENGTH ? 8 : 4;
    this.code = new Cursor(section.take(length === WIDE_LENGTH ? section.unsigned(8) : length));
  }

  /** A name in the directory of the compilation stays as the compiler was given it. */
  path(index: number): string | undefined {
    const file = this.files[index];
    if (!file || file === NO_ENTRY) return undefined;
    const name = nameOf(file);
    const directory = nameOf((file.directory > 0 && this.directories[file.directory]) || NO_ENTRY);
    return directory === '' || ABSOLUTE_PATH.test(name) ? name : `${directory}/${name}`;
  }

  /** Gives the ranges of each sequence. It can be called once. */
  run(): LineRange[][] {
    const { code } = this;
    const { instructionSize, lineBase, lineRange, operandCounts } = this.readHeader();
    const opcodeBase = operandCounts.length + 1;
    const sequences: LineRange[][] = [];
    const initial = { start: 0, file: 1, line: 1, column: 0 };
    let state = { ...initial };
    let previous: typeof state | undefined;
    let ranges: LineRange[] = [];
    const addRow = () => {
      if (previous && previous.start < state.start) ranges.push({ ...previous, end: state.start, unit: this });
      previous = { ...state };
    };
    const advanceBy = (opcode: number) => instructionSize * Math.floor((opcode - opcodeBase) / lineRange);

    while (code.left > 0) {
      const opcode = code.byte();
      if (opcode >= opcodeBase) {
        state.start += advanceBy(opcode);
        state.line += lineBase + ((opcode - opcodeBase) % lineRange);
        addRow();
      } else if (opcode === LineOp.Copy) addRow();
      else if (opcode === LineOp.AdvancePc) state.start += instructionSize * code.leb128();
      else if (opcode === LineOp.ConstAddPc) state.start += advanceBy(255);
      else if (opcode === LineOp.FixedAdvancePc) state.start += code.unsigned(2);
      else if (opcode === LineOp.AdvanceLine) state.line += code.leb128(true);
      else if (opcode === LineOp.SetFile) state.file = code.leb128();
      else if (opcode === LineOp.SetColumn) state.column = code.leb128();
      else if (opcode !== LineOp.Extended) for (let i = 0; i < operandCounts[opcode - 1]; i++) code.leb128();
      else {
        const operands = new Cursor(code.take(code.leb128()));
        const extended = operands.byte();
        if (extended === ExtendedLineOp.SetAddress) state.start = operands.unsigned(operands.left);
        else if (extended === ExtendedLineOp.DefineFile) this.files.push(plainFile(operands.string(), operands));
        else if (extended === ExtendedLineOp.EndSequence) {
          addRow();
          sequences.push(ranges);
          [state, previous, ranges] = [{ ...initial }, undefined, []];
        }
      }
    }
    return sequences;
  }

  private readHeader() {
    const { code } = this;
    const version = code.unsigned(2);
    if (version < 2 || version > 5) throw new DamagedTable();
    // The sizes of an address and of a segment selector.
    if (version >= 5) code.take(2);
    const header = new Cursor(code.take(code.unsigned(this.offsetSize)));
    const instructionSize = header.byte();
    // The operations in an instruction, from version 4 on, and whether a row starts a statement by default.
    header.take(version >= 4 ? 2 : 1);
    const lineBase = (header.byte() << 24) >> 24;
    const lineRange = header.byte();
    const operandCounts = header.take(header.byte() - 1);
    if (lineRange === 0) throw new DamagedTable();
    if (version >= 5) {
      this.directories = this.describedEntries(header);
      this.files = this.describedEntries(header);
    } else {
      this.directories = plainEntries(header, (name) => ({ name, directory: 0 }));
      this.files = plainEntries(header, plainFile);
    }
    return { instructionSize, lineBase, lineRange, operandCounts };
  }

  /** From version 5 on, a list states its columns and its length. */
  private describedEntries(header: Cursor): Entry[] {
    const columns = Array.from({ length: header.byte() }, () => ({ content: header.leb128(), form: header.leb128() }));
    const count = header.leb128();
    if (count > header.left || (count > 0 && columns.length === 0)) throw new DamagedTable();
    return Array.from({ length: count }, () => {
      const entry = { ...NO_ENTRY };
      for (const { content, form } of columns) {
        const value = this.readValue(header, form);
        if (content === LineContent.Path && typeof value !== 'number') entry.name = value;
        if (content === LineContent.DirectoryIndex && typeof value === 'number') entry.directory = value;
      }
      return entry;
    });
  }

  private readValue(header: Cursor, form: Form): number | Uint8Array {
    if (form === Form.String) return header.string();
    if (form === Form.Strp) return this.sections.strings.subarray(header.unsigned(this.offsetSize));
    if (form === Form.LineStrp) return this.sections.lineStrings.subarray(header.unsigned(this.offsetSize));
    if (form === Form.Udata) return header.leb128();
    if (form === Form.Block) return header.take(header.leb128());
    const size = FIXED_SIZES[form];
    if (size === undefined) throw new DamagedTable();
    return header.unsigned(size);
  }
}

/** Up to version 4, a list counts from 1 and ends with an empty name. */
function plainEntries(header: Cursor, read: (name: Uint8Array, rest: Cursor) => Entry): Entry[] {
  const entries = [NO_ENTRY];
  for (let name = header.string(); name.length > 0; name = header.string()) entries.push(read(name, header));
  return entries;
}

/** The file's time and size follow its directory. */
function plainFile(name: Uint8Array, rest: Cursor): Entry {
  const [directory] = [rest.leb128(), rest.leb128(), rest.leb128()];
  return { name, directory };
}
