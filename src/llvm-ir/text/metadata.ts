import { Char, isDigit } from '../../core/text/chars.js';
import { NameTable } from '../../core/text/name-table.js';
import { byteString } from '../../core/text/text.js';
import { type Fields, LazyRecord } from '../build/metadata.js';
import { MOST_NESTING, nestingError } from '../limits.js';
import { isKeptAttachment, type Metadata } from '../module.js';
import type { ConstantParser } from './constants.js';
import { UNKNOWN_WORD } from './tokens/keywords.js';
import { Brace, type IrScanner, isNamePart } from './tokens/scanner.js';
import type { TypeParser } from './types.js';

type Attachments = ReadonlyMap<string, Metadata>;

const ESCAPE = /\\([\da-fA-F]{2})/g;

const unescapeByte = (_: string, digits: string): string => String.fromCharCode(Number.parseInt(digits, 16));

/** A name that follows a `!`. */
interface Label {
  readonly name: string;
  readonly isKept: boolean;
  /** By node, the attachments of an instruction that has only this one. */
  readonly alone: Map<Metadata, Attachments>;
}

/** Notes where each numbered node is, and parses it only when it is asked for. */
export class MetadataParser {
  /** By number, where a node's definition has its `!{` or its `!Name(`. */
  private readonly offsets = new Map<number, number>();
  private readonly nodes = new Map<number, Metadata>();
  private readonly labels = new NameTable<Label>();
  /** The numbered tuples that have been handed out but not yet filled, so that a chain of them does not recurse. */
  private readonly unfilled: { readonly tuple: Metadata[]; readonly offset: number }[] = [];
  private readonly lists = new Map<string, number[]>();

  constructor(
    private readonly scanner: IrScanner,
    private readonly types: TypeParser,
    private readonly constants: ConstantParser,
  ) {}

  /** `!0 = …` or `!name = …`, which is only skipped. */
  definition(): void {
    const { scanner } = this;
    const start = scanner.pos++;
    if (!isDigit(scanner.bytes[scanner.pos])) {
      const { name } = this.label();
      scanner.expect(Char.Equals);
      scanner.peek();
      const offsets = this.lists.get(name) ?? [];
      offsets.push(scanner.pos);
      this.lists.set(name, offsets);
      scanner.expect(Char.Bang);
      scanner.skipGroup(Brace.Open);
      return;
    }
    const number = scanner.unsigned();
    if (this.offsets.has(number)) throw scanner.error(`'!${number}' has two definitions`, start);
    scanner.expect(Char.Equals);
    if (scanner.peek() !== Char.Bang) scanner.acceptKeyword('distinct');
    scanner.expect(Char.Bang);
    this.offsets.set(number, scanner.pos - 1);
    this.skipBrackets();
  }

  readNamed(): ReadonlyMap<string, readonly Metadata[]> {
    const read = (offset: number): Metadata[] => this.at(offset + 1, () => this.tuple([], 0));
    const named = new Map<string, readonly Metadata[]>();
    this.lists.forEach((offsets, name) => {
      named.set(name, offsets.length === 1 ? read(offsets[0]) : offsets.flatMap(read));
    });
    return named;
  }

  /** Skips `!name !0` on a global, and returns where it is. */
  skipAttachment(): number {
    const { scanner } = this;
    scanner.expect(Char.Bang);
    const offset = scanner.pos;
    this.label();
    this.skipNode();
    return offset;
  }

  readAttachments(offsets: readonly number[]): Attachments {
    return new Map(offsets.map((offset) => this.at(offset, () => [this.label().name, this.node(0)] as const)));
  }

  /** Parses `!name !0` on an instruction, and returns its attachments with that one added. */
  attachment(earlier: Attachments | undefined): Attachments | undefined {
    const { scanner } = this;
    scanner.expect(Char.Bang);
    const label = this.label();
    if (!label.isKept) {
      this.skipNode();
      return earlier;
    }
    const node = this.node(0);
    this.fillTuples();
    if (earlier) return new Map(earlier).set(label.name, node);
    let alone = label.alone.get(node);
    if (!alone) {
      alone = new Map<string, Metadata>().set(label.name, node);
      label.alone.set(node, alone);
    }
    return alone;
  }

  /** What follows the type `metadata` in a call. */
  operand(): Metadata {
    const operand = this.element(0);
    this.fillTuples();
    return operand;
  }

  /** The fields of the record whose parenthesis is at `offset`. Those without names are numbered from 0. */
  readFields(offset: number): Fields {
    const { scanner } = this;
    return this.at(offset + 1, () => {
      const fields = new Map<string, Metadata | number>();
      if (scanner.accept(Char.CloseParen)) return fields;
      do {
        const keyword = scanner.keyword();
        let name = `${fields.size}`;
        if (keyword.text !== '' && scanner.afterKeyword() === Char.Colon) {
          name = keyword === UNKNOWN_WORD ? scanner.keywordText() : keyword.text;
          scanner.skipKeyword();
          scanner.pos++;
        }
        fields.set(name, this.field());
      } while (scanner.accept(Char.Comma));
      scanner.expect(Char.CloseParen);
      return fields;
    });
  }

