import fc from 'fast-check';
import { expect, test } from 'vitest';
import { link } from '../../src/link/link.js';
import { OBJDUMP_VIEWS } from '../../src/llvm-tools/objdump/objdump.js';
import { yaml2obj } from '../../src/llvm-tools/yaml2obj/yaml2obj.js';
import { assembled, dump, HEADER, read } from './harness.js';

const object = assembled(
  `.globl _Z1fi\n.protected _Z1fi\n.type _Z1fi,@function\n_Z1fi: s_cbranch_scc0 1\ns_endpgm\n.size _Z1fi,8
  .data\n.quad ext-8\n.section .note,"a",@note\n.long 4,8,1\n.asciz "AMD"\n.long 2,1`,
  'gfx90a:xnack-',
);
const linked = link([{ name: 'k.o', bytes: object }], { kind: 'shared', soname: 'libk.so', allowUndefined: true });

test('the header names the processor and its modes', () => {
  expect(read(object, 'GNU', ['file-header']).text).toMatch(/\n {2}Flags: {29}0x63f, gfx90a, xnack-, sramecc\n/);
  expect(read(object, 'LLVM', ['file-header']).text).toContain(`  Flags [ (0x63F)
    EF_AMDGPU_FEATURE_SRAMECC_ANY_V4 (0x400)
    EF_AMDGPU_FEATURE_XNACK_OFF_V4 (0x200)
    EF_AMDGPU_MACH_AMDGCN_GFX90A (0x3F)
  ]`);
});

test('symbols and relocations', () => {
  const { text } = read(object, 'GNU', ['relocs', 'symbols'], { demangle: true });
  expect(text).toContain('0000000000000000  0000000200000003 R_AMDGPU_ABS64         0000000000000000 ext - 8\n');
  expect(text).toContain('     1: 0000000000000000     8 FUNC    GLOBAL PROTECTED   2 f(int)\n');
  expect(read(object, 'LLVM', ['relocs']).text).toContain('    0x0 R_AMDGPU_ABS64 ext 0xFFFFFFFFFFFFFFF8\n');
});

test('section data', () => {
  const { text } = read(object, 'LLVM', ['section-headers', 'section-data']);
  expect(text).toContain('    SectionData (\n      0000: 010084BF 000081BF                    |........|\n    )');
  const dumps = read(object, 'GNU', [], { hexDumps: ['2', '.none'], stringDumps: ['.note'] });
  expect(dumps.text).toContain('[     c] AMD\n');
  expect(dumps.text).toContain(
    "Hex dump of section '.text':\n0x00000000 010084bf 000081bf                   ........\n",
  );
  expect(dumps.messages).toEqual(["warning: 'k.o': could not find section '.none'"]);
});

test('a code object has segments, a dynamic table and hash chains', () => {
  const { text } = read(linked, 'GNU', ['program-headers', 'section-mapping', 'dynamic-table', 'histogram']);
  expect(text).toMatch(/\n {2}LOAD {11}0x.* R E 0x1000\n/);
  expect(text).toContain('   02     .text \n');
  expect(text).toMatch(/\(SONAME\) +Library soname: \[libk.so\]\n/);
  expect(text).toMatch(/\(RELAENT\) +24 \(bytes\)\n/);
  expect(text).toMatch(/`.gnu.hash' bucket.*\n.*\n.*\n {6}1 {2}1 +\(100.0%\) +100.0%\n/);
});

const noteFile = (owner, type, description) =>
  yaml2obj(`${HEADER.replace('EM_AMDGPU', 'EM_X86_64')}Sections:
  - { Name: .note.x, Type: SHT_NOTE, Notes: [{ Name: ${owner}, Type: ${type}, Desc: '${description}' }] }`);

test.each([
  ['AMD', 1, '0200000001000000', 'AMD HSA Code Object Version', '[Major: 2, Minor: 1]'],
  ['AMD', 1, '02', 'AMD HSA Code Object Version', 'Invalid AMD HSA Code Object Version'],
  [
    'AMD',
    2,
    '010000000000000001010200',
    'AMD HSA HSAIL Properties',
    '[HSAIL Major: 1, HSAIL Minor: 0, Profile: 1, Machine Model: 1, Default Float Round: 2]',
  ],
  [
    'AMD',
    3,
    '0200020008000000000000000300000041004200',
    'AMD HSA ISA Version',
    '[Vendor: A, Architecture: B, Major: 8, Minor: 0, Stepping: 3]',
  ],
  ['AMD', 10, '2d2d2d0a', 'AMD HSA Metadata', '---'],
  ['AMD', 11, '676678', 'AMD HSA ISA Name', 'gfx'],
  ['AMD', 12, '0100000002000000', 'AMD PAL Metadata', '[1: 2]'],
  ['AMDGPU', 32, '81a16b9107', 'AMDGPU Metadata', '---\nk:\n  - 7\n...\n'],
])('the note %s %i is decoded on any machine', (owner, type, description, title, value) => {
  const file = noteFile(owner, type, description);
  expect(read(file, 'GNU', ['notes']).text).toContain(`(${title})\n    ${title}:\n        ${value}\n`);
  expect(read(file, 'LLVM', ['notes']).text).toContain(`        ${title}: ${value}\n      }`);
});

test('metadata that is not MessagePack is shown as bytes', () => {
  expect(read(noteFile('AMDGPU', 32, 'c1ff'), 'GNU', ['notes']).text).toContain('   description data: c1 ff\n');
});

test('damage in one view is named, and the next is still shown', () => {
  const file = yaml2obj(`${HEADER}Sections:
  - { Name: .rela.x, Type: SHT_RELA, Relocations: [{ Type: R_AMDGPU_ABS64, Symbol: 9 }] }
Symbols: [{ Name: kept }]`);
  const { text, messages, failed } = read(file, 'GNU', ['relocs', 'symbols']);
  expect(messages).toEqual(["error: k.o: section '.rela.x' refers to symbol 9, which does not exist"]);
  expect(text).toContain('UND kept');
  expect(failed).toBe(true);
});

test('any damage is an error of the input, or goes unnoticed', () => {
  const views = `file-header section-headers section-data program-headers section-mapping dynamic-table relocs
    dyn-relocations symbols version-info section-groups histogram notes`.split(/\s+/);
  const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 12 });
  fc.assert(
    fc.property(fc.constantFrom(object, linked), changes, (sound, edits) => {
      const bytes = sound.slice();
      for (const [at, value] of edits) bytes[at % bytes.length] = value;
      for (const { messages, failed } of [
        read(bytes, 'GNU', views),
        read(bytes, 'LLVM', views),
        dump(bytes, OBJDUMP_VIEWS),
      ]) {
        const errors = messages.filter((message) => message.startsWith('error: k.o: '));
        expect(errors.length > 0).toBe(failed);
      }
    }),
    { numRuns: 150 },
  );
});
