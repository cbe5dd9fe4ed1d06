/** The parts of an object file. `emitModule` lists them once, and a streamer turns them into ELF or into text. */
import type { SectionType } from '../../elf/constants.js';
import type { MsgpackMap } from '../../msgpack/value.js';
import type { KernelResources } from '../../object/headers/header-values.js';
import type { CompiledFunction } from '../compiled.js';
import type { Code } from './code.js';
import type { Data } from './data.js';
import type { OutputSymbol } from './symbols.js';

/** There is one for each name. */
export interface Section {
  readonly name: string;
  readonly type: SectionType;
  readonly flags: number;
}

export type Note =
  | { readonly kind: 'code-object-version' | 'isa-version' | 'isa-name' }
  | { readonly kind: 'hsa-metadata' | 'pal-metadata'; readonly document: MsgpackMap };

export const V2_VERSION = [2, 1];
export const V2_NAMES = { vendor: 'AMD', architecture: 'AMDGPU' };

export const S_NOP = 0xbf800000;

export interface Streamer {
  /** What follows goes at the end of this section. */
  section(section: Section): void;
  /** Code is padded with `s_nop` and data with zeros, unless a word is given. */
  align(alignment: number, word?: number): void;
  fill(word: number, count: number): void;
  words(words: readonly number[]): void;
  data(data: Data): void;
  code(code: Code): void;
  /** The symbol covers what is written until `end`. */
  begin(symbol: OutputSymbol): void;
  end(symbol: OutputSymbol): void;
  /** A place with no size. */
  label(symbol: OutputSymbol): void;
  /** Another name for a place in a symbol that has been written. */
  alias(symbol: OutputSymbol, base: OutputSymbol, offset: number): void;
  /** Zeros that the linker allocates. */
  common(symbol: OutputSymbol, size: number, alignment: number): void;
  /** A symbol of another object. */
  declare(symbol: OutputSymbol): void;
  /** Defines `symbol` as the descriptor of the kernel at `entry`. */
  descriptor(symbol: OutputSymbol, entry: OutputSymbol, kernel: KernelResources): void;
  kernelCode(kernel: KernelResources): void;
  note(note: Note): void;
  /** The table of the rows of all the code. Nothing else goes in its section. */
  lineTable(paths: readonly string[]): void;
  /** What a function uses, for a person to read. */
  report?(func: CompiledFunction, codeBytes: number, kernel: KernelResources | undefined): void;
}
