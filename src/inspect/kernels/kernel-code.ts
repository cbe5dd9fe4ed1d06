/** Kernels that start with an amd_kernel_code_t: those of code object V2, which has YAML metadata too, and of mesa3d. */
import { SymbolType } from '../../elf/constants.js';
import type { ElfSymbol } from '../../elf/file.js';
import { KERNEL_CODE_SIZE } from '../../object/headers/kernel-code.js';
import { HeaderReader } from '../../object/headers/kernel-header.js';
import { asCount } from '../../object/metadata/values.js';
import { SGPR_BLOCK } from '../../object/occupancy.js';
import type { KernelMetadata } from '../../program/metadata.js';
import type { Symbols } from '../../program/symbols.js';
import type { Target } from '../../target/target.js';
import { recordedDetails } from './details.js';
import type { KernelFacts } from './model.js';

export function kernelOfHeader(
  symbol: ElfSymbol,
  symbols: Symbols,
  reader: HeaderReader,
  metadata?: KernelMetadata,
): KernelFacts {
  const header = reader.read('amd_kernel_code_t', symbols.record(symbol, KERNEL_CODE_SIZE));
  const fields = header.fields();
  // Besides the blocks to allocate, this header has room for exact counts, which an author may leave at 0.
  const [vgprs, sgprs] = [fields.get('workitem_vgpr_count'), fields.get('wavefront_sgpr_count')];
  const isRounded = vgprs === 0 && sgprs === 0;
  const allocatedSgprs = reader.target.processor.major < 10 ? header.sgprs : undefined;
  return {
    name: symbol.name,
    vgprs: asCount(metadata?.vgprs) ?? (isRounded ? header.vgprs : vgprs),
    sgprs: asCount(metadata?.sgprs) ?? (isRounded ? allocatedSgprs : sgprs),
    roundedCounts: isRounded && metadata?.vgprs === undefined,
    allocatedVgprs: header.vgprs,
    leastAllocatedSgprs: header.sgprs - SGPR_BLOCK + 1,
    ldsBytes: header.ldsBytes,
    scratchBytes: header.scratchBytes,
    dynamicStack: header.dynamicStack,
    vgprSpills: metadata && (asCount(metadata.vgprSpills) ?? 0),
    sgprSpills: metadata && (asCount(metadata.sgprSpills) ?? 0),
    wavefrontSize: header.wavefrontSize,
    cuMode: !header.wgpMode,
    maxWorkGroupSize: asCount(metadata?.maxWorkGroupSize),
    requiredWorkGroupSize: metadata?.requiredWorkGroupSize,
    kernargBytes: header.kernargBytes,
    codeBytes: Math.max(0, symbols.sizeOf(symbol) - KERNEL_CODE_SIZE),
    details: () => recordedDetails(header, metadata),
  };
}

export function v2Kernels(metadata: readonly KernelMetadata[], symbols: Symbols, target: Target): KernelFacts[] {
  const reader = new HeaderReader(target);
  const bySymbol = new Map(metadata.map((each) => [each.symbol, each]));
  const kernels = symbols.ofType(SymbolType.AmdgpuHsaKernel);
  return kernels.map((symbol) => kernelOfHeader(symbol, symbols, reader, bySymbol.get(symbol.name)));
}
