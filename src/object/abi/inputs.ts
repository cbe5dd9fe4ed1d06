/** The inputs that a kernel can ask for, and why an ABI may not have one. */
import { nearestNames } from '../../core/text/suggestions.js';
import type { Target } from '../../target/target.js';
import { AXES } from '../headers/preloaded-registers.js';
import { hiddenArgumentNames } from './hidden-arguments.js';
import { AbiError, type CallingConvention, describeAbi, isHsaOrMesaKernel } from './request.js';

export const REGISTER_INPUTS: readonly string[] = [
  'kernarg_ptr',
  'dispatch_ptr',
  'queue_ptr',
  'dispatch_id',
  'private_segment_size',
  'implicit_buffer_ptr',
  ...AXES.map((axis) => `workgroup_id_${axis}`),
  'workgroup_info',
  ...AXES.map((axis) => `workitem_id_${axis}`),
];

/** The command processor takes these from the dispatch packet and its queue. */
const FROM_PACKET = ['dispatch_ptr', 'queue_ptr', 'private_segment_size'];

/** What the descriptor's directives, HIP and OpenCL call them. */
function otherSpelling(name: string): string {
  return name
    .replace(/^(\.amdhsa_)?(user|system)_[sv]gpr_/, '')
    .replace('kernarg_segment_ptr', 'kernarg_ptr')
    .replace(/^(blockIdx\.|group_id_)/, 'workgroup_id_')
    .replace(/^(threadIdx\.|local_id_)/, 'workitem_id_')
    .replace(/^gridDim\./, 'block_count_')
    .replace(/^blockDim\./, 'group_size_');
}

function unknownInput(name: string): string {
  const all = [...REGISTER_INPUTS, ...hiddenArgumentNames()];
  const spelling = otherSpelling(name);
  const [meant] = [...nearestNames(spelling, all), ...nearestNames(`hidden_${spelling}`, all)];
  const inputs = `${REGISTER_INPUTS.join(', ')}, and hidden arguments such as hidden_block_count_x`;
  return `unknown input '${name}': ${meant ? `did you mean ${meant}?` : `the inputs are ${inputs}`}`;
}

function hiddenRefusal(name: string, target: Target): string | undefined {
  const available = hiddenArgumentNames(target);
  if (available.includes(name)) return undefined;
  if (available.length === 0) return 'it has no hidden arguments';
  if (target.triple.os === 'amdhsa' && target.codeObjectVersion >= 5 && name.endsWith('_base')) {
    return `from gfx9 on, read the register src_${name.slice('hidden_'.length)}`;
  }
  return `its hidden arguments are ${available.join(', ')}`;
}

function refusal(name: string, target: Target, convention: CallingConvention): string | undefined {
  if (name === 'implicit_buffer_ptr') {
    return target.triple.os === 'mesa3d' && convention !== 'kernel' ? undefined : 'only Mesa shaders have it';
  }
  if (FROM_PACKET.includes(name) && !isHsaOrMesaKernel(target, convention)) {
    return 'only amdhsa and Mesa kernels have a dispatch packet and a queue';
  }
  if (convention !== 'kernel') return "its inputs are its arguments, which the driver's settings fill";
  if (name === 'workgroup_info' && target.processor.major >= 12) return 'from gfx12 on, read the wave ID from ttmp8';
  return name.startsWith('hidden_') ? hiddenRefusal(name, target) : undefined;
}

export function checkInput(name: string, target: Target, convention: CallingConvention): void {
  if (!REGISTER_INPUTS.includes(name) && !hiddenArgumentNames().includes(name)) {
    throw new AbiError(unknownInput(name), { input: name });
  }
  const why = refusal(name, target, convention);
  if (why)
    throw new AbiError(`${name} is not available in ${describeAbi(target, convention)}: ${why}`, { input: name });
}
