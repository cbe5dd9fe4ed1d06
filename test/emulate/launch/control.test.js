import { describe, expect, test } from 'vitest';
import { Workspace } from '../../cli/workspace.js';
import { dialect, FAMILIES, range, results } from '../kernels.js';

describe.each(FAMILIES)('on %s', (gpu) => {
  const { kernel, store, address, report, barrier, wait, target, lanes, generation } = dialect(gpu);
  const linear = (result, [x, y, z], [width, height]) =>
    `v_mov_b32 ${result}, ${z}\nv_mad_u32_u24 ${result}, ${result}, ${height}, ${y}\nv_mad_u32_u24 ${result}, ${result}, ${width}, ${x}`;

  test("the prologue of .kernel gives each ID a register of its own, beside scratch's and the other inputs", async () => {
    const ids = (kind) => ['x', 'y', 'z'].map((axis) => `${kind}_id_${axis}`);
    const [groups, groupSize] = [
      [2, 3, 2],
      [5, 3, 4],
    ];
    const all = [...ids('workitem'), ...ids('workgroup')];
    const body = `${linear('v10', ids('workitem'), groupSize)}\n${linear('v11', ids('workgroup'), groups)}
      v_mad_u32_u24 v10, v11, 60, v10\nv_mov_b32 v12, 0
      ${all.map((id) => `v_mad_u32_u24 v12, v12, 10, ${id}`).join('\n')}\n${store('v10', 'v12')}`;
    const digits = (i) => [i % 5, (i / 5) % 3, (i / 15) % 4, (i / 60) % 2, (i / 120) % 3, i / 360].map(Math.floor);
    for (const more of ['', '.inputs dispatch_ptr, queue_ptr, dispatch_id\n.scratch 8\n.lds 4']) {
      const source = kernel(body, { settings: `.inputs ${all.filter((id) => !id.endsWith('x')).join(', ')}\n${more}` });
      expect(await results(source, 720, { ...target, groups, groupSize })).toEqual(
        range(720, (i) => Number(digits(i).join(''))),
      );
    }
  });

  test('a long branch goes forwards and back, only if taken, and keeps SCC', () => {
    const far = '.fill 40000, 4, 0xffffffff';
    const body = `s_mov_b32 s20, 0\ns_mov_b32 s21, 0\ns_mov_b32 s22, 0
      again: s_add_u32 s20, s20, 1\ns_bitcmp1_b32 s20, 0\ns_branch ahead\n${far}
      ahead: s_addc_u32 s21, s21, 0\ns_cmp_lt_u32 s20, 5\ns_cbranch_scc1 again
      s_cselect_b32 s22, 1, 2\n${report('s20', 's21', 's22')}`;
    const space = new Workspace({ 'k.s': kernel(body, { settings: '.amdhsa_next_free_sgpr 48' }) });
    const flags = `--mcpu ${target.mcpu}${target.mattr ? ` --mattr ${target.mattr}` : ''} --long-branches s[44:45]`;
    const { stdout, stderr } = space.run(`run k.s ${flags} --groups 1 --group-size 1 u32[3]`);
    expect(stderr + stdout).toMatch(/^k ran on .*\n.*\n {2}\[0\] to \[2\]: 5 3 2\n$/);
  });

  test('functions are called directly, through a pointer and from each other', async () => {
    const body = `s_mov_b32 s20, 1
      s_getpc_b64 s[22:23]\n.Lhere: s_add_u32 s22, s22, twice - .Lhere\ns_addc_u32 s23, s23, 0
      s_swappc_b64 s[24:25], s[22:23]\ns_swappc_b64 s[24:25], s[22:23]
      ${generation >= 9 ? 's_call_b64 s[26:27], triple' : 's_mul_i32 s20, s20, 3'}
      ${report('s20')}\ns_endpgm
      twice: s_getpc_b64 s[28:29]\n.Lthere: s_add_u32 s28, s28, triple - .Lthere\ns_addc_u32 s29, s29, 0
      s_swappc_b64 s[26:27], s[28:29]\ns_add_u32 s20, s20, 1\ns_setpc_b64 s[24:25]
      triple: s_mul_i32 s20, s20, 3\ns_setpc_b64 s[26:27]`;
    expect(await results(kernel(body), 1, target)).toEqual([3 * (3 * (3 * 1 + 1) + 1)]);
  });

  test('a barrier holds every wave until the others have come, in a loop too', async () => {
    // Each turn passes every value on by 65 work-items, which is to another wave.
    const body = `v_lshlrev_b32 v1, 2, v0\nv_mov_b32 v2, 65\nv_mad_u32_u24 v2, v0, 1, v2\nv_and_b32 v2, 255, v2
      v_lshlrev_b32 v2, 2, v2\nv_mov_b32 v3, v0\ns_mov_b32 s20, 2
      again: ds_write_b32 v1, v3\n${barrier}\nds_read_b32 v3, v2\n${barrier}\ns_sub_u32 s20, s20, 1\ns_cbranch_scc0 again
      ${store('v0', 'v3')}`;
    const out = await results(kernel(body, { settings: '.lds 1024' }), 256, { ...target, groupSize: 256 });
    expect(out).toEqual(range(256, (i) => (i + 3 * 65) % 256));
  });

  test('a barrier does not wait for a wave that has ended', async () => {
    const body = `v_readfirstlane_b32 s20, v0\ns_cmp_eq_u32 s20, ${lanes}\ns_cbranch_scc1 done\n${barrier}\n${store('v0', 'v0')}\ndone:`;
    const out = await results(kernel(body), 3 * lanes, { ...target, groupSize: 3 * lanes });
    expect(out).toEqual(range(3 * lanes, (i) => (i >= lanes && i < 2 * lanes ? 0 : i)));
  });

  /** Spins until out[s20 + 1] is not zero, and stores one more than that in out[s20]. */
  const AFTER_THE_NEXT = `v_mov_b32 v1, s20\nv_mad_u32_u24 v2, v1, 1, 1\n${address('v2')}
    again: flat_load_dword v3, v[30:31]\n${wait}\nv_readfirstlane_b32 s21, v3\ns_cmp_eq_u32 s21, 0\ns_cbranch_scc1 again
    v_mad_u32_u24 v3, v3, 1, 1\n${store('v1', 'v3')}`;
  const chain = (count, start) =>
    kernel(`${start}\ns_cmp_eq_u32 s20, ${count - 1}\ns_cbranch_scc0 waits\nv_mov_b32 v1, 1\n${store(count - 1, 'v1')}
      s_endpgm\nwaits: ${AFTER_THE_NEXT}`);

  test('a wave may spin until a later one has written', async () => {
    const source = chain(4, `v_readfirstlane_b32 s20, v0\ns_lshr_b32 s20, s20, ${Math.log2(lanes)}`);
    expect(await results(source, 4, { ...target, groupSize: 4 * lanes })).toEqual([4, 3, 2, 1]);
  });

  test.each([1, 2])('a work-group may spin until a later one has written, on %i threads', async (threads) => {
    const source = chain(12, 's_mov_b32 s20, workgroup_id_x');
    expect(await results(source, 12, { ...target, groups: 12, threads })).toEqual(range(12, (i) => 12 - i));
  });
});

test('atomics from every thread all count', async () => {
  const { kernel, address, target } = dialect('gfx1100');
  const source = kernel(`${address(0)}\nv_mov_b32 v1, 1\nflat_atomic_add_u32 v[30:31], v1`);
  expect(await results(source, 1, { ...target, groups: 50_000, groupSize: 100 })).toEqual([5_000_000]);
});
