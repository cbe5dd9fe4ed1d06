import { DEFAULT_EXPRESSION_DEPTH } from '../expr/evaluate.js';
import type { TargetOptions } from '../target/target.js';
import type { GuardPlan } from './guards/statements.js';
import type { SharedLines } from './line-cache/line-cache.js';

export interface SourceFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** Far above real use. They turn a runaway source into a quick error. */
export const DEFAULT_LIMITS = {
  /** Bytes of text that macros, repeats and includes produce in all. */
  expansionSize: 2 ** 29,
  macroDepth: 256,
  includeDepth: 64,
  expressionDepth: DEFAULT_EXPRESSION_DEPTH,
  /** Bytes that the sections of one object hold together. */
  sectionSize: 2 ** 29,
  sections: 2 ** 18,
  /** Bytes that `.print` writes in all. */
  printSize: 2 ** 24,
  errors: 100_000,
};

export type Limits = Readonly<typeof DEFAULT_LIMITS>;

/** Deeper expressions would overflow the JavaScript stack, larger sections a 32-bit offset, and more text a string. */
const HIGHEST_LIMITS: Partial<Limits> = { expressionDepth: 2000, sectionSize: 2 ** 31 - 1, printSize: 2 ** 28 };

export const highestLimit = (name: keyof Limits): number => HIGHEST_LIMITS[name] ?? Number.MAX_SAFE_INTEGER;

export interface AssemblerOptions {
  readonly target: TargetOptions;
  /**
   * `llvm` does just what llvm-mc does. `native` may take the GPU from the source, places errors inside macros in
   * their file, and refuses some mistakes that LLVM lets through.
   */
  readonly dialect: 'llvm' | 'native';
  /** `text` is the source in canonical form, and `none` only checks it. */
  readonly output: 'object' | 'text' | 'none';
  /** In text, follow each instruction with its bytes. */
  readonly showEncoding?: boolean;
  readonly symbols?: ReadonlyMap<string, bigint>;
  /** Finds what `.include` or `.incbin` names in the file `from`. */
  readonly include?: (name: string, from: string) => SourceFile | undefined;
  readonly limits?: Partial<Limits>;
  readonly warnings?: 'report' | 'ignore' | 'fatal';
  /** Turns a branch that is out of range into a jump through the pair of SGPRs that starts with this one. */
  readonly longBranchSgpr?: number;
  /** Under `.altmacro`, replace a parameter only after a backslash, as LLVM 14 does. */
  readonly oldAltmacro?: boolean;
  /** Record the source line of each instruction. */
  readonly recordLines?: boolean;
  /** List each instruction's line, section and bytes in the result. */
  readonly placements?: boolean;
  /** Give the result the `symbolValues` of each line. It needs `placements`, under which no line is skipped. */
  readonly symbolValues?: boolean;
  /** Give the result a `lineMap`. */
  readonly lineMap?: boolean;
  /** Instructions to put before some statements. With it, even if it is empty, the result has `statements`. */
  readonly guards?: GuardPlan;
  /** Shared by the sources of a batch, which have most of their lines in common. */
  readonly sharedLines?: SharedLines;
  /** From 2 to 5. `.file 0` raises it to 5. */
  readonly dwarfVersion?: number;
  /** The folder that the file names in debug information start from. */
  readonly compilationDirectory?: string;
}
