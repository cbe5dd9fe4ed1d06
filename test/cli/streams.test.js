import { closeSync, openSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { Workspace } from './workspace.js';

const SOURCE = '.amdgcn_target "amdgcn-amd-amdhsa--gfx942"\ns_endpgm\n';
const MC = 'llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx942';

function open(path, flags) {
  const descriptor = openSync(path, flags);
  onTestFinished(() => closeSync(descriptor));
  return descriptor;
}

test.each([
  ['build - -o in', SOURCE],
  ['build - -o out --depfile in', SOURCE],
  ['build @in -o in', 'k.s'],
  ['link - -o in', 'an object'],
  ['disasm - -o in', 'a code object'],
  ['clang -x assembler -mcpu=gfx942 - -o in', SOURCE],
  ['clang -mcpu=gfx942 @in -o in', 'k.s'],
  ['llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -o in', 'define void @f() { ret void }'],
  [`${MC} -o in`, SOURCE],
  [`${MC} includes.s -o in`, SOURCE],
  ['yaml2obj -o in', '--- !ELF'],
])('%s leaves the file that it reads as it is', (command, contents) => {
  const space = new Workspace({ in: contents, 'k.s': SOURCE, 'includes.s': '.include "in"' });
  const { status, stderr } = space.run(command, { stdio: [open(space.path('in'), 'r'), 'pipe', 'pipe'] });
  expect(stderr).toContain('the output in is also an input');
  expect(status).not.toBe(0);
  expect(space.text('in')).toBe(contents);
});

test('a signal that comes while a file is being written waits for it, and then ends the process', () => {
  const hook = `const fs = require('node:fs'), { renameSync } = fs;
    fs.renameSync = (from, to) => {
      if (to === 'a.o') process.kill(process.pid, 'SIGINT');
      renameSync(from, to);
    };`;
  const space = new Workspace({ 'a.s': SOURCE, 'b.s': SOURCE, 'hook.cjs': hook });
  const env = { ...process.env, NODE_OPTIONS: '--require ./hook.cjs' };
  expect(space.run('clang -mcpu=gfx942 -c a.s b.s', { env }).signal).toBe('SIGINT');
  expect(space.list()).toEqual(['a.o', 'a.s', 'b.s', 'hook.cjs']);
});

test.runIf(process.platform === 'linux')("each command's help, into a full disk, gives one line of error", () => {
  const space = new Workspace();
  const commands = space.run('--help').stdout.match(/(?<=^ {2})\S+/gm);
  const stdio = ['ignore', open('/dev/full', 'w'), 'pipe'];
  expect(commands).toContain('build');
  for (const args of ['--help', '--version', ...commands.map((name) => `${name} --help`)]) {
    const { status, stderr } = space.run(args, { stdio });
    expect([args, status, stderr]).toEqual([args, 1, expect.stringMatching(/^error: cannot write the output: .*\n$/)]);
  }
});
