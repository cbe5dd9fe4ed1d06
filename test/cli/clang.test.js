import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FileType } from '../../src/elf/constants.js';
import { targetOfCodeObject } from '../../src/object/code-object.js';
import { MAIN, Workspace } from './workspace.js';

const OK = { status: 0, stdout: '', stderr: '' };
const ASSEMBLER = 'clang -x assembler -target amdgcn-amd-amdhsa';

test('takes the call of MIOpen: standard input to a code object', () => {
  const space = new Workspace({ 'inc/a.inc': '.byte X, Y' });
  const line = 'clang -x assembler -target amdgcn--amdhsa -mno-xnack -mcpu=gfx906 -Wa,-defsym,X=1 -Wa,-defsym,Y=0x2';
  expect(space.run(`${line} -Iinc - -o k`, { input: '.include "a.inc"' })).toMatchObject(OK);
  expect(space.elf('k').header.type).toBe(FileType.Dyn);
  expect(targetOfCodeObject(space.elf('k'))).toMatchObject({ processor: { name: 'gfx906' }, xnack: 'off' });
  expect(space.section('k', '.text')).toEqual([1, 2]);
});

test('takes the calls of Tensile: objects, then a link with a build ID', () => {
  const space = new Workspace({ 'a.s': '.long 1', 'b.s': '.long 2', list: 'a.o b.o' });
  expect(space.run(`${ASSEMBLER} -mcode-object-version=4 -mcpu=gfx942 -mwavefrontsize64 -c a.s b.s`)).toMatchObject(OK);
  expect(space.run('clang -target amdgcn-amdhsa -Xlinker --build-id=sha1 -o k.co @list')).toMatchObject(OK);
  expect(space.section('k.co', '.text')).toEqual([1, 0, 0, 0, 2, 0, 0, 0]);
  expect(space.section('k.co', '.note.gnu.build-id')).toHaveLength(16 + 20);
  expect(targetOfCodeObject(space.elf('k.co')).codeObjectVersion).toBe(4);
});

test.each([
  ['-mwavefrontsize64', 0],
  ['-mwavefrontsize64 -mno-wavefrontsize64', 1],
  ['-Xclangas -target-feature -Xclangas +wavefrontsize64', 0],
])('a probe of a wave64 instruction with %s exits with %i', (flags, status) => {
  const result = new Workspace().run(`${ASSEMBLER} -mcpu=gfx1030 ${flags} -`, { input: 'v_cmp_eq_u32 vcc, v0, v1' });
  expect([result.status, result.stderr === '']).toEqual([status, status === 0]);
});

test('flags that cannot change the result, as hipBLASLt and the ROCm runtime give them, change nothing', () => {
  const space = new Workspace({ 'k.s': 's_endpgm' });
  const idle = ['', ...'-fPIC -O3 -W -Wall -Werror=x -fuse-ld=lld -nogpulib --rocm-path=/x -DX -w'.split(' ')];
  expect(space.run('clang -mcpu=gfx900 k.s -o plain')).toMatchObject(OK);
  expect(space.run(['clang', '-mcpu=gfx900', ...idle, '-I', '', 'k.s', '-o', '-O2'])).toMatchObject(OK);
  expect(space.bytes('-O2')).toEqual(space.bytes('plain'));
  expect(space.run('clang -mcpu=gfx900 -v -DX -c k.s').stderr).toMatch(
    /^Wavesmith .*warning: the macro 'X' is unused/s,
  );
});

test.each(['clang', 'clang-offload-bundler'])('%s gives a version that Tensile can read', (name) => {
  expect(/version\s+([\d.]+)/i.exec(new Workspace().run(`${name} --version`).stdout)[1]).toBe('22.1.8');
});

test('answers to the names of clang, and says in its version what MIOpen looks for', () => {
  const space = new Workspace();
  symlinkSync(MAIN, space.path('amdclang++'));
  expect(space.spawn(process.execPath, ['amdclang++', '--version']).stdout).toMatch(/^.*clang.*\nTarget: amdgcn/);
});

test('writes debug information and a dependency file', () => {
  const space = new Workspace({ 'k.s': '.include "k.inc"\ns_endpgm', 'k.inc': '' });
  expect(space.run('clang -mcpu=gfx900 -gdwarf-3 -MD -c k.s')).toMatchObject(OK);
  expect(space.section('k.o', '.debug_line')[4]).toBe(3);
  expect(space.text('k.d')).toBe('k.o: \\\n  k.s \\\n  k.inc\nk.inc:\n');
});

test.each([
  ['k.s -fsanitize=address', "unknown argument '-fsanitize=address'"],
  ['k.s -fuse-ld=gold', 'only lld'],
  ['k.s -Wa,-frob', "unknown argument '-frob'"],
  ['k.s -Wa,other.s', "unsupported assembler argument 'other.s'"],
  ['k.s -Wl,--frob', "unknown argument '--frob'"],
  ['-x hip k.s', "language 'hip'"],
  ['k.S', 'C preprocessor'],
  ['-', 'needs -x assembler'],
  ['-c k.s k.s -o k.o', 'multiple output files'],
  ['k.s', 'undefined symbol: nowhere'],
])('refuses %s', (flags, message) => {
  const space = new Workspace({ 'k.s': '.data\n.quad nowhere' });
  const { status, stderr } = space.run(`clang -mcpu=gfx900 ${flags}`);
  expect([status, stderr, space.list()]).toEqual([1, expect.stringContaining(message), ['k.s']]);
});
