import { describe, expect, it } from 'vitest';
import { byteString, byteStringBytes } from '../../src/core/text/text.js';
import { decodeMsgpack } from '../../src/msgpack/reader.js';
import { encodeMsgpack } from '../../src/msgpack/writer.js';
import { isHsaMetadata, parseHsaMetadata } from '../../src/object/metadata/hsa.js';
import { parseV2Metadata, printV2Metadata } from '../../src/object/metadata/hsa-v2.js';
import { mergeMetadata } from '../../src/object/metadata/merge.js';
import { decodeIsaNote, decodeNotes, encodeIsaNote, encodeNotes, NOTE_KINDS } from '../../src/object/notes.js';

const metadata = (name, { version = '[1, 2]', more = '' } = {}) => `amdhsa.version: ${version}
amdhsa.kernels:
  - .name: ${name}
    .symbol: ${name}.kd
    .kernarg_segment_size: 8
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 6
    .vgpr_count: 2
    .max_flat_workgroup_size: 256
    .args:
      - { .size: 8, .offset: 0, .value_kind: global_buffer }
${more}`;

function faultOf(parse, text) {
  try {
    return parse(text);
  } catch ({ line, column, message }) {
    return `${line + 1}:${column + 1}: ${message}`;
  }
}

describe('amdhsa metadata', () => {
  it.each([
    ['.sgpr_count: 6', '.sgpr_count: six', "10:5: '.sgpr_count' must be an integer"],
    ['.name: k', '.name: 12', "3:5: '.name' must be a string (put !str"],
    ['    .vgpr_count: 2\n', '', "3:5: item 1 of 'amdhsa.kernels' lacks the required key '.vgpr_count'"],
    ['global_buffer', 'pointer', "14:33: '.value_kind' must be one of by_value, global_buffer"],
    ['[1, 2]', '[1]', "1:1: 'amdhsa.version' must be a list of 2 items"],
    ['[1, 2]', '[1, x]', "1:21: item 2 of 'amdhsa.version' must be an integer"],
  ])('names the key and the line when %j becomes %j', (right, wrong, fault) => {
    expect(faultOf(parseHsaMetadata, metadata('k').replace(right, wrong))).toContain(fault);
  });

  it('refuses an empty document', () => {
    expect(faultOf(parseHsaMetadata, '')).toBe('1:1: the metadata must be a mapping');
  });

  it('keeps keys that it does not know, and converts a tagged number', () => {
    const parsed = parseHsaMetadata(metadata('k', { version: '[!str 1, 2]', more: 'vendor.tuning: fast' }));
    expect(parsed.get('vendor.tuning')).toBe('fast');
    expect(parsed.get('amdhsa.version')).toEqual([1, 2]);
  });

  it('tells a valid note from another', () => {
    const decoded = decodeMsgpack(encodeMsgpack(parseHsaMetadata(metadata('k'))));
    expect(isHsaMetadata(decoded)).toBe(true);
    decoded.delete('amdhsa.version');
    expect(isHsaMetadata(decoded)).toBe(false);
  });
});

describe('V2 metadata', () => {
  it('is put in order, without defaults', () => {
    const text = `Kernels:
      - { Args: [{ValueKind: ByValue, IsConst: no, ValueType: F32, Align: 4, Size: 0x4}], SymbolName: k@kd, Name: 7 }
Version: [1, 0]`;
    expect(printV2Metadata(parseV2Metadata(text))).toBe(`---
Version:         [ 1, 0 ]
Kernels:
  - Name:            '7'
    SymbolName:      'k@kd'
    Args:
      - Size:            4
        Align:           4
        ValueKind:       ByValue
    CodeProps:
      KernargSegmentSize: 0
      GroupSegmentFixedSize: 0
      PrivateSegmentFixedSize: 0
      KernargSegmentAlign: 0
      WavefrontSize:   0
...
`);
  });

  it('has no unknown keys', () => {
    expect(faultOf(parseV2Metadata, 'Version: [1, 0]\nKernel: []')).toBe("2:1: unknown key 'Kernel'");
  });
});

describe('notes', () => {
  it('are padded, and read back', () => {
    const isa = { major: 8, minor: 0, stepping: 3, vendor: 'AMD', architecture: 'AMDGPU' };
    const notes = [
      { ...NOTE_KINDS.NT_AMD_HSA_ISA_VERSION, description: encodeIsaNote(isa) },
      { ...NOTE_KINDS.NT_AMDGPU_METADATA, description: Uint8Array.of(0x80) },
    ];
    const bytes = encodeNotes(notes);
    expect(bytes.length).toBe(44 + 24);
    expect(decodeNotes(bytes)).toEqual(notes);
    expect(decodeIsaNote(notes[0].description)).toEqual(isa);
    expect(decodeIsaNote(notes[0].description.subarray(0, 20))).toBeUndefined();
    expect(() => decodeNotes(bytes.subarray(0, 60))).toThrow('the note at byte 44 runs past the end');
  });
});

describe('merging', () => {
  const section = (file, ...notes) => ({ file, bytes: encodeNotes(notes) });
  const note = (...args) => ({
    ...NOTE_KINDS.NT_AMDGPU_METADATA,
    description: encodeMsgpack(parseHsaMetadata(metadata(...args))),
  });
  const printf = (format) => ({ more: `amdhsa.printf: ['${format}']` });

  it('lists each kernel once, under the newest version', () => {
    const inputs = [section('a.o', note('a', { version: '[1, 0]' })), section('b.o', note('b'), note('a'))];
    const notes = decodeNotes(mergeMetadata(inputs));
    expect(notes).toHaveLength(1);
    const merged = decodeMsgpack(notes[0].description);
    expect(merged.get('amdhsa.kernels').map((kernel) => kernel.get('.name'))).toEqual(['a', 'b']);
    expect(merged.get('amdhsa.version')).toEqual([1, 2]);
  });

  it('joins printf formats unless their IDs clash', () => {
    const merge = (first, second) =>
      mergeMetadata([section('a.o', note('a', printf(first))), section('b.o', note('b', printf(second)))]);
    const [{ description }] = decodeNotes(merge('1:0:x', '2:0:y'));
    expect(decodeMsgpack(description).get('amdhsa.printf')).toEqual(['1:0:x', '2:0:y']);
    expect(() => merge('1:0:x', '1:0:y')).toThrow('a.o and b.o give the printf ID 1 to different formats');
  });

  it('merges V2 objects, and drops their repeated notes', () => {
    const isa = { ...NOTE_KINDS.NT_AMD_HSA_ISA_NAME, description: byteStringBytes('amdgcn-amd-amdhsa--gfx803') };
    const v2 = (name) => ({
      ...NOTE_KINDS.NT_AMD_HSA_METADATA,
      description: byteStringBytes(`Version: [1, 0]\nKernels: [{Name: ${name}, SymbolName: ${name}@kd}]`),
    });
    const notes = decodeNotes(mergeMetadata([section('a.o', isa, v2('a')), section('b.o', isa, v2('b'))]));
    expect(notes.map(({ type }) => type)).toEqual([11, 10]);
    expect(byteString(notes[1].description).match(/\w+@kd/g)).toEqual(['a@kd', 'b@kd']);
  });

  it('names the file of a damaged note', () => {
    const damaged = { ...NOTE_KINDS.NT_AMDGPU_METADATA, description: Uint8Array.of(0x81) };
    expect(() => mergeMetadata([section('bad.o', damaged)])).toThrow(/^bad.o: invalid MessagePack/);
  });
});
