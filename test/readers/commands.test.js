import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { run as objdump } from '../../src/cli/commands/llvm-objdump.js';
import { run as readelf } from '../../src/cli/commands/llvm-readelf.js';
import { run as readobj } from '../../src/cli/commands/llvm-readobj.js';
import { assembled } from './harness.js';

const screen = vi.hoisted(() => ({ text: '', isTerminal: false }));
vi.mock('node:tty', () => ({ isatty: () => screen.isTerminal }));
vi.mock('node:fs', async (original) => ({
  ...(await original()),
  writeSync(_, bytes, start) {
    screen.text += Buffer.from(bytes.subarray(start));
    return bytes.length - start;
  },
}));

const folder = mkdtempSync(join(tmpdir(), 'wavesmith-'));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => vi.restoreAllMocks());

function file(name, bytes) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

async function call(command, args, isTerminal = false) {
  Object.assign(screen, { text: '', isTerminal });
  const stderr = vi.spyOn(process.stderr, 'write').mockImplementation(() => true);
  const status = await command(args);
  return { status, stdout: screen.text, stderr: stderr.mock.calls.join('') };
}

const bytes = Buffer.from(assembled('name: s_endpgm'));
const object = file('k.o', bytes);

test.each([
  [readobj, '-symbols -s -sd', readobj, '--symbols --sections --section-data'],
  [readobj, '-elf-output-style=GNU -notes -relocations -sections -symbols', readelf, '-nrSs'],
  [readelf, '-sd', readelf, '--symbols --dynamic-table'],
])('spellings mean the same: %$', async (first, firstFlags, second, secondFlags) => {
  const { stdout } = await call(first, [...firstFlags.split(' '), object]);
  expect(stdout).toContain(' name');
  expect((await call(second, [...secondFlags.split(' '), object])).stdout).toBe(stdout);
});

test('a damaged member of an archive is named, and the others are shown', async () => {
  const member = (name, data) => [Buffer.from(`${`${name}/`.padEnd(48)}${String(data.length).padEnd(10)}\`\n`), data];
  const parts = [Buffer.from('!<arch>\n'), ...member('cut.o', bytes.subarray(0, 40)), ...member('whole.o', bytes)];
  const { status, stdout, stderr } = await call(objdump, ['-d', file('lib.a', Buffer.concat(parts))]);
  expect(status).toBe(1);
  expect(stderr).toMatch(/^llvm-objdump: error: .*lib\.a\(cut\.o\): the ELF header .* runs past the end/);
  expect(stdout).toMatch(/lib\.a\(whole\.o\):\tfile format elf64-amdgpu.*s_endpgm/s);
});

test('a control code in a name reaches a script, but not a terminal', async () => {
  const path = file('escape.o', Buffer.from(bytes.toString('latin1').replace('name', '\x1b[2J'), 'latin1'));
  expect((await call(readelf, ['-s', path])).stdout).toContain('\x1b[2J');
  expect((await call(readelf, ['-s', path], true)).stdout).toContain(' \ufffd[2J\n');
});

test.each([
  [objdump, ['-d', '--source'], "unknown argument '--source'"],
  [objdump, ['-d', '--mcpu=gfx9999'], "unknown processor 'gfx9999'"],
  [objdump, [], 'nothing to show'],
  [readobj, ['--elf-output-style=JSON'], 'takes GNU or LLVM'],
])('a wrong call is refused before any output: %$', async (command, flags, message) => {
  expect(await call(command, [...flags, object])).toEqual({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});
