import { expect, test } from 'vitest';
import { instructionsOf, range } from '../harness.js';
import { forLanes, INPUT, kernel, resultsOf } from './kernels.js';

/** The last word of a raw buffer's resource. */
const FLAGS = { gfx700: 0x27000, gfx942: 0x27000, gfx1030: 0x31016000, gfx1201: 0x31004000, gfx1250: 0 };
const GPUS = Object.keys(FLAGS);

const resource = (gpu, bytes, base = '%data') =>
  `%buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) ${base}, i16 0, i64 ${bytes}, i32 ${FLAGS[gpu]})`;

const loadAhead = (gpu) => `${resource(gpu, 400)}
  %index = add nuw i32 %id, 64
  %offset = shl nuw i32 %index, 2
  %result = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)`;

test.each(GPUS)('on %s, a load has its constant in the instruction, and gives zero out of range', async (gpu) => {
  expect(await resultsOf(loadAhead(gpu), gpu)).toEqual(forLanes((_, id) => (id < 36 ? INPUT[64 + id] : 0)));
  expect(instructionsOf(kernel(loadAhead(gpu)), gpu).join('\n')).toMatch(/buffer_load.* offen offset:256/);
});

test.each(GPUS)('on %s, lanes may have different resources', async (gpu) => {
  const body = `%group = and i32 %id, 3
  %base = getelementptr [16 x i32], ptr addrspace(1) %data, i32 %group
  ${resource(gpu, 1000, '%base')}
  %result = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 256, i32 %n, i32 0)`;
  expect(await resultsOf(body, gpu, { n: 8 })).toEqual(forLanes((_, id) => INPUT[66 + 16 * (id & 3)]));
});

test("LLVM 14's buffer intrinsics take a vector as the resource", async () => {
  const body = `${resource('gfx942', 1024)}
  %bits = ptrtoint ptr addrspace(8) %buffer to i128
  %words = bitcast i128 %bits to <4 x i32>
  %offset = mul i32 %id, 4
  %far = add i32 %offset, 256
  %old = call i32 @llvm.amdgcn.buffer.atomic.add.i32(i32 %id, <4 x i32> %words, i32 0, i32 %far, i1 false)
  %new = call i32 @llvm.amdgcn.buffer.load.i32(<4 x i32> %words, i32 0, i32 %far, i1 true, i1 false)
  %result = add i32 %old, %new`;
  expect(await resultsOf(body, 'gfx942')).toEqual(forLanes((_, id) => 2 * INPUT[64 + id] + id));
});

const walk = (gpu) => `${resource(gpu, 1024)}
  %start = addrspacecast ptr addrspace(8) %buffer to ptr addrspace(7)
  %first = getelementptr i32, ptr addrspace(7) %start, i32 %id
  %end = getelementptr i32, ptr addrspace(7) %first, i32 %n
  br label %loop
loop:
  %pointer = phi ptr addrspace(7) [%first, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%total, %loop]
  %pair = load { i8, i16 }, ptr addrspace(7) %pointer
  %high = extractvalue { i8, i16 } %pair, 1
  %wide = sext i16 %high to i32
  %total = add i32 %sum, %wide
  %next = getelementptr i32, ptr addrspace(7) %pointer, i32 64
  %again = icmp ne ptr addrspace(7) %next, %end
  br i1 %again, label %loop, label %done
done:
  store i32 %total, ptr addrspace(7) %first`;

test.each(GPUS)('on %s, a buffer pointer goes round a loop with its resource in SGPRs', async (gpu) => {
  const expected = forLanes((_, id) => range(3, (i) => INPUT[id + 64 * i] >> 16).reduce((a, b) => a + b));
  expect(await resultsOf(walk(gpu), gpu, { n: 192 })).toEqual(expected);
  expect(instructionsOf(kernel(walk(gpu)), gpu).join('\n')).not.toMatch(/readfirstlane/);
});

test.each(GPUS)('on %s, atomics and calls take buffer pointers', async (gpu) => {
  const body = `${resource(gpu, 1024)}
  %start = addrspacecast ptr addrspace(8) %buffer to ptr addrspace(7)
  %own = call ptr addrspace(7) @advance(ptr addrspace(7) %start, i32 %id)
  %added = atomicrmw add ptr addrspace(7) %own, i32 %id seq_cst
  %old = atomicrmw nand ptr addrspace(7) %own, i32 255 syncscope("agent") monotonic
  %now = load atomic i32, ptr addrspace(7) %own acquire, align 4
  %doubled = shl i32 %now, 1
  %swapped = cmpxchg ptr addrspace(7) %own, i32 %now, i32 %doubled monotonic monotonic`;
  const after = `define ptr addrspace(7) @advance(ptr addrspace(7) %pointer, i32 %by) noinline {
  %moved = getelementptr i32, ptr addrspace(7) %pointer, i32 %by
  ret ptr addrspace(7) %moved
}`;
  expect(await resultsOf(body, gpu, { after })).toEqual(forLanes((x, id) => ~((x + id) & 255) << 1));
});

test.each([
  'global.load.lds(ptr addrspace(1) %at, ptr addrspace(3) @lds, i32 4, i32 256, i32 0)',
  'raw.ptr.buffer.load.lds(ptr addrspace(8) %buffer, ptr addrspace(3) @lds, i32 4, i32 %offset, i32 0, i32 256, i32 0)',
])('%s adds its offset to both addresses', async (call) => {
  const body = `${resource('gfx942', 1024)}
  %offset = mul i32 %id, 4
  call void @llvm.amdgcn.${call}
  %index = sub i32 127, %id
  %from = getelementptr i32, ptr addrspace(3) @lds, i32 %index
  %result = load i32, ptr addrspace(3) %from`;
  const after = '@lds = addrspace(3) global [128 x i32] poison';
  expect(await resultsOf(body, 'gfx942', { after })).toEqual(forLanes((_, id) => INPUT[127 - id]));
});
