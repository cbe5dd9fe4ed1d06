import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { bytesSource } from '../../src/core/bytes/byte-source.js';
import { assemble, build, check, inspect, run } from '../../src/index.js';
import { writeBundle } from '../../src/object/containers/bundle.js';
import { Workspace } from './workspace.js';

const FILL = `define amdgpu_kernel void @fill(ptr addrspace(1) %out, i32 %value) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %place
  ret void
}
`;
/** `FILL`, as `llvm-as` writes it. */
const BITCODE = new Uint8Array(readFileSync(new URL('fill.bc', import.meta.url)));
const CALLER = `declare i32 @twice(i32)
define amdgpu_kernel void @caller(ptr addrspace(1) %out) {
  %result = call i32 @twice(i32 21)
  store i32 %result, ptr addrspace(1) %out
  ret void
}
`;
const TWICE = 'define linkonce_odr i32 @twice(i32 %x) {\n  %y = add i32 %x, %x\n  ret i32 %y\n}\n';
const BROKEN = 'define void @f() {\n  %x = add i32 %y, 1\n  ret void\n}\n';
const FILES = {
  'fill.ll': FILL,
  'caller.ll': CALLER,
  'twice.ll': TWICE,
  'broken.ll': BROKEN,
  'plain.s': '.kernel plain\n  s_endpgm\n.end_kernel\n',
};
const ONE_GROUP = '--groups 1 --group-size 4';

function workspace() {
  const space = new Workspace(FILES);
  const succeed = (args, options) => {
    const { status, stdout, stderr } = space.run(args, options);
    expect([status, stderr]).toEqual([0, '']);
    return stdout;
  };
  const kernels = (name) =>
    inspect(space.bytes(name))
      .kernels.map((kernel) => kernel.name)
      .sort();
  return { space, succeed, kernels };
}

describe('build', () => {
  test('links IR with sources and objects', () => {
    const { succeed, kernels } = workspace();
    succeed('build --mcpu gfx942 -c fill.ll');
    succeed('build --mcpu gfx942 caller.ll plain.s fill.o twice.ll -o all.hsaco');
    expect(kernels('all.hsaco')).toEqual(['caller', 'fill', 'plain']);
    expect(succeed(`run all.hsaco --kernel caller ${ONE_GROUP} i32[1]`)).toContain('[0]: 42');
  });

  test('-S writes the source of what -c writes', () => {
    const { space, succeed } = workspace();
    succeed('build --mcpu gfx1100 --mattr +wavefrontsize64 -S fill.ll');
    succeed('build -c fill.s -o text.o');
    succeed('build --mcpu gfx1100 --mattr +wavefrontsize64 -c fill.ll');
    for (const name of ['.text', '.rodata', '.note']) {
      expect(space.section('text.o', name)).toEqual(space.section('fill.o', name));
    }
  });

  test('a batch on two threads builds the sound files, and shows the line of an error', () => {
    const { space, kernels } = workspace();
    const { status, stderr } = space.run('build --mcpu gfx90a -j 2 fill.ll broken.ll plain.s --out-dir out');
    expect(status).toBe(1);
    expect(stderr).toMatch(/^broken\.ll:2:16: error: .*'%y'.*\n {2}%x = add i32 %y, 1\n {15}\^\n$/);
    expect(space.list('out').map((name) => kernels(`out/${name}`))).toEqual([['fill'], ['plain']]);
  });

  test('a list of GPUs gives a bundle that runs on each', () => {
    const { succeed } = workspace();
    succeed('build --mcpu gfx90a,gfx1201 fill.ll');
    for (const gpu of ['gfx90a', 'gfx1201']) {
      expect(succeed(`run fill.hsaco --gpu ${gpu} ${ONE_GROUP} i32[4] 7`)).toContain('7 7 7 7');
    }
  });

  test('assembly alone does not load the compiler', () => {
    const { space, succeed } = workspace();
    const options = { env: { ...process.env, XDG_CACHE_HOME: space.path('cache'), WAVESMITH_NO_CACHE: '' } };
    const cached = () => space.list('cache/wavesmith').map((name) => name.split('-')[0]);
    succeed('build --mcpu gfx942 plain.s', options);
    expect(cached()).toEqual(['build']);
    succeed('build --mcpu gfx942 fill.ll', options);
    expect(cached()).toEqual(['build', 'compile']);
  });

  test.each([
    ['build fill.ll', 1, 'fill.ll: error: the IR names no GPU'],
    ['build --mcpu gfx942 -E fill.ll', 1, 'fill.ll is LLVM IR, whose assembly -S writes'],
    ['build --mcpu gfx942 -S plain.s -o x.s', 1, '-S has nothing to do'],
    ['build --mcpu gfx942 -S -c fill.ll', 2, '-S writes no object'],
    ['build --mcpu gfx942,gfx90a -S fill.ll', 1, 'only for a build that links'],
    ['check --mcpu gfx942 broken.ll', 1, 'broken.ll:2:16: error'],
    [`run --mcpu gfx942 broken.ll ${ONE_GROUP}`, 1, 'broken.ll:2:16: error'],
    ['llc -mcpu=gfx942 broken.ll', 1, 'broken.ll:2:16: error'],
    ['llc -mcpu=gfx942 -denormal-fp-math=preserve-sign fill.ll', 1, 'unknown argument'],
    ['llc -mcpu=gfx942 -fp-contract=off fill.ll', 1, "unsupported value 'off' for -fp-contract"],
    ['llc -mcpu=gfx942 -mattr=+enable-flat-scratch fill.ll', 1, 'unsupported feature'],
    ['llc -mcpu=gfx942 fill.ll -o fill.ll', 1, 'is also an input'],
  ])('%s is refused, and writes nothing', (args, status, message) => {
    const { space } = workspace();
    const result = space.run(args);
    expect([result.status, result.stderr]).toEqual([status, expect.stringContaining(message)]);
    expect([space.list(), space.text('fill.ll')]).toEqual([Object.keys(FILES).sort(), FILL]);
  });
});

