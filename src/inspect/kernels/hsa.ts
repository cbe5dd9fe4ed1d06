/** Kernels from code object V3 on: MessagePack metadata, and a descriptor for each. */
import { InputError } from '../../core/errors.js';
import type { MsgpackMap } from '../../msgpack/value.js';
import { DESCRIPTOR_SIZE, DESCRIPTOR_SUFFIX } from '../../object/headers/kernel-descriptor.js';
import { HeaderReader, kernelNameOf } from '../../object/headers/kernel-header.js';
import { asCount } from '../../object/metadata/values.js';
import { SGPR_BLOCK } from '../../object/occupancy.js';
import { type KernelMetadata, kernelsOfDocument, undercountsVgprs } from '../../program/metadata.js';
import type { Symbols } from '../../program/symbols.js';
import type { Target } from '../../target/target.js';
import { recordedDetails } from './details.js';
import type { KernelFacts } from './model.js';

/** Most of a library's metadata, and not needed for a kernel's figures. */
export const DETAIL_KEYS = ['.args', '.language', '.language_version', '.kernarg_segment_align'];

/** A descriptor that no metadata mentions is a kernel too, as hand-written ones often are. */
export function hsaKernels(documents: readonly MsgpackMap[], symbols: Symbols, target: Target): KernelFacts[] {
  const reader = new HeaderReader(target);
  const isKnownGpu = target.isa.major !== 0;
  const unlisted = new Set(symbols.all.filter(({ name }) => name.endsWith(DESCRIPTOR_SUFFIX)));

  function kernel(name: string, descriptorName: string, metadata?: KernelMetadata): KernelFacts {
    const code = symbols.find(name) ?? symbols.find(kernelNameOf('descriptor', descriptorName));
    const symbol = symbols.find(descriptorName);
    const header = symbol && reader.read('descriptor', symbols.record(symbol, DESCRIPTOR_SIZE));
    if (symbol) unlisted.delete(symbol);

    const allocatedVgprs = header?.vgprs;
    const allocatedSgprs = target.processor.major < 10 ? header?.sgprs : undefined;
    const roundedCounts = metadata?.vgprs === undefined;
    const unrecorded = roundedCounts ? undefined : 0;
    const isStale = isKnownGpu && header && metadata && undercountsVgprs(metadata, header, target.processor);
    return {
      name,
      symbol: descriptorName,
      vgprs: (isStale ? undefined : asCount(metadata?.vgprs)) ?? allocatedVgprs,
      agprs: asCount(metadata?.agprs),
      sgprs: asCount(metadata?.sgprs) ?? allocatedSgprs,
      roundedCounts: roundedCounts || isStale,
      allocatedVgprs,
      leastAllocatedSgprs: allocatedSgprs && allocatedSgprs - SGPR_BLOCK + 1,
      ldsBytes: asCount(metadata?.ldsBytes) ?? header?.ldsBytes,
      scratchBytes: asCount(metadata?.scratchBytes) ?? header?.scratchBytes,
      dynamicStack: metadata?.dynamicStack || header?.dynamicStack,
      vgprSpills: asCount(metadata?.vgprSpills) ?? unrecorded,
      sgprSpills: asCount(metadata?.sgprSpills) ?? unrecorded,
      wavefrontSize: header && isKnownGpu ? header.wavefrontSize : asCount(metadata?.wavefrontSize),
      cuMode: header && !header.wgpMode,
      maxWorkGroupSize: asCount(metadata?.maxWorkGroupSize),
      requiredWorkGroupSize: metadata?.requiredWorkGroupSize,
      kernargBytes: asCount(metadata?.kernargBytes) ?? header?.kernargBytes,
      codeBytes: code && symbols.sizeOf(code),
      details: () => recordedDetails(header, metadata),
    };
  }

  const listed = documents.flatMap((document) =>
    kernelsOfDocument(document).map((metadata, index) => {
      const { name, symbol } = metadata;
      if (name === undefined) throw new InputError(`kernel ${index} of the metadata has no name`);
      return kernel(name, symbol ?? name + DESCRIPTOR_SUFFIX, metadata);
    }),
  );
  return listed.concat([...unlisted].map(({ name }) => kernel(kernelNameOf('descriptor', name), name)));
}
