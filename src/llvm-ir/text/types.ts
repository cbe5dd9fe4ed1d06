import { Char, isDigit, Letter } from '../../core/text/chars.js';
import { NameTable } from '../../core/text/name-table.js';
import { byteStringBytes } from '../../core/text/text.js';
import { quote, quoteType, unsupported } from '../build/messages.js';
import { checkElement, FLAT_POINTER, LABEL, namedStruct, TARGET, type TypeTable, VOID } from '../build/type-table.js';
import { MOST_NESTING, nestingError } from '../limits.js';
import { IrError } from '../module.js';
import { AddressSpace, type StructType, type Type } from '../types.js';
import { UNKNOWN_WORD } from './tokens/keywords.js';
import { Brace, type IrScanner } from './tokens/scanner.js';

/** What `addrspace("A")` and its like stand for, in AMDGPU's data layout. */
const SYMBOLIC_SPACES = new Map([
  ['A', AddressSpace.Private],
  ['G', AddressSpace.Global],
  ['P', AddressSpace.Flat],
]);

const INTEGER_TYPE = /^i\d+$/;
const ADDRESS_SPACE = byteStringBytes('addrspace(');

/** Whether what starts with this byte may make a pointer or a function of the type before it. */
const maySuffix = (char: number): boolean => char === Char.Star || char === Letter.A || char === Char.OpenParen;

export class TypeParser {
  private readonly named = new NameTable<Type>();
  /** The structs that have been used but not yet defined, each with its first use. */
  private readonly undefined = new Map<StructType, number>();
  private isFinished = false;
  /** The last vector that was parsed, and where its spelling starts and ends. The next is most often the same. */
  private lastVector: Type | undefined = undefined;
  private vectorStart = 0;
  private vectorEnd = 0;

  constructor(
    private readonly scanner: IrScanner,
    private readonly table: TypeTable,
  ) {}

  type(depth = 0): Type {
    const { scanner } = this;
    let type = scanner.keyword().type;
    if (type) scanner.skipKeyword();
    else type = this.composite(depth);
    const char = scanner.peek();
    if (char === Letter.A && type === FLAT_POINTER) return this.pointer(depth);
    return maySuffix(char) ? this.suffixes(type, depth) : type;
  }

  /** Whether the word that comes next, which is not in the table of keywords, is a type such as `i24`. */
  atOddInteger(): boolean {
    return INTEGER_TYPE.test(this.scanner.keywordText());
  }

  /** The number of `addrspace(…)`, if that comes next. */
  addressSpace(): number | undefined {
    const { scanner } = this;
    if (!scanner.acceptKeyword('addrspace')) return undefined;
    scanner.expect(Char.OpenParen);
    const isSymbolic = scanner.peek() === Char.Quote;
    const start = scanner.pos;
    const space = isSymbolic ? SYMBOLIC_SPACES.get(scanner.string()) : scanner.unsigned();
    if (space === undefined) throw scanner.error('the symbolic address spaces are "A", "G" and "P"', start);
    scanner.expect(Char.CloseParen);
    return space;
  }

  /** `%name = type …` */
  definition(): void {
    const { scanner } = this;
    const position = scanner.position();
    scanner.pos++;
    scanner.nameHere();
    const name = scanner.wordText();
    const known = this.named.find(scanner);
    if (known && !(known.kind === 'struct' && this.undefined.delete(known))) {
      throw new IrError(`the type ${quote(`%${name}`)} is already defined`, position);
    }
    scanner.expect(Char.Equals);
    scanner.expectKeyword('type');
    const isOpaque = scanner.acceptKeyword('opaque');
    const start = scanner.pos;
    const isPacked = !isOpaque && scanner.accept(Char.Less);
    if (!isOpaque && scanner.peek() !== Brace.Open) {
      scanner.pos = start;
      const type = this.type();
      if (this.named.get(name)) throw new IrError('only a struct can be used before it is defined', position);
      this.named.set(name, type);
      return;
    }
    const struct = known ?? namedStruct(name);
    this.named.set(name, struct);
    if (isOpaque) return;
    const fields = this.fields(isPacked, 0);
    for (const field of fields) checkElement(field, position);
    struct.isPacked = isPacked;
    struct.fields = fields;
  }

  /** No more types will be defined. */
  finish(): void {
    this.isFinished = true;
    for (const [type, position] of this.undefined)
      throw new IrError(`the type ${quoteType(type)} is not defined`, position);
  }

  /** What follows `ptr`, which is nearly always an address space of one digit and nothing more. */
  private pointer(depth: number): Type {
    const { scanner } = this;
    const { bytes, pos: start } = scanner;
    if (
      scanner.acceptPhrase(ADDRESS_SPACE) &&
      isDigit(bytes[scanner.pos]) &&
      bytes[scanner.pos + 1] === Char.CloseParen
    ) {
      const space = bytes[scanner.pos] - Char.Zero;
      scanner.pos += 2;
      if (!maySuffix(scanner.peek())) return this.table.pointer(space, scanner.base + start);
    }
    scanner.pos = start;
    return this.suffixes(FLAT_POINTER, depth);
  }

