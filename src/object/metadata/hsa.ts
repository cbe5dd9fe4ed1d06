/** The metadata of amdhsa from code object V3 on. */
import { isInteger, type MsgpackMap, type MsgpackValue } from '../../msgpack/value.js';
import { YamlDocument } from '../yaml/document.js';
import { inferScalar } from '../yaml/scalars.js';
import { conform, list, oneOf, optional, type Rule, record, required, scalar } from './rules.js';

/** A string that was tagged as one still passes for the number or the boolean that it spells. */
function typed(expected: string, suits: (value: MsgpackValue) => boolean): Rule {
  return scalar(expected, (value) => {
    const inferred = typeof value === 'string' ? inferScalar(value) : value;
    return suits(inferred) ? inferred : undefined;
  });
}

const integer = typed('an integer', isInteger);
const boolean = typed('true or false', (value) => typeof value === 'boolean');
const string = scalar('a string (put !str before one that looks like a number)', (value) =>
  typeof value === 'string' ? value : undefined,
);
const access = oneOf('read_only', 'write_only', 'read_write');

const PER_AXIS = ['global_offset', 'block_count', 'group_size', 'remainder'];
const HIDDEN_KINDS = [
  ...PER_AXIS.flatMap((kind) => [`${kind}_x`, `${kind}_y`, `${kind}_z`]),
  'none',
  'grid_dims',
  'printf_buffer',
  'hostcall_buffer',
  'heap_v1',
  'default_queue',
  'completion_action',
  'multigrid_sync_arg',
  'dynamic_lds_size',
  'private_base',
  'shared_base',
  'queue_ptr',
].map((kind) => `hidden_${kind}`);
const EXPLICIT_KINDS = ['by_value', 'global_buffer', 'dynamic_shared_pointer', 'sampler', 'image', 'pipe', 'queue'];

const ARGUMENT = record({
  '.name': optional(string),
  '.type_name': optional(string),
  '.size': required(integer),
  '.offset': required(integer),
  '.value_kind': required(oneOf(...EXPLICIT_KINDS, ...HIDDEN_KINDS)),
  '.pointee_align': optional(integer),
  '.address_space': optional(oneOf('private', 'global', 'constant', 'local', 'generic', 'region')),
  '.access': optional(access),
  '.actual_access': optional(access),
  '.is_const': optional(boolean),
  '.is_restrict': optional(boolean),
  '.is_volatile': optional(boolean),
  '.is_pipe': optional(boolean),
});

const KERNEL = record({
  '.name': required(string),
  '.symbol': required(string),
  '.language': optional(oneOf('OpenCL C', 'OpenCL C++', 'HCC', 'HIP', 'OpenMP', 'Assembler')),
  '.language_version': optional(list(integer, 2)),
  '.args': optional(list(ARGUMENT)),
  '.reqd_workgroup_size': optional(list(integer, 3)),
  '.workgroup_size_hint': optional(list(integer, 3)),
  '.cluster_dims': optional(list(integer, 3)),
  '.vec_type_hint': optional(string),
  '.device_enqueue_symbol': optional(string),
  '.kernarg_segment_size': required(integer),
  '.kernarg_segment_align': required(integer),
  '.group_segment_fixed_size': required(integer),
  '.private_segment_fixed_size': required(integer),
  '.wavefront_size': required(integer),
  '.sgpr_count': required(integer),
  '.vgpr_count': required(integer),
  '.max_flat_workgroup_size': required(integer),
  '.sgpr_spill_count': optional(integer),
  '.vgpr_spill_count': optional(integer),
  '.uses_dynamic_stack': optional(boolean),
  // The specification calls it a boolean, but compilers write an integer and LLVM takes nothing else.
  '.workgroup_processor_mode': optional(integer),
  '.uniform_work_group_size': optional(integer),
});

export const HSA_METADATA = record({
  'amdhsa.version': required(list(integer, 2)),
  'amdhsa.printf': optional(list(string)),
  'amdhsa.kernels': required(list(KERNEL)),
});

/** Throws a `YamlError` that names the key at fault. */
export const parseHsaMetadata = (yaml: string): MsgpackMap => conform(new YamlDocument(yaml), HSA_METADATA);

/** Whether a decoded note is valid amdhsa metadata. */
export function isHsaMetadata(value: MsgpackValue): value is MsgpackMap {
  let valid = true;
  HSA_METADATA(value, [], () => {
    valid = false;
  });
  return valid;
}
