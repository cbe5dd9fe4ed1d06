import { expect, test } from 'vitest';
import { assemblyOf, instructionsOf } from '../harness.js';
import { forLanes, INPUT, kernel, resultsOf } from './kernels.js';

const GPUS = ['gfx803', 'gfx942', 'gfx1100', 'gfx1201+wave64', 'gfx1250'];

const asm = (type, lines, constraints, args = '') =>
  `call ${type} asm sideeffect "${[lines].flat().join('\\0A\\09')}", "${constraints}"(${args})`;

test.each(GPUS)('on %s, outputs may be tied, scalar and fixed', async (gpu) => {
  const lines = ['v_xor_b32 $0, $4, $0 ; a comment', 's_lshl_b32 $1, $4, $5 // another', 'v_not_b32 v7, v9'];
  const body = `%all = ${asm('{ i32, i32, i32 }', lines, '=v,=&s,={v7},0,s,I,{v9},~{scc}', 'i32 %x, i32 %n, i32 3, i32 %id')}
  %a = extractvalue { i32, i32, i32 } %all, 0
  %b = extractvalue { i32, i32, i32 } %all, 1
  %c = extractvalue { i32, i32, i32 } %all, 2
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  %result = add i32 %abc, %x`;
  expect(await resultsOf(body, gpu, { n: 77 })).toEqual(forLanes((x, id) => (x ^ 77) + 77 * 8 + ~id + x));
});

test.each(GPUS)('on %s, an i1 in SGPRs is a mask of lanes', async (gpu) => {
  const body = `%negative = ${asm('i1', 'v_cmp_gt_i32 $0, 0, $1', '=s,v', 'i32 %x')}
  %other = xor i1 %negative, true
  %result = ${asm('i32', 'v_cndmask_b32 $0, 5, $1, $2', '=v,v,{vcc}', 'i32 %id, i1 %other')}`;
  expect(await resultsOf(body, gpu)).toEqual(forLanes((x, id) => (x < 0 ? 5 : id)));
});

test.each(GPUS)('on %s, the text may have a loop, also when it is unrolled', async (gpu) => {
  const lines = [
    's_mov_b32 $1, $3',
    `again\${:uid}: s_cmp_eq_u32 $1, 0`,
    's_cbranch_scc1 1f',
    'v_lshlrev_b32 $0, 1, $0',
    's_sub_u32 $1, $1, 1',
    `s_branch again\${:uid}`,
    '1:',
  ];
  const body = `br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %value = phi i32 [%x, %entry], [%result, %loop]
  %both = ${asm('{ i32, i32 }', lines, '=v,=&s,0,s', 'i32 %value, i32 %n')}
  %result = extractvalue { i32, i32 } %both, 0
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %loop, label %done
done:`;
  expect(await resultsOf(body, gpu, { n: 3 })).toEqual(forLanes((x) => x << 6));
});

test('a load in the text is waited for, and registers that the text names are kept free', async () => {
  const lines = ['v_mov_b32 v0, 0', 'v_mov_b32 v1, 0', 'v_mov_b32 v2, 0', 'global_load_dword $0, $1, off offset:$2'];
  const body = `%far = ${asm('i32', lines, '=v,v,n', 'ptr addrspace(1) %at, i32 256')}
  %result = add i32 %far, %x`;
  expect(await resultsOf(body, 'gfx942')).toEqual(forLanes((x, id) => x + INPUT[64 + id]));
});

test('an accumulator stays in AGPRs round a loop', () => {
  const body = `br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %c = phi <4 x float> [zeroinitializer, %entry], [%d, %loop]
  %d = ${asm('<4 x float>', 'v_mfma_f32_16x16x4_f32 $0, $1, $1, $2', '=a,v,0', 'i32 %x, <4 x float> %c')}
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  store <4 x float> %d, ptr addrspace(1) %at`;
  const [, loop] = /^(\.LBB\w+):(?:(?!^\.LBB).)*?v_mfma.*?s_cbranch\w+ \1/ms
    .exec(assemblyOf(kernel(body), 'gfx942'))
    .toReversed();
  expect(loop).toMatch(/v_mfma_f32_16x16x4_f32 a\[/);
  expect(loop).not.toMatch(/accvgpr/);
});

test('directives repeat, choose and encode instructions', () => {
  const lines = [
    '.set i, 0',
    '.rept $0',
    '.if i == 1',
    `s_sleep \${0:x}`,
    '.else',
    's_setprio i /* $$ */',
    '.endif',
    'i = i + 1',
    '.endr',
    '.p2align 4',
    '.long 0xbf8e0007',
  ];
  expect(instructionsOf(kernel(asm('void', lines, 'i', 'i32 3')), 'gfx900').slice(0, 4)).toEqual([
    's_setprio 0',
    's_sleep 3',
    's_setprio 2',
    's_sleep 7',
  ]);
});

test.each([
  ['v_nope $0', 'v', /inline assembly: .*v_nope/],
  ['v_mov_b32 v0, $1', 'v', /there is no operand \$1/],
  ['s_branch elsewhere', 'v', /a label of the same inline assembly/],
  ['s_branch 2', 'v', /must go to a label/],
  ['v_mov_b32 v0, table', 'v', /address of a symbol/],
  ['.macro m', 'v', /directive .macro is not supported/],
  [['.rept 1000000', '.endr'], 'v', /at most 100000 statements/],
  ['s_sleep $0', 'i', /'i' needs a constant/],
  ['', 'a', /needs AGPRs, which gfx900 lacks/],
  ['', '{v[0:1]}', /cannot hold i32/],
  ['', '{s200}', /names no register/],
  ['', 'm', /constraint 'm' .* is not supported/],
  ['', 'v,v', /do not match/],
])('%s with the constraint %s is refused at its call', (lines, constraints, message) => {
  const text = kernel(asm('void', lines, constraints, 'i32 %x'));
  const refusal = { message: expect.stringMatching(message), position: expect.closeTo(text.indexOf('call void'), -1) };
  expect(() => assemblyOf(text, 'gfx900')).toThrow(expect.objectContaining(refusal));
});
