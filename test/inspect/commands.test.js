import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { run as bundler } from '../../src/cli/commands/clang-offload-bundler.js';
import { run as extract } from '../../src/cli/commands/extract.js';
import { run as info } from '../../src/cli/commands/info.js';
import { openCodeObject } from '../../src/cli/io/open-input.js';
import { archiveMembers, writeArchive } from '../../src/elf/archive.js';
import { ElfFile } from '../../src/elf/file.js';
import { BITCODE, bundle, codeObject, compressed, deviceId, HOST_ID, hostObject, inRow, SPIRV } from './samples.js';

let folder;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'wavesmith-'));
});
afterEach(() => rmSync(folder, { recursive: true }));

const path = (name) => join(folder, name);
const read = (name) => new Uint8Array(readFileSync(path(name)));
function file(name, bytes) {
  writeFileSync(path(name), bytes);
  return path(name);
}

async function call(command, ...args) {
  const result = { stdout: '', stderr: '' };
  for (const stream of Object.keys(result)) {
    vi.spyOn(process[stream], 'write').mockImplementation((chunk) => {
      result[stream] += Buffer.from(chunk).toString().replaceAll(`${folder}/`, '');
      return true;
    });
  }
  const status = await command(args).finally(() => vi.restoreAllMocks());
  process.exitCode = undefined;
  return { ...result, status };
}

const KERNELS = [
  { name: '_Z4fillPf' },
  { name: 'gemm', vgprs: 128, lds: 4096, scratch: 32 },
  { name: 'gemm_small', vgprs: 40 },
];
const [vega, navi] = [codeObject('gfx900', KERNELS), codeObject('gfx1030')];
const library = () =>
  file('lib.so', hostObject({ '.hip_fatbin': bundle({ gfx900: vega, gfx1030: navi, gfx942: BITCODE }) }));

test('info lists SPIR-V, and extract writes it', async () => {
  const input = file('k.hipfb', bundle({ amdgcnspirv: SPIRV, gfx1030: navi }));
  expect((await call(info, input)).stdout).toMatch(/^k\.hipfb at offset \d+: SPIR-V for amdgcnspirv, 8 bytes$/m);
  expect(JSON.parse((await call(info, input, '--json')).stdout).spirv).toMatchObject([{ member: 1, sizeBytes: 8 }]);
  await call(extract, input, '--out-dir', path('out'));
  expect(read('out/k.hipfb.1.amdgcnspirv.spv')).toEqual(SPIRV);
});

test.each([compressed, (bytes) => bytes])('the bundler reads every bundle of a row (%#)', async (pack) => {
  const bundles = [bundle({ gfx900: vega }), bundle({ gfx1030: navi }), bundle({ gfx1030: vega })];
  const row = await Promise.all(bundles.map((bytes) => pack(bytes)));
  const flags = (count) => ['--type=o', `--input=${file('row', inRow(row.slice(0, count), 4096))}`];
  const { stdout } = await call(bundler, ...flags(3), '--list');
  expect(stdout.split('\n').sort()).toEqual(['', deviceId('gfx1030'), deviceId('gfx900'), HOST_ID]);
  const unbundling = ['--unbundle', '--targets=hip-amdgpu10.30-amd-amdhsa--gfx1030', `--output=${path('out')}`];
  expect(await call(bundler, ...flags(2), ...unbundling)).toMatchObject({ status: 0, stderr: '' });
  expect((await call(bundler, ...flags(3), ...unbundling)).stderr).toContain('several bundles have the same target');
  expect(read('out')).toEqual(navi);
});

