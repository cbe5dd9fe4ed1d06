/** `.file` and `.loc`, by which a compiler says where its code came from. */
import { Char, isDigit } from '../../core/text/chars.js';
import { readable } from '../../core/text/text.js';
import { scanInteger } from '../../expr/literals.js';
import type { Assembler } from '../assembler.js';
import { tooWide } from '../directives/data.js';
import type { Section } from '../layout/section.js';
import { type Listing, quote } from '../output/listing.js';
import type { Location } from '../parse/source.js';
import type { SourceFileName } from './file-table.js';
import { type SourcePosition, sourcePosition } from './line-program.js';
import type { LineTable } from './line-table.js';
import { newLabel } from './writer.js';

/** Where the comment of a listed `.loc` starts, counted from its operands. */
const COMMENT_COLUMN = 32;

const FLAGS = [
  ['basic_block', 'basicBlock'],
  ['prologue_end', 'prologueEnd'],
  ['epilogue_begin', 'epilogueBegin'],
] as const;

const FILE_OPTIONS = "only md5 and source may follow a file's name";
const LOC_OPTIONS = 'basic_block, prologue_end, epilogue_begin, is_stmt, isa or discriminator';

export function listFile(listing: Listing, number: number, { directory, name, md5, source }: SourceFileName): void {
  const words = [String(number), ...(directory ? [quote(directory)] : []), quote(name)];
  if (md5 !== undefined) words.push(`md5 0x${md5.toString(16).padStart(32, '0')}`);
  if (source !== undefined) words.push(`source ${quote(source)}`);
  listing.directive('.file', words.join(' '));
}

/** `wasStmt` is what the last `.loc` left `is_stmt` at. */
export function listLoc(listing: Listing, position: SourcePosition, wasStmt: boolean): void {
  const { file, line, column, isStmt, isa, discriminator } = position;
  const words: (string | number)[] = [file, line, column];
  for (const [word, flag] of FLAGS) if (position[flag]) words.push(word);
  if (isStmt !== wasStmt) words.push('is_stmt', Number(isStmt));
  if (isa) words.push('isa', isa);
  if (discriminator) words.push('discriminator', discriminator);
  listing.directive('.loc', `${`${words.join(' ')} `.padEnd(COMMENT_COLUMN)}; :${line}:${column}`);
}

export class LineDirectives {
  /** A `.loc` that waits for the bytes that it describes, with where the section's fixed bytes then ended. */
  private pending: { position: SourcePosition; section: Section; offset: number } | undefined = undefined;
  private isStmt = true;
  private withMd5 = 0;
  private warnedOfMd5 = false;
  private lastFile: Location | undefined = undefined;

  /** `claimTable` is called at each numbered `.file`, before it changes the table. */
  constructor(
    private readonly assembler: Assembler,
    private readonly table: LineTable,
    private readonly claimTable: () => void,
  ) {}

  /** `.file [number] ["directory"] "name" [md5 value] [source "text"]` */
  file(): void {
    const { parser, scanner, listing, input } = this.assembler;
    const number = isDigit(scanner.peek()) ? this.integer() : undefined;
    let file = this.readFile(number !== undefined);
    // The form without a number names the source for the symbol table, which AMDGPU objects don't do.
    if (number === undefined) return;

    this.claimTable();
    const { table } = this;
    const { files } = table;
    if (files.numbered.has(number))
      parser.fail(`an earlier .file already has the number ${number}`, input.statementStart);
    if (number === 0) [files.root, table.version] = [file, Math.max(table.version, 5)];
    else file = files.add(number, file);
    this.lastFile = input.locate();
    if (listing) listFile(listing, number, file);

    if (file.md5 !== undefined) this.withMd5++;
    if (!this.warnedOfMd5 && this.withMd5 > 0 && this.withMd5 < files.numbered.size + (files.root ? 1 : 0)) {
      this.warnedOfMd5 = true;
      this.assembler.warn(
        'some .file directives give an md5 and others do not; DWARF records one for every file or for none',
      );
    }
  }

