import { MAX_OPERANDS } from '../codec/draft.js';
import { explain, type Form, type Refusal } from '../codec/form.js';
import type { Machine } from '../codec/machine.js';
import { perSubtarget } from '../codec/shared.js';
import { readInstruction } from '../codec/values.js';
import type { Sink } from '../core/bytes/sink.js';
import { Char } from '../core/text/chars.js';
import { Scanner } from '../core/text/scanner.js';
import { byteString } from '../core/text/text.js';
import { type ExpressionReader, NO_LABEL } from '../expr/reader.js';
import type { Instruction } from '../isa/instruction.js';
import type { Subtarget } from '../target/target.js';
import { applyFlips, findFlips } from './flips.js';
import type { FormSyntax, Keyword } from './form-syntax.js';
import { miscasedRegisterHintAt } from './miscased-register.js';
import { Mnemonics } from './mnemonics.js';
import { type FixupKind, Parser } from './parse/parser.js';
import { PlainOperands, REFUSED } from './parse/plain-operands.js';
import { explainAbsentModifier, explainWaveSize } from './portability.js';
import { UnknownMnemonics } from './unknown-mnemonic.js';

/** A field of an instruction that waits for the value of an expression. */
export interface Fixup<Deferred> {
  readonly kind: FixupKind;
  /** Bytes into the instruction. */
  readonly offset: number;
  readonly expression: Deferred;
  /** Where the operand starts in the scanner's bytes. */
  readonly at: number;
}

export interface Remark {
  /** An offset into the scanner's bytes. */
  readonly at: number;
  readonly message: string;
}

/** One past the highest register of each file that some code names, or 0. */
export interface RegisterUse {
  readonly nextFreeSgpr: number;
  readonly nextFreeVgpr: number;
  readonly nextFreeAgpr: number;
}

/** An instruction that has been encoded, as an assembler and its listing need it. */
export interface EncodedInstruction<Deferred> extends RegisterUse {
  readonly machine: Machine;
  readonly words: Int32Array;
  readonly wordCount: number;
  readonly fixup: Fixup<Deferred> | undefined;
  readonly form: Form | undefined;
  instruction(): Instruction;
  print(sink: Sink, printExpression: (expression: Deferred) => void): void;
}

const NO_SUCH_OPERAND = 'the instruction takes no such operand or modifier';
/** Each search reads an instruction's forms for every GPU, so a source full of mistakes gets only this many. */
const MOST_SEARCHES = 50;

const mnemonicsOf = perSubtarget((machine) => new Mnemonics(machine));

/** Turns one statement at a time into words, which are left in its fields. */
export class StatementEncoder<Deferred> implements EncodedInstruction<Deferred> {
  readonly machine: Machine;
  readonly words: Int32Array;
  wordCount = 0;
  fixup: Fixup<Deferred> | undefined;
  /** The one that was chosen. */
  private syntax: FormSyntax | undefined;
  private readonly parser: Parser;
  private readonly plain: PlainOperands;
  private readonly mnemonics: Mnemonics;
  private readonly unknown: UnknownMnemonics;
  private readonly operandStarts = new Int32Array(MAX_OPERANDS);
  private forOtherSize: StatementEncoder<unknown> | undefined = undefined;
  private searches = 0;
  private statementStart = 0;
  private waivesRules = false;
  /** Of the form that got furthest. */
  private failureAt = 0;
  private reason: Refusal = '';

  constructor(
    private readonly subtarget: Subtarget,
    expressions: ExpressionReader<Deferred>,
  ) {
    this.mnemonics = mnemonicsOf(subtarget);
    const { machine } = this.mnemonics;
    this.machine = machine;
    this.parser = new Parser(machine, expressions);
    this.plain = new PlainOperands(this.parser, machine.registers.sgprCount);
    this.words = this.parser.words;
    this.unknown = new UnknownMnemonics(machine);
  }

  get form(): Form | undefined {
    return this.syntax?.form;
  }

  /** The target of a branch, if `readLabel` knew it. The branch then has no `fixup`. */
  get label(): number {
    return this.parser.label;
  }

  /** Where `label` starts in the scanner's bytes. */
  get labelAt(): number {
    return this.parser.fixupAt;
  }

  get nextFreeSgpr(): number {
    return this.parser.operands.registers.nextFreeSgpr;
  }

