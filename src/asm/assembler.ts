import { Sink } from '../core/bytes/sink.js';
import { Char, isDigit } from '../core/text/chars.js';
import { NameTable } from '../core/text/name-table.js';
import type { Scanner } from '../core/text/scanner.js';
import { byteStringBytes, readable } from '../core/text/text.js';
import { scanInteger, scanName } from '../expr/literals.js';
import { ExpressionParser } from '../expr/parser.js';
import { formatName } from '../expr/print.js';
import type { AsmSymbol } from '../expr/symbol.js';
import type { Instruction } from '../isa/instruction.js';
import { StatedWavefront } from './amdgpu/stated-wavefront.js';
import type { Directive, DirectiveTable, Extension, Platform } from './extension.js';
import { Statements } from './guards/statements.js';
import { InstructionEmitter } from './instructions/emitter.js';
import { ObjectBuilder } from './layout/builder.js';
import { type AssemblerOptions, DEFAULT_LIMITS, type Limits, type SourceFile } from './options.js';
import { Listing } from './output/listing.js';
import { SymbolValueRecorder } from './output/symbol-values.js';
import { assign } from './parse/assignment.js';
import { Input } from './parse/input.js';
import { NumberedLabels } from './parse/numbered-labels.js';
import { StatementParser } from './parse/parser.js';
import { Reporter, StatementError } from './parse/reporter.js';
import { explainStrayCharacter } from './parse/stray-characters.js';

const NO_STATEMENT = 'expected an instruction, a directive or a label';

/** Reads statements and hands each to its label, assignment, macro, directive or instruction. */
export class Assembler {
  readonly limits: Limits;
  readonly reporter: Reporter;
  readonly input: Input;
  readonly scanner: Scanner;
  readonly parser: StatementParser;
  readonly object = new ObjectBuilder();
  readonly numberedLabels = new NumberedLabels(this.object.symbols);
  /** Present for text output. The object is built either way, and each directive prints itself here. */
  readonly listing: Listing | undefined;
  readonly platform: Platform;
  readonly instructions: InstructionEmitter;
  /** A purged macro is undefined. */
  readonly macros = new NameTable<Directive | undefined>();
  readonly statedWavefront = new StatedWavefront();
  /** Present if the options have a plan of guards. */
  readonly numbered: Statements | undefined;
  /** Present if the options ask for the values of symbols. */
  readonly values: SymbolValueRecorder | undefined;
  /** Whether some kernel has `.auto_waits`. */
  hasAutoWaits = false;
  readonly extensions: Extension[] = [];
  private readonly directiveObservers: Extension[] = [];
  private readonly directiveTables: DirectiveTable[] = [];
  /** Those that the source has used, which are few of all that there are. */
  private readonly usedDirectives = new NameTable<Directive>();
  /** The text of `.print`. */
  readonly printed = new Sink();
  /** Whether each label needs its `AsmSymbol`, for the listing or an extension. */
  private observesLabels: boolean;
  private stopped = false;
  private claimed = 0;

  /** `createPlatform` may use everything but `platform` and `instructions`. */
  constructor(
    readonly options: AssemblerOptions,
    createPlatform: (assembler: Assembler) => Platform,
  ) {
    const { object, numberedLabels } = this;
    const { symbols } = object;
    this.limits = { ...DEFAULT_LIMITS, ...options.limits };
    this.reporter = new Reporter(options);
    this.input = new Input(this.limits);
    this.scanner = this.input.scanner;
    this.listing =
      options.output === 'text' ? new Listing(options.showEncoding ?? false, options.dialect === 'llvm') : undefined;
    this.observesLabels = this.listing !== undefined;
    const expressions = new ExpressionParser(
      {
        symbols,
        here: () => this.labelHere(),
        numbered: (label, forward, at) =>
          forward ? numberedLabels.ahead(label, this.input.locate(at)) : numberedLabels.behind(label),
      },
      this.limits.expressionDepth,
    );
    this.parser = new StatementParser(this.input, expressions, object.fixedDistance);
    this.values = options.symbolValues ? new SymbolValueRecorder(this) : undefined;
    this.platform = createPlatform(this);
    this.instructions = new InstructionEmitter(this);
    this.numbered = options.guards && new Statements(this, options.guards);
    // Guards go in before any other extension hears of their statement.
    if (this.numbered) this.extend(this.numbered);
    this.extend(this.platform);
  }

