import { describe, expect, test } from 'vitest';
import { writeObject } from '../../../src/compile/output/write-object.js';
import { byteString } from '../../../src/core/text/text.js';
import { Binding, RelocationType, SectionIndex, SymbolType, Visibility } from '../../../src/elf/constants.js';
import { link } from '../../../src/link/link.js';
import { IrError } from '../../../src/llvm-ir/module.js';
import { decodeKernelCode } from '../../../src/object/headers/kernel-code.js';
import { decodeDescriptor } from '../../../src/object/headers/kernel-descriptor.js';
import { parseV2Metadata } from '../../../src/object/metadata/hsa-v2.js';
import { makeTarget } from '../../../src/target/target.js';
import { addressOf, branch, NOP, PRELOADING } from './code.js';
import { viewOf } from './object.js';
import { END, standIn } from './stand-in.js';

const GFX942 = { mcpu: 'gfx942' };
const KERNEL = 'define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) { ret void }\n';
const { Rel32Lo, Rel32Hi, GotPcRel32Lo, GotPcRel32Hi, Abs64 } = RelocationType;

const objectOf = (text, options = GFX942, choose) => viewOf(writeObject(standIn(text, options, choose)));
const inKernel = (blocks) => (func, module) => (func.name === 'k' ? { blocks: blocks(module.globals) } : undefined);
const descriptorOf = (object, options) =>
  Object.fromEntries(decodeDescriptor(object.contents('k.kd'), makeTarget(options)).values);

describe('code', () => {
  test('a kernel starts at a multiple of 256 bytes, after s_nop', () => {
    const object = objectOf(`define void @f() { ret void }\n${KERNEL}`, { mcpu: 'gfx900' });
    expect(object.symbol('k')).toMatchObject({ value: 256, size: 4, visibility: Visibility.Protected });
    expect(object.words('.text')).toEqual([0xbf810000, ...Array(63).fill(0xbf800000), 0xbf810000]);
    expect(object.relocations('.rela.rodata')).toEqual([[16, RelocationType.Rel64, 'k', 16]]);
  });

  test.each([
    ['gfx90a', 64 + 1024, 0xbf800000],
    ['gfx1030', 64 + 192, 0xbf9f0000],
    ['gfx1201', 128 + 384, 0xbf9f0000],
  ])('%s has padding for the prefetcher', (mcpu, size, word) => {
    expect(objectOf(KERNEL, { mcpu }).words('.text').slice(1)).toEqual(Array(size / 4 - 1).fill(word));
  });

  test('a branch counts words from the next instruction', () => {
    const blocks = () => [[branch(3), NOP], [], [NOP, branch(1)], [END]];
    const words = objectOf(KERNEL, { mcpu: 'gfx900' }, inKernel(blocks)).words('.text');
    expect([words[0], words[3]]).toEqual([0xbf820003, 0xbf82fffe]);
  });

  test('on gfx1010 no branch is left at 0x3f words, even one that padding another brings there', () => {
    const blocks = () => [[branch(1), branch(2), ...Array(61).fill(NOP)], [NOP, NOP], [END]];
    const words = (mcpu) => objectOf(KERNEL, { mcpu }, inKernel(blocks)).words('.text');
    expect(words('gfx1030').slice(0, 2)).toEqual([0xbf82003e, 0xbf82003f]);
    expect(words('gfx1010').slice(0, 4)).toEqual([0xbf820040, 0xbf800000, 0xbf820040, 0xbf800000]);
  });

  test('a block or a function of the same section needs no relocation', () => {
    const blocks = (globals) => [[...addressOf(globals.get('f')), ...addressOf(1)], [END]];
    const object = objectOf(`define void @f() { ret void }\n${KERNEL}`, GFX942, inKernel(blocks));
    const literals = [3, 5, 9, 11].map((index) => object.words('.text')[64 + index] | 0);
    expect(literals).toEqual([-260, -1, 20, 0]);
    expect(object.section('.rela.text')).toBeUndefined();
  });

  test('other references are relocated, and link', () => {
    const text = `@a = addrspace(1) global i64 1\n@b = addrspace(1) global i64 2\n@w = weak addrspace(1) global i8 3\n${KERNEL}`;
    const blocks = (globals) => [
      [...addressOf(globals.get('b'), { offset: 4 }), ...addressOf(globals.get('w'), { throughGot: true }), END],
    ];
    const bytes = writeObject(standIn(text, GFX942, inKernel(blocks)));
    expect(viewOf(bytes).relocations('.rela.text')).toEqual([
      [12, Rel32Lo, '.data', 20],
      [20, Rel32Hi, '.data', 28],
      [36, GotPcRel32Lo, 'w', 8],
      [44, GotPcRel32Hi, 'w', 16],
    ]);
    const linked = viewOf(link([{ name: 'k.o', bytes }], {}));
    expect(linked.symbol('k').value + 4 + linked.words('.text')[3]).toBe(linked.symbol('b').value + 4);
  });

  test('preloaded arguments are loaded in the 256 bytes that newer firmware skips', () => {
    const object = objectOf(KERNEL, GFX942, () => ({ entry: PRELOADING }));
    const words = object.words('.text');
    expect(words.slice(0, 7)).toEqual([0xc0020080, 0, 0xc00200c0, 4, 0xc0020100, 8, 0xbf8cc07f]);
    expect(words[64]).toBe(0xbf810000);
    expect(descriptorOf(object, GFX942)).toMatchObject({ user_sgpr_kernarg_preload_length: 3, user_sgpr_count: 5 });
  });
});

