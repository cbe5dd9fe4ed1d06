import { uleb } from '../../core/bytes/leb128.js';
import { SectionFlag } from '../../elf/constants.js';
import type { AsmSymbol } from '../../expr/symbol.js';
import { ADDRESS_SIZE, Form, LineContent } from '../../object/dwarf.js';
import { programParameters } from '../../object/line-opcodes.js';
import type { ObjectBuilder } from '../layout/builder.js';
import type { Section } from '../layout/section.js';
import { FileTable } from './file-table.js';
import { type Row, type SourcePosition, writeSequence } from './line-program.js';
import { DwarfWriter, endOf, newLabel } from './writer.js';

/** A digest is stored as it is written, highest byte first. */
const digestBytes = (md5: bigint): number[] =>
  Array.from({ length: 16 }, (_, i) => Number(BigInt.asUintN(8, md5 >> BigInt(120 - 8 * i))));

/** .debug_line_str, which holds the names of a DWARF 5 table. */
class LineStrings {
  private readonly offsets = new Map<string, number>();
  private readonly out: DwarfWriter;

  constructor(object: ObjectBuilder) {
    const flags = SectionFlag.Merge | SectionFlag.Strings;
    this.out = new DwarfWriter(object, '.debug_line_str', { flags, entrySize: 1 });
  }

  refer(from: DwarfWriter, text: string): void {
    let offset = this.offsets.get(text);
    if (offset === undefined) {
      offset = this.out.data.length;
      this.offsets.set(text, offset);
      this.out.string(text);
    }
    from.offset(this.out.section.symbol, offset);
  }
}

/** The map from addresses to places in the source. */
export class LineTable {
  files = new FileTable();
  /** Where it starts in .debug_line, once it is written. */
  readonly start: AsmSymbol = newLabel();
  /** In the order of each section's first row. */
  readonly rows = new Map<Section, Row[]>();

  constructor(
    private readonly object: ObjectBuilder,
    /** Of DWARF, for all the sections that the assembler writes. */
    public version: number,
    /** A byte string. */
    readonly compilationDirectory: string,
  ) {}

  clear(): void {
    this.files = new FileTable();
    this.rows.clear();
  }

  addRow(section: Section, label: AsmSymbol, position: SourcePosition): void {
    const rows = this.rows.get(section);
    if (rows) rows.push({ label, position });
    else this.rows.set(section, [{ label, position }]);
  }

  write(): void {
    const { version } = this;
    const out = new DwarfWriter(this.object, '.debug_line');
    out.section.place(this.start);
    out.counted(() => {
      out.data.u16(version);
      if (version >= 5) out.bytes([ADDRESS_SIZE, 0]);
      out.counted(() => {
        out.bytes(programParameters(version));
        if (version >= 5) this.writeDescribedFiles(out);
        else this.writePlainFiles(out);
      });
      for (const [section, rows] of this.rows) writeSequence(out, rows, endOf(section), version);
    });
  }

  /** Up to DWARF 4, two lists that end with an empty name. */
  private writePlainFiles(out: DwarfWriter): void {
    const { files } = this;
    const unknownTimeAndSize = [0, 0];
    for (const directory of files.directories.keys()) out.string(directory);
    out.string('');
    for (const file of files.inOrder()) {
      out.string(file.name);
      out.bytes([...uleb(files.directoryIndex(file)), ...unknownTimeAndSize]);
    }
    out.string('');
  }

  /** From DWARF 5 on, each list states its columns and its length, and has an entry 0. */
  private writeDescribedFiles(out: DwarfWriter): void {
    const { files } = this;
    const strings = new LineStrings(this.object);
    const writeColumns = (columns: readonly number[][], count: number) =>
      out.bytes([columns.length, ...columns.flat().flatMap(uleb), ...uleb(count)]);

    const directories = [files.root?.directory || this.compilationDirectory, ...files.directories.keys()];
    writeColumns([[LineContent.Path, Form.LineStrp]], directories.length);
    for (const directory of directories) strings.refer(out, directory);

    const numbered = files.inOrder();
    const entries = [files.root ?? numbered[0], ...numbered];
    const hasMd5 = entries.every(({ md5 }) => md5 !== undefined);
    const hasSource = entries.some(({ source }) => source !== undefined);
    const columns = [
      [LineContent.Path, Form.LineStrp],
      [LineContent.DirectoryIndex, Form.Udata],
    ];
    if (hasMd5) columns.push([LineContent.Md5, Form.Data16]);
    if (hasSource) columns.push([LineContent.LlvmSource, Form.LineStrp]);
    writeColumns(columns, entries.length);
    for (const file of entries) {
      strings.refer(out, file.name);
      out.bytes(uleb(files.directoryIndex(file)));
      if (hasMd5) out.bytes(digestBytes(file.md5 ?? 0n));
      if (hasSource) strings.refer(out, file.source ?? '');
    }
  }
}
