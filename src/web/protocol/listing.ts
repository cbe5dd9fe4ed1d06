/** Code as the page shows it, whether it comes from a source or from a file. */
import type { Problem } from '../../language/problems.js';

export type { Problem };

export interface MachineInstruction {
  readonly gpu: string;
  readonly wavefrontSize: 32 | 64;
  readonly words: readonly number[];
}

/** An instruction and the line that it came from. A macro call gives its line several. */
export interface ListedInstruction extends MachineInstruction {
  readonly line: number;
  readonly address: number;
}

/** Bits that lie together in one word, and have one purpose. */
export interface BitRange {
  readonly name: string;
  readonly role: 'format' | 'opcode' | 'destination' | 'source' | 'modifier' | 'literal' | 'unused';
  /** Counted from the start of the instruction. */
  readonly low: number;
  readonly width: number;
  /** The part of the instruction's text that they stand for. */
  readonly meaning: string;
}

export interface BitLayout {
  readonly text: string;
  readonly format: string;
  readonly ranges: readonly BitRange[];
}

export interface Listing {
  /** In order of line. */
  readonly instructions: readonly ListedInstruction[];
  readonly problems: readonly Problem[];
}
