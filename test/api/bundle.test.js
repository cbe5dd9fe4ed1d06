import { expect, test } from 'vitest';
import { assemble, build, members } from '../../src/index.js';

const SOURCE = '.kernel k\n  s_endpgm\n.end_kernel\n';
const messages = ({ diagnostics }) =>
  diagnostics.flatMap((each) => [each, ...(each.notes ?? [])]).map(({ message }) => message);

test('a list of GPUs gives a bundle of what each alone gives', async () => {
  const gpus = ['gfx90a:xnack+', 'gfx90a:xnack-', 'gfx1100'];
  const { bytes } = build(SOURCE, { mcpu: gpus.join(',') });
  const found = [];
  for await (const { target, contents } of members(bytes)) found.push([target, contents.read(0, contents.size)]);
  expect(found).toEqual(gpus.map((mcpu) => [mcpu, build(SOURCE, { mcpu }).bytes]));
  expect(new TextDecoder().decode(bytes.subarray(0, 400))).toContain('hipv4-amdgcn-amd-amdhsa--gfx1100');
});

test('an error says which GPU it is for', () => {
  const result = build(SOURCE.replace('s_endpgm', 's_code_end\ns_endpgm'), { mcpu: 'gfx1100,gfx90a' });
  expect([result.bytes, messages(result).at(-1)]).toEqual([undefined, 'while building for gfx90a']);
});

test.each([
  [
    () => build(SOURCE, { mcpu: 'gfx90a,gfx90a:xnack-' }),
    'a runtime could not choose between gfx90a and gfx90a:xnack-',
  ],
  [() => build(SOURCE, { mcpu: 'gfx90a,' }), 'has an empty name'],
  [() => build(SOURCE, { mcpu: 'gfx90a,gfx1' }), "unknown processor 'gfx1'"],
  [() => build(SOURCE, { mcpu: 'gfx90a,gfx942', triple: 'amdgcn-mesa-mesa3d' }), 'only code objects for amdhsa'],
  [
    () => build(assemble(SOURCE, { mcpu: 'gfx90a' }).bytes, { mcpu: 'gfx90a,gfx942' }),
    'are for gfx90a, and not for gfx942',
  ],
  [() => assemble(SOURCE, { mcpu: 'gfx90a,gfx942' }), 'only for a build that links'],
])('%#: a wrong list is refused', (call, message) => {
  const result = call();
  expect([result.bytes, ...messages(result)]).toEqual([undefined, expect.stringContaining(message)]);
});
