import { describe, expect, test } from 'vitest';
import { instructionsOf, range, runIr } from '../harness.js';

const GPUS = ['gfx1201'];
const LANES = 8;
const ROOM = 1280;

/** Each lane has `ROOM` bytes in each memory. A name with `flat` or `buffer` is the same memory through such a pointer. */
const SPACES = { global: 1, lds: 3, stack: 5, globalflat: 0, ldsflat: 0, stackflat: 0, globalbuffer: 7, constant: 4 };
const memoryOf = (name) => name.replace(/flat|buffer/, '');
const pointerOf = (name) => `ptr addrspace(${SPACES[name]})`;

/** The steps work on copies of the three parts of `data`, which are then written back. */
function kernelOf(steps) {
  const lines = steps.flatMap(({ kind, to, from, length, alignment, isVolatile }, i) => {
    const argument = (role, [name, offset]) => [
      `%${role}${i} = getelementptr i8, ${pointerOf(name)} %${name}, i32 ${offset}`,
      `${pointerOf(name)} align ${alignment} %${role}${i}`,
    ];
    const [[target, first], [source, second]] = [argument('to', to), from ? argument('from', from) : ['', 'i8 %byte']];
    return [target, source, `call void @llvm.${kind}(${first}, ${second}, ${length}, i1 ${Boolean(isVolatile)})`];
  });
  return `
@shared = addrspace(3) global [${LANES} x [${ROOM} x i8]] poison, align 16
define amdgpu_kernel void @k(ptr addrspace(1) %data, ptr addrspace(4) %constant, i32 %zero) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %stack = alloca [${ROOM} x i8], align 16, addrspace(5)
  %lds = getelementptr [${ROOM} x i8], ptr addrspace(3) @shared, i32 %id
  %global = getelementptr [3 x [${ROOM} x i8]], ptr addrspace(1) %data, i32 %id
  %resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %data, i16 0, i64 65536, i32 822243328)
  %buffer = addrspacecast ptr addrspace(8) %resource to ptr addrspace(7)
  %globalbuffer = getelementptr [3 x [${ROOM} x i8]], ptr addrspace(7) %buffer, i32 %id
  %byte = trunc i32 %id to i8
  %varying = mul i32 %id, 11
  %long = zext i32 %varying to i64
  %far = sext i32 %zero to i64
  %unbounded = add i64 %long, %far
  %words = shl i32 %id, 2
  ${['global', 'lds', 'stack'].map((name) => `%${name}flat = addrspacecast ${pointerOf(name)} %${name} to ptr`).join('\n')}
  ${exchange('in', 'entry')}
  ${lines.join('\n')}
  br label %done
done:
  ${exchange('out', 'done')}
  ret void
}`;
}

/** A loop of plain loads and stores between the lane's part of `data` and its LDS and stack. */
function exchange(way, before) {
  const moves = ['lds', 'stack'].map((name, i) => {
    const places = [`ptr addrspace(1) %${way}.far${i}`, `${pointerOf(name)} %${way}.near${i}`];
    const [from, to] = way === 'in' ? places : places.reverse();
    return `
  %${way}.far${i} = getelementptr [${ROOM / 4} x i32], ptr addrspace(1) %global, i32 ${i + 1}, i32 %${way}.i
  %${way}.near${i} = getelementptr i32, ${pointerOf(name)} %${name}, i32 %${way}.i
  %${way}.word${i} = load i32, ${from}
  store i32 %${way}.word${i}, ${to}`;
  });
  return `
  br label %${way}
${way}:
  %${way}.i = phi i32 [0, %${before}], [%${way}.next, %${way}]
  ${moves.join('')}
  %${way}.next = add i32 %${way}.i, 1
  %${way}.more = icmp ult i32 %${way}.next, ${ROOM / 4}
  br i1 %${way}.more, label %${way}, label %${way}.end
${way}.end:`;
}

