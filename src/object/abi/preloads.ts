/** Which registers a kernel or a shader has the hardware fill. */
import { resourcesOf } from '../../target/resources.js';
import type { Target } from '../../target/target.js';
import { type Preload, preloadsOf, SGPR_INPUTS, SYSTEM_SGPRS, USER_SGPRS } from '../headers/preloaded-registers.js';
import type { Argument } from './arguments.js';
import { AbiError, type CallingConvention, isHsaOrMesaKernel } from './request.js';

export interface Preloads {
  readonly preloads: readonly Preload[];
  /** The SGPRs that are the same for the whole launch, with any padding. The system SGPRs follow them. */
  readonly userSgprs: number;
}

/** With the user SGPR bug, a wave of 32 lanes must start with this many SGPRs loaded. */
const SGPRS_FOR_BUG = 16;
const SHADER_ARGUMENT_SGPRS = 44;

/** From gfx9 on, the hull and geometry stages run merged with the stage before, and the hardware fills s0 to s7. */
export const isMergedShader = ({ processor }: Target, convention: CallingConvention): boolean =>
  processor.major >= 9 && (convention === 'hs' || convention === 'gs');
const MERGED_WAVE_OFFSET = 5;

/** The fields of a descriptor that ask for the named preloads. */
export function enablingFields(names: readonly string[], userSgprs: number): Map<string, number> {
  const lastAxis = names.includes('workitem_id_z') ? 2 : Number(names.includes('workitem_id_y'));
  const fields = new Map<string, number>().set('user_sgpr_count', userSgprs).set('system_vgpr_workitem_id', lastAxis);
  for (const { name, field } of SGPR_INPUTS.values()) if (names.includes(name)) fields.set(field, 1);
  return fields;
}

/** `argumentWords` is how much of the kernarg segment follows the other user SGPRs. */
export function kernelPreloads(
  target: Target,
  inputs: ReadonlySet<string>,
  hasScratch: boolean,
  argumentWords = 0,
): Preloads {
  const { processor, wavefrontSize } = target;
  const { architectedFlatScratch, userSgprBug } = resourcesOf(processor);
  const wanted = [...inputs, 'workgroup_id_x'];
  if (!architectedFlatScratch && hasScratch) wanted.push('scratch_wave_offset');
  if (!architectedFlatScratch && isHsaOrMesaKernel(target, 'kernel')) {
    // Compilers ask for it even without scratch, and so code that is written like theirs finds its inputs in place.
    wanted.push('private_segment_buffer');
    if (hasScratch && processor.major >= 7) wanted.push('flat_scratch_init');
  }
  const [user, system] = [USER_SGPRS, SYSTEM_SGPRS].map((group) =>
    group.reduce((sum, { name, count }) => (wanted.includes(name) ? sum + count : sum), 0),
  );
  const userSgprs = userSgprBug && wavefrontSize === 32 ? Math.max(user, SGPRS_FOR_BUG - system) : user + argumentWords;
  const fields = enablingFields(wanted, userSgprs).set('user_sgpr_kernarg_preload_length', argumentWords);
  return { preloads: preloadsOf(processor, (name) => fields.get(name) ?? 0), userSgprs };
}

/** A shader's arguments are its user SGPRs. What its VGPRs hold is up to the stage and the driver. */
export function shaderPreloads(
  target: Target,
  convention: CallingConvention,
  args: readonly Argument[],
  hasScratch: boolean,
): Preloads {
  const preloads: Preload[] = [];
  const add = (name: string, first: number, count: number): number => {
    preloads.push({ name, file: 's', first, count });
    return first + count;
  };
  let userSgprs = target.triple.os === 'mesa3d' ? add('implicit_buffer_ptr', 0, 2) : 0;
  for (const [argument, { name, size }] of args.entries()) {
    if (SGPR_INPUTS.has(name) || name === 'implicit_buffer_ptr' || name === 'scratch_buffer') {
      throw new AbiError(`a shader's argument cannot be called '${name}', which is an input's name`, { argument });
    }
    userSgprs = add(name, userSgprs, Math.ceil(size / 4));
    if (userSgprs <= SHADER_ARGUMENT_SGPRS) continue;
    throw new AbiError(`a shader's arguments must fit in ${SHADER_ARGUMENT_SGPRS} SGPRs`, { argument });
  }
  if (hasScratch && !resourcesOf(target.processor).architectedFlatScratch) {
    add('scratch_wave_offset', isMergedShader(target, convention) ? MERGED_WAVE_OFFSET : userSgprs, 1);
  }
  return { preloads, userSgprs };
}
