import { describe, expect, test } from 'vitest';
import { instructionsOf, runIr } from '../harness.js';

const [X, Y] = [
  [5, -3, 0, 9],
  [2, 7, -8, 4],
];
const V = '<4 x i32>';
const MASK = '<4 x i1> <i1 0, i1 1, i1 1, i1 0>';

/** The type of the result, the call, and the result as integers. `%x` and `%y` are vectors, and `%f` is `%x` as floats. */
const CASES = [
  ...Object.entries({ add: 5, mul: -448, and: 0, or: -1, xor: -7, smin: -8, smax: 7, umin: 2, umax: -8 }).map(
    ([name, value]) => ['i32', `vector.reduce.${name}.v4i32(${V} %y)`, [value]],
  ),
  ['float', 'vector.reduce.fadd.v4f32(float 100.0, <4 x float> %f)', [111]],
  ['float', 'vector.reduce.fmul.v2f32(float 3.0, <2 x float> <float 2.0, float 4.0>)', [24]],
  ['float', 'vector.reduce.fmax.v4f32(<4 x float> %f)', [9]],
  ['float', 'vector.reduce.fminimum.v4f32(<4 x float> %f)', [-3]],
  [V, `vector.reverse.v4i32(${V} %x)`, [9, 0, -3, 5]],
  [V, `experimental.vector.splice.v4i32(${V} %x, ${V} %y, i32 1)`, [-3, 0, 9, 2]],
  [V, `vector.splice.v4i32(${V} %x, ${V} %y, i32 -1)`, [9, 2, 7, -8]],
  [V, `vector.splice.right.v4i32(${V} %x, ${V} %y, i32 0)`, Y],
  [V, `vector.insert.v4i32.v2i32(${V} %x, <2 x i32> <i32 1, i32 2>, i64 2)`, [5, -3, 1, 2]],
  ['<2 x i32>', `vector.extract.v2i32.v4i32(${V} %x, i64 2)`, [0, 9]],
  ['<8 x i32>', `vector.interleave2.v8i32(${V} %x, ${V} %y)`, [5, 2, -3, 7, 0, -8, 9, 4]],
  ['{<2 x i32>, <2 x i32>}', `vector.deinterleave2.v4i32(${V} %x)`, [5, 0, -3, 9]],
  [V, 'stepvector.v4i32()', [0, 1, 2, 3]],
  ['i32', `experimental.cttz.elts.i32.v4i1(${MASK}, i1 false)`, [1]],
  [V, `experimental.vector.compress.v4i32(${V} %x, ${MASK}, ${V} %y)`, [-3, 0, -8, 4]],
  ['i32', `experimental.vector.extract.last.active.v4i32(${V} %y, ${MASK}, i32 1)`, [-8]],
  ['<2 x i32>', `vector.partial.reduce.add(<2 x i32> <i32 100, i32 200>, ${V} %x)`, [105, 206]],
  [V, `abs.v4i32(${V} %x, i1 false)`, [5, 3, 0, 9]],
  [V, `scmp.v4i32.v4i32(${V} %x, ${V} %y)`, [1, -1, 1, 1]],
  ['<4 x i1>', 'get.active.lane.mask.v4i1.i8(i8 253, i8 255)', [0b0011]],
  ['i1', 'is.constant.i128(i128 5)', [1]],
  ['i1', `is.constant.v4i32(${V} %x)`, [0]],
  ['float', 'arithmetic.fence.f32(float 6.0)', [6]],
  ['{float, float}', 'sincos.f32(float 0.0)', [0, 0x3f800000]],
  ['i32', 'expect.i32(i32 7, i32 1)', [7]],
  ['i32', 'objectsize.i32.p1(ptr addrspace(1) %in, i1 false, i1 true, i1 false)', [-1]],
  ['float', 'convert.from.fp16.f32(i16 17664)', [5]],
];

describe.each(['gfx803', 'gfx1100'])('on %s', (gpu) => {
  test('reduces and rearranges vectors', async () => {
    const lines = CASES.map(([type, call], i) => {
      const place = `%p${i} = getelementptr [8 x i32], ptr addrspace(1) %out, i32 ${i}`;
      const stored =
        type === 'float' ? `%s${i} = fptosi float %r${i} to i32\nstore i32 %s${i}` : `store ${type} %r${i}`;
      return `${place}\n%r${i} = call ${type} @llvm.${call}\n${stored}, ptr addrspace(1) %p${i}`;
    });
    const text = `
define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load ${V}, ptr addrspace(1) %in
  %inside = getelementptr i8, ptr addrspace(1) %in, i32 23
  %second = call ptr addrspace(1) @llvm.ptrmask.p1.i64(ptr addrspace(1) %inside, i64 -16)
  %y = load ${V}, ptr addrspace(1) %second
  %f = sitofp ${V} %x to <4 x float>
  ${lines.join('\n')}
  ret void
}`;
    const output = new Int32Array(8 * CASES.length);
    await runIr(text, gpu, [Int32Array.of(...X, ...Y), output]);
    const results = CASES.map(([, call, { length }], i) => [call, [...output.subarray(8 * i, 8 * i + length)]]);
    expect(results).toEqual(CASES.map(([, call, wanted]) => [call, wanted]));
  });
});

test.each([
  [`<2 x i32> @llvm.vector.extract(${V} %x, i64 4)`, 'needs a part that lies within the vector'],
  [`<2 x i8> @llvm.scmp(${V} %x, ${V} %x)`, 'needs vectors of one length'],
  [`i64 @llvm.vector.reduce.add(${V} %x)`, 'needs a vector of the type of its result'],
  ['i24 @llvm.bswap.i24(i24 1)', 'needs an even number of bytes'],
  ['double @llvm.exp.f64(double 1.0)', '@llvm.exp is not supported for double'],
  ['float @llvm.tan.f32(float 1.0)', '@llvm.tan.f32 is not supported'],
])('refuses %s', (call, message) => {
  const text = `define amdgpu_kernel void @k(${V} %x) {\n%r = call ${call}\nret void\n}`;
  expect(() => instructionsOf(text, 'gfx900')).toThrow(message);
});
