import { Char } from '../../../core/text/chars.js';
import { byteStringBytes } from '../../../core/text/text.js';
import { checkAlignment } from '../../build/attributes.js';
import * as arithmetic from '../../build/instructions/arithmetic.js';
import * as control from '../../build/instructions/control.js';
import * as memory from '../../build/instructions/memory.js';
import { unsupported } from '../../build/messages.js';
import { LABEL, type TypeTable, VOID } from '../../build/type-table.js';
import { type Atomicity, type Block, Instruction, type Opcode, type Ordering, type Value } from '../../module.js';
import type { Type } from '../../types.js';
import type { Context } from '../context.js';
import { parsePredicate, parseWord } from '../flags.js';
import { type Keyword, Role, Syntax, TextFlag } from '../tokens/keywords.js';
import type { IrScanner } from '../tokens/scanner.js';
import type { TypeParser } from '../types.js';
import { CallParser } from './calls.js';
import type { OperandParser } from './operands.js';

const ALIGN = byteStringBytes(', align ');

/** Parses what lies between an instruction's flags and its attachments. */
export class InstructionParser {
  private readonly scanner: IrScanner;
  private readonly table: TypeTable;
  private readonly types: TypeParser;
  private readonly calls: CallParser;

  constructor(
    context: Context,
    private readonly operands: OperandParser,
    private readonly resultType: Type,
  ) {
    this.scanner = context.scanner;
    this.table = context.table;
    this.types = context.types;
    this.calls = new CallParser(context, operands);
  }

  /** Undefined for a call that is dropped. */
  parse(keyword: Keyword, flags: number, position: number): Instruction | undefined {
    const { operands, table } = this;
    switch (keyword.syntax) {
      case Syntax.Binary:
        return this.binary(keyword, position);
      case Syntax.Load:
        return this.load(flags, position);
      case Syntax.Store:
        return this.store(flags, position);
      case Syntax.GetElementPointer:
        return this.getElementPointer(position);
      case Syntax.Cast:
        return this.cast(keyword, position);
      case Syntax.Call:
        return this.calls.parse(position);
      case Syntax.Compare:
        return this.compare(keyword, position);
      case Syntax.Branch:
        return this.branch(position);
      case Syntax.Select:
        return arithmetic.select(operands.typed(), operands.next(), operands.next(), position);
      case Syntax.Phi:
        return this.phi(position);
      case Syntax.ExtractElement:
        return arithmetic.extractElement(operands.typed(), operands.next(), position);
      case Syntax.InsertElement:
        return arithmetic.insertElement(operands.typed(), operands.next(), operands.next(), position);
      case Syntax.Shuffle:
        return arithmetic.shuffle(table, operands.typed(), operands.next(), operands.next(), position);
      case Syntax.ExtractValue:
        return arithmetic.extractValue(operands.typed(), this.indices(), position);
      case Syntax.InsertValue:
        return arithmetic.insertValue(operands.typed(), operands.next(), this.indices(), position);
      case Syntax.Negate:
        return arithmetic.negate(operands.typed(), position);
      case Syntax.Freeze:
        return arithmetic.freeze(operands.typed(), position);
      case Syntax.NextArgument:
        return this.nextArgument(position);
      case Syntax.Alloca:
        return this.alloca(position);
      case Syntax.Fence:
        return memory.fence(this.atomicity(), position);
      case Syntax.CompareExchange:
        return this.compareExchange(position);
      case Syntax.ReadModifyWrite:
        return this.readModifyWrite(position);
      case Syntax.Return:
        return this.return(position);
      case Syntax.Switch:
        return this.switch(position);
      case Syntax.Unreachable:
        return new Instruction('unreachable', VOID, [], position);
      default:
        throw unsupported(`the instruction '${keyword.text}'`, position);
    }
  }

  private binary(keyword: Keyword, position: number): Instruction {
    const type = this.types.type();
    const left = this.operands.value(type);
    this.scanner.expect(Char.Comma);
    return arithmetic.binary(keyword.text as Opcode, left, this.operands.value(type), position);
  }

  private compare(keyword: Keyword, position: number): Instruction {
    const predicate = parsePredicate(this.scanner, keyword);
    const type = this.types.type();
    const left = this.operands.value(type);
    this.scanner.expect(Char.Comma);
    return arithmetic.compare(this.table, keyword.text as Opcode, predicate, left, this.operands.value(type), position);
  }

  private cast(keyword: Keyword, position: number): Instruction {
    const value = this.operands.typed();
    this.scanner.expectKeyword('to');
    return arithmetic.cast(keyword.text as Opcode, value, this.types.type(), position);
  }

  private indices(): number[] {
    const indices: number[] = [];
    while (this.operands.hasMore()) indices.push(this.scanner.unsigned());
    return indices;
  }

