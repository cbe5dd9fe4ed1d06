import { Char, isDigit } from '../../core/text/chars.js';
import { nearestNames } from '../../core/text/suggestions.js';
import { byteString } from '../../core/text/text.js';
import { checkAlignment, conventionOf, NO_ATTRIBUTES } from '../build/attributes.js';
import { quote, typeError, unsupported } from '../build/messages.js';
import { type Attributes, IrError } from '../module.js';
import type { Type } from '../types.js';
import type { ConstantParser } from './constants.js';
import { KEYWORDS, type Keyword, Role, UNKNOWN_WORD } from './tokens/keywords.js';
import { Brace, type IrScanner } from './tokens/scanner.js';
import type { TypeParser } from './types.js';

export type AttributeMap = Map<string, string | number | Type>;

/** The attributes of a function or a call, and the groups that add to them. */
export interface FunctionAttributes {
  own: AttributeMap | undefined;
  readonly groups: number[];
}

/** No keyword is nearly as long. */
const LONGEST_MISSPELLING = 40;
const OTHER_TARGETS_CONVENTION = /cc$|^(amdgpu|aarch64|intel|riscv)_/;

export class AttributeParser {
  private readonly groups = new Map<number, AttributeMap>();
  private readonly flags = new Map<Keyword, Attributes>();
  /** The words that have been taken for attributes of a later LLVM. */
  private readonly unknown = new Set<string>();

  constructor(
    private readonly scanner: IrScanner,
    private readonly types: TypeParser,
    private readonly constants: ConstantParser,
  ) {}

  /** The calling convention, which is `ccc` if none is written. */
  convention(): string {
    const { scanner } = this;
    const keyword = scanner.keyword();
    if ((keyword.roles & Role.Convention) !== 0) {
      scanner.skipKeyword();
      return keyword.text;
    }
    if (scanner.acceptKeyword('cc')) return conventionOf(scanner.unsigned());
    if (keyword !== UNKNOWN_WORD) return 'ccc';
    const text = scanner.keywordText();
    if (/^cc\d+$/.test(text)) {
      scanner.pos += 'cc'.length;
      return conventionOf(scanner.unsigned());
    }
    if (OTHER_TARGETS_CONVENTION.test(text))
      throw unsupported(`the calling convention ${quote(text)}`, scanner.position());
    return 'ccc';
  }

  /** Those of a parameter, an argument or a result. */
  ofValue(): Attributes {
    if (this.scanner.peek() === Char.Percent || !this.atAttribute()) return NO_ATTRIBUTES;
    const attributes: AttributeMap = new Map();
    const first = this.scanner.keyword();
    do this.attribute(attributes);
    while (this.atAttribute());
    // Most are a lone flag, such as `noundef`. Sharing those saves memory, and lets calls share their details.
    if (attributes.size > 1 || attributes.get(first.text) !== '') return attributes;
    const shared = this.flags.get(first) ?? attributes;
    this.flags.set(first, shared);
    return shared;
  }

  /** Those that follow a call's arguments. */
  ofCall(): Attributes {
    if (this.scanner.peek() !== Char.Hash && !this.atAttribute()) return NO_ATTRIBUTES;
    const written: FunctionAttributes = { own: undefined, groups: [] };
    this.ofFunction(written);
    return this.resolve(written);
  }

  /** Adds those that come next. */
  ofFunction(attributes: FunctionAttributes): void {
    const { scanner } = this;
    for (;;) {
      // A `#` before a letter starts a debug record.
      if (scanner.peek() === Char.Hash && isDigit(scanner.bytes[scanner.pos + 1])) {
        scanner.pos++;
        attributes.groups.push(scanner.unsigned());
      } else if (this.atAttribute()) {
        attributes.own ??= new Map();
        this.attribute(attributes.own);
      } else return;
    }
  }

