/** The text of an instruction, proven by encoding it again. */

import type { Form } from '../../codec/form.js';
import { Sink } from '../../core/bytes/sink.js';
import { Char } from '../../core/text/chars.js';
import { Scanner } from '../../core/text/scanner.js';
import type { Expression } from '../../expr/expression.js';
import { ExpressionParser } from '../../expr/parser.js';
import { AsmSymbol } from '../../expr/symbol.js';
import { UCODE_VERSION_FLAGS, UCODE_VERSIONS } from '../../isa/symbols.js';
import { printFlips } from '../../syntax/flips.js';
import { LineCache, LONGEST_LINE } from '../../syntax/line-cache/line-cache.js';
import { PrintingDecoder } from '../../syntax/printers.js';
import { StatementEncoder } from '../../syntax/statement-encoder.js';
import type { Subtarget } from '../../target/target.js';
import { Fact, packFacts, STAND_IN } from './line.js';

/** A field of an instruction that an expression fills, in bytes. */
export interface Placeholder {
  readonly offset: number;
  readonly size: number;
}

export const BRANCH_FIELD: Placeholder = { offset: 0, size: 2 };
const FIXUP_SIZES = { branch: BRANCH_FIELD.size, literal32: 4, literal64: 8 };
/** In bytes. Each longer instruction is proven on its own. */
const LONGEST_SHARED_PROOF = 8;

/** What the encoder made of a line. */
enum Proof {
  /** The same words. */
  Plain,
  /** The same words, once the line had a `flip`. */
  Flipped,
  Failed,
}

/** Every name is a symbol that has no value yet, but for those that the assembler defines. */
function standInExpressions(): ExpressionParser {
  const unknown = new AsmSymbol(STAND_IN);
  const known = new Map<string, AsmSymbol>();
  for (const [name, value] of Object.entries({ ...UCODE_VERSIONS, ...UCODE_VERSION_FLAGS })) {
    const symbol = new AsmSymbol(name);
    symbol.assignConstant(value, 0);
    known.set(name, symbol);
  }
  const named = (name: string) => known.get(name) ?? unknown;
  const symbols = { named, find: (scanner: Scanner) => named(scanner.wordText()) };
  return new ExpressionParser({ symbols, here: () => unknown, numbered: () => undefined });
}

/**
 * Decodes and prints for one wavefront size.
 *
 * Which SGPR or VGPR an operand names has no say in whether its text encodes back: the cache checks the range and the
 * alignment as the encoder would, and the rules are run again. So one proof serves all the instructions that differ in
 * such numbers alone.
 */
export class Spelling {
  readonly decoder: PrintingDecoder;
  readonly cache: LineCache;
  private readonly encoder: StatementEncoder<Expression>;
  private readonly scanner = new Scanner();
  private readonly line = new Sink(LONGEST_LINE);
  private standInAt = 0;

  constructor(subtarget: Subtarget) {
    // As `build` has it. That changes no printed text, and lets the two share their tables.
    const native: Subtarget = { ...subtarget, true16: 'either' };
    this.decoder = new PrintingDecoder(native);
    this.cache = new LineCache(this.decoder, { checksRules: true });
    this.encoder = new StatementEncoder(native, standInExpressions());
  }

  /**
   * Adds the instruction at `offset` to the cache, and returns its template, or 0 for bytes that are no instruction.
   * A branch has a placeholder for its label. `view` is of `bytes`.
   */
  spell(bytes: Uint8Array, view: DataView, offset: number, end: number): number {
    const { decoder } = this;
    const size = decoder.decode(bytes, offset, end);
    const { form } = decoder;
    if (!form) return 0;
    const proof = this.prove(size, form.target && BRANCH_FIELD);
    const isShared = proof === Proof.Plain && !form.target && size <= LONGEST_SHARED_PROOF;
    return this.cache.add(view, offset, this.line, 0, isShared, this.factsOf(form, proof));
  }

