import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { readAll } from '../../src/core/bytes/byte-source.js';
import { md5 } from '../../src/core/bytes/md5.js';
import { check, inspect, members, repack, run } from '../../src/index.js';
import { link } from '../../src/link/link.js';
import { bundle, compressed, inRow } from '../inspect/samples.js';
import { addressOf, disasm, kernel, linked, metadata, object, section, symbols } from './harness.js';

const GFX900 = { mcpu: 'gfx900' };
const WAIT = 's_waitcnt lgkmcnt(0)\n';

const variable = (name, contents) =>
  `.p2align 2\n.type ${name},@object\n${name}: ${contents}\n.size ${name}, .-${name}\n`;
const add = (address) => `${address}s_load_dword s6, s[4:5], 0\n${WAIT}s_add_u32 s7, s7, s6\n`;
const throughGot = (name) => `${addressOf(name, 'gotpcrel32')}s_load_dwordx2 s[4:5], s[4:5], 0\n${WAIT}`;

/** It stores the sum of `start`, of what `code` adds, and of the 100 that `helper` adds. */
const summing = (name, start, code) =>
  kernel(
    name,
    `s_mov_b32 s7, ${start}\n${code}${throughGot('helper')}s_swappc_b64 s[8:9], s[4:5]
     s_load_dwordx2 s[0:1], s[0:1], 0\n${WAIT}v_mov_b32 v0, 0\nv_mov_b32 v1, s7
     global_store_dword v0, v1, s[0:1]\ns_endpgm`,
    '.amdhsa_user_sgpr_kernarg_segment_ptr 1',
  );

const COMMON = add(addressOf('counter')) + add(throughGot('setting'));
const ARGUMENT = '.args: [{ .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }], .symbol';
const PROGRAM = `
.globl helper
.type helper,@function
helper: s_add_u32 s7, s7, 0x64
  s_setpc_b64 s[8:9]
.size helper, .-helper
${summing('first', 1, COMMON + add(addressOf('table')))}
${summing('second', 2, COMMON + add(addressOf('table')) + add(addressOf('own')))}
${summing('third', 3, '')}
.rodata
${variable('table', '.long 1000\n.fill 2000, 4, 7')}
.data
.globl setting, unused
${variable('counter', '.long 10000\n.zero 512')}
${variable('setting', '.long 200000\n.zero 512')}
${variable('unused', '.long 5\n.zero 512')}
${variable('own', '.long 3000000')}
${metadata('first', 'second', 'third').replaceAll('.symbol', ARGUMENT)}`;

const original = linked(PROGRAM, GFX900);
const edited = (name, from, to, bytes = original) => linked(disasm(bytes, { kernel: name }).text.replace(from, to));
const count = (bytes, name) => disasm(bytes).text.match(new RegExp(`^${name}(\\.\\d+)?:`, 'gm')).length;

async function sums(bytes) {
  const results = {};
  for (const { name } of inspect(bytes).kernels) {
    const out = new Uint32Array(1);
    await run(bytes, { kernel: name, groups: [1], groupSize: [1], args: [out] });
    results[name] = out[0];
  }
  return Object.entries(results);
}

const withSecond = (second) => Object.entries({ first: 211101, second, third: 103 });

