// Writes whole kernels that any GPU can run, for the tests of launches.
import { expect } from 'vitest';
import { run } from '../../dist/index.js';
import { lanesOf } from './harness.js';

/** One of each kind of launch state, with both sizes of wave where there is a choice. */
export const FAMILIES = `gfx700 gfx803 gfx900 gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1030 gfx1030+wave64 gfx1100
  gfx1100+wave64 gfx1151 gfx1201 gfx1201+wave64 gfx1250`.split(/\s+/);

export const POISON = 0xdeadbeef;

/** So much code that what follows it is translated compactly, as launch/shortcuts.test.js shows. */
export const LONG_PRELUDE = '.rept 2000\nv_sin_f32 v20, v21\n.endr';

export const range = (length, valueAt = (i) => i) => Array.from({ length }, (_, i) => valueAt(i));

/** The lines that differ between GPUs. They use v[30:31], VCC and s[40:41], which holds the address of `out`. */
export function dialect(gpu) {
  const [mcpu] = gpu.split('+');
  const generation = Number(/^gfx(\d+)\w\w/.exec(gpu)[1]);
  const lanes = lanesOf(gpu);
  const wait = generation >= 12 ? 's_wait_idle' : 's_waitcnt 0';
  const load = (size, result, base, offset) =>
    `s_load_dword${size > 1 ? `x${size}` : ''} ${result}, ${base}, (${offset})${generation === 7 ? '/4' : ''}\n${wait}`;
  const address = (index, base = 's[40:41]') =>
    `v_mad_u64_u32 v[30:31], ${lanes === 64 ? 'vcc' : 'vcc_lo'}, ${index}, 4, ${base}`;
  const store = (index, data) => `${address(index)}\nflat_store_dword v[30:31], ${data}`;
  return {
    generation,
    lanes,
    target: { mcpu, mattr: gpu.endsWith('+wave64') ? '+wavefrontsize64' : undefined },
    wait,
    barrier: `${wait}\n${generation >= 12 ? 's_barrier_signal -1\ns_barrier_wait -1' : 's_barrier'}`,
    load,
    address,
    /** out[index] = data, for a VGPR of data. */
    store,
    /** out[0] and on get the scalar registers, from every lane. */
    report: (...sgprs) => sgprs.map((name, i) => `v_mov_b32 v29, ${name}\n${store(i, 'v29')}`).join('\n'),
    /** A kernel `k` whose first argument is `out`. */
    kernel: (body, { parameters = '', settings = '' } = {}) =>
      `.kernel k(out: ptr, ${parameters})\n${settings}\n${load(2, 's[40:41]', 'kernarg_ptr', 0)}\n${body}\ns_endpgm\n.end_kernel\n`,
  };
}

/** A kernel `k` with a descriptor of its own. `keys` go into its metadata, and without them it has none. */
export const described = (body, directives, keys) => `.text
.globl k
.p2align 8
.type k,@function
k:
${body}
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
${Object.entries({ next_free_vgpr: 32, next_free_sgpr: 48, ...directives })
  .map(([name, value]) => `.amdhsa_${name} ${value}`)
  .join('\n')}
.end_amdhsa_kernel
${
  keys === undefined
    ? ''
    : `.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - { .name: k, .symbol: k.kd, .kernarg_segment_align: 8, .group_segment_fixed_size: 0, .private_segment_fixed_size: 0,
      .wavefront_size: 64, .sgpr_count: 54, .vgpr_count: 32, .max_flat_workgroup_size: 256, ${keys} }
.end_amdgpu_metadata`
}
`;

/** Runs a kernel that must have no findings on `words` words of `out`, and gives those. */
export async function results(input, words, { args = [], ...options } = {}) {
  const out = new Uint32Array(words);
  const { findings } = await run(input, { groups: 1, groupSize: 1, ...options, args: [out, ...args] });
  expect(findings).toEqual([]);
  return [...out];
}
