import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { check } from '../../src/check/check.js';
import { InputError } from '../../src/core/errors.js';
import { link } from '../../src/link/link.js';
import { assembled, call, findings, kernel, summary } from './harness.js';

const END = 's_endpgm';
const messages = (...args) => findings(...args).map(({ severity, message }) => `${severity}: ${message}`);

describe('register-count', () => {
  test.each([
    ['gfx900', 'v_mov_b32 v7, 0', {}, []],
    ['gfx900', 'v_lshlrev_b64 v[7:8], 0, 0', {}, ['2: error register-count']],
    ['gfx900', 's_mov_b32 s16, 0', {}, ['2: error register-count']],
    ['gfx1030', 's_mov_b32 s100, 0', {}, []],
    ['gfx1250', 's_set_vgpr_msb 0x80; v_mov_b32 v15, 0', { next_free_vgpr: 528 }, []],
    ['gfx1250', 's_set_vgpr_msb 0x80; v_mov_b32 v16, 0', { next_free_vgpr: 528 }, ['3: error register-count']],
    ['gfx90a', 'v_accvgpr_write_b32 a3, 0', { accum_offset: 4 }, []],
    ['gfx90a', 'v_accvgpr_write_b32 a4, 0', { accum_offset: 4 }, ['2: error register-count']],
    ['gfx90a', 'v_mov_b32 v7, 0', { accum_offset: 4 }, []],
    ['gfx90a', 'v_mov_b32 v7, 0; v_accvgpr_write_b32 a0, 0', { accum_offset: 4 }, ['2: error register-count']],
  ])('%s: %s', (gpu, code, settings, expected) => {
    expect(summary(gpu, kernel(`${code}; ${END}`, settings))).toEqual(expected);
  });

  const callee = '.globl f; .type f,@function; f: v_mov_b32 v99, 0; s_setpc_b64 s[6:7]';
  const throughGot = `s_getpc_b64 s[4:5]; s_add_u32 s4, s4, f@gotpcrel32@lo+4; s_addc_u32 s5, s5, f@gotpcrel32@hi+12;
    s_load_dwordx2 s[4:5], s[4:5], 0; s_waitcnt lgkmcnt(0); s_swappc_b64 s[6:7], s[4:5]`;

  test.each([
    ['directly', `.hidden f; ${call('f')}`],
    ['through the GOT', throughGot],
    ['by way of a recursive function', `.hidden f; ${call('g')}; ${END}; g: ${call('g')}; ${call('f')}`],
  ])('counts a function that is called %s, linked or not', (_, code) => {
    const { object } = assembled(kernel(`${code}; ${END}; ${callee}`), { mcpu: 'gfx900' });
    for (const bytes of [object, link([{ name: 'in.o', bytes: object }])]) {
      expect(check('in', bytes)).toMatchObject([
        { rule: 'register-count', case: 'callee', severity: 'error', symbol: 'f' },
      ]);
    }
  });

  test('a function that is never called does not count', () => {
    expect(summary('gfx900', kernel(`${END}; ${callee}`))).toEqual([]);
  });
});

test.each([
  [16, 21, 'warning'],
  [16, 26, 'error'],
])('with %i SGPRs asked for, s%i and VCC are an %s', (count, last, severity) => {
  const code = `s_mov_b32 s${last}, 0; s_mov_b64 vcc, 0; ${END}`;
  expect(summary('gfx942', kernel(code, { next_free_sgpr: count, accum_offset: 4 }))).toEqual([
    `2: ${severity} register-count`,
  ]);
});

test('a 64-bit shift on gfx90a must not take its amount from the last VGPR', () => {
  const shift = (vgprs) =>
    summary(
      'gfx90a',
      kernel(`v_mov_b32 v7, 1; v_lshlrev_b64 v[2:3], v7, 1; ${END}`, { next_free_vgpr: vgprs, accum_offset: 8 }),
    );
  expect(shift(8)).toEqual(['3: warning hazard/shift64-last-vgpr']);
  expect(shift(9)).toEqual([]);
});

