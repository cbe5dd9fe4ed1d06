import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { assemble, kernelSource } from '../../src/index.js';
import { decodeMsgpack } from '../../src/msgpack/reader.js';
import { decodeKernelCode } from '../../src/object/headers/kernel-code.js';
import { decodeDescriptor } from '../../src/object/headers/kernel-descriptor.js';
import { makeTarget } from '../../src/target/target.js';
import { diagnosticsOf, MESA, objectOf, PAL, textOf } from './assemble.js';

const kernel = (head, ...lines) => [`.kernel ${head}`, ...lines, 's_endpgm', '.end_kernel\n'].join('\n');
const expand = (source, options) => textOf(source, { dialect: 'native', ...options });

function kernelsOf(object) {
  const [note, ...others] = object.notes();
  expect(others).toEqual([]);
  return decodeMsgpack(note.description).get('amdhsa.kernels').map(Object.fromEntries);
}

const descriptorOf = (object, target, index = 0) =>
  Object.fromEntries(
    decodeDescriptor(object.data('.rodata').subarray(64 * index, 64 * index + 64), makeTarget(target)).values,
  );

describe('on amdhsa', () => {
  test('writes the symbols, the descriptor and the metadata', () => {
    const target = { mcpu: 'gfx90a' };
    const source = kernel(
      'k(out: ptr, n: u16)',
      '.inputs workgroup_id_y',
      '.workgroup_size 64, 2',
      '.lds 512',
      '.amdhsa_float_denorm_mode_32 0',
      's_load_dword s20, kernarg_ptr, arg.n',
      'v_accvgpr_write_b32 a2, v5',
    );
    const object = objectOf(source, target);
    expect(object.symbol('k')).toMatchObject({ size: 20, binding: 1, type: 2 });
    expect(object.symbol('k.kd')).toMatchObject({ size: 64, binding: 1 });
    expect(object.symbol('arg.n')).toBeUndefined();
    expect(descriptorOf(object, target)).toMatchObject({
      group_segment_fixed_size: 512,
      kernarg_size: 12,
      user_sgpr_count: 6,
      user_sgpr_kernarg_segment_ptr: 1,
      system_sgpr_workgroup_id_y: 1,
      system_sgpr_private_segment_wavefront_offset: 0,
      accum_offset: 8,
      next_free_vgpr: 16,
      float_denorm_mode_32: 0,
    });
    const [metadata] = kernelsOf(object);
    expect(metadata).toMatchObject({
      '.symbol': 'k.kd',
      '.sgpr_count': 25,
      '.vgpr_count': 11,
      '.agpr_count': 3,
      '.max_flat_workgroup_size': 128,
      '.reqd_workgroup_size': [64, 2, 1],
    });
    expect(metadata['.args'].map(Object.fromEntries)).toEqual([
      { '.name': 'out', '.offset': 0, '.size': 8, '.value_kind': 'global_buffer', '.address_space': 'global' },
      { '.name': 'n', '.type_name': 'u16', '.offset': 8, '.size': 2, '.value_kind': 'by_value' },
    ]);
  });

  test('each kernel has its own names, counts and wavefront size, and one note lists them all', () => {
    const first = kernel('a(x: u32, y: u32)', '.wavefront_size 64', 'v_cmp_eq_u32 vcc, arg.y, v40');
    const second = kernel('b(y: u32)', 'v_cmp_eq_u32 vcc_lo, arg.y, v1');
    const rows = kernelsOf(objectOf(first + second, { mcpu: 'gfx1030' }));
    expect(rows.map((row) => [row['.name'], row['.vgpr_count'], row['.wavefront_size']])).toEqual([
      ['a', 41, 64],
      ['b', 2, 32],
    ]);
    expect(expand(first + second, { mcpu: 'gfx1030' })).toMatch(/vcc, 4, v40.*vcc_lo, 0, v1/s);
  });

  test('a name means another register in the next kernel, however often its statement repeats', () => {
    const body = ['.rept 6000', 's_mov_b32 s20, workgroup_id_x', '.endr'];
    const words = objectOf(kernel('a', ...body) + kernel('b(p: ptr)', ...body), { mcpu: 'gfx942' }).words('.text');
    const count = (word) => words.filter((each) => each === word).length;
    expect([count(0xbe940000), count(0xbe940002)]).toEqual([6000, 6000]);
  });

  test('without .workgroup_size, the limit is what the VGPRs leave room for', () => {
    const limit = (line) => kernelsOf(objectOf(kernel('k', line), { mcpu: 'gfx906' }))[0]['.max_flat_workgroup_size'];
    expect(['v_mov_b32 v63, 0', 'v_mov_b32 v64, 0', '.amdhsa_next_free_vgpr 200'].map(limit)).toEqual([1024, 768, 256]);
  });

  test('a macro can make kernels, and the source can bind them first', () => {
    const source = `.macro make name, type\n${kernel('\\name(a: u8, x: \\type)', 's_mov_b32 s0, arg.x')}.endm
      .weak wide\nmake narrow, f16\nmake wide, f64x2`;
    const object = objectOf(source, { mcpu: 'gfx942' });
    expect(kernelsOf(object).map((row) => row['.kernarg_segment_size'])).toEqual([4, 32]);
    expect(object.symbol('wide').binding).toBe(2);
  });
});

