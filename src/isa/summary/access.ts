/** One use of a range of registers, packed into an integer: its first code, its size and its flags. */
import { BANK_COUNT, BANK_SIZE } from '../effects/banks.js';
import type { InstructionSet } from '../instruction-set.js';
import { Code } from '../registers.js';

export type PackedAccess = number;

/** The codes of the VGPRs in higher banks follow those of the first. No processor has both them and AGPRs. */
const CODE_BITS = 11;
const SIZE_BITS = 6;
const CODE_MASK = (1 << CODE_BITS) - 1;
const SIZE_MASK = (1 << SIZE_BITS) - 1;

/** The flags of an access, in the bits above its code and its size. */
export enum Flag {
  None = 0,
  Read = 1 << 17,
  Write = Read << 1,
  Scalar = Read << 2,
  Vector = Read << 3,
  /** No operand names it. */
  Implicit = Read << 4,
  /** The register forms an address: a pointer, an offset or a descriptor. */
  Address = Read << 5,
  /** The register holds data that goes to memory. */
  Data = Read << 6,
  /** The register selects a lane. */
  Lane = Read << 7,
  /** The addend of a matrix product or a dot product. */
  Sum = Read << 8,
  /** A carry or a condition, with a bit for each lane. */
  Mask = Read << 9,
  /** Only whether it is zero is read, through `vccz` or `execz`. */
  Zero = Read << 10,
  /** Only some bits of each register. */
  Partial = Read << 11,
  /** A result that may keep some of its old value. It also has `Read` if the operation itself reads that. */
  Kept = Read << 12,
  /** The source that DPP takes from other lanes. */
  Shuffled = Read << 13,
  /** With `Partial`: those bits are in the high half. */
  High = Read << 14,
}

/** One more than the last code that a range can reach. */
export const REGISTER_CODES = Code.Vgpr + BANK_COUNT * BANK_SIZE + (1 << SIZE_BITS);

export const makeAccess = (code: number, size: number, flags = Flag.None): PackedAccess =>
  code | (size << CODE_BITS) | flags | (code < Code.Vgpr ? Flag.Scalar : Flag.Vector);

/** What `rangeOf` gives for any access to these registers. */
export const makeRange = (code: number, size: number): number => code | (size << CODE_BITS);

export const firstOf = (access: PackedAccess): number => access & CODE_MASK;
export const sizeOf = (access: PackedAccess): number => (access >> CODE_BITS) & SIZE_MASK;
export const endOf = (access: PackedAccess): number => firstOf(access) + sizeOf(access);

/** Equal for the same registers, whatever their flags. */
export const rangeOf = (access: PackedAccess): number => access & (Flag.Read - 1);

export function overlaps(a: PackedAccess, b: PackedAccess): boolean {
  const distance = (a & CODE_MASK) - (b & CODE_MASK);
  return distance < ((b >> CODE_BITS) & SIZE_MASK) && -distance < ((a >> CODE_BITS) & SIZE_MASK);
}

/** A bit for each of its registers, by their codes modulo 32. Accesses whose footprints share no bit do not overlap. */
export function footprintOf(access: PackedAccess): number {
  const bits = sizeOf(access) >= 32 ? -1 : ~(-1 << sizeOf(access));
  const shift = firstOf(access) & 31;
  return (bits << shift) | (bits >>> (32 - shift));
}

/** The registers that two overlapping accesses share. */
export function common(a: PackedAccess, b: PackedAccess): PackedAccess {
  const first = Math.max(firstOf(a), firstOf(b));
  return makeAccess(first, Math.min(endOf(a), endOf(b)) - first);
}

/** The first access that has all of `flags`, or zero. */
export function findAccess(accesses: readonly PackedAccess[], flags: Flag): PackedAccess {
  for (let i = 0; i < accesses.length; i++) if ((accesses[i] & flags) === flags) return accesses[i];
  return 0;
}

export const registerName = ({ registers }: InstructionSet, access: PackedAccess): string =>
  firstOf(access) === Code.Scc ? 'scc' : registers.name(firstOf(access), sizeOf(access));
