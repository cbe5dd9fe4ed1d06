/** A launch that is ready to run, and its outcome. These are plain data, since they pass between threads. */
import type { RegisterLayout } from './layout.js';

export type Triple = readonly [x: number, y: number, z: number];

/** Memory that the kernel was given. */
export interface Mapped {
  /** Such as "the argument 'out'". */
  readonly description: string;
  readonly address: number;
  readonly size: number;
  readonly host: number;
  /** The offsets between which it may be written. */
  readonly writable: readonly (readonly [start: number, end: number])[];
}

/** All that the translation of code depends on. */
export interface CodeLayout extends RegisterLayout {
  /** The same for two launches only if their code objects are. */
  readonly program: number;
  readonly processor: string;
  /** Whether the VGPRs may have ECC, as the code object's `sramecc` says. */
  readonly hasEcc: boolean;
  /** The ranges of the image that may be executed. */
  readonly executable: readonly (readonly [start: number, end: number])[];
}

/** Where a work-group's ID goes in a wave's state. */
export interface GroupIdField {
  readonly axis: number;
  readonly offset: number;
  readonly shift: number;
}

export interface Plan {
  /** Counts launches, so that a thread that comes late does not join the next one. */
  readonly number: number;
  readonly code: CodeLayout;
  readonly entry: number;
  readonly mode: number;
  /** The mapping of each address window. */
  readonly mappings: readonly (Mapped | undefined)[];
  readonly groups: Triple;
  readonly wavesPerGroup: number;
  /** The state with which each wave of a work-group starts, one after another. */
  readonly templates: number;
  readonly groupIds: readonly GroupIdField[];
  readonly ldsBytes: number;
  /** The scratch size of each lane. */
  readonly scratchBytes: number;
  /** Each thread has room for this many work-groups at once, and the threads' rooms start at `slots`. */
  readonly slotsPerThread: number;
  readonly slots: number;
  /** Where the threads' staging areas for matrices start. */
  readonly staging: number;
  readonly maxInstructions: number;
}

/** The rules that every run checks. Each ends the launch. */
const FAULT_RULES = [
  'out-of-bounds',
  'misaligned-access',
  'trap',
  'hang',
  'illegal-instruction',
  'unsupported-instruction',
] as const;
export type FaultRule = (typeof FAULT_RULES)[number];

/** The rules that only a checked run has. The launch goes on after them. */
export const CHECK_RULES = ['lds-race', 'global-race', 'uninitialized-lds', 'missing-wait'] as const;
export type CheckRule = (typeof CHECK_RULES)[number];

export interface FaultDetails<Rule = FaultRule> {
  readonly rule: Rule;
  readonly message: string;
  readonly fix: string;
  readonly lane?: number;
  /** In hexadecimal. */
  readonly memoryAddress?: string;
}

/** An instruction as one wave ran it. */
export interface WaveInstruction {
  /** The address of the instruction in the code object. */
  readonly pc: number;
  /** The number of the work-group in the order of the launch. */
  readonly group: number;
  readonly wave: number;
}

export interface PlacedFault extends FaultDetails<FaultRule | CheckRule>, WaveInstruction {
  readonly isCertain?: boolean;
  /** The other party, such as the access that this one races with. */
  readonly cause?: WaveInstruction & { readonly message: string };
  /** How often the instruction made this mistake, if that may be more than once. */
  count?: number;
}

/** A kernel's mistake, which becomes a finding. It is not an `Error`, since a stack trace would only cost time. */
export class Fault {
  constructor(readonly details: FaultDetails) {}
}

export const unsupported = (what: string): Fault =>
  new Fault({
    rule: 'unsupported-instruction',
    message: `the emulator does not run ${what}`,
    fix: 'test this path on a GPU',
  });

/** The result of one thread's share of a launch. */
export interface Outcome {
  readonly instructions: number;
  readonly fault: PlacedFault | undefined;
}

export const groupCount = ([x, y, z]: Triple): number => x * y * z;

export const coordinatesOf = (index: number, [x, y]: Triple): Triple => [
  index % x,
  Math.floor(index / x) % y,
  Math.floor(index / (x * y)),
];