  private getElementPointer(position: number): Instruction {
    const { operands } = this;
    const indexed = this.types.type();
    const base = operands.next();
    const values = operands.hasMore() ? [base, operands.typed()] : [base];
    while (operands.hasMore()) values.push(operands.typed());
    return memory.getElementPointer(this.table, indexed, values, position);
  }

  private alloca(position: number): Instruction {
    const { scanner, operands, table } = this;
    if (scanner.acceptKeyword('inalloca') || scanner.acceptKeyword('swifterror')) {
      throw unsupported("'alloca' with 'inalloca' or 'swifterror'", position);
    }
    const allocated = this.types.type();
    let count: Value | undefined;
    let alignment = 0;
    let space: number | undefined;
    while (space === undefined && operands.hasMore()) {
      space = this.types.addressSpace();
      if (space !== undefined) break;
      if (alignment !== 0) throw scanner.expected("'addrspace'");
      if (count || scanner.keyword().text === 'align') alignment = this.alignmentHere();
      else count = operands.typed();
    }
    return memory.alloca(table, allocated, count, alignment, table.pointer(space ?? 0, position), position);
  }

  private alignmentHere(): number {
    this.scanner.expectKeyword('align');
    const position = this.scanner.position();
    return checkAlignment(this.scanner.unsigned(), position);
  }

  private alignment(): number {
    const { scanner } = this;
    if (!scanner.acceptPhrase(ALIGN)) return this.operands.hasMore() ? this.alignmentHere() : 0;
    const position = scanner.position();
    return checkAlignment(scanner.unsigned(), position);
  }

  private ordering(): Ordering {
    return parseWord(this.scanner, Role.Ordering, 'an ordering') as Ordering;
  }

  private atomicity(): Atomicity {
    const { scanner } = this;
    let scope = '';
    if (scanner.acceptKeyword('syncscope')) {
      scanner.expect(Char.OpenParen);
      scope = scanner.string();
      scanner.expect(Char.CloseParen);
    }
    return { ordering: this.ordering(), failureOrdering: undefined, scope };
  }

  private nextArgument(position: number): Instruction {
    const list = this.operands.typed();
    this.scanner.expect(Char.Comma);
    return memory.nextArgument(this.table, list, this.types.type(), position);
  }

  private load(flags: number, position: number): Instruction {
    const type = this.types.type();
    const address = this.operands.next();
    const atomicity = (flags & TextFlag.Atomic) === 0 ? undefined : this.atomicity();
    return memory.load(this.table, type, address, this.alignment(), atomicity, position);
  }

  private store(flags: number, position: number): Instruction {
    const value = this.operands.typed();
    const address = this.operands.next();
    const atomicity = (flags & TextFlag.Atomic) === 0 ? undefined : this.atomicity();
    return memory.store(this.table, value, address, this.alignment(), atomicity, position);
  }

  private compareExchange(position: number): Instruction {
    const values = [this.operands.typed(), this.operands.next(), this.operands.next()];
    const { ordering, scope } = this.atomicity();
    const atomicity = { ordering, failureOrdering: this.ordering(), scope };
    return memory.compareExchange(this.table, values, this.alignment(), atomicity, position);
  }

  private readModifyWrite(position: number): Instruction {
    const operation = parseWord(this.scanner, Role.AtomicOperation, "an operation of 'atomicrmw'");
    const address = this.operands.typed();
    const value = this.operands.next();
    const atomicity = this.atomicity();
    return memory.readModifyWrite(operation, address, value, this.alignment(), atomicity, position);
  }

  private return(position: number): Instruction {
    const type = this.types.type();
    return control.ret(type === VOID ? undefined : this.operands.value(type), this.resultType, position);
  }

  private branch(position: number): Instruction {
    const { scanner, operands } = this;
    if (scanner.keyword().type === LABEL) return control.branch(undefined, [operands.label()], position);
    const condition = operands.typed();
    scanner.expect(Char.Comma);
    const ifTrue = operands.label();
    scanner.expect(Char.Comma);
    return control.branch(condition, [ifTrue, operands.label()], position);
  }

  private switch(position: number): Instruction {
    const { scanner, operands } = this;
    const values = [operands.typed()];
    scanner.expect(Char.Comma);
    const targets = [operands.label()];
    scanner.expect(Char.OpenBracket);
    while (!scanner.accept(Char.CloseBracket)) {
      values.push(operands.typed());
      scanner.expect(Char.Comma);
      targets.push(operands.label());
    }
    return control.switchOn(values, targets, position);
  }

  private phi(position: number): Instruction {
    const { scanner, operands } = this;
    const type = this.types.type();
    const values: Value[] = [];
    const predecessors: Block[] = [];
    if (scanner.peek() === Char.OpenBracket) {
      do {
        scanner.expect(Char.OpenBracket);
        values.push(operands.value(type));
        scanner.expect(Char.Comma);
        predecessors.push(operands.locals.useBlock());
        scanner.expect(Char.CloseBracket);
      } while (operands.hasMore());
    }
    return control.phi(this.table, type, values, predecessors, position);
  }
}
