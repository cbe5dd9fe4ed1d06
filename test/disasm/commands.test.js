import { createHash } from 'node:crypto';
import { chmodSync, existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { inspect } from '../../src/api/binaries/binaries.js';
import { run as disasm } from '../../src/cli/commands/disasm.js';
import { run as repack } from '../../src/cli/commands/repack.js';
import { bytesSource, readAll } from '../../src/core/bytes/byte-source.js';
import { findMembers } from '../../src/object/containers/find-members.js';
import { bundle, compressed, hostObject, inRow, offloadBinary } from '../inspect/samples.js';
import { kernel, linked, object } from './harness.js';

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

function file(name, contents) {
  const path = join(folder, name);
  if (contents) writeFileSync(path, contents);
  return path;
}

/** `noise` is a number of lines of data that do not compress. */
function code(mcpu, noise = 0) {
  const lines = Array.from({ length: noise }, (_, i) => `.octa 0x${createHash('md5').update(`${i}`).digest('hex')}\n`);
  return linked(`${kernel('k', 's_endpgm')}.rodata\n${lines.join('')}`, { mcpu });
}

const objectWith = (...names) => object(names.map((name) => kernel(name, 's_endpgm')).join(''), { mcpu: 'gfx900' });

const digest = (bytes) => createHash('md5').update(bytes).digest('hex');

async function members(path) {
  const found = [];
  for await (const member of findMembers('out', bytesSource(new Uint8Array(readFileSync(path))))) {
    found.push(member.message ?? digest(readAll(member.contents)));
  }
  return found;
}

const [small, usual, large] = [0, 100, 1000].map((noise) => code('gfx900', noise));
const other = code('gfx1030');
const pair = bundle({ gfx900: usual, gfx1030: other });
const inHost = (contents, name = '.hip_fatbin') => hostObject({ [name]: contents });
const offloaded = () =>
  inRow([offloadBinary(usual, 'amdgcn-amd-amdhsa', 'gfx900'), offloadBinary(other, 'amdgcn-amd-amdhsa', 'gfx1030')], 8);

describe('repack', () => {
  const put = async (container, bytes, ...flags) =>
    repack([file('in', await container), file('new.hsaco', bytes), '-o', file('out'), ...flags]);

  test.each([
    ['a bundle', () => pair],
    ['a zstd bundle', () => compressed(pair)],
    ['a zlib bundle of version 1', () => compressed(pair, 'zlib', 1)],
    ['offload binaries', offloaded],
    ['bundles in a row', () => inRow([bundle({ gfx900: usual }), bundle({ gfx1030: other })], 4096)],
  ])('%s takes code of any size', async (_, make) => {
    for (const bytes of [small, large]) {
      expect(await put(make(), bytes)).toBe(0);
      expect(await members(file('out'))).toEqual([bytes, other].map(digest));
    }
  });

  test.each([
    ['a bundle', async () => inHost(pair)],
    ['a compressed bundle', async () => inHost(await compressed(pair))],
    ['offload binaries', async () => inHost(offloaded(), '.llvm.offloading')],
  ])('a host binary with %s takes what fits, and says by how much the rest does not', async (_, make) => {
    expect(await put(make(), large)).toBe(1);
    const [excess, needed, room] = /by (\d+) bytes: .* take (\d+) bytes, .* room for (\d+)\n/
      .exec(stderr)
      .slice(1)
      .map(Number);
    expect(needed - room).toBe(excess);
    expect(existsSync(file('out'))).toBe(false);
    expect(await put(make(), small)).toBe(0);
    expect(await members(file('out'))).toEqual([small, other].map(digest));
    expect(statSync(file('out')).size).toBe(statSync(file('in')).size);
  });

  test('a bundle grows into the padding behind it, and the next stays where it is', async () => {
    const next = bundle({ gfx1100: code('gfx1100') });
    const host = inHost(inRow([pair, next], 32768));
    expect(await put(host, large)).toBe(0);
    expect((await members(file('out'))).slice(0, 2)).toEqual([large, other].map(digest));
    expect(readFileSync(file('out')).indexOf(next)).toBe(Buffer.from(host).indexOf(next));
  });

  test('the same code gives the same file, with its permissions', async () => {
    chmodSync(file('in', pair), 0o700);
    expect(await put(inHost(pair), usual)).toBe(0);
    expect(digest(readFileSync(file('out')))).toBe(digest(readFileSync(file('in'))));
    expect(statSync(file('out')).mode & 0o777).toBe(0o700);
  });

  test.each([
    [pair, small, ['--member', '1'], 'is for gfx900, and cannot replace code for gfx1030'],
    [pair, code('gfx900:xnack+'), [], 'is for gfx900:xnack+, and cannot replace code for gfx900'],
    [pair, object('s_endpgm', { mcpu: 'gfx900' }), [], 'is relocatable, and cannot replace a linked code object'],
    [inRow([pair, pair]), small, [], 'choose with --member among 0, 2'],
    [bundle({ gfx900: objectWith('a', 'b', 'c', 'd', 'e') }), objectWith('k'), [], 'keep a.kd, b.kd, c.kd and 2 more'],
  ])('refusal %#', async (container, bytes, flags, message) => {
    expect(await put(container, bytes, ...flags)).toBe(1);
    expect(stderr).toContain(message);
    expect(existsSync(file('out'))).toBe(false);
  });

  test.each([
    [[], ['a', 'k']],
    [['--drop-kernels'], ['k']],
  ])('with the flags %j, the kernels are %j', async (flags, names) => {
    expect(await put(linked(objectWith('a', 'k')), small, ...flags)).toBe(0);
    expect(
      inspect(readFileSync(file('out')))
        .kernels.map(({ name }) => name)
        .sort(),
    ).toEqual(names);
  });

  test('never writes over its input', async () => {
    expect(await repack([file('in', pair), file('new.hsaco', small), '-o', file('in')])).toBe(1);
    expect(await members(file('in'))).toEqual([usual, other].map(digest));
  });
});

test('a source that is written in many chunks is whole', async () => {
  const lines = Array.from({ length: 20000 }, (_, i) => `v_fma_f32 v${i % 8}, v${i % 7}, v${i % 5}, v${i % 3}`);
  const original = linked(kernel('k', `${lines.join('\n')}\ns_endpgm`), { mcpu: 'gfx900' });
  expect(await disasm([file('in', original), '-o', file('k.s')])).toBe(0);
  expect(digest(linked(readFileSync(file('k.s'), 'utf8')))).toBe(digest(original));
});

test('disasm takes a container with a choice of GPU', async () => {
  const args = [file('in', inHost(pair)), '-o', file('k.s')];
  expect(await disasm(args)).toBe(1);
  expect(stderr).toContain('choose with --gpu among gfx900, gfx1030');
  expect(await disasm([...args, '--gpu', 'gfx1030', '--kernel', 'k'])).toBe(0);
  expect(readFileSync(file('k.s'), 'utf8')).toContain('.amdgcn_target "amdgcn-amd-amdhsa--gfx1030"');
});
