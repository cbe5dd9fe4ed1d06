import { describe, expect, test } from 'vitest';
import { assemble } from '../../src/api/build/build.js';
import { utf8Text } from '../../src/core/text/text.js';
import { ElfFile } from '../../src/elf/file.js';
import { diffKernels } from '../../src/inspect/kernels/diff.js';
import { KernelInspector } from '../../src/inspect/kernels/inspector.js';
import { fullKernel } from '../../src/inspect/report/full-kernel.js';
import { CodeObjectJson } from '../../src/inspect/report/json.js';
import { kernelTable, rowsOf } from '../../src/inspect/report/kernel-table.js';
import { shortened, tableLines } from '../../src/inspect/report/table.js';
import { assembled, codeObject, object } from './samples.js';

const inspect = (bytes, options) => new KernelInspector(options).inspect(new ElfFile('f', bytes));
const only = (bytes) => inspect(bytes, { details: true }).kernels[0];
const preloaded = ({ details }) =>
  details.preloadedRegisters.map(({ register, contents }) => `${register} ${contents}`);

describe('amdhsa', () => {
  test.each([object, codeObject])('figures come from the metadata', (make) => {
    const kernel = { name: '_Z4gemmPf', vgprs: 70, scratch: 16, keys: '.vgpr_spill_count: 3, .agpr_count: 6,' };
    const info = inspect(make('gfx90a:xnack-', [kernel]));
    expect(info).toMatchObject({
      target: 'gfx90a:xnack-',
      codeObjectVersion: 6,
      loadable: make === codeObject,
      maxOccupancy: 8,
    });
    expect(info.kernels).toEqual([
      {
        name: '_Z4gemmPf',
        demangledName: 'gemm(float*)',
        vgprs: 70,
        agprs: 6,
        sgprs: 12,
        roundedCounts: false,
        ldsBytes: 0,
        scratchBytes: 16,
        dynamicStack: false,
        vgprSpills: 3,
        sgprSpills: 0,
        wavefrontSize: 64,
        maxWorkGroupSize: 256,
        codeBytes: 8,
        occupancy: 7,
        occupancyLimit: 'vgprs',
      },
    ]);
  });

  test('LDS limits the work-groups on a compute unit', () => {
    expect(only(codeObject('gfx900', [{ name: 'k', lds: 32768 }]))).toMatchObject({
      occupancy: 2,
      occupancyLimit: 'lds',
    });
  });

  const withCount = (vgprs, stated) => {
    const bytes = Buffer.from(codeObject('gfx1030', [{ name: 'k', vgprs }]));
    bytes[bytes.indexOf('.vgpr_count') + '.vgpr_count'.length] = stated;
    return new Uint8Array(bytes);
  };

  test('a count that the descriptor has outgrown gives way to the allocation', () => {
    expect(only(withCount(41, 4))).toMatchObject({ vgprs: 48, roundedCounts: true });
    expect(diffKernels([inspect(withCount(4, 4))], [inspect(withCount(41, 4))]).changed[0].worse).toEqual(['vgprs']);
    // A compiler allocates this many to hold occupancy down.
    expect(only(withCount(65, 4))).toMatchObject({ vgprs: 4, roundedCounts: false, occupancy: 12 });
  });

  test('a kernel is found by its symbol too', () => {
    const bytes = Buffer.from(codeObject('gfx900', [{ name: 'abc' }, { name: 'k' }]));
    bytes.write('xyz', bytes.indexOf('abc'));
    for (const part of ['abc', 'xyz'])
      expect(inspect(new Uint8Array(bytes), { names: [part] }).kernels).toMatchObject([{ name: 'xyz' }]);
  });

  test('a descriptor without metadata gives rounded counts', () => {
    const { kernels } = inspect(
      codeObject('gfx900', [{ name: 'a', vgprs: 30, lds: 64, unlisted: true }, { name: 'b' }]),
    );
    expect(kernels.map(({ name }) => name)).toEqual(['b', 'a']);
    expect(kernels[1]).toMatchObject({
      vgprs: 32,
      sgprs: 16,
      roundedCounts: true,
      ldsBytes: 64,
      vgprSpills: null,
      occupancy: 8,
    });
  });

  test('a processor from the future keeps its counts and has no occupancy', () => {
    const bytes = codeObject('gfx900', [{ name: 'k', vgprs: 9 }]).slice();
    bytes[48] = 0xf0;
    expect(inspect(bytes)).toMatchObject({ target: null, kernels: [{ vgprs: 9, occupancy: null }] });
  });

  test('arguments and preloaded registers', () => {
    const directives = `.amdhsa_user_sgpr_kernarg_segment_ptr 1
      .amdhsa_user_sgpr_kernarg_preload_length 2
      .amdhsa_system_vgpr_workitem_id 1`;
    const kernel = only(codeObject('gfx942', [{ name: 'k', directives }]));
    expect(kernel.details.arguments).toEqual([
      { offset: 0, size: 8, kind: 'global_buffer', name: 'out', addressSpace: 'global', qualifiers: ['const'] },
    ]);
    expect(kernel.details.descriptor.user_sgpr_count).toBe(4);
    expect(preloaded(kernel)).toEqual([
      's[0:1] kernel argument address',
      's[2:3] kernel argument bytes 0-7',
      's4 work-group ID x',
      'v0 bits 0-9 work-item ID x',
      'v0 bits 10-19 work-item ID y',
    ]);
    expect(preloaded(only(codeObject('gfx1201')))).toEqual(['ttmp9 work-group ID x', 'v0 work-item ID x']);
  });

  test('V2, whose code has no stated size and whose arguments have no offsets', () => {
    const source = `.hsa_code_object_version 2,1
      .amdgpu_hsa_kernel k
      k:
      .amd_kernel_code_t
        workitem_vgpr_count = 41
        granulated_workitem_vgpr_count = 10
        wavefront_sgpr_count = 20
        workgroup_group_segment_byte_size = 128
      .end_amd_kernel_code_t
      loop: s_branch loop
      .amd_amdgpu_hsa_metadata
      { Version: [1, 0], Kernels: [{ Name: k, SymbolName: k@kd,
        Args: [{ Size: 4, Align: 4, ValueKind: ByValue }, { Size: 8, Align: 8, ValueKind: GlobalBuffer, IsConst: true }] }] }
      .end_amd_amdgpu_hsa_metadata`;
    const kernel = only(assembled(source, { mcpu: 'gfx803', codeObjectVersion: 2 }));
    expect(kernel).toMatchObject({ name: 'k', vgprs: 41, sgprs: 20, ldsBytes: 128, codeBytes: 4, occupancy: 5 });
    expect(kernel.details.arguments[1]).toMatchObject({ offset: 8, kind: 'global_buffer', qualifiers: ['const'] });
  });
});

