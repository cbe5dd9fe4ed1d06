/** One use of a range of registers, packed into an integer: its first code, its size and its roles. */
import { Code } from '../isa/registers.js';

export type Access = number;

const CODE_BITS = 10;
const SIZE_BITS = 6;

/** They lie above the code and the size. */
export enum Role {
  Read = 1 << 16,
  Write = Read << 1,
  Scalar = Read << 2,
  Vector = Read << 3,
  /** No operand names it. */
  Implicit = Read << 4,
  /** It says where in memory: a pointer, an offset or a descriptor. */
  Address = Read << 5,
  /** It goes to memory. */
  Data = Read << 6,
  /** It selects a lane. */
  Lane = Read << 7,
  /** The addend of a matrix product or a dot product. */
  Sum = Read << 8,
  /** A carry or a condition, with a bit for each lane. */
  Mask = Read << 9,
  /** Only whether it is zero is read, through `vccz` or `execz`. */
  Zero = Read << 10,
  /** Sixteen bits of it. */
  Half = Read << 11,
  /** A result that is read only so that a part of it stays as it was. */
  Kept = Read << 12,
  /** The source that DPP takes from other lanes. */
  Shuffled = Read << 13,
}

/** The operand code of `src_scc`, which stands for SCC itself. */
export const SCC = 253;

/** One more than the last code that a range can reach. */
export const REGISTER_CODES = Code.End + (1 << SIZE_BITS);

export const makeAccess = (code: number, size: number, roles: Role): Access =>
  code | (size << CODE_BITS) | roles | (code < Code.Vgpr ? Role.Scalar : Role.Vector);

export const firstOf = (access: Access): number => access & ((1 << CODE_BITS) - 1);
export const sizeOf = (access: Access): number => (access >> CODE_BITS) & ((1 << SIZE_BITS) - 1);
export const endOf = (access: Access): number => firstOf(access) + sizeOf(access);

/** Equal for the same registers, whatever their roles. */
export const rangeOf = (access: Access): number => access & (Role.Read - 1);

export const overlaps = (a: Access, b: Access): boolean => firstOf(a) < endOf(b) && firstOf(b) < endOf(a);

/** The registers that two overlapping accesses share. */
export function common(a: Access, b: Access): Access {
  const first = Math.max(firstOf(a), firstOf(b));
  return makeAccess(first, Math.min(endOf(a), endOf(b)) - first, 0 as Role);
}
