import { describe, expect, test } from 'vitest';
import { build, run } from '../../../dist/index.js';
import { described, dialect, FAMILIES, POISON, range, results } from '../kernels.js';

const GRID = { groups: [2, 3, 4], groupSize: [5, 6, 7], globalOffset: [8, 9, 10] };
const AXES = ['x', 'y', 'z'];

describe('hidden arguments', () => {
  const { kernel, load, report, target } = dialect('gfx900');
  const hidden = (names, options) => {
    const loads = names.map((name, i) => {
      const offset = `arg.hidden_${name}`;
      const half = `s_bfe_u32 s${20 + i}, s${20 + i}, 16 << 16 | (8 * (${offset} & 2))`;
      return `${load(1, `s${20 + i}`, 'kernarg_ptr', `${offset} & ~3`)}\n${/group_size|remainder|dims/.test(name) ? half : ''}`;
    });
    const settings = `.inputs ${names.map((name) => `hidden_${name}`).join(', ')}\n.lds 32`;
    const source = kernel(`${loads.join('\n')}\n${report(...names.map((_, i) => `s${20 + i}`))}`, { settings });
    return results(source, names.length, { ...target, ...GRID, ...options });
  };
  const each = (name) => AXES.map((axis) => `${name}_${axis}`);

  test.each([2, 3, 4, 5, 6])('give the global offset, and no services, in V%i', async (codeObjectVersion) => {
    expect(await hidden([...each('global_offset'), 'printf_buffer'], { codeObjectVersion })).toEqual([8, 9, 10, 0]);
  });

  test.each([4, 5])('tell a hostcall from a null pointer in V%i', async (codeObjectVersion) => {
    const body = `${load(2, 's[20:21]', 'kernarg_ptr', 'arg.hidden_hostcall_buffer')}
      v_mov_b32 v1, 0
      global_load_dword v1, v1, s[20:21] offset:24`;
    const source = kernel(body, { settings: '.inputs hidden_hostcall_buffer' });
    const { bytes } = await build({ name: 'k.s', contents: source }, { ...target, codeObjectVersion });
    const { findings } = await run(bytes, { groups: [1], groupSize: [1], args: [new Uint32Array(1)] });
    expect(findings).toMatchObject([
      { rule: 'unsupported-instruction', message: expect.stringContaining('the kernel prints or fails an assertion') },
    ]);
  });

  test.each([5, 6])('describe the launch in V%i', async (codeObjectVersion) => {
    const names = [
      ...each('block_count'),
      ...each('group_size'),
      ...each('remainder'),
      'grid_dims',
      'dynamic_lds_size',
    ];
    expect(await hidden(names, { codeObjectVersion, dynamicLds: 100 })).toEqual([2, 3, 4, 5, 6, 7, 0, 0, 0, 3, 100]);
    expect(await hidden(['grid_dims'], { codeObjectVersion, groups: [1, 1], groupSize: 1 })).toEqual([2]);
  });
});

test.each([2, 3, 4, 5, 6])('the dispatch packet describes the launch in V%i', async (codeObjectVersion) => {
  const { kernel, load, report, target } = dialect('gfx803');
  const body = `${load(8, 's[20:27]', 'dispatch_ptr', 0)}\n${load(2, 's[28:29]', 'dispatch_ptr', 40)}
    s_lshr_b32 s20, s20, 16\ns_cmp_eq_u64 s[28:29], kernarg_ptr\ns_cselect_b32 s28, 1, 0
    ${report(...range(9, (i) => `s${20 + i}`))}`;
  const source = kernel(body, { settings: '.inputs dispatch_ptr\n.lds 64\n.scratch 24' });
  const packet = await results(source, 9, { ...target, ...GRID, codeObjectVersion, dynamicLds: 4 });
  expect(packet).toEqual([3, 5 | (6 << 16), 7, 10, 18, 28, 24, 68, 1]);
});

