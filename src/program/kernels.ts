/** Finds the kernels of an image, and joins each one's header to its code and its metadata. */
import { readable } from '../core/text/text.js';
import { ENTRY_OFFSET } from '../object/headers/kernel-descriptor.js';
import {
  HEADER_SIZES,
  HeaderReader,
  headerFormatOf,
  type KernelHeader,
  kernelNameOf,
} from '../object/headers/kernel-header.js';
import type { Image, PlacedSymbol } from './image.js';
import type { KernelMetadata } from './metadata.js';

export interface LoadedKernel {
  /** The name by which a launch asks for it, decoded from UTF-8. */
  readonly name: string;
  /** The symbol of its header, whose address is what a dispatch packet holds. */
  readonly symbol: PlacedSymbol;
  readonly header: KernelHeader;
  /** The address of the first instruction, or NaN if the code is in another object. */
  readonly entry: number;
  readonly metadata: KernelMetadata | undefined;
}

/** In the order of the symbol table. Throws an `InputError` if a header is cut short. */
export function findKernels(image: Image): LoadedKernel[] {
  const reader = new HeaderReader(image.target);
  const described = new Map(image.metadata?.map((each) => [each.symbol, each]));
  return image.symbols.flatMap((symbol) => {
    const { name, address } = symbol;
    const format = headerFormatOf(symbol);
    // Only amdhsa launches kernels from descriptors.
    if (!format || (format === 'descriptor' && image.target.triple.os !== 'amdhsa')) return [];
    const record =
      image.bytesAt(address, HEADER_SIZES[format]) ??
      image.file.fail(`the header of the kernel ${readable(name)} runs past the end of its section`);
    const header = reader.read(format, record);
    return {
      name: readable(kernelNameOf(format, name)),
      symbol,
      header,
      entry: address + (image.distances.get(address + ENTRY_OFFSET.offset) ?? header.entryOffset),
      metadata: described.get(name),
    };
  });
}