async function checkSteps(steps, gpu) {
  const noise = (length) => Uint8Array.from({ length }, (_, i) => Math.imul(i + length, 0x9e3779b1) >>> 24);
  const [data, constant] = [noise(LANES * 3 * ROOM), noise(ROOM)];
  const wanted = data.slice();
  for (const lane of range(LANES)) {
    const part = (i) => wanted.subarray((3 * lane + i) * ROOM, (3 * lane + i + 1) * ROOM);
    const memories = { global: part(0), lds: part(1), stack: part(2), constant };
    for (const { to, from, length } of steps) {
      const count = length.includes('%') ? lane * (length.includes('words') ? 4 : 11) : Number(length.split(' ')[1]);
      const bytesOf = ([name, offset]) => memories[memoryOf(name)].subarray(offset, offset + count);
      if (from) bytesOf(to).set(bytesOf(from).slice());
      else bytesOf(to).fill(lane);
    }
  }
  await runIr(kernelOf(steps), gpu, [data, constant, Int32Array.of(0)], { groupSize: [LANES] });
  expect(data.findIndex((byte, i) => byte !== wanted[i])).toBe(-1);
}

const WRITABLE = Object.keys(SPACES).slice(0, -1);
const SHORT_LENGTHS = ['i64 23', 'i32 %varying', 'i64 %unbounded', 'i32 %words', 'i64 0', 'i32 32', 'i64 %long'];

