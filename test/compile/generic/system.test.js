import { describe, expect, test } from 'vitest';
import { run } from '../../../dist/index.js';
import { codeObjectOf, instructionsOf, runIr } from '../harness.js';

const kernel = (body) => `
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  ${body}
  ret void
}`;

const TRAP = kernel(`
  call void @llvm.debugtrap()
  %fails = icmp eq i32 %id, %n
  br i1 %fails, label %fail, label %pass
fail:
  call void @llvm.trap()
  unreachable
pass:`);

describe.each(['gfx700', 'gfx803', 'gfx942', 'gfx1030', 'gfx1100', 'gfx1201', 'gfx1250'])('on %s', (gpu) => {
  test('traps only where a lane gets to the trap', async () => {
    const code = codeObjectOf(TRAP, gpu);
    const rulesFor = async (lane) => {
      const { findings } = await run(code, { groups: [1], groupSize: [64], args: [null, Int32Array.of(lane)] });
      return findings.map(({ rule }) => rule);
    };
    expect([await rulesFor(64), await rulesFor(5)]).toEqual([[], ['trap']]);
  });

  test('reads clocks and registers', async () => {
    const text = kernel(`
  %first = call i64 @llvm.readcyclecounter()
  %steady = call i64 @llvm.readsteadycounter()
  %lanes = call i32 @llvm.read_register.i32(metadata !{!"exec_lo"})
  store i32 %lanes, ptr addrspace(1) %out
  br label %loop
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %next = add i32 %i, 1
  call void @llvm.debugtrap()
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  %second = call i64 @llvm.readcyclecounter()
  %hasPassed = icmp ugt i64 %second, %first
  %word = zext i1 %hasPassed to i32
  %p = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %word, ptr addrspace(1) %p`);
    const output = new Uint32Array(2);
    await runIr(text, gpu, [output, Int32Array.of(10)], { groupSize: [5] });
    expect([...output]).toEqual([31, 1]);
  });

  test('rounds constrained operations in the mode that is set at their place', async () => {
    const sum = (mode) => `
  call void @llvm.set.rounding(i32 ${mode})
  %sum${mode} = call float @llvm.experimental.constrained.fadd.f32(float 1.0, float 0x3E10000000000000,
    metadata !"round.dynamic", metadata !"fpexcept.strict")`;
    const text = kernel(`${sum(2)}${sum(1)}
  %excess = fsub float %sum2, %sum1
  store float %excess, ptr addrspace(1) %out`);
    const output = new Float32Array(1);
    await runIr(text, gpu, [output, Int32Array.of(0)], { groupSize: [1] });
    expect(output[0]).toBe(2 ** -23);
  });

  test('sets and gets the rounding mode', async () => {
    const modes = [0, 1, 2, 3, 8, 13, 19];
    const text = kernel(
      modes
        .map(
          (mode, i) => `
  call void @llvm.set.rounding(i32 ${mode})
  %mode${i} = call i32 @llvm.get.rounding()
  %bits${i} = call i32 @llvm.get.fpmode.i32()
  %pair${i} = insertelement <2 x i32> poison, i32 %mode${i}, i32 0
  %both${i} = insertelement <2 x i32> %pair${i}, i32 %bits${i}, i32 1
  %p${i} = getelementptr <2 x i32>, ptr addrspace(1) %out, i32 ${i}
  store <2 x i32> %both${i}, ptr addrspace(1) %p${i}`,
        )
        .join(''),
    );
    const output = new Uint32Array(2 * modes.length);
    await runIr(text, gpu, [output, Int32Array.of(0)]);
    expect(modes.map((_, i) => output[2 * i])).toEqual(modes);
    expect(modes.map((_, i) => output[2 * i + 1] & 15)).toEqual([15, 0, 5, 10, 4, 13, 11]);
  });
});

test('gives the trap handler the queue where it needs it, and ends the wave where there is none', () => {
  const before = (text, gpu) => {
    const code = instructionsOf(text, gpu);
    return code.slice(0, code.indexOf('s_trap 2')).join('\n');
  };
  expect(before(TRAP, 'gfx803')).toMatch(/s_load_dwordx2 s\[\d+:\d+\], s\[\d+:\d+\], 0xd8/);
  expect(before(TRAP, 'gfx900')).not.toContain('0xd8');
  expect(instructionsOf(TRAP, 'gfx1100')).toContain('s_sethalt 5');
  const code = instructionsOf(`target triple = "amdgcn-mesa-mesa3d"${TRAP}`, 'gfx900');
  expect(code.filter((line) => /s_trap|s_endpgm/.test(line))).toEqual(['s_endpgm', 's_endpgm']);
});

test('restores the floating-point environment', () => {
  const text = kernel(`
  %old = call i64 @llvm.get.fpenv.i64()
  call void @llvm.set.rounding(i32 %id)
  call void @llvm.set.fpenv.i64(i64 %old)`);
  const fields = instructionsOf(text, 'gfx900').flatMap(
    (line) => /^s_(.et)reg.*HW_REG_(\w+, 0, \d+)/.exec(line)?.slice(1).join(' ') ?? [],
  );
  expect(fields).toEqual([
    'get MODE, 0, 23',
    'get TRAPSTS, 0, 5',
    'set MODE, 0, 4',
    'set MODE, 0, 23',
    'set TRAPSTS, 0, 5',
  ]);
});
