// Caches, threads and fast paths change no result, so the other tests pass without them. These show that they are used.

import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { build, run } from '../../../dist/index.js';
import { dialect, LONG_PRELUDE, range, results } from '../kernels.js';

const { kernel, store, report, wait, target } = dialect('gfx942');

/** The label of each WebAssembly module that was compiled, and the count of calls from those to JavaScript. */
const engine = { labels: [], hostCalls: 0 };
const { Module, Instance } = WebAssembly;
const exported = new Set();

WebAssembly.Module = new Proxy(Module, {
  construct(_, [bytes]) {
    const module = new Module(bytes);
    engine.labels.push(Buffer.from(Module.customSections(module, 'name')[0]).toString('latin1'));
    return module;
  },
});

WebAssembly.Instance = new Proxy(Instance, {
  construct(_, [module, { env }]) {
    const counting =
      (callee) =>
      (...args) => {
        engine.hostCalls++;
        return callee(...args);
      };
    const isHost = (value) => typeof value === 'function' && !exported.has(value);
    const imports = Object.entries(env).map(([name, value]) => [name, isHost(value) ? counting(value) : value]);
    const instance = new Instance(module, { env: Object.fromEntries(imports) });
    exported.add(instance.exports.run);
    return instance;
  },
});

async function activityOf(launch) {
  Object.assign(engine, { labels: [], hostCalls: 0 });
  await launch();
  return { ...engine, regions: engine.labels.filter((label) => label.includes('code at')).length };
}

afterEach(() => vi.restoreAllMocks());

test('a code object is translated once, even when it comes in another array', async () => {
  const { bytes } = build(kernel(report(0xcac4e)), target);
  const launch = async () => expect(await results(bytes.slice(), 1)).toEqual([0xcac4e]);
  expect((await activityOf(launch)).regions).toBe(1);
  expect((await activityOf(launch)).labels).toEqual([]);
});

describe('late code in a long kernel', () => {
  const looping = (turns) =>
    kernel(
      `${LONG_PRELUDE}\ns_mov_b32 s20, ${turns}\n1: ${'v_div_fixup_f32 v1, v2, 2.0, v1\n'.repeat(8)}s_sub_u32 s20, s20, 1\ns_cbranch_scc0 1b`,
    );

  test('calls shared routines, and is translated again only once it is hot', async () => {
    const cold = await activityOf(() => results(looping(100), 1, target));
    const hot = await activityOf(() => results(looping(99_999), 1, target));
    expect(cold.labels).toContainEqual(expect.stringContaining('gfx942 64 v_div_fixup_f32'));
    expect(hot.regions).toBe(cold.regions + 1);
  });
});

test.each([
  ['global', 'global_load_dword v2, v1, s[40:41]', 'global_store_dword v1, v2, s[40:41]'],
  ['LDS', 'ds_write_b32 v1, v0', 'ds_read_b32 v2, v1'],
  ['scratch', 'scratch_store_dword off, v0, off', 'scratch_load_dword v2, off, off'],
  ['scalar', 's_load_dword s20, s[40:41], 0'],
])('%s accesses within bounds stay in WebAssembly, unless they are profiled', async (_, ...accesses) => {
  const source = kernel(`v_lshlrev_b32 v1, 2, v0\n.rept 8\n${accesses.join(`\n${wait}\n`)}\n.endr`, {
    settings: '.lds 256\n.scratch 4',
  });
  const hostCalls = async (profile) =>
    (await activityOf(() => results(source, 64, { ...target, groupSize: 64, profile }))).hostCalls;
  // The first write to a buffer takes the slow path, which marks the buffer to be copied back.
  expect(await hostCalls(false)).toBeLessThanOrEqual(1);
  expect(await hostCalls(true)).toBeGreaterThanOrEqual(8);
});

test.runIf(availableParallelism() > 1)('a worker thread runs a share of a long launch', async () => {
  const source = kernel(`s_mov_b32 s20, 99999\n1: s_sub_u32 s20, s20, 1\ns_cbranch_scc0 1b
    v_mov_b32 v1, workgroup_id_x\n${store('v1', 'v1')}`);
  const emit = vi.spyOn(Worker.prototype, 'emit');
  const out = new Uint32Array(200);
  async function workerInstructions() {
    emit.mockClear();
    await run(source, { ...target, groups: out.length, groupSize: 1, args: [out.fill(0)], threads: 2 });
    return emit.mock.calls.find(([event]) => event === 'message')?.[1].instructions ?? 0;
  }
  // The first launches may end before the thread has started.
  await expect.poll(workerInstructions, { timeout: 60_000 }).toBeGreaterThan(0);
  expect([...out]).toEqual(range(out.length));
});