  get nextFreeVgpr(): number {
    return this.parser.operands.registers.nextFreeVgpr;
  }

  get nextFreeAgpr(): number {
    return this.parser.operands.registers.nextFreeAgpr;
  }

  /** Of the last statement, which was encoded all the same. */
  get warning(): Remark | undefined {
    const { warning, warningAt } = this.parser;
    return warning === undefined ? undefined : { at: warningAt, message: warning };
  }

  /** Encodes the statement whose mnemonic `scanner` has just scanned, and leaves it at the statement's end. */
  encode(scanner: Scanner, given?: readonly FormSyntax[]): boolean {
    const { parser } = this;
    const { wordStart, wordEnd, pos } = scanner;
    this.statementStart = wordStart;
    parser.scanner = scanner;
    parser.operands.beginStatement();
    let forms = given ?? this.mnemonics.formsFor(scanner);
    if (forms === undefined || forms.length === 0) {
      this.failureAt = wordStart;
      this.reason = this.unknown.explain(byteString(scanner.bytes, wordStart, wordEnd));
      return false;
    }
    let progress = -1;
    for (let i = 0; i < forms.length; i++) {
      const syntax = forms[i];
      const { form } = syntax;
      scanner.pos = pos;
      parser.begin(form.template);
      const fits = this.readOperands(syntax) && this.readModifiers(syntax);
      if (fits && this.obeysRules(syntax)) return this.finish(syntax);
      // A later form takes more kinds of operand, so of two that stop at one place it has the fuller account.
      const reached = fits ? scanner.pos + 1 : parser.failureAt;
      if (reached > progress || (reached === progress && form.suffix === '_e64')) {
        progress = reached;
        this.failureAt = parser.failureAt;
        this.reason = parser.reason;
      }
      if (fits && !form.yields) break;
      if (forms.length === 1) forms = this.mnemonics.complete(forms);
    }
    return false;
  }

  /** False only if the last scanned word, which ends the statement, is certain to be no register. */
  mayNameRegister(scanner: Scanner): boolean {
    return this.parser.operands.registers.mayBeNamedBy(scanner);
  }

  /** As `encode`, but if every form breaks a rule across its operands, the first is taken all the same. */
  encodeLeniently(scanner: Scanner): boolean {
    if (this.encode(scanner)) return true;
    scanner.pos = this.statementStart;
    scanner.word();
    this.waivesRules = true;
    try {
      return this.encode(scanner);
    } finally {
      this.waivesRules = false;
    }
  }

  /** After `encode` has failed: takes the statement if its mnemonic ends in `_wave`, for the size of a lane mask. */
  encodeForWave(scanner: Scanner): boolean {
    scanner.pos = this.statementStart;
    const forms = scanner.word() && this.mnemonics.formsForWave(scanner.wordText());
    return forms ? this.encode(scanner, forms) : false;
  }

  /** After `encode` has failed: takes the statement if it ends in `flip:[…]`, which so costs the others nothing. */
  encodeFlipped(scanner: Scanner): boolean {
    const { parser, statementStart: start } = this;
    const flipsAt = findFlips(scanner.bytes, start);
    if (flipsAt === undefined) return false;
    const head = new Scanner();
    head.bytes = scanner.bytes.slice(start, flipsAt + 1).fill(Char.Newline, -1);
    head.word();
    if (!this.encodeLeniently(head)) {
      this.failureAt += start;
      return false;
    }
    this.fixup &&= { ...this.fixup, at: start + this.fixup.at };
    parser.fixupAt += start;
    parser.warningAt += start;
    parser.scanner = scanner;
    scanner.pos = flipsAt;
    this.wordCount = applyFlips(parser, this.wordCount);
    this.failureAt = parser.failureAt;
    this.reason = parser.reason;
    return this.wordCount > 0;
  }

  failure(): Remark {
    const message = explain(this.reason);
    const hint = miscasedRegisterHintAt(this.parser.scanner.bytes, this.failureAt);
    return { at: this.failureAt, message: hint ? `${message}; ${hint}` : message };
  }

