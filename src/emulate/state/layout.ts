/** Where things lie in the WebAssembly memory, which holds all that a kernel can touch and which threads share. */

export const MAX_LANES = 64;

/**
 * The pattern in all that a launch leaves undefined, so that a kernel that relies on such a value fails here as well.
 */
export const POISON = 0xdeadbeef | 0;

/** The start of memory. */
export enum Fixed {
  /** For each set of four lanes, a vector with ones in those. */
  LaneMasks = 0x100,
  LaneNumbers = 0x200,
  /** For each lane, the low and the high word of the mask of the lanes before it. */
  LanesBelowLow = 0x300,
  LanesBelowHigh = 0x400,
  /** Two registers of zeros. */
  Zeros = 0x500,
  /** The bytes that an out-of-bounds load reads. */
  Poison = 0x700,
  /** The lists of a `Touch`. A run that is observed has one thread. */
  TouchedLanes = 0xa00,
  TouchedPlaces = 0xb00,
  /** An entry of `Mapping` for each window of the address space. */
  Mappings = 0x1000,
  Heap = 0x21000,
}

/** What the threads of a launch share, as indices of words between the poison and the mappings. Each that changes often has a cache line to itself. */
export enum Control {
  /** The launch's number, shifted left by 8, plus the count of the threads that joined it. Zero once none may. */
  Roster = 0x200,
  /** The lowest work-group that has faulted, or -1 to stop all. Those after it are abandoned. */
  FirstFault = 0x201,
  NextGroup = 0x210,
  /** 64 bits. */
  Instructions = 0x220,
}

export enum Mapping {
  /** Its 64-bit address as the kernel sees it. */
  Base = 0,
  Size = 8,
  /** Zero until the first write, so that only what was written is copied back. */
  WritableSize = 12,
  Host = 16,
  /** One if no part of it may be written, and otherwise zero. */
  IsConstant = 20,
  Bytes = 32,
}

/** The state of one wave. It starts with the scalar registers, each at four times its operand code. */
export enum Field {
  Exec = 4 * 126,
  /** All ones or all zeros. */
  Scc = 512,
  /** Only while a wave changes to a mode that was not known when its code was translated. */
  Mode = 516,
  /** How many more instructions it may run before it lets another have a turn. */
  Fuel = 520,
  /** The offset of FLAT_SCRATCH in this state, and the value that makes it lead to the wave's scratch. */
  FlatScratchAt = 524,
  FlatScratchWanted = 528,
  /** FLAT_SCRATCH, where it is not a pair of scalar registers. */
  FlatScratch = 536,
  Lds = 544,
  LdsSize = 548,
  /** Each lane's scratch is contiguous here, though the GPU interleaves them. */
  Scratch = 552,
  ScratchSize = 556,
  ScratchStride = 560,
  /** How much of each lane's scratch has been written, and so must be poisoned for the next wave. */
  ScratchUsed = 564,
  /** The 64-bit address of a jump, or what is added to each lane's address. A wave starts with the fields before it. */
  Base = 576,
  /** A copy of a buffer's descriptor. */
  Descriptor = 592,
  /** Where dropped writes go. */
  Sink = 608,
  /** The address of the thread's staging area for matrices. */
  Staging = 1020,
  /** For each word of an access, a register with each lane's place in the WebAssembly memory. */
  Places = 1024,
  /** Room for twelve registers. */
  Temporaries = 2048,
  Vectors = 5120,
}

/** Where a matrix instruction unpacks its operands. It leaves nothing there, so all the waves of a thread share one. */
export enum Staging {
  A = 0,
  B = 0x4000,
  Indices = 0x6000,
  AScales = 0x7000,
  BScales = 0x7400,
  /** A copy of C's registers, if the result would overwrite some before they are read. */
  C = 0x7800,
  Bytes = 0x9800,
}

/** How a kernel's vector registers are laid out. Code that is translated for one such layout fits no other. */
export interface RegisterLayout {
  readonly wavefrontSize: 32 | 64;
  readonly vgprs: number;
  /** The number of AGPRs, which follow the VGPRs. */
  readonly agprs: number;
}

export const stateBytes = ({ wavefrontSize, vgprs, agprs }: RegisterLayout): number =>
  Field.Vectors + 4 * wavefrontSize * (vgprs + agprs);
