/** Code as the page shows it, whether it comes from a source or from a file. */
import type { BitLayout, BitRange, MachineInstruction } from '../../language/assist/bit-layout.js';
import type { Problem } from '../../language/problems.js';

export type { BitLayout, BitRange, MachineInstruction, Problem };

/** An instruction and the line that it came from. A macro call gives its line several. */
export interface ListedInstruction extends MachineInstruction {
  readonly line: number;
  readonly address: number;
}

export interface Listing {
  /** In order of line. */
  readonly instructions: readonly ListedInstruction[];
  readonly problems: readonly Problem[];
}
