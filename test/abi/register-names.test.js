import { describe, expect, test } from 'vitest';
import { diagnosticsOf, objectOf, PAL, textOf } from './assemble.js';

const lines = (code) => `${code.replaceAll(';', '\n')}\n`;
const words = (code, options) => objectOf(lines(code), { mcpu: 'gfx942', ...options }).words('.text');
const WAVE64 = { mcpu: 'gfx1100', mattr: '+wavefrontsize64' };

describe('.reg', () => {
  test.each([
    ['.reg x, v3; v_mov_b32 x, -x', 'v_mov_b32 v3, -v3'].map((code) => code.replace('v_mov_b32', 'v_ceil_f32')),
    ['.reg sum, a[16:79]; v_accvgpr_read_b32 v0, sum[63]', 'v_accvgpr_read_b32 v0, a79'],
    ['.reg acc, v[8:23]; i = 1; ds_read_b128 acc[4 * i:4 * i + 3], v0', 'ds_read_b128 v[12:15], v0'],
    ['.reg args, s[4:11]; .reg out, args[2:3]; s_mov_b64 out, args[0:1]', 's_mov_b64 s[6:7], s[4:5]'],
    ['.reg x, v1; v_mov_b32 x, 0; .reg x, v2; v_mov_b32 x, 0', 'v_mov_b32 v1, 0; v_mov_b32 v2, 0'],
  ])('%s', (named, numbered) => {
    expect(words(named)).toEqual(words(numbered));
  });

  test('an element may be a half', () => {
    const options = { mcpu: 'gfx1100' };
    expect(words('.reg x, v[2:3]; v_mov_b16 x[1].h, 0', options)).toEqual(words('v_mov_b16 v3.h, 0', options));
  });

  test('acc is the AGPRs until the source names it, however often the line has been met', () => {
    const line = 'ds_read_b64 acc[0:1], v0;';
    const all = words(`${line.repeat(2000)} .reg acc, v[8:9]; ${line}`);
    expect([all.slice(0, 2), all.slice(-2)]).toEqual([
      words('ds_read_b64 a[0:1], v0'),
      words('ds_read_b64 v[8:9], v0'),
    ]);
  });

  test("a kernel's names may be of its inputs, count as its registers, and end with it", () => {
    const body = '.reg high, kernarg_ptr[1]; .reg x, v[first_free_vgpr + 20]; v_mov_b32 x, high; s_endpgm';
    const text = textOf(lines(`.reg x, v2; .kernel k(p: ptr); ${body}; .end_kernel; .text; v_mov_b32 x, 0`), {
      mcpu: 'gfx942',
      dialect: 'native',
    });
    expect(text).toMatch(/v_mov_b32_e32 v21, s1\n.*next_free_vgpr 22\n.*v_mov_b32_e32 v2, 0\n/s);
  });

  test.each([
    ['.reg x, v[0:3]; v_mov_b32 x[4], 0', '2: error: x has the registers 0 to 3, so there is no x[4]'],
    ['.reg x, v[0:3]; .reg y, x[2:4]', '2: error: x has the registers 0 to 3'],
    ['.reg x, s[100:103]; s_mov_b32 x[3], 0', '2: error: this GPU has only 102 registers of this kind'],
    ['.reg v1, v2', '1: error: v1 already names registers of its own'],
    ['.reg vcc, s[0:1]', '1: error: vcc already names registers of its own'],
    ['x = 1; .reg x, v2', "2: error: 'x' is already a symbol"],
    ['.reg x, v2; x = 1; v_mov_b32 v0, x', "3: error: 'x' names both registers and a symbol"],
    ['.reg x, 5', '1: error: expected registers or an earlier name, as in .reg acc, v[16:31]'],
    ['.reg x, v[3:1]', '1: error: this range ends before it starts'],
    ['.mask m, v1', '1: error: a lane mask is given by its first SGPR, as in .mask saved, s8'],
  ])('%s is refused', (code, message) => {
    expect(diagnosticsOf(lines(code), { mcpu: 'gfx942' })).toEqual([message]);
  });
});