  /** As `failure`, but it says so if the statement is for the other wave size, or has a modifier of other GPUs. */
  portableFailure(): Remark {
    const { machine, statementStart, parser } = this;
    const { scanner, expressions } = parser;
    const failure = this.failure();
    if (machine.has('wave32') && !machine.has('gfx1250') && failure.at > statementStart) {
      this.forOtherSize ??= new StatementEncoder(
        { ...this.subtarget, wavefrontSize: machine.wavefrontSize === 32 ? 64 : 32 },
        expressions,
      );
      scanner.pos = statementStart;
      if (scanner.word() && this.forOtherSize.encode(scanner))
        return { at: statementStart, message: explainWaveSize(machine) };
    }
    if (this.reason !== NO_SUCH_OPERAND || ++this.searches > MOST_SEARCHES) return failure;
    return {
      ...failure,
      message: explainAbsentModifier(machine, scanner.bytes, statementStart, failure.at) ?? failure.message,
    };
  }

  /** The last statement's value. A literal that waits for an expression is a symbol without a name. */
  instruction(): Instruction {
    if (!this.form) throw new Error('no instruction was encoded');
    return readInstruction(this.form, this.parser.draft);
  }

  /** The last instruction, as LLVM spells it. */
  print(sink: Sink, printExpression: (expression: Deferred) => void): void {
    const { draft } = this.parser;
    const { syntax, fixup } = this;
    draft.printDeferred = fixup && (() => printExpression(fixup.expression));
    syntax?.print(draft, sink);
  }

  private readOperands({ operands, plainOperands }: FormSyntax): boolean {
    const { parser, operandStarts } = this;
    const { scanner } = parser;
    for (let i = 0; i < operands.length; i++) {
      if (plainOperands[i] !== undefined) {
        i = this.plain.read(plainOperands, i, operandStarts);
        if (i === REFUSED || i === operands.length) return i !== REFUSED;
      }
      const operand = operands[i];
      if (scanner.atEnd() && !operand.optional)
        return parser.fail(scanner.pos, 'the instruction needs another operand');
      const start = scanner.pos;
      operandStarts[i] = start;
      if (!operand.parse(parser, i)) return false;
      if (scanner.pos !== start) scanner.accept(Char.Comma);
    }
    return true;
  }

  private readModifiers(form: FormSyntax): boolean {
    const { parser } = this;
    const { scanner } = parser;
    let seen = 0;
    let last: Keyword | undefined;
    while (!scanner.atEnd()) {
      const at = scanner.pos;
      const keyword = scanner.word() ? findKeyword(form, scanner) : undefined;
      if (keyword === undefined) return parser.fail(at, NO_SUCH_OPERAND);
      if (seen & keyword.bit) return parser.fail(at, `the modifier ${keyword.text} is given twice`);
      if (last !== undefined && keyword.rank < last.rank)
        return parser.fail(at, `${keyword.text} must come before ${last.text}`);
      if (!keyword.modifier.parse(parser, keyword.text)) return false;
      seen |= keyword.bit;
      last = keyword;
      scanner.accept(Char.Comma);
    }
    const missing = form.required & ~seen;
    return (
      missing === 0 ||
      parser.fail(
        scanner.pos,
        `the instruction needs the modifier ${form.keywords.find(({ bit }) => bit & missing)?.text}`,
      )
    );
  }

  private obeysRules({ rules, slots }: FormSyntax): boolean {
    for (let i = 0; i < rules.length; i++) {
      const violation = rules[i](this.parser.draft);
      if (violation === undefined || this.waivesRules) continue;
      const { operand, message } = violation;
      return this.parser.fail(operand ? this.operandStarts[slots.indexOf(operand)] : this.statementStart, message);
    }
    return true;
  }

  private finish(syntax: FormSyntax): true {
    const { parser } = this;
    const { size } = parser.draft;
    const kind = parser.label === NO_LABEL ? parser.fixupKind : undefined;
    this.syntax = syntax;
    this.wordCount = parser.draft.finish();
    this.fixup = kind && {
      kind,
      offset: kind === 'branch' ? 0 : 4 * size,
      expression: parser.fixupExpression as Deferred,
      at: parser.fixupAt,
    };
    return true;
  }
}

function findKeyword({ keywords }: FormSyntax, scanner: Scanner): Keyword | undefined {
  for (let i = 0; i < keywords.length; i++) {
    if (keywords[i].hash === scanner.wordHash && scanner.wordIs(keywords[i].text)) return keywords[i];
  }
  return undefined;
}
