/** The values of a kernel's header. */
import { alignUp } from '../../../core/numbers.js';
import { readable } from '../../../core/text/text.js';
import { IrError } from '../../../llvm-ir/module.js';
import { type HiddenLayout, placeHiddenArguments } from '../../../object/abi/hidden-arguments.js';
import { checkSizes } from '../../../object/abi/kernel-abi.js';
import { enablingFields } from '../../../object/abi/preloads.js';
import { AbiError } from '../../../object/abi/request.js';
import type { KernelResources } from '../../../object/headers/header-values.js';
import { ACCUM_GRANULE, extraSgprs, totalVgprs } from '../../../object/occupancy.js';
import { resourcesOf } from '../../../target/resources.js';
import { mayBeOn, type Target } from '../../../target/target.js';
import { type PlacedArgument, placeKernelArguments } from '../../abi/kernel-arguments.js';
import type { CompiledFunction, KernelEntry, Usage } from '../../compiled.js';
import type { Denormals } from '../../settings.js';

export interface CompiledKernel extends KernelResources, Pick<HiddenLayout, 'hiddenArguments'> {
  readonly func: CompiledFunction;
  readonly arguments: readonly PlacedArgument[];
}

/** Only from code object V5 on can a runtime be asked for a stack. Before, the kernel reserves this much, as LLVM's do. */
const ASSUMED_STACK_BYTES = 16384;
const BARRIER_GRANULE = 4;
const PREFETCH_GRANULE = 128;
const LARGEST_KERNARG_SEGMENT = 2 ** 31;

const denormalMode = ({ flushesInputs, flushesOutputs }: Denormals): number =>
  (flushesInputs ? 0 : 1) | (flushesOutputs ? 0 : 2);

export const specialSgprs = ({ processor, xnack }: Target, { usesVcc, usesFlatScratch }: Usage): number =>
  extraSgprs(processor, { vcc: usesVcc, flatScratch: usesFlatScratch, xnackMask: mayBeOn(xnack) });

/** The hardware fills these whether or not the code names them. */
const preloadedRegisters = ({ preloads }: KernelEntry, file: 's' | 'v'): number =>
  preloads.reduce((end, each) => (each.file === file ? Math.max(end, each.first + each.count) : end), 0);

function describe(func: CompiledFunction, entry: KernelEntry, name: string, codeBytes: number): CompiledKernel {
  const { source, settings, usage } = func;
  const { target } = settings;
  const { processor } = target;
  const { placed, end } = placeKernelArguments(source, target);
  if (end > LARGEST_KERNARG_SEGMENT) {
    throw new IrError(`a kernel's arguments can take at most ${LARGEST_KERNARG_SEGMENT} bytes`, source.position);
  }
  const segment = placeHiddenArguments(target, end, entry.hiddenInputs);
  const asksForStack = target.triple.os === 'amdhsa' && target.codeObjectVersion >= 5;
  const scratchBytes = usage.scratchBytes + (usage.hasDynamicStack && !asksForStack ? ASSUMED_STACK_BYTES : 0);
  checkSizes(target, scratchBytes, entry.ldsBytes);

  const sgprs = Math.max(usage.sgprs, entry.userSgprs, preloadedRegisters(entry, 's'));
  const vgprs = Math.max(usage.vgprs, preloadedRegisters(entry, 'v'), 1);
  const allVgprs = totalVgprs(processor, usage.agprs, vgprs);
  const { sgprInitBug, addressableSgprs } = resourcesOf(processor);
  const preloaded = entry.preloads.map((preload) => preload.name);
  const fields = enablingFields(preloaded, entry.userSgprs)
    .set('group_segment_fixed_size', entry.ldsBytes)
    .set('named_barrier_count', Math.ceil(entry.namedBarriers / BARRIER_GRANULE))
    .set('private_segment_fixed_size', scratchBytes)
    .set('kernarg_size', segment.kernargSize)
    .set('user_sgpr_kernarg_preload_length', entry.preloads[preloaded.indexOf('kernarg_preload')]?.count ?? 0)
    .set('uses_dynamic_stack', Number(usage.hasDynamicStack && asksForStack))
    .set('enable_private_segment', Number(entry.hasScratch))
    .set('system_sgpr_private_segment_wavefront_offset', Number(entry.hasScratch))
    .set('next_free_vgpr', allVgprs)
    .set('next_free_sgpr', sgprs)
    .set('accum_offset', alignUp(vgprs, ACCUM_GRANULE))
    .set('reserve_vcc', Number(usage.usesVcc))
    .set('reserve_flat_scratch', Number(usage.usesFlatScratch))
    .set('float_denorm_mode_32', denormalMode(settings.singleDenormals))
    .set('float_denorm_mode_16_64', denormalMode(settings.halfAndDoubleDenormals))
    .set('dx10_clamp', Number(settings.dx10Clamp))
    .set('ieee_mode', Number(settings.ieee))
    .set('inst_pref_size', Math.min(Math.ceil(codeBytes / PREFETCH_GRANULE), processor.major >= 12 ? 255 : 63));
  const hiddenAlign = segment.hiddenArguments.length > 0 ? segment.hiddenAlign : 4;
  return {
    hiddenArguments: segment.hiddenArguments,
    kernargSize: segment.kernargSize,
    func,
    arguments: placed,
    name,
    target,
    fields,
    totalSgprs: sgprInitBug ? addressableSgprs : sgprs + specialSgprs(target, usage),
    totalVgprs: allVgprs,
    agprs: usage.agprs,
    ldsBytes: entry.ldsBytes,
    scratchBytes,
    hasDynamicStack: usage.hasDynamicStack,
    kernargAlign: placed.reduce((largest, { alignment }) => Math.max(largest, alignment), hiddenAlign),
    spills: { sgprs: usage.sgprSpills, vgprs: usage.vgprSpills },
  };
}

/** Undefined for a function that is not a kernel. */
export function compiledKernel(func: CompiledFunction, name: string, codeBytes: number): CompiledKernel | undefined {
  try {
    return func.entry && describe(func, func.entry, name, codeBytes);
  } catch (error) {
    if (!(error instanceof AbiError)) throw error;
    throw new IrError(`the kernel @${readable(func.source.name)} does not fit: ${error.message}`, func.source.position);
  }
}
