// How much memory launches need. Each test measures a process of its own, in which nothing else has run.
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { MAIN, ROOT, Workspace } from '../../cli/workspace.js';
import { dialect } from '../kernels.js';

const MIB = 2 ** 20;
const { kernel, store, target } = dialect('gfx942');

/** Work-group i writes `variant` to out[1024 * (i % 65536)], so 65,536 of them write to every page of 256 MiB. */
const SOURCE = kernel(
  `s_and_b32 s20, workgroup_id_x, 0xffff\nv_lshlrev_b32 v1, 10, s20\nv_mov_b32 v2, variant\n${store('v1', 'v2')}`,
  { settings: '.lds 1024\n.scratch 64' },
);

/** Runs `script` with the library at hand, and gives what it returns. `peak` and `live` give sizes in MiB. */
function measure(script) {
  const program = `import { build, run } from '${pathToFileURL(join(ROOT, 'dist/index.js'))}';
    const code = (variant) => build('variant = ' + variant + '\\n' + ${JSON.stringify(SOURCE)}, ${JSON.stringify(target)}).bytes;
    const peak = () => process.resourceUsage().maxRSS / 1024;
    async function live() {
      for (let i = 0; i < 3; i++) gc(), await new Promise((resolve) => setTimeout(resolve));
      const { heapUsed, external } = process.memoryUsage();
      return (heapUsed + external) / ${MIB};
    }
    console.log(JSON.stringify(await (${script})()));`;
  const { stdout, stderr } = new Workspace().spawn(process.execPath, ['--expose-gc', '--input-type=module'], {
    input: program,
  });
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

test('ten thousand launches leave nothing behind, with or without findings and checks', () => {
  const [before, after] = measure(`async () => {
    const bytes = code(1);
    async function launches(count) {
      for (let i = 0; i < count; i++) {
        const args = [new Uint32Array(i % 7 ? 1024 : 0)];
        await run(bytes, { groups: 1, groupSize: 64, args, check: i % 10 === 0 });
      }
      return live();
    }
    return [await launches(2000), await launches(10000)];
  }`);
  // The engine's own compiled code takes part of this, which is 100 bytes for each launch.
  expect(after - before).toBeLessThan(1);
});

test('only the latest kernels stay translated', () => {
  const [before, after] = measure(`async () => {
    async function launches(first, end) {
      for (let i = first; i < end; i++) await run(code(i), { groups: 1, groupSize: 1, args: [new Uint32Array(1)] });
      return live();
    }
    // The caches hold 256 kernels, so they are full before the first measurement.
    return [await launches(0, 300), await launches(300, 500)];
  }`);
  expect(after - before).toBeLessThan(3);
});

test('a grid of a million work-groups needs no more memory than one of 65,536', () => {
  const [before, after] = measure(`async () => {
    const launch = { groupSize: 1, args: [new Uint32Array(2 ** 26)], threads: 1 };
    await run(code(1), { ...launch, groups: 2 ** 16 });
    const before = peak();
    await run(code(1), { ...launch, groups: 2 ** 20 });
    return [before, peak()];
  }`);
  expect(after - before).toBeLessThan(32);
});

test('buffers past the limit are refused before any is copied', () => {
  const { messages, growth } = measure(`async () => {
    const [bytes, launch] = [code(1), { groups: 1, groupSize: 1 }];
    await run(bytes, { ...launch, args: [new Uint32Array(1)] });
    const refusal = (size, check) =>
      run(bytes, { ...launch, args: [new Uint8Array(size + 1)], check }).catch(({ message }) => message);
    const before = peak();
    return { messages: [await refusal(3 * 2 ** 30, false), await refusal(2 ** 29, true)], growth: peak() - before };
  }`);
  expect(messages).toEqual([expect.stringContaining('limit is 3 GiB'), expect.stringContaining('limit is 512 MiB')]);
  expect(growth).toBeLessThan(32);
});

describe('the command', () => {
  const FILES = {
    'k.s': `variant = 7\n${SOURCE}`,
    'two.s': kernel('', { parameters: 'other: ptr' }),
    'peak.cjs': "process.on('exit', () => console.log(process.resourceUsage().maxRSS / 1024));",
  };

  /** `peak` is in MiB. */
  function runIn(workspace, args) {
    const words = `run --mcpu gfx942 --group-size 1 --threads 1 ${args}`.split(' ');
    const { stdout, stderr } = workspace.spawn(process.execPath, ['--require', './peak.cjs', MAIN, ...words]);
    return { stdout, stderr, peak: Number(stdout.trim().split('\n').at(-1)) };
  }

  test('holds a buffer twice, though it reads it, says what changed and saves it', () => {
    const workspace = new Workspace(FILES);
    const small = runIn(workspace, 'k.s --groups 1 u32[1]');
    for (const buffer of [`u32[${2 ** 25}]=1:in.npy`, 'in.npy:out.npy']) {
      const { stdout, peak } = runIn(workspace, `k.s --groups ${buffer.startsWith('in') ? 200 : 100} ${buffer}`);
      expect(stdout).toContain('100 changed');
      expect(peak - small.peak).toBeLessThan(2.5 * 128);
    }
  });

  test.each([
    ['u8[2e9]=1 u8[2e9]', 'the limit of 3 GiB'],
    ['u8[2e9]=1 large.npy', 'the limit of 3 GiB'],
    ['u8[5e8]=1 u8[5e8] --check', "a checked run's limit of 512 MiB"],
  ])('refuses %s before it fills the first buffer', (args, limit) => {
    const workspace = new Workspace({ ...FILES, 'large.npy': '' });
    truncateSync(workspace.path('large.npy'), 2e9);
    const { stderr, peak } = runIn(workspace, `two.s --groups 1 ${args}`);
    expect(stderr).toContain(`the argument 'other' takes the buffers past ${limit}`);
    expect(peak).toBeLessThan(256);
  });
});
