import type { Word64 } from '../../elf/records.js';
import { hex, hexRows, upperHex } from '../elf/format.js';
import type { Report } from '../elf/report.js';

/** A value with its name, if it has one. */
export const named = (name: string | undefined, value: number): string =>
  name === undefined ? upperHex(value) : `${name} (${upperHex(value)})`;

/** The nested, labelled records of `llvm-readobj`. */
export class Outline {
  private indent = '';

  constructor(private readonly report: Report) {}

  line(text: string): void {
    this.report.line(this.indent + text);
  }

  /** A field that is undefined is left out. */
  fields(fields: Readonly<Record<string, string | Word64 | undefined>>): void {
    for (const label in fields) if (fields[label] !== undefined) this.line(`${label}: ${fields[label]}`);
  }

  record(title: string, body: () => void): void {
    this.nest(title ? `${title} {` : '{', '}', body);
  }

  list<Item>(title: string, items: Iterable<Item>, print: (item: Item) => void, remark = ''): void {
    this.nest(`${title} [${remark && ` (${remark})`}`, ']', () => {
      for (const item of items) print(item);
    });
  }

  /** `set` holds the name and value of each flag that is set. */
  flags(title: string, value: number, set: readonly (readonly [string, number])[]): void {
    const lines = set.map(([name, bits]) => named(name, bits)).sort();
    this.list(title, lines, (line) => this.line(line), upperHex(value));
  }

  bytes(title: string, bytes: Uint8Array): void {
    const width = Math.max(4, hex(Math.ceil(bytes.length / 16) * 16).length);
    this.nest(`${title} (`, ')', () => {
      for (const { offset, groups, text } of hexRows(bytes)) {
        this.line(`${`${hex(offset, width)}: ${groups}`.toUpperCase()}  |${text}|`);
      }
    });
  }

  /** The brackets close even where damage cuts the body short. */
  private nest(open: string, close: string, body: () => void): void {
    const outer = this.indent;
    this.line(open);
    this.indent += '  ';
    try {
      body();
    } finally {
      this.indent = outer;
      this.line(close);
    }
  }
}
