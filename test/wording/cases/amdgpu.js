import { on } from '../harness.js';

const V2 = { target: { codeObjectVersion: 2 } };
const descriptor = (...fields) =>
  [
    '.amdhsa_kernel k',
    ...['next_free_vgpr 200', 'next_free_sgpr 8', ...fields].map((field) => `.amdhsa_${field}`),
    '.end_amdhsa_kernel',
  ].join('\n');
const kernelCode = (field) => `.amd_kernel_code_t\n${field}\n.end_amd_kernel_code_t`;

/** Each is a source, what llvm-mc says of it, and any options. */
export default [
  [
    '',
    "xnack 'On' was requested for a processor that does not support it!",
    { target: { mcpu: 'gfx1030', mattr: '+xnack' } },
  ],
  ['', "sramecc 'Off' was requested for a processor that does not support it!", { target: { mattr: '-sramecc' } }],
  [
    '.amdgcn_target "amdgcn-amd-amdhsa--gfx906"',
    ".amdgcn_target directive's target id amdgcn-amd-amdhsa--gfx906 does not match the specified target id amdgcn-amd-amdhsa--gfx900",
  ],
  [
    '.amd_amdgpu_isa "amdgcn-amd-amdhsa--gfx906"',
    'target id must match options, which give amdgcn-amd-amdhsa--gfx901',
    V2,
  ],
  [
    '.amd_amdgpu_hsa_metadata',
    '.amd_amdgpu_hsa_metadata directive is not available on non-amdhsa OSes',
    { target: { triple: 'amdgcn--mesa3d' } },
  ],
  [
    '.amd_amdgpu_pal_metadata 1, 2',
    '.amd_amdgpu_pal_metadata directive is not available on non-amdpal OSes',
    { target: { triple: 'amdgcn--mesa3d' } },
  ],
  ['.amdgcn.next_free_vgpr = a\nv_mov_b32 v0, 0', '.amdgcn.next_free_{v,s}gpr symbols must be absolute expressions'],
  ['.amdgpu_lds 1', 'expected identifier in directive'],
  ['.amdgpu_lds a, -1', 'size must be non-negative'],
  ['.amdgpu_lds a, 0x10001', 'size is too large: gfx900 has 65536 bytes of LDS'],
  ['.amdgpu_lds a, 4, 3', 'alignment must be a power of two'],
  ['.amdgpu_lds a, 4, 1 << 31', 'alignment is too large'],
  ['a:\n.amdgpu_lds a, 4', 'invalid symbol redefinition'],
  ['.amdhsa_kernel k\n1', 'expected .amdhsa_ directive or .end_amdhsa_kernel'],
  ['.amdhsa_kernel k', 'expected .amdhsa_ directive or .end_amdhsa_kernel'],
  ['.amdhsa_kernel k\n.amdhsa_next_free_vgprs 1', "unknown .amdhsa_kernel directive '.amdhsa_next_free_vgprs'"],
  ['.amdhsa_kernel k\n.amdhsa_ieee_mode 1\n.amdhsa_ieee_mode 1', '.amdhsa_ directives cannot be repeated'],
  ['.amdhsa_kernel k\n.end_amdhsa_kernel', '.amdhsa_next_free_vgpr directive is required'],
  ['.amdhsa_kernel k\n.amdhsa_user_sgpr_count a', 'directive should have resolvable expression'],
  ['.amdhsa_kernel k\n.amdhsa_ieee_mode 2', 'value out of range: .amdhsa_ieee_mode is 2, not from 0 to 1'],
  ['.amdhsa_kernel k\n.amdhsa_reserve_xnack_mask 0', '.amdhsa_reserve_xnack_mask does not match target id'],
  ['.amdhsa_kernel k\n.amdhsa_memory_ordered 1', 'directive requires gfx10+'],
  ['.amdhsa_kernel k\n.amdhsa_named_barrier_count 1', 'directive requires gfx1250+'],
  ['.amdhsa_kernel k\n.amdhsa_accum_offset 4', 'directive requires gfx90a+'],
  ['.amdhsa_kernel k\n.amdhsa_user_sgpr_kernarg_preload_length 1', 'directive requires gfx90a+'],
  ['.amdhsa_kernel k\n.amdhsa_shared_vgpr_count 1', 'directive requires gfx10 or gfx11'],
  ['.amdhsa_kernel k\n.amdhsa_ieee_mode 1', 'directive unsupported on gfx12+', on('gfx1200')],
  ['.amdhsa_kernel k\n.amdhsa_workgroup_processor_mode 1', 'directive unsupported on gfx900'],
  [
    '.amdhsa_kernel k\n.amdhsa_reserve_flat_scratch 1',
    'directive is not supported with architected flat scratch',
    on('gfx942'),
  ],
  ['.amdhsa_kernel k\n.amdhsa_enable_private_segment 1', 'directive is not supported without architected flat scratch'],
  [
    descriptor('user_sgpr_count 1', 'user_sgpr_queue_ptr 1'),
    'amdgpu_user_sgpr_count smaller than than implied by enabled user SGPRs',
  ],
  [descriptor('user_sgpr_count 32'), 'too many user SGPRs enabled'],
  [descriptor('kernarg_size a'), 'Kernarg size should be resolvable'],
  [
    descriptor('accum_offset 4', 'kernarg_size 4', 'user_sgpr_kernarg_preload_length 2'),
    'Kernarg preload length + offset is larger than the kernarg segment size',
    on('gfx942'),
  ],
  [descriptor('accum_offset 5'), 'accum_offset should be in range [4..256] in increments of 4', on('gfx942')],
  [descriptor('accum_offset 252'), 'accum_offset exceeds total VGPR allocation', on('gfx942')],
  [
    descriptor('wavefront_size32 1', 'shared_vgpr_count 1'),
    'shared_vgpr_count directive not valid on wavefront size 32',
    on('gfx1030'),
  ],
  [
    descriptor('wavefront_size32 0', 'shared_vgpr_count 15'),
    'shared_vgpr_count*2 + compute_pgm_rsrc1.GRANULATED_WORKITEM_VGPR_COUNT cannot exceed 63',
    on('gfx1030'),
  ],
  ['.amdgpu_hsa_kernel 1', 'expected symbol name', V2],
  ['.amd_kernel_code_t\n1', 'expected value identifier or .end_amd_kernel_code_t', V2],
  ['.amd_kernel_code_t', 'expected value identifier or .end_amd_kernel_code_t', V2],
  ['.amd_kernel_code_t\nlanes = 1', 'unexpected amd_kernel_code_t field name lanes', V2],
  [
    kernelCode('wavefront_sgpr_count = 65536'),
    'value out of range: wavefront_sgpr_count is 65536, not from 0 to 65535',
    V2,
  ],
  [kernelCode('enable_wgp_mode = 1'), 'enable_wgp_mode=1 is only allowed on GFX10+', V2],
  [kernelCode('wavefront_size = 5'), 'wavefront_size=5 is only allowed on GFX10+', V2],
  [
    kernelCode('enable_ieee_mode = 1'),
    'enable_ieee_mode=1 is not allowed on GFX12+',
    { target: { mcpu: 'gfx1200', triple: 'amdgcn--mesa3d' } },
  ],
  [
    kernelCode('wavefront_size = 6'),
    'wavefront_size=6 requires +WavefrontSize64',
    { target: { mcpu: 'gfx1200', triple: 'amdgcn--mesa3d' } },
  ],
  ['.amdgpu_metadata', 'expected directive .end_amdgpu_metadata not found'],
  ['.amdgpu_metadata\na: 1\na: 2\n.end_amdgpu_metadata', "invalid HSA metadata: line 3: duplicated mapping key 'a'"],
  [
    '.amd_amdgpu_pal_metadata 1',
    'expected an even number of values in .amd_amdgpu_pal_metadata',
    { target: { triple: 'amdgcn--amdpal' } },
  ],
  ['.hsa_code_object_version 2', 'minor version number required, comma expected', V2],
  ['.hsa_code_object_version 2, -1', 'invalid minor version', V2],
  ['.hsa_code_object_isa 9, 0, 0', 'vendor name required, comma expected', V2],
  ['.hsa_code_object_isa 9, 0, 0, AMD', 'invalid vendor name', V2],
];
