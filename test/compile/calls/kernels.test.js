import { describe, expect, it } from 'vitest';
import { build, inspect, run } from '../../../dist/index.js';
import { assemblyOf, codeObjectOf, range, runIr } from '../harness.js';

const built = (contents, options) => build({ name: 'k.ll', contents }, { ...options, check: true });

describe('inreg arguments of a kernel', () => {
  const text = `
    define amdgpu_kernel void @k(ptr addrspace(1) inreg %out, i8 inreg %a, i16 inreg %b, <2 x i32> inreg %c,
        <8 x i32> inreg %d, i32 inreg %e, i32 inreg "amdgpu-hidden-argument" %groups) {
      %wideA = zext i8 %a to i32
      %wideB = sext i16 %b to i32
      %c1 = extractelement <2 x i32> %c, i32 1
      %d7 = extractelement <8 x i32> %d, i32 7
      ${['%wideA', '%wideB', '%c1', '%d7', '%e', '%groups']
        .map(
          (value, i) =>
            `%at${i} = getelementptr i32, ptr addrspace(1) %out, i32 ${i}\nstore i32 ${value}, ptr addrspace(1) %at${i}`,
        )
        .join('\n')}
      ret void
    }`;

  it.each([
    ['gfx90a', 6],
    ['gfx942', 6],
    ['gfx1100', 0],
    ['gfx1250', 17],
  ])('on %s fill %i SGPRs', async (gpu, words) => {
    const out = new Int32Array(6);
    const values = [
      Uint8Array.of(200),
      Int16Array.of(-5),
      Int32Array.of(1, 2),
      Int32Array.from(range(8)),
      Int32Array.of(9),
    ];
    await runIr(text, gpu, [out, ...values], { groups: [3] });
    expect([...out]).toEqual([200, -5, 2, 7, 9, 3]);
    expect(Number(assemblyOf(text, gpu).match(/preload_length (\d+)/)?.[1] ?? 0)).toBe(words);
  });
});

describe('a kernel with a stack, a call, LDS and initialised globals', () => {
  const text = `
    @numbers = internal addrspace(1) global [3 x i32] [i32 10, i32 20, i32 30]
    @second = internal addrspace(1) global ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @numbers, i32 1)
    @lds = internal addrspace(3) global [64 x i32] poison
    define internal i32 @mirror(i32 %x) noinline {
      %lane = call i32 @llvm.amdgcn.workitem.id.x()
      %other = xor i32 %lane, 63
      %own = getelementptr i32, ptr addrspace(3) @lds, i32 %lane
      %theirs = getelementptr i32, ptr addrspace(3) @lds, i32 %other
      store i32 %x, ptr addrspace(3) %own
      fence syncscope("workgroup") release
      call void @llvm.amdgcn.s.barrier()
      fence syncscope("workgroup") acquire
      %r = load i32, ptr addrspace(3) %theirs
      ret i32 %r
    }
    define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
      %slot = alloca i32, addrspace(5)
      %lane = call i32 @llvm.amdgcn.workitem.id.x()
      %pointer = load ptr addrspace(1), ptr addrspace(1) @second
      %number = load i32, ptr addrspace(1) %pointer
      store volatile i32 %number, ptr addrspace(5) %slot
      %mirrored = call i32 @mirror(i32 %lane)
      %kept = load volatile i32, ptr addrspace(5) %slot
      %product = mul i32 %mirrored, %n
      %r = add i32 %product, %kept
      %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
      store i32 %r, ptr addrspace(1) %at
      ret void
    }`;

  it.each([2, 3, 4, 5, 6])('runs as code object V%i', async (codeObjectVersion) => {
    const { bytes, diagnostics } = built(text, { mcpu: 'gfx803', codeObjectVersion });
    const out = new Int32Array(64);
    const { findings } = await run(bytes, { groups: [1], groupSize: [64], args: [out, Int32Array.of(2)], check: true });
    expect([...diagnostics, ...findings]).toEqual([]);
    expect([...out]).toEqual(range(64).map((lane) => 2 * (63 - lane) + 20));
  });

  it.each(['amdgcn-mesa-mesa3d', 'amdgcn-amd-amdpal'])('builds for %s', (triple) => {
    const { bytes, diagnostics } = built(text, { mcpu: 'gfx1030', triple });
    expect(diagnostics).toEqual([]);
    expect(inspect(bytes).kernels.find(({ name }) => name === 'k').scratchBytes).toBeGreaterThan(0);
  });
});

describe('the resources of a kernel', () => {
  const holding = (attributes) => `
    define amdgpu_kernel void @k(ptr addrspace(1) %p) ${attributes} {
      %lane = call i32 @llvm.amdgcn.workitem.id.x()
      %own = getelementptr <4 x i32>, ptr addrspace(1) %p, i32 %lane
      ${range(40)
        .map((i) => `%x${i} = load volatile <4 x i32>, ptr addrspace(1) %own`)
        .join('\n')}
      ${range(40)
        .map((i) => `store volatile <4 x i32> %x${i}, ptr addrspace(1) %own`)
        .join('\n')}
      ret void
    }`;

  it.each([
    ['', 64],
    ['"amdgpu-flat-work-group-size"="1,512"', 128],
    ['"amdgpu-flat-work-group-size"="1,64" "amdgpu-waves-per-eu"="8"', 32],
    ['"amdgpu-num-vgpr"="20"', 20],
  ])('with the attributes %s are at most %i VGPRs', (attributes, most) => {
    const [{ vgprs }] = inspect(codeObjectOf(holding(attributes), 'gfx900')).kernels;
    expect(vgprs).toBeLessThanOrEqual(most);
    expect(vgprs).toBeGreaterThan(most - 8);
  });

  it('cover a callee in another object, whatever bounds the kernel itself', () => {
    const text =
      'declare void @f()\ndefine amdgpu_kernel void @k() "amdgpu-num-vgpr"="40" { call void @f()  ret void }';
    expect(assemblyOf(text, 'gfx900')).toMatch(/next_free_vgpr 64/);
  });

  it.each([
    ['LDS', '@big = addrspace(3) global [65537 x i8] poison', 'store i8 1, ptr addrspace(3) @big'],
    ['scratch', '', '%big = alloca [200000 x i8], addrspace(5)\nstore volatile i8 1, ptr addrspace(5) %big'],
  ])('cannot have too much %s', (what, globals, body) => {
    const { diagnostics } = built(`${globals}\ndefine amdgpu_kernel void @k() {\n${body}\nret void\n}`, {
      mcpu: 'gfx900',
    });
    expect(diagnostics.map(({ message }) => message)).toEqual([expect.stringMatching(`does not fit.*${what}`)]);
  });
});