  /** Parses elsewhere in the text, and comes back. */
  private at<T>(offset: number, parse: () => T): T {
    const { scanner } = this;
    const { pos } = scanner;
    scanner.pos = offset;
    const result = parse();
    this.fillTuples();
    scanner.pos = pos;
    return result;
  }

  private fillTuples(): void {
    const { scanner, unfilled } = this;
    const { pos } = scanner;
    // One stays in the list until it is whole, so that one that is invalid never passes for a shorter tuple.
    while (unfilled.length > 0) {
      const at = unfilled.length - 1;
      const { tuple, offset } = unfilled[at];
      scanner.pos = offset;
      if (tuple.length > 0) tuple.length = 0;
      this.tuple(tuple, 0);
      unfilled[at] = unfilled[unfilled.length - 1];
      unfilled.pop();
    }
    scanner.pos = pos;
  }

  private label(): Label {
    const { scanner } = this;
    const start = scanner.pos;
    if (isDigit(scanner.bytes[start])) throw scanner.error('expected the name of an attachment');
    scanner.wordHere();
    if (scanner.bytes[scanner.pos] === Char.Backslash) {
      while (isNamePart(scanner.bytes[scanner.pos]) || scanner.bytes[scanner.pos] === Char.Backslash) scanner.pos++;
      scanner.wordEnd = scanner.pos;
    }
    if (scanner.pos === start) throw scanner.expected('a name');
    let label = this.labels.find(scanner);
    if (!label) {
      const text = scanner.wordText();
      const name = text.includes('\\') ? text.replace(ESCAPE, unescapeByte) : text;
      label = { name, isKept: isKeptAttachment(name), alone: new Map() };
      this.labels.set(name, label);
    }
    return label;
  }

  /** Skips `{…}` or `Name(…)`. */
  private skipBrackets(): void {
    const { scanner } = this;
    if (scanner.peek() === Brace.Open) {
      scanner.skipGroup(Brace.Open);
      return;
    }
    if (isDigit(scanner.peek()) || !isNamePart(scanner.peek())) throw scanner.expected('a metadata node');
    scanner.wordHere();
    scanner.skipGroup(Char.OpenParen);
  }

  private skipNode(): void {
    const { scanner } = this;
    scanner.expect(Char.Bang);
    if (isDigit(scanner.peek())) scanner.unsigned();
    else this.skipBrackets();
  }

  private node(depth: number): Metadata {
    const { scanner } = this;
    scanner.expect(Char.Bang);
    const start = scanner.pos - 1;
    const char = scanner.peek();
    if (isDigit(char)) {
      const number = scanner.unsigned();
      return this.nodes.get(number) ?? this.numbered(number, start);
    }
    if (char === Brace.Open) return this.tuple([], depth + 1);
    const { pos } = scanner;
    this.skipBrackets();
    return this.recordAt(pos);
  }

  private numbered(number: number, use: number): Metadata {
    const { scanner } = this;
    const offset = this.offsets.get(number);
    if (offset === undefined) throw scanner.error(`'!${number}' is not defined`, use);
    const { pos } = scanner;
    scanner.pos = offset + 1;
    const node = scanner.peek() === Brace.Open ? [] : this.recordAt(scanner.pos);
    if (Array.isArray(node)) this.unfilled.push({ tuple: node, offset: scanner.pos });
    scanner.pos = pos;
    this.nodes.set(number, node);
    return node;
  }

  private recordAt(offset: number): Metadata {
    const { scanner } = this;
    const { pos } = scanner;
    scanner.pos = offset;
    const { name } = this.label();
    scanner.peek();
    const record = new LazyRecord(name, this, scanner.pos);
    scanner.pos = pos;
    return record;
  }

  private tuple(elements: Metadata[], depth: number): Metadata[] {
    const { scanner } = this;
    if (depth >= MOST_NESTING) throw nestingError('metadata nodes', scanner.position());
    scanner.expect(Brace.Open);
    if (scanner.accept(Brace.Close)) return elements;
    do elements.push(this.element(depth));
    while (scanner.accept(Char.Comma));
    scanner.expect(Brace.Close);
    return elements;
  }

  private element(depth: number): Metadata {
    const { scanner } = this;
    if (scanner.peek() !== Char.Bang) return scanner.acceptKeyword('null') ? undefined : this.constants.typed();
    if (scanner.bytes[scanner.pos + 1] !== Char.Quote) return this.node(depth);
    scanner.pos++;
    return scanner.string();
  }

  /** A value that is a word, or several joined by `|`, stays text. */
  private field(): Metadata | number {
    const { scanner } = this;
    const char = scanner.peek();
    if (char === Char.Quote) return scanner.string();
    if (char === Brace.Open) return this.tuple([], 0);
    const keyword = scanner.keyword();
    const isTyped = keyword.type !== undefined || (keyword === UNKNOWN_WORD && this.types.atOddInteger());
    if (char === Char.Bang || isTyped || keyword.text === 'null') return this.element(0);
    if (!isNamePart(char)) throw scanner.expected("a field's value");
    const start = scanner.pos;
    let end: number;
    do {
      scanner.peek();
      scanner.wordHere();
      end = scanner.pos;
    } while (scanner.accept(Char.Bar));
    const text = byteString(scanner.bytes, start, end);
    return /^-?\d+$/.test(text) ? Number(text) : text;
  }
}