  /** A template of its own for an instruction, with this placeholder or with none. */
  respell(bytes: Uint8Array, offset: number, size: number, placeholder: Placeholder | undefined): number {
    this.decoder.decode(bytes, offset, offset + size);
    const proof = this.prove(size, placeholder);
    return this.cache.addUnlisted(this.line, this.factsOf(this.decoder.form as Form, proof));
  }

  private factsOf({ definition: { traits }, target }: Form, proof: Proof): number {
    const usesPc = traits.has('pc') || (traits.has('add') && traits.has('jump'));
    const flags =
      (target ? Fact.Branches : 0) |
      (traits.has('end') || traits.has('jump') ? Fact.Stops : 0) |
      (usesPc ? Fact.UsesPc : 0) |
      (traits.has('padding') ? Fact.Padding : 0) |
      (proof === Proof.Failed ? Fact.Inexact : 0);
    return packFacts(flags, this.standInAt);
  }

  /** Prints the decoded instruction, so that it encodes to the same words if any text does. */
  private prove(size: number, placeholder: Placeholder | undefined): Proof {
    this.print(placeholder);
    const { length } = this.line;
    if (this.makeExact(size, placeholder)) return this.line.length === length ? Proof.Plain : Proof.Flipped;
    return this.narrowLiteral(size, placeholder) ? Proof.Flipped : Proof.Failed;
  }

  private print(placeholder: Placeholder | undefined): void {
    const { line, decoder } = this;
    line.length = this.standInAt = 0;
    decoder.draft.printDeferred = placeholder && this.printStandIn;
    line.u8(Char.Tab);
    decoder.print(line);
    line.u8(Char.Newline);
  }

  /** A 16-bit operand cannot be written with the upper half of its literal, which is then left to `flip`. */
  private narrowLiteral(size: number, placeholder: Placeholder | undefined): boolean {
    const { draft } = this.decoder;
    const { literalLo, literalSize } = draft;
    if (literalSize !== 1) return false;
    draft.literalLo &= 0xffff;
    this.print(placeholder);
    if (this.makeExact(size, placeholder)) return true;
    draft.literalLo = literalLo;
    this.print(placeholder);
    return false;
  }

  private readonly printStandIn = (): void => {
    this.standInAt = this.line.length;
    this.line.text(STAND_IN);
  };

  /** Appends `flip` to the line if it needs that. False if that is not enough. */
  private makeExact(size: number, placeholder: Placeholder | undefined): boolean {
    const { encoder, line } = this;
    const obeysRules = encoder.encode(this.scanLine());
    if (!obeysRules && !encoder.encodeLeniently(this.scanLine())) return false;
    const { fixup, wordCount } = encoder;
    if (4 * wordCount > size || fixup?.offset !== placeholder?.offset) return false;
    if (fixup && FIXUP_SIZES[fixup.kind] !== placeholder?.size) return false;
    let count = obeysRules && 4 * wordCount === size ? 0 : 4 * wordCount < size ? size / 4 : 1;
    for (let index = count; index < wordCount; index++)
      if (this.difference(index, placeholder) !== 0) count = index + 1;
    if (count === 0) return true;
    const flips: number[] = [];
    while (flips.length < count) flips.push(this.difference(flips.length, placeholder));
    line.length--;
    printFlips(flips, line);
    line.u8(Char.Newline);
    return true;
  }

  private difference(index: number, placeholder: Placeholder | undefined): number {
    const { encoder, decoder } = this;
    const bits = decoder.draft.words[index] ^ (index < encoder.wordCount ? encoder.words[index] : 0);
    if (!placeholder || 4 * index < placeholder.offset || 4 * index >= placeholder.offset + placeholder.size)
      return bits;
    return placeholder.size === BRANCH_FIELD.size ? bits & ~0xffff : 0;
  }

  private scanLine(): Scanner {
    const { scanner } = this;
    scanner.bytes = this.line.bytes;
    scanner.pos = 0;
    scanner.word();
    return scanner;
  }
}
