import { Char, isDigit } from '../../core/text/chars.js';
import { NameTable } from '../../core/text/name-table.js';
import { mixHash } from '../../core/text/scanner.js';
import { aggregate, ConstantPool, scalar } from '../build/constant-pool.js';
import * as arithmetic from '../build/instructions/arithmetic.js';
import { getElementPointer } from '../build/instructions/memory.js';
import { quoteType, typeError, unsupported } from '../build/messages.js';
import { elementOf, I1, I8, TOKEN, type TypeTable } from '../build/type-table.js';
import { MOST_NESTING, nestingError } from '../limits.js';
import { IrError, type Opcode, type Value } from '../module.js';
import type { FloatType, IntegerType, Type } from '../types.js';
import { modelFlags, parseFlags, parsePredicate } from './flags.js';
import type { GlobalNames } from './global-names.js';
import { Syntax, UNKNOWN_WORD } from './tokens/keywords.js';
import { floatLiteralBits, integerBits } from './tokens/numbers.js';
import { Brace, type IrScanner, isNamePart } from './tokens/scanner.js';
import type { TypeParser } from './types.js';

/** A number of this many digits is exact as a double. */
const SAFE_DIGITS = 15;
const HEX_INTEGER = /^[us]0x/;

/** The instructions that some version of LLVM has as constant expressions. */
const EXPRESSIONS = new Set([
  Syntax.Binary,
  Syntax.Negate,
  Syntax.Cast,
  Syntax.Compare,
  Syntax.Select,
  Syntax.GetElementPointer,
  Syntax.ExtractElement,
  Syntax.InsertElement,
  Syntax.Shuffle,
  Syntax.ExtractValue,
  Syntax.InsertValue,
]);

export class ConstantParser {
  private readonly pool: ConstantPool;
  /** By type, and then by spelling. */
  private readonly floats = new Map<FloatType, NameTable<Value>>();

  constructor(
    private readonly scanner: IrScanner,
    private readonly table: TypeTable,
    private readonly types: TypeParser,
    private readonly globals: GlobalNames,
  ) {
    this.pool = new ConstantPool(table);
  }

  constant(type: Type, depth = 0): Value {
    const char = this.scanner.peek();
    if (isDigit(char) || char === Char.Minus || char === Char.Plus) {
      if (type.kind === 'integer') return this.integer(type);
      if (type.kind === 'float') return this.float(type);
      throw this.scanner.expected(`a value of type ${quoteType(type)}`);
    }
    if (char === Char.At) return this.globals.use(type);
    const position = this.scanner.position();
    if (depth >= MOST_NESTING) throw nestingError('constants', position);
    const isList = char === Char.Less || char === Char.OpenBracket || char === Brace.Open;
    const value = isList ? this.list(type, char, depth, position) : this.word(type, depth, position);
    if (value.type !== type) throw typeError('this constant', type, value.type, position);
    return value;
  }

  typed(depth = 0): Value {
    return this.constant(this.types.type(), depth);
  }

  atExpression(): boolean {
    return EXPRESSIONS.has(this.scanner.keyword().syntax);
  }

  /** Whether the word that comes next, which is not in the table of keywords, is a number such as `u0xFF`. */
  atHexInteger(): boolean {
    return HEX_INTEGER.test(this.scanner.keywordText());
  }

