import { expect, test } from 'vitest';
import { RelocationType } from '../../src/elf/constants.js';
import { ElfFile } from '../../src/elf/file.js';
import { DenormMode, RoundMode } from '../../src/object/headers/kernel-header.js';
import { formatRegisters } from '../../src/object/headers/preloaded-registers.js';
import { Image } from '../../src/program/image.js';
import { findKernels } from '../../src/program/kernels.js';
import { isHidden } from '../../src/program/metadata.js';
import { kernel, linked, object } from '../disasm/harness.js';

const load = (bytes) => new Image(new ElfFile('k.co', bytes));
const preloads = ({ preloads }) => preloads.map((each) => `${each.name} ${formatRegisters(each)}`);

const OPTIONS = { mcpu: 'gfx900', allowUndefined: true };
const DATA = `${kernel('k', 's_nop 0\ns_endpgm')}
.data
.type table,@object
table: .quad counter + 4, outside
.size table, 16
.bss
.type counter,@object
counter: .zero 64
.size counter, 64`;

test('segments hold the code and the data, and leave room for .bss', () => {
  const image = load(linked(DATA, OPTIONS));
  const holding = (name) => {
    const at = image.symbolNamed(name).address;
    return image.segments().find(({ address, size }) => at >= address && at < address + size);
  };
  const code = holding('k');
  const [{ entry }] = findKernels(image);
  expect(code).toMatchObject({ isExecutable: true, isWritable: false });
  expect([...code.bytes.subarray(entry - code.address).subarray(0, 8)]).toEqual([0, 0, 0x80, 0xbf, 0, 0, 0x81, 0xbf]);
  const data = holding('counter');
  expect(data).toMatchObject({ isExecutable: false, isWritable: true });
  expect(data.size - data.bytes.length).toBeGreaterThanOrEqual(64);
});

test('a segment that the file does not hold is refused', () => {
  const bytes = linked(DATA, OPTIONS);
  const file = new ElfFile('k.co', bytes);
  const index = file.segments().findIndex(({ type }) => type === 1);
  new DataView(bytes.buffer, bytes.byteOffset).setUint32(
    file.header.segmentTableOffset + 56 * index + 32,
    1 << 24,
    true,
  );
  expect(() => load(bytes).segments()).toThrow('k.co: the segment at 0x0 runs past the end of the file');
});

test('dynamic relocations name their fields and symbols', () => {
  const image = load(linked(DATA, OPTIONS));
  const [table, counter] = ['table', 'counter'].map((name) => image.symbolNamed(name).address);
  expect(image.dynamicRelocations).toMatchObject([
    { address: table, type: RelocationType.Relative64, symbol: undefined, addend: counter + 4 },
    { address: table + 8, type: RelocationType.Abs64, symbol: { name: 'outside' }, symbolAddress: NaN, addend: 0 },
  ]);
});

test.each([
  ['linked', linked],
  ['relocatable', object],
])('symbols and entries are found in a %s object', (_, make) => {
  const image = load(make(DATA, OPTIONS));
  const nameAt = (name, offset) => image.symbolAt(image.symbolNamed(name).address + offset)?.name;
  expect([nameAt('k', 4), nameAt('k', 8), nameAt('counter', 63)]).toEqual(['k', undefined, 'counter']);
  expect(image.symbolNamed('outside')).toBeUndefined();
  expect(findKernels(image)).toMatchObject([
    { name: 'k', symbol: { name: 'k.kd' }, entry: image.symbolNamed('k').address, metadata: undefined },
  ]);
});

const directives = (fields) =>
  Object.entries(fields)
    .map(([name, value]) => `.amdhsa_${name} ${value}`)
    .join('\n');

test('a descriptor gives the state in which a wave starts', () => {
  const fields = directives({
    accum_offset: 4,
    group_segment_fixed_size: 512,
    private_segment_fixed_size: 48,
    kernarg_size: 24,
    uses_dynamic_stack: 1,
    enable_private_segment: 1,
    user_sgpr_kernarg_segment_ptr: 1,
    user_sgpr_kernarg_preload_length: 2,
    user_sgpr_kernarg_preload_offset: 1,
    system_vgpr_workitem_id: 1,
    float_round_mode_32: 3,
    float_denorm_mode_32: 1,
    ieee_mode: 0,
  });
  const [{ header }] = findKernels(load(linked(kernel('k', 's_endpgm', fields), { mcpu: 'gfx942' })));
  expect(header).toMatchObject({
    format: 'descriptor',
    wavefrontSize: 64,
    vgprs: 8,
    accumOffset: 4,
    sgprs: 24,
    ldsBytes: 512,
    scratchBytes: 48,
    scratchEnabled: true,
    dynamicStack: true,
    kernargBytes: 24,
    userSgprs: 4,
    workitemIds: 2,
    kernargPreloadOffset: 4,
    floatModes: {
      round32: RoundMode.TowardZero,
      round16And64: RoundMode.NearestEven,
      denorm32: DenormMode.FlushOutputs,
      denorm16And64: DenormMode.FlushNone,
      dx10Clamp: true,
      ieeeMode: false,
    },
  });
  expect(preloads(header)).toEqual([
    'kernarg_ptr s[0:1]',
    'kernarg_preload s[2:3]',
    'workgroup_id_x s4',
    'workitem_id_x v0',
    'workitem_id_y v0',
  ]);
});

