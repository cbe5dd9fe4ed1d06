import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import manifest from '../../package.json';
import { ROOT, Workspace } from '../cli/workspace.js';
import { blocksOf, helpExamples, PAGES } from './blocks.js';
import { guidesIn, Reader } from './run-page.js';
import { samples } from './samples.js';

const SAMPLES = samples();
const GUIDES = guidesIn(ROOT);
const COMMANDS = readdirSync(join(ROOT, 'src/cli/commands')).map((file) => file.replace(/\.ts$/, ''));

const read = (page) => readFileSync(join(ROOT, page), 'utf8');

function readerWithSamples() {
  const reader = new Reader(ROOT, SAMPLES);
  cpSync(join(ROOT, 'examples'), reader.space.path('examples'), { recursive: true });
  return reader;
}

describe.each(GUIDES)('%s', (page) => {
  test('works in an empty folder', () => new Reader(ROOT).follow(page));

  test('starts with an example whose output is compared', () => {
    const [opening] = read(page).split(/^## /m);
    expect(blocksOf(opening).filter(({ output, printed }) => output || printed)).not.toEqual([]);
  });

  test('tells the reader the name of each file that a later block uses', () => {
    const blocks = blocksOf(read(page));
    const used = blocks.filter(({ file }) => file && blocks.some(({ text }) => text.includes(file)));
    for (const { file } of used) expect(read(page)).toContain(`\`${file}\``);
  });
});

describe.each(PAGES.filter((page) => !GUIDES.includes(page)))('%s', (page) => {
  test.runIf(blocksOf(read(page)).length > 0)('has examples that work', () => readerWithSamples().follow(page));
});

test.each(COMMANDS)('%s is listed, and its --help has an example that works', (name) => {
  const reader = readerWithSamples();
  expect(reader.space.run('--help').stdout).toContain(`\n  ${name} `);
  const { status, stdout } = reader.space.run([name, '--help']);
  const text = helpExamples(stdout);
  expect([status, text]).toEqual([0, expect.stringContaining(`wavesmith ${name} `)]);
  const result = reader.shell(text.replaceAll('/opt/rocm/lib/', ''));
  expect(result.status, result.stdout).toBe(0);
});

test('--version is that of the package', () => {
  expect(new Workspace().run('--version').stdout).toBe(`wavesmith ${manifest.version}\n`);
});