test.each([
  ['gfx900', 's_load_dword s4, s[0:1], 8', ['2: error metadata-mismatch']],
  ['gfx900', 's_load_dwordx4 s[4:7], s[0:1], 4', []],
  ['gfx700', 's_load_dword s4, s[0:1], 2', ['2: error metadata-mismatch']],
  ['gfx700', 's_load_dword s4, s[0:1], 1', []],
  ['gfx900', 's_load_dword s4, s[0:1], s2', []],
  ['gfx900', 's_cbranch_execz x; s_mov_b32 s0, 0; x: s_load_dword s4, s[0:1], 8', []],
])('on %s, with 8 bytes of arguments, "%s" gives %j', (gpu, code, expected) => {
  expect(summary(gpu, kernel(`${code}; ${END}`, { kernarg_size: 8 }))).toEqual(expected);
});

test('on gfx12 the work-group ID is in no SGPR, and the fix says where it is', () => {
  expect(findings('gfx1201', kernel(`v_mov_b32 v1, s2; ${END}`))).toMatchObject([
    { rule: 'uninitialized-register', fix: expect.stringContaining('ttmp9') },
  ]);
  expect(findings('gfx1201', kernel(`v_mov_b32 v1, ttmp9; ${END}`))).toEqual([]);
});

test('only a message with a payload reads M0', () => {
  const send = (message) => summary('gfx1100', kernel(`s_nop 0; s_sendmsg sendmsg(${message}); ${END}`));
  expect(send('MSG_DEALLOC_VGPRS')).toEqual([]);
  expect(send('MSG_INTERRUPT')).toEqual(['3: error uninitialized-register']);
});

describe('one cause is one finding', () => {
  const PAIR = 'v_readfirstlane_b32 s0, v0\nbuffer_store_dword v1, off, s[0:3], 0\ns_nop 7\n';
  const counts = (all) => all.map(({ otherPlaces }) => otherPlaces);

  test('a line of a macro is one, and lines that are only alike are not', () => {
    const [finding] = findings('gfx900', `.macro m\n${PAIR}.endm\nm\nm\nm`);
    expect(finding.otherPlaces).toBe(2);
    expect(finding.otherSites.map(({ source }) => source[1].line)).toEqual([7, 8]);
    expect(counts(findings('gfx900', PAIR.repeat(2)))).toEqual([undefined, undefined]);
  });

  test('without lines, copies are known by their instructions', () => {
    expect(counts(check('in', assembled(PAIR.repeat(12), { mcpu: 'gfx900' }).object))).toEqual([11]);
  });

  test('so is one wait for several loads', () => {
    const loads = 'ds_read_b32 v1, v0\nds_read_b32 v2, v0\n';
    expect(counts(findings('gfx900', `${loads}v_mov_b32 v3, v1\nv_mov_b32 v3, v2`))).toEqual([1]);
  });

  test('and a size that is too small for several arguments', () => {
    const args = [8, 12].map((offset) => ({ offset, size: 4, value_kind: 'by_value' }));
    expect(findings('gfx900', kernel(END, {}, { args }))).toMatchObject([
      { otherPlaces: 1, fix: expect.stringContaining('to 16') },
    ]);
  });

  test('a silenced place does not hide the others', () => {
    const source = `.macro m\n${PAIR}.endm\nm ; wavesmith-ignore hazard\nm`;
    expect(findings('gfx900', source)).toMatchObject([{ source: [{ line: 3 }, { line: 7 }] }]);
  });
});

