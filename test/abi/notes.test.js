import { describe, expect, it } from 'vitest';
import { byteString } from '../../src/core/text/text.js';
import { SectionFlag, SectionType } from '../../src/elf/constants.js';
import { decodeMsgpack } from '../../src/msgpack/reader.js';
import { decodeIsaNote, decodeWords } from '../../src/object/notes.js';
import { printYaml } from '../../src/object/yaml/printer.js';
import { diagnosticsOf, MESA, objectOf, PAL, textOf } from './assemble.js';

const METADATA = `.amdgpu_metadata
amdhsa.version: [1, 0]
amdhsa.kernels:
  - .name: sum  ; a comment
    .symbol: sum.kd
    .kernarg_segment_size: 16
    .group_segment_fixed_size: 512
    .private_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .wavefront_size: 64
    .sgpr_count: 12
    .vgpr_count: 5
    .max_flat_workgroup_size: 256
.end_amdgpu_metadata
`;

const SORTED = `---
amdhsa.kernels:
  - .group_segment_fixed_size: 512
    .kernarg_segment_align: 8
    .kernarg_segment_size: 16
    .max_flat_workgroup_size: 256
    .name:           sum
    .private_segment_fixed_size: 0
    .sgpr_count:     12
    .symbol:         sum.kd
    .vgpr_count:     5
    .wavefront_size: 64
amdhsa.version:
  - 1
  - 0
...
`;

describe('.amdgpu_metadata', () => {
  it.each([3, 6])('becomes a MessagePack note in V%i, which prints with its keys sorted', (codeObjectVersion) => {
    const options = { mcpu: 'gfx900', codeObjectVersion };
    const [note, ...others] = objectOf(METADATA, options).notes();
    expect([note.owner, note.type, others]).toEqual(['AMDGPU', 32, []]);
    expect(printYaml(decodeMsgpack(note.description))).toBe(SORTED);
    expect(textOf(METADATA, options)).toContain(`\t.amdgpu_metadata\n${SORTED}\n\t.end_amdgpu_metadata\n`);
  });

  it('works inside a macro', () => {
    const source = `.macro meta count\n${METADATA.replace('12', '\\count')}.endm\nmeta 12\n`;
    const notes = (text) => objectOf(text, { mcpu: 'gfx900' }).data('.note');
    expect(notes(source)).toEqual(notes(METADATA));
  });

  it('names the key and the line of a fault', () => {
    const source = METADATA.replace('count: 5', 'count: five');
    const cause = "'.vgpr_count' must be an integer";
    expect(diagnosticsOf(source, { mcpu: 'gfx900' })).toEqual([`12: error: the HSA metadata is not valid: ${cause}`]);
    expect(diagnosticsOf(source, { mcpu: 'gfx900', dialect: 'llvm' })).toEqual([
      `14: error: the HSA metadata is not valid: line 12: ${cause}`,
    ]);
  });

  it('needs its end', () => {
    expect(diagnosticsOf('.amdgpu_metadata\na: 1\n', { mcpu: 'gfx900' })).toEqual([
      '1: error: this block has no .end_amdgpu_metadata',
    ]);
  });
});

it.each([
  ['amdgcn-amd-amdhsa', SectionFlag.Alloc],
  [PAL, 0],
  [MESA, 0],
  ['amdgcn--', 0],
])('.note on %s has the flags %i', (triple, flags) => {
  const object = objectOf('.hsa_code_object_version 2,1\n.long 7', { triple, mcpu: 'kaveri' });
  expect(object.section('.note')).toMatchObject({ type: SectionType.Note, flags, alignment: 4 });
  expect(object.section('.text').flags).toBe(SectionFlag.Alloc | SectionFlag.ExecInstr);
  expect(object.words('.text')).toEqual([7]);
});

describe('code object V2', () => {
  const source = `.hsa_code_object_version 2,1
.hsa_code_object_isa
.amd_amdgpu_isa "amdgcn-amd-amdhsa--gfx901"
.amd_amdgpu_hsa_metadata
  Version: [1, 0]
.end_amd_amdgpu_hsa_metadata
`;

  it('has four notes', () => {
    const notes = objectOf(source, { mcpu: 'gfx900' }).notes();
    expect(notes.map(({ owner, type }) => `${owner} ${type}`)).toEqual(['AMD 1', 'AMD 3', 'AMD 11', 'AMD 10']);
    const [version, isa, name, metadata] = notes.map(({ description }) => description);
    expect(decodeWords(version)).toEqual([2, 1]);
    expect(decodeIsaNote(isa)).toEqual({ major: 9, minor: 0, stepping: 1, vendor: 'AMD', architecture: 'AMDGPU' });
    expect(byteString(name)).toBe('amdgcn-amd-amdhsa--gfx901');
    expect(byteString(metadata)).toBe('---\nVersion:         [ 1, 0 ]\n...\n');
  });

  it('prints text that gives the same notes', () => {
    const options = { mcpu: 'gfx900', codeObjectVersion: 2 };
    expect(objectOf(textOf(source, options), options).data('.note')).toEqual(objectOf(source, options).data('.note'));
  });

  it.each([
    ['.hsa_code_object_version 2', "expected ',' and the minor version"],
    ['.hsa_code_object_isa 7,0,0', "expected ',' and the vendor name"],
    ['.amd_amdgpu_isa "amdgcn-amd-amdhsa--gfx803"', 'this ID is not that of the target'],
  ])('refuses %s', (line, message) => {
    expect(diagnosticsOf(line, { mcpu: 'gfx700' })).toEqual([expect.stringContaining(message)]);
  });
});

describe('PAL', () => {
  const options = { triple: PAL, mcpu: 'gfx900' };
  const document = (registers) =>
    `.amdgpu_pal_metadata\namdpal.pipelines:\n  - .registers: {${registers}}\n.end_amdgpu_pal_metadata\n`;

  it('sorts and joins legacy registers', () => {
    const source = '.amd_amdgpu_pal_metadata 9, 1, 2, 0xffffffff\n.amd_amdgpu_pal_metadata 9, 4\n';
    const [note] = objectOf(source, options).notes();
    expect([note.owner, note.type, decodeWords(note.description)]).toEqual(['AMD', 12, [2, 0xffffffff, 9, 5]]);
    expect(textOf(source, options)).toContain('\t.amd_amdgpu_pal_metadata 0x2,0xffffffff,0x9,0x5\n');
  });

  it('keys registers by number, and prints their names', () => {
    const source = document("'0x2e12 (any name)': 16, 0x2e43: 0, 7: 1");
    const [pipeline] = decodeMsgpack(objectOf(source, options).notes()[0].description).get('amdpal.pipelines');
    expect([...pipeline.get('.registers')].flat()).toEqual([7, 1, 0x2e12, 16, 0x2e43, 0]);
    expect(textOf(source, options)).toContain(`
      0x7:             0x1
      '0x2e12 (COMPUTE_PGM_RSRC1)': 0x10
      '0x2e43 (COMPUTE_USER_DATA_3)': 0
`);
  });

  it.each([
    [
      document('RSRC1: 1'),
      options,
      "3: error: the PAL metadata is not valid: the register key 'RSRC1' must start with a number",
    ],
    ['.amd_amdgpu_pal_metadata 1, 2, 3', options, "1: error: expected ',' and the register's value"],
    ['.amd_amdgpu_pal_metadata 1, 2', { mcpu: 'gfx900' }, 'is only for the amdpal OS'],
  ])('refuses %j', (source, target, message) => {
    expect(diagnosticsOf(source, target)).toEqual([expect.stringContaining(message)]);
  });
});
