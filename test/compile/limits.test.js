// Input that would take too long, or overflow the stack, compiles or is refused with its limit and its place.
import { expect, test } from 'vitest';
import { build } from '../../dist/index.js';
import { range } from '../emulate/kernels.js';
import { objectOf } from './harness.js';

const lines = (count, make) => range(count, make).join('\n');
const STORE = 'store volatile i32 %id, ptr addrspace(1) %out';

const compile = (body, others = '') =>
  build(
    {
      name: 'k.ll',
      contents: `define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %test = icmp eq i32 %id, 3
${body}
  ret void
}
${others}`,
    },
    { mcpu: 'gfx942' },
  );

/** `open` and `close` give the lines of each level. */
const nested = (depth, open, close) => `${lines(depth, open)}\n${lines(depth, (i) => close(depth - 1 - i))}`;

const loops = (depth) =>
  nested(
    depth,
    (i) => `br label %head${i}\nhead${i}:\n${STORE}`,
    (i) => `br i1 %test, label %head${i}, label %exit${i}\nexit${i}:`,
  );

const branches = (depth) =>
  nested(
    depth,
    (i) => `br i1 %test, label %then${i}, label %join${i}\nthen${i}:`,
    (i) => `br label %join${i}\njoin${i}:\n${STORE}`,
  );

const exits = (count) => `${lines(count, (i) => `br i1 %test, label %end, label %b${i}\nb${i}:`)}\nbr label %end\nend:`;
const doubling = (leaf) => `%t0 = type ${leaf}\n${lines(40, (i) => `%t${i + 1} = type {%t${i}, %t${i}}`)}`;

test.each([
  ['@k has loops nested more than 200 deep', 1, loops(201), ''],
  ['@k has divergent branches nested more than 1000 deep', 1, branches(1100), ''],
  ['@k has more than 20000 branches to one block', 1, exits(20_001), ''],
  ['a value can have at most 65536 elements', 4, 'load %t40, ptr addrspace(1) %out', doubling('{i8}')],
  ['a value can have at most 65536 elements', 4, 'load %t40, ptr addrspace(1) %out', doubling('{}')],
  [
    'aliases are nested more than 200 deep',
    208,
    '',
    `@a0 = global i8 0\n${lines(300, (i) => `@a${i + 1} = alias i8, ptr @a${i}`)}`,
  ],
])('%s', (message, line, body, others) => {
  expect(compile(body, others).diagnostics).toMatchObject([{ message, place: { line } }]);
});

test('a byref argument cannot be in LDS', () => {
  const others = 'define amdgpu_kernel void @other(ptr addrspace(3) byref(i32) %p) {\n  ret void\n}';
  expect(compile('', others).diagnostics).toMatchObject([{ message: expect.stringContaining('address space 4 to 3') }]);
});

test('loops may be nested up to the limit', () => {
  expect(compile(loops(200)).diagnostics).toEqual([]);
});

test('a chain of 100,000 blocks compiles', () => {
  expect(compile(lines(100_000, (i) => `br label %b${i}\nb${i}:`)).diagnostics).toEqual([]);
});

test('spilled SGPRs that leave no VGPRs to work with are named as the cause', () => {
  const each = (line) => Array.from({ length: 400 }, (_, i) => line(i)).join('\n');
  const text = `define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) "amdgpu-num-vgpr"="12" "amdgpu-num-sgpr"="24" {
${each((i) => `%v${i} = mul i32 %n, ${2 * i + 3}\nstore volatile i32 %v${i}, ptr addrspace(1) %out`)}
${each((i) => `store volatile i32 %v${i}, ptr addrspace(1) %out`)}
ret void
}`;
  expect(() => objectOf(text, 'gfx1201')).toThrow('has more uniform values live at once');
});