describe('shaders', () => {
  const SHADER = '.text\n.type main,@function\nmain: s_endpgm\n';
  const shader = (source, os, mcpu) => only(assembled(SHADER + source, { mcpu, triple: `amdgcn-amd-${os}` }));

  test('PAL', () => {
    const metadata = `.amdgpu_pal_metadata
      amdpal.pipelines:
        - .hardware_stages: { .cs: { .entry_point: main, .vgpr_count: 100, .sgpr_count: 7, .scratch_memory_size: 48 } }
          .registers: { 0x2e00: 0x8000, 0x2e12: 12, 0x2e13: 0x10000 }
      .end_amdgpu_pal_metadata`;
    expect(shader(metadata, 'amdpal', 'gfx1030')).toMatchObject({
      name: 'main',
      vgprs: 100,
      sgprs: 7,
      ldsBytes: 1024,
      scratchBytes: 48,
      wavefrontSize: 32,
      occupancy: 9,
    });
  });

  test("PAL's older note", () => {
    const kernel = shader('.amd_amdgpu_pal_metadata 0x2c0a,0x41, 0x10000026,5, 0x1000002d,9', 'amdpal', 'gfx900');
    expect(kernel).toMatchObject({ name: 'main', vgprs: 5, sgprs: 9, roundedCounts: false, codeBytes: 4 });
  });

  test.each([
    ['gfx950', '0x2e12,4, 0x2e13,0x50000', 20480],
    ['gfx950', '0x2c0a,4, 0x2c0b,0xa00', 20480],
    ['gfx1100', '0x2c0a,4, 0x2c0b,0x1400', 20480],
    ['gfx1030', '0x2c4a,4', null],
  ])('on %s the registers %s give %s bytes of LDS', (mcpu, registers, ldsBytes) => {
    expect(shader(`.amd_amdgpu_pal_metadata ${registers}`, 'amdpal', mcpu)).toMatchObject({ ldsBytes });
  });

  test('our own PAL kernel for gfx950 states its LDS', () => {
    const ir = `@l = addrspace(3) global [20480 x i8] poison
      define amdgpu_kernel void @k() { store volatile i8 1, ptr addrspace(3) @l  ret void }`;
    const { bytes } = assemble({ name: 'k.ll', contents: ir }, { mcpu: 'gfx950', triple: 'amdgcn-amd-amdpal' });
    expect(only(bytes).ldsBytes).toBe(20480);
  });

  test.each([
    ['gfx950', 10240, 16384, true],
    ['gfx950', 128000, 128000, true],
    ['gfx950', 0, 0, false],
    ['gfx942', 10240, 10240, false],
  ])('on %s, %s bytes of LDS that only a register records are read as %s', (mcpu, lds, shown, isDoubted) => {
    const source = `.kernel k()\n.lds ${lds}\ns_endpgm\n.end_kernel`;
    const info = inspect(assemble(source, { mcpu, triple: 'amdgcn--' }).bytes, { details: true });
    const [row] = rowsOf([{ file: 'f', location: 'f', member: 0, ...info }]);
    expect(row.kernel.ldsBytes).toBe(shown);
    for (const lines of [kernelTable([row], {}, ({ name }) => name), fullKernel(row, {})]) {
      expect([...lines].join('\n').includes('Wavesmith blocks of 1,280')).toBe(isDoubted);
    }
  });

  test('LDS that Mesa places is not known', () => {
    const source = '.globl l\n.amdgpu_lds l, 20480, 4\n.section .AMDGPU.config\n.long 0xb848,4';
    expect(shader(source, 'mesa3d', 'gfx1030').ldsBytes).toBe(null);
  });

  test.each([
    ['v_mov_b32 v39, 0', 9, 64, 40],
    ['v_mov_b32 v39, 0', 4, 32, 40],
    ['s_wqm_b64 exec, exec', 0, 64, 4],
    ['s_and_saveexec_b64 s[0:1], s[2:3]', 0, 64, 4],
    ['s_and_saveexec_b32 s0, s1', 3, 32, 32],
    ['v_cmpx_eq_u32 0, v7', 1, 64, 8],
    ['s_cbranch_execz 0', 0, 32, 8],
    ['v_mov_b32 v0, 0', 9, 32, null],
  ])("Mesa's shader with %s and the VGPR field %i is wave%i", (code, blocks, wavefrontSize, vgprs) => {
    const source = `.type main,@function\nmain: ${code}\n.section .AMDGPU.config\n.long 0xb028,${blocks}`;
    const bytes = assembled(source, { mcpu: 'gfx1030', triple: 'amdgcn-amd-mesa3d' });
    expect(only(bytes)).toMatchObject({ wavefrontSize, vgprs });
  });

  test('Mesa', () => {
    const kernel = shader('.section .AMDGPU.config\n.long 0xb028,0x42, 0x286e8,0x2000, 4,1, 8,2', 'mesa3d', 'gfx900');
    expect(kernel).toMatchObject({
      vgprs: 12,
      sgprs: 16,
      roundedCounts: true,
      scratchBytes: 32,
      sgprSpills: 1,
      vgprSpills: 2,
    });
  });
});

