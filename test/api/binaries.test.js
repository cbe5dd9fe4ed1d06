import { expect, test } from 'vitest';
import { build, check, disassemble, InputError, inspect, members } from '../../src/index.js';
import { BITCODE, bundle, codeObject, compressed, hostObject } from '../inspect/samples.js';

const [cdna, rdna] = ['gfx90a', 'gfx1030'].map((gpu) => codeObject(gpu, [{ name: '_Z4gemmv', vgprs: 40 }]));
const BUNDLE = bundle({ gfx90a: cdna, gfx1030: rdna, gfx900: BITCODE });

async function listed(...args) {
  const all = [];
  for await (const member of members(...args)) all.push(member);
  return all;
}

test('members are found in a compressed bundle of a host file, and are inputs themselves', async () => {
  const found = await listed({ name: 'lib.so', contents: hostObject({ '.hip_fatbin': await compressed(BUNDLE) }) });
  expect(found.map(({ kind, target }) => `${kind} ${target}`)).toEqual([
    'code-object gfx90a',
    'code-object gfx1030',
    'bitcode gfx900',
  ]);
  expect(inspect(found[0]).kernels).toMatchObject([{ demangledName: 'gemm()', vgprs: 40 }]);
  expect(build(disassemble(found[0]).source).bytes).toEqual(cdna);
  expect(check(found[0])).toEqual({ findings: [], diagnostics: [] });
  expect(() => inspect(found[2])).toThrow(/^lib\.so.*LLVM bitcode/);
});

test('a reader is asked only for what is needed', async () => {
  const file = bundle({ gfx906: new Uint8Array([...codeObject('gfx906'), ...new Uint8Array(1 << 20)]), gfx1030: rdna });
  let total = 0;
  function read(offset, size) {
    total += size;
    return file.slice(offset, offset + size);
  }
  const [member, ...others] = await listed({ size: file.length, read }, { gpu: 'gfx1030' });
  expect([inspect(member).target, others]).toEqual(['gfx1030', []]);
  expect(total).toBeLessThan(file.length / 8);
});

test('damage is an item, and a file of no known format is an error', async () => {
  expect((await listed(BUNDLE.subarray(0, BUNDLE.length - 100))).map(({ kind }) => kind)).toContain('damage');
  await expect(listed('text')).rejects.toThrow(InputError);
});

test.each([inspect, disassemble])('%o refuses what is not one sound code object', (read) => {
  expect(() => read(BUNDLE)).toThrow('members() finds those within it');
  expect(() => read(cdna.subarray(0, 200))).toThrow(InputError);
  expect(() => read({ size: cdna.length, read: () => new Uint8Array(1) })).toThrow(
    /reading \d+ bytes at offset 0 gave 1/,
  );
  expect(() => read(cdna.buffer)).toThrow(TypeError);
});