describe('variables', () => {
  const { kernel, load, report, address, wait, store, target } = dialect('gfx900');
  const pointTo = (symbol, kind = 'rel32') => `s_getpc_b64 s[20:21]
    s_add_u32 s20, s20, ${symbol}@${kind}@lo+4\ns_addc_u32 s21, s21, ${symbol}@${kind}@hi+12`;
  const follow = load(2, 's[20:21]', 's[20:21]', 0);
  const reportPointee = `${load(1, 's22', 's[20:21]', 0)}\n${report('s22')}`;

  test.each([
    ['a pointer to a local symbol', pointTo('pointer'), '.data\npointer: .quad table + 4'],
    ['a pointer to a global symbol', pointTo('pointer'), '.globl table\n.data\npointer: .quad table + 4'],
    ['the global offset table', pointTo('second', 'gotpcrel32'), '.globl second'],
  ])('are reached through %s, which the loader relocates', async (_, start, data) => {
    const source = `${kernel(`${start}\n${follow}\n${reportPointee}`)}${data}\n.rodata\ntable: .long 11\nsecond: .long 22`;
    expect(await results(source, 1, target)).toEqual([22]);
  });

  test('that the code object lacks are null if weak, and otherwise an error', async () => {
    const source = kernel(`${pointTo('absent', 'gotpcrel32')}\n${follow}\n${report('s20', 's21')}`);
    expect(await results(`${source}.weak absent`, 2, target)).toEqual([0, 0]);
    const { bytes } = build(source, { ...target, allowUndefined: true });
    await expect(results(bytes, 2)).rejects.toThrow("it needs the symbol 'absent', which it does not define");
  });

  test.each([
    ['.data\ncounter: .long 40', 42],
    ['.bss\ncounter: .zero 4', 2],
  ])('can be written, and start afresh in each launch', async (data, sum) => {
    const add = `${address(0, 's[20:21]')}\nv_mov_b32 v2, 1\nflat_atomic_add v[30:31], v2\n${wait}`;
    const body = `${pointTo('counter')}\n${add}\n${add}\nflat_load_dword v2, v[30:31]\n${wait}\n${store(0, 'v2')}`;
    const { bytes } = build(kernel(body) + data, target);
    expect([await results(bytes, 1), await results(bytes, 1)]).toEqual([[sum], [sum]]);
  });
});

test.each(['gfx90a', 'gfx942', 'gfx950', 'gfx1250'])('%s preloads arguments into SGPRs', async (gpu) => {
  const { report, target, generation } = dialect(gpu);
  // Up to gfx950, the first 256 bytes are for firmware that does not preload.
  const start = generation === 9 ? 's_trap 2\n.p2align 8' : '';
  const directives = {
    user_sgpr_kernarg_segment_ptr: 1,
    user_sgpr_kernarg_preload_length: 4,
    user_sgpr_kernarg_preload_offset: 2,
    ...(generation === 9 && { accum_offset: 32 }),
  };
  const source = described(`${start}\ns_mov_b64 s[40:41], s[2:3]\n${report('s4', 's5')}`, directives);
  const out = new Uint32Array(2);
  const args = [null, out, { value: Uint32Array.of(7, 8) }];
  const { findings } = await run(source, { ...target, groups: 1, groupSize: 1, args });
  expect([findings, ...out]).toEqual([[], 7, 8]);
});

