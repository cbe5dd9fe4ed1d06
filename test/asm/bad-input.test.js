import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytes, errors, run } from './harness.js';

test('every error comes in one run', () => {
  expect(errors('.byte 300\n.nope\na:\na:\n.byte 1 2\n.endif\n.if 1')).toEqual([
    '1: the value 300 does not fit in 8 bits',
    "2: unknown directive '.nope'",
    "4: the name 'a' already has a definition",
    "5: expected ',' or the end of the line",
    '6: this .endif has no .if before it',
    '7: this conditional has no .endif',
  ]);
});

test('an unknown mnemonic is looked up without the blanks and comments after it', () => {
  expect(errors('s_endpgn /*\n*/ 0')).toEqual(['1: no instruction or macro has this name: did you mean s_endpgm?']);
});

const SOURCE = '.macro m a\n.byte \\a\n.endm\nm 1\n.rept 2\nm 2\n.endr\n';

test.each([
  ['CRLF', SOURCE.replaceAll('\n', '\r\n')],
  ['CR alone', SOURCE.replaceAll('\n', ' ; comment\r')],
  ['CR alone, but for the last line', `${SOURCE.replaceAll('\n', ' ; a 6" nail\r')}\n`],
  ['CR alone among LF', SOURCE.replaceAll('\n', ' // comment\r# "comment\r').replace('\r', '\n')],
  ['a byte order mark', `\ufeff${SOURCE}`],
  ['no final newline', SOURCE.trimEnd()],
  ['any bytes in comments', Buffer.from(SOURCE.replaceAll('\n', ' ; gr\xf6\xdfe "\0\n'), 'latin1')],
])('%s changes nothing', (_, source) => {
  expect(bytes(source)).toEqual([1, 2, 2]);
});

test.each([
  [Buffer.from('\ufeff.byte 1\n', 'utf16le'), /UTF-16/],
  ['.byte\u00a01', /non-breaking space \(U\+00A0\)/],
  ['.long S1', /register names are lower case: s1/],
  ['/* open', /comment has no closing/],
  ['.macro m', /has no .endm/],
  ['a = b\nb = a', /defined in terms of itself/],
  ['a: .fill b - a + 1\nb:', /does not settle/],
  ['.rept 1000000000000\n.endr', /--max-expansion-size/],
  ['.fill 1000000000000, 4', /--max-section-size/],
  ['.org 1000000000000', /--max-section-size/],
  ['.macro m\nm\nm\n.endm\nm', /--max-macro-depth/],
  ['.include "self"', /--max-include-depth/],
  [`.long ${'('.repeat(100000)}`, /--max-expression-depth/],
  [`.long x${'+1'.repeat(100000)}`, /--max-expression-depth/],
  [`.long 1+(x${'+1'.repeat(100000)})@rel32@lo`, /--max-expression-depth/],
])('refusal %#', (source, expected) => {
  expect(errors(source, { files: { self: '.include "self"' } })[0]).toMatch(expected);
});

test('what an expansion leaves behind counts against its limit', () => {
  const limits = { expansionSize: 50000 };
  expect(bytes('.rept 1000\n.byte 1\n.endr', { limits })).toHaveLength(1000);
  expect(errors('.rept 1000\n.long x\n.endr', { limits })[0]).toMatch(/--max-expansion-size/);
});

test.each(['.if 1', '.globl s\\+', '.pushsection .text', '.addrsig_sym s', '.cfi_escape 0'])(
  'a loop of %s is stopped before its records fill the heap',
  (line) => {
    const source = `.cfi_startproc\n.rept 5000\n${line}\n.endr\n.cfi_endproc`;
    expect(errors(source, { limits: { expansionSize: 400_000 } })[0]).toMatch(/--max-expansion-size/);
  },
);

test('a carriage return between quotes is data, and elsewhere it counts as a line', () => {
  expect(bytes(`.ascii "a;\rb" ; "\r.byte '"', '\r' /* " */\r.byte 1\n`)).toEqual([97, 59, 13, 98, 34, 13, 1]);
  expect(errors('; one\n; two\r; three\r\n.err')).toEqual(['4: the source reached a .err directive']);
});

test('printing and sections have limits', () => {
  const limits = { printSize: 40, sections: 11 };
  const prints = (count) => errors(`.rept ${count}\n.print "abc"\n.endr`, { limits });
  const sections = (count) => errors(`.rept ${count}\n.pushsection .s\\+,"a"\n.endr`, { limits });
  expect([prints(10), sections(10)]).toEqual([[], []]);
  expect(prints(11)).toEqual(['2: .print would write more than 40 bytes; --max-print-size raises the limit']);
  expect(sections(11)).toEqual(['2: the object would have more than 11 sections; --max-sections raises the limit']);
});

test('a limit can be moved', () => {
  const source = '.macro m n\n.if \\n\nm \\n-1\n.endif\n.endm\nm 300\n.byte 1';
  expect(errors(source)[0]).toMatch(/--max-macro-depth/);
  expect(bytes(source, { limits: { macroDepth: 400 } })).toEqual([1]);
});

test('any soup of tokens gives an output or an error', () => {
  const anyOf = (words) => fc.constantFrom(...words.split(/\s+/));
  const head = anyOf(`.macro .endm .exitm .rept .irp .irpc .endr .if .else .endif .ifc .altmacro .set .long .byte .fill
    .org .p2align .section .comm .size .type .reloc .uleb128 .ascii .float .globl s_branch .m .a: 1: .b= " /* #`);
  const token = anyOf(String.raw`.m .a .b . 0 1 3 1f 1b : , = + - / % ( ) < > " ' /* */ ; @ \x \@ "aG" .a@rel32@lo`);
  const line = fc.tuple(head, fc.array(token, { maxLength: 4 })).map((words) => words.flat().join(' '));
  fc.assert(
    fc.property(fc.array(line, { maxLength: 8 }), (lines) => {
      const { output, failed } = run(lines.join('\n'), { limits: { expansionSize: 1e5, sectionSize: 1e5 } });
      expect(output === undefined).toBe(failed);
    }),
    { numRuns: 2000, seed: 1 },
  );
});