  addDirectives(table: DirectiveTable): void {
    this.directiveTables.push(table);
  }

  extend(extension: Extension): void {
    this.extensions.push(extension);
    this.addDirectives(extension.directives);
    this.instructions.observe(extension);
    if (extension.label) this.observesLabels = true;
    if (extension.directive) this.directiveObservers.push(extension);
  }

  /** Reports an error and goes on with the statement, where `parser.fail` gives it up. */
  error(message: string, at = this.input.statementStart): void {
    this.reporter.error(message, this.input.locate(at));
  }

  warn(message: string, at = this.input.statementStart): void {
    this.reporter.warning(message, this.input.locate(at));
  }

  /** Called before `size` bytes are emitted at once, so that a huge request is refused and not allocated. */
  claimSpace(size: number, at: number): void {
    this.claimed += size;
    if (this.claimed <= this.limits.sectionSize) return;
    this.input.refuse(
      `the sections would hold more than ${this.limits.sectionSize} bytes`,
      'section-size',
      this.input.locate(at),
    );
  }

  /** Nothing more is read. */
  stop(): void {
    this.stopped = true;
  }

  /** Reads the whole source. False if a fatal error cut it short. */
  read(file: SourceFile): boolean {
    if (!this.reporter.attempt(() => this.input.enterFile(file))) return false;
    while (!this.stopped) {
      if (!this.reporter.attempt(() => this.statements())) return false;
      if (this.reporter.errorCount >= this.limits.errors) {
        this.reporter.error('too many errors; --max-errors raises the limit');
        return false;
      }
    }
    return true;
  }

  /** Reads lines that the current directive has generated, as byte strings. The source's macros do not apply. */
  insert(lines: readonly string[]): void {
    if (lines.length === 0) return;
    this.generate(`${lines.join('\n')}\n`, () => {
      while (this.scanner.pos < this.input.source.end) this.statement();
    });
  }

  /** As `insert`, for instructions that are values. */
  insertInstructions(instructions: readonly Instruction[]): void {
    this.generate('\n', () => {
      for (const instruction of instructions) this.instructions.value(instruction);
    });
  }

  private generate(text: string, emit: () => void): void {
    const { input } = this;
    const { statementStart } = input;
    input.enterGenerated(byteStringBytes(text));
    try {
      input.statementStart = 0;
      emit();
    } finally {
      input.leave();
      input.statementStart = statementStart;
    }
  }

  /** Whether a statement may start with this word, which starts with a dot. */
  knowsDirective(word: string): boolean {
    return (this.macros.get(word) ?? this.directiveNamed(word)) !== undefined;
  }

  /** Those that start a statement, and not those inside a block. */
  get directiveNames(): string[] {
    return [...new Set(this.directiveTables.flatMap(Object.keys))];
  }

  /** Defines a label of the source at the current place. */
  label(symbol: AsmSymbol): void {
    this.object.label(symbol, this.locateStatement);
    this.input.chargeRecord();
    this.listing?.line(`${formatName(symbol.name)}:`);
    for (const extension of this.extensions) extension.label?.(symbol);
  }

  /** The listing keeps the source's blank lines. An expansion's last newline is not the source's. */
  readonly echoBlankLine = (): void => {
    const { bytes, pos } = this.scanner;
    if (!this.listing || (bytes[pos] !== Char.Newline && bytes[pos] !== Char.Return)) return;
    const { source } = this.input;
    let start = pos;
    while (start > source.start && (bytes[start - 1] === Char.Space || bytes[start - 1] === Char.Tab)) start--;
    const added = source.appendedNewline && pos === source.end - 1;
    if (!added && (start === source.start || bytes[start - 1] === Char.Newline)) this.listing.line('');
  };

  private readonly locateStatement = () => this.input.locate();

  private labelHere(): AsmSymbol {
    const symbol = this.object.symbols.temporary();
    this.object.label(symbol);
    this.listing?.line(`${symbol.name}:`);
    return symbol;
  }

  private statements(): void {
    const { scanner, input } = this;
    try {
      while (!this.stopped) {
        if (scanner.pos < input.source.end) this.statement();
        else if (!input.source.repetition?.advance(input.source) && !input.leave()) this.stop();
      }
    } catch (error) {
      if (!(error instanceof StatementError) || error.fatal) throw error;
      if (scanner.pos < input.source.end) this.parser.skipStatement();
      throw explainStrayCharacter(error);
    }
  }