const V2 = `
.globl inf
.p2align 8
.amdgpu_hsa_kernel inf
inf:
.amd_kernel_code_t
  granulated_workitem_vgpr_count = 2
  granulated_wavefront_sgpr_count = 1
  float_mode = 0xc3
  enable_ieee_mode = 1
  user_sgpr_count = 3
  enable_sgpr_kernarg_segment_ptr = 1
  enable_sgpr_grid_workgroup_count_x = 1
  enable_sgpr_workgroup_id_x = 1
  is_dynamic_callstack = 1
  is_ptr64 = 1
  workgroup_group_segment_byte_size = 512
  workitem_private_segment_byte_size = 48
  kernarg_segment_byte_size = 24
.end_amd_kernel_code_t
  s_endpgm
.amd_amdgpu_hsa_metadata
Version: [1, 0]
Kernels:
  - Name: inf
    SymbolName: 'inf@kd'
    Attrs: { ReqdWorkGroupSize: [8, 4, 1] }
    Args:
      - { Name: tile, Size: 4, Align: 4, ValueKind: DynamicSharedPointer, AddrSpaceQual: Local, PointeeAlign: 16 }
      - { Name: in, TypeName: 'float*', Size: 8, Align: 8, ValueKind: GlobalBuffer, AddrSpaceQual: Global,
          AccQual: Default, ActualAccQual: ReadOnly, IsConst: true }
      - { Size: 8, Align: 8, ValueKind: HiddenMultiGridSyncArg }
    CodeProps: { KernargSegmentSize: 24, KernargSegmentAlign: 8, GroupSegmentFixedSize: 512,
      PrivateSegmentFixedSize: 48, WavefrontSize: 64, NumSGPRs: 10, NumVGPRs: 9, MaxFlatWorkGroupSize: 32,
      IsDynamicCallStack: true }
.end_amd_amdgpu_hsa_metadata`;

const V5 = `${kernel('inf', 's_endpgm')}
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - { .name: !str inf, .symbol: inf.kd, .reqd_workgroup_size: [8, 4, 1], .kernarg_segment_size: 24,
      .kernarg_segment_align: 8, .group_segment_fixed_size: 512, .private_segment_fixed_size: 48, .wavefront_size: 64,
      .sgpr_count: 10, .vgpr_count: 9, .max_flat_workgroup_size: 32, .uses_dynamic_stack: true,
      .uniform_work_group_size: 1, .args: [
      { .name: tile, .offset: 0, .size: 4, .value_kind: dynamic_shared_pointer, .address_space: local, .pointee_align: 16 },
      { .name: in, .type_name: 'float*', .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global,
        .actual_access: read_only, .is_const: true },
      { .offset: 16, .size: 8, .value_kind: hidden_multigrid_sync_arg } ] }
.end_amdgpu_metadata`;

const v2Kernel = () => findKernels(load(linked(V2, { mcpu: 'gfx900', codeObjectVersion: 2 })))[0];

test('amd_kernel_code_t is given in the terms of a descriptor', () => {
  const { header, entry, symbol } = v2Kernel();
  expect(entry).toBe(symbol.address + 256);
  expect(header).toMatchObject({
    format: 'amd_kernel_code_t',
    vgprs: 12,
    accumOffset: undefined,
    sgprs: 16,
    ldsBytes: 512,
    scratchBytes: 48,
    scratchEnabled: false,
    dynamicStack: true,
    kernargBytes: 24,
    kernargPreloadOffset: 0,
    floatModes: { round32: RoundMode.TowardZero, denorm16And64: DenormMode.FlushNone, ieeeMode: true },
  });
  expect(preloads(header)).toEqual([
    'kernarg_ptr s[0:1]',
    'grid_workgroup_count_x s2',
    'workgroup_id_x s3',
    'workitem_id_x v0',
  ]);
});

test('the metadata of V2 and of later versions reads the same', () => {
  const [{ metadata }] = findKernels(load(linked(V5, { mcpu: 'gfx900' })));
  expect(metadata).toMatchObject({
    name: 'inf',
    kernargBytes: 24,
    kernargAlignment: 8,
    dynamicStack: true,
    maxWorkGroupSize: 32,
    requiredWorkGroupSize: [8, 4, 1],
    arguments: [
      { name: 'tile', valueKind: 'dynamic_shared_pointer', addressSpace: 'local', pointeeAlignment: 16 },
      { typeName: 'float*', offset: 8, size: 8, access: undefined, actualAccess: 'read_only', qualifiers: ['const'] },
      { offset: 16, valueKind: 'hidden_multigrid_sync_arg' },
    ],
  });
  expect(metadata.arguments.map(isHidden)).toEqual([false, false, true]);
  expect(v2Kernel().metadata).toEqual({ ...metadata, symbol: 'inf' });
});