describe.each(FAMILIES)('on %s', (gpu) => {
  const { kernel, load, report, store, wait, target, generation, lanes } = dialect(gpu);

  test("LDS is the kernel's own, then that of its arguments, then the dynamic part", async () => {
    const parameters = 'a: lds_ptr, b: lds_ptr';
    const touching = (offset) =>
      kernel(
        `${load(2, 's[20:21]', 'kernarg_ptr', 8)}\n${report('s20', 's21')}\nv_mov_b32 v1, ${offset}\nds_write_b32 v1, v0`,
        {
          parameters,
          settings: '.lds 20',
        },
      );
    const options = { ...target, args: [{ lds: 20 }, { lds: 16 }], dynamicLds: 40 };
    expect(await results(touching(116), 2, options)).toEqual([32, 64]);
    const launch = { ...options, groups: 1, groupSize: 1, args: [new Uint32Array(2), ...options.args] };
    expect((await run(touching(120), launch)).findings[0].message).toMatch('at offset 120 of LDS (120 bytes)');
  });

  const hasBuffer = !/gfx9[45]|gfx1[12]/.test(gpu);
  const flatAddress =
    generation < 9
      ? `${load(1, 's20', 'queue_ptr', 0x44)}\nv_mov_b32 v5, s20\nv_mov_b32 v4, 8`
      : gpu === 'gfx1250'
        ? `s_mov_b64 s[20:21], src_flat_scratch_base_lo\nv_mbcnt_lo_u32_b32 v5, -1, 0
          v_lshl_add_u32 v5, v5, 20, s21\nv_add_nc_u32 v4, s20, 8`
        : 's_mov_b64 s[20:21], src_private_base\nv_mov_b32 v5, s21\nv_mov_b32 v4, 8';
  /** Each gives a store of v0 and a load of v2, at offset 8. */
  const forms = [
    [`${flatAddress}\nflat_store_dword v[4:5], v0`, `${flatAddress}\nflat_load_dword v2, v[4:5]`],
    hasBuffer && [
      'buffer_store_dword v0, off, scratch_buffer, 0 offset:8',
      'v_mov_b32 v1, 8\nbuffer_load_dword v2, v1, scratch_buffer, 0 offen',
    ],
    generation >= 9 && [
      'v_mov_b32 v1, 4\nscratch_store_dword v1, v0, off offset:4',
      's_mov_b32 s20, 8\nscratch_load_dword v2, off, s20',
    ],
  ].filter(Boolean);
  const settings = '.scratch 16\n.inputs queue_ptr\n.lds 4';

  test("every form of scratch reaches the same memory, which is the work-item's own", async () => {
    for (const [write] of forms) {
      for (const [, read] of forms) {
        const source = kernel(`${write}\n${wait}\n${read}\n${wait}\n${store('v0', 'v2')}`, { settings });
        expect(await results(source, 2 * lanes + 3, { ...target, groupSize: 2 * lanes + 3 })).toEqual(
          range(2 * lanes + 3),
        );
      }
    }
  });

  test('registers, LDS and scratch start as poison in each work-group', async () => {
    const [[write, read]] = forms;
    const body = `${read}\nv_mov_b32 v1, 0\nds_read_b32 v3, v1\n${wait}
      ${report('s35', 'v20', 'v2', 'v3')}
      s_mov_b32 s35, 0\nv_mov_b32 v20, 0\nds_write_b32 v1, v1\n${write}`;
    expect(await results(kernel(body, { settings }), 4, { ...target, groups: 3, threads: 1 })).toEqual(
      Array(4).fill(POISON),
    );
  });
});

test('a dynamic stack has room beyond the fixed scratch, which a launch may choose', async () => {
  const { kernel, target } = dialect('gfx942');
  const sizeOf = async (settings, stackSize) => {
    const source = kernel('v_mov_b32 v1, 0x30000\nscratch_store_dword v1, v0, off', {
      settings: `.scratch 16\n${settings}`,
    });
    const { findings } = await run(source, { ...target, groups: 1, groupSize: 1, args: [null], stackSize });
    return /scratch \((\d+) bytes/.exec(findings[0]?.message)?.[1];
  };
  const dynamic = '.amdhsa_uses_dynamic_stack 1';
  expect([await sizeOf(''), await sizeOf(dynamic), await sizeOf(dynamic, 100)]).toEqual(['16', '16400', '116']);
  expect(await sizeOf(dynamic, 0x30000)).toBeUndefined();
});
