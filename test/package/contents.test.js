/** What the built package holds. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { notices } from '../../scripts/build/notices.js';
import { ROOT, Workspace } from '../cli/workspace.js';

const read = (...path) => readFileSync(join(ROOT, ...path), 'utf8');

test('npm pack takes the notices and only text, so no code cache, even after a command has run', () => {
  const space = new Workspace();
  expect(space.run('build --help').status).toBe(0);
  // Packing the project itself would build it again, under the other tests.
  const { scripts, ...manifest } = JSON.parse(read('package.json'));
  space.write('package.json', JSON.stringify(manifest));
  const folders = manifest.files.filter((name) => !name.startsWith('!'));
  expect(space.spawn('cp', ['-R', ...folders.map((name) => join(ROOT, name)), '.']).status).toBe(0);
  space.write('dist/wavesmith-0-py3-none-any.whl', '');
  const [{ files }] = Object.values(JSON.parse(space.spawn('npm', ['pack', '--dry-run', '--json']).stdout));
  const built = files.map(({ path }) => path).filter((path) => path.startsWith('dist/'));
  expect(built.filter((path) => /\.whl$|^dist\/python\//.test(path))).toEqual([]);
  expect(built).toEqual(expect.arrayContaining(['dist/cli/main.cjs', 'dist/licences.txt', 'dist/web/licences.txt']));
  expect(built.filter((path) => !/\.(c?js|d\.ts|txt|html|css|svg)$/.test(path))).toEqual([]);
});

describe.each(['dist/licences.txt', 'dist/web/licences.txt'])('%s', (path) => {
  test.each([
    ['wavesmith', 'Permission is hereby granted'],
    ['js-yaml', 'Vitaly Puzrin'],
    ['pako', 'Permission is hereby granted'],
    ['zlib, in pako', 'Jean-loup Gailly and Mark Adler'],
    ['@hpcc-js/wasm-zstd', 'Apache License'],
    ['zstd, in @hpcc-js/wasm-zstd', 'Meta Platforms'],
  ])('has the licence of %s', (name, words) => {
    const entries = read(path).split(`\n\n${'-'.repeat(80)}\n\n`);
    expect(entries.find((entry) => entry.startsWith(name))).toContain(words);
  });

  test("names the packages that zstd's wrapper has bundled in its turn", () => {
    const folder = 'node_modules/@hpcc-js/wasm-zstd/dist';
    const maps = readdirSync(join(ROOT, folder)).filter((name) => name.endsWith('.map'));
    const sources = maps.flatMap((name) => JSON.parse(read(folder, name)).sources);
    const inner = sources.flatMap((source) => /node_modules\/([^/]+)/.exec(source)?.[1] ?? []);
    expect(inner).not.toEqual([]);
    for (const name of inner) expect(read(path)).toContain(`${name}, in @hpcc-js/wasm-zstd`);
  });
});

describe('a new dependency', () => {
  function noticesWith(license, files) {
    const manifest = JSON.stringify({ name: '@a/b', version: '1.0.0', license });
    const space = new Workspace({ LICENSE: 'Ours', 'node_modules/@a/b/package.json': manifest, ...files });
    return notices([{ inputs: { 'src/main.ts': {}, 'node_modules/@a/b/lib/index.js': {} } }], space.folder);
  }

  test('brings its licence, its notice and our supplements', () => {
    const text = noticesWith('(MIT AND Zlib)', {
      'node_modules/@a/b/LICENSE.md': 'First',
      'node_modules/@a/b/NOTICE': 'Second',
      'licences/@a/b/inner.txt': 'Third',
    });
    expect(text).toMatch(/Ours.*@a\/b 1\.0\.0.*First.*Second.*inner, in @a\/b\n\nThird/s);
  });

  test.each([
    ['no licence file', 'MIT', {}],
    ['an empty one', 'MIT', { 'node_modules/@a/b/LICENSE': '\n' }],
    ['one text for two licences', '(MIT AND Zlib)', { 'node_modules/@a/b/LICENSE': 'First' }],
  ])('stops the build if it has %s', (_, license, files) => {
    expect(() => noticesWith(license, files)).toThrow('@a/b is bundled without the text of each of its licences');
  });
});
