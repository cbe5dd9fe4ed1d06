import { expect, test } from 'vitest';
import { assemble, build, run } from '../../../dist/index.js';
import { described, dialect } from '../kernels.js';

const { kernel, store, address, load, target } = dialect('gfx900');

async function findingOf(input, options) {
  const { findings } = await run(input, {
    ...target,
    groups: 1,
    groupSize: 64,
    args: [new Uint32Array(64)],
    ...options,
  });
  expect(findings).toHaveLength(1);
  return findings[0];
}

const STRAY = `.macro put index
  global_store_dword \\index, v0, s[4:5]
.endm
.kernel stray(out: ptr)
  .inputs workgroup_id_y
  s_load_dwordx2 s[4:5], kernarg_ptr, arg.out
  v_lshl_add_u32 v1, workgroup_id_y, 7, workitem_id_x
  v_lshlrev_b32 v1, 2, v1
  s_waitcnt lgkmcnt(0)
  put v1
  s_endpgm
.end_kernel`;
const STRAY_LAUNCH = { groups: [1, 3], groupSize: 128, args: [new Uint32Array(200)] };

test('a finding names the instruction, its lines, the work-group, the lane, the address and the argument', async () => {
  const finding = await findingOf({ name: 'stray.s', contents: STRAY }, STRAY_LAUNCH);
  expect(finding).toMatchObject({
    rule: 'out-of-bounds',
    severity: 'error',
    message: `in wave 1 of work-group (0, 1, 0), lane 8 writes 4 bytes at ${finding.memoryAddress}, which is at offset 800 of the argument 'out' (800 bytes)`,
    fix: 'keep the index within the buffer',
    file: 'stray.s',
    section: '.text',
    symbol: 'stray',
    instruction: 'global_store_dword v1, v0, s[4:5]',
    source: [
      { file: 'stray.s', line: 2, column: 3, text: '  global_store_dword v1, v0, s[4:5]' },
      { file: 'stray.s', line: 10 },
    ],
    workgroup: [0, 1, 0],
    wave: 1,
    lane: 8,
  });
  // A buffer is aligned to 256 bytes, and so is a kernel's code.
  expect([BigInt(finding.memoryAddress) % 256n, finding.address % 256]).toEqual([800n % 256n, 24]);
});

test('in a binary, a finding has a line only if there is a line table', async () => {
  for (const make of [assemble, build]) {
    const made = (debug) => make({ name: 'stray.s', contents: STRAY }, { ...target, debug }).bytes;
    expect((await findingOf(made(false), STRAY_LAUNCH)).source).toBeUndefined();
    expect((await findingOf(made(true), STRAY_LAUNCH)).source).toEqual([
      { file: 'stray.s', line: 10, column: 1, text: '' },
    ]);
  }
});

const LDS = { settings: '.lds 64' };
const SCRATCH = { settings: '.scratch 16' };
const READ = 'flat_load_dword v2, v[30:31]';

test.each([
  [
    'out-of-bounds',
    /lane 0 reads 4 bytes .* 4 bytes before the start of the argument 'out'/,
    'global_load_dword v2, v0, s[40:41] offset:-4',
  ],
  ['out-of-bounds', /lane 0 reads 4 bytes at 0x0, .* null pointer/, `s_mov_b64 s[40:41], 0\n${address('v0')}\n${READ}`],
  ['out-of-bounds', /far from every buffer/, `s_mov_b32 s41, 0x1234\n${address('v0')}\n${READ}`],
  ['out-of-bounds', /the wave reads 4 bytes .* offset 256 of the argument 'out'/, 's_load_dword s20, s[40:41], 0x100'],
  ['out-of-bounds', /the kernarg segment is read-only/, 'global_store_dword v0, v0, s[4:5]'],
  ['out-of-bounds', /the code object is read-only/, `s_getpc_b64 s[40:41]\n${store(0, 'v0')}`],
  [
    'out-of-bounds',
    /lane 16 writes 4 bytes at 0x40, .* of LDS \(64 bytes\)/,
    'v_lshlrev_b32 v1, 2, v0\nds_write_b32 v1, v0',
    LDS,
  ],
  [
    'out-of-bounds',
    /lane 4 writes 4 bytes .* of scratch \(16 bytes\)/,
    'v_lshlrev_b32 v1, 2, v0\nscratch_store_dword v1, v0, off',
    SCRATCH,
  ],
  ['out-of-bounds', /the wave jumps to 0x\w+, where there is no code/, 's_setpc_b64 s[40:41]'],
  ['out-of-bounds', /v200/, 's_movk_i32 s20, 0xc8\ns_set_gpr_idx_on s20, gpr_idx(SRC0)\nv_mov_b32_e32 v1, v0'],
  ['misaligned-access', /lane 1 updates 4 bytes .* not a multiple of 4/, 'global_atomic_add v0, v0, s[40:41]'],
  ['trap', /the wave raised trap 2/, 's_trap 2'],
  ['hang', /the wave halts/, 's_sethalt 1'],
  ['unsupported-instruction', /images/, 'image_load v[0:3], v0, s[8:15] dmask:0xf'],
  ['unsupported-instruction', /GDS/, 'ds_write_b32 v0, v0 gds'],
])('%s: %s', async (rule, message, body, settings) => {
  const finding = await findingOf(kernel(body, settings));
  expect(finding).toMatchObject({ rule, severity: 'error', message: expect.stringMatching(message), symbol: 'k' });
  expect([finding.instruction, finding.source[0].text]).toEqual(Array(2).fill(body.split('\n').at(-1)));
  expect(finding.fix).not.toBe('');
});