  expression(depth = 0): Value {
    const { scanner, table } = this;
    const position = scanner.position();
    const keyword = scanner.keyword();
    const opcode = keyword.text as Opcode;
    scanner.skipKeyword();
    const flags = modelFlags(parseFlags(scanner, keyword));
    const predicate = keyword.syntax === Syntax.Compare ? parsePredicate(scanner, keyword) : '';
    if (scanner.acceptKeyword('inrange')) scanner.skipGroup(Char.OpenParen);
    scanner.expect(Char.OpenParen);
    if (keyword.syntax === Syntax.Cast) {
      const source = this.typed(depth + 1);
      scanner.expectKeyword('to');
      const type = this.types.type();
      scanner.expect(Char.CloseParen);
      return arithmetic.constantCast(opcode, source, type, position);
    }
    const indexed = keyword.syntax === Syntax.GetElementPointer ? this.types.type() : undefined;
    if (indexed) scanner.expect(Char.Comma);
    const operands: Value[] = [];
    const indices: number[] = [];
    const hasIndices = keyword.syntax === Syntax.ExtractValue || keyword.syntax === Syntax.InsertValue;
    do {
      scanner.acceptKeyword('inrange');
      if (hasIndices && isDigit(scanner.peek())) indices.push(scanner.unsigned());
      else operands.push(this.typed(depth + 1));
    } while (scanner.accept(Char.Comma));
    scanner.expect(Char.CloseParen);
    const instruction = indexed
      ? getElementPointer(table, indexed, operands, position)
      : this.operation(opcode, keyword.syntax, predicate, operands, indices, position);
    instruction.flags = flags;
    return instruction;
  }

  private operation(
    opcode: Opcode,
    syntax: Syntax,
    predicate: string,
    operands: Value[],
    indices: number[],
    position: number,
  ) {
    const [a, b, c] = operands;
    const isUnary = syntax === Syntax.Negate || syntax === Syntax.ExtractValue;
    const isTernary = syntax === Syntax.Select || syntax === Syntax.InsertElement || syntax === Syntax.Shuffle;
    const count = isUnary ? 1 : isTernary ? 3 : 2;
    if (operands.length !== count) throw new IrError(`'${opcode}' has the wrong number of operands`, position);
    switch (syntax) {
      case Syntax.Negate:
        return arithmetic.negate(a, position);
      case Syntax.Compare:
        return arithmetic.compare(this.table, opcode, predicate, a, b, position);
      case Syntax.Select:
        return arithmetic.select(a, b, c, position);
      case Syntax.ExtractElement:
        return arithmetic.extractElement(a, b, position);
      case Syntax.InsertElement:
        return arithmetic.insertElement(a, b, c, position);
      case Syntax.Shuffle:
        return arithmetic.shuffle(this.table, a, b, c, position);
      case Syntax.ExtractValue:
        return arithmetic.extractValue(a, indices, position);
      case Syntax.InsertValue:
        return arithmetic.insertValue(a, b, indices, position);
      default:
        return arithmetic.binary(opcode, a, b, position);
    }
  }

  private integer(type: IntegerType): Value {
    const { scanner } = this;
    const { bytes, pos: start } = scanner;
    const isNegative = bytes[start] === Char.Minus;
    const first = isNegative ? start + 1 : start;
    let pos = first;
    let value = 0;
    for (let char = bytes[pos]; isDigit(char); char = bytes[++pos]) value = value * 10 + (char - Char.Zero);
    if (pos === first || pos - first > SAFE_DIGITS || isNamePart(bytes[pos])) return this.longInteger(type);
    scanner.pos = pos;
    return this.pool.integer(type, isNegative ? 0 - value : value);
  }

  private longInteger(type: IntegerType): Value {
    const position = this.scanner.position();
    return scalar(type, integerBits(this.numberText(), type, position));
  }

  private float(type: FloatType): Value {
    const { scanner } = this;
    const start = scanner.pos;
    let bySpelling = this.floats.get(type);
    if (!bySpelling) {
      bySpelling = new NameTable();
      this.floats.set(type, bySpelling);
    }
    this.scanNumber();
    let constant = bySpelling.find(scanner);
    if (!constant) {
      const text = scanner.wordText();
      constant = scalar(type, floatLiteralBits(text, type, scanner.base + start));
      bySpelling.addWord(scanner, text, constant);
    }
    return constant;
  }

