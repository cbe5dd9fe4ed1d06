import { Encoder, type Fixup } from '../../codec/encoder.js';
import { readable } from '../../core/text.js';
import type { Expression } from '../../expr/expression.js';
import type { Target } from '../../target/target.js';
import type { Assembler } from '../assembler.js';
import type { Extension } from '../extension.js';
import type { Fixup as SectionFixup } from '../layout/section.js';
import { type KnownLines, LineMemory } from '../line-cache/constant-lines.js';
import { SymbolicLines, WORTHWHILE_SYMBOLIC_STATEMENTS } from '../line-cache/symbolic-lines.js';
import { addBranchTail } from './branches.js';

/** Encodes instruction statements into the current section. */
export class InstructionEmitter {
  private encoder: Encoder<Expression> | undefined = undefined;
  private target: Target | undefined = undefined;
  /** `encoder`, until a directive may have changed the target or the section. */
  private ready: Encoder<Expression> | undefined = undefined;
  private readonly observers: Extension[] = [];
  private readonly memory: LineMemory;
  private known: KnownLines | undefined = undefined;
  private symbolic: SymbolicLines | undefined = undefined;
  private symbolicStatements = 0;

  constructor(private readonly assembler: Assembler) {
    this.memory = assembler.options.memory ?? new LineMemory();
  }

  observe(extension: Extension): void {
    if (extension.instruction) this.observers.push(extension);
  }

  targetMayChange(): void {
    this.ready = undefined;
  }

  /** The mnemonic is the last scanned word. It may take the lines that follow too, if they are known. */
  statement(): void {
    const { assembler } = this;
    const { scanner } = assembler;
    const start = scanner.wordStart;
    const encoder = this.ready ?? this.prepare();
    this.known ??= this.memory.linesFor(encoder.machine);
    const known = this.known && this.isUnobserved() ? this.known : undefined;
    // A macro may have the name of an instruction, which only the statement loop would see.
    const end = assembler.macros.values.length > 0 ? start + 1 : assembler.input.source.end;
    const { data } = assembler.object.section;
    if (known?.replay(scanner, end, data)) {
      assembler.platform.countRegisters(known);
      return;
    }
    const symbolic = known && this.symbolic;
    if (symbolic?.replay(scanner, end, data)) {
      assembler.platform.countRegisters(symbolic);
      return;
    }
    if (encoder.encode(scanner)) {
      known?.remember(encoder, scanner, start);
      symbolic?.remember(encoder, scanner, start);
      if (encoder.followsFromValues) this.countSymbolic();
    } else if (!this.encodeFlipped(encoder)) this.reject(encoder);
    this.emit(encoder);
  }

  private countSymbolic(): void {
    if (++this.symbolicStatements !== WORTHWHILE_SYMBOLIC_STATEMENTS) return;
    const { object, parser } = this.assembler;
    this.symbolic = new SymbolicLines({ symbols: object.symbols, functions: parser.expressions.functions });
  }

  private isUnobserved(): boolean {
    const { observers } = this;
    for (let i = 0; i < observers.length; i++) if (!observers[i].ignoresInstructions?.()) return false;
    return this.assembler.listing === undefined;
  }

  private emit(encoder: Encoder<Expression>): void {
    const { assembler, observers } = this;
    const { warning } = encoder;
    if (warning !== undefined) assembler.warn(warning.message, warning.at);
    assembler.platform.countRegisters(encoder);
    for (let i = 0; i < observers.length; i++) observers[i].instruction?.(encoder);
    assembler.listing?.instruction(encoder);
    const fixup = encoder.fixup && this.defer(encoder.fixup);
    const { data } = assembler.object.section;
    const { words, wordCount } = encoder;
    for (let i = 0; i < wordCount; i++) data.u32(words[i]);
    if (fixup?.kind === 'branch' && this.target) addBranchTail(assembler, fixup, this.target);
  }

  private prepare(): Encoder<Expression> {
    const { platform, parser, object, input } = this.assembler;
    const { section } = object;
    if (section.isNobits) {
      parser.fail(`SHT_NOBITS section '${readable(section.name)}' cannot have instructions`, input.statementStart);
    }
    const target = platform.target();
    if (!this.encoder || target !== this.target) {
      this.encoder = new Encoder(target, parser.expressions);
      this.known = undefined;
      this.symbolic = undefined;
      this.symbolicStatements = 0;
    }
    this.target = target;
    this.ready = this.encoder;
    return this.encoder;
  }

  private encodeFlipped(encoder: Encoder<Expression>): boolean {
    const { options, scanner } = this.assembler;
    return options.dialect === 'native' && encoder.encodeFlipped(scanner);
  }

  private reject(encoder: Encoder<Expression>): never {
    const { at, message } = encoder.failure();
    this.assembler.scanner.pos = this.assembler.input.statementStart;
    return this.assembler.parser.fail(message, at);
  }

  private defer({ kind, offset, expression, at }: Fixup<Expression>): SectionFixup {
    const { object, input } = this.assembler;
    object.symbols.registerUses(expression);
    if (kind === 'branch') return object.section.addFixup('branch', 2, expression, input.locate(at), offset);
    return object.section.addFixup('literal', kind === 'literal32' ? 4 : 8, expression, input.locate(at), offset);
  }
}
