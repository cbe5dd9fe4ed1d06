import { describe, expect, it } from 'vitest';
import { check, inspect, link, run } from '../../../dist/index.js';
import { codeObjectOf, instructionsOf, objectOf, range, runIr } from '../harness.js';
import { CASES, faultOf, modulesOf } from './cases.js';

const linked = (gpu, ...texts) =>
  link(texts.map((text, i) => ({ name: `${i}.o`, contents: objectOf(text, gpu) }))).bytes;

async function faultsOf(codeObject) {
  const faults = [];
  for (const each of CASES) faults.push(await faultOf(run, codeObject, each));
  return faults.filter(Boolean);
}

/** `body` leaves `%r`. Gives its value in each lane. */
async function resultsOf(gpu, body, rest, launch) {
  const out = new Int32Array(64);
  const text = `
    define amdgpu_kernel void @k(ptr addrspace(1) %out) {
    entry:
      %lane = call i32 @llvm.amdgcn.workitem.id.x()
      ${body}
      %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
      store i32 %r, ptr addrspace(1) %at
      ret void
    }
    ${rest}`;
  await runIr(text, gpu, [out], launch);
  return [...out];
}

describe('calls', () => {
  const { near, far, whole } = modulesOf(CASES);

  it('work between objects', async () => {
    const codeObject = linked('gfx700', near, far);
    expect(check(codeObject, { strict: true }).findings.filter(({ severity }) => severity === 'error')).toEqual([]);
    expect(await faultsOf(codeObject)).toEqual([]);
  });

  it('work within one module', async () => expect(await faultsOf(codeObjectOf(whole, 'gfx1201'))).toEqual([]));

  it('become a loop where they must be tail calls', async () => {
    const counting = (name, other, step) => `
      define internal i32 @${name}(i32 %n, i32 %sum) noinline {
        %isLast = icmp eq i32 %n, 0
        br i1 %isLast, label %last, label %more
      more:
        %less = sub i32 %n, 1
        %next = add i32 %sum, ${step}
        %r = musttail call i32 @${other}(i32 %less, i32 %next)
        ret i32 %r
      last:
        ret i32 %sum
      }`;
    const body = '%n = mul i32 %lane, 50\n%r = call i32 @even(i32 %n, i32 0)';
    const results = await resultsOf('gfx900', body, counting('even', 'odd', 1) + counting('odd', 'even', 2), {
      stackSize: 0,
    });
    expect(results).toEqual(range(64).map((lane) => 75 * lane));
  });

  it.each(['', 'noinline'])('read variable arguments with va_arg %s', async (attribute) => {
    const sum = `
      define internal i32 @sum(i32 %first, ...) ${attribute} {
        %list = alloca ptr
        call void @llvm.va_start(ptr %list)
        %a = va_arg ptr %list, i8
        %b = va_arg ptr %list, double
        %x = zext i8 %a to i32
        %y = fptosi double %b to i32
        %xy = mul i32 %x, %y
        %r = add i32 %first, %xy
        ret i32 %r
      }`;
    const body = '%r = call i32 (i32, ...) @sum(i32 %lane, i8 3, double 500.0)';
    expect(await resultsOf('gfx942', body, sum)).toEqual(range(64).map((lane) => lane + 1500));
  });

  it('trap at LDS for which the calling kernel has no room', async () => {
    const callee = `@lds = addrspace(3) global i32 poison
      define void @f() { store i32 1, ptr addrspace(3) @lds  ret void }`;
    const caller = 'declare void @f()\ndefine amdgpu_kernel void @k() { call void @f()  ret void }';
    const { findings } = await run(linked('gfx900', caller, callee), { groups: [1], groupSize: [1], args: [] });
    expect(findings.map(({ rule }) => rule)).toEqual(['trap']);
  });

  it.each([
    ['define amdgpu_gfx void @f() { ret void }', 'the calling convention amdgpu_gfx is not supported'],
    [
      'declare amdgpu_gfx void @g()\ndefine void @f() { call amdgpu_gfx void @g()  ret void }',
      'amdgpu_gfx is not supported',
    ],
    ['define void @f(ptr %p) { call void @llvm.va_start(ptr %p)  ret void }', 'can call va_start'],
    [
      `define internal void @g() noinline "target-features"="+wavefrontsize64" { ret void }
       define amdgpu_kernel void @k() { call void @g()  ret void }`,
      '@g is for wave64, so wave32 code cannot call it',
    ],
  ])('are refused in %s', (text, message) => expect(() => instructionsOf(text, 'gfx1100')).toThrow(message));
});

describe('the stack', () => {
  // Lanes leave the loop in different turns, the later ones with smaller objects. Then a callee fills its own frame.
  const body = `
      br label %loop
    loop:
      %turn = phi i32 [ 0, %entry ], [ %next, %again ]
      %saved = call ptr addrspace(5) @llvm.stacksave.p5()
      %count = sub i32 200, %turn
      %list = alloca i32, i32 %count, addrspace(5)
      %index = sub i32 %count, 1
      %end = getelementptr i32, ptr addrspace(5) %list, i32 %index
      store volatile i32 %turn, ptr addrspace(5) %end
      %isLast = icmp eq i32 %turn, %lane
      br i1 %isLast, label %done, label %again
    again:
      call void @llvm.stackrestore.p5(ptr addrspace(5) %saved)
      %next = add i32 %turn, 1
      br label %loop
    done:
      %own = alloca i8, i32 %lane, addrspace(5)
      call void @scribble()
      %r = load volatile i32, ptr addrspace(5) %end`;
  const scribble = `
    define internal void @scribble() noinline {
      %frame = alloca [300 x i8], align 4, addrspace(5)
      call void @llvm.memset.p5.i32(ptr addrspace(5) align 4 %frame, i8 -1, i32 300, i1 true)
      ret void
    }`;

  it.each(['gfx803', 'gfx1100'])("keeps each lane's dynamic objects, and frees them, on %s", async (gpu) => {
    expect(await resultsOf(gpu, body, scribble, { stackSize: 1024 })).toEqual(range(64));
  });

  it('stays fixed for an alloca that is in no loop', () => {
    const text = `define amdgpu_kernel void @k() {
        br label %later
      later:
        %p = alloca i32, i32 3, addrspace(5)
        store volatile i32 1, ptr addrspace(5) %p
        ret void
      }`;
    expect(inspect(codeObjectOf(text, 'gfx900')).kernels[0]).toMatchObject({ scratchBytes: 12, dynamicStack: false });
  });
});
