import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import * as library from '../../src/index.js';
import { ROOT, Workspace } from '../cli/workspace.js';
import { object } from '../inspect/samples.js';

const { assemble, build, check, inspect, link } = library;
const EXAMPLE = readFileSync(`${ROOT}/examples/vector-add-gfx942.s`, 'utf8');
const mcpu = 'gfx900';
const messages = ({ diagnostics }) => diagnostics.map(({ severity, message }) => `${severity}: ${message}`);

test('what is exported is what the manual describes', () => {
  const manual = readFileSync(`${ROOT}/docs/reference/library.md`, 'utf8');
  const described = [...manual.matchAll(/`(\w+)\(/g)].map(([, name]) => name).filter((name) => name !== 'include');
  expect(Object.keys(library).sort()).toEqual([...new Set(described), 'InputError'].sort());
});

test('build gives the bytes of the command, from text or bytes, in one step or two', () => {
  const space = new Workspace({ 'k.s': EXAMPLE });
  space.run('build k.s');
  const expected = space.bytes('k.hsaco');
  expect(build(EXAMPLE).bytes).toEqual(expected);
  expect(build([{ name: 'k.s', contents: Buffer.from(`x${EXAMPLE}`).subarray(1) }]).bytes).toEqual(expected);
  expect(link(assemble(EXAMPLE).bytes).bytes).toEqual(expected);
});

test('build links sources and objects under one list of kernels', () => {
  const { bytes } = build([EXAMPLE, object('gfx942', [{ name: 'other' }])]);
  expect(inspect(bytes).kernels.map(({ name }) => name)).toEqual(['vector_add', 'other']);
});

test.each([
  [() => build('s_endpgm'), 'no GPU is chosen'],
  [() => build('', { mcpu: 'gfx1' }), "unknown processor 'gfx1'"],
  [() => build([]), 'no input files'],
  [() => build('.data\n.quad nowhere', { mcpu }), "no input defines the symbol 'nowhere'"],
  [() => build('.include "x"', { mcpu }), ".include cannot find the file 'x'"],
  [() => build('', { mcpu, symbols: { N: 0.5 } }), 'safe integer'],
  [() => build('', { mcpu, limits: { expressionDepth: 1e6 } }), 'from 1 to 2000'],
  [() => build('', { mcpu, limits: { depth: 1 } }), "no limit 'depth'"],
  [() => build('', { mcpu, ignore: ['hazzard'] }), "no rule 'hazzard'"],
  [() => assemble('.fill 100', { mcpu, limits: { sectionSize: 10 } }), 'more than 10 bytes'],
  [() => link(Uint8Array.of(1, 2, 3)), '<input>'],
])('bad input %# is a diagnostic, and leaves nothing behind', (call, message) => {
  const before = build(EXAMPLE);
  const result = call();
  expect([result.bytes, messages(result)[0]]).toEqual([undefined, expect.stringContaining(message)]);
  expect(build(EXAMPLE)).toEqual(before);
});

test.each([
  [2n ** 64n - 1n, undefined],
  [-(2n ** 63n), undefined],
  [2n ** 64n + 5n, 5n],
  [-(2n ** 63n) - 1n, 2n ** 63n - 1n],
])('the symbol value %s gets a warning only if it is past 64 bits', (N, wrapped) => {
  const { bytes, diagnostics } = build('.quad N', { mcpu, symbols: { N } });
  const message = `the value of the symbol 'N' does not fit in 64 bits, so it becomes ${wrapped}`;
  expect(diagnostics).toEqual(wrapped === undefined ? [] : [{ severity: 'warning', message }]);
  expect(bytes).toEqual(build(`.set N, ${wrapped ?? N}\n.quad N`, { mcpu }).bytes);
});

test('a call does not see the symbols, macros or modes of one that was cut short', () => {
  const probe = '.ifdef N\n.err\n.endif\nv_cmp_eq_u32 vcc_lo, v0, v1\ns_nop 0';
  const before = build(probe, { mcpu: 'gfx1030' });
  const include = () => {
    throw new RangeError('from the callback');
  };
  const broken = 'N = 1\n.macro s_nop x\n.err\n.endm\n.altmacro\nv_cmp_eq_u32 vcc, v0, v1\n.if 1\n.include "x"';
  expect(() => build(broken, { mcpu: 'gfx1030', mattr: '+wavefrontsize64', include })).toThrow('from the callback');
  expect([before.diagnostics, build(probe, { mcpu: 'gfx1030' })]).toEqual([[], before]);
});

test('a result is not overwritten by the next call, and a call may be made from within another', () => {
  const first = assemble('s_mov_b32 s0, 1', { mcpu, placements: true });
  const copy = structuredClone(first);
  const include = () => `.byte ${assemble('s_mov_b32 s1, 2', { mcpu, placements: true }).placements[0].bytes}`;
  const outer = assemble('.include "x"\ns_mov_b32 s0, 1', { mcpu, include, placements: true });
  expect([first, outer.placements[0].bytes, outer.placements[0].offset]).toEqual([copy, first.placements[0].bytes, 4]);
});

test('calls with ever new names do not grow memory', () => {
  const script = `
    const { build } = await import(${JSON.stringify(`${ROOT}/dist/index.js`)});
    function after(calls, base) {
      for (let i = base; i < base + calls; i++) {
        const body = \`label\${i}: s_mov_b32 s4, \${i}\\n\${i % 3 ? 's_endpgm' : 's_nop v' + i}\`;
        build(\`.kernel k\${i}(a\${i}: ptr)\\n\${body}\\n.end_kernel\`, { mcpu: 'gfx942' });
      }
      gc(), gc();
      const { heapUsed, arrayBuffers } = process.memoryUsage();
      return heapUsed + arrayBuffers;
    }
    const start = after(150, 0);
    console.log((after(300, 150) - start) / 300);`;
  const flags = [
    '--expose-gc',
    '--jitless',
    '--no-lazy-feedback-allocation',
    '--no-flush-bytecode',
    '--input-type=module',
  ];
  const { stdout, stderr } = new Workspace().spawn(process.execPath, [...flags, '-e', script]);
  expect(Number.parseFloat(stdout), stderr).toBeLessThan(200);
});

test('placements have the final bytes and offsets, and the calls that led there', () => {
  const source = '.macro jump\ns_branch end\n.endm\n.rept 2\njump\n.endr\n.p2align 4\nend: s_endpgm';
  const { placements } = assemble({ name: 'k.s', contents: source }, { mcpu, placements: true });
  expect(placements).toMatchObject([
    { file: 'k.s', line: 2, calls: [{ line: 5 }, { line: 4 }], section: '.text', bytes: Uint8Array.of(3, 0, 130, 191) },
    { offset: 4, bytes: Uint8Array.of(2, 0, 130, 191) },
    { line: 8, calls: [], offset: 16 },
  ]);
});

describe('a mistake', () => {
  const source = EXAMPLE.replace('s_waitcnt vmcnt(0)', '');

  test('is found in a source, with its line, and in a code object', () => {
    expect(check(source).findings).toMatchObject([
      { rule: 'missing-wait', source: [{ text: expect.stringContaining('v_add_f32') }] },
    ]);
    expect(check(build(source).bytes).findings).toMatchObject([{ rule: 'missing-wait', symbol: 'vector_add' }]);
    expect(check(source, { ignore: ['missing-wait'] })).toEqual({ findings: [], diagnostics: [] });
    expect(messages(check('nonsense', { mcpu }))).toEqual([
      expect.stringContaining('error: no instruction or macro has this name'),
    ]);
  });

  test('fails a build that asks for the check', () => {
    const result = build(source, { check: true });
    expect([result.bytes, messages(result)]).toEqual([undefined, [expect.stringContaining('[missing-wait]')]]);
  });
});

describe('a wave64 source', () => {
  const header = (line) =>
    `.rodata\n.p2align 6\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 2\n.amdhsa_next_free_sgpr 2\n${line}\n.end_amdhsa_kernel\n`;
  const metadata = `.amdgpu_metadata
    amdhsa.version: [1, 2]
    amdhsa.kernels: [{.name: k, .symbol: k.kd, .kernarg_segment_size: 0, .kernarg_segment_align: 4, .wavefront_size: 64,
      .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .sgpr_count: 4, .vgpr_count: 2, .max_flat_workgroup_size: 64}]
    .end_amdgpu_metadata`;
  const code = (mask) => `.globl k\n.p2align 8\nk: v_cmp_eq_u32 ${mask}, v0, v1\ns_endpgm\n`;
  const options = { mcpu: 'gfx1030' };

  test.each([header('.amdhsa_wavefront_size32 0'), header('') + metadata])('needs no option, case %#', (headers) => {
    const expected = assemble(code('vcc') + headers, { ...options, mattr: '+wavefrontsize64' });
    expect([expected.diagnostics, assemble(code('vcc') + headers, options)]).toEqual([[], expected]);
  });

  test('is not guessed against an option, or where the headers disagree', () => {
    const wave32 = { ...options, mattr: '+wavefrontsize32' };
    expect(assemble(code('vcc') + header('.amdhsa_wavefront_size32 0'), wave32).bytes).toBeUndefined();
    expect(assemble(code('vcc') + header('.amdhsa_wavefront_size32 1') + metadata, options).bytes).toBeUndefined();
  });

  test('with wave32 code is still built, with a warning', () => {
    const result = build(code('vcc_lo') + header('') + metadata, options);
    expect(messages(result)).toEqual([expect.stringMatching(/^warning: .*wavefront.*metadata-mismatch/)]);
  });
});
