import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { members } from '../../src/api/binaries/binaries.js';
import { bytesSource, readAll } from '../../src/core/bytes/byte-source.js';
import { InputError } from '../../src/core/errors.js';
import { byteStringBytes } from '../../src/core/text/text.js';
import { writeArchive } from '../../src/elf/archive.js';
import { ElfFile } from '../../src/elf/file.js';
import { KernelInspector } from '../../src/inspect/kernels/inspector.js';
import { writeBundle } from '../../src/object/containers/bundle.js';
import { decompressBundle } from '../../src/object/containers/compressed-bundle.js';
import { codec as zstd } from '../../src/object/containers/compression/zstd.js';
import { matchesGpu } from '../../src/object/containers/gpu-filter.js';
import {
  BITCODE,
  bundle,
  codeObject,
  coffObject,
  compressed,
  deviceId,
  hostObject,
  inRow,
  list,
  offloadBinary,
  SPIRV,
  search,
} from './samples.js';

const [vega, navi] = [codeObject('gfx900:xnack-'), codeObject('gfx1030')];
const both = bundle({ 'gfx900:xnack-': vega, gfx1030: navi });
const BOTH = ['code-object gfx900:xnack-', 'code-object gfx1030'];

function patched(bytes, offset, value) {
  const copy = bytes.slice();
  new DataView(copy.buffer).setUint32(offset, value, true);
  return copy;
}

