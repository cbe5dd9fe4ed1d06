import { expect, test } from 'vitest';
import { FAMILIES, range, runIr } from './harness.js';

const kernel = (body) => `define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
${body}
  store i32 %result, ptr addrspace(1) %to
  ret void
}`;

async function resultsOf(body, gpu, n) {
  const out = new Int32Array(64);
  await runIr(kernel(body), gpu, [out, Int32Array.of(n)], { check: true });
  return [...out];
}

test.each(FAMILIES)('on %s, each lane keeps the uniform value that it left a loop with', async (gpu) => {
  const body = `br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %result = mul i32 %i, %n
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %id
  br i1 %again, label %loop, label %done
done:`;
  expect(await resultsOf(body, gpu, 7)).toEqual(range(64, (id) => 7 * id));
});

test.each(FAMILIES)('on %s, a loop may have two entries', async (gpu) => {
  const body = `%odd = trunc i32 %id to i1
  br i1 %odd, label %triple, label %step
triple:
  %a = phi i32 [%id, %entry], [%stepped, %step]
  %tripled = mul i32 %a, 3
  br label %step
step:
  %b = phi i32 [%id, %entry], [%tripled, %triple]
  %stepped = add i32 %b, 1
  %again = icmp slt i32 %stepped, %n
  br i1 %again, label %triple, label %done
done:
  %result = phi i32 [%stepped, %step]`;
  function expected(id) {
    let value = (id % 2 ? 3 * id : id) + 1;
    while (value < 500) value = 3 * value + 1;
    return value;
  }
  expect(await resultsOf(body, gpu, 500)).toEqual(range(64, expected));
});
