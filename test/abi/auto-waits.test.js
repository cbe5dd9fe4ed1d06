import { describe, expect, test } from 'vitest';
import { kernelSource } from '../../src/api/kernel.js';
import { findings } from '../check/harness.js';
import { diagnosticsOf, objectOf, textOf } from './assemble.js';

const kernel = (code) => `.kernel k(p: ptr)\n.auto_waits\n${code.replaceAll(';', '\n')}\n.end_kernel\n`;
const LOAD = (n) => `global_load_dword v${n}, v0, s[4:5]`;
const START = 's_load_dwordx2 s[4:5], kernarg_ptr, 0';

/** The instructions and labels of the body, as `build --expand` shows them, without their operands unless they wait. */
function expanded(mcpu, code) {
  const source = kernel(code);
  const text = textOf(source, { mcpu, dialect: 'native' });
  expect(objectOf(text, { mcpu }).words('.text')).toEqual(objectOf(source, { mcpu }).words('.text'));
  expect(findings(mcpu, source, { strict: true, rules: ['hazard', 'missing-wait'] })).toEqual([]);
  const lines = text.match(/^(\t(s|v|global|ds)_.*|x:)/gm).map((line) => line.trim());
  return lines.map((line) => (/wait|nop/.test(line) ? line : line.split(' ')[0]));
}

test('each wait has the largest count that is enough, and each hazard its guard', () => {
  const uses = 'v_rcp_f32 v3, v1; v_add_f32 v3, v3, v3; v_add_f32 v3, v3, v2; s_endpgm';
  expect(expanded('gfx942:xnack-', `${START}; ${LOAD(1)}; ${LOAD(2)}; ${uses}`)).toEqual([
    's_load_dwordx2',
    's_waitcnt lgkmcnt(0)',
    'global_load_dword',
    'global_load_dword',
    's_waitcnt vmcnt(1)',
    'v_rcp_f32_e32',
    's_nop 0',
    'v_add_f32_e32',
    's_waitcnt vmcnt(0)',
    'v_add_f32_e32',
    's_endpgm',
  ]);
});

test('a wait for what comes round a loop goes after its label, in macros too', () => {
  const code = `.macro use; v_mov_b32 v3, v1; .endm; ${START}; s_waitcnt 0; x: use; ${LOAD(1)}; ${LOAD(2)}; s_cbranch_execnz x; s_endpgm`;
  expect(expanded('gfx1030', code).slice(2, 5)).toEqual(['x:', 's_waitcnt vmcnt(1)', 'v_mov_b32_e32']);
});

test('a chain of backward branches, which is settled by sweeps, gets all its waits', () => {
  const link = (i) =>
    `L${i}: ${LOAD(1 + (i % 100))}; v_mov_b32 v101, v${1 + ((i + 40) % 100)}; s_cbranch_execz L${Math.max(i - 1, 0)}`;
  const chain = Array.from({ length: 200 }, (_, i) => link(i)).join(';');
  expect(expanded('gfx1030', `${START}; ${chain}; s_endpgm`)).toContain('s_waitcnt vmcnt(40)');
});

test('on gfx1250 a register is known by its bank too', () => {
  const code = `${START}; s_set_vgpr_msb 0x40; ${LOAD(1)}; s_set_vgpr_msb 0x80; ${LOAD(1)}; s_set_vgpr_msb 1; v_mov_b32 v2, v1; s_endpgm`;
  expect(expanded('gfx1250', code).filter((line) => line.includes('loadcnt'))).toEqual(['s_wait_loadcnt 0x1']);
});

test('an instruction that is written as a word gets its wait too', () => {
  const words = objectOf(kernel(`${START}; .long 0x7e020204; s_endpgm`), { mcpu: 'gfx942' }).words('.text');
  expect(words.slice(2, 4)).toEqual([0xbf8cc07f, 0x7e020204]);
});

test('the wait of a clause goes before it', () => {
  expect(
    expanded(
      'gfx1030',
      `${START.replace('4:5', '8:9')}; s_clause 1; ${LOAD(1).replace('4:5', '8:9')}; ${LOAD(2)}; s_endpgm`,
    ).slice(1, 3),
  ).toEqual(['s_waitcnt lgkmcnt(0)', 's_clause']);
});

