/** llvm-mc's wording for faults in the target, kernel headers, notes and metadata. */
import type { WordingRow } from './wording.js';

export const TARGET_ROWS: readonly WordingRow[] = [
  [
    '{gpu} has no {feature} setting, so +{name} is ignored',
    "{feature} 'On' was requested for a processor that does not support it!",
  ],
  [
    '{gpu} has no {feature} setting, so -{name} is ignored',
    "{feature} 'Off' was requested for a processor that does not support it!",
  ],
  [
    'the source is written for {given}, but the target is {own}',
    ".amdgcn_target directive's target id {given} does not match the specified target id {own}",
  ],
  ['this ID is not that of the target, which is {own}', 'target id must match options, which give {own}'],
  ['.{name} is only for the {os} OS', '.{name} directive is not available on non-{os} OSes'],
  ['{name} counts the registers in use{rest}', '.amdgcn.next_free_{v,s}gpr symbols must be absolute expressions'],
  ["expected the LDS variable's name", 'expected identifier in directive'],
  ['{size} bytes do not fit: {limit} of LDS', 'size is too large: {limit} of LDS'],
  ["an LDS variable's alignment is a power of two{rest}", 'alignment must be a power of two'],
  ["an LDS variable's alignment is at most {rest}", 'alignment is too large'],
];

export const DESCRIPTOR_ROWS: readonly WordingRow[] = [
  ['expected .end_amdhsa_kernel or {rest}', 'expected .amdhsa_ directive or .end_amdhsa_kernel'],
  ['this block has no .end_amdhsa_kernel', 'expected .amdhsa_ directive or .end_amdhsa_kernel'],
  ["a kernel descriptor has no directive '{name}'{advice}", "unknown .amdhsa_kernel directive '{name}'"],
  ['this block already sets {name}', '.amdhsa_ directives cannot be repeated'],
  ['this block must set {name}', '{name} directive is required'],
  ['{name} needs its value here{rest}', 'directive should have resolvable expression'],
  ['{what} is {value}, outside the range 0 to {most}', 'value out of range: {what} is {value}, not from 0 to {most}'],
  ['.amdhsa_reserve_xnack_mask must be {rest}', '.amdhsa_reserve_xnack_mask does not match target id'],
  ['this directive needs gfx{first} or later', 'directive requires gfx{first}+'],
  ['this directive needs a GPU {kind}, such as gfx90a or gfx942', 'directive requires gfx90a+'],
  ['this directive is only for gfx10 and gfx11', 'directive requires gfx10 or gfx11'],
  ['this directive sets a mode that is gone from gfx12 on', 'directive unsupported on gfx12+'],
  ['this directive needs work-group processors, which {gpu} lacks', 'directive unsupported on {gpu}'],
  [
    'this directive does not apply to {gpu}, whose hardware sets up scratch',
    'directive is not supported with architected flat scratch',
  ],
  [
    'this directive does not apply to {gpu}: use {other}',
    'directive is not supported without architected flat scratch',
  ],
  // The typo is LLVM's.
  [
    '.amdhsa_user_sgpr_count is {count}, but the enabled {rest}',
    'amdgpu_user_sgpr_count smaller than than implied by enabled user SGPRs',
  ],
  ['the kernel has {count} user SGPRs{rest}', 'too many user SGPRs enabled'],
  ['the size of the arguments must be known {rest}', 'Kernarg size should be resolvable'],
  ['the preloaded arguments end at {rest}', 'Kernarg preload length + offset is larger than the kernarg segment size'],
  [
    '.amdhsa_accum_offset must be a multiple of 4 {rest}',
    'accum_offset should be in range [4..256] in increments of 4',
  ],
  ['.amdhsa_accum_offset is {offset}, past {rest}', 'accum_offset exceeds total VGPR allocation'],
  ['only wave64 has shared VGPRs{rest}', 'shared_vgpr_count directive not valid on wavefront size 32'],
  [
    '.amdhsa_shared_vgpr_count is {count}, but {rest}',
    'shared_vgpr_count*2 + compute_pgm_rsrc1.GRANULATED_WORKITEM_VGPR_COUNT cannot exceed 63',
  ],
];

export const KERNEL_CODE_ROWS: readonly WordingRow[] = [
  ["expected the kernel's symbol", 'expected symbol name'],
  ['expected .end_amd_kernel_code_t or {rest}', 'expected value identifier or .end_amd_kernel_code_t'],
  ['this block has no .end_amd_kernel_code_t', 'expected value identifier or .end_amd_kernel_code_t'],
  ["amd_kernel_code_t has no field '{name}'", 'unexpected amd_kernel_code_t field name {name}'],
  ['{name} = {value} needs gfx10 or later', '{name}={value} is only allowed on GFX10+'],
  ['{name} = {value} asks for a mode that is gone from gfx12 on', '{name}={value} is not allowed on GFX12+'],
  ['{name} = {value} is for wave{lanes}, but {rest}', '{name}={value} requires +WavefrontSize{lanes}'],
];

export const YAML_ROWS: readonly WordingRow[] = [["the key '{key}' is given twice", "duplicated mapping key '{key}'"]];

export const NOTE_ROWS: readonly WordingRow[] = [
  ['this block has no {end}', 'expected directive {end} not found'],
  ['the {kind} metadata is not valid: line {line}: {cause}', 'invalid {kind} metadata: line {line}: {cause}'],
  ["expected ',' and the register's value", 'expected an even number of values in .amd_amdgpu_pal_metadata'],
  ["expected ',' and the {part} version", '{part} version number required, comma expected'],
  ['the {part} version must be an unsigned 32-bit number{rest}', 'invalid {part} version'],
  ["expected ',' and the {what} name", '{what} name required, comma expected'],
  ['expected the {what} name in double quotes', 'invalid {what} name'],
];
