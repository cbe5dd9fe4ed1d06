// Threads and observers change how a launch is translated and scheduled, and must not change what it computes.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { run } from '../../../dist/index.js';
import { dialect, range } from '../kernels.js';

const TRANSPOSE = readFileSync(new URL('../../../examples/transpose-gfx1100.s', import.meta.url));

test.each([
  [{ threads: 1 }, 1024],
  [{ threads: 2 }, 1024],
  [{ threads: 64 }, 1024],
  [{ check: true }, 64],
  [{ profile: true }, 64],
  [{ watch: { workgroup: [1, 2], wave: 3, onStop: () => 'step' } }, 64],
  [{ check: true, profile: true, watch: { onInstruction() {} } }, 64],
])('a transpose through LDS gives the same with %j', async (options, size) => {
  const from = Uint32Array.from({ length: size * size }, (_, i) => Math.imul(i, 0x9e3779b1));
  const to = new Uint32Array(size * size);
  const launch = { groups: [size / 16, size / 16], groupSize: [16, 16], args: [from, to, size, size] };
  const { findings, statistics } = await run(TRANSPOSE, { ...launch, ...options });
  const waves = (size * size) / 32;
  expect([findings, statistics]).toEqual([[], { waves, instructions: 26 * waves }]);
  expect(to.findIndex((word, i) => word !== from[(i % size) * size + Math.floor(i / size)])).toBe(-1);
});

test('what a launch leaves undefined does not depend on which thread ran what before', async () => {
  const { kernel, store, target } = dialect('gfx942');
  // Each work-group reports a register, LDS and scratch, and then spoils them.
  const body = `v_lshlrev_b32 v1, 2, v0\nds_read_b32 v2, v1\nscratch_load_dword v3, off, off\ns_waitcnt 0
    v_add3_u32 v2, v2, v3, v9\nv_add_u32 v2, s30, v2\nv_lshl_add_u32 v4, workgroup_id_x, 6, v0\n${store('v4', 'v2')}
    v_mov_b32 v9, v4\ns_mov_b32 s30, workgroup_id_x\nds_write_b32 v1, v4\nscratch_store_dword off, v4, off`;
  for (const threads of range(3, (i) => i + 1)) {
    const out = new Uint32Array(64 * 20_000);
    const source = kernel(body, { settings: '.lds 256\n.scratch 4' });
    await run(source, { ...target, groups: 20_000, groupSize: 64, args: [out], threads });
    expect([...new Set(out)]).toEqual([(4 * 0xdeadbeef) % 2 ** 32]);
  }
});
