// What the explorer's worker works out. The page itself is tested in test/browser.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bitLayout } from '../../src/language/assist/bit-layout.js';
import { gpuCompletions } from '../../src/language/assist/completions.js';
import { advice } from '../../src/web/page/panels/occupancy-chart.js';
import { gpuFamilies } from '../../src/web/page/write/gpu-families.js';
import { buildSource as buildProject } from '../../src/web/worker/build.js';
import { source } from './kernels.js';

const buildSource = (text, gpu) => buildProject({ main: { name: 'k.s', text }, gpu, others: [] });

describe('the bit layout', () => {
  const layoutOf = (text, gpu) => bitLayout(buildSource(text, gpu).instructions[0]);
  const summary = ({ ranges }) => ranges.map(({ name, role, meaning }) => `${role} ${name} ${meaning}`.trim());

  test('names each field, its role and its part of the text', () => {
    expect(summary(layoutOf('v_fma_f32 v0, -v1, |s2|, 1.0 mul:2', 'gfx900'))).toEqual([
      'destination vdst v0',
      'modifier abs',
      'unused op_sel',
      'modifier clamp',
      'opcode op v_fma_f32',
      'format encoding VOP3',
      'source src0 -v1',
      'source src1 |s2|',
      'source src2 1.0',
      'modifier omod mul:2',
      'modifier neg',
    ]);
  });

  test('has both opcodes of a dual-issue instruction', () => {
    const fields = summary(layoutOf('v_dual_mul_f32 v0, v1, v2 :: v_dual_add_f32 v3, v4, v5', 'gfx1100'));
    expect(fields).toEqual(expect.arrayContaining(['opcode op v_dual_mul_f32', 'opcode op_y v_dual_add_f32']));
  });

  test('keeps the half of a 16-bit register within its field', () => {
    expect(summary(layoutOf('v_mov_b16 v1.h, v2.h', 'gfx1100'))).toEqual([
      'source src0 v2.h',
      'opcode op v_mov_b16',
      'destination vdst v1.h',
      'format encoding VOP1',
    ]);
  });

  test.for(['gfx600', 'gfx942', 'gfx1030', 'gfx1250'])('covers every bit once on %s', (gpu) => {
    let decoded = 0;
    const word = fc.noBias(fc.nat(2 ** 32 - 1));
    const property = fc.property(fc.array(word, { minLength: 3, maxLength: 3 }), (words) => {
      const ranges = bitLayout({ gpu, wavefrontSize: gpu === 'gfx1250' ? 32 : 64, words })?.ranges;
      if (!ranges) return;
      decoded++;
      expect(ranges.map(({ low, width }) => low + width)).toEqual([...ranges.slice(1).map(({ low }) => low), 96]);
      expect(ranges.filter(({ low, width }) => (low % 32) + width > 32)).toEqual([]);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
    expect(decoded).toBeGreaterThan(50);
  });
});

describe('the advice on occupancy', () => {
  const adviceFor = (gpu, kernel) =>
    buildSource(source(gpu, [{ name: 'k', ...kernel }]), gpu).kernels[0].curves.map((curve) => advice(curve).join(' '));

  test.for([
    ['gfx942', { vgprs: 64 }, 'This is the most that the GPU holds. One more and it falls to 7 waves.'],
    ['gfx942', { vgprs: 65 }, 'Free 1 VGPR to reach 8 waves. Room for 7 more VGPRs before it falls to 6 waves.'],
    ['gfx942', { vgprs: 300 }, 'Free 44 VGPRs to reach 2 waves.'],
    ['gfx1100', { vgprs: 100 }, 'Free 4 VGPRs to reach 16 waves. Room for 20 more VGPRs before it falls to 10 waves.'],
    [
      'gfx942',
      { vgprs: 70, lds: 32768 },
      'Fewer VGPRs would not help: LDS allows 2 waves. Room for 186 more VGPRs before it falls to 1 wave.',
    ],
  ])('on %s with %o', ([gpu, kernel, expected]) => {
    expect(adviceFor(gpu, kernel)).toEqual([expected]);
  });

  test('turns to SGPRs where they are the limit', () => {
    expect(adviceFor('gfx900', { sgprs: 90 })[1]).toMatch(/^Free 2 SGPRs to reach 9 waves/);
  });

  test('goes by the descriptor where the metadata counts fewer registers', () => {
    const text = source('gfx942', [{ name: 'k', vgprs: 96 }]).replace('.vgpr_count: 96', '.vgpr_count: 4');
    expect(advice(buildSource(text, 'gfx942').kernels[0].curves[0])[0]).toBe('Free 16 VGPRs to reach 6 waves.');
  });
});

describe('a build', () => {
  test('marks both the line in a macro and its call', () => {
    const { problems } = buildSource('.macro m r\nv_mov_b32 \\r, 0\n.endm\nm s0', 'gfx900');
    expect(problems).toMatchObject([{ severity: 'error', line: 2, relatedLine: 4 }]);
  });

  test('lists an instruction on every call of nested macros', () => {
    const { instructions } = buildSource('.macro a\ns_nop 0\n.endm\n.macro b\na\n.endm\nb', 'gfx900');
    expect(instructions.map(({ line }) => line)).toEqual([2, 5, 7]);
  });

  test("has the linker's errors, and the words all the same", () => {
    const { problems, codeObject, instructions } = buildSource('s_mov_b32 s0, absent@rel32@lo\ns_endpgm', 'gfx900');
    expect(problems[0].message).toContain('absent');
    expect([codeObject, instructions.length]).toEqual([undefined, 2]);
  });
});

test('every GPU in the picker builds, and has completions', () => {
  const gpus = gpuFamilies().flatMap(({ names }) => names);
  expect(gpus).toEqual(expect.arrayContaining(['gfx600', 'gfx950', 'gfx12-generic']));
  for (const gpu of gpus) {
    expect(buildSource('s_endpgm', gpu).problems, gpu).toEqual([]);
    expect(gpuCompletions(gpu).find(({ label }) => label === 's_endpgm')?.detail, gpu).toContain('SOPP');
  }
});