describe('one kernel', () => {
  test('is replaced, and the others and all variables stay, once each', async () => {
    const code = edited('second', /s_mov_b32 s7, 2/, 's_mov_b32 s7, 9\n.fill 100, 4, 0xbf800000');
    const { bytes, diagnostics } = await repack(original, code);
    expect(diagnostics).toEqual([]);
    expect(await sums(bytes)).toEqual(withSecond(3211109));
    for (const name of ['second', 'table', 'counter', 'setting', 'unused', 'own']) expect(count(bytes, name)).toBe(1);
    expect(
      disasm(bytes)
        .text.match(/(?<=\.globl ).*/g)
        .sort(),
    ).toEqual(
      disasm(original)
        .text.match(/(?<=\.globl ).*/g)
        .sort(),
    );
    expect(check(bytes).findings).toEqual([]);
  });

  test.each([
    ['a function', /s7, s7, 0x64/, 's7, s7, 0x6e', 3211112],
    ['a constant', /0x000003e8/, '2000', 3212102],
    ['a variable of its own', /0x002dc6c0/, '0', 211102],
  ])('an edit to %s changes no other kernel', async (_, from, to, sum) => {
    expect(await sums((await repack(original, edited('second', from, to))).bytes)).toEqual(withSecond(sum));
  });

  test('brings its own metadata', async () => {
    const { bytes } = await repack(original, edited('second', /(_vgpr|vgpr_count:) +8/g, '$1 41'));
    expect(inspect(bytes).kernels.map(({ name, vgprs }) => `${name} ${vgprs}`)).toEqual([
      'first 8',
      'second 41',
      'third 8',
    ]);
  });

  test('can be replaced again and again without growing', async () => {
    const again = async (bytes) => (await repack(bytes, edited('second', '', '', bytes))).bytes;
    const twice = await again(await again(original));
    const thrice = await again(twice);
    expect(await sums(thrice)).toEqual(withSecond(3211102));
    expect(section(thrice, '.text').size).toBe(section(twice, '.text').size);
  });

  test('with a new name is added', async () => {
    const { bytes } = await repack(original, edited('third', /third/g, 'fourth'));
    expect(await sums(bytes)).toEqual([...withSecond(3211102), ['fourth', 103]]);
  });

  test('takes the place of all with dropKernels', async () => {
    const code = edited('third', '', '');
    expect((await repack(original, code, { dropKernels: true })).bytes).toEqual(code);
  });

  test('stays for code that runs into it', async () => {
    const old = linked(kernel('a', 's_branch .Lshared') + kernel('b', '.Lshared: s_sleep 1\ns_endpgm'), GFX900);
    const { bytes } = await repack(old, linked(kernel('b', 's_sleep 2\ns_endpgm'), GFX900));
    expect(disasm(bytes, { kernel: 'a' }).text.match(/s_sleep \d/g)).toEqual(['s_sleep 1']);
    expect(disasm(bytes, { kernel: 'b' }).text.match(/s_sleep \d/g)).toEqual(['s_sleep 2']);
  });

  test('leaves the variables of a file that has no other kernel', async () => {
    const old = linked(`${kernel('k', 's_endpgm')}.data\n.globl v\n${variable('v', '.long 1')}`, GFX900);
    expect(symbols((await repack(old, edited('k', '', '', old))).bytes)).toHaveProperty('v');
  });

  const stripped = link([{ name: 'a.o', bytes: object(PROGRAM, GFX900) }], { strip: 'all' });
  const unmovable = linked(kernel('a', 's_getpc_b64 s[4:5]\ns_endpgm') + kernel('third', 's_endpgm'), GFX900);
  test.each([
    [original, () => edited('second', /0x00002710/, '1'), 'its variable counter has another size or value'],
    [original, () => edited('second', /0x00030d40/, '1'), 'its variable setting has another size or value'],
    [original, () => edited('third', /version 6/, 'version 5'), 'the objects differ in ABI version'],
    [stripped, () => edited('second', '', '', stripped), 'cannot tell whether its data at .data+0x0'],
    [unmovable, () => edited('third', '', ''), 'a+0x0: cannot tell what address is made'],
  ])('refusal %#', async (old, make, message) => {
    await expect(repack(old, make())).rejects.toThrow(message);
  });
});

describe('the library', () => {
  const other = linked(kernel('k', 's_endpgm'), { mcpu: 'gfx1030' });
  const pair = bundle({ gfx900: original, gfx1030: other });
  const code = edited('second', /s7, 2/, 's7, 4');

  test('finds the member for the GPU in a compressed bundle', async () => {
    const found = [];
    for await (const { contents } of members((await repack(await compressed(pair), code)).bytes))
      found.push(readAll(contents));
    expect(await sums(found[0])).toEqual(withSecond(3211104));
    expect(found[1]).toEqual(other);
  });

  test('needs an index where several are for the GPU', async () => {
    const both = inRow([pair, pair]);
    await expect(repack(both, code)).rejects.toThrow('holds 2 code objects for gfx900: choose a member among 0, 2');
    await expect(repack(both, code, { member: 9 })).rejects.toThrow('holds no code object with the index 9');
    const { bytes } = await repack(both, code, { member: 2 });
    expect(bytes.subarray(0, pair.length)).toEqual(pair);
  });

  test.each([0, 55, 56, 64, 1000])('has the MD5 of %i bytes', (length) => {
    const bytes = Uint8Array.from({ length }, (_, index) => index * 37);
    expect(Buffer.from(md5(bytes))).toEqual(createHash('md5').update(bytes).digest());
  });
});
