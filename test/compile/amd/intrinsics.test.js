import { expect, test } from 'vitest';
import { assemblyOf, instructionsOf, range } from '../harness.js';
import { forLanes, INPUT, kernel, resultsOf, waveSizeOf } from './kernels.js';

const GPUS = ['gfx803', 'gfx942', 'gfx1030+wave64', 'gfx1201'];

test.each([
  ['ubfe(i32 %x, i32 28, i32 7)', (x) => x >>> 28],
  ['sbfe(i32 %x, i32 28, i32 7)', (x) => x >> 28],
  ['sbfe(i32 %x, i32 4, i32 40)', (x) => (x << 20) >> 24],
  ['ubfe(i32 %x, i32 3, i32 %id)', (x, id) => (x >>> 3) & (2 ** (id & 31) - 1)],
  ['mul.i24(i32 %x, i32 -3)', (x) => ((x << 8) >> 8) * -3],
  ['alignbyte(i32 %id, i32 %x, i32 1)', (x, id) => (id << 24) | (x >>> 8)],
])('%s gives the bits that it names', async (call, expected) => {
  expect(await resultsOf(`%result = call i32 @llvm.amdgcn.${call}`, 'gfx900')).toEqual(forLanes(expected));
});

test.each(['gfx906', 'gfx1100'])('on %s, a signed dot product is clamped', async (gpu) => {
  const body = '%result = call i32 @llvm.amdgcn.sdot4(i32 %x, i32 -1, i32 2147483600, i1 true)';
  const sum = (x) => range(4, (i) => (x << (8 * i)) >> 24).reduce((all, byte) => all - byte, 2147483600);
  expect(await resultsOf(body, gpu)).toEqual(forLanes((x) => Math.min(sum(x), 2 ** 31 - 1)));
});

test("the old ldexp takes an exponent that a half's instruction has no room for", async () => {
  const body = `%power = shl i32 %id, 16
  %half = call half @llvm.amdgcn.ldexp.f16(half 1.0, i32 %power)
  %bits = bitcast half %half to i16
  %result = zext i16 %bits to i32`;
  expect(await resultsOf(body, 'gfx900')).toEqual(forLanes((_, id) => (id === 0 ? 0x3c00 : 0x7c00)));
});

test.each(['gfx942', 'gfx1170', 'gfx1201'])(
  'on %s, floats of eight bits go to and from the parts of a word',
  async (gpu) => {
    const body = `%small = and i32 %id, 7
  %float = uitofp i32 %small to float
  %packed = call i32 @llvm.amdgcn.cvt.pk.fp8.f32(float 0.5, float %float, i32 %x, i1 true)
  %back = call float @llvm.amdgcn.cvt.f32.fp8(i32 %packed, i32 3)
  %whole = fptoui float %back to i32
  %kept = shl i32 %packed, 16
  %result = or i32 %kept, %whole`;
    expect(await resultsOf(body, gpu)).toEqual(forLanes((x, id) => (x << 16) | (id & 7)));
  },
);

test.each(GPUS)('on %s, a value of 64 bits is read from one lane and written to another', async (gpu) => {
  const body = `%long = sext i32 %x to i64
  %read = call i64 @llvm.amdgcn.readlane.i64(i64 %long, i32 %n)
  %other = add i32 %n, 2
  %written = call i64 @llvm.amdgcn.writelane.i64(i64 %read, i32 %other, i64 %long)
  %shifted = lshr i64 %written, 16
  %result = trunc i64 %shifted to i32`;
  const expected = forLanes((x, id) => (id % waveSizeOf(gpu) === 7 ? INPUT[id - 2] : x) >> 16);
  expect(await resultsOf(body, gpu, { n: 5 })).toEqual(expected);
});

test.each(GPUS)('on %s, a reduction and a ballot see only the active lanes', async (gpu) => {
  const body = `%odd = trunc i32 %id to i1
  br i1 %odd, label %some, label %done
some:
  %sum = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 %x, i32 0)
  %lanes = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %low = trunc i64 %lanes to i32
  %both = xor i32 %sum, %low
  br label %done
done:
  %result = phi i32 [0, %entry], [%both, %some]`;
  const size = waveSizeOf(gpu);
  const sumFrom = (first) => range(size / 2, (i) => INPUT[first + 2 * i + 1]).reduce((all, x) => (all + x) | 0);
  expect(await resultsOf(body, gpu)).toEqual(forLanes((_, id) => id % 2 && sumFrom(id - (id % size)) ^ 0xaaaaaaaa));
});

