import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { run as build } from '../../src/cli/commands/build.js';
import { run as llvmMc } from '../../src/cli/commands/llvm-mc.js';
import { FileType } from '../../src/elf/constants.js';
import { ElfFile } from '../../src/elf/file.js';

let folder;
let stderr;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'wavesmith-'));
  stderr = '';
  vi.spyOn(process.stderr, 'write').mockImplementation((text) => {
    stderr += text;
    return true;
  });
});

afterEach(() => {
  vi.restoreAllMocks();
  rmSync(folder, { recursive: true });
});

const path = (name) => join(folder, name);
const elf = (name) => new ElfFile(name, new Uint8Array(readFileSync(path(name))));
const contents = (file, name) => [...file.data(file.sections.find((section) => section.name === name))];

function source(name, text) {
  writeFileSync(path(name), text);
  return path(name);
}

describe('build', () => {
  test('links sources and objects into one code object', async () => {
    const first = source('a.s', '.amdgcn_target "amdgcn-amd-amdhsa--gfx942"\n.long 1');
    expect(await build([source('b.s', '.long N'), '-c', '--mcpu=gfx942', '--defsym', 'N=2', '-o', path('b.o')])).toBe(
      0,
    );
    expect(await build([first, path('b.o'), '-o', path('out')])).toBe(0);
    expect([elf('b.o').header.type, elf('out').header.type]).toEqual([FileType.Rel, FileType.Dyn]);
    expect(contents(elf('out'), '.text')).toEqual([1, 0, 0, 0, 2, 0, 0, 0]);
  });

  test('warns of a --defsym value that is past 64 bits', async () => {
    const flags = ['-c', '--mcpu=gfx942', '--defsym', 'N=0x10000000000000002', '-o', path('a.o')];
    expect(await build([source('a.s', '.long N'), ...flags])).toBe(0);
    expect(stderr).toMatch(/warning: the value of the symbol 'N' does not fit in 64 bits, so it becomes 2\n$/);
  });

  test('finds includes in -I folders, and beside the source', async () => {
    mkdirSync(path('inc'));
    source('inc/far.s', '.byte 1');
    source('near.s', '.byte 2');
    const main = source('main.s', '.include "far.s"\n.include "near.s"');
    expect(await build([main, '-c', '--mcpu=gfx900', '-I', path('inc'), '-o', path('out')])).toBe(0);
    expect(contents(elf('out'), '.text')).toEqual([1, 2]);
  });

  test('goes on after a file that fails, and leaves its old output alone', async () => {
    source('bad.hsaco', 'old');
    const inputs = [source('bad.s', '.nope'), source('good.s', '.long 1')];
    expect(await build([...inputs, '--mcpu=gfx900', '--out-dir', folder])).toBe(1);
    expect(stderr).toContain('bad.s:1:1: error: unknown directive');
    expect([readFileSync(path('bad.hsaco'), 'utf8'), existsSync(path('good.hsaco'))]).toEqual(['old', true]);
  });

  test.each([
    [(input) => [input, '-o', input], 'is also an input'],
    [(input) => [input, '--defsym', 'x'], 'name=integer'],
    [(input) => [input, '--long-branches', 's[1:2]'], 'aligned pair'],
    [(input) => [input, '--max-macro-depth', 'deep'], 'takes a number'],
    [(input) => [input, '--frobnicate'], '--frobnicate'],
    [() => [], 'no input files'],
  ])('refuses wrong call %#', async (args, message) => {
    expect(await build(args(source('a.s', '')))).toBe(2);
    expect(stderr).toContain(message);
  });
});

describe('llvm-mc', () => {
  const flags = () => ['-triple=amdgcn', '-mcpu=gfx900', '-o', path('out')];

  test('shows encodings', async () => {
    expect(await llvmMc([...flags(), '-show-encoding', source('a.s', 'S_ENDPGM')])).toBe(0);
    expect(readFileSync(path('out'), 'utf8')).toMatch(/^\ts_endpgm +; encoding: \[0x00,0x00,0x81,0xbf\]\n$/);
  });

  test('disassembles a list of bytes, and warns of those that are no instruction', async () => {
    const input = source('a.txt', '0xff,0xff,0xff,0xff # junk\n[0 0 0x81 191]');
    expect(await llvmMc([...flags(), '--disassemble', input])).toBe(0);
    expect(readFileSync(path('out'), 'utf8')).toBe('\ts_endpgm\n');
    expect(stderr).toContain('a.txt:1:1: warning: invalid instruction encoding');
  });

  test('refuses a --defsym value that is past 64 bits', async () => {
    expect(await llvmMc([...flags(), '--defsym', 'N=0x10000000000000002', source('a.s', '.long N')])).not.toBe(0);
    expect(stderr).toContain("the value of the symbol 'N' does not fit in 64 bits");
  });

  test('writes no file after an error', async () => {
    expect(await llvmMc([...flags(), source('a.s', '.byte 1\n.err')])).toBe(1);
    expect(existsSync(path('out'))).toBe(false);
  });
});
