/**
 * The values that the hardware puts in a wave's registers before its first instruction, given the fields of its header.
 */
import type { Processor } from '../../target/processors.js';
import { resourcesOf } from '../../target/resources.js';

export interface Registers {
  readonly file: 's' | 'v' | 'ttmp';
  readonly first: number;
  readonly count: number;
}

export interface Preload extends Registers {
  readonly name: string;
  /** Where the value shares its register with others. */
  readonly bits?: { readonly shift: number; readonly width: number };
}

/** A preloaded register, described for display. */
export interface PreloadedRegister {
  /** As assembly writes it, such as `s[4:5]`. */
  readonly register: string;
  readonly contents: string;
}

/** A field's value in a kernel descriptor or an amd_kernel_code_t. A field that it lacks is 0. */
export type FieldValue = (name: string) => number;

/** Something that a header can ask to have in SGPRs. */
export interface SgprInput {
  readonly name: string;
  readonly contents: string;
  readonly count: number;
  /** The field that enables it in a descriptor, and in an amd_kernel_code_t. */
  readonly field: string;
  readonly oldField: string;
}

export const AXES = ['x', 'y', 'z'] as const;

const sgprs =
  (kind: 'user' | 'system') =>
  (name: string, count: number, contents: string, field = name, oldField = field): SgprInput => ({
    name,
    contents,
    count,
    field: `${kind}_sgpr_${field}`,
    oldField: `enable_sgpr_${oldField}`,
  });
const [user, system] = [sgprs('user'), sgprs('system')];

/** In the order of loading. */
export const USER_SGPRS: readonly SgprInput[] = [
  user('private_segment_buffer', 4, 'private segment buffer'),
  user('dispatch_ptr', 2, 'dispatch packet address'),
  user('queue_ptr', 2, 'queue address'),
  user('kernarg_ptr', 2, 'kernel argument address', 'kernarg_segment_ptr'),
  user('dispatch_id', 2, 'dispatch ID'),
  user('flat_scratch_init', 2, 'flat scratch base and size'),
  user('private_segment_size', 1, 'private segment size'),
  ...AXES.map((axis) => user(`grid_workgroup_count_${axis}`, 1, `work-group count ${axis}`)),
];

export const SYSTEM_SGPRS: readonly SgprInput[] = [
  ...AXES.map((axis) => system(`workgroup_id_${axis}`, 1, `work-group ID ${axis}`)),
  system('workgroup_info', 1, 'work-group info'),
  system(
    'scratch_wave_offset',
    1,
    'scratch wave offset',
    'private_segment_wavefront_offset',
    'private_segment_wave_byte_offset',
  ),
];

export const SGPR_INPUTS: ReadonlyMap<string, SgprInput> = new Map(
  [...USER_SGPRS, ...SYSTEM_SGPRS].map((input) => [input.name, input]),
);

const WORKITEM_ID_BITS = 10;

export const formatRegisters = ({ file, first, count }: Registers): string =>
  count === 1 ? `${file}${first}` : `${file}[${first}:${first + count - 1}]`;

/** From gfx12 on the work-group IDs are in trap temporaries, where z takes the upper half of y's. */
function inTrapTemporary(name: string, hasZ: boolean): Preload {
  const ttmp = { name, file: 'ttmp', first: name.endsWith('x') ? 9 : 7, count: 1 } as const;
  return ttmp.first === 7 && hasZ ? { ...ttmp, bits: { shift: name.endsWith('z') ? 16 : 0, width: 16 } } : ttmp;
}

/** The hardware gives x, x and y, or all three. In a packed register, an ID that is not asked for is 0. */
function workitemIds(processor: Processor, lastAxis: number): Preload[] {
  const packed = lastAxis > 0 && resourcesOf(processor).packedWorkitemIds;
  return AXES.slice(0, lastAxis + 1).map((axis, index) => ({
    name: `workitem_id_${axis}`,
    file: 'v',
    first: packed ? 0 : index,
    count: 1,
    ...(packed && { bits: { shift: WORKITEM_ID_BITS * index, width: WORKITEM_ID_BITS } }),
  }));
}

export function preloadsOf(processor: Processor, value: FieldValue): Preload[] {
  const preloads: Preload[] = [];
  let next = 0;
  function load(name: string, count: number): void {
    preloads.push({ name, file: 's', first: next, count });
    next += count;
  }
  const isEnabled = ({ field, oldField }: SgprInput) => value(field) !== 0 || value(oldField) !== 0;

  for (const { name, count } of USER_SGPRS.filter(isEnabled)) load(name, count);
  const argumentWords = value('user_sgpr_kernarg_preload_length');
  if (argumentWords > 0) load('kernarg_preload', argumentWords);

  next = value('user_sgpr_count');
  const enabled = SYSTEM_SGPRS.filter(isEnabled).map(({ name }) => name);
  for (const name of enabled) {
    if (processor.major < 12 || !name.startsWith('workgroup_id')) load(name, 1);
    else preloads.push(inTrapTemporary(name, enabled.includes('workgroup_id_z')));
  }
  return [...preloads, ...workitemIds(processor, value('system_vgpr_workitem_id') || value('enable_vgpr_workitem_id'))];
}

/** `first` is the offset of the first byte of any preloaded arguments. */
export function describePreloads(preloads: readonly Preload[], first: number): PreloadedRegister[] {
  function contentsOf({ name, file, count }: Preload): string {
    if (file === 'v') return `work-item ID ${name.at(-1)}`;
    return SGPR_INPUTS.get(name)?.contents ?? `kernel argument bytes ${first}-${first + 4 * count - 1}`;
  }
  return preloads.map((preload) => {
    const { bits } = preload;
    const part = bits ? ` bits ${bits.shift}-${bits.shift + bits.width - 1}` : '';
    return { register: formatRegisters(preload) + part, contents: contentsOf(preload) };
  });
}
