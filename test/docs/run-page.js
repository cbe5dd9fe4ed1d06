/** Runs the examples of a page as a reader would, and compares what they print with what the page shows. */
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import manifest from '../../package.json';
import { Workspace } from '../cli/workspace.js';
import { blocksOf } from './blocks.js';

const NOT_GUIDES = ['README.md', 'architecture.md', 'llvm-differences.md', 'performance.md'];

/** The paths of the guides in a clone or an installed package. A new page in docs/ is a guide. */
export const guidesIn = (root) =>
  readdirSync(join(root, 'docs'))
    .filter((name) => name.endsWith('.md') && !NOT_GUIDES.includes(name))
    .map((name) => `docs/${name}`);

/** `npm start` would build again under the other tests, and `npm test` is this. test/package runs `npm start`. */
const NPM = `
npm() {
  case $1 in
    start) shift 2; wavesmith "$@" ;;
    test) ;;
    run) echo ' ${Object.keys(manifest.scripts).join(' ')} ' | grep -q " $2 " ;;
    *) return 1 ;;
  esac
}
`;

/**
 * `explore` would not end, so it is stopped once it has printed its address. Another server may have its usual port, so
 * its messages are shown only if it fails.
 */
const EXPLORE = `
wavesmith() {
  if [ "$1" != explore ]; then command wavesmith "$@"; return; fi
  node -e '
    const server = child_process.spawn("wavesmith", process.argv.slice(1), { stdio: ["inherit", "pipe", "pipe"] });
    let messages = "";
    server.stderr.on("data", (text) => (messages += text));
    server.stdout.once("data", (address) => process.stdout.write(address, () => server.kill()));
    server.on("close", (status) => process.stderr.write(status ? messages : "", () => process.exit(status ?? 0)));' "$@"
}
`;

const literally = (text) => text.replace(/[^\w\s]/g, (character) => (character === '…' ? '.*' : `\\${character}`));
const outputPattern = (text) =>
  new RegExp(
    `^${text
      .split(/^ *…\n/m)
      .map(literally)
      .join('(?:.*\n)*')}$`,
  );

/** A folder in which the package at `root` is installed, and which has no other files than `files`. */
export class Reader {
  constructor(root, files) {
    this.root = root;
    this.space = new Workspace(files);
    mkdirSync(this.space.path('node_modules/.bin'), { recursive: true });
    symlinkSync(root, this.space.path('node_modules/wavesmith'));
    symlinkSync(join(root, manifest.bin.wavesmith), this.space.path('node_modules/.bin/wavesmith'));
    this.env = { ...process.env, PATH: `${this.space.path('node_modules/.bin')}:${process.env.PATH}` };
  }

  /** Both streams come back as `stdout`, in the order in which a terminal would show them. */
  shell(commands) {
    const script = `exec 2>&1${NPM}${commands.includes('wavesmith explore') ? EXPLORE : ''}${commands}`;
    return this.space.spawn('sh', ['-ec', script], { env: this.env });
  }

  /** Returns undefined for a block in a language that is not run. */
  runBlock({ language, text, mcpu = /\.amdgcn_target|\.hsa_code_object_isa/.test(text) ? undefined : 'gfx942' }) {
    if (language === 'sh') return this.shell(text);
    if (language === 'js') return this.space.spawn(process.execPath, ['--input-type=module', '-e', text]);
    if (language !== 'asm') return undefined;
    const args = ['build', '-c', '-', '-o', '-', ...(mcpu ? ['--mcpu', mcpu] : [])];
    return { ...this.space.spawn('wavesmith', args, { env: this.env, input: text }), stdout: '' };
  }

  follow(page) {
    let printed;
    for (const block of blocksOf(readFileSync(join(this.root, page), 'utf8')).filter(({ skip }) => !skip)) {
      const place = `${page}:${block.line} (see test/docs/blocks.js)`;
      if (block.file) this.space.write(block.file, block.text);
      if (block.output) {
        expect.soft(printed, place).toMatch(outputPattern(block.text));
        continue;
      }
      const result = this.runBlock(block);
      printed = result && result.stdout + result.stderr;
      if (result) {
        expect.soft(result.status, `${place}\n${printed}`).toBe(Number(block.status ?? 0));
      } else {
        expect.soft(block.language, `${place} needs a language`).not.toBe('');
        expect.soft(block.text, `${place} has a command that is not run`).not.toMatch(/^(\$ )?wavesmith /m);
      }
    }
  }
}
