import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { build } from '../../src/index.js';
import { analyze } from '../../src/language/analysis/analyze.js';
import { macroCompletions, mnemonicPrefix } from '../../src/language/assist/complete.js';
import { includedFiles } from '../../src/language/project.js';
import { buildSource } from '../../src/web/worker/build.js';
import { source } from '../web/kernels.js';

/** The first file is the main one. */
function project(files, gpu = 'gfx942') {
  const [main, ...others] = Object.entries(files).map(([name, text]) => ({ name, text }));
  return { main, gpu, others };
}

const lineOf = (text, part) => text.slice(0, text.indexOf(part)).split('\n').length;

describe('an included file', () => {
  test.for(['a.s', './a.s', '../include/a.s', 'include\\\\a.s'])('is found as %s', (path) => {
    const { problems, placements } = analyze(project({ 'k.s': `.include "${path}"`, 'a.s': 's_nop 1' }));
    expect(problems).toEqual([]);
    expect(placements).toMatchObject([{ file: 'a.s', line: 1, calls: [{ file: 'k.s', line: 1 }] }]);
  });

  test('may be data', () => {
    const { codeObject } = analyze(project({ 'k.s': '.rodata\n.incbin "note.txt"', 'note.txt': 'héllo' }));
    expect(Buffer.from(codeObject).includes('héllo')).toBe(true);
  });

  test('has its own place in a problem, with the line that led there', () => {
    const files = { 'k.s': '\n.include "a.s"\nbad', 'a.s': '.macro bad\n  v_mov_b32 s0, 0\n.endm\nwrong' };
    expect(analyze(project(files)).problems).toMatchObject([
      { file: 'a.s', line: 4, column: 1, relatedLine: 2 },
      { file: 'a.s', line: 2, column: 13, relatedLine: 3 },
    ]);
  });

  test('is named in a finding and in its cause', () => {
    const text = source('gfx942', [{ name: 'k', code: '.include "a.s"\ns_endpgm' }]);
    const { problems } = analyze(project({ 'k.s': text, 'a.s': 's_load_dword s4, s[0:1], 0\nv_mov_b32 v1, s4' }));
    expect(problems).toMatchObject([{ rule: 'missing-wait', file: 'a.s', line: 2, relatedLine: 7 }]);
    expect(problems[0].notes[0]).toMatch(/^a\.s, line 1: /);
  });

  test('puts its words only on the lines of the main file that lead to them', () => {
    const files = { 'k.s': '.include "a.s"\n.macro outer\ninner\n.endm\nouter', 'a.s': '.macro inner\ns_nop 7\n.endm' };
    expect(buildSource(project(files)).instructions.map(({ line }) => line)).toEqual([3, 5]);
  });

  test('that includes itself is one error', () => {
    const { problems } = analyze(project({ 'k.s': '.include "k.s"' }));
    expect(problems).toMatchObject([{ message: expect.stringContaining('nested'), notes: [expect.any(String)] }]);
  });

  test('is all that a build needs, unless a macro makes its name', () => {
    const needed = (text) => {
      const { main, others } = project({ 'k.s': text, 'a.s': '.incbin "b"\n.include "a.s"', b: '', 'c.s': '' });
      return includedFiles(main, others).map(({ name }) => name);
    };
    expect(needed('.include "x/a.s"\n.include "absent.s"')).toEqual(['a.s', 'b']);
    expect(needed('.include "\\name"')).toEqual(['a.s', 'b', 'c.s']);
  });
});

describe('a call', () => {
  const call = (callee) =>
    `s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, ${callee}@rel32@lo+4\ns_addc_u32 s5, s5, ${callee}@rel32@hi+12\ns_swappc_b64 s[6:7], s[4:5]`;
  const func = (name, section, code) =>
    `${section}\n.globl ${name}\n.hidden ${name}\n.type ${name},@function\n${name}:\n${code}\ns_setpc_b64 s[6:7]\n`;
  const kernel = source('gfx942', [{ name: 'k', code: `${call('f')}\ns_endpgm` }]);

  test('has the bytes that the linker gives it, also in sections that share a name', () => {
    const own = (n) => `.section .text.f,"ax",@progbits,unique,${n}`;
    const text = kernel + func('f', own(1), call('g')) + func('g', own(2), call('f'));
    const { placements, codeObject } = analyze(project({ 'k.s': text }));
    const literals = placements.filter((_, i) => i % 5 === 1).map(({ bytes }) => Buffer.from(bytes).readInt32LE(4));
    expect(literals.slice(1)).toEqual([24, -32]);
    expect(literals[0]).toBeGreaterThan(0);
    expect(codeObject).toEqual(build(text).bytes);
    expect(Buffer.from(codeObject).includes(Buffer.concat(placements.map(({ bytes }) => bytes)))).toBe(true);
  });

  test.for(['.text', '.section .text.f,"ax"'])("brings its callee's findings, from %s", (section) => {
    const text = kernel + func('f', section, 's_load_dword s8, s[0:1], 0\nv_mov_b32 v1, s8');
    expect(analyze(project({ 'k.s': text })).problems).toMatchObject([
      { rule: 'missing-wait', line: lineOf(text, 'v_mov_b32 v1, s8') },
    ]);
  });
});

