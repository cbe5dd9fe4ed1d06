import { expect, test } from 'vitest';
import { Workspace } from './workspace.js';

const LINE = 'v_add_f32 v0, v1, v2\n';
const isTuned = process.versions.v8.startsWith('11.3.');

/** Prints each flag that changes V8's state. One that V8 does not know changes nothing, and is reported by V8. */
const SPY = `
const v8 = require('node:v8');
const { setFlagsFromString } = v8;
v8.setFlagsFromString = (flag) => {
  const before = v8.cachedDataVersionTag();
  setFlagsFromString(flag);
  if (v8.cachedDataVersionTag() !== before) console.log(flag);
};`;

function flagsOf(space, commandLine) {
  space.write('spy.cjs', SPY);
  const env = { WAVESMITH_NO_CACHE: '1', NODE_OPTIONS: `--require "${space.path('spy.cjs')}"` };
  const { status, stdout, stderr } = space.run(commandLine, { env });
  expect([status, stderr]).toEqual([0, '']);
  return stdout;
}

const flagsOfBuild = (space, files) => flagsOf(space, `build --mcpu gfx942 ${files.join(' ')}`);

test('a large file is disassembled with earlier optimisation', () => {
  const space = new Workspace({ 'large.s': '.fill 300000, 4, 0xbf800000\n' });
  flagsOfBuild(space, ['large.s']);
  const flags = flagsOf(space, 'disasm large.hsaco -o again.s');
  expect(flags).toMatch(isTuned ? /cumulative=200\n.*peeling\n.*budget=70000\n$/ : /^$/);
});

test('a long source is built with less inlining, and to the bytes of a short one that is not', () => {
  const space = new Workspace({ 'long.s': LINE.repeat(60000), 'short.s': `.rept 60000\n${LINE}.endr\n` });
  expect(flagsOfBuild(space, ['long.s'])).toMatch(isTuned ? /growth-factor=16\n.*cumulative=600\n$/ : /^$/);
  expect(flagsOfBuild(space, ['short.s'])).toBe('');
  expect(space.text('long.hsaco') === space.text('short.hsaco')).toBe(true);
});

test('a batch of small sources is built with still less', () => {
  const names = Array.from({ length: 32 }, (_, index) => `${index}.s`);
  const space = new Workspace(Object.fromEntries(names.map((name) => [name, LINE])));
  expect(flagsOfBuild(space, names)).toMatch(isTuned ? /growth-factor=16\n.*cumulative=100\n.*peeling\n$/ : /^$/);
  expect(flagsOfBuild(space, names.slice(1))).toBe('');
});