describe('info', () => {
  test('the table', async () => {
    const { stdout, status } = await call(info, library(), '--sort', 'occupancy');
    expect(status).toBe(0);
    expect(stdout.replace(/offset \d+/, 'offset N').split('\n')).toEqual([
      'GPU      VGPRs  AGPRs  SGPRs    LDS  Scratch  Spills  Wave  Code  Occupancy    Kernel',
      'gfx900     128      0     12  4,096       32       0    64     8   2/10 VGPRs  gemm',
      'gfx900      40      0     12      0        0       0    64     8   6/10 VGPRs  gemm_small',
      'gfx900       4      0     12      0        0       0    64     8  10/10        fill(float*)',
      'gfx1030      4      0     12      0        0       0    32     8  16/16        k',
      '',
      'lib.so at offset N: LLVM bitcode for gfx942, 8 bytes',
      '4 kernels in 2 code objects for 2 GPUs',
      '',
    ]);
  });

  test('filters, in JSON', async () => {
    const { stdout } = await call(info, library(), '--json', '--gpu', 'gfx900,gfx1030', '-k', 'fill(float');
    expect(JSON.parse(stdout)).toMatchObject({
      codeObjects: [{ member: 0, kernels: [{ name: '_Z4fillPf' }] }],
      errors: [],
    });
  });

  test('one kernel in full, though its name starts another', async () => {
    const { stdout } = await call(info, library(), '--full', '-k', 'gemm');
    expect(stdout).toContain('2 of 10 waves per SIMD, limited by VGPRs');
    expect(stdout).toMatch(/0 +8 +global_buffer +out +global const/);
    expect(stdout).not.toContain('gemm_small');
  });

  test('a large library is summed up unless its kernels are asked for', async () => {
    const large = file('large', inRow(Array(334).fill(bundle({ gfx900: vega }))));
    expect((await call(info, large)).stdout.split('\n')[1]).toMatch(
      /^gfx900 +334 +1,002 +8.0 kB +128 +4,096 +334 +0 +334$/,
    );
    expect((await call(info, large, '--all')).stdout.match(/gemm_small/g)).toHaveLength(334);
  });

  test('a damaged member is reported, and the others are listed', async () => {
    const damaged = file('bad', bundle({ gfx900: vega.subarray(0, 200), gfx1030: navi }));
    const { stdout, stderr, status } = await call(info, damaged, '--json');
    expect(status).toBe(1);
    expect(stderr).toMatch(/^info: error: bad at offset \d+: the section header table .* runs past the end/);
    expect(JSON.parse(stdout).codeObjects.map(({ target }) => target)).toEqual(['gfx1030']);
  });

  test('names stay text in a terminal and in a spreadsheet', async () => {
    const bytes = Buffer.from(codeObject('gfx900', [{ name: 'ABCDEFG' }]))
      .toString('latin1')
      .replaceAll('ABCDEFG', '=1,"\x1b[m');
    const hostile = file('k', Buffer.from(bytes, 'latin1'));
    expect((await call(info, hostile, '--csv')).stdout).toContain(',"\'=1,""\ufffd[m",');
    for (const flag of ['--all', '--full', '--json'])
      expect((await call(info, hostile, flag)).stdout).not.toContain('\x1b');
  });

  test('--diff fails on the regressions that are asked for', async () => {
    const [before, after] = [4, 8].map((vgprs) => file(`v${vgprs}`, codeObject('gfx900', [{ name: 'k', vgprs }])));
    expect(await call(info, '--diff', before, after)).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/worse +gfx900 +4 -> 8/),
    });
    expect(await call(info, '--diff', after, before)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('1 better'),
    });
    expect((await call(info, '--diff', before, after, '--fail-on', 'occupancy')).status).toBe(0);
    expect((await call(info, '--diff', before, before)).stdout).toBe('No change in 1 kernel\n');
  });

  test.each([
    [['--gpu', 'gfx803'], 1, 'members 0 to 2 are for gfx900, gfx1030, gfx942'],
    [['-k', 'conv'], 1, "no kernel has 'conv' in its name"],
    [['--sort', 'speed'], 2, '--sort takes name, gpu'],
    [['--member', 'x', '--json'], 2, '--member takes a number'],
    [['--json', '--csv'], 2, 'do not go together'],
    [['--diff'], 2, 'takes two files'],
  ])('%j', async (args, status, message) => {
    expect(await call(info, library(), ...args)).toEqual({
      status,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });
});

describe('extract', () => {
  test('writes the chosen members', async () => {
    const { stdout } = await call(extract, library(), '--out-dir', path('out'), '--member', '1,2');
    expect(stdout).toBe('out/lib.so.1.gfx1030.hsaco\nout/lib.so.2.gfx942.bc\n');
    expect(read('out/lib.so.1.gfx1030.hsaco')).toEqual(navi);
  });

  test('a name from the file stays in the folder', async () => {
    await call(extract, file('b', bundle({ 'gfx9/../../x\x1b': BITCODE })), '--out-dir', path('out'));
    expect(readdirSync(path('out'))).toEqual(['b.0.gfx9_______x_.bc']);
  });
});

test('a command that needs one code object says how to choose it', async () => {
  await expect(openCodeObject(library(), {})).rejects.toThrow('choose with --gpu among gfx900, gfx1030');
  expect((await openCodeObject(library(), { gpu: ['gfx1030'] })).bytes).toEqual(navi);
});

describe('clang-offload-bundler', () => {
  const TARGETS = `--targets=${HOST_ID},${deviceId('gfx900')}`;
  const pack = (host, ...flags) =>
    call(bundler, TARGETS, `--inputs=${file('host', host)},${file('device', vega)}`, `--output=${path('b')}`, ...flags);
  const unpack = (...flags) => call(bundler, '--unbundle', `--input=${path('b')}`, ...flags);
  const outputs = () => `--outputs=${path('1')},${path('2')}`;

  test.each([['--type=o'], ['--type=o', '--compress'], ['--type=bc', '--bundle-align=4096'], ['--type=s']])(
    'round trip %#, with %s',
    async (type, ...flags) => {
      await pack('text\n', type, ...flags);
      expect((await call(bundler, type, '--list', `--input=${path('b')}`)).stdout.split('\n').sort()).toEqual([
        '',
        deviceId('gfx900'),
        HOST_ID,
      ]);
      await unpack(type, TARGETS, outputs());
      expect([readFileSync(path('1'), 'utf8'), read('2')]).toEqual(['text\n', vega]);
    },
  );

  test('a host object carries the entries as sections, and gets rid of them again', async () => {
    const names = (bytes) => new ElfFile('', bytes).sections.map(({ name }) => name);
    await pack(hostObject(), '--type=o');
    expect(names(read('b'))).toContain(`__CLANG_OFFLOAD_BUNDLE__${deviceId('gfx900')}`);
    await unpack('--type=o', TARGETS, outputs());
    expect([names(read('1')), read('2')]).toEqual([names(hostObject()), vega]);
  });

  test('an archive of bundles gives an archive of device code', async () => {
    file('b', writeArchive([{ name: 'k.o', bytes: bundle({ gfx900: vega, gfx1030: navi }) }]));
    await unpack('--type=a', `--targets=${deviceId('gfx1030')}`, `--output=${path('1')}`);
    expect([...archiveMembers('', read('1'))].map(({ bytes }) => bytes)).toEqual([navi]);
  });

  test('code that sets no feature serves a target that does, and a missing one is an error', async () => {
    await pack('', '--type=o');
    const wanted = `--targets=hip-amdgcn-amd-amdhsa--gfx900:xnack+,${deviceId('gfx803')}`;
    expect(await unpack('--type=o', wanted, outputs())).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`Can't find bundles for ${deviceId('gfx803')}`),
    });
    await unpack('--type=o', wanted, outputs(), '--allow-missing-bundles');
    expect([read('1'), read('2').length]).toEqual([vega, 0]);
  });
});
