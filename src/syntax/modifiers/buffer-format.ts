/** The format of a typed buffer access. Before gfx10 it is a data format and a number format, side by side. */
import { DEFAULT_FORMAT } from '../../codec/forms/memory/buffer.js';
import type { Machine } from '../../codec/machine.js';
import { Char } from '../../core/text/chars.js';
import type { Field } from '../../isa/formats/field.js';
import { DATA_FORMATS, NUMBER_FORMATS, UNIFIED_FORMATS } from '../../isa/symbols.js';
import type { Row } from '../../isa/table.js';
import { parseInto } from '../operands/immediate.js';
import type { Parser } from '../parse/parser.js';
import type { ModifierSyntax, OperandSyntax } from '../slot-syntax.js';

const DATA_BITS = 4;

const nameOf = (rows: readonly Row[], code: number): string | undefined => rows.find((row) => row.code === code)?.name;

function parseNames(parser: Parser, field: Field, machine: Machine): boolean {
  const at = parser.here();
  const unified = machine.symbols(UNIFIED_FORMATS);
  let code = parser.acceptName(unified)?.code;
  if (code === undefined) {
    let data: Row | undefined;
    let number: Row | undefined;
    do {
      const start = parser.here();
      data ??= parser.acceptName(machine.symbols(DATA_FORMATS));
      if (parser.scanner.pos === start) number ??= parser.acceptName(machine.symbols(NUMBER_FORMATS));
      if (parser.scanner.pos === start)
        return parser.fail(
          start,
          'expected a format that this GPU has, with at most one data format and one number format',
        );
    } while (parser.scanner.accept(Char.Comma));
    const name = `BUF_FMT_${data?.name.replace('BUF_DATA_FORMAT_', '') ?? 8}_${number?.name.replace('BUF_NUM_FORMAT_', '') ?? 'UNORM'}`;
    if (unified.length === 0) code = (data?.code ?? DEFAULT_FORMAT) | ((number?.code ?? 0) << DATA_BITS);
    else code = unified.find((row) => row.name === name || `${row.name}_UNORM` === name)?.code;
  }
  if (code === undefined) return parser.fail(at, 'this GPU cannot combine this data format and number format');
  field.set(parser.words, code);
  return parser.expect(Char.CloseBracket);
}

/** `format:[BUF_FMT_32_FLOAT]` or `format:22`. */
export function bufferFormat(field: Field, machine: Machine): ModifierSyntax {
  function names(code: number): string | undefined {
    if (machine.has('unified-buffer-format')) return nameOf(machine.symbols(UNIFIED_FORMATS), code);
    const [data, number] = [code & 15, code >> DATA_BITS];
    const parts = [
      data !== DEFAULT_FORMAT && nameOf(machine.symbols(DATA_FORMATS), data),
      number !== 0 && nameOf(machine.symbols(NUMBER_FORMATS), number),
    ];
    return parts.filter(Boolean).join(',');
  }
  return {
    keywords: ['format'],
    parse(parser) {
      if (parser.draft.saidFormat)
        return parser.fail(parser.scanner.wordStart, 'dfmt or nfmt has already given the format');
      if (!parser.expect(Char.Colon)) return false;
      return parser.scanner.accept(Char.OpenBracket)
        ? parseNames(parser, field, machine)
        : parseInto(parser, field, {}, 'format');
    },
    print({ words }, out) {
      const code = field.get(words);
      if (code === DEFAULT_FORMAT) return;
      const text = names(code);
      out.text(text ? ` format:[${text}]` : ` format:${code}`);
    },
  };
}

/** The older spelling, which stands before the scalar offset: `dfmt:4, nfmt:7,` or, from gfx10 on, `format:22,`. */
export function leadingFormat(field: Field, machine: Machine): OperandSyntax {
  const parts = machine.has('unified-buffer-format')
    ? [{ name: 'format', max: field.max, shift: 0 }]
    : [
        { name: 'dfmt', max: 15, shift: 0 },
        { name: 'nfmt', max: 7, shift: DATA_BITS },
      ];
  return {
    separator: '',
    parse(parser) {
      const { words, draft } = parser;
      let unseen = parts;
      let end = parser.scanner.pos;
      for (let part = parser.acceptName(unseen); part; part = parser.acceptName(unseen)) {
        const { name, max, shift } = part;
        const value = parser.expect(Char.Colon) ? parser.integerIn(0, max, name) : Number.NaN;
        if (Number.isNaN(value)) return false;
        field.set(words, (field.get(words) & ~(max << shift)) | (value << shift));
        unseen = unseen.filter((other) => other.name !== name);
        end = parser.scanner.pos;
        parser.scanner.accept(Char.Comma);
      }
      parser.scanner.pos = end;
      draft.saidFormat = unseen !== parts;
      return true;
    },
    print() {},
  };
}
