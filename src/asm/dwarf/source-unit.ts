/** For `-g`: debug information that describes the assembly source itself. */
import { byteString, utf8Bytes } from '../../core/text/text.js';
import type { AsmSymbol } from '../../expr/symbol.js';
import { ADDRESS_SIZE, Attribute, Form, Tag } from '../../object/dwarf.js';
import type { Assembler } from '../assembler.js';
import type { Section } from '../layout/section.js';
import { listFile, listLoc } from './line-directives.js';
import { sourcePosition } from './line-program.js';
import type { LineTable } from './line-table.js';
import { DwarfWriter, difference, endOf, newLabel } from './writer.js';

const PRODUCER = 'Wavesmith';
/** DW_LANG_Mips_Assembler: despite its name, it is what debuggers take for assembly on any target. */
const ASSEMBLY_LANGUAGE = 0x8001;
const DW_UT_COMPILE = 1;
const DW_RLE_END_OF_LIST = 0;
const DW_RLE_START_END = 6;

enum Abbreviation {
  End,
  Unit,
  Label,
}

interface FileAndLine {
  readonly file: number;
  readonly line: number;
}

export class SourceUnit {
  private readonly fileNumbers = new Map<string, number>();
  private readonly labels: (FileAndLine & { readonly name: string; readonly address: AsmSymbol })[] = [];
  private name = '';

  constructor(
    private readonly assembler: Assembler,
    private readonly table: LineTable,
  ) {}

  instruction(): void {
    const { object, listing } = this.assembler;
    const { file, line } = this.place();
    const position = sourcePosition(file, line);
    this.table.addRow(object.section, object.mark(), position);
    if (listing) listLoc(listing, position, true);
  }

  label({ name, temporary }: AsmSymbol): void {
    const { object } = this.assembler;
    if (!temporary && object.section.isCode) this.labels.push({ ...this.place(), name, address: object.mark() });
  }

  /** Writes all but the line table. */
  write(): void {
    const { object } = this.assembler;
    const { version, rows } = this.table;
    const code = [...rows.keys()];
    if (code.length === 0) return;
    const info = new DwarfWriter(object, '.debug_info');
    const abbreviations = new DwarfWriter(object, '.debug_abbrev');
    const [unit, abbreviationsStart] = [info.mark(), abbreviations.mark()];
    this.writeAddressRanges(unit, code);
    // DWARF 2 has no range lists, so it describes only the first section.
    const ranges = code.length > 1 && version >= 3 ? this.writeRangeList(code) : undefined;
    writeAbbreviations(abbreviations, version >= 4 ? Form.SecOffset : Form.Data4, ranges !== undefined);

    info.counted(() => {
      info.data.u16(version);
      if (version >= 5) info.bytes([DW_UT_COMPILE, ADDRESS_SIZE]);
      info.offset(abbreviationsStart);
      if (version < 5) info.data.u8(ADDRESS_SIZE);
      info.data.u8(Abbreviation.Unit);
      info.offset(this.table.start);
      if (ranges) info.offset(ranges);
      else for (const label of [code[0].symbol, endOf(code[0])]) info.address(label);
      for (const text of [this.name, this.table.compilationDirectory, PRODUCER]) info.string(text);
      info.data.u16(ASSEMBLY_LANGUAGE);
      for (const { name, file, line, address } of this.labels) {
        info.data.u8(Abbreviation.Label);
        info.string(name);
        info.data.u32(file);
        info.data.u32(line);
        info.address(address);
      }
      info.data.u8(Abbreviation.End);
    });
  }

  /** The statement's line in a file. All the code of a macro belongs to its call. */
  private place(): FileAndLine {
    let { source, statementStart: offset } = this.assembler.input;
    while (source.kind !== 'file' && source.parent) [source, offset] = [source.parent, source.calledAt];
    if (this.name === '') {
      let main = source;
      while (main.parent) main = main.parent;
      this.name = byteString(utf8Bytes(main.file));
      this.numberOf(main.file);
    }
    return { file: this.numberOf(source.file), line: source.lineOf(offset) };
  }

  private numberOf(path: string): number {
    const known = this.fileNumbers.get(path);
    if (known !== undefined) return known;
    const { files, version, compilationDirectory } = this.table;
    const name = byteString(utf8Bytes(path));
    // From DWARF 5 on, the main file is number 0.
    const number = this.fileNumbers.size + (version >= 5 ? 0 : 1);
    const file = number === 0 ? { directory: compilationDirectory, name } : files.add(number, { directory: '', name });
    if (number === 0) files.root = file;
    this.fileNumbers.set(path, number);
    if (this.assembler.listing) listFile(this.assembler.listing, number, file);
    return number;
  }

  /** .debug_aranges, by which a debugger finds the unit of an address. */
  private writeAddressRanges(unit: AsmSymbol, code: readonly Section[]): void {
    const out = new DwarfWriter(this.assembler.object, '.debug_aranges');
    out.counted(() => {
      out.data.u16(2);
      out.offset(unit);
      out.bytes([ADDRESS_SIZE, 0]);
      // The pairs are aligned to their own size within the set.
      out.data.fill(0, 4);
      for (const section of code) {
        out.address(section.symbol);
        out.value(difference(endOf(section), section.symbol), ADDRESS_SIZE);
      }
      out.data.fill(0, 2 * ADDRESS_SIZE);
    });
  }

  /** Returns where the list starts. */
  private writeRangeList(code: readonly Section[]): AsmSymbol {
    const { object } = this.assembler;
    const start = newLabel();
    if (this.table.version < 5) {
      const out = new DwarfWriter(object, '.debug_ranges');
      out.section.place(start);
      for (const section of code) {
        // An entry that starts with all ones sets the base of those after it.
        out.data.fill(0xff, ADDRESS_SIZE);
        out.address(section.symbol);
        out.data.u64(0);
        out.value(difference(endOf(section), section.symbol), ADDRESS_SIZE);
      }
      out.data.fill(0, 2 * ADDRESS_SIZE);
      return start;
    }
    const out = new DwarfWriter(object, '.debug_rnglists');
    out.counted(() => {
      const offsetCount = 0;
      out.data.u16(5);
      out.bytes([ADDRESS_SIZE, 0]);
      out.data.u32(offsetCount);
      out.section.place(start);
      for (const section of code) {
        out.data.u8(DW_RLE_START_END);
        for (const label of [section.symbol, endOf(section)]) out.address(label);
      }
      out.data.u8(DW_RLE_END_OF_LIST);
    });
    return start;
  }
}

function writeAbbreviations(out: DwarfWriter, offsetForm: Form, hasRanges: boolean): void {
  const declare = (code: Abbreviation, tag: Tag, hasChildren: boolean, ...attributes: number[][]) =>
    out.bytes([code, tag, Number(hasChildren), ...attributes.flat(), 0, 0]);
  declare(
    Abbreviation.Unit,
    Tag.CompileUnit,
    true,
    [Attribute.StmtList, offsetForm],
    hasRanges ? [Attribute.Ranges, offsetForm] : [Attribute.LowPc, Form.Addr, Attribute.HighPc, Form.Addr],
    [Attribute.Name, Form.String],
    [Attribute.CompDir, Form.String],
    [Attribute.Producer, Form.String],
    [Attribute.Language, Form.Data2],
  );
  declare(
    Abbreviation.Label,
    Tag.Label,
    false,
    [Attribute.Name, Form.String],
    [Attribute.DeclFile, Form.Data4],
    [Attribute.DeclLine, Form.Data4],
    [Attribute.LowPc, Form.Addr],
  );
  out.data.u8(Abbreviation.End);
}