  /** Scans a number as a word. Its plus signs are the only bytes that a name cannot have. */
  private scanNumber(): void {
    const { scanner } = this;
    const { bytes, pos: start } = scanner;
    let pos = start;
    let hash = 0;
    for (let char = bytes[pos]; isNamePart(char) || char === Char.Plus; char = bytes[++pos]) hash = mixHash(hash, char);
    scanner.wordStart = start;
    scanner.wordEnd = pos;
    scanner.wordHash = hash;
    scanner.pos = pos;
  }

  private numberText(): string {
    this.scanNumber();
    return this.scanner.wordText();
  }

  private word(type: Type, depth: number, position: number): Value {
    const { scanner, pool } = this;
    const keyword = scanner.keyword();
    const start = scanner.pos;
    if (this.atExpression()) return this.expression(depth);
    if (keyword === UNKNOWN_WORD && type.kind === 'integer' && this.atHexInteger()) return this.longInteger(type);
    scanner.skipKeyword();
    switch (keyword.text) {
      case 'true':
        return pool.integer(I1, 1);
      case 'false':
        return pool.integer(I1, 0);
      case 'poison':
      case 'undef':
        return pool.undefined(type, position);
      case 'zeroinitializer':
        return pool.zero(type, position);
      case 'null':
        if (type.kind !== 'pointer') throw typeError("the type of 'null'", 'a pointer', type, position);
        return pool.zero(type, position);
      case 'none':
        return pool.zero(TOKEN, position);
      case 'splat':
        return this.splat(type, depth, position);
      case 'c': {
        const bytes = scanner.stringBytes().slice();
        return { kind: 'data', type: this.table.array(I8, bytes.length, position), bytes };
      }
      case 'dso_local_equivalent':
      case 'no_cfi':
        if (scanner.peek() !== Char.At) throw scanner.expected('a function');
        return this.globals.use(type);
      case 'blockaddress':
      case 'ptrauth':
        throw unsupported(`'${keyword.text}'`, position);
      default:
        scanner.pos = start;
        throw scanner.expected(scanner.peek() === Char.Percent ? 'a constant' : 'a value');
    }
  }

  private splat(type: Type, depth: number, position: number): Value {
    if (type.kind !== 'vector') throw typeError("the type of 'splat'", 'a vector', type, position);
    this.scanner.expect(Char.OpenParen);
    const element = this.element(type, 0, depth);
    this.scanner.expect(Char.CloseParen);
    return this.pool.splat(type, type.count, element);
  }

  private element(outer: Type, index: number, depth: number): Value {
    const position = this.scanner.position();
    const type = this.types.type();
    const wanted = elementOf(outer, index);
    if (!wanted) throw new IrError(`there are too many elements for ${quoteType(outer)}`, position);
    if (type !== wanted) throw typeError('this element', wanted, type, position);
    return this.constant(type, depth + 1);
  }

  /** A vector, an array or a struct. */
  private list(type: Type, open: number, depth: number, position: number): Value {
    const { scanner } = this;
    scanner.pos++;
    const isPacked = open === Char.Less && scanner.accept(Brace.Open);
    const kind = open === Brace.Open || isPacked ? 'struct' : open === Char.Less ? 'vector' : 'array';
    if (type.kind !== kind || (type.kind === 'struct' && type.isPacked !== isPacked)) {
      const found = `${isPacked ? 'a packed' : kind === 'array' ? 'an' : 'a'} ${kind}`;
      throw new IrError(`expected a value of type ${quoteType(type)}, but found ${found}`, position);
    }
    this.table.requireSized(type, position);
    const close = kind === 'struct' ? Brace.Close : kind === 'vector' ? Char.Greater : Char.CloseBracket;
    const elements: Value[] = [];
    if (scanner.peek() !== close) {
      do elements.push(this.element(type, elements.length, depth));
      while (scanner.accept(Char.Comma));
    }
    scanner.expect(close);
    if (isPacked) scanner.expect(Char.Greater);
    if (elementOf(type, elements.length))
      throw new IrError(`there are too few elements for ${quoteType(type)}`, position);
    return aggregate(type, elements);
  }
}
