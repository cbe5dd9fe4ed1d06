import { Char, isDigit } from '../../../core/text/chars.js';
import { checkAttachments } from '../../build/attachments.js';
import { BodyBuilder } from '../../build/body.js';
import { FAST_MATH, holdsFloats } from '../../build/instructions/arithmetic.js';
import { VOID } from '../../build/type-table.js';
import { type Body, Flag, type Func, type Instruction, IrError } from '../../module.js';
import type { Context } from '../context.js';
import { modelFlags, parseFlags } from '../flags.js';
import { Syntax } from '../tokens/keywords.js';
import { Brace, type IrScanner, isNamePart } from '../tokens/scanner.js';
import { InstructionParser } from './instructions.js';
import { Locals, UNNAMED } from './locals.js';
import { OperandParser } from './operands.js';

/** Skips what follows `uselistorder`, which only orders lists inside LLVM. Its first operand may have braces too. */
export function skipUseListOrder(scanner: IrScanner): void {
  for (let isAfterComma = false; ; ) {
    const char = scanner.peek();
    if (scanner.pos >= scanner.end) throw scanner.expected('a list of indices');
    const start = scanner.pos++;
    const isLast = char === Brace.Open && isAfterComma && isDigit(scanner.peek());
    scanner.pos = start;
    if (char === Brace.Open) scanner.skipGroup(Brace.Open);
    else if (char === Char.Quote) scanner.skipString();
    else scanner.pos++;
    if (isLast) return;
    isAfterComma = char === Char.Comma;
  }
}

class BodyParser {
  private readonly scanner: IrScanner;
  private readonly builder: BodyBuilder;
  private readonly locals: Locals;
  private readonly instructions: InstructionParser;

  constructor(
    private readonly context: Context,
    private readonly func: Func,
  ) {
    this.scanner = context.scanner;
    this.builder = new BodyBuilder(context.table, func.arguments.length);
    this.locals = new Locals(this.scanner, this.builder);
    this.instructions = new InstructionParser(context, new OperandParser(context, this.locals), func.valueType.result);
  }

  parse(argumentOffsets: readonly number[], start: number): Body {
    const { scanner, locals, builder } = this;
    for (const argument of this.func.arguments) {
      scanner.pos = argumentOffsets[argument.id];
      const position = scanner.position();
      locals.define(scanner.accept(Char.Percent) ? locals.keyHere() : UNNAMED, argument, position);
    }
    scanner.pos = start + 1;
    if (scanner.peek() === Brace.Close) throw scanner.error('a function must have at least one block');
    do {
      const position = scanner.position();
      builder.startBlock(locals.defineBlock(this.label(), position));
      while (!this.statement());
      while (!this.atLabel() && scanner.acceptKeyword('uselistorder')) skipUseListOrder(scanner);
    } while (scanner.peek() !== Brace.Close);
    locals.finish();
    return builder.finish();
  }

  private atLabel(): boolean {
    const { scanner } = this;
    const isQuoted = scanner.peek() === Char.Quote;
    const { bytes, pos } = scanner;
    let end = pos;
    if (isQuoted) end = bytes.indexOf(Char.Quote, pos + 1) + 1;
    else while (isNamePart(bytes[end])) end++;
    return end > pos && bytes[end] === Char.Colon;
  }

  /** The key of a block's label, if it has one. */
  private label(): number {
    const { scanner, locals } = this;
    if (!this.atLabel()) return UNNAMED;
    const start = scanner.pos;
    let key = locals.keyHere();
    // A label such as `1st` is a name.
    if (scanner.bytes[scanner.pos] !== Char.Colon) {
      scanner.pos = start;
      key = locals.nameHere();
    }
    scanner.pos++;
    return key;
  }

  /** Returns whether it ended the block. */
  private statement(): boolean {
    const { scanner, locals } = this;
    const char = scanner.peek();
    if (char === Char.Hash) return this.skipDebugRecord();
    const position = scanner.base + scanner.pos;
    let key = UNNAMED;
    if (char === Char.Percent) {
      scanner.pos++;
      key = locals.keyHere();
      scanner.expect(Char.Equals);
    }
    let keyword = scanner.keyword();
    if (keyword.syntax === Syntax.None || scanner.afterKeyword() === Char.Colon) throw this.noInstruction(key);
    scanner.skipKeyword();
    const isMustTail = keyword.text === 'musttail';
    if (keyword.syntax === Syntax.TailCall) {
      keyword = scanner.keyword();
      scanner.expectKeyword('call');
    }
    const flags = parseFlags(scanner, keyword);
    const instruction = this.instructions.parse(keyword, flags, position);
    let metadata: Instruction['metadata'];
    while (scanner.accept(Char.Comma)) metadata = this.context.metadata.attachment(metadata);
    if (!instruction) return false;
    if (flags !== 0) this.setFlags(instruction, flags);
    if (isMustTail) instruction.flags |= Flag.MustTail;
    instruction.metadata = metadata;
    if (metadata) checkAttachments(instruction);
    this.builder.append(instruction);
    if (instruction.type !== VOID) {
      locals.define(key, instruction, position);
      return false;
    }
    if (key !== UNNAMED) throw new IrError(`this '${keyword.text}' has no result to name`, position);
    const { syntax } = keyword;
    return (
      syntax === Syntax.Branch || syntax === Syntax.Return || syntax === Syntax.Switch || syntax === Syntax.Unreachable
    );
  }

  private setFlags(instruction: Instruction, flags: number): void {
    const { opcode, type, position } = instruction;
    if ((flags & FAST_MATH) !== 0 && opcode !== 'fcmp' && !holdsFloats(type)) {
      throw new IrError(`this '${opcode}' has fast-math flags, but its result is not a float`, position);
    }
    instruction.flags = modelFlags(flags);
  }

  private noInstruction(key: number): IrError {
    const { scanner } = this;
    if (key !== UNNAMED || !(scanner.peek() === Brace.Close || this.atLabel()))
      return scanner.expected('an instruction');
    return scanner.error("the block before this has no terminator, such as 'br' or 'ret'");
  }

  private skipDebugRecord(): false {
    const { scanner } = this;
    const start = scanner.pos++;
    scanner.wordHere();
    if (!scanner.wordText().startsWith('dbg_')) {
      scanner.pos = start;
      throw scanner.expected('an instruction');
    }
    scanner.skipGroup(Char.OpenParen);
    return false;
  }
}

/** `argumentOffsets` says where each argument's name is or would be, and `start` where the body's brace is. */
export const parseBody = (context: Context, func: Func, argumentOffsets: readonly number[], start: number): Body =>
  new BodyParser(context, func).parse(argumentOffsets, start);