describe('uninitialized-register', () => {
  const ERROR = ['2: error uninitialized-register'];
  test.each([
    ['gfx900', 'v_mov_b32 v1, s2', {}, []],
    ['gfx900', 'v_mov_b32 v1, s3', {}, ERROR],
    ['gfx900', 'v_mov_b32 v1, s3', { system_sgpr_workgroup_id_y: 1 }, []],
    ['gfx900', 'v_mov_b32 v2, v1', { system_vgpr_workitem_id: 1 }, []],
    ['gfx1100', 'v_mov_b32 v2, v1', { system_vgpr_workitem_id: 1 }, ERROR],
    ['gfx900', 's_load_dword s4, s[2:3], 0', {}, ERROR],
    ['gfx900', 'v_xor_b32 v1, v1, v1; v_mov_b32 v2, v1', {}, []],
    ['gfx900', 'v_writelane_b32 v1, s0, 0', {}, []],
    ['gfx900', 'v_mac_f32 v1, v0, v0; s_cbranch_execz k', {}, ERROR],
    ['gfx900', 's_cbranch_execz x; v_mov_b32 v1, 0; x: v_mov_b32 v2, v1', {}, []],
    ['gfx803', 'ds_write_b32 v0, v0', { group_segment_fixed_size: 4 }, ERROR],
    ['gfx900', 'ds_write_b32 v0, v0', { group_segment_fixed_size: 4 }, []],
  ])('%s: %s', (gpu, code, settings, expected) => {
    expect(summary(gpu, kernel(`${code}; ${END}`, settings))).toEqual(expected);
  });

  test('each bank of gfx1250 has registers of its own', () => {
    const code = `s_set_vgpr_msb 0xc0; v_mov_b32 v1, 0; s_set_vgpr_msb 0x0e; v_add_f32 v2, v1, v1; ${END}`;
    expect(messages('gfx1250', kernel(code, { next_free_vgpr: 1024 }))).toEqual([
      'error: v513 is read, but nothing has written or preloaded it',
    ]);
  });

  test('but the scales of a WMMA are always in the first', () => {
    expect(summary('gfx1250', kernel(`s_set_vgpr_msb 5; v_wmma_ld_scale_paired_b32 v0, v0; ${END}`))).toEqual([]);
  });

  test("a compiler's undefined value matters only as an address", () => {
    const code = `v_mov_b32 v2, v1; s_load_dword s4, s[2:3], 0; ${END}`;
    expect(summary('gfx900', kernel(code, {}, { sgpr_spill_count: 0 }))).toEqual(['3: error uninitialized-register']);
  });
});

describe('lds-size', () => {
  const code = `ds_write_b32 v0, v0 offset:64; ${END}`;
  const dynamic = { args: [{ offset: 0, size: 4, value_kind: 'dynamic_shared_pointer' }] };
  test.each([
    [kernel(code), ['2: error lds-size']],
    [kernel(code, { group_segment_fixed_size: 64 }), ['2: warning lds-size']],
    [kernel(code, { group_segment_fixed_size: 68 }), []],
    [kernel(code, {}, dynamic), []],
    [kernel(`ds_swizzle_b32 v1, v0; ${END}`), []],
    [kernel(END, { group_segment_fixed_size: 65540 }), ['6: error lds-size']],
  ])('%#', (source, expected) => {
    expect(summary('gfx900', source)).toEqual(expected);
  });
});

describe('missing-end', () => {
  test.each([
    ['v_nop', ['2: error missing-end']],
    ['v_nop; s_code_end', ['2: error missing-end']],
    [`s_cbranch_execz x; ${END}; x: v_nop; .p2align 8`, ['4: error missing-end']],
    [`s_branch x; .long 0xffffffff; x: ${END}`, []],
    ['v_nop; .long 0xffffffff', ['2: warning missing-end']],
    ['s_branch k', []],
  ])('%s', (code, expected) => {
    expect(summary('gfx1030', kernel(code))).toEqual(expected);
  });

  test('a kernel does not run on into the next', () => {
    const source = `${kernel('v_nop')}.text\n${kernel(END).replace(/\bk\b/g, 'next')}`;
    expect(messages('gfx900', source)).toEqual(['error: k runs on into the next kernel']);
  });
});