describe('diffKernels', () => {
  const build = (...objects) => objects.map((kernels) => inspect(object('gfx900', kernels)));

  test('sorts kernels into changed, added and removed', () => {
    const diff = diffKernels(
      build([{ name: 'same' }, { name: 'k', scratch: 8 }, { name: 'gone' }]),
      build([{ name: 'k', vgprs: 64 }, { name: 'new' }, { name: 'same' }]),
    );
    expect(diff).toMatchObject({
      changed: [{ new: { name: 'k' }, worse: ['vgprs', 'occupancy'], better: ['scratch'] }],
      added: [{ kernel: { name: 'new' } }],
      removed: [{ kernel: { name: 'gone' } }],
      unchanged: 1,
    });
  });

  test('kernels of one name that only swap places have not changed', () => {
    const [small, large] = [[{ name: 'k' }], [{ name: 'k', vgprs: 64 }]];
    expect(diffKernels(build(small, large), build(large, small))).toMatchObject({ changed: [], unchanged: 2 });
  });
});

describe('reports', () => {
  test.each([false, true])('the fast JSON is the plain one (details: %s)', (details) => {
    const info = inspect(
      codeObject('gfx900', [
        { name: 'größe', vgprs: 99 },
        { name: 'b', unlisted: true },
      ]),
      { details },
    );
    expect(JSON.parse(utf8Text(new CodeObjectJson().bytes(info)))).toEqual(JSON.parse(JSON.stringify(info)));
  });

  test.each([
    [99, 'void lib::add<lib::half, 256>(int (*)(int))'],
    [30, 'lib::add<lib::half, 256>'],
    [20, 'add<half, 256>'],
    [9, 'add<h…56>'],
  ])('a name in %i columns', (room, text) =>
    expect(shortened('void lib::add<lib::half, 256>(int (*)(int))', room)).toBe(text),
  );

  test('a name gets its own line on a narrow terminal', () => {
    const name = 'a_kernel_with_a_long_name';
    const lines = (width) => [
      ...tableLines([{ heading: 'N', cell: String }], [1, 2], { colour: false, width }, () => name),
    ];
    expect(lines(80)).toEqual(['N  Kernel', `1  ${name}`, `2  ${name}`]);
    expect(lines(26)).toEqual(['N', name, '1', '2']);
  });
});
