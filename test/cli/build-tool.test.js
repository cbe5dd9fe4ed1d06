import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, linkSync, lstatSync, readFileSync, symlinkSync, watch } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MAIN, ROOT, Workspace } from './workspace.js';

const TARGET = '.amdgcn_target "amdgcn-amd-amdhsa--gfx942"\n';
const OK = { status: 0, stderr: '' };
const numbered = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, i) => make(i)));

describe('many inputs', () => {
  test('give the same files and the same messages, in order, on any number of threads', () => {
    // Each takes long enough for the other threads to start and take their share.
    const body = (i) => (i % 7 === 3 ? '.nope' : `.include "n.inc"\n.rept 30000\ns_movk_i32 s0, n + ${i}\n.endr`);
    const sources = numbered(24, (i) => [`k${i}.s`, TARGET + body(i)]);
    const space = new Workspace({ ...sources, 'n.inc': 'n = 1' });
    const [one, three] = [1, 3].map((n) => space.run(`build ${Object.keys(sources).join(' ')} --out-dir ${n} -j${n}`));
    expect(one.stderr.match(/^k\d+\.s/gm)).toEqual(['k3.s', 'k10.s', 'k17.s']);
    expect([three.status, three.stderr]).toEqual([1, one.stderr]);
    expect(space.list('3')).toHaveLength(21);
    for (const name of space.list('1')) expect(space.text(`3/${name}`) === space.text(`1/${name}`), name).toBe(true);
  });

  test('are built on a second thread while the first waits for its input', async () => {
    const space = new Workspace({ 'b.s': `${TARGET}s_endpgm`, 'out/.keep': '' });
    space.spawn('mkfifo', ['a.s']);
    const child = spawn(process.execPath, [MAIN, ...'build a.s b.s --out-dir out -j2'.split(' ')], {
      cwd: space.folder,
    });
    onTestFinished(() => child.kill('SIGKILL'));
    await expect.poll(() => space.list('out'), { timeout: 60_000 }).toContain('b.hsaco');
    space.write('a.s', `${TARGET}s_endpgm`);
    expect(await once(child, 'exit')).toEqual([0, null]);
    expect(space.list('out')).toEqual(['.keep', 'a.hsaco', 'b.hsaco']);
  });

  test('go on after a file that is missing', () => {
    const space = new Workspace({ 'b.s': `${TARGET}s_endpgm` });
    const { status, stderr } = space.run('build a.s b.s --out-dir out');
    expect([status, stderr]).toEqual([1, 'build: error: cannot read a.s: no such file or directory\n']);
    expect(space.list('out')).toEqual(['b.hsaco']);
  });

  test('may not share an output', () => {
    const space = new Workspace({ 'a/k.s': '', 'b/k.s': '' });
    expect(space.run('build a/k.s b/k.s').stderr).toContain('k.hsaco would be written twice');
    expect(space.run('build a/k.s -j 0')).toMatchObject({ status: 2, stderr: expect.stringContaining('-j takes') });
  });
});

test('the output depends on neither the folder, the name nor the way in', () => {
  const source = readFileSync(join(ROOT, 'examples/vector-add-gfx942.s'));
  const [first, second] = [new Workspace({ 'a.s': source }), new Workspace()];
  expect(first.run('build a.s')).toMatchObject(OK);
  const { stdout } = second.run('build - -o -', { input: source, encoding: 'buffer' });
  expect(new Uint8Array(stdout)).toEqual(first.bytes('a.hsaco'));
});

describe('response files', () => {
  test('hold quoted arguments and further response files', () => {
    const space = new Workspace({
      'a b.s': '.byte N',
      outer: `"a b.s" @inner\r\n-o 'c d.o'`,
      inner: '-c --mcpu=gfx900 --defsym N\\=7',
    });
    expect(space.run('build @outer')).toMatchObject(OK);
    expect(space.section('c d.o', '.text')).toEqual([7]);
  });

  test('are refused if missing or circular', () => {
    const space = new Workspace({ a: '@b', b: '@a' });
    expect(space.run('build @a').stderr).toBe('build: error: the response file a includes itself\n');
    expect(space.run('build @c').stderr).toContain('cannot read c');
  });
});