describe('IR', () => {
  const SOFTMAX = readFileSync(new URL('../../examples/softmax.ll', import.meta.url), 'utf8');
  const kernel = (
    name,
    lanes,
  ) => `define amdgpu_kernel void @${name}(ptr addrspace(1) %p) "target-features"="+wavefrontsize${lanes}" {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = icmp ult i32 %i, 5
  br i1 %odd, label %then, label %done
then:
  store i32 %i, ptr addrspace(1) %p
  br label %done
done:
  ret void
}
`;
  const DECLARATION = 'declare i32 @llvm.amdgcn.workitem.id.x()';

  test.for([
    ['gfx942', SOFTMAX],
    ['gfx90a:xnack-', SOFTMAX],
    ['gfx1201', SOFTMAX],
    ['gfx1100', kernel('a', 64) + DECLARATION],
    ['gfx1030', kernel('a', 64) + kernel('b', 32) + kernel('c', 64) + DECLARATION],
  ])('gives on %s the code object that a build does', ([mcpu, contents]) => {
    const { problems, codeObject } = analyze(project({ 'k.ll': contents }, mcpu));
    expect(problems).toEqual([]);
    expect(codeObject).toEqual(build({ name: 'k.ll', contents }, { mcpu }).bytes);
  });

  test('is linked to its instructions line by line', () => {
    const { assembly, origins } = analyze(project({ 'k.ll': `; é\n${SOFTMAX}` })).compiled;
    const lines = assembly.text.split('\n');
    const from = (part) =>
      [...origins].flatMap(([at, line]) => (line === lineOf(SOFTMAX, part) + 1 ? lines[at - 1] : []));
    expect(from('%loaded = load').join()).toContain('global_load_dword');
    expect(from('store float %share').join()).toContain('global_store_dword');
    expect(from('br i1 %more').join()).toContain('s_cbranch_scc');
    expect(from('ret void')).toEqual(['\ts_endpgm']);
    expect(new Set(from('call void @llvm.amdgcn.s.barrier'))).toEqual(new Set(['\ts_barrier']));
  });

  test('has errors on its own lines', () => {
    const text = SOFTMAX.replace('fsub float %x', 'fsub float %y');
    const { problems, compiled } = analyze(project({ 'k.ll': text }));
    expect(problems).toMatchObject([{ severity: 'error', file: undefined, line: lineOf(text, '%y') }]);
    expect(compiled).toBeUndefined();
  });

  test('under the name of a source is told to be renamed', () => {
    expect(analyze(project({ 'k.s': SOFTMAX })).problems).toMatchObject([
      { line: 3, message: expect.stringContaining('ends in .ll') },
    ]);
  });
});

describe('completion', () => {
  test.for([
    ['  load_a', 'load_a'],
    ['again: s_', 's_'],
    ['v_dual_mov_b32 v0, v1 :: v_d', 'v_d'],
    ['s_mov_b32 s0, my_', undefined],
    ['; load_a', undefined],
  ])('after %j starts from %j', ([before, prefix]) => expect(mnemonicPrefix(before)).toBe(prefix));

  test('knows the macros of a file and of those that it includes', () => {
    const files = { 'k.s': '.macro load_a dst, n=0 ; rows\n.endm\n/*\n.macro old\n*/', 'a.s': '  .MACRO wait\n.endm' };
    expect(macroCompletions(project(files))).toEqual([
      { label: 'wait', kind: 'macro', detail: 'macro in a.s' },
      { label: 'load_a', kind: 'macro', detail: 'dst, n=0 · macro' },
    ]);
  });
});