  /** `.loc file [line [column]] [basic_block] [prologue_end] [epilogue_begin] [is_stmt n] [isa n] [discriminator n]` */
  loc(): void {
    const { parser, scanner, listing, object } = this.assembler;
    const { files, version } = this.table;
    const at = parser.position();
    const file = this.integer();
    if (file === 0 && version < 5) parser.fail(`files count from 1 in DWARF ${version}; only DWARF 5 has a file 0`, at);
    const known = file === 0 ? !files.isEmpty : files.numbered.has(file);
    if (!known) parser.fail(`no .file before this .loc has the number ${file}`, at);

    const position = sourcePosition(file, isDigit(scanner.peek()) ? this.integer() : 0);
    // LLVM keeps 16 bits of a column.
    if (isDigit(scanner.peek())) position.column = this.integer() & 0xffff;
    position.isStmt = this.isStmt;
    while (!scanner.atEnd()) this.readOption(position);

    if (listing) listLoc(listing, position, this.isStmt);
    this.isStmt = position.isStmt;
    this.placePending();
    this.pending = { position, section: object.section, offset: object.section.data.length };
  }

  /** Makes the waiting `.loc` a row: at the data that has followed it, or else here, if this is still its section. */
  placePending(): void {
    if (!this.pending) return;
    const { position, section, offset } = this.pending;
    this.pending = undefined;
    if (section !== this.assembler.object.section && section.data.length === offset) return;
    const label = newLabel();
    section.place(label);
    label.offset = offset;
    while (section.fragments[label.fragment].start > offset) label.fragment--;
    this.table.addRow(section, label, position);
  }

  get hasPending(): boolean {
    return this.pending !== undefined;
  }

  /** Says whether the table is fit to write. */
  finish(): boolean {
    if (this.pending && this.pending.section.data.length > this.pending.offset) this.placePending();
    const gap = this.table.files.firstGap();
    if (gap === undefined) return true;
    this.assembler.reporter.error(`the numbers of the .file directives leave out ${gap}`, this.lastFile);
    return false;
  }

  private integer(): number {
    return Number(this.bigInteger(32));
  }

  private bigInteger(bits: number): bigint {
    const { parser, scanner } = this.assembler;
    const at = parser.position();
    const value = isDigit(scanner.peek()) ? scanInteger(scanner) : 'expected an unsigned integer, written in digits';
    if (typeof value === 'string') return parser.fail(value, at);
    return value >> BigInt(bits) === 0n ? value : parser.fail(tooWide(value, bits), at);
  }

  private readFile(numbered: boolean): SourceFileName {
    const { parser, scanner } = this.assembler;
    const needNumber = (what: string) => numbered || parser.fail(`only a .file with a number can give ${what}`);
    const first = parser.string('.file takes a name in double quotes');
    const second = scanner.peek() === Char.Quote && needNumber('a directory') ? parser.string() : undefined;
    let file: SourceFileName = { directory: second === undefined ? '' : first, name: second ?? first };
    while (!scanner.atEnd()) {
      const at = parser.position();
      const keyword = parser.name(FILE_OPTIONS);
      if (keyword === 'md5' && needNumber('an md5')) file = { ...file, md5: this.bigInteger(128) };
      else if (keyword === 'source' && needNumber('the source')) file = { ...file, source: parser.string() };
      else parser.fail(FILE_OPTIONS, at);
    }
    return file;
  }

  private readOption(position: SourcePosition): void {
    const { parser } = this.assembler;
    const at = parser.position();
    const option = parser.name(`expected an option of .loc: ${LOC_OPTIONS}`);
    const valueAt = parser.position();
    const flag = FLAGS.find(([word]) => word === option);
    if (flag) {
      position[flag[1]] = true;
    } else if (option === 'is_stmt') {
      const value = parser.absolute();
      if (value !== 0 && value !== 1) parser.fail(`is_stmt takes 0 or 1, not ${value}`, valueAt);
      position.isStmt = value === 1;
    } else if (option === 'isa') {
      position.isa = parser.absolute();
      if (position.isa < 0) parser.fail(`isa takes an unsigned number, not ${position.isa}`, valueAt);
    } else if (option === 'discriminator') {
      position.discriminator = parser.absolute() >>> 0;
    } else {
      parser.fail(`.loc has no option '${readable(option)}': use ${LOC_OPTIONS}`, at);
    }
  }
}