describe('a dependency file', () => {
  test('lists includes at any depth and binary files, escaped', () => {
    const space = new Workspace({
      'k.s': `${TARGET}.include "a b.inc"\n.include "a b.inc"\n.if 0\n.include "never"\n.endif`,
      'inc/a b.inc': '.incbin "#$.bin"',
      'inc/#$.bin': 'data',
    });
    expect(space.run('build k.s -I inc -o k.hsaco --depfile k.d')).toMatchObject(OK);
    expect(space.text('k.d').split('\n')).toEqual([
      'k.hsaco: \\',
      '  k.s \\',
      '  inc/a\\ b.inc \\',
      '  inc/\\#$$.bin',
      'inc/a\\ b.inc:',
      'inc/\\#$$.bin:',
      '',
    ]);
  });

  test('has a rule for each output, and is left alone after an error', () => {
    const space = new Workspace({ 'a.s': `${TARGET}.include "x"`, 'b.s': TARGET, x: '' });
    const rules = 'out/a.hsaco: \\\n  a.s \\\n  x\nout/b.hsaco: \\\n  b.s\nx:\n';
    expect(space.run('build a.s b.s --out-dir out --depfile all.d -j2')).toMatchObject(OK);
    expect(space.text('all.d')).toBe(rules);
    space.write('a.s', '.include "gone"');
    expect(space.run('build a.s b.s --out-dir out --depfile all.d').status).toBe(1);
    expect(space.text('all.d')).toBe(rules);
  });
});

describe('existing files stay whole', () => {
  const SOURCE = `${TARGET}.include "k.inc"\n.fill 100000`;
  const workspace = () => new Workspace({ 'k.s': SOURCE, 'k.inc': 's_nop 0', 'out/k.hsaco': 'old' });

  test.each([
    'build k.s -o soft',
    'build k.s -o hard',
    'build k.s -o k.inc',
    'build k.s -o new --depfile k.s',
    'build k.s -o new --depfile k.inc',
    'clang -mcpu=gfx942 k.s -o soft',
    'clang -mcpu=gfx942 -c k.s -o k.inc',
    'link k.s -o hard',
  ])('when an output is also an input: %s', (line) => {
    const space = workspace();
    symlinkSync('k.s', space.path('soft'));
    linkSync(space.path('k.s'), space.path('hard'));
    const { status, stderr } = space.run(line);
    expect([status > 0, stderr]).toEqual([true, expect.stringContaining('is also an input')]);
    expect([space.text('k.s'), space.text('k.inc')]).toEqual([SOURCE, 's_nop 0']);
  });

  test('when there is no room for the new one', () => {
    const space = workspace();
    const result = space.spawn('sh', ['-c', 'ulimit -f 8; wavesmith build k.s --out-dir out'], {
      env: space.environment(),
    });
    expect(result).toMatchObject({ status: 1, stderr: 'build: error: cannot write out/k.hsaco: file too large\n' });
    expect([space.list('out'), space.text('out/k.hsaco')]).toEqual([['k.hsaco'], 'old']);
  });

  test.skipIf(process.getuid?.() === 0)('when the folder cannot be written', () => {
    const space = workspace();
    chmodSync(space.path('out'), 0o555);
    const { stderr } = space.run('build k.s --out-dir out');
    chmodSync(space.path('out'), 0o755);
    expect(stderr).toBe('build: error: cannot write out/k.hsaco: permission denied\n');
    expect(space.text('out/k.hsaco')).toBe('old');
  });

  test('when the folder is a file', () => {
    const space = workspace();
    expect(space.run('build k.s --out-dir k.inc')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('cannot create k.inc'),
    });
    expect(space.run('build k.s -o k.inc/out').stderr).toBe('build: error: cannot write k.inc/out: not a directory\n');
  });

  test.each([
    ['SIGINT', 'build --out-dir=out -j2', 40],
    ['SIGTERM', 'build --out-dir=out', 1],
  ])('at %s, which leaves no temporary file', async (signal, command, count) => {
    const sources = numbered(count, (i) => [`${i}.s`, `${TARGET}.fill 1000000`]);
    const space = new Workspace({ ...sources, ...numbered(40, (i) => [`out/${i}.hsaco`, 'old']) });
    expect(space.run('build 0.s -o whole')).toMatchObject(OK);
    const args = [MAIN, ...command.split(' '), ...Object.keys(sources)];
    const child = spawn(process.execPath, args, { cwd: space.folder });
    // A second signal would end it at once.
    const watcher = watch(space.path('out'), () => child.killed || child.kill(signal));
    onTestFinished(() => watcher.close());
    await once(child, 'exit');
    expect(space.list('out')).toHaveLength(40);
    const allowed = ['old', space.text('whole')];
    for (let i = 0; i < 40; i++) expect(allowed.includes(space.text(`out/${i}.hsaco`))).toBe(true);
  });

  test('when the output is a link, or has the longest name there can be', () => {
    const space = workspace();
    const long = 'k'.repeat(255);
    symlinkSync('out/k.hsaco', space.path('soft'));
    expect(space.run('build k.s -o soft')).toMatchObject(OK);
    expect(space.run(`build k.s -o ${long}`)).toMatchObject(OK);
    expect(lstatSync(space.path('soft')).isSymbolicLink()).toBe(true);
    expect(space.text('out/k.hsaco') === space.text(long)).toBe(true);
  });
});
