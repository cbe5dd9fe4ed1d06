// Sources, code objects and bundles for the explorer's tests.
import { bytesSource } from '../../src/core/bytes/byte-source.js';
import { assemble, build } from '../../src/index.js';
import { writeBundle } from '../../src/object/containers/bundle.js';

export const LOOP = `
  s_mov_b32 s2, 4
.Lagain:
  s_sub_u32 s2, s2, 1
  s_cmp_eq_u32 s2, 0
  s_cbranch_scc0 .Lagain
  s_endpgm`;

export const addressOf = (name) => `
  s_getpc_b64 s[4:5]
  s_add_u32 s4, s4, ${name}@rel32@lo+4
  s_addc_u32 s5, s5, ${name}@rel32@hi+12`;
export const call = (name) => `${addressOf(name)}\n  s_swappc_b64 s[6:7], s[4:5]`;
export const CALLER = `${call('helper')}\n  s_endpgm`;

export const functionSource = (name, code) => `
.text
.type ${name},@function
${name}:
${code}
  s_setpc_b64 s[6:7]
.size ${name}, . - ${name}
`;
export const MISSING_WAIT = 's_load_dword s8, s[0:1], 0\nv_mov_b32 v1, s8';
export const HASTY_HELPER = functionSource('helper', MISSING_WAIT);

/** Each kernel is `{ name, code, vgprs, sgprs, lds, argument }`, of which only the name is needed. */
export function source(gpu, kernels) {
  const all = kernels.map((kernel) => ({ code: 's_endpgm', vgprs: 8, sgprs: 16, lds: 0, argument: 'out', ...kernel }));
  const text = ({ name, code, vgprs, sgprs, lds }) => `
.text
.globl "${name}"
.p2align 8
.type "${name}",@function
"${name}":
${code}
.size "${name}", . - "${name}"
.rodata
.p2align 6
.amdhsa_kernel "${name}"
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 8
  .amdhsa_group_segment_fixed_size ${lds}
  .amdhsa_next_free_vgpr ${vgprs}
  .amdhsa_next_free_sgpr ${sgprs - 6}
  ${gpu === 'gfx942' ? '.amdhsa_accum_offset 4' : ''}
.end_amdhsa_kernel`;
  const entry = ({ name, vgprs, sgprs, lds, argument }) => `
  - .name: '${name}'
    .symbol: '${name}.kd'
    .kernarg_segment_size: 8
    .kernarg_segment_align: 8
    .group_segment_fixed_size: ${lds}
    .private_segment_fixed_size: 0
    .wavefront_size: ${gpu.startsWith('gfx1') ? 32 : 64}
    .sgpr_count: ${sgprs}
    .vgpr_count: ${vgprs}
    .max_flat_workgroup_size: 256
    .args:
      - {.name: '${argument}', .size: 8, .offset: 0, .value_kind: global_buffer, .address_space: global}`;
  return `.amdgcn_target "amdgcn-amd-amdhsa--${gpu}"${all.map(text).join('')}
.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:${all.map(entry).join('')}
.end_amdgpu_metadata
`;
}

function bytesOf({ bytes, diagnostics }) {
  if (!bytes) throw new Error(diagnostics[0].message);
  return bytes;
}

export const linked = (text) => bytesOf(build(text));
export const unlinked = (text) => bytesOf(assemble(text));
export const codeObject = (gpu, kernels) => linked(source(gpu, kernels));

/** Takes the code object of each GPU. */
export const bundle = (objects) =>
  writeBundle(
    Object.entries(objects).map(([gpu, bytes]) => ({
      id: `hipv4-amdgcn-amd-amdhsa--${gpu}`,
      contents: bytesSource(bytes),
    })),
  );
