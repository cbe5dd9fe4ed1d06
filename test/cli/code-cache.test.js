import { execFile } from 'node:child_process';
import { chmodSync, chownSync, cpSync, mkdirSync, statSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { MAIN, ROOT, Workspace } from './workspace.js';

const ASSEMBLE = ['llvm-mc', '-mcpu=gfx900', '-show-encoding', 'k.s'];
const ENCODING = '[0x00,0x00,0x81,0xbf]';
const FOLDER = 'cache/wavesmith';
const isRoot = process.geteuid?.() === 0;

/** Reports what V8 made of each bundle's cached data. */
const SPY = `
const vm = require('node:vm');
vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    console.error(options.cachedData ? (this.cachedDataRejected ? 'rejected' : 'accepted') : 'compiled');
  }
};`;

class CacheSpace extends Workspace {
  main = MAIN;
  env = { XDG_CACHE_HOME: this.path('cache'), NODE_OPTIONS: `--require "${this.path('spy.cjs')}"` };

  constructor() {
    super({ 'k.s': 's_endpgm\n', 'spy.cjs': SPY });
  }

  /** Checks the command's result, and returns what the spy saw. */
  assemble(env = {}, nodeFlags = []) {
    const options = { env: { ...this.env, ...env } };
    const { status, stdout, stderr } = this.spawn(process.execPath, [...nodeFlags, this.main, ...ASSEMBLE], options);
    expect([status, stdout], stderr).toEqual([0, expect.stringContaining(ENCODING)]);
    return stderr.trim();
  }

  get entry() {
    expect(this.list(FOLDER)).toHaveLength(1);
    return join(FOLDER, this.list(FOLDER)[0]);
  }

  /** Runs a copy of the command from now on, and returns the name of its bundle. */
  install() {
    for (const name of ['main.cjs', 'commands/llvm-mc.cjs']) cpSync(join(ROOT, 'dist/cli', name), this.path(name));
    this.main = this.path('main.cjs');
    return 'commands/llvm-mc.cjs';
  }
}

test('the first run makes a private entry, which V8 accepts in the next', () => {
  const space = new CacheSpace();
  expect([space.assemble(), space.assemble()]).toEqual(['compiled', 'accepted']);
  for (const part of ['llvm-mc', process.versions.v8, process.arch]) expect(space.entry).toContain(part);
  expect([FOLDER, space.entry].map((name) => statSync(space.path(name)).mode & 0o777)).toEqual([0o700, 0o600]);
});

test('an entry holds the functions that have not run, too', () => {
  const space = new CacheSpace();
  const bundle = space.install();
  space.assemble();
  const lazy = `new vm.Script(fs.readFileSync('${bundle}', 'utf8')).createCachedData().length`;
  const lazySize = Number(space.spawn(process.execPath, ['-p', `String(${lazy})`]).stdout);
  expect(lazySize).toBeGreaterThan(0);
  expect((space.bytes(space.entry).length - space.bytes(bundle).length) / 2).toBeGreaterThan(2 * lazySize);
});

const flipBit = (fraction) => (bytes) => {
  bytes[Math.floor((bytes.length - 1) * fraction)] ^= 4;
  return bytes;
};

test.each([
  ['empty', () => ''],
  ['one byte short', (bytes) => bytes.subarray(0, -1)],
  ['two bytes short', (bytes) => bytes.subarray(0, -2)],
  ['cut in half', (bytes) => bytes.subarray(0, bytes.length >> 1)],
  ['zeroed from the middle', (bytes) => bytes.fill(0, bytes.length >> 1)],
  ...[0, 0.3, 0.5, 0.8, 1].map((fraction) => [`a bit wrong at ${fraction} of its length`, flipBit(fraction)]),
])('an entry that is %s never reaches V8, and is made again', (_, damage) => {
  const space = new CacheSpace();
  space.assemble();
  space.write(space.entry, damage(space.bytes(space.entry)));
  expect([space.assemble(), space.assemble()]).toEqual(['compiled', 'accepted']);
});

test('an entry that V8 rejects is replaced', () => {
  const space = new CacheSpace();
  const bundle = space.install();
  space.assemble();
  space.write(space.entry, space.bytes(space.entry).fill(0, space.bytes(bundle).length));
  expect([space.assemble(), space.assemble(), space.assemble()]).toEqual(['rejected', 'compiled', 'accepted']);
});

test('a changed bundle of the same length replaces its entry', () => {
  const space = new CacheSpace();
  const bundle = space.install();
  space.assemble();
  space.write(bundle, space.text(bundle).replace('usage: wavesmith', 'USAGE: wavesmith'));
  expect([space.assemble(), space.assemble()]).toEqual(['compiled', 'accepted']);
  expect(space.spawn(process.execPath, [space.main, 'llvm-mc', '--help'], { env: space.env }).stdout).toMatch(/^USAGE/);
  expect(space.list(FOLDER)).toHaveLength(1);
});

test('runs with different V8 flags keep an entry each', () => {
  const space = new CacheSpace();
  const both = () => [space.assemble(), space.assemble({}, ['--max-old-space-size=999'])];
  expect([both(), both()]).toEqual([
    ['compiled', 'compiled'],
    ['accepted', 'accepted'],
  ]);
});

test('a large build on two threads leaves an entry that a small one can use', () => {
  const space = new CacheSpace();
  const source = `.kernel k()\n${'s_nop 0\n'.repeat(100_000)}s_endpgm\n.end_kernel\n`;
  for (const name of ['a.s', 'b.s', 'c.s']) space.write(name, source);
  expect(space.run('build --mcpu gfx942 -j2 a.s b.s c.s', { env: space.env }).status).toBe(0);
  expect(space.run('build --help', { env: space.env }).stderr).toBe('accepted\n');
});

test('runs that start together leave one sound entry', async () => {
  const space = new CacheSpace();
  const run = () => promisify(execFile)(process.execPath, [MAIN, ...ASSEMBLE], { cwd: space.folder, env: space.env });
  for (const { stdout } of await Promise.all([run(), run(), run(), run()])) expect(stdout).toContain(ENCODING);
  expect([space.list(FOLDER).length, space.assemble()]).toEqual([1, 'accepted']);
});

test('writing an entry removes those that are old or past the size limit, and no other file', () => {
  const space = new CacheSpace();
  mkdirSync(space.path(FOLDER), { recursive: true, mode: 0o700 });
  for (const [name, days, megabytes] of [
    ['recent.bytecode', 1, 100],
    ['surplus.bytecode', 2, 100],
    ['old.bytecode', 31, 0],
    ['unfinished.bytecode.x1', 31, 0],
    ['notes.txt', 31, 0],
  ]) {
    const [path, time] = [join(FOLDER, name), Date.now() / 1000 - days * 86_400];
    space.write(path, '');
    truncateSync(space.path(path), megabytes << 20);
    utimesSync(space.path(path), time, time);
  }
  space.assemble();
  expect(space.list(FOLDER)).toEqual([expect.stringMatching(/^llvm-mc-/), 'notes.txt', 'recent.bytecode']);
});

test.runIf(process.platform === 'linux')('the cache is in ~/.cache unless XDG_CACHE_HOME is an absolute path', () => {
  const space = new CacheSpace();
  space.assemble({ HOME: space.folder, XDG_CACHE_HOME: 'relative' });
  expect([space.list(), space.list('.cache/wavesmith').length]).toEqual([['.cache', 'k.s', 'spy.cjs'], 1]);
});

test.each([
  ['WAVESMITH_NO_CACHE is set', () => ({ WAVESMITH_NO_CACHE: '1' })],
  ['there is no home', () => ({ XDG_CACHE_HOME: '' })],
  ['the home is missing', (space) => ({ XDG_CACHE_HOME: '', HOME: space.path('missing') })],
  ['the directory cannot be made', (space) => ({ XDG_CACHE_HOME: space.path('k.s') })],
])('there is no cache if %s', (_, environment) => {
  const space = new CacheSpace();
  expect([space.assemble(environment(space)), space.assemble(environment(space))]).toEqual(['compiled', 'compiled']);
  expect(space.list()).toEqual(['k.s', 'spy.cjs']);
});

test.for([['others can write to', 0o777], ...(isRoot ? [] : [['is read-only', 0o500]])])(
  'nothing is written to a folder that %s',
  ([, mode]) => {
    const space = new CacheSpace();
    mkdirSync(space.path(FOLDER), { recursive: true });
    chmodSync(space.path(FOLDER), mode);
    expect([space.assemble(), space.list(FOLDER)]).toEqual(['compiled', []]);
  },
);

test('an entry that others can write to is not used', () => {
  const space = new CacheSpace();
  space.assemble();
  chmodSync(space.path(space.entry), 0o666);
  expect(space.assemble()).toBe('compiled');
});

test.runIf(isRoot)("root neither uses another user's entry nor writes to their home", () => {
  const space = new CacheSpace();
  space.assemble();
  chownSync(space.path(space.entry), 1000, 1000);
  expect(space.assemble()).toBe('compiled');

  mkdirSync(space.path('home'));
  chownSync(space.path('home'), 1000, 1000);
  space.assemble({ XDG_CACHE_HOME: '', HOME: space.path('home') });
  expect(space.list('home')).toEqual([]);
});

test('build loads its second bundle only for what is in it, and caches that too', () => {
  const space = new CacheSpace();
  space.write('k.s', '.kernel k()\ns_endpgm\n.end_kernel\n');
  const build = (flags) => space.run(`build --mcpu gfx942 k.s${flags}`, { env: space.env }).stderr;
  expect([build(''), build(' --check'), build(' --check')]).toEqual([
    'compiled\n',
    'accepted\ncompiled\n',
    'accepted\naccepted\n',
  ]);
});