describe('variables', () => {
  const bytesOf = (initializer) => [...objectOf(`@v = addrspace(1) constant ${initializer}`).contents('v')];
  const ones = (count) => Array(count).fill(255);

  test.each([
    ['{ i8, i32, i16 } { i8 1, i32 -2, i16 3 }', [1, 0, 0, 0, 254, 255, 255, 255, 3, 0, 0, 0]],
    ['<{ i8, half }> <{ i8 1, half 1.0 }>', [1, 0, 0x3c]],
    ['[2 x i24] [i24 -1, i24 2]', [255, 255, 255, 0, 2, 0, 0, 0]],
    ['<2 x i24> <i24 -1, i24 2>', [255, 255, 255, 2, 0, 0, 0, 0]],
    ['<4 x i1> <i1 1, i1 0, i1 1, i1 1>', [13]],
    ['[3 x i8] c"ab\\00"', [97, 98, 0]],
    ['i128 -1', ones(16)],
    ['i16 bitcast (<2 x i8> <i8 1, i8 2> to i16)', [1, 2]],
    ['ptr addrspace(3) null', [0, 0, 0, 0]],
    ['ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3))', ones(4)],
    ['ptr addrspace(5) addrspacecast (ptr null to ptr addrspace(5))', ones(4)],
    ['ptr addrspace(1) addrspacecast (ptr null to ptr addrspace(1))', Array(8).fill(0)],
    ['i32 ptrtoint (ptr getelementptr ({ i8, [4 x i64] }, ptr null, i32 1, i32 1, i32 -2) to i32)', [32, 0, 0, 0]],
  ])('%s', (initializer, bytes) => expect(bytesOf(initializer)).toEqual(bytes));

  const object = () =>
    objectOf(`
      @zero = addrspace(1) global [20 x i32] zeroinitializer
      @one = protected addrspace(1) global i8 1
      @table = private addrspace(4) constant [2 x i32] [i32 1, i32 2]
      @shown = internal addrspace(4) constant i32 0
      @pointers = weak addrspace(4) constant [2 x ptr] [
        ptr addrspacecast (ptr addrspace(4) getelementptr (i32, ptr addrspace(4) @table, i64 1) to ptr), ptr @elsewhere]
      @shared = common addrspace(1) global i32 0, align 8
      @a = addrspace(1) constant i8 1, section "mine"
      @b = hidden addrspace(1) global i8 0, section "mine"
      @middle = alias i32, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @zero, i64 8)
      @llvm.used = appending global [1 x ptr] [ptr @elsewhere], section "llvm.metadata"
      declare extern_weak void @elsewhere()
      declare void @unused()`);

  test('each goes in the section that suits it', () => {
    const { symbol, section, names } = object();
    expect(Object.fromEntries(names.map((name) => [name, symbol(name).section]))).toEqual({
      zero: '.bss',
      middle: '.bss',
      one: '.data',
      shown: '.rodata',
      pointers: '.data.rel.ro',
      shared: SectionIndex.Common,
      a: 'mine',
      b: 'mine',
      elsewhere: '',
    });
    expect(section('.bss')).toMatchObject({ size: 80, alignment: 16 });
    expect(section('mine').flags).toBe(3);
  });

  test('symbols have their linkage and visibility', () => {
    const { symbol, relocations } = object();
    expect(symbol('one')).toMatchObject({ binding: Binding.Global, visibility: Visibility.Protected, size: 1 });
    expect(symbol('b')).toMatchObject({ visibility: Visibility.Hidden, type: SymbolType.Object, value: 1 });
    expect(['shown', 'pointers', 'elsewhere'].map((name) => symbol(name).binding)).toEqual([0, 2, 2]);
    expect([symbol('middle').value, symbol('shared').value]).toEqual([8, 8]);
    expect(relocations('.rela.data.rel.ro')).toEqual([
      [0, Abs64, '.rodata', 4],
      [8, Abs64, 'elsewhere', 0],
    ]);
  });
});

