import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { decode, encode } from '@msgpack/msgpack';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openMembers } from '../../src/cli/io/open-input.js';
import { bytesSource, readAll } from '../../src/core/bytes/byte-source.js';
import { codec } from '../../src/object/containers/compression/zstd.js';
import { applySplice, replaceMember } from '../../src/object/containers/replace.js';
import { codeObject, coffObject, hostObject, inRow, list, search } from './samples.js';

const [vega, navi, other] = [codeObject('gfx900'), codeObject('gfx1030'), codeObject('gfx1030', [{ name: 'other' }])];
const ENTRIES = [
  ['lib/a.so#0', 'gfx900', vega],
  ['lib/a.so#1', 'gfx1030', navi],
  ['lib/b.so#0', 'gfx1030', other],
];
const word = (value) => new Uint8Array(Uint32Array.of(value).buffer);

/** `change` may alter the table of contents. */
async function kpack(entries, scheme = 'zstd-per-kernel', change = () => {}) {
  const table = { format_version: 1, compression_scheme: scheme, toc: {} };
  const parts = [];
  const end = () => 64 + inRow(parts, 1).length;
  if (scheme === 'none') table.blobs = [];
  else parts.push(word(entries.length));
  for (const [ordinal, [binary, gpu, code]] of entries.entries()) {
    table.toc[binary] = { ...table.toc[binary], [gpu]: { type: 'hsaco', ordinal, original_size: code.length } };
    table.blobs?.push({ offset: end(), size: code.length });
    const frame = await codec.compress(code);
    parts.push(...(table.blobs ? [code] : [word(frame.length), frame]));
  }
  if (!table.blobs) Object.assign(table, { zstd_offset: 64, zstd_size: end() - 64 });
  change(table);
  return inRow([Buffer.from('KPAK'), word(1), word(end()), new Uint8Array(52), ...parts, encode(table)], 1);
}

const codeOf = async (bytes) => (await search(bytes)).map(({ contents }) => readAll(contents));

describe.each(['none', 'zstd-per-kernel'])('an archive with the compression %s', (scheme) => {
  test('gives its code objects, named by their binaries', async () => {
    const archive = await kpack(ENTRIES, scheme);
    expect(await codeOf(archive)).toEqual([vega, navi, other]);
    expect((await search(archive))[1]).toMatchObject({
      index: 1,
      name: 'f(lib/a.so#1 for gfx1030)',
      target: 'gfx1030',
    });
  });

  test('need not record their sizes', async () => {
    const archive = await kpack(ENTRIES, scheme, ({ toc }) => delete toc['lib/a.so#0'].gfx900.original_size);
    expect(await codeOf(archive)).toEqual([vega, navi, other]);
  });

  test('takes a larger code object in the place of one', async () => {
    const archive = bytesSource(await kpack(ENTRIES, scheme));
    const bytes = codeObject('gfx1030', [{ name: 'one' }, { name: 'two' }]);
    const result = applySplice(archive, await replaceMember(archive, (await search(archive))[1].layers, { bytes }));
    const expected = await kpack(ENTRIES.with(1, ['lib/a.so#1', 'gfx1030', bytes]), scheme);
    const tableAt = Buffer.from(expected).readUInt32LE(8);
    expect(result.subarray(0, tableAt)).toEqual(expected.subarray(0, tableAt));
    expect(decode(result.subarray(tableAt))).toEqual(decode(expected.subarray(tableAt)));
  });
});

test.each([
  [(table) => Object.assign(table, { compression_scheme: 'lz4' }), "uses the unknown compression 'lz4'"],
  [(table) => Object.assign(table, { toc: 1 }), "'toc' is not a map"],
  [(table) => Object.assign(table, { zstd_offset: 2 ** 40 }), 'lie outside its data'],
  [({ toc }) => Object.assign(toc['lib/b.so#0'].gfx1030, { ordinal: 3 }), 'names code object 3 of 3'],
])('a damaged table of contents is reported (%#)', async (change, cause) => {
  expect(await list(await kpack(ENTRIES, undefined, change))).toEqual([expect.stringContaining(cause)]);
});

test('an entry past the limit does not hide the others', async () => {
  const grow = ({ toc }) => Object.assign(toc['lib/a.so#0'].gfx900, { original_size: 2 ** 31 });
  expect(await list(await kpack(ENTRIES, undefined, grow))).toEqual([
    expect.stringMatching(/^f at offset 72: the kpack entry expands to 2147483648 bytes, over the limit/),
    'code-object gfx1030',
    'code-object gfx1030',
  ]);
});

describe('a library that points to archives', () => {
  const PATHS = ['../.kpack/blas_@GFXARCH@.kpack', 'all.kpack'];
  const reference = encode({ kernel_name: 'lib/a.so', kpack_search_paths: PATHS });
  const library = hostObject({ '.hip_fatbin': Uint8Array.of(1, 2, 3), '.rocm_kpack_ref': reference });
  const SAID = `its GPU code is in the kpack archive ${PATHS.join(' or ')}, which`;

  /** Opens the library through a link in another folder. */
  async function membersBeside(archives, host = library) {
    const folder = mkdtempSync(join(tmpdir(), 'wavesmith-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    for (const [name, bytes] of Object.entries({ ...archives, 'lib/a.so': host })) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), bytes);
    }
    symlinkSync(join(folder, 'lib/a.so'), join(folder, 'link.so'));
    const found = [];
    for await (const each of openMembers(join(folder, 'link.so'), {}))
      found.push(each.message ?? readAll(each.contents));
    return found;
  }

  test.each([
    ['ELF', library],
    ['COFF', coffObject({ '.kpackrf': reference })],
  ])('in %s has its own code of each, from the first that holds it', async (_, host) => {
    const archives = {
      '.kpack/blas_gfx900.kpack': await kpack(ENTRIES.slice(0, 1)),
      '.kpack/blas_gfx1030.kpack': await kpack(ENTRIES.slice(1)),
      '.kpack/blas_tests_gfx1030.kpack': await kpack([['lib/a.so#2', 'gfx1030', other]]),
      'lib/all.kpack': await kpack([['lib/a.so#1', 'gfx1030', other]]),
    };
    expect(await membersBeside(archives, host)).toEqual([navi, vega]);
  });

  test('names them if they do not give its code', async () => {
    expect(await list(library)).toEqual([`f: ${SAID} is a file of its own`]);
    expect(await membersBeside({})).toEqual([expect.stringContaining(`${SAID} was not found`)]);
    expect(await membersBeside({ 'lib/all.kpack': await kpack(ENTRIES.slice(2)) })).toEqual([
      expect.stringContaining(`${SAID} has no code for lib/a.so`),
    ]);
  });
});