describe('formats', () => {
  test('a code object is its own only member', async () => {
    expect(await search(navi)).toMatchObject([
      { kind: 'code-object', index: 0, name: 'f', target: 'gfx1030', layers: [] },
    ]);
  });

  test('a file of no known format is refused', async () => {
    await expect(search(byteStringBytes('s_endpgm'))).rejects.toThrow(/^f: not a code object/);
  });

  for (const method of ['zlib', 'zstd']) {
    test.each([1, 2, 3])(`${method} bundles of version %i, in a row with and without padding`, async (version) => {
      const one = await compressed(both, method, version);
      for (const alignment of [1, 4096])
        expect(await list(inRow([one, both, one], alignment))).toEqual([...BOTH, ...BOTH, ...BOTH]);
      expect(readAll((await search(one))[1].contents)).toEqual(navi);
    });
  }

  test("a stream from Node's zlib", async () => {
    const header = (await compressed(both, 'zlib', 1)).subarray(0, 20);
    expect(await list(inRow([header, deflateSync(both)], 1))).toEqual(BOTH);
  });

  test.each([1, 3])('zstd streams of several frames, some skippable, in bundles of version %i', async (version) => {
    const skippable = Uint8Array.of(0x5a, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 7, 7);
    const [first, second] = [await zstd.compress(both.subarray(0, 999)), await zstd.compress(both.subarray(999))];
    const header = (await compressed(both, 'zstd', version)).subarray(0, version === 1 ? 20 : 32);
    const whole = inRow([header, skippable, first, skippable, second, skippable], 1);
    const one = version === 1 ? whole : patched(whole, 8, whole.length);
    expect(await list(inRow([one, one], 1))).toEqual([...BOTH, ...BOTH]);
    expect(readAll((await search(one))[1].contents)).toEqual(navi);
  });

  test('SPIR-V comes last, and the library gives it on request', async () => {
    const entries = (contents) => [{ id: 'hip-spirv64-amd-amdhsa--amdgcnspirv', contents: bytesSource(contents) }];
    const row = inRow([await compressed(writeBundle(entries(SPIRV))), writeBundle(entries(BITCODE)), both]);
    expect(await list(row)).toEqual([...BOTH, 'spirv amdgcnspirv', 'bitcode amdgcnspirv']);
    const numbers = [];
    for (const options of [{}, { spirv: true }])
      for await (const { index } of members(row, options)) numbers.push(index);
    expect(numbers).toEqual([0, 1, 0, 1, 2, 3]);
  });

  test('bitcode under a triple with a subarchitecture', async () => {
    expect(await list(offloadBinary(BITCODE, 'amdgpu9.42-amd-amdhsa', 'gfx942'))).toEqual(['bitcode gfx942']);
  });

  test.each([false, true])('a COFF archive with a long member name (big object: %s)', async (isBig) => {
    const sections = { '.hip_fatbin': both, [`__CLANG_OFFLOAD_BUNDLE__${deviceId('gfx90a')}`]: BITCODE };
    const archive = Buffer.from(writeArchive([{ name: 'a_long_member_name.obj', bytes: coffObject(sections, isBig) }]));
    archive.write('.obj\0\0', archive.indexOf('.obj/\n'));
    expect(await list(archive)).toEqual([...BOTH, 'bitcode gfx90a']);
    expect((await search(archive))[0].name).toMatch(/^f\(a_long_member_name\.obj\) at offset \d+$/);
  });

  test('a zstd bundle larger than an array of numbers can be', async () => {
    const large = new Uint8Array(150e6).fill(7);
    const { bytes } = await decompressBundle(bytesSource(await compressed(large)));
    expect(Buffer.compare(bytes, large)).toBe(0);
  });

  test("offload binaries, without other makers' images", async () => {
    const images = [
      offloadBinary(BITCODE, 'amdgcn-amd-amdhsa', 'gfx942'),
      offloadBinary(BITCODE, 'nvptx64-nvidia-cuda', 'sm_80'),
      offloadBinary(navi, 'amdgcn-amd-amdhsa', 'gfx1030'),
    ];
    expect(await list(hostObject({ '.llvm.offloading': inRow(images, 8) }))).toEqual(['bitcode gfx942', BOTH[1]]);
  });

  test('a bundle that is sections of a host object', async () => {
    const host = hostObject({ [`__CLANG_OFFLOAD_BUNDLE__${deviceId('gfx90a')}`]: BITCODE });
    expect(await list(host)).toEqual(['bitcode gfx90a']);
  });

  test('a Windows library', async () => {
    const head = Buffer.alloc(128);
    head.write('MZ');
    head.writeUInt32LE(64, 0x3c);
    head.write('PE\0\0', 64);
    head.writeUInt16LE(1, 70);
    head.write('.hip_fat', 88);
    head.writeUInt32LE(both.length, 104);
    head.writeUInt32LE(128, 108);
    expect(await list(inRow([head, both]))).toEqual(BOTH);
  });

  test("the layers' ranges lead to the member", async () => {
    const host = hostObject({ '.hip_fatbin': inRow([both, both]) });
    const archive = writeArchive([
      { name: 'notes.txt', bytes: Uint8Array.of(65) },
      { name: 'k.o', bytes: host },
    ]);
    const { layers, name, index } = (await search(archive))[3];
    expect(layers.map(({ format }) => format)).toEqual(['archive', 'section', 'bundle']);
    expect(layers.reduce((bytes, { offset, size }) => bytes.subarray(offset, offset + size), archive)).toEqual(navi);
    expect([index, name]).toEqual([3, `f(k.o) at offset ${layers[1].offset + layers[2].offset}`]);
  });

  test('a member past 4 GiB is listed by reading little', async () => {
    const one = bundle({ gfx1030: navi });
    const entryAt = 32 + 24 + 30;
    const gap = 2 ** 32;
    const table = patched(one, entryAt + 4, 1);
    let bytesRead = 0;
    function read(offset, size) {
      bytesRead += size;
      return offset < gap ? table.subarray(offset, offset + size) : one.subarray(offset - gap, offset - gap + size);
    }
    expect(await list({ size: gap + one.length, read })).toEqual([BOTH[1]]);
    expect(bytesRead).toBeLessThan(20000);
  });
});

