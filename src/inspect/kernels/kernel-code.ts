/** Kernels that start with an amd_kernel_code_t: those of code object V2, which has YAML metadata too, and of mesa3d. */
import { readable } from '../../core/text.js';
import { SymbolType } from '../../elf/constants.js';
import type { ElfSymbol } from '../../elf/file.js';
import type { MsgpackMap } from '../../msgpack/value.js';
import { decodeKernelCode, KERNEL_CODE_SIZE } from '../../object/headers/kernel-code.js';
import { preloadedRegisters } from '../../object/headers/preloaded-registers.js';
import { asCount, asDimensions, asMap, asMaps, asString } from '../../object/metadata/values.js';
import { SGPR_BLOCK, vgprBlock } from '../../object/occupancy.js';
import type { Symbols } from '../../program/symbols.js';
import type { Target } from '../../target/target.js';
import type { KernelArgument, KernelFacts } from './model.js';

export function kernelOfHeader(symbol: ElfSymbol, symbols: Symbols, { processor }: Target): KernelFacts {
  const { values } = decodeKernelCode(symbols.record(symbol, KERNEL_CODE_SIZE));
  const value = (name: string) => Number(values.get(name) ?? 0);
  const wavefrontSize = processor.major >= 10 && value('wavefront_size') === 5 ? 32 : 64;
  const allocatedVgprs = (value('granulated_workitem_vgpr_count') + 1) * vgprBlock({ processor, wavefrontSize });
  const sgprBlocks = value('granulated_wavefront_sgpr_count');
  const [vgprs, sgprs] = [value('workitem_vgpr_count'), value('wavefront_sgpr_count')];
  const roundedCounts = vgprs === 0 && sgprs === 0;
  return {
    name: symbol.name,
    vgprs: roundedCounts ? allocatedVgprs : vgprs,
    sgprs: !roundedCounts ? sgprs : processor.major < 10 ? (sgprBlocks + 1) * SGPR_BLOCK : undefined,
    roundedCounts,
    allocatedVgprs,
    leastAllocatedSgprs: sgprBlocks * SGPR_BLOCK + 1,
    ldsBytes: value('workgroup_group_segment_byte_size'),
    scratchBytes: value('workitem_private_segment_byte_size'),
    dynamicStack: value('is_dynamic_callstack') === 1,
    wavefrontSize,
    cuMode: value('enable_wgp_mode') === 0,
    kernargBytes: value('kernarg_segment_byte_size'),
    codeBytes: Math.max(0, symbols.sizeOf(symbol) - KERNEL_CODE_SIZE),
    details: () => ({
      descriptor: Object.fromEntries([...values.keys()].map((name) => [name, value(name)])),
      preloadedRegisters: preloadedRegisters(processor, value),
    }),
  };
}

/** `GlobalBuffer` as later versions spell it: `global_buffer`. */
const snakeCase = (word: string): string => word.replace(/(?<=[a-z])[A-Z]/g, '_$&').toLowerCase();

/** V2 gives each argument an alignment, not an offset. */
function argumentsOf(entry: MsgpackMap): KernelArgument[] {
  let end = 0;
  return asMaps(entry.get('Args')).map((argument) => {
    const text = (key: string) => readable(asString(argument.get(key)) ?? '');
    const [size, alignment] = [asCount(argument.get('Size')) ?? 0, asCount(argument.get('Align')) || 1];
    const offset = Math.ceil(end / alignment) * alignment;
    end = offset + size;
    const flags = ['Const', 'Restrict', 'Volatile', 'Pipe'].filter((flag) => argument.get(`Is${flag}`));
    const access = (text('ActualAccQual') || text('AccQual')).replace('Default', '');
    return {
      offset,
      size,
      kind: snakeCase(text('ValueKind')),
      name: text('Name') || undefined,
      type: text('TypeName') || undefined,
      addressSpace: snakeCase(text('AddrSpaceQual')) || undefined,
      qualifiers: (access ? [...flags, access] : flags).map(snakeCase),
    };
  });
}

export function v2Kernels(documents: readonly MsgpackMap[], symbols: Symbols, target: Target): KernelFacts[] {
  const entries = documents.flatMap((document) => asMaps(document.get('Kernels')));
  const byName = new Map(entries.map((entry) => [entry.get('Name'), entry]));
  const kernels = symbols.ofType(SymbolType.AmdgpuHsaKernel);
  return kernels.map((symbol) => {
    const facts = kernelOfHeader(symbol, symbols, target);
    const entry = byName.get(symbol.name);
    if (!entry) return facts;
    const count = (key: string) => asCount(asMap(entry.get('CodeProps')).get(key));
    return {
      ...facts,
      vgprs: count('NumVGPRs') ?? facts.vgprs,
      sgprs: count('NumSGPRs') ?? facts.sgprs,
      roundedCounts: facts.roundedCounts && count('NumVGPRs') === undefined,
      vgprSpills: count('NumSpilledVGPRs') ?? 0,
      sgprSpills: count('NumSpilledSGPRs') ?? 0,
      maxWorkGroupSize: count('MaxFlatWorkGroupSize'),
      requiredWorkGroupSize: asDimensions(asMap(entry.get('Attrs')).get('ReqdWorkGroupSize')),
      details: () => ({ ...facts.details?.(), arguments: argumentsOf(entry) }),
    };
  });
}