  /** To be called once every group has been read. As in LLVM, a group that is never defined is empty. */
  resolve({ own, groups }: FunctionAttributes): Attributes {
    if (!own && groups.length <= 1) return (groups.length === 1 && this.groups.get(groups[0])) || NO_ATTRIBUTES;
    return new Map([...(own ?? []), ...groups.flatMap((group) => [...(this.groups.get(group) ?? [])])]);
  }

  /** What follows the word `attributes`. */
  group(): void {
    const { scanner } = this;
    scanner.expect(Char.Hash);
    const number = scanner.unsigned();
    const attributes = this.groups.get(number) ?? new Map();
    this.groups.set(number, attributes);
    scanner.expect(Char.Equals);
    scanner.expect(Brace.Open);
    while (!scanner.accept(Brace.Close)) {
      if (scanner.keyword() !== UNKNOWN_WORD && !this.atAttribute()) throw scanner.expected("an attribute or '}'");
      this.attribute(attributes);
    }
  }

  private atAttribute(): boolean {
    const { scanner } = this;
    const keyword = scanner.keyword();
    if ((keyword.roles & Role.Attribute) !== 0 || scanner.peek() === Char.Quote) return true;
    // At the start of a line, an unknown word is more likely a wrong instruction than an attribute of the last one.
    return (
      keyword === UNKNOWN_WORD && !scanner.startsLine() && !this.types.atOddInteger() && !this.constants.atHexInteger()
    );
  }

  private attribute(attributes: AttributeMap): void {
    const { scanner } = this;
    if (scanner.peek() === Char.Quote) {
      attributes.set(scanner.string(), scanner.accept(Char.Equals) ? scanner.string() : '');
      return;
    }
    const keyword = scanner.keyword();
    const name = keyword === UNKNOWN_WORD ? this.unknownName() : keyword.text;
    scanner.skipKeyword();
    attributes.set(name, this.value(keyword));
  }

  /** A misspelt `inreg` or `amdgpu_kernel` must not pass for an attribute that means nothing to us. */
  private unknownName(): string {
    const name = this.scanner.keywordText();
    if (name.length > LONGEST_MISSPELLING || this.unknown.has(name)) return name;
    const [meant] = nearestNames(name, KEYWORDS.names).filter((word) => word.length > 4);
    if (meant) throw this.scanner.error(`unknown word ${quote(name)}; did you mean '${meant}'?`);
    this.unknown.add(name);
    return name;
  }

  /** Spelt as LLVM prints it, however it was written. */
  private range(): string {
    const { scanner } = this;
    scanner.expect(Char.OpenParen);
    const position = scanner.position();
    const type = this.types.type();
    if (type.kind !== 'integer') throw typeError('the type of a range', 'an integer', type, position);
    const bound = (): bigint => {
      const value = this.constants.constant(type);
      if (value.kind !== 'scalar') throw new IrError('the bounds of a range must be numbers', position);
      return BigInt.asIntN(type.bits, value.bits);
    };
    const lower = bound();
    scanner.expect(Char.Comma);
    const upper = bound();
    scanner.expect(Char.CloseParen);
    return `i${type.bits} ${lower}, ${upper}`;
  }

  private value(keyword: Keyword): string | number | Type {
    const { scanner } = this;
    if ((keyword.roles & Role.NumberAttribute) !== 0) {
      const isInParentheses = scanner.accept(Char.OpenParen);
      if (!isInParentheses) scanner.accept(Char.Equals);
      const position = scanner.position();
      const number = scanner.unsigned();
      if (isInParentheses) scanner.expect(Char.CloseParen);
      return keyword.text === 'align' ? checkAlignment(number, position) : number;
    }
    if ((keyword.roles & Role.TypeAttribute) !== 0) {
      scanner.expect(Char.OpenParen);
      const type = this.types.type();
      scanner.expect(Char.CloseParen);
      return type;
    }
    if (keyword.text === 'range') return this.range();
    if (scanner.peek() !== Char.OpenParen) return '';
    const start = scanner.pos + 1;
    scanner.skipGroup(Char.OpenParen);
    return byteString(scanner.bytes, start, scanner.pos - 1);
  }
}