describe('damage', () => {
  test('an entry that runs past the end does not hide the others', async () => {
    const [first, ...rest] = await list(inRow([patched(both, 32 + 24 + 30 + 8, 2 ** 30), both]));
    expect(first).toMatch(
      /^f: the bundle's entry .*gfx900:xnack- \(1073741824 bytes at offset \d+\) runs past the end$/,
    );
    expect(rest).toEqual([BOTH[1], ...BOTH]);
  });

  test.each([
    ['zstd', 4, 9, 'has a header of the unknown version 9'],
    ['zstd', 8, 2 ** 31, 'claims to take 2147483648 bytes'],
    ['zstd', 16, 2 ** 31, 'over the limit of 1073741824 that --max-decompressed-size sets'],
    ['zstd', 16, 2 ** 29, 'does not hold the 536870912 bytes'],
    ['zstd', 16, 10, 'zstd stream is damaged'],
    ['zlib', 16, 2 ** 29, 'is too short to hold'],
    ['zlib', 16, 10, 'does not hold the 10 bytes'],
    ['zlib', 100, 0, 'zlib stream'],
  ])('%s with byte %i set to %i', async (method, offset, value, cause) => {
    const bad = patched(await compressed(both, method), offset, value);
    const found = await list(inRow([both, bad, both], 8192));
    expect(found).toEqual([...BOTH, expect.stringMatching(/^f at offset 8192: /), ...BOTH]);
    expect(found[2]).toContain(cause);
  });

  test('a host binary that was cut short still gives the bundles before the cut', async () => {
    const host = hostObject({ '.hip_fatbin': both });
    expect(await list(host.subarray(0, -10))).toEqual([expect.stringContaining('the section header table'), ...BOTH]);
  });

  test('entries that all name the same bytes are refused', async () => {
    const many = bundle(
      Object.fromEntries(Array.from({ length: 40 }, (_, i) => [`gfx${100 + i}`, i ? BITCODE : navi])),
    );
    const view = new DataView(many.buffer);
    for (let i = 0, at = 32 + 24 + 30; i < 40; i++, at += 24 + deviceId('gfx100').length) {
      view.setUint32(at, 0, true);
      view.setUint32(at + 8, many.length, true);
    }
    expect(await list(many)).toEqual(["f at offset 0: the bundle's entries overlap"]);
  });

  test('the limit on decompressed size is exact', async () => {
    const one = await compressed(both);
    expect(await list(one, { maxDecompressedSize: both.length })).toEqual(BOTH);
    expect(await list(one, { maxDecompressedSize: both.length - 1 })).toEqual([expect.stringContaining('limit')]);
  });

  test('any change to a container is read or is an input error', async () => {
    const fatbin = inRow([
      both,
      await compressed(both),
      await compressed(both, 'zlib', 1),
      offloadBinary(navi, 'amdgcn', ''),
    ]);
    const archive = writeArchive([{ name: 'k.o', bytes: hostObject({ '.hip_fatbin': fatbin }) }]);
    const edits = fc.array(fc.tuple(fc.nat(archive.length - 1), fc.nat(255)), { minLength: 20, maxLength: 60 });
    await fc.assert(
      fc.asyncProperty(edits, async (all) => {
        const bytes = archive.slice();
        for (const [at, value] of all) if (at > 200) bytes[at] = value;
        for (const { kind, name, contents } of await search(bytes)) {
          try {
            if (kind === 'code-object') new KernelInspector({ details: true }).inspect(new ElfFile(name, contents));
          } catch (error) {
            expect(error).toBeInstanceOf(InputError);
          }
        }
      }),
      { numRuns: 300 },
    );
  });
});

test.each([
  ['gfx90a:xnack-', 'gfx90a', true],
  ['gfx90a', 'gfx90a:xnack-', true],
  ['gfx90a:sramecc+:xnack+', 'gfx90a:xnack-', false],
  ['gfx900', 'gfx90', false],
  ['gfx803', 'fiji', true],
  [undefined, 'gfx803', false],
])('code for %s matches %s: %s', (target, wanted, matches) => expect(matchesGpu(target, wanted)).toBe(matches));
