// Each case pins the shape of the code, and runs it.
import { expect, test } from 'vitest';
import { assemblyOf, instructionsOf, range, runIr } from './harness.js';

const kernel = (body, parameters = '') =>
  `define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in${parameters}) #0 {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
${body}
  ret void
}
attributes #0 = { "amdgpu-flat-work-group-size"="64,64" }`;

const storeResult = `%to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %to`;

const count = (text, gpu, pattern) => instructionsOf(text, gpu).filter((line) => pattern.test(line)).length;

/** As a generator writes it: the test is at the top, and the sum is in a stack slot. */
const rowSum = (turns) =>
  kernel(`%sum = alloca i32
  store i32 0, ptr %sum
  %row = mul nsw i32 %id, ${turns}
  br label %top
top:
  %i = phi i32 [0, %entry], [%next, %body]
  %more = icmp ult i32 %i, ${turns}
  br i1 %more, label %body, label %done
body:
  %index = add nsw i32 %row, %i
  %from = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %index
  %value = load i32, ptr addrspace(1) %from
  %old = load i32, ptr %sum
  %new = add i32 %old, %value
  store i32 %new, ptr %sum
  %next = add i32 %i, 1
  br label %top
done:
  %result = load i32, ptr %sum
  ${storeResult}`);

test.each([0, 1, 8, 256, 257, 1031])('a loop of %i turns sums what it should', async (turns) => {
  const input = Int32Array.from(range(64 * turns + 1, (i) => (i * 7919) % 1000));
  const out = new Int32Array(64);
  await runIr(rowSum(turns), 'gfx942', [out, input], { check: true });
  const sumOf = (id) => input.subarray(id * turns, (id + 1) * turns).reduce((sum, each) => sum + each, 0);
  expect([...out]).toEqual(range(64, sumOf));
});

test('a short loop is unrolled wholly, and a long one in part, with merged loads and one branch', () => {
  expect(count(rowSum(8), 'gfx942', /^s_c?branch/)).toBe(0);
  expect(count(rowSum(8), 'gfx942', /^global_load/)).toBe(2);
  expect(count(rowSum(256), 'gfx942', /^s_c?branch/)).toBe(1);
  expect(count(rowSum(256), 'gfx942', /^global_load_dwordx4/)).toBe(4);
});

test('a 64-bit counter of which only the low word is used is kept in one register', async () => {
  const text = kernel(`%start = zext i32 %id to i64
  br label %loop
loop:
  %wide = phi i64 [%start, %entry], [%next, %loop]
  %next = add i64 %wide, 4294967303
  %result = trunc i64 %next to i32
  %again = icmp ult i32 %result, 100
  br i1 %again, label %loop, label %done
done:
  ${storeResult}`);
  expect(count(text, 'gfx1030', /^v_add_co_ci/)).toBe(0);
  const out = new Int32Array(64);
  await runIr(text, 'gfx1030', [out, new Int32Array(1)]);
  expect([...out]).toEqual(range(64, (id) => id + 7 * Math.ceil((100 - id) / 7)));
});

test('a load extends its own sign, and leaves out the words that nothing uses', async () => {
  const text = kernel(`%p = getelementptr i8, ptr addrspace(1) %in, i32 %id
  %byte = load i8, ptr addrspace(1) %p
  %signed = sext i8 %byte to i32
  %q = getelementptr <4 x i32>, ptr addrspace(1) %in, i32 %id
  %four = load <4 x i32>, ptr addrspace(1) %q
  %second = extractelement <4 x i32> %four, i32 1
  %result = xor i32 %signed, %second
  ${storeResult}`);
  const loads = instructionsOf(text, 'gfx1100').flatMap((line) => line.match(/^global_load_\w+/) ?? []);
  expect(loads.sort()).toEqual(['global_load_b64', 'global_load_i8']);
  const input = Int32Array.from(range(256, (i) => Math.imul(i + 1, 0x9e3779b1)));
  const out = new Int32Array(64);
  await runIr(text, 'gfx1100', [out, input], { check: true });
  expect([...out]).toEqual(range(64, (id) => new Int8Array(input.buffer)[id] ^ input[4 * id + 1]));
});