describe('one source for both wave sizes', () => {
  const PORTABLE = `.mask saved, s8; v_cmp_gt_u32 vcc_wave, .amdgcn.wavefront_size, v0; s_and_saveexec_wave saved, vcc_wave;
    s_bcnt1_i32_wave s0, exec_wave; s_cmp_eq_wave saved, 0; s_mov_wave exec_wave, saved`;

  test('in wave32', () => {
    const plain = `v_cmp_gt_u32 vcc_lo, 32, v0; s_and_saveexec_b32 s8, vcc_lo; s_bcnt1_i32_b32 s0, exec_lo;
      s_cmp_eq_u32 s8, 0; s_mov_b32 exec_lo, s8`;
    expect(words(PORTABLE, { mcpu: 'gfx1100' })).toEqual(words(plain, { mcpu: 'gfx1100' }));
  });

  test.each([WAVE64, {}])('in wave64 with %j', (options) => {
    const plain = `v_cmp_gt_u32 vcc, 64, v0; s_and_saveexec_b64 s[8:9], vcc; s_bcnt1_i32_b64 s0, exec;
      s_cmp_eq_u64 s[8:9], 0; s_mov_b64 exec, s[8:9]`;
    expect(words(PORTABLE, options)).toEqual(words(plain, options));
  });

  test("a kernel's own size holds within it", () => {
    const line = 's_mov_wave exec_wave, .amdgcn.wavefront_size';
    const text = textOf(lines(`.kernel k; .wavefront_size 64; ${line}; .end_kernel; .text; ${line}`), {
      mcpu: 'gfx1100',
      dialect: 'native',
    });
    expect(text.match(/s_mov.*/g)).toEqual(['s_mov_b64 exec, 64', 's_mov_b32 exec_lo, 32']);
  });

  test("a source's own symbol keeps its name", () => {
    expect(words('vcc_wave = 7; s_mov_b32 s0, vcc_wave')).toEqual(words('s_mov_b32 s0, 7'));
  });

  test("LLVM's dialect has none of it", () => {
    for (const line of ['s_mov_wave s[0:1], 0', '.reg x, v1']) {
      expect(diagnosticsOf(line, { mcpu: 'gfx942', dialect: 'llvm' })).toHaveLength(1);
    }
  });

  test.each([
    [WAVE64, 'v_cmp_gt_u32 vcc_lo, s0, v1', 'this is written for wave32, but the wave size is 64'],
    [WAVE64, 'v_add_co_ci_u32 v0, vcc_lo, s0, v1, vcc_lo', 'this is written for wave32, but the wave size is 64'],
    [{ mcpu: 'gfx1100' }, 'v_cndmask_b32 v0, 0, v1, s[0:1]', 'this is written for wave64, but the wave size is 32'],
    [
      { mcpu: 'gfx1100' },
      'v_mov_b32 v0, v1 row_bcast:15',
      'gfx1100 lacks the modifier row_bcast, which this instruction has on gfx801 to gfx950',
    ],
    [
      { mcpu: 'gfx1100' },
      'global_load_b32 v0, v1, s[0:1] sc0',
      'gfx1100 lacks the modifier sc0, which this instruction has on gfx940 to gfx950',
    ],
    [{ mcpu: 'gfx1100' }, 'v_mov_b32 v0, v1 row_cast:15', 'the instruction takes no such operand or modifier'],
  ])('with %j, %s gets a message that names the cause', (options, line, message) => {
    expect(diagnosticsOf(line, options)).toEqual([expect.stringContaining(message)]);
  });
});

describe('the settings of a kernel', () => {
  const expand = (code, options) =>
    textOf(lines(`.kernel k; ${code}; s_endpgm; .end_kernel`), { mcpu: 'gfx1100', dialect: 'native', ...options });

  test('may have assignments between them, and those after them may use its names', () => {
    const text = expand(
      'n = 4; .workgroup_size 8 * n; .set m, n + 1; .lds 4 * m; base = first_free_vgpr; v_mov_b32 v[base], 0',
    );
    expect(text).toMatch(/v_mov_b32_e32 v1, 0.*group_segment_fixed_size 20.*max_flat_workgroup_size: 32/s);
  });

  test('give way to an older macro of the same name', () => {
    const source = lines('.macro .printf; s_nop 3; .endm; .kernel k; .printf; s_endpgm; .end_kernel');
    expect(textOf(source, { mcpu: 'gfx1100', dialect: 'native' })).toContain('s_nop 3');
  });

  test('.printf asks for the buffer, and gives the runtime its format', () => {
    expect(expand('.printf "1:1:4:%d"; s_mov_b32 s20, arg.hidden_printf_buffer')).toMatch(
      /amdhsa\.printf:\s+- '1:1:4:%d'/,
    );
  });

  test.each([
    ['.inputs hidden_printf_buffer', '2: warning: the runtime fills hidden_printf_buffer only if'],
    ['.printf "%d"', '2: error: a format has its ID'],
    ['.printf "1:2:4:%d %d"', '2: error: a format has its ID'],
    ['.printf "1:0:a"; .printf "1:0:b"', '3: error: another format already has the ID 1'],
  ])('%s gets a message', (code, message) => {
    expect(diagnosticsOf(lines(`.kernel k; ${code}; s_endpgm; .end_kernel`), { mcpu: 'gfx1100' })).toEqual([
      expect.stringContaining(message),
    ]);
  });

  test('gfx1250 starts by setting its replay mode', () => {
    expect(expand('s_nop 0', { mcpu: 'gfx1250' }).match(/^\ts_.*/m)[0]).toBe(
      '\ts_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 25, 1), 1',
    );
  });

  test('PAL is told of wave32', () => {
    expect(expand('.wavefront_size 32', { triple: PAL })).toContain("'0x2e00 (COMPUTE_DISPATCH_INITIATOR)': 0x8000");
    expect(expand('.wavefront_size 64', { triple: PAL })).not.toContain('0x2e00');
  });

  test('before gfx9, M0 is set for LDS that comes only from the launch', () => {
    expect(expand('.inputs hidden_dynamic_lds_size', { mcpu: 'gfx803' })).toContain('s_mov_b32 m0, -1');
  });
});
