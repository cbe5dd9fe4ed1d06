/** What the Open tab asks of the worker that has read a file. */
import type { Measure } from '../../inspect/kernels/diff.js';
import type { Listing, Problem } from './listing.js';
import type { KernelReport, KernelRow } from './report.js';

export interface Disassembly extends Pick<Listing, 'instructions'> {
  readonly text: string;
}

/** A kernel is known by its place among all the rows that were sent. */
export interface Progress {
  readonly rows: readonly KernelRow[];
  readonly fraction: number;
}

export type Opened =
  | { readonly kind: 'source'; readonly text: string }
  | { readonly kind: 'binary'; readonly size: number; readonly codeObjects: number; readonly notices: string[] };

export type SortKey = Measure | 'name' | 'gpu' | 'wave' | 'code' | 'limit';

export interface Query {
  /** Words that the name, mangled or not, must all have. */
  readonly search: string;
  /** The empty string stands for all. */
  readonly gpu: string;
  /** Figures have the worst first, unless reversed. Without it, the order is the file's. */
  readonly sort?: { readonly key: SortKey; readonly reversed: boolean };
}

export interface LibraryService {
  /** Takes a file, or an address on the page's own host. Sends `Progress` as it goes. */
  open(name: string, file: Blob | string): Promise<Opened>;
  query(query: Query): Uint32Array;
  report(kernel: number): KernelReport;
  disassemble(kernel: number): Disassembly;
  /** Their lines are those of the disassembly. */
  check(kernel: number): Problem[];
  /** With the functions and data that it needs, so that it builds alone. */
  kernelSource(kernel: number): string;
  codeObject(kernel: number): Uint8Array;
}
