import { readable } from '../../core/text/text.js';
import type { Expression } from '../../expr/expression.js';
import { NO_LABEL } from '../../expr/reader.js';
import type { Instruction } from '../../isa/instruction.js';
import { type EncodedInstruction, type Fixup, StatementEncoder } from '../../syntax/statement-encoder.js';
import type { Target } from '../../target/target.js';
import type { Assembler } from '../assembler.js';
import type { Extension } from '../extension.js';
import { BRANCH_FIELD_SIZE } from '../layout/label-branches.js';
import type { Fixup as SectionFixup } from '../layout/section.js';
import { ExpressionRecorder } from '../line-cache/expression-recorder.js';
import { LineCache, SharedLines } from '../line-cache/line-cache.js';
import { addBranchTail, hasBranchTails } from './branches.js';
import { EncodedValue } from './encoded-value.js';

/** What serves one target. */
interface Tools {
  readonly target: Target;
  readonly encoder: StatementEncoder<Expression>;
  readonly expressions: ExpressionRecorder;
  readonly cache: LineCache;
}

/** Encodes instructions into the current section. */
export class InstructionEmitter {
  private tools: Tools | undefined = undefined;
  /** `tools`, until a directive may have changed the target or the section. */
  private ready: Tools | undefined = undefined;
  private readonly observers: Extension[] = [];
  /** Neither they nor a listing want the instructions. Only a directive can make them start to. */
  private unobserved = false;
  private readonly sharedLines: SharedLines;

  constructor(private readonly assembler: Assembler) {
    this.sharedLines = assembler.options.sharedLines ?? new SharedLines();
  }

  observe(extension: Extension): void {
    if (extension.instruction) this.observers.push(extension);
  }

  targetMayChange(): void {
    this.ready = undefined;
    this.unobserved = false;
  }

  /** The mnemonic is the last scanned word. It may take the lines that follow too, if they are in the cache. */
  statement(): void {
    const { assembler } = this;
    const { scanner } = assembler;
    const start = scanner.wordStart;
    const { encoder, expressions, cache } = this.ready ?? this.prepare();
    this.unobserved ||= this.isUnobserved();
    const usesCache = this.unobserved && cache.isWorthwhile();
    if (usesCache && cache.replay(scanner)) return;
    expressions.reset();
    const isPlain = encoder.encode(scanner);
    if (!isPlain && !this.encodeNative(encoder)) this.reject(encoder);
    const { warning } = encoder;
    if (warning !== undefined) assembler.warn(warning.message, warning.at);
    else if (isPlain && usesCache) cache.add(scanner, start);
    this.announce(encoder);
    if (encoder.label !== NO_LABEL)
      assembler.object.branch(encoder.label, assembler.input.keepSource(), encoder.labelAt);
    this.append(encoder);
  }

  /** An instruction that the assembler has generated. */
  value(instruction: Instruction): void {
    const { target } = this.ready ?? this.prepare();
    const { symbols } = this.assembler.object;
    const encoded = new EncodedValue(instruction, target, (name) => symbols.named(name).reference());
    this.announce(encoded);
    this.append(encoded);
  }

  private isUnobserved(): boolean {
    const { observers } = this;
    for (let i = 0; i < observers.length; i++) if (!observers[i].ignoresInstructions?.()) return false;
    // A directive that is generating statements may yet change what they want.
    return this.assembler.listing === undefined && this.assembler.input.source.kind !== 'generated';
  }

  private announce(encoder: EncodedInstruction<Expression>): void {
    const { assembler, observers } = this;
    assembler.platform.countRegisters(encoder);
    if (this.unobserved) return;
    for (let i = 0; i < observers.length; i++) observers[i].instruction?.(encoder);
    assembler.listing?.instruction(encoder);
  }

  private append(encoder: EncodedInstruction<Expression>): void {
    const { assembler } = this;
    const fixup = encoder.fixup && this.defer(encoder.fixup);
    const { data } = assembler.object.section;
    const { words, wordCount } = encoder;
    for (let i = 0; i < wordCount; i++) data.u32(words[i]);
    if (fixup?.kind === 'branch' && this.tools) addBranchTail(assembler, fixup, this.tools.target);
  }

  private prepare(): Tools {
    const { platform, parser, object, input, listing } = this.assembler;
    const { section } = object;
    if (section.isNobits) {
      parser.fail(
        `the section '${readable(section.name)}' holds only zeros, so instructions must go elsewhere, such as in .text`,
        input.statementStart,
      );
    }
    const target = platform.target();
    if (this.tools?.target !== target) {
      const expressions = new ExpressionRecorder(parser.expressions, platform.counters);
      const encoder = new StatementEncoder(target, expressions);
      expressions.named = encoder;
      if (!listing && !hasBranchTails(this.assembler, target)) expressions.labels = object.symbols;
      const cache = new LineCache(this.assembler, this.sharedLines, target, encoder, expressions);
      this.tools = { target, encoder, expressions, cache };
    }
    this.ready = this.tools;
    return this.tools;
  }

  /** What only the native dialect has is tried last, so that it costs other statements nothing. */
  private encodeNative(encoder: StatementEncoder<Expression>): boolean {
    const { options, scanner } = this.assembler;
    return options.dialect === 'native' && (encoder.encodeForWave(scanner) || encoder.encodeFlipped(scanner));
  }

  private reject(encoder: StatementEncoder<Expression>): never {
    const { at, message } = this.assembler.options.dialect === 'native' ? encoder.portableFailure() : encoder.failure();
    this.assembler.scanner.pos = this.assembler.input.statementStart;
    return this.assembler.parser.fail(message, at);
  }

  private defer({ kind, offset, expression, at }: Fixup<Expression>): SectionFixup {
    const { object, input } = this.assembler;
    object.symbols.registerUses(expression);
    if (kind === 'branch')
      return object.section.addFixup('branch', BRANCH_FIELD_SIZE, expression, input.locate(at), offset);
    return object.section.addFixup('literal', kind === 'literal32' ? 4 : 8, expression, input.locate(at), offset);
  }
}
