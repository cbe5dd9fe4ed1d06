import { expect, onTestFinished, test, vi } from 'vitest';
import * as library from '../../src/index.js';

const mcpu = 'gfx942';
const SOURCE = '.kernel k()\ns_endpgm\n.end_kernel\n';
const object = library.assemble(SOURCE, { mcpu }).bytes;
const linked = library.link(object).bytes;
const LAUNCH = { groups: 1, groupSize: 1 };

const warning = (name, wrong, right) =>
  `${name}() has no option '${wrong}', so it is ignored${right ? `; did you mean '${right}'?` : ''}`;

function watchConsole() {
  const spy = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  return spy.mock.calls;
}

test.each([
  ['build', SOURCE, { mcpu }, 'checks', 'check'],
  ['build', SOURCE, { mcpu }, 'code-object-version', 'codeObjectVersion'],
  ['build', SOURCE, { mcpu }, 'includeDirs', 'include'],
  ['build', SOURCE, { mcpu }, 'colour', undefined],
  ['assemble', SOURCE, { mcpu }, 'gpu', 'mcpu'],
  ['link', object, {}, 'allowundefined', 'allowUndefined'],
  ['check', linked, {}, 'stirct', 'strict'],
  ['disassemble', linked, {}, 'kernels', 'kernel'],
  ['run', linked, LAUNCH, 'maxInstruction', 'maxInstructions'],
])('%s gives the same result and a warning (%#)', async (name, input, options, wrong, right) => {
  const call = { ...library }[name];
  const { diagnostics, ...result } = await call(input, { ...options, [wrong]: true });
  const { diagnostics: usual = [], ...expected } = await call(input, options);
  expect(result).toEqual(expected);
  expect(diagnostics).toEqual([{ severity: 'warning', message: warning(name, wrong, right) }, ...usual]);
});

test.each([
  ['inspect', 'detail', 'details', (more) => library.inspect(linked, more)],
  ['members', 'mcpu', 'gpu', (more) => library.members(linked, more).next()],
  ['decode', 'matr', 'mattr', (more) => library.decode(new Uint8Array(4), { mcpu, ...more })],
  ['encode', 'attr', 'mattr', (more) => library.encode([], { mcpu, ...more })],
  ['mnemonics', 'mattrs', 'mattr', (more) => library.mnemonics({ mcpu, ...more })],
  ['kernelAbi', 'lds', 'ldsBytes', (more) => library.kernelAbi({ mcpu, ...more })],
  ['kernelSource', 'autoWait', 'autoWaits', (more) => library.kernelSource({ name: 'k', ...more }, '')],
  ['run', 'group', 'groups', (more) => expect(library.run(linked, more)).rejects.toThrow()],
])('%s logs the warning once where it returns no diagnostics', async (name, wrong, right, call) => {
  const logged = watchConsole();
  await call({ [wrong]: 1 });
  await call({ [wrong]: 1 });
  expect(logged).toEqual([[`wavesmith: warning: ${warning(name, wrong, right)}`]]);
});

test('the options of a watch and the names of limits are checked too', async () => {
  const { diagnostics } = await library.run(linked, { ...LAUNCH, watch: { breakpoint: [] } });
  expect(diagnostics[0].message).toBe(warning('run', 'watch.breakpoint', 'watch.breakpoints'));
  expect(library.build(SOURCE, { mcpu, limits: { error: 1 } }).diagnostics[0].message).toMatch(/mean 'errors'/);
});

test('one object can serve several steps, and an undefined option is not given', () => {
  const logged = watchConsole();
  const options = { mcpu, check: true, debug: true, nothing: undefined };
  expect(library.link(library.assemble(SOURCE, options).bytes, options).diagnostics).toEqual([]);
  library.mnemonics(options);
  expect(logged).toEqual([]);
});