describe('on the other ABIs', () => {
  const source = kernel('k(p: ptr)', '.scratch 32', '.lds 1024', 'buffer_store_dword v9, off, scratch_buffer, 0');

  test.each([
    [{ codeObjectVersion: 2 }, 0],
    [{ triple: MESA }, 2],
  ])('%o puts amd_kernel_code_t first', (abi, ldsBlocks) => {
    const object = objectOf(source, { mcpu: 'gfx900', ...abi });
    expect(Object.fromEntries(decodeKernelCode(object.data('.text').subarray(0, 256)).values)).toMatchObject({
      workitem_vgpr_count: 10n,
      granulated_workitem_vgpr_count: 2n,
      user_sgpr_count: 8n,
      enable_sgpr_flat_scratch_init: 1n,
      enable_sgpr_private_segment_wave_byte_offset: 1n,
      workitem_private_segment_byte_size: 32n,
      granulated_lds_size: BigInt(ldsBlocks),
    });
    expect(object.symbol('k')).toMatchObject({ type: 10, size: 256 + 28 });
    expect(object.words('.text').at(-1)).toBe(0xbf810000);
  });

  test('with no OS, the driver gets registers and two relocations', () => {
    const object = objectOf(source, { mcpu: 'gfx900', triple: 'amdgcn--' });
    expect(object.words('.AMDGPU.config')).toEqual([0xb848, 0xaf0042, 0xb84c, 0x10085, 0xb860, 0x2000, 4, 0, 8, 0]);
    expect(object.relocations('.rel.text')).toHaveLength(2);
    expect(object.symbol('SCRATCH_RSRC_DWORD1')).toBeDefined();
  });

  test('PAL gets a pipeline of one compute stage', () => {
    const [note] = objectOf(source, { mcpu: 'gfx900', triple: PAL }).notes();
    const [pipeline] = decodeMsgpack(note.description).get('amdpal.pipelines');
    expect(pipeline.get('.hardware_stages').get('.cs').get('.entry_point_symbol')).toBe('k');
    expect(pipeline.get('.registers').get(0x2e13)).toBe(0x10085);
  });
});

