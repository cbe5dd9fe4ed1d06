/** Which sizes and offsets the instructions of each address space take. */
import { AddressSpace } from '../../../llvm-ir/types.js';
import { resourcesOf } from '../../../target/resources.js';
import type { Target } from '../../../target/target.js';
import type { Access } from '../../ir/node.js';

/** The sizes that there are instructions for, the largest first. */
export const SIZES: readonly number[] = [64, 32, 16, 12, 8, 4, 2, 1];

type Kind = Pick<Access, 'space' | 'isScalar'>;

export function isLegal(
  { processor, triple, cuMode }: Target,
  { space, isScalar }: Kind,
  bytes: number,
  alignment: number,
): boolean {
  const { major } = processor;
  if (!SIZES.includes(bytes)) return false;
  if (isScalar) return alignment >= Math.min(bytes, 4) && (major >= 12 || (bytes >= 4 && bytes !== 12));
  if (bytes > 16) return false;
  // ROCm turns on unaligned access to global memory.
  if (space === AddressSpace.Global || space === AddressSpace.Constant)
    return triple.os === 'amdhsa' || alignment >= Math.min(bytes, 4);
  if (bytes <= 4 || alignment < 4) return alignment >= bytes;
  // A pair of halves needs only their alignment.
  if (space === AddressSpace.Local) return alignment >= (bytes === 12 ? 16 : bytes / 2);
  if (space === AddressSpace.Private) return resourcesOf(processor).architectedFlatScratch;
  // gfx10.1 gets a misaligned flat access to LDS wrong if a work-group spans two compute units.
  return !(major === 10 && processor.minor === 1 && !cuMode) || alignment >= (bytes === 8 ? 8 : 16);
}

/** The least offset that an instruction has room for, and how many there are. */
export function offsetRange({ processor }: Target, { space, isScalar }: Kind): { least: number; count: number } {
  const { major, minor } = processor;
  if (isScalar) return { least: 0, count: major >= 12 ? 2 ** 23 : 2 ** 20 };
  if (space === AddressSpace.Local) return { least: 0, count: 2 ** 16 };
  const half = major >= 12 ? 2 ** 23 : major === 10 ? 2 ** 11 : 2 ** 12;
  if (space === AddressSpace.Private) return { least: 0, count: Math.max(half, 2 ** 12) };
  if (major < 9 || (space === AddressSpace.Flat && major === 10 && minor === 1)) return { least: 0, count: 1 };
  return space === AddressSpace.Flat ? { least: 0, count: half } : { least: -half, count: 2 * half };
}
