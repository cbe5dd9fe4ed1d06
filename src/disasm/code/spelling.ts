/** The text of an instruction, proven by encoding it again. */

import type { Form } from '../../codec/form.js';
import type { RegisterSlot } from '../../codec/operands/register.js';
import { Char } from '../../core/chars.js';
import { Scanner } from '../../core/scanner.js';
import type { Sink } from '../../core/sink.js';
import type { Expression } from '../../expr/expression.js';
import { ExpressionParser } from '../../expr/parser.js';
import { AsmSymbol } from '../../expr/symbol.js';
import { UCODE_VERSION_FLAGS, UCODE_VERSIONS } from '../../isa/symbols.js';
import { printFlips } from '../../syntax/flips.js';
import { PrintingDecoder } from '../../syntax/printers.js';
import { StatementEncoder } from '../../syntax/statement-encoder.js';
import type { Subtarget } from '../../target/target.js';
import { Fact, packFacts, STAND_IN } from './line.js';
import { freeOperands, ProvenShapes } from './shapes.js';

/** A field of an instruction that an expression fills, in bytes. */
export interface Hole {
  readonly offset: number;
  readonly size: number;
}

export const BRANCH_FIELD: Hole = { offset: 0, size: 2 };
const FIXUP_SIZES = { branch: BRANCH_FIELD.size, literal32: 4, literal64: 8 };

function factsOf({ definition: { traits }, target }: Form): number {
  const usesPc = traits.has('pc') || (traits.has('add') && traits.has('jump'));
  return (
    (target ? Fact.Branches : 0) |
    (traits.has('end') || traits.has('jump') ? Fact.Stops : 0) |
    (usesPc ? Fact.UsesPc : 0) |
    (traits.has('padding') ? Fact.Padding : 0) |
    (traits.has('prefix') ? Fact.Prefix : 0)
  );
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

/** What is worked out once for each form. */
interface Profile {
  readonly facts: number;
  readonly free: readonly RegisterSlot[] | undefined;
}

/** Decodes and prints for one wavefront size. */
export class Spelling {
  readonly decoder: PrintingDecoder;
  private readonly encoder: StatementEncoder<Expression>;
  private readonly scanner = new Scanner();
  private readonly profiles = new Map<Form, Profile>();
  private readonly shapes = new ProvenShapes();
  private holeAt = 0;

  constructor(
    subtarget: Subtarget,
    private readonly pool: Sink,
  ) {
    this.decoder = new PrintingDecoder(subtarget);
    // As `build` has it.
    this.encoder = new StatementEncoder({ ...subtarget, true16: 'either' }, standInExpressions());
  }

  /**
   * Appends the line of the instruction at `offset` to the pool, and returns its facts, or 0 for bytes that are no
   * instruction. Unless `hole` says otherwise, a branch has one for its label.
   */
  spell(bytes: Uint8Array, offset: number, end: number, hole?: Hole | 'none'): number {
    const { pool, decoder } = this;
    const size = decoder.decode(bytes, offset, end);
    if (!decoder.form) return 0;
    const { facts, free } = this.profileOf(decoder.form);
    const field = hole === 'none' ? undefined : (hole ?? (facts & Fact.Branches ? BRANCH_FIELD : undefined));
    const start = pool.length;
    const hasShape = free !== undefined && field === undefined && size <= 8;
    this.print(start, field);
    const { length } = pool;
    let isExact = hasShape && this.shapes.has(decoder.form, free, decoder.draft);
    if (!isExact) {
      isExact = this.makeExact(start, size, field);
      if (isExact && hasShape && pool.length === length) this.shapes.add(size);
      isExact ||= this.narrowLiteral(start, size, field);
    }
    return packFacts(facts | (isExact ? 0 : Fact.Inexact), size, pool.length - start, this.holeAt - start);
  }

  private print(start: number, hole: Hole | undefined): void {
    const { pool, decoder } = this;
    pool.length = this.holeAt = start;
    decoder.draft.printDeferred = hole && this.printStandIn;
    pool.u8(Char.Tab);
    decoder.print(pool);
    pool.u8(Char.Newline);
  }

  /** A 16-bit operand cannot be written with the upper half of its literal, which is then left to `flip`. */
  private narrowLiteral(start: number, size: number, hole: Hole | undefined): boolean {
    const { draft } = this.decoder;
    const { literalLo, literalSize } = draft;
    if (literalSize !== 1) return false;
    draft.literalLo &= 0xffff;
    this.print(start, hole);
    if (this.makeExact(start, size, hole)) return true;
    draft.literalLo = literalLo;
    this.print(start, hole);
    return false;
  }

  private profileOf(form: Form): Profile {
    let profile = this.profiles.get(form);
    if (!profile) {
      const { machine } = this.decoder;
      const facts = factsOf(form) | (machine.wavefrontSize === 64 ? Fact.Wave64 : 0);
      profile = { facts, free: freeOperands(form, machine.has('true16')) };
      this.profiles.set(form, profile);
    }
    return profile;
  }

  private readonly printStandIn = (): void => {
    this.holeAt = this.pool.length;
    this.pool.text(STAND_IN);
  };

  /** Appends `flip` to the pool's last line if it needs that. False if that is not enough. */
  private makeExact(start: number, size: number, hole: Hole | undefined): boolean {
    const { encoder, pool } = this;
    const obeysRules = encoder.encode(this.scanFrom(start));
    if (!obeysRules && !encoder.encodeLeniently(this.scanFrom(start))) return false;
    const { fixup, wordCount } = encoder;
    if (4 * wordCount > size || fixup?.offset !== hole?.offset) return false;
    if (fixup && FIXUP_SIZES[fixup.kind] !== hole?.size) return false;
    let count = obeysRules && 4 * wordCount === size ? 0 : 4 * wordCount < size ? size / 4 : 1;
    for (let index = count; index < wordCount; index++) if (this.difference(index, hole) !== 0) count = index + 1;
    if (count === 0) return true;
    const flips: number[] = [];
    while (flips.length < count) flips.push(this.difference(flips.length, hole));
    pool.length--;
    printFlips(flips, pool);
    pool.u8(Char.Newline);
    return true;
  }

  private difference(index: number, hole: Hole | undefined): number {
    const { encoder, decoder } = this;
    const bits = decoder.draft.words[index] ^ (index < encoder.wordCount ? encoder.words[index] : 0);
    if (!hole || 4 * index < hole.offset || 4 * index >= hole.offset + hole.size) return bits;
    return hole.size === BRANCH_FIELD.size ? bits & ~0xffff : 0;
  }

  private scanFrom(start: number): Scanner {
    const { scanner } = this;
    scanner.bytes = this.pool.bytes;
    scanner.pos = start;
    scanner.word();
    return scanner;
  }
}