describe.each(GPUS)('on %s', (gpu) => {
  test('copies between every pair of address spaces', async () => {
    const pairs = WRITABLE.flatMap((to) => Object.keys(SPACES).map((from) => [to, from]));
    const steps = pairs.map(([to, from], i) => {
      const alignment = [1, 4, 16, 2, 8][i % 5];
      const place = 88 * (i % 12);
      return {
        kind: i % 4 === 0 ? 'memcpy.inline' : 'memcpy',
        to: [to, place - (place % 16) + (alignment % 16)],
        from: [from, 1136 + alignment],
        length: SHORT_LENGTHS[i % 7],
        alignment,
        isVolatile: i % 3 === 0,
      };
    });
    await checkSteps(steps, gpu);
  });

  test('moves overlapping bytes up and down', async () => {
    const lengths = ['i32 %varying', 'i64 45', 'i64 %unbounded', 'i64 331', 'i32 %words'];
    const steps = range(20).map((i) => {
      const name = WRITABLE[i % 3];
      const alignment = i % 4 < 2 ? 1 : 4;
      const offsets = [48 * i, 48 * i + 3 * alignment];
      return {
        kind: 'memmove',
        to: [i % 7 === 0 ? `${name}flat` : name, offsets[i % 2]],
        from: [i % 6 === 1 ? `${name}flat` : name, offsets[1 - (i % 2)]],
        length: lengths[i % 5],
        alignment,
      };
    });
    await checkSteps(steps, gpu);
  });

  test('fills and copies long ranges', async () => {
    const steps = [
      { kind: 'memset', to: ['stack', 4], length: 'i64 1099', alignment: 4 },
      { kind: 'memcpy', to: ['stack', 1], from: ['lds', 3], length: 'i64 300', alignment: 1 },
      { kind: 'memmove', to: ['lds', 16], from: ['global', 32], length: 'i32 1150', alignment: 16 },
      { kind: 'memcpy', to: ['global', 8], from: ['constant', 0], length: 'i64 777', alignment: 8 },
      ...WRITABLE.map((name, i) => ({
        kind: 'memset',
        to: [name, 170 * i + 1],
        length: SHORT_LENGTHS[i],
        alignment: 1,
      })),
    ];
    await checkSteps(steps, gpu);
  });

  test('repeats a pattern', async () => {
    const text = `
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %count) {
  call void @llvm.experimental.memset.pattern(ptr addrspace(1) align 2 %out, <2 x i16> <i16 1, i16 2>, i32 %count, i1 0)
  ret void
}`;
    const output = new Uint16Array(7);
    await runIr(text, gpu, [output, Int32Array.of(3)], { groupSize: [1] });
    expect([...output]).toEqual([1, 2, 1, 2, 1, 2, 0]);
  });

  test('touches only the elements that a mask chooses', async () => {
    const text = `
define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %bits = trunc i32 %id to i4
  %mask = bitcast i4 %bits to <4 x i1>
  %row = getelementptr [16 x i16], ptr addrspace(1) %out, i32 %id
  %a = call <4 x i16> @llvm.masked.load.v4i16.p1(ptr addrspace(1) %in, i32 2, <4 x i1> %mask, <4 x i16> splat (i16 1))
  store <4 x i16> %a, ptr addrspace(1) %row
  %from = getelementptr i16, ptr addrspace(1) %in, <4 x i32> <i32 2, i32 0, i32 1, i32 9999>
  %b = call <4 x i16> @llvm.masked.gather(<4 x ptr addrspace(1)> align 2 %from, <4 x i1> %mask, <4 x i16> splat (i16 2))
  %to = getelementptr i16, ptr addrspace(1) %row, <4 x i32> <i32 7, i32 6, i32 5, i32 4>
  call void @llvm.masked.scatter(<4 x i16> %b, <4 x ptr addrspace(1)> %to, i32 2, <4 x i1> <i1 1, i1 1, i1 0, i1 1>)
  %c = call <4 x i16> @llvm.masked.expandload(ptr addrspace(1) %in, <4 x i1> %mask, <4 x i16> splat (i16 3))
  %third = getelementptr i16, ptr addrspace(1) %row, i32 8
  call void @llvm.masked.store(<4 x i16> %c, ptr addrspace(1) align 8 %third, <4 x i1> %mask)
  %fourth = getelementptr i16, ptr addrspace(1) %row, i32 12
  call void @llvm.masked.compressstore(<4 x i16> %a, ptr addrspace(1) %fourth, <4 x i1> %mask)
  ret void
}`;
    // No lane chooses the last element, which lies outside the input.
    const [input, output] = [Uint16Array.of(10, 20, 30), new Uint16Array(16 * LANES)];
    await runIr(text, gpu, [input, output], { groupSize: [LANES] });
    const wanted = range(LANES).flatMap((lane) => {
      const chosen = range(4).filter((i) => (lane >> i) & 1);
      const pick = (value, otherwise) => range(4).map((i) => (chosen.includes(i) ? value(i) : otherwise));
      return [
        ...pick((i) => input[i], 1),
        ...pick((i) => input[(i + 2) % 3], 2)
          .with(2, 0)
          .reverse(),
        ...pick((i) => input[chosen.indexOf(i)], 0),
        ...range(4).map((i) => input[chosen[i]] ?? 0),
      ];
    });
    expect([...output]).toEqual(wanted);
  });
});

test('a slot that is only filled and copied stays in registers', () => {
  const text = `
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %slot = alloca [20 x i16], align 4, addrspace(5)
  call void @llvm.memset.p5.i64(ptr addrspace(5) align 4 %slot, i8 7, i64 40, i1 false)
  %inner = getelementptr i16, ptr addrspace(5) %slot, i32 1
  call void @llvm.memcpy.p5.p1.i64(ptr addrspace(5) align 2 %inner, ptr addrspace(1) align 2 %p, i64 12, i1 false)
  call void @llvm.memcpy.p1.p5.i64(ptr addrspace(1) align 4 %p, ptr addrspace(5) align 4 %slot, i64 40, i1 false)
  ret void
}`;
  const code = instructionsOf(text, 'gfx942');
  expect(code.filter((line) => line.startsWith('scratch_'))).toEqual([]);
  expect(code.filter((line) => line.startsWith('global_store'))).toHaveLength(3);
});