test('an address that loses its carry is told so', async () => {
  const { fix } = await findingOf(kernel(`s_sub_u32 s41, s41, 1\n${address('v0')}\n${READ}`));
  expect(fix).toBe('add the carry to the high word of the address');
});

test('bytes that are no instruction, and the end of the code, are illegal', async () => {
  const bytes = await findingOf(kernel('.long 0xffffffff'));
  expect(bytes).toMatchObject({ rule: 'illegal-instruction', instruction: undefined, symbol: 'k' });
  const end = await findingOf(described('s_nop 0', {}).replace('s_endpgm', ''), { args: [] });
  expect(end.rule).toBe('illegal-instruction');
});

test('what is never reached is no mistake', async () => {
  const source = kernel('s_branch over\ns_trap 2\nds_write_b32 v0, v0 gds\n.long 0xffffffff\nover:');
  expect((await run(source, { ...target, groups: 1, groupSize: 1, args: [null] })).findings).toEqual([]);
});

test('a launch hangs only past its limit on instructions', async () => {
  const source = kernel('s_movk_i32 s20, 99\nagain: s_sub_u32 s20, s20, 1\ns_cbranch_scc0 again');
  const launch = (maxInstructions) =>
    run(source, { ...target, groups: 2, groupSize: 1, args: [null], maxInstructions });
  expect(await launch(408)).toEqual({ findings: [], statistics: { instructions: 408, waves: 2 } });
  expect((await launch(407)).findings).toMatchObject([{ rule: 'hang', workgroup: [1, 0, 0] }]);
});

test('an endless loop is shown at one of its instructions', async () => {
  const finding = await findingOf(kernel('again:\ns_nop 0\ns_branch again'), { maxInstructions: 1e5 });
  expect(finding).toMatchObject({ rule: 'hang', message: expect.stringContaining('after 100000 instructions') });
  expect(['s_nop 0', 's_branch again']).toContain(finding.source[0].text);
});

test('a barrier that nobody signals is a hang at once', async () => {
  const gfx12 = dialect('gfx1201');
  const finding = await findingOf(gfx12.kernel('s_barrier_wait -1'), gfx12.target);
  expect(finding).toMatchObject({ rule: 'hang', message: expect.stringContaining('a barrier that cannot complete') });
});

test('a widened load and a buffer instruction past its range are no mistakes', async () => {
  const out = Uint32Array.of(1, 2, 3);
  const body = `${load(4, 's[20:23]', 's[40:41]', 0)}
    s_mov_b32 s42, 8\ns_mov_b32 s43, 0x20000
    buffer_load_dword v2, off, s[40:43], 0 offset:4000\ns_waitcnt 0
    buffer_store_dword v2, off, s[40:43], 0 offset:8\n${store(0, 'v2')}`;
  const { findings } = await run(kernel(body), { ...target, groups: 1, groupSize: 1, args: [out] });
  expect([findings, ...out]).toEqual([[], 0, 2, 3]);
});