test('run and check take IR, and a finding has its line', () => {
  const { space, succeed } = workspace();
  expect(succeed('check --mcpu gfx1030 fill.ll caller.ll')).toBe('');
  const { status, stdout } = space.run(`run fill.ll --mcpu gfx1030 ${ONE_GROUP} i32[2] 7`);
  expect([status, stdout]).toEqual([1, expect.stringMatching(/^fill\.ll:4:\d+: error: .*out-of-bounds/)]);
});

describe('llc', () => {
  test('reads standard input, and names an output after its file', () => {
    const { space, succeed } = workspace();
    const text = succeed('llc -O2 -mcpu=gfx942 -verify-machineinstrs -mattr=-promote-alloca', { input: FILL });
    expect(text).toMatch(/\.amdhsa_kernel fill\n[\s\S]*; Occupancy: 8\n/);
    succeed('llc -mcpu=gfx942 fill.ll');
    succeed('llc -mcpu=gfx942 -filetype=obj fill.ll');
    expect([space.text('fill.s'), space.elf('fill.o').header.type]).toEqual([text, 1]);
  });

  test("-march and the version give way to the module's own", () => {
    const { succeed } = workspace();
    const flags = 'llc -march=amdgcn -mcpu=gfx900 --amdhsa-code-object-version=4';
    const own = 'target triple = "amdgcn-amd-amdhsa"\n';
    const version = '!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}\n';
    expect(succeed(flags, { input: FILL })).toContain('.AMDGPU.config');
    expect(succeed(flags, { input: own + FILL })).toContain('.amdhsa_code_object_version 4');
    expect(succeed(flags, { input: own + FILL + version })).toContain('.amdhsa_code_object_version 5');
  });
});

describe('the library', () => {
  const input = { name: 'fill.ll', contents: FILL };
  const options = { mcpu: 'gfx1100' };

  test('knows IR by its name, and bitcode by its magic', async () => {
    const out = new Int32Array(4);
    await run(input, { ...options, groups: [1], groupSize: [4], args: [out, Int32Array.of(7)] });
    expect([...out]).toEqual([7, 7, 7, 7]);
    expect(build(BITCODE, options).bytes).toEqual(build(input, options).bytes);
    expect(check(input, options)).toEqual({ findings: [], diagnostics: [] });
    expect(inspect(build(assemble(input, options).bytes).bytes).kernels[0].name).toBe('fill');
  });

  test('an error is in the module that has it', () => {
    const { bytes, diagnostics } = build([input, { name: 'broken.ll', contents: BROKEN }], options);
    const place = { file: 'broken.ll', line: 2, column: 16, text: '  %x = add i32 %y, 1' };
    expect([bytes, diagnostics]).toEqual([undefined, [expect.objectContaining({ severity: 'error', place })]]);
  });

  test("takes the GPU's bitcode from an offload bundle", () => {
    const entry = (gpu, bytes) => ({ id: `hip-amdgcn-amd-amdhsa--${gpu}`, contents: bytesSource(bytes) });
    const contents = writeBundle([entry('gfx90a', Uint8Array.of(0x42, 0x43, 0xc0, 0xde)), entry('gfx942', BITCODE)]);
    expect(inspect(build({ name: 'k.bc', contents }, { mcpu: 'gfx942' }).bytes).kernels).toHaveLength(1);
    expect(build({ name: 'k.bc', contents }, options).diagnostics[0].message).toBe(
      'k.bc: the bundle has bitcode for gfx90a, gfx942: choose one of them with --mcpu',
    );
  });
});
