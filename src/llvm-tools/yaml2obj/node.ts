import { byteStringBytes, readable } from '../../core/text/text.js';
import type { Word64 } from '../../elf/records.js';
import type { MsgpackValue } from '../../msgpack/value.js';
import type { Path, YamlDocument } from '../../object/yaml/document.js';
import { parseInteger } from '../../object/yaml/scalars.js';

/** Numbers by the names that a description may use. */
export type Constants = ReadonlyMap<string, number>;

/** A value in a document whose scalars are all text. Each way to read it throws a `YamlError` that points at it. */
export class YamlNode {
  constructor(
    private readonly document: YamlDocument,
    private readonly value: MsgpackValue = document.root,
    private readonly path: Path = [],
  ) {}

  fail(message: string): never {
    throw this.document.errorAt(this.path, readable(message));
  }

  /** A mapping that has all the `required` keys, and of others only `optional` ones. */
  fields<Required extends string, Optional extends string>(
    required: readonly Required[],
    optional: readonly Optional[],
  ): Record<Required, YamlNode> & Partial<Record<Optional, YamlNode>> {
    const { value } = this;
    if (!(value instanceof Map)) this.fail('expected a mapping');
    const known: readonly string[] = [...required, ...optional];
    const entries = [...value].map(([key, item]) => {
      const node = this.child(key, item);
      if (!known.includes(String(key))) node.fail(`unsupported key '${key}': the keys here are ${known.join(', ')}`);
      return [key, node];
    });
    for (const key of required) if (!value.has(key)) this.fail(`missing required key '${key}'`);
    return Object.fromEntries(entries);
  }

  items(): YamlNode[] {
    const { value } = this;
    return Array.isArray(value) ? value.map((item, index) => this.child(index, item)) : this.fail('expected a list');
  }

  /** A byte string. A missing value is empty. */
  text(): string {
    const { value } = this;
    if (Array.isArray(value) && value.length === 0) return '';
    return typeof value === 'string' ? value : this.fail('expected a scalar');
  }

  /** Signed or not. */
  word64(): Word64 {
    return parseInteger(this.text()) ?? this.fail(`'${this.text()}' is not a 64-bit number`);
  }

  /** A number of up to `bits` bits, or one of `names`. */
  number(bits: number, names?: Constants, kind = 'name'): number {
    const text = this.text();
    const value = names?.get(text) ?? parseInteger(text);
    if (value === undefined) this.fail(names ? `unknown ${kind} '${text}'` : `'${text}' is not a number`);
    return value >= 0 && value < 2 ** bits ? Number(value) : this.fail(`${text} does not fit in ${bits} bits`);
  }

  /** A list of names or numbers, or-ed together. */
  flags(bits: number, names: Constants): number {
    return this.items().reduce((flags, item) => (flags | item.number(bits, names, 'flag')) >>> 0, 0);
  }

  bytes(): Uint8Array {
    const text = this.text();
    if (text.length % 2 !== 0 || /[^\da-f]/i.test(text)) this.fail('expected pairs of hexadecimal digits');
    return byteStringBytes(text.replace(/../g, (pair) => String.fromCharCode(Number.parseInt(pair, 16))));
  }

  private child(step: MsgpackValue, value: MsgpackValue): YamlNode {
    return new YamlNode(this.document, value, [...this.path, step]);
  }
}