  private composite(depth: number): Type {
    const { scanner, table, lastVector } = this;
    const char = scanner.peek();
    const position = scanner.base + scanner.pos;
    if (depth >= MOST_NESTING) throw nestingError('types', position);
    if (lastVector && scanner.acceptRepeat(this.vectorStart, this.vectorEnd)) return lastVector;
    if (char === Char.Percent) return this.reference(position);
    if (char === Brace.Open) return table.struct(this.fields(false, depth), false, position);
    if (char !== Char.Less && char !== Char.OpenBracket) return this.rare(position, depth);
    scanner.pos++;
    if (char === Char.Less && !isDigit(scanner.peek())) {
      if (scanner.peek() === Brace.Open) return table.struct(this.fields(true, depth), true, position);
      if (scanner.acceptKeyword('vscale')) throw unsupported('a scalable vector', position);
    }
    const count = scanner.unsigned();
    if (!scanner.accept(Letter.X)) throw scanner.expected("'x'");
    const element = this.type(depth + 1);
    scanner.expect(char === Char.Less ? Char.Greater : Char.CloseBracket);
    if (char !== Char.Less) return table.array(element, count, position);
    this.lastVector = table.vector(element, count, position);
    this.vectorStart = position - scanner.base;
    this.vectorEnd = scanner.pos;
    return this.lastVector;
  }

  private rare(position: number, depth: number): Type {
    const { scanner } = this;
    const keyword = scanner.keyword();
    if (keyword === UNKNOWN_WORD && this.atOddInteger()) {
      scanner.pos++;
      return this.table.integer(scanner.unsigned(), position);
    }
    if (keyword.text.startsWith('x86_')) throw unsupported(`the type '${keyword.text}'`, position);
    if (!scanner.acceptKeyword('target')) throw scanner.expected('a type');
    scanner.expect(Char.OpenParen);
    scanner.string();
    while (scanner.accept(Char.Comma)) {
      if (isDigit(scanner.peek())) scanner.unsigned();
      else this.type(depth + 1);
    }
    scanner.expect(Char.CloseParen);
    return TARGET;
  }

  private reference(position: number): Type {
    const { scanner } = this;
    scanner.pos++;
    scanner.nameHere();
    const known = this.named.find(scanner);
    if (known) return known;
    const name = scanner.wordText();
    if (this.isFinished) throw new IrError(`the type ${quote(`%${name}`)} is not defined`, position);
    const struct = namedStruct(name);
    this.named.set(name, struct);
    this.undefined.set(struct, position);
    return struct;
  }

  private fields(isPacked: boolean, depth: number): Type[] {
    const { scanner } = this;
    const fields: Type[] = [];
    scanner.expect(Brace.Open);
    if (scanner.peek() !== Brace.Close) {
      do fields.push(this.type(depth + 1));
      while (scanner.accept(Char.Comma));
    }
    scanner.expect(Brace.Close);
    if (isPacked) scanner.expect(Char.Greater);
    return fields;
  }

  /** What makes a pointer or a function of a type. */
  private suffixes(first: Type, depth: number): Type {
    const { scanner, table } = this;
    let type = first;
    // `ptr addrspace(1)` is a pointer, but `i8* addrspace(1)*` is a pointer to one.
    let isOpaque = type === FLAT_POINTER;
    for (; ; isOpaque = false) {
      const position = scanner.position();
      if (scanner.accept(Char.OpenParen)) {
        type = this.parameters(type, depth, position);
        continue;
      }
      const space = this.addressSpace();
      if (space === undefined && scanner.peek() !== Char.Star) return type;
      if (!isOpaque || space === undefined) scanner.expect(Char.Star);
      if (type === VOID || type === LABEL) throw new IrError(`there is no pointer to ${quoteType(type)}`, position);
      type = table.pointer(space ?? 0, position);
    }
  }

  private parameters(result: Type, depth: number, position: number): Type {
    const { scanner } = this;
    if (depth >= MOST_NESTING) throw nestingError('types', position);
    const parameters: Type[] = [];
    let isVariadic = false;
    if (scanner.peek() !== Char.CloseParen) {
      do {
        isVariadic = acceptEllipsis(scanner);
        if (!isVariadic) parameters.push(this.type(depth + 1));
      } while (!isVariadic && scanner.accept(Char.Comma));
    }
    scanner.expect(Char.CloseParen);
    return this.table.function(result, parameters, isVariadic, position);
  }
}

export function acceptEllipsis(scanner: IrScanner): boolean {
  const { bytes } = scanner;
  if (scanner.peek() !== Char.Dot || bytes[scanner.pos + 1] !== Char.Dot || bytes[scanner.pos + 2] !== Char.Dot) {
    return false;
  }
  scanner.pos += 3;
  return true;
}
