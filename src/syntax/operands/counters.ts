/** Immediates that are written as a list of named parts: `vmcnt(0) lgkmcnt(0)`, `instid0(VALU_DEP_1) | …`. */
import { countersOf, noWait } from '../../codec/forms/scalar.js';
import type { Machine } from '../../codec/machine.js';
import type { Sink } from '../../core/bytes/sink.js';
import { Char } from '../../core/text/chars.js';
import type { Field } from '../../isa/formats/field.js';
import { expandNames } from '../../isa/table.js';
import type { Parser } from '../parse/parser.js';
import type { OperandSyntax } from '../slot-syntax.js';
import { hexadecimal, integer, SIMM16, truncated } from './immediate.js';

/** Whether a word and a parenthesis come next. */
function startsPart({ scanner }: Parser): boolean {
  const start = scanner.pos;
  const starts = scanner.word() && scanner.peek() === Char.OpenParen;
  scanner.pos = start;
  return starts;
}

/** A counter at its largest value is not waited for. If that goes for all of them, all are printed. */
function printCounters(counters: readonly Field[], words: Int32Array, out: Sink): void {
  let waits = false;
  for (const counter of counters) waits ||= counter.get(words) !== counter.max;
  const start = out.length;
  for (const counter of counters) {
    const count = counter.get(words);
    if (waits && count === counter.max) continue;
    if (out.length > start) out.u8(Char.Space);
    out.text(counter.name);
    out.u8(Char.OpenParen);
    out.decimal(count);
    out.u8(Char.CloseParen);
  }
}

/** `name_sat(n)` takes the largest count in place of a larger one. */
function counters(
  simm16: Field,
  parts: readonly Field[],
  { saturating, hidesBits }: { saturating: boolean; hidesBits: boolean },
): OperandSyntax {
  const names = parts.map((part) => part.name);
  const unknown = `expected one of the counters ${names.join(', ')}`;
  if (saturating) names.push(...parts.map((part) => `${part.name}_sat`));
  const allCounts = noWait(parts);
  const number = saturating ? truncated(simm16, hexadecimal) : integer(simm16, SIMM16);
  return {
    parse(parser, index) {
      if (!startsPart(parser)) return number.parse(parser, index);
      const { scanner, words } = parser;
      simm16.set(words, allCounts);
      let seen = 0;
      do {
        const at = parser.here();
        const which = parser.acceptOneOf(names);
        if (which < 0) return parser.fail(at, unknown);
        if (!saturating && seen & (1 << which)) return parser.fail(at, `the counter ${names[which]} is given twice`);
        seen |= 1 << which;
        const part = parts[which % parts.length];
        if (!parser.expect(Char.OpenParen)) return false;
        const count = which < parts.length ? parser.integerIn(0, part.max, part.name) : parser.integer();
        if (Number.isNaN(count) || !parser.expect(Char.CloseParen)) return false;
        part.set(words, count < 0 ? part.max : Math.min(count, part.max));
      } while (scanner.accept(Char.Ampersand) || scanner.accept(Char.Comma) || !scanner.atEnd());
      return true;
    },
    print({ words, decoded }, out) {
      if (hidesBits || (saturating && !decoded) || (simm16.get(words) & ~allCounts) === 0)
        printCounters(parts, words, out);
      else hexadecimal(simm16.get(words), out);
    },
  };
}

export const waitCounts = (simm16: Field, machine: Machine): OperandSyntax =>
  counters(simm16, countersOf(machine, 'waitcnt'), { saturating: true, hidesBits: machine.has('llvm-decodes') });

export const dependencyCounts = (simm16: Field, machine: Machine): OperandSyntax =>
  counters(simm16, countersOf(machine, 'depctr'), { saturating: false, hidesBits: false });

const DEPENDENCIES = 'NO_DEP VALU_DEP_{1,2,3,4} TRANS32_DEP_{1,2,3} FMA_ACCUM_CYCLE_1 SALU_CYCLE_{1,2,3}';
const SKIPS = 'SAME NEXT SKIP_{1,2,3,4}';

export function aluDelay(simm16: Field, machine: Machine): OperandSyntax {
  const parts = [...machine.formats.get('DELAY').fields.values()].map((field) => ({
    field,
    name: field.name,
    values: (field.name === 'instskip' ? SKIPS : DEPENDENCIES).split(' ').flatMap(expandNames),
  }));
  const number = truncated(simm16, hexadecimal);
  return {
    parse(parser, index) {
      if (!startsPart(parser)) return number.parse(parser, index);
      do {
        const part = parser.acceptName(parts);
        if (!part) return parser.fail(parser.here(), 'expected instid0, instskip or instid1');
        if (!parser.expect(Char.OpenParen)) return false;
        const value = parser.acceptOneOf(part.values);
        if (value < 0) return parser.fail(parser.here(), `${part.name} takes one of ${part.values.join(', ')}`);
        if (!parser.expect(Char.CloseParen)) return false;
        part.field.set(parser.words, part.field.get(parser.words) | value);
      } while (parser.scanner.accept(Char.Bar));
      return true;
    },
    print({ words }, out) {
      const start = out.length;
      for (const { field, name, values } of parts) {
        const value = field.get(words);
        if (value === 0) continue;
        if (out.length > start) out.text(' | ');
        out.text(`${name}(${values[value] ?? `/* invalid ${name.replace(/\d/, '')} value */`})`);
      }
      if (out.length === start) out.u8(Char.Zero);
    },
  };
}