test('nothing is held across a call, and a subroutine of the kernel gets its own waits', () => {
  const code = `${START}; s_call_b64 s[8:9], x; v_mov_b32 v2, v1; s_endpgm; x: ${LOAD(1)}; ds_read_b32 v3, v1; s_setpc_b64 s[8:9]`;
  expect(expanded('gfx942', code).filter((line) => line.includes('wait'))).toEqual([
    's_waitcnt lgkmcnt(0)',
    's_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)',
    's_waitcnt vmcnt(0)',
  ]);
});

test('a declaration in the library can ask for them', () => {
  const declaration = { name: 'k', arguments: [{ name: 'p', type: 'ptr' }] };
  const rules = (autoWaits) =>
    findings('gfx942', kernelSource({ ...declaration, autoWaits }, [START, LOAD(1), 's_endpgm'])).map(
      ({ rule }) => rule,
    );
  expect([rules(false), rules(true)]).toEqual([['missing-wait'], []]);
});

test('only the kernel that asks for them gets any', () => {
  const other = `.kernel other(p: ptr)\n${START}\n${LOAD(1)}\ns_endpgm\n.end_kernel\n`;
  const source = other + kernel(`${START}; ${LOAD(1)}; s_endpgm`);
  expect(findings('gfx942', source)).toMatchObject([{ symbol: 'other', rule: 'missing-wait' }]);
});

test.each([
  ['gfx900', { codeObjectVersion: 2 }],
  ['gfx1100', { triple: 'amdgcn-amd-amdpal' }],
  ['gfx1201', { triple: 'amdgcn--' }],
])('it works on %s with %j', (mcpu, options) => {
  const text = textOf(kernel('s_load_dword s20, kernarg_ptr, 0; v_mov_b32 v1, s20; s_endpgm'), {
    mcpu,
    dialect: 'native',
    ...options,
  });
  expect(text).toMatch(/s_load.*\n\ts_wait.*\n\tv_mov/);
});

describe('what guards would break is refused', () => {
  const ADDRESS = (name) =>
    `s_getpc_b64 s[8:9]; s_add_u32 s8, s8, ${name}@rel32@lo+4; s_addc_u32 s9, s9, ${name}@rel32@hi+12`;
  const DATA = '.rodata\ntable: .long 0\n';
  test.each([
    ['gfx942', `${START}; s_cbranch_execz 1; v_mov_b32 v1, s4; s_endpgm`, '4: error: this branch goes by a distance'],
    [
      'gfx1201',
      `v_mov_b32 v1, s8; ${ADDRESS('table')}; s_endpgm`,
      '5: error: waits and guards would change the address',
    ],
    [
      'gfx1201',
      `v_mov_b32 v1, s8; ${ADDRESS('elsewhere')}; s_endpgm`,
      '5: error: waits and guards would change the address',
    ],
    ['gfx942', `${START}; .long 0xbf800000, 0x7e020204; s_endpgm`, '4: error: a wait or a guard must go between'],
    [
      'gfx1030',
      `s_clause 1; ${LOAD(1)}; global_load_dword v2, v1, s[4:5]; s_endpgm`,
      '5: error: a wait or a guard must go before this',
    ],
    ['gfx942', `${START}; s_setpc_b64 s[4:5]`, '4: error: .auto_waits cannot tell where this jump goes'],
    [
      'gfx942',
      `${START}; s_swappc_b64 s[8:9], s[4:5]; s_endpgm; s_nop 0`,
      '6: error: .auto_waits cannot tell how this is reached',
    ],
    [
      'gfx942',
      `x: ${START}; v_mov_b32 v1, s4; .if . - x > 12; s_nop 0; .endif; s_endpgm`,
      'error: what is assembled from here on depends',
    ],
  ])('on %s: %s', (mcpu, code, message) => {
    expect(diagnosticsOf(kernel(code) + DATA, { mcpu })).toEqual([expect.stringContaining(message)]);
  });

  test('but not an address or a distance that stays right', () => {
    const code = `${START}; s_cbranch_execz 0; ${ADDRESS('table')}; s_cbranch_execz x; v_mov_b32 v1, s4; x: .p2align 4; s_endpgm`;
    expect(diagnosticsOf(kernel(code) + DATA, { mcpu: 'gfx942' })).toEqual([]);
  });
});
