/**
 * The addresses that a kernel sees. The space is cut into windows of 16 GiB, each with at most one mapping near its
 * middle. So an address that strays still tells which buffer it strayed from.
 */
import { hex } from '../../core/text/text.js';

export const WINDOW_BITS = 34;
const WINDOW_BYTES = 2 ** WINDOW_BITS;
/** Nothing is mapped below this window, so a pointer that has lost its high word faults. */
export const FIRST_WINDOW = 0x1000;
/** The windows end at 2^47, where the GPU's address space does. */
export const WINDOWS = 0x1000;

export enum Window {
  /** Only a swizzled buffer reaches it. */
  Scratch,
  /** The code object's segments. */
  Image,
  FirstFree,
}

export const middleOf = (window: number): number => (FIRST_WINDOW + window + 0.5) * WINDOW_BYTES;

/** Out of range for an address outside every window. */
export const windowOf = (high: number): number => (high >>> (WINDOW_BITS - 32)) - FIRST_WINDOW;

export const IMAGE_BASE = middleOf(Window.Image);
/** Nothing is mapped there. The address only tells a call to the host from a kernel's own null pointer. */
export const HOSTCALL_BUFFER = middleOf(-1);
export const SCRATCH_BASE = middleOf(Window.Scratch);
/** Every wave has this offset from the base of scratch. It is not zero, so a kernel that leaves it out fails. */
export const SCRATCH_WAVE_OFFSET = 0x100000;

/** The high words of the flat addresses that lead to LDS and to scratch. */
export const SHARED_APERTURE = 0x10000;
export const PRIVATE_APERTURE = 0x20000;

/** On gfx1250 a flat address of scratch has these top six bits, and the lane's number from this bit of the high word. */
export const LANE_APERTURE = 0x20000000;
export const LANE_APERTURE_BITS = 26;
export const LANE_SHIFT = 20;

export const highWord = (address: number): number => Math.floor(address / 2 ** 32) | 0;

export const formatAddress = (low: number, high: number): string =>
  hex((BigInt(high >>> 0) << 32n) | BigInt(low >>> 0));