  /** Reads the statement that the scanner stands before. */
  statement(): void {
    const { scanner } = this;
    if (!scanner.word()) {
      this.unusualStatement();
      return;
    }
    this.input.statementStart = scanner.wordStart;
    this.values?.statement();
    const next = scanner.peek();
    if (next === Char.Colon && this.acceptLabel()) return;
    if (next === Char.Equals && scanner.bytes[scanner.pos + 1] !== Char.Equals) {
      scanner.pos++;
      assign(this, this.object.symbols.namedByWord(scanner), true);
      this.passNewline();
    } else {
      const macro = this.macros.values.length > 0 ? this.macros.find(scanner) : undefined;
      if (macro && this.input.source.kind !== 'generated') macro(this);
      else if (scanner.bytes[scanner.wordStart] === Char.Dot) this.directive();
      else {
        this.instructions.statement();
        this.passNewline();
      }
    }
  }

  /** Defines the last scanned word as a label, if a colon follows it. */
  acceptLabel(): boolean {
    const { scanner, object, input } = this;
    if (scanner.peek() !== Char.Colon || this.isPairSeparator()) return false;
    input.statementStart = scanner.wordStart;
    scanner.pos++;
    if (!this.observesLabels && !scanner.wordIs('.') && object.compactLabel(scanner)) input.chargeRecord();
    else this.namedLabel(object.symbols.namedByWord(scanner));
    return true;
  }

  /** Saves the statement loop a turn. */
  private passNewline(): void {
    if (this.scanner.bytes[this.scanner.pos] === Char.Newline) this.scanner.pos++;
  }

  /** The `::` between the halves of a dual instruction, whose first may have no operands. */
  private isPairSeparator(): boolean {
    return this.scanner.bytes[this.scanner.pos + 1] === Char.Colon;
  }

  private directiveNamed(word: string): Directive | undefined {
    const name = word.toLowerCase();
    return this.directiveTables.findLast((table) => name in table)?.[name];
  }

  /** The directive that was scanned last, which the source has not used before in this spelling. */
  private newDirective(): Directive {
    const { scanner } = this;
    const word = scanner.wordText();
    const directive = this.directiveNamed(word);
    if (!directive) this.parser.fail(`unknown directive '${readable(word)}'`, scanner.wordStart);
    this.usedDirectives.addWord(scanner, word, directive);
    return directive;
  }

  private directive(): void {
    const { scanner, input, parser } = this;
    const directive = this.usedDirectives.find(scanner) ?? this.newDirective();
    const { source } = input;
    this.instructions.targetMayChange();
    for (const observer of this.directiveObservers) observer.directive?.();
    directive(this);
    if (input.source !== source || scanner.pos >= source.end) return;
    parser.end();
    this.passNewline();
  }

  private namedLabel(symbol: AsmSymbol): void {
    if (symbol.name === '.')
      this.parser.fail("'.' is the current address, and cannot name a label", this.input.statementStart);
    this.label(symbol);
  }

  /** A blank line, a comment, a numbered label, or a name that is not a plain word. */
  private unusualStatement(): void {
    const { scanner, parser } = this;
    const char = scanner.peek();
    const start = scanner.pos;
    this.input.statementStart = start;
    if (char === Char.Newline || char === Char.Return) {
      this.echoBlankLine();
      scanner.pos++;
    } else if (char === Char.Hash || scanner.atEnd()) {
      parser.skipLine();
      if (this.options.dialect === 'native') this.listing?.comment(scanner.bytes, start, scanner.pos - 1);
    } else if (isDigit(char)) {
      const number = scanInteger(scanner);
      if (typeof number === 'string' || !scanner.accept(Char.Colon)) {
        this.parser.fail(NO_STATEMENT, start);
      }
      this.label(this.numberedLabels.define(Number(number)));
    } else if (char === Char.Slash && scanner.bytes[start + 1] === Char.Star) {
      scanner.pos = this.input.source.end;
      parser.fail('this comment has no closing */', start);
    } else {
      const name = scanName(scanner);
      if (name && scanner.accept(Char.Colon)) this.namedLabel(this.object.symbols.named(name));
      else if (name && scanner.accept(Char.Equals)) assign(this, this.object.symbols.named(name), true);
      else (this.macros.get(name ?? '') ?? parser.fail(NO_STATEMENT, start))(this);
    }
  }
}