describe('headers and metadata', () => {
  const OPENCL = `
    define amdgpu_kernel void @k(ptr addrspace(1) noalias readonly %p, ptr addrspace(3) align 8 %l, <3 x float> %v,
        ptr addrspace(4) byref({ i8, i64 }) %0) #0 !kernel_arg_type !0 !kernel_arg_type_qual !1 !reqd_work_group_size !2
        !vec_type_hint !3 { ret void }
    attributes #0 = { "denormal-fp-math-f32"="preserve-sign,ieee" "amdgpu-ieee"="false" "uniform-work-group-size"="true" }
    !opencl.ocl.version = !{!4}
    !llvm.printf.fmts = !{!5}
    !0 = !{!"int*", !"char*", !"float3", !"pair"}
    !1 = !{!"restrict const", !"volatile", !"", !""}
    !2 = !{i32 32, i32 2, i32 1}
    !3 = !{<4 x i16> undef, i32 0}
    !4 = !{i32 2, i32 0}
    !5 = !{!"1:1:4:%d"}`;
  const busy = () => ({
    usage: { vgprs: 9, agprs: 5, sgprs: 20, usesVcc: true, scratchBytes: 24, sgprSpills: 2 },
    entry: { ldsBytes: 1000 },
    inputs: ['workgroup_id_y', 'workitem_id_y'],
  });

  test('a descriptor has the resources and the modes', () => {
    expect(descriptorOf(objectOf(OPENCL, GFX942, busy), GFX942)).toMatchObject({
      group_segment_fixed_size: 1000,
      private_segment_fixed_size: 24,
      enable_private_segment: 1,
      kernarg_size: 48,
      user_sgpr_kernarg_segment_ptr: 1,
      system_sgpr_workgroup_id_y: 1,
      system_sgpr_workgroup_id_z: 0,
      system_vgpr_workitem_id: 1,
      next_free_vgpr: 24,
      accum_offset: 12,
      next_free_sgpr: 26,
      float_denorm_mode_32: 1,
      float_denorm_mode_16_64: 3,
      ieee_mode: 0,
    });
  });

  test('the metadata describes the arguments as OpenCL does', () => {
    const argument = (name, type, offset, size, kind, rest) => ({
      '.name': name,
      '.type_name': type,
      '.offset': offset,
      '.size': size,
      '.value_kind': kind,
      ...rest,
    });
    const readOnly = { '.actual_access': 'read_only', '.is_const': true, '.is_restrict': true };
    expect(objectOf(OPENCL, GFX942, busy).metadata()).toEqual({
      'amdhsa.version': [1, 2],
      'amdhsa.target': 'amdgcn-amd-amdhsa--gfx942',
      'amdhsa.printf': ['1:1:4:%d'],
      'amdhsa.kernels': [
        {
          '.name': 'k',
          '.symbol': 'k.kd',
          '.args': [
            argument('p', 'int*', 0, 8, 'global_buffer', { '.address_space': 'global', ...readOnly }),
            argument('l', 'char*', 8, 4, 'dynamic_shared_pointer', {
              '.address_space': 'local',
              '.pointee_align': 8,
              '.is_volatile': true,
            }),
            argument('v', 'float3', 16, 16, 'by_value'),
            argument(undefined, 'pair', 32, 16, 'by_value'),
          ],
          '.language': 'OpenCL C',
          '.language_version': [2, 0],
          '.kernarg_segment_size': 48,
          '.kernarg_segment_align': 16,
          '.group_segment_fixed_size': 1000,
          '.private_segment_fixed_size': 24,
          '.max_flat_workgroup_size': 64,
          '.reqd_workgroup_size': [32, 2, 1],
          '.uniform_work_group_size': 1,
          '.vec_type_hint': 'ushort4',
          '.uses_dynamic_stack': false,
          '.wavefront_size': 64,
          '.sgpr_count': 26,
          '.vgpr_count': 17,
          '.agpr_count': 5,
          '.sgpr_spill_count': 2,
          '.vgpr_spill_count': 0,
        },
      ],
    });
  });

  test.each([
    [4, 72, 16, 16392, undefined],
    [5, 272, 56, 8, true],
  ])(
    'V%i has its own hidden arguments and its own way to a stack',
    (codeObjectVersion, size, offset, scratch, asks) => {
      const choose = () => ({ inputs: ['hidden_global_offset_x'], usage: { scratchBytes: 8, hasDynamicStack: true } });
      const [kernel] = objectOf(KERNEL, { ...GFX942, codeObjectVersion }, choose).metadata()['amdhsa.kernels'];
      expect(kernel).toMatchObject({ '.kernarg_segment_size': size, '.private_segment_fixed_size': scratch });
      expect(kernel['.uses_dynamic_stack']).toBe(asks);
      expect(kernel['.args'].find((each) => each['.value_kind'] === 'hidden_global_offset_x')['.offset']).toBe(offset);
    },
  );

  test('V2 has amd_kernel_code_t and YAML', () => {
    const object = objectOf(KERNEL, { mcpu: 'gfx803', codeObjectVersion: 2 });
    expect(object.symbol('k')).toMatchObject({ type: SymbolType.AmdgpuHsaKernel, size: 260 });
    expect(decodeKernelCode(object.contents('k').subarray(0, 256)).values.get('kernarg_segment_byte_size')).toBe(12n);
    expect(object.notes().map(({ type }) => type)).toEqual([1, 3, 11, 10]);
    const [kernel] = parseV2Metadata(byteString(object.notes()[3].description)).get('Kernels');
    expect(kernel.get('Args').map((each) => each.get('ValueKind'))).toEqual(['GlobalBuffer', 'ByValue']);
  });

  test.each([
    ['amdgcn-mesa-mesa3d', 260, 0x8c],
    ['amdgcn--', 4, 0x84],
  ])('%s has its registers in .AMDGPU.config, and notes that are not loaded', (triple, size, rsrc2) => {
    const object = objectOf(KERNEL, { mcpu: 'gfx803', triple }, () => ({ entry: { ldsBytes: 1000 } }));
    expect(object.words('.AMDGPU.config')).toEqual([0xb848, 0xaf0000, 0xb84c, 0x10000 | rsrc2, 0xb860, 0, 4, 0, 8, 0]);
    expect([object.symbol('k').size, object.symbol('k.kd'), object.section('.note').flags]).toEqual([
      size,
      undefined,
      0,
    ]);
  });

  test('PAL has them in its metadata', () => {
    const [pipeline] = objectOf(KERNEL, { mcpu: 'gfx803', triple: 'amdgcn--amdpal' }).metadata()['amdpal.pipelines'];
    expect(pipeline['.registers']).toEqual({ 11794: 0xaf0000, 11795: 0x84 });
    expect(pipeline['.hardware_stages']['.cs']['.entry_point_symbol']).toBe('k');
  });
});

