import { expect, test } from 'vitest';
import { assemble } from '../../../src/asm/assemble.js';
import { writeAssembly } from '../../../src/compile/output/text/write-assembly.js';
import { writeObject } from '../../../src/compile/output/write-object.js';
import { link } from '../../../src/link/link.js';
import { Image } from '../../../src/program/image.js';
import { LineTable } from '../../../src/program/line-table.js';
import { NOP } from './code.js';
import { viewOf } from './object.js';
import { END, standIn } from './stand-in.js';

const MODULE = `
  define amdgpu_kernel void @k(ptr %p) !dbg !3 {
    store i8 1, ptr %p, !dbg !5
    store i8 2, ptr %p, !dbg !6
    store i8 3, ptr %p
    ret void, !dbg !7
  }
  define void @bare() { ret void }
  !llvm.dbg.cu = !{!0}
  !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
  !1 = !DIFile(filename: "k \\22\\C3\\A9\\22.hip", directory: "/src")
  !2 = !DIFile(filename: "/include/math.h", directory: "/src")
  !3 = distinct !DISubprogram(name: "k", file: !1, unit: !0)
  !4 = distinct !DISubprogram(name: "inlined", file: !2, unit: !0)
  !5 = !DILocation(line: 10, column: 3, scope: !3)
  !6 = !DILocation(line: 700, column: 9, scope: !4, inlinedAt: !5)
  !7 = !DILocation(line: 12, scope: !3)`;

function choose(func) {
  if (func.name !== 'k') return undefined;
  const [a, b, none, last] = func.body().blocks[0].instructions.map((origin) => ({ ...NOP, origin }));
  return {
    blocks: [
      [NOP, a, a, b, none],
      [none, { ...END, origin: last.origin }],
    ],
  };
}

const assembled = (bytes) =>
  assemble({ name: 'k.s', bytes }, { dialect: 'native', output: 'object', target: {} }).output;

test.each([
  ['the object', writeObject],
  ['the text', (module) => assembled(writeAssembly(module))],
])('%s gives each instruction the line of its origin', (_, write) => {
  const linked = link([{ name: 'k.o', bytes: write(standIn(MODULE, { mcpu: 'gfx942' }, choose)) }], {});
  const lines = new LineTable(new Image(viewOf(linked).elf));
  const start = viewOf(linked).symbol('k').value;
  const places = Array.from({ length: 8 }, (_, word) => lines.find(start + 4 * word));
  const [own, inlined] = ['/src/k "é".hip:10:3', '/include/math.h:700:9'];
  expect(places.map((place) => place && `${place.file}:${place.line}:${place.column}`)).toEqual([
    ...[undefined, own, own, inlined, inlined],
    ...[undefined, '/src/k "é".hip:12:1', undefined],
  ]);
});

test('a module without lines has no debug sections', () => {
  const { elf } = viewOf(writeObject(standIn('define void @f() { ret void }', { mcpu: 'gfx942' })));
  expect(elf.sections.map(({ name }) => name)).toEqual(['', '.strtab', '.text', '.note', '.symtab']);
});