describe('the expansion', () => {
  const source = `; Before.\n${kernel('k(p: ptr, n: u32)', '.scratch 8', '.inputs workitem_id_z', 's_mov_b32 s30, kernarg_ptr_hi ; Beside.')}`;

  test.each([
    { mcpu: 'gfx942:xnack-' },
    { mcpu: 'gfx1201' },
    { mcpu: 'gfx803', codeObjectVersion: 2 },
    { mcpu: 'gfx906', codeObjectVersion: 3 },
    { mcpu: 'gfx900', triple: MESA },
    { mcpu: 'gfx1030', triple: PAL },
    { mcpu: 'gfx600', triple: 'amdgcn--' },
  ])("gives the same object in LLVM's dialect, for %o", (target) => {
    const [short, plain] = [objectOf(source, target), objectOf(expand(source, target), { ...target, dialect: 'llvm' })];
    expect(plain.header).toEqual(short.header);
    for (const name of ['.text', '.rodata', '.note', '.AMDGPU.config'].filter(short.section)) {
      expect(plain.data(name)).toEqual(short.data(name));
    }
  });

  test('names its command and the registers, and keeps comments', () => {
    const text = expand(source, { mcpu: 'gfx942:xnack-' });
    expect(text).toMatch(/^; llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx942 -mattr=-xnack -filetype=obj\n/);
    expect(text).toMatch(/\n; Before\.\n.*\n; workitem_id_z = v2\n.*\ts_mov_b32 s30, s1 +; Beside\.\n/s);
  });
});

describe('an input whose register is overwritten', () => {
  const warnings = (...lines) => diagnosticsOf(kernel('k(p: ptr)', ...lines), { mcpu: 'gfx1100' });

  test('gets one warning where its name is next used', () => {
    const use = 's_mov_b32 s20, workgroup_id_x';
    expect(warnings('s_load_b256 s[8:15], kernarg_ptr, 0', use, use)).toEqual([
      '3: warning: workgroup_id_x is s15, which line 2 has overwritten; the registers from s16 on hold no input',
    ]);
    expect(warnings('s_load_b64 s[0:1], kernarg_ptr, 0', 's_load_b32 s2, kernarg_ptr, 0')).toHaveLength(1);
    expect(warnings('v_mov_b32 v0, 1', 'ds_store_b32 workitem_id_x, v1')).toHaveLength(1);
  });

  test.each([
    ['v_lshlrev_b32 workitem_id_x, 2, workitem_id_x', 'v_mov_b32 v1, workitem_id_x'],
    ['v_lshlrev_b32 v0, 2, workitem_id_x', 'v_mov_b32 v1, v0'],
    ['s_mov_b32 s0, 0', 's_mov_b32 s2, kernarg_ptr_hi'],
    ['s_mov_b32 s15, 0', 's_mov_b32 workgroup_id_x, 1', 's_mov_b32 s2, workgroup_id_x'],
    ['s_cbranch_scc0 1f', 'v_mov_b32 v0, 1', 's_endpgm', '1: v_mov_b32 v1, workitem_id_x'],
  ])('gets none for %s; %s', (...lines) => expect(warnings(...lines)).toEqual([]));
});

