import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import manifest from '../../package.json';
import { MAIN, ROOT, Workspace } from '../cli/workspace.js';
import { blocksOf, helpExamples } from './blocks.js';
import { samples } from './samples.js';

const SAMPLES = samples();
const PAGES = ['README.md', ...readdirSync(join(ROOT, 'docs'), { recursive: true }).map((name) => `docs/${name}`)];
const COMMANDS = readdirSync(join(ROOT, 'src/cli/commands')).map((file) => file.replace(/\.ts$/, ''));

/**
 * `npm start` would build again under the other tests, and `npm test` is this. `explore` would not end, so it is
 * stopped once it has given its address. test/package runs those for real.
 */
const STAND_INS = `
npm() {
  case $1 in
    start) shift 2; wavesmith "$@" ;;
    test) ;;
    run) echo ' ${Object.keys(manifest.scripts).join(' ')} ' | grep -q " $2 " ;;
    *) return 1 ;;
  esac
}
wavesmith() {
  if [ "$1" != explore ]; then command wavesmith "$@"; return; fi
  '${process.execPath}' -e '
    const server = child_process.spawn(process.execPath, process.argv.slice(1), { stdio: ["inherit", "pipe", "inherit"] });
    server.stdout.once("data", () => server.kill());
    server.on("exit", (status) => process.exit(status ?? 0));' '${MAIN}' "$@"
}
`;

const SYSTEM_FOLDERS = /\/opt\/rocm\/lib\/|\/usr\/lib\/[\w-]+\//g;

function workspace() {
  const space = new Workspace(SAMPLES);
  cpSync(join(ROOT, 'examples'), space.path('examples'), { recursive: true });
  space.write('program', '#!/bin/sh\n', { mode: 0o755 });
  mkdirSync(space.path('node_modules'));
  symlinkSync(ROOT, space.path('node_modules/wavesmith'));
  return space;
}

const RUNNERS = {
  sh: (space, { text }) =>
    space.spawn('sh', ['-ec', STAND_INS + text.replace(SYSTEM_FOLDERS, 'system/')], { env: space.environment() }),
  console: (space, { text }) => RUNNERS.sh(space, { text: text.match(/(?<=^\$ )(?:.*\\\n)*.*/gm).join('\n') }),
  js: (space, { text }) => space.spawn(process.execPath, ['--input-type=module', '-e', text]),
  asm(space, { text, mcpu = /\.amdgcn_target|\.hsa_code_object_isa/.test(text) ? undefined : 'gfx942' }) {
    return space.run(['build', '-c', '-', '-o', 'example.o', ...(mcpu ? ['--mcpu', mcpu] : [])], { input: text });
  },
};

const literally = (text) => text.replace(/[^\w\s]/g, '\\$&');
const outputPattern = (text) =>
  new RegExp(
    `^${text
      .split(/^ *…\n/m)
      .map(literally)
      .join('(?:.*\n)*')}$`,
  );

describe.each(PAGES.filter((name) => name.endsWith('.md')))('%s', (page) => {
  const blocks = blocksOf(readFileSync(join(ROOT, page), 'utf8'));

  test.runIf(blocks.length > 0)('has examples that work', () => {
    const space = workspace();
    let printed;
    for (const block of blocks.filter(({ skip }) => !skip)) {
      const place = `${page}:${block.line} (see test/docs/blocks.js)`;
      if (block.file) space.write(block.file, block.text);
      if (block.output) {
        expect.soft(printed, place).toMatch(outputPattern(block.text));
      } else if (RUNNERS[block.language]) {
        const { status, stdout, stderr } = RUNNERS[block.language](space, block);
        expect.soft(status, `${place}\n${stdout}${stderr}`).toBe(Number(block.status ?? 0));
        printed = stdout + stderr;
      } else {
        expect.soft(block.language, `${place} needs a language`).not.toBe('');
        expect.soft(block.text, `${place} has a command that is not run`).not.toMatch(/^(\$ )?wavesmith /m);
      }
    }
  });
});

test.each(COMMANDS)('%s is listed, and its --help has an example that works', (name) => {
  const space = workspace();
  expect(space.run('--help').stdout).toContain(`\n  ${name} `);
  const { status, stdout } = space.run([name, '--help']);
  const text = helpExamples(stdout);
  expect([status, text]).toEqual([0, expect.stringContaining(`wavesmith ${name} `)]);
  const result = RUNNERS.sh(space, { text });
  expect(result.status, result.stderr).toBe(0);
});

test('--version is that of the package', () => {
  expect(new Workspace().run('--version').stdout).toBe(`wavesmith ${manifest.version}\n`);
});
