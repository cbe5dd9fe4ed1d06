/** `.reg` and `.mask`, which name registers, and the names of VCC and EXEC that hold for either wave size. */
import { Char } from '../../core/text/chars.js';
import { NameTable } from '../../core/text/name-table.js';
import type { Scanner } from '../../core/text/scanner.js';
import { readable } from '../../core/text/text.js';
import type { RegisterName, RegisterNames } from '../../expr/reader.js';
import { SymbolKind } from '../../expr/symbol.js';
import { NAMED_REGISTERS } from '../../isa/symbols.js';
import { allNames } from '../../isa/table.js';
import type { Assembler } from '../assembler.js';
import type { DirectiveTable } from '../extension.js';

const FORM = 'as in .reg acc, v[16:31]';
const NUMBERED = /^(v|s|a|acc|ttmp)(\d+)?$/;
/** No file has more. Each use is held against the GPU's own number. */
const MOST_REGISTERS = 256;

const WAVE_REGISTERS: Readonly<Record<string, RegisterName>> = {
  vcc_wave: { file: 'vcc', first: 0, count: 'wave' },
  exec_wave: { file: 'exec', first: 0, count: 'wave' },
};

const isReserved = (name: string): boolean =>
  (NUMBERED.test(name) && name !== 'acc') ||
  name === 'off' ||
  Object.hasOwn(WAVE_REGISTERS, name) ||
  allNames(NAMED_REGISTERS).some((each) => each === name || each === `${name}_lo`);

export class SourceRegisterNames implements RegisterNames {
  readonly directives: DirectiveTable = { '.reg': () => this.define(false), '.mask': () => this.define(true) };
  private names = new NameTable<RegisterName>(Object.entries(WAVE_REGISTERS));
  /** Those of the file, while a kernel is open. */
  private outer: NameTable<RegisterName> | undefined = undefined;
  private inputs: RegisterNames | undefined = undefined;
  /** `acc[0:3]` also stands for AGPRs, so a line that has it no longer means the same wherever it is. */
  hidesAgprs = false;

  constructor(private readonly assembler: Assembler) {}

  find(scanner: Scanner): RegisterName | undefined {
    const name = this.inputs?.find(scanner) ?? this.names.find(scanner);
    if (name === undefined || !this.isSymbol(scanner.wordText())) return name;
    // A source may have had a symbol of its own with a name that is now built in.
    if (Object.hasOwn(WAVE_REGISTERS, scanner.wordText())) return undefined;
    return this.assembler.parser.fail(
      `'${readable(scanner.wordText())}' names both registers and a symbol`,
      scanner.wordStart,
    );
  }

  /** The names that a kernel gives end with it. */
  enterKernel(inputs: RegisterNames): void {
    const { names } = this;
    this.outer = names;
    this.inputs = inputs;
    this.names = new NameTable(names.names.map((name, i) => [name, names.values[i]]));
  }

  leaveKernel(): void {
    this.names = this.outer ?? this.names;
    this.outer = undefined;
    this.inputs = undefined;
  }

  private isSymbol(name: string): boolean {
    return (this.assembler.object.symbols.get(name)?.kind ?? SymbolKind.Undefined) !== SymbolKind.Undefined;
  }

  private define(isMask: boolean): void {
    const { parser, scanner, listing, input } = this.assembler;
    const at = parser.position();
    const name = scanner.word() ? scanner.wordText() : parser.fail(`expected a name for the registers, ${FORM}`);
    if (isReserved(name) || this.inputs?.find(scanner))
      parser.fail(`${readable(name)} already names registers of its own`, at);
    if (this.isSymbol(name)) parser.fail(`'${readable(name)}' is already a symbol`, at);
    parser.expect(Char.Comma, `expected ',' and the registers, ${FORM}`);
    const registersAt = parser.position();
    const registers = this.readRegisters();
    const { file, first, count } = registers;
    if (isMask && count !== 'wave' && (file !== 's' || count !== 1)) {
      parser.fail('a lane mask is given by its first SGPR, as in .mask saved, s8', registersAt);
    }
    parser.end();
    input.chargeRecord();
    this.names.set(name, isMask ? { ...registers, count: 'wave' } : registers);
    this.hidesAgprs ||= name === 'acc';
    const range = isMask || count === 'wave' || count === 1 ? `${first}` : `[${first}:${first + count - 1}]`;
    listing?.line(`; ${name} = ${file}${file === 'vcc' || file === 'exec' ? '' : range}`);
  }

  /** A register, a range, an earlier name or a part of one. A named range may have any size. */
  private readRegisters(): RegisterName {
    const { parser, scanner } = this.assembler;
    const at = parser.position();
    const refuse = () => parser.fail(`expected registers or an earlier name, ${FORM}`, at);
    if (!scanner.word()) refuse();
    const text = scanner.wordText();
    const named = this.find(scanner);
    const [, prefix, number] = NUMBERED.exec(text) ?? (named ? [] : refuse());
    const file = prefix === 'acc' ? 'a' : (prefix as RegisterName['file']);
    const whole = named ?? { file, first: 0, count: MOST_REGISTERS };
    const isIndexed = number === undefined && scanner.accept(Char.OpenBracket);
    if (!isIndexed && number === undefined) return named ?? refuse();
    const low = isIndexed ? parser.absolute() : Number(number);
    const high = isIndexed && scanner.accept(Char.Colon) ? parser.absolute() : low;
    if (isIndexed) parser.expect(Char.CloseBracket);
    if (whole.count === 'wave')
      return parser.fail(`the size of ${readable(text)} depends on the wave size, so no part of it can be named`, at);
    if (high < low) parser.fail('this range ends before it starts', at);
    if (low < 0 || high >= whole.count)
      parser.fail(`${named ? readable(text) : 'a file'} has the registers 0 to ${whole.count - 1}`, at);
    return { file: whole.file, first: whole.first + low, count: high - low + 1 };
  }
}
