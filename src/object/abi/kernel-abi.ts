/** How a kernel is started: where its arguments and inputs are, which header it has, and how it reaches scratch. */
import { InputError } from '../../core/errors.js';
import type { Instruction } from '../../isa/instruction.js';
import { resourcesOf } from '../../target/resources.js';
import type { Target } from '../../target/target.js';
import type { Registers } from '../headers/preloaded-registers.js';
import { type Argument, placeArguments } from './arguments.js';
import { firstArgumentOffset, type HiddenLayout, placeHiddenArguments } from './hidden-arguments.js';
import { checkInput } from './inputs.js';
import { kernelPreloads, type Preloads, shaderPreloads } from './preloads.js';
import { Prologue, type ScratchSetup, scratchSetup } from './prologue.js';
import {
  AbiError,
  CALLING_CONVENTIONS,
  type CallingConvention,
  isHsaOrMesaKernel,
  type KernelRequest,
} from './request.js';

export interface KernelAbi extends HiddenLayout, Preloads {
  readonly header: 'descriptor' | 'amd_kernel_code_t' | 'none';
  readonly arguments: readonly Argument[];
  readonly kernargAlign: number;
  readonly scratch: ScratchSetup;
  /** The instructions that must come first. */
  readonly prologue: readonly Instruction[];
  /** Where each input is after the prologue. */
  readonly registers: Readonly<Record<string, Registers>>;
  /** From here on, no register holds an input. */
  readonly firstFreeSgpr: number;
  readonly firstFreeVgpr: number;
}

const NO_SCRATCH: ScratchSetup = { buffer: 'none', flat: 'none' };
const NO_SEGMENT: HiddenLayout = { hiddenArguments: [], hiddenOffset: 0, hiddenAlign: 4, kernargSize: 0 };

/** COMPUTE_TMPRING_SIZE gives a wave's scratch in units of so many bytes, in a field of so many bits. */
export function scratchUnit({ processor: { major } }: Target): { readonly bytes: number; readonly bits: number } {
  return major >= 11 ? { bytes: 256, bits: major >= 12 ? 18 : 15 } : { bytes: 1024, bits: 13 };
}

export function checkSizes(target: Target, scratchBytes: number, ldsBytes: number): void {
  const { processor, wavefrontSize } = target;
  const check = (culprit: 'scratchBytes' | 'ldsBytes', size: number, most: number, what: string) => {
    if (Number.isInteger(size) && size >= 0 && size <= most) return;
    throw new AbiError(`on ${processor.name} ${what} is from 0 to ${most} bytes, not ${size}`, culprit);
  };
  const unit = scratchUnit(target);
  check('scratchBytes', scratchBytes, (unit.bytes * (2 ** unit.bits - 1)) / wavefrontSize, "a work-item's scratch");
  check('ldsBytes', ldsBytes, resourcesOf(processor).ldsBytes, "a work-group's LDS");
}

function checkConvention({ triple }: Target, convention: CallingConvention): void {
  if (!CALLING_CONVENTIONS.includes(convention)) {
    throw new InputError(`unknown calling convention '${convention}': use ${CALLING_CONVENTIONS.join(', ')}`);
  }
  if (triple.os === 'amdhsa' && convention !== 'kernel') throw new InputError('amdhsa runs kernels, but no shaders');
}

export function headerOf(target: Target, convention: CallingConvention): KernelAbi['header'] {
  if (!isHsaOrMesaKernel(target, convention)) return 'none';
  return target.triple.os === 'amdhsa' && target.codeObjectVersion > 2 ? 'descriptor' : 'amd_kernel_code_t';
}

function layOutSegment(target: Target, args: readonly Argument[], inputs: ReadonlySet<string>): HiddenLayout {
  const last = args.at(-1);
  return placeHiddenArguments(target, last ? last.offset + last.size : firstArgumentOffset(target), inputs);
}

/** Throws an `InputError` for what the target cannot give. */
export function kernelAbi(target: Target, request: KernelRequest): KernelAbi {
  const { convention = 'kernel', scratchBytes = 0, ldsBytes = 0 } = request;
  const isKernel = convention === 'kernel';
  const inputs = new Set(request.inputs);
  checkConvention(target, convention);
  const args = placeArguments(request.arguments ?? [], isKernel ? firstArgumentOffset(target) : 0, !isKernel);
  for (const input of inputs) checkInput(input, target, convention);
  checkSizes(target, scratchBytes, ldsBytes);

  const segment = isKernel ? layOutSegment(target, args, inputs) : NO_SEGMENT;
  if (args.length > 0 || [...inputs].some((input) => input.startsWith('hidden_'))) inputs.add('kernarg_ptr');
  const inSegment = isKernel ? [...args, ...segment.hiddenArguments] : [];
  const hasScratch = scratchBytes > 0;
  const loaded = isKernel
    ? kernelPreloads(target, inputs, hasScratch)
    : shaderPreloads(target, convention, args, hasScratch);

  const scratch = hasScratch ? scratchSetup(target, convention) : NO_SCRATCH;
  const prologue = new Prologue(target, convention, loaded.preloads);
  prologue.setUpReplay();
  prologue.setUpScratch(scratch);
  const hasDynamicLds =
    inputs.has('hidden_dynamic_lds_size') || args.some(({ kind }) => kind === 'dynamic_shared_pointer');
  if (ldsBytes > 0 || hasDynamicLds) prologue.setUpLds();
  prologue.unpackIds();
  return {
    header: headerOf(target, convention),
    arguments: args,
    ...segment,
    kernargAlign: inSegment.reduce((largest, { align }) => Math.max(largest, align), 4),
    ...loaded,
    scratch,
    prologue: prologue.instructions,
    registers: prologue.registers,
    firstFreeSgpr: prologue.firstFree.s,
    firstFreeVgpr: prologue.firstFree.v,
  };
}