test('sums that are written one after another advance side by side, in few registers', () => {
  const loads = ['a', 'b'].flatMap((name, side) =>
    range(128, (i) => [
      `%p${name}${i} = getelementptr float, ptr addrspace(1) %row, i32 ${64 * (128 * side + i)}`,
      `%${name}${i} = load float, ptr addrspace(1) %p${name}${i}`,
    ]).flat(),
  );
  const sums = range(16, (n) => [
    ...range(32, (k) => {
      const addend = k === 0 ? '0.0' : `%s${n}.${k - 1}`;
      return `%s${n}.${k} = call float @llvm.fma.f32(float %a${4 * k + (n >> 2)}, float %b${4 * k + (n & 3)}, float ${addend})`;
    }),
  ]).flat();
  const stores = range(16, (n) => [
    `%q${n} = getelementptr float, ptr addrspace(1) %own, i32 ${64 * n}`,
    `store float %s${n}.31, ptr addrspace(1) %q${n}`,
  ]).flat();
  const start = [
    '%row = getelementptr float, ptr addrspace(1) %in, i32 %id',
    '%own = getelementptr float, ptr addrspace(1) %out, i32 %id',
  ];
  const text = kernel([...start, ...loads, ...sums, ...stores].join('\n'));
  expect(Number(/next_free_vgpr (\d+)/.exec(assemblyOf(text, 'gfx942'))[1])).toBeLessThanOrEqual(64);
});

test('pairs of singles take packed instructions', () => {
  const text = kernel(`%p = getelementptr <4 x float>, ptr addrspace(1) %in, i32 %id
  %x = load <4 x float>, ptr addrspace(1) %p
  %y = fmul <4 x float> %x, %x
  store <4 x float> %y, ptr addrspace(1) %p`);
  expect(count(text, 'gfx942', /^v_pk_mul_f32/)).toBe(2);
  expect(count(text, 'gfx942', /^v_mov/)).toBe(0);
});

test('a frozen sum that wraps gives the address of the wrapped value', async () => {
  const text = kernel(
    `%large = add i32 %id, %bias
  %sum = add nuw i32 %large, 64
  %index = freeze i32 %sum
  %wide = zext i32 %index to i64
  %from = getelementptr i32, ptr addrspace(1) %in, i64 %wide
  %result = load i32, ptr addrspace(1) %from
  ${storeResult}`,
    ', i32 %bias',
  );
  const out = new Int32Array(64);
  await runIr(text, 'gfx942', [out, Int32Array.from(range(64, (i) => 3 * i)), Int32Array.of(-64)]);
  expect([...out]).toEqual(range(64, (id) => 3 * id));
});

test('on gfx90a, the count of a 64-bit shift is never in an odd VGPR, which could be the last', () => {
  const text = kernel(`%p = getelementptr <2 x i32>, ptr addrspace(1) %in, i32 %id
  %pair = load <2 x i32>, ptr addrspace(1) %p
  %by = extractelement <2 x i32> %pair, i32 1
  %count = zext i32 %by to i64
  %value = bitcast <2 x i32> %pair to i64
  %shifted = shl i64 %value, %count
  store i64 %shifted, ptr addrspace(1) %p`);
  expect(count(text, 'gfx90a', /^v_lshlrev_b64 \S+ v\d*[02468],/)).toBe(1);
});

test("a whole program leaves out clang's unused twin of a kernel, and keeps other functions", () => {
  const functions = ['__clang_ocl_kern_imp_k', 'exported'].map((name) => `define void @${name}() { ret void }`);
  expect(assemblyOf([kernel(''), ...functions].join('\n'), 'gfx942').match(/^[a-z_]+(?=:)/gm)).toEqual([
    'k',
    'exported',
  ]);
});

test('neighbouring results that are computed alike are packed, also round a loop', async () => {
  const lanes = range(4);
  const text = kernel(
    `%p = getelementptr <4 x float>, ptr addrspace(1) %in, i32 %id
  %v = load <4 x float>, ptr addrspace(1) %p
  ${lanes.map((i) => `%x${i} = extractelement <4 x float> %v, i32 ${i}`).join('\n')}
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  ${lanes.map((i) => `%s${i} = phi float [1.0, %entry], [%t${i}, %loop]`).join('\n')}
  ${lanes.map((i) => `%m${i} = fmul float %s${i}, %x0\n%t${i} = fsub float %m${i}, %x${i}`).join('\n')}
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  %to = getelementptr <4 x float>, ptr addrspace(1) %out, i32 %id
  ${lanes.map((i) => `%q${i} = getelementptr float, ptr addrspace(1) %to, i32 ${i}\nstore float %t${i}, ptr addrspace(1) %q${i}`).join('\n')}`,
    ', i32 %n',
  );
  expect(count(text, 'gfx942', /^v_pk_(mul|add)_f32/)).toBe(4);
  const input = Float32Array.from(range(256, (i) => (i % 13) / 7 - 1));
  const out = new Float32Array(256);
  await runIr(text, 'gfx942', [out, input, Int32Array.of(3)]);
  const expected = (i) => range(3).reduce((sum) => Math.fround(Math.fround(sum * input[i & ~3]) - input[i]), 1);
  expect([...out]).toEqual(range(256, expected));
});