describe('mistakes', () => {
  test.each([
    [kernel('k(x: float)', 's_mov_b32 s0, arg.x'), 1, "unknown type 'float': write f32"],
    [kernel('k(x: f32*)'), 1, 'a pointer has the type ptr'],
    [kernel('k(ptr x)'), 1, "expected ':' and a type"],
    [kernel('k(x: u8,\n x: u8)'), 2, "there is already an argument called 'x'"],
    [kernel('k(x: ptr'), 1, "expected ',' or ')'"],
    [kernel('k', '.input dispatch_ptr'), 2, 'did you mean .inputs?'],
    [kernel('k', '.lds 4', '.inputs dispatch_ptr, threadIdx.y'), 3, 'did you mean workitem_id_y?'],
    [kernel('k', '.inputs implicit_buffer_ptr'), 2, 'only Mesa shaders have it'],
    [kernel('k', '.lds 4', '.lds 8'), 3, 'already has a .lds'],
    [kernel('k', '.lds 1 << 20'), 2, 'LDS is from 0 to 65536 bytes'],
    [kernel('k', '.workgroup_size 64, 32'), 2, 'not 64 x 32'],
    [kernel('k', '.wavefront_size 32'), 2, 'a wave of gfx906 has 64 lanes'],
    [kernel('k', '.amdhsa_user_sgpr_queue_ptr 1'), 2, 'use .inputs'],
    [kernel('k', '.amdhsa_ieee_mode 2'), 2, 'is from 0 to 1'],
    [kernel('k', 's_nop 0', '.scratch 4'), 3, '.scratch belongs right after .kernel'],
    [kernel('k', 'v_mov_b32 v1, workgroup_id_y'), 2, "add '.inputs workgroup_id_y'"],
    [kernel('k(n: u32)', 's_mov_b32 s0, arg.m'), 2, "no argument 'm', only n"],
    [kernel('k(n: u32)', 's_mov_b32 s0, n'), 2, 'load it from kernarg_ptr, at the offset arg.n'],
    [kernel('k(n: u32)', 'arg.n = 4'), 2, "'arg.n' already has a value"],
    [kernel('k', 's_mov_b32 s0, s[workgroup_id_x]'), 2, 'is the register s4, not a number'],
    [kernel('k', 'buffer_load_dword v0, off, scratch_buffer, 0'), 2, "add '.scratch BYTES'"],
    [kernel('k', '.workgroup_size 1024', 'v_mov_b32 v64, 0'), 5, 'with 65 VGPRs at most 768 work-items fit'],
    [kernel('k', '.data').replace('s_endpgm', ''), 4, 'must end in .text'],
    [`workgroup_id_x = 2\n${kernel('k')}`, 2, "a kernel defines 'workgroup_id_x' itself"],
    [`k:\n${kernel('k')}`, 2, "the name 'k' already has a definition"],
    [`.kernel a\n${kernel('b')}`, 2, "'a' needs its .end_kernel"],
    ['.kernel k\ns_endpgm', 1, 'has no .end_kernel'],
    ['.end_kernel', 1, 'has no .kernel before it'],
    [
      `${kernel('k')}.amdgpu_metadata\namdhsa.version: [1, 2]\namdhsa.kernels: []\n.end_amdgpu_metadata`,
      4,
      'another file',
    ],
  ])('%j gets one error', (source, line, message) => {
    const [error, ...others] = diagnosticsOf(source, { mcpu: 'gfx906' });
    expect(error).toMatch(new RegExp(`^${line}: error: `));
    expect(error).toContain(message);
    expect(others).toEqual([]);
  });

  test('PAL takes one kernel, and llvm-mc none', () => {
    expect(diagnosticsOf(kernel('a') + kernel('b'), { mcpu: 'gfx906', triple: PAL })[0]).toContain('has one kernel');
    expect(diagnosticsOf(kernel('a'), { mcpu: 'gfx906', dialect: 'llvm' })[0]).toContain("unknown directive '.kernel'");
  });

  test('any soup of its words gives an object or an error', () => {
    const words = `.kernel .kernel .end_kernel k j ( ) : , [ ] ptr u8 4 -1 1<<40 .inputs .lds .scratch .workgroup_size
      .wavefront_size 64 .amdhsa_next_free_vgpr dispatch_ptr arg.k s_mov_b32 s0 .data .macro .endm .rept .endr ; "`;
    const piece = fc.oneof(
      fc.constantFrom(...words.split(/\s+/)),
      fc.constantFrom('\n', '\n.kernel k\n', '\n.end_kernel\n'),
    );
    const target = fc.constantFrom({}, { triple: MESA }, { triple: PAL }, { codeObjectVersion: 2 });
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 16 }), target, (pieces, options) => {
        const { bytes, diagnostics } = assemble(`.kernel ${pieces.join(' ')}`, { mcpu: 'gfx1030', ...options });
        expect(bytes === undefined).toBe(diagnostics.some(({ severity }) => severity === 'error'));
      }),
      { numRuns: 500 },
    );
  });
});

describe('kernelSource', () => {
  test('writes the block of a declaration', () => {
    const declaration = { name: 'k', arguments: [{ name: 'p', type: 'ptr' }], workgroupSize: [8, 8], ldsBytes: 4 };
    expect(kernelSource(declaration, ['s_endpgm'])).toBe(kernel('k(p: ptr)', '  .workgroup_size 8, 8', '  .lds 4'));
  });

  test('refuses a name that would be more source', () => {
    expect(() => kernelSource({ name: 'k', inputs: ['queue_ptr\ns_trap 2'] }, '')).toThrow('cannot be a name');
  });
});
