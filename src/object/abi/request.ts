/** The arguments, inputs and sizes that a kernel's author declares, from which its ABI is worked out. */
import { InputError } from '../../core/errors.js';
import type { Target } from '../../target/target.js';

/** A kernel, or the shader of one hardware stage. */
export const CALLING_CONVENTIONS = ['kernel', 'cs', 'vs', 'ls', 'hs', 'es', 'gs', 'ps'] as const;
export type CallingConvention = (typeof CALLING_CONVENTIONS)[number];

export interface Parameter {
  readonly name: string;
  /** Such as `ptr`, `u32`, `f32x4` or `u8[24]`. */
  readonly type: string;
}

export interface KernelRequest {
  /** `kernel` by default. */
  readonly convention?: CallingConvention;
  readonly arguments?: readonly Parameter[];
  /** Registers such as `workgroup_id_y`, and hidden arguments such as `hidden_block_count_x`. */
  readonly inputs?: readonly string[];
  /** For each work-item. */
  readonly scratchBytes?: number;
  /** For each work-group, without what a launch adds. */
  readonly ldsBytes?: number;
}

/** The part of a request that is at fault: an index into its arguments or inputs, or one of its sizes. */
export type Culprit = { readonly argument: number } | { readonly input: string } | 'scratchBytes' | 'ldsBytes';

export class AbiError extends InputError {
  constructor(
    message: string,
    readonly culprit: Culprit,
  ) {
    super(message);
  }
}

/** These two systems start a kernel from a dispatch packet. LLVM's name for the test is `isAmdHsaOrMesa`. */
export const isHsaOrMesaKernel = ({ triple: { os } }: Target, convention: CallingConvention): boolean =>
  convention === 'kernel' && (os === 'amdhsa' || os === 'mesa3d');

/** As in "… is not available in a PAL kernel". */
export function describeAbi({ triple: { os }, codeObjectVersion }: Target, convention: CallingConvention): string {
  const kind = convention === 'kernel' ? 'kernel' : 'shader';
  if (os === 'amdhsa') return `an amdhsa ${kind} of code object V${codeObjectVersion}`;
  return os === 'none' ? `a ${kind} with no OS` : `a ${os === 'amdpal' ? 'PAL' : 'Mesa'} ${kind}`;
}