describe('what an object cannot hold is an error in the IR', () => {
  const G = '@g = global i8 0\n';
  test.each([
    ['@l = addrspace(3) global i8 undef\n@v = global ptr addrspace(3) @l', /@l is in LDS/],
    ['@v = global ptr addrspacecast (ptr addrspace(3) null to ptr)', /not known until a kernel runs/],
    [`${G}@v = global i16 ptrtoint (ptr @g to i16)`, /an address in 2 bytes/],
    [`${G}@v = global i64 xor (i64 ptrtoint (ptr @g to i64), i64 1)`, /this xor of an address/],
    [`${G}@v = global i64 sub (i64 ptrtoint (ptr @g to i64), i64 ptrtoint (ptr @v to i64))`, /this sub of an address/],
    ['@v = global i8 1, section ".bss"', /holds only zeros/],
    ['@v = global i8 1, section ".rodata"', /cannot be written/],
    ['@v = global i8 1, section ".note"', /reserved/],
    ['@v = global [2000000000 x i8] zeroinitializer', /more than 1 GiB/],
    [`@k.kd = global i8 0\n${KERNEL}`, /two symbols would be called 'k.kd'/],
    ['module asm "s_nop 0"', /module-level assembly/],
    [
      `@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @k, ptr null }]\n${KERNEL}`,
      /constructors/,
    ],
    [KERNEL, /a work-group's LDS is from 0 to 65536 bytes/, GFX942, () => ({ entry: { ldsBytes: 65540 } })],
    [KERNEL + KERNEL.replace('@k', '@j'), /one compute stage/, { ...GFX942, triple: 'amdgcn--amdpal' }],
  ])('%#: %s', (text, message, options = GFX942, choose = undefined) => {
    const module = standIn(text, options, choose);
    expect(() => writeObject(module)).toThrow(IrError);
    expect(() => writeObject(module)).toThrow(message);
  });
});
