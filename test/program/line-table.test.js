import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assemble } from '../../src/asm/assemble.js';
import { utf8Bytes } from '../../src/core/text/text.js';
import { ElfFile } from '../../src/elf/file.js';
import { link } from '../../src/link/link.js';
import { Image } from '../../src/program/image.js';
import { LineTable } from '../../src/program/line-table.js';

function linked(sources, dwarfVersion) {
  const options = { target: { mcpu: 'gfx900' }, dialect: 'llvm', output: 'object', dwarfVersion };
  const objects = sources.map((source) => {
    const { output, diagnostics } = assemble({ name: 'k.s', bytes: utf8Bytes(source) }, options);
    expect(diagnostics).toEqual([]);
    return { name: 'k.o', bytes: output };
  });
  return link(objects, { kind: 'shared' });
}

/** The place of each word of the code, and of the word after it. */
function placesIn(bytes) {
  const image = new Image(new ElfFile('k.hsaco', bytes));
  const table = new LineTable(image);
  const { start, end } = image.regions.find(({ isCode }) => isCode);
  return Array.from({ length: (end - start) / 4 + 1 }, (_, i) => {
    const place = table.find(start + 4 * i);
    return place && `${place.file}:${place.line}:${place.column}`;
  });
}

const FILES = '.file 1 "a.cl"\n.file 2 "include" "bé.h"\n.file 3 "include" "/usr/c.h"\n';
const PATHS = [undefined, 'a.cl', 'include/bé.h', '/usr/c.h'];

test.each([2, 3, 4, 5])('each address has its place in version %i, across the units of a link', (version) => {
  const row = fc.record({
    file: fc.integer({ min: 1, max: 3 }),
    line: fc.oneof(fc.nat(12), fc.nat(100_000)),
    column: fc.nat(200),
    words: fc.integer({ min: 1, max: 50 }),
  });
  const property = fc.property(fc.array(fc.array(row, { minLength: 1 }), { minLength: 1, maxLength: 3 }), (units) => {
    const text = ({ file, line, column, words }) => `.loc ${file} ${line} ${column}\n${'s_nop 0\n'.repeat(words)}`;
    const sources = units.map((rows) => FILES + rows.map(text).join(''));
    const places = ({ file, line, column, words }) =>
      Array(words).fill(line === 0 ? undefined : `${PATHS[file]}:${line}:${column || 1}`);
    expect(placesIn(linked(sources, version))).toEqual([...units.flat().flatMap(places), undefined]);
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});

const CODE = '.text\ncode: s_nop 0\ns_nop 0\ns_nop 0\n.section .debug_line\n';
const STANDARD = '1, 1, 1, -5, 14, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1';
const setAddress = (address) => `.byte 0, 9, 2\n.quad ${address}\n`;
const END = '.byte 0, 1, 1\n';

test('the 64-bit format, names in other forms, unknown opcodes and a fixed advance are read', () => {
  const source = `${CODE}.long -1\n.quad 2f - 0f\n0: .short 5\n.byte 8, 0\n.quad 1f - 0f
    0: .byte 1, 1, 1, -5, 14, 14, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 2
    .byte 1, 1, 0x08, 2\n.asciz "/build", "src"
    .byte 3, 1, 0x0e, 2, 0x0b, 3, 0x09, 2
    .rept 2\n.quad name\n.byte 1, 2, 7, 7\n.endr
    1: ${setAddress('code')}.byte 13, 0x81, 1, 5, 0, 3, 0x80, 1, 2, 1, 9, 8, 0, 3, 4, 1, 2, 4\n${END}2:
    .section .debug_str\n.asciz "other"\nname: .asciz "k.cl"`;
  expect(placesIn(linked([source]))).toEqual(['src/k.cl:1:1', 'src/k.cl:1:1', 'src/k.cl:5:1', undefined]);
});

const unit = (program, version = 4) =>
  `.long 2f - 0f\n0: .short ${version}\n.long 1f - 0f\n0: .byte ${STANDARD}, 0\n.asciz "k.cl"\n.byte 0, 0, 0, 0\n1: ${program}2:\n`;
const WHOLE = `${setAddress('code')}.byte 1, 2, 12\n${END}`;

test('the sequence of discarded code is passed over, and so is a unit that cannot be read', () => {
  const discarded = `${setAddress(0)}.byte 3, 8, 1, 2\n.uleb128 0x100000\n${END}`;
  const source = CODE + unit(WHOLE, 9) + unit('.byte 0, 100\n') + unit(discarded + WHOLE);
  expect(placesIn(linked([source]))).toEqual([...Array(3).fill('k.cl:1:1'), undefined]);
});

test.each([4, 5])('damage to a table of version %i never throws', (version) => {
  const bytes = linked([`${FILES}.loc 1 5 2\ns_nop 0\n.loc 2 900 1\ns_nop 0`], version);
  const { offset, size } = new ElfFile('k', bytes).sections.find(({ name }) => name === '.debug_line');
  const changes = fc.array(fc.tuple(fc.nat(size - 1), fc.oneof(fc.nat(255), fc.constantFrom(0, 255))), {
    maxLength: 4,
  });
  const property = fc.property(changes, (all) => {
    const damaged = bytes.slice();
    for (const [at, byte] of all) damaged[offset + at] = byte;
    for (const place of placesIn(damaged)) expect(place ?? 'k:1:1').toMatch(/.:[1-9][^:]*:[1-9][^:]*$/s);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
