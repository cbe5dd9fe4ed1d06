/**
 * Formats are written one to a paragraph: the name, the size in bits, then
 *
 *     [31:26]=0x36     bits that identify the format
 *     vdst[63:56]      a field; `op[53,18:16]` has two pieces, the high one first
 *     acc[25]@cdna2    a field that only some processors have
 *     +FLAT            all that the named format says
 *     e64=0x140        what VOP3 adds to an opcode of this format
 *
 * Fields may share bits where no instruction uses both. A generation lists the formats that it changes.
 */
import type { Processor } from '../../target/processors.js';
import { meetsConditions } from '../table.js';
import { Field } from './field.js';
import { GFX6_FORMATS } from './gfx6.js';
import { GFX8_FORMATS } from './gfx8.js';
import { GFX9_FORMATS } from './gfx9.js';
import { GFX10_FORMATS } from './gfx10.js';
import { GFX11_FORMATS } from './gfx11.js';
import { GFX12_FORMATS } from './gfx12.js';

const FORMATS_SINCE: readonly (readonly [generation: number, formats: string])[] = [
  [6, GFX6_FORMATS],
  [8, GFX8_FORMATS],
  [9, GFX9_FORMATS],
  [10, GFX10_FORMATS],
  [11, GFX11_FORMATS],
  [12, GFX12_FORMATS],
];

function parseField(name: string, ranges: string): Field {
  let field: Field | undefined;
  for (const range of ranges.split(',')) {
    const [high, low = high] = range.split(':').map(Number);
    field = new Field(name, low, high - low + 1, field);
  }
  return field as Field;
}

export class Format {
  /** In 32-bit words. */
  readonly size: number;
  readonly fixed: (readonly [Field, number])[] = [];
  /** The same, as a test of the first word, where they all lie. */
  private readonly mask: number = 0;
  private readonly bits: number = 0;
  readonly e64Offset: number | undefined;
  readonly fields = new Map<string, Field>();

  constructor(
    readonly name: string,
    [bits, ...terms]: readonly string[],
  ) {
    this.size = Number(bits) / 32;
    for (const term of terms) {
      const [, field, ranges, value] = /^(\w*)(?:\[(.*)\])?(?:=(\w+))?/.exec(term) ?? [];
      if (ranges === undefined) this.e64Offset = Number(value);
      else if (value === undefined) this.fields.set(field, parseField(field, ranges));
      else this.fixed.push([parseField('encoding', ranges), Number(value)]);
    }
    for (const [{ max, shift }, value] of this.fixed) {
      this.mask |= max << shift;
      this.bits |= value << shift;
    }
  }

  /** Undefined where this processor's version of the format has no such field. */
  optional(name: string): Field | undefined {
    return this.fields.get(name);
  }

  field(name: string): Field {
    const field = this.fields.get(name);
    if (!field) throw new Error(`${this.name} has no field ${name}`);
    return field;
  }

  matches(words: Int32Array): boolean {
    return (words[0] & this.mask) === this.bits;
  }
}

/** The formats of one processor, each parsed when it is first asked for. */
export class Formats {
  private readonly paragraphs = new Map<string, string>();
  private readonly parsed = new Map<string, Format>();

  constructor(private readonly processor: Processor) {
    for (const [generation, text] of FORMATS_SINCE) {
      if (generation > processor.major) break;
      for (const [, name, body] of text.matchAll(/^(\w+) +(.*(?:\n .*)*)/gm)) this.paragraphs.set(name, body);
    }
  }

  has(name: string): boolean {
    return this.paragraphs.has(name);
  }

  get(name: string): Format {
    let format = this.parsed.get(name);
    if (!format) {
      format = new Format(name, this.terms(name));
      this.parsed.set(name, format);
    }
    return format;
  }

  private terms(name: string): string[] {
    const paragraph = this.paragraphs.get(name);
    if (paragraph === undefined) throw new Error(`${this.processor.name} has no format ${name}`);
    return paragraph
      .split(/\s+/)
      .flatMap((term) => (term.startsWith('+') ? this.terms(term.slice(1)).slice(1) : [term]))
      .filter((term) => meetsConditions(this.processor, term));
  }
}
