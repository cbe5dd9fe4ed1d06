import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { byteString } from '../../src/core/text/text.js';
import { errors, listing, object } from './harness.js';

/** Runs .debug_line's program as the DWARF standard describes it. Rows are [address, file, line], or [end]. */
function lineRows(assembled) {
  const bytes = assembled.bytes('.debug_line');
  const headerLengthAt = bytes[4] >= 5 ? 8 : 6;
  let at = headerLengthAt + 4 + bytes[headerLengthAt] + 256 * bytes[headerLengthAt + 1];
  function leb(signed) {
    let [value, scale] = [0, 1];
    for (let more = true; more; scale *= 128) {
      more = bytes[at] >= 128;
      value += (bytes[at++] % 128) * scale;
    }
    return signed && value >= scale / 2 ? value - scale : value;
  }
  const rows = [];
  let [address, file, line] = [0, 1, 1];
  while (at < bytes.length) {
    const op = bytes[at++];
    if (op === 0) {
      const length = leb();
      if (bytes[at] === 1) rows.push([address]);
      if (bytes[at] === 1) [address, file, line] = [0, 1, 1];
      at += length;
    } else if (op === 2) address += 4 * leb();
    else if (op === 3) line += leb(true);
    else if (op === 4) file = leb();
    else if (op === 5) leb();
    else if (op === 8) address += 4 * 17;
    else if (op >= 13) [address, line] = [address + 4 * Math.floor((op - 13) / 14), line - 5 + ((op - 13) % 14)];
    if (op === 1 || op >= 13) rows.push([address, file, line]);
  }
  return rows;
}

describe('.file and .loc', () => {
  test('give a table that maps each address to its line, across padding too', () => {
    const step = fc.record({ line: fc.nat(300), words: fc.integer({ min: 1, max: 60 }), aligned: fc.boolean() });
    fc.assert(
      fc.property(fc.array(step, { minLength: 1 }), fc.constantFrom(2, 4, 5), (steps, dwarfVersion) => {
        let source = '.file 1 "a.c"\n';
        let address = 0;
        const rows = steps.map(({ line, words, aligned }) => {
          source += `.loc 1 ${line} 3\n${aligned ? '.p2align 6\n' : ''}.fill ${words}, 4, 1\n`;
          const start = aligned ? Math.ceil(address / 64) * 64 : address;
          address = start + 4 * words;
          return [start, 1, line];
        });
        expect(lineRows(object(source, { dwarfVersion }))).toEqual([...rows, [address]]);
      }),
    );
  });

  test('give each section a sequence that the linker can place', () => {
    const assembled = object('.file 1 "a.c"\n.loc 1 5\n.long 0\n.section .text.b,"ax"\n.loc 1 9\n.quad 0\n');
    expect(lineRows(assembled)).toEqual([[0, 1, 5], [4], [0, 1, 9], [8]]);
    expect(assembled.relocations.map((text) => text.replace(/^\d+ /, ''))).toEqual([
      'ABS64 .text 0',
      'ABS64 .text.b 0',
    ]);
  });

  test('choose DWARF 5 by file 0, whose names are in .debug_line_str', () => {
    const assembled = object(`.file 0 "/src" "a.c" md5 1\n.file 1 "inc/b.h" md5 0x30313233343536373839616263646566`);
    expect(assembled.bytes('.debug_line')[4]).toBe(5);
    expect(byteString(assembled.bytes('.debug_line_str'))).toBe('/src\0inc\0a.c\0b.h\0');
    expect(byteString(assembled.bytes('.debug_line'))).toContain('0123456789abcdef');
  });

  test('are printed in canonical form', () => {
    expect(listing('.file 1 "d/a.c"\n.loc 1 2 is_stmt 0 prologue_end\n')).toContain(
      '\t.file\t1 "d" "a.c"\n\t.loc\t1 2 0 prologue_end is_stmt 0    ; :2:0\n',
    );
  });
});

test('.cfi directives become the instructions of a frame', () => {
  const assembled = object(`.cfi_sections .debug_frame
    .cfi_startproc
    .long 0
    .cfi_def_cfa s32, 16
    .zero 400
    .cfi_rel_offset v1, 8
    .cfi_endproc`);
  const [advance1, defCfa, advance100, savedBelow] = [[0x41], [0x0c, 64, 16], [0x02, 100], [0x11, 0x81, 0x14, 0x7e]];
  const fde = assembled.bytes('.debug_frame').slice(16);
  expect(fde[16] + 256 * fde[17]).toBe(404);
  expect(fde.slice(24, 34)).toEqual([...advance1, ...defCfa, ...advance100, ...savedBelow]);
  expect(assembled.relocations).toEqual(['20 ABS32 .debug_frame 0', '24 ABS64 .text 0']);
  expect(assembled.section('.eh_frame')).toBeUndefined();
});

test.each([
  ['.loc 1 2', '1: no .file before this .loc has the number 1'],
  ['.file 1 "a"\n.file 1 "b"', '2: an earlier .file already has the number 1'],
  ['.file 2 "a"', '1: the numbers of the .file directives leave out 1'],
  [
    '.file 1 "a"\n.loc 1 2 view 0',
    "2: .loc has no option 'view': use basic_block, prologue_end, epilogue_begin, is_stmt, isa or discriminator",
  ],
  ['.cfi_undefined 3', '1: no frame is open here: start one with .cfi_startproc'],
  ['.cfi_startproc\n.cfi_undefined vcc\n.cfi_endproc', '2: expected a register or its DWARF number'],
  ['\n.cfi_startproc', '2: this .cfi_startproc has no .cfi_endproc'],
])('%j is refused', (source, error) => {
  expect(errors(source)).toEqual([error]);
});

describe('recording lines', () => {
  test('puts the code of a macro at its call, and included code in its own file', () => {
    const source = '.macro two\ns_nop 0\ns_nop 1\n.endm\nk:\ntwo\n.include "b.inc"\ns_endpgm\n';
    const assembled = object(source, { recordLines: true, files: { 'b.inc': '\ns_nop 2\n' } });
    expect(lineRows(assembled)).toEqual([[0, 1, 6], [4, 1, 6], [8, 2, 2], [12, 1, 8], [16]]);
    expect(byteString(assembled.bytes('.debug_info'))).toMatch(/in\.s\0.*k\0/s);
  });

  test("gives way to a compiler's own", () => {
    const assembled = object('k:\n.file 1 "a.c"\n.loc 1 40\ns_endpgm\n', { recordLines: true });
    expect(lineRows(assembled)).toEqual([[0, 1, 40], [4]]);
    expect(assembled.section('.debug_info')).toBeUndefined();
  });
});