describe('headers and metadata', () => {
  const pointer = (offset) => ({ offset, size: 8, value_kind: 'global_buffer' });
  test.each([
    [{ wavefront_size: 32 }, 'the wavefront size of k is 64 in its header, but 32 in the metadata'],
    [{ kernarg_segment_size: 16 }, 'the argument size of k is 8 in its header, but 16 in the metadata'],
    [{ private_segment_fixed_size: 4 }, 'the scratch size of k is 0 in its header, but 4 in the metadata'],
    [{ args: [pointer(4)] }, 'argument 0 of k, 8 bytes at offset 4, ends past the 8 bytes of arguments'],
    [{ args: [pointer(0), pointer(0)] }, 'argument 1 of k, 8 bytes at offset 0, overlaps argument 0'],
    [{ reqd_workgroup_size: [32, 16, 1] }, 'k requires work-groups of 512, but allows at most 256'],
    [{ symbol: 'k' }, 'the metadata names k, which is no kernel descriptor'],
  ])('%j', (metadata, message) => {
    expect(messages('gfx900', kernel(END, { kernarg_size: 8 }, metadata))[0]).toBe(`error: ${message}`);
  });

  test('an entry must be aligned, and its section must promise that', () => {
    const source = kernel(END);
    expect(summary('gfx900', source.replace('k:', 's_nop 0\nk:'))).toEqual(['3: error entry-alignment']);
    expect(summary('gfx900', source.replace('.p2align 8', ''))).toEqual(['2: error entry-alignment']);
  });

  test('amd_kernel_code_t is a header too', () => {
    const source = `.hsa_code_object_version 2, 1\n.p2align 8\n.amdgpu_hsa_kernel k\nk:\n.amd_kernel_code_t\n.end_amd_kernel_code_t
      v_mov_b32 v4, v0\n${END}`;
    const found = assembled(source, { mcpu: 'gfx803', codeObjectVersion: 2 }).check({});
    expect(found).toMatchObject([
      { rule: 'register-count', fix: expect.stringContaining('granulated_workitem_vgpr_count') },
    ]);
  });
});

test('a damaged object gives findings or an input error', () => {
  const { object } = assembled(kernel(`${call('f')}; s_cbranch_execz k; ${END}; f: s_setpc_b64 s[6:7]`, {}, {}), {
    mcpu: 'gfx900',
  });
  const damage = fc.array(fc.tuple(fc.nat(object.length - 1), fc.nat(255)), { minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(damage, (changes) => {
      const bytes = object.slice();
      for (const [at, byte] of changes) bytes[at] = byte;
      try {
        return Array.isArray(check('in.o', bytes));
      } catch (error) {
        if (error instanceof InputError) return true;
        throw error;
      }
    }),
    { numRuns: 200 },
  );
});

describe('metadata that an edit has left behind', () => {
  const COMPILED = { sgpr_spill_count: 0 };

  test.each([
    [END, { next_free_vgpr: 20 }, COMPILED, 'the VGPR count of k is 20 in its header, but 8 in the metadata'],
    [
      'v_mov_b32 v19, 0',
      { next_free_vgpr: 20 },
      COMPILED,
      'the VGPR count of k is 20 in its header, but 8 in the metadata',
    ],
    ['v_mov_b32 v19, 0', { next_free_vgpr: 20 }, {}, 'v19 is used, but the metadata of k counts only 8 VGPRs'],
    ['v_mov_b32 v24, 0', { next_free_vgpr: 25 }, COMPILED, 'v24 is used, but the metadata of k counts only 8 VGPRs'],
    ['s_mov_b32 s30, 0', { next_free_sgpr: 31 }, COMPILED, 's30 is used, but the metadata of k counts only 8 SGPRs'],
    // A compiler allocates this many to hold occupancy down.
    [END, { next_free_vgpr: 25 }, COMPILED, undefined],
    [END, { next_free_vgpr: 20 }, {}, undefined],
  ])('%s with %j and %j', (code, settings, metadata, message) => {
    expect(messages('gfx900', kernel(`${code}; ${END}`, settings, metadata))).toEqual(
      message ? [`warning: ${message}`] : [],
    );
  });

  test.each([
    ['', 'local'],
    ['.globl k\n.hidden k', 'hidden'],
  ])("a compiled kernel's descriptor must be exported: %j", (lines, word) => {
    expect(messages('gfx900', kernel(END, {}, COMPILED).replace('.globl k', lines))).toEqual([
      `warning: k.kd is ${word}, so a runtime cannot find it`,
    ]);
  });
});