test.each(GPUS)('on %s, DPP leaves the old value where a lane has no source', async (gpu) => {
  const body = '%result = call i32 @llvm.amdgcn.update.dpp.i32(i32 %id, i32 %x, i32 273, i32 15, i32 15, i1 false)';
  expect(await resultsOf(body, gpu)).toEqual(forLanes((_, id) => (id % 16 === 0 ? id : INPUT[id - 1])));
});

test('a tied WMMA keeps the halves of its addend that it does not write', async () => {
  const body = `%one = insertelement <8 x i32> zeroinitializer, i32 %id, i32 0
  %c = bitcast <8 x i32> %one to <16 x half>
  %d = call <16 x half> @llvm.amdgcn.wmma.f16.16x16x16.f16.tied(<16 x half> splat (half 1.0), <16 x half> splat (half 1.0), <16 x half> %c, i1 true)
  %words = bitcast <16 x half> %d to <8 x i32>
  %first = extractelement <8 x i32> %words, i32 0
  %result = add i32 %first, %id`;
  expect(await resultsOf(body, 'gfx1100')).toEqual(forLanes((_, id) => 0x4c000000 + 2 * id));
});

const scaledProduct = (scale) =>
  kernel(`%a = load <8 x i32>, ptr addrspace(1) %at
  %d = call <4 x float> @llvm.amdgcn.mfma.scale.f32.16x16x128.f8f6f4(<8 x i32> %a, <8 x i32> %a, <4 x float> zeroinitializer, i32 4, i32 0, i32 2, i32 ${scale}, i32 0, i32 ${scale})
  store <4 x float> %d, ptr addrspace(1) %at`);

test('a scaled MFMA takes the registers that its formats need, and scales of zero stand for none', () => {
  const productOf = (scale) => instructionsOf(scaledProduct(scale), 'gfx950').find((line) => line.includes('mfma'));
  const [, first, last] = /^v_mfma_scale\S+ \S+ v\[(\d+):(\d+)\].*op_sel_hi:\[1,0,0\] cbsz:4/.exec(productOf('%x'));
  expect(last - first).toBe(3);
  expect(productOf(0)).toMatch(/^v_mfma_f32_16x16x128_f8f6f4 /);
});

test('named barriers are numbered from 1, and take no LDS', () => {
  const text = kernel(
    `call void @llvm.amdgcn.s.barrier.init(ptr addrspace(3) @five, i32 3)
  call void @llvm.amdgcn.s.barrier.join(ptr addrspace(3) getelementptr (target("amdgcn.named.barrier", 0), ptr addrspace(3) @five, i32 4))`,
    '@five = internal addrspace(3) global [5 x target("amdgcn.named.barrier", 0)] poison',
  );
  expect(assemblyOf(text, 'gfx1250')).toMatch(
    /s_mov_b32 m0, 0x30001.*s_barrier_init m0.*s_barrier_join 5.*group_segment_fixed_size 0.*named_barrier_count 2/s,
  );
});

test('an intrinsic of another GPU may stand in dead code', async () => {
  const body = `%size = call i32 @llvm.amdgcn.wavefrontsize()
  %narrow = icmp eq i32 %size, 32
  br i1 %narrow, label %other, label %done
other:
  %moved = call i32 @llvm.amdgcn.mov.dpp8.i32(i32 %x, i32 1)
  br label %done
done:
  %result = phi i32 [%size, %entry], [%moved, %other]`;
  expect(await resultsOf(body, 'gfx900')).toEqual(forLanes(() => 64));
});

test.each([
  ['gfx900', 'i32 @llvm.amdgcn.udot4(i32 %x, i32 %x, i32 0, i1 0)', /udot4 is not available on gfx900/],
  ['gfx1030', 'i32 @llvm.amdgcn.mov.dpp.i32(i32 %x, i32 322, i32 15, i32 15, i1 0)', /not available on gfx1030/],
  ['gfx900', 'i32 @llvm.amdgcn.ds.swizzle(i32 %x, i32 65536)', /argument 2 .* must be from 0 to 65535/],
  ['gfx900', 'i32 @llvm.amdgcn.ds.swizzle(i32 %x, i32 %n)', /argument 2 .* must be a constant/],
  ['gfx900', 'i32 @llvm.amdgcn.strict.wwm.i32(i32 %x)', /is for whole-wave mode/],
  ['gfx900', 'void @llvm.amdgcn.ds.gws.init(i32 0, i32 0)', /is for GDS/],
  [
    'gfx1100+wave64',
    '<8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu4(i1 0, <2 x i32> poison, i1 0, <2 x i32> poison, <8 x i32> poison, i1 0)',
    /must have 128 bits on gfx1100 in wave64/,
  ],
])('on %s, %s is refused', (gpu, call, message) => {
  expect(() => assemblyOf(kernel(`${call.startsWith('void') ? '' : '%made = '}call ${call}`), gpu)).toThrow(message);
});
