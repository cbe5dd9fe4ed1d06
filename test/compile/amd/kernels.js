import { runIr } from '../harness.js';

/** The body has `%id`, the lane's word of `%data` in `%x` and its address in `%at`. It may leave `%result` there. */
export const kernel = (body, after = '') => `define amdgpu_kernel void @k(ptr addrspace(1) %data, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %x = load i32, ptr addrspace(1) %at
${body}
  ${body.includes('%result') ? 'store i32 %result, ptr addrspace(1) %at' : ''}
  ret void
}
${after}`;

export const INPUT = Array.from({ length: 256 }, (_, i) => Math.imul(i + 1, 0x9e3779b1));

/** Gives the first `count` words of `%data`, which starts as `INPUT`, after 64 lanes have run. */
export async function resultsOf(body, gpu, { n = 0, after, count = 64 } = {}) {
  const data = Int32Array.from(INPUT);
  await runIr(kernel(body, after), gpu, [data, Int32Array.of(n)]);
  return [...data.subarray(0, count)];
}

export const forLanes = (compute) => INPUT.slice(0, 64).map((x, id) => compute(x, id) | 0);

export const waveSizeOf = (gpu) => (/^gfx1\d{3}$/.test(gpu) ? 32 : 64);
