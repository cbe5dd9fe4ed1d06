/** The messages between the Open tab and the worker that has read a file. */
import type { Measure } from '../../inspect/kernels/diff.js';
import type { Listing, Problem } from './listing.js';
import type { KernelReport, KernelRow } from './report.js';

/** A name in a listing that leads to another line. Lines count from 1, and `from` and `to` are offsets in the line. */
export interface Link {
  readonly line: number;
  readonly from: number;
  readonly to: number;
  readonly target: number;
}

export interface Disassembly extends Pick<Listing, 'instructions'> {
  readonly text: string;
  /** In order of line. A line has at most one. */
  readonly links: readonly Link[];
}

/** A row of the table. Of a function's figures, only the size of its code is known. */
export interface LibraryRow extends KernelRow {
  readonly isFunction: boolean;
  /** The number of its code object, as `info` gives it, and the name of the archive member that holds that. */
  readonly member: { readonly index: number; readonly name: string | undefined };
}

/** A kernel or a function is known by its place among all the rows that were sent. */
export interface Progress {
  readonly rows: readonly LibraryRow[];
  readonly fraction: number;
}

export type Opened =
  | { readonly kind: 'source'; readonly text: string }
  | { readonly kind: 'binary'; readonly size: number; readonly codeObjects: number; readonly notices: string[] };

export type SortKey = Measure | 'name' | 'member' | 'gpu' | 'wave' | 'code' | 'limit';

/** The columns in which a function has a value. In the order of any other, functions come last. */
export const FUNCTION_KEYS: readonly SortKey[] = ['name', 'member', 'gpu', 'code'];

export interface Query {
  /** Each word must be part of the name, mangled or not, or else name the GPU or the archive member. */
  readonly search: string;
  /** A processor with or without settings. The empty string stands for all. */
  readonly gpu: string;
  /** Figures have the worst first, unless reversed. Without it, the order is the file's. */
  readonly sort?: { readonly key: SortKey; readonly reversed: boolean };
}

export interface LibraryService {
  /** Undefined for a file that is not text. */
  readText(name: string, file: Blob): string | undefined;
  /** Takes a file, or an address on the page's own host. Sends `Progress` as it goes. */
  open(name: string, file: Blob | string): Promise<Opened>;
  query(query: Query): Uint32Array;
  report(kernel: number): KernelReport;
  /** The kernel's code, followed by the functions that it may call. */
  disassemble(kernel: number): Disassembly;
  /** The problems of all the code in the disassembly, on the disassembly's lines. */
  check(kernel: number): Problem[];
  /** The kernel's source with the functions and data that it needs, so that it builds alone. */
  kernelSource(kernel: number): string;
  codeObject(kernel: number): { readonly name: string; readonly bytes: Uint8Array };
}
