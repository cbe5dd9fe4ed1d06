/** What the Write tab asks of its worker. */
import type { Listing } from './listing.js';
import type { KernelReport } from './report.js';

export interface Completion {
  readonly label: string;
  readonly detail: string;
}

export interface Build extends Listing {
  /** Missing after an assembler's or a linker's error. */
  readonly codeObject: Uint8Array | undefined;
  readonly kernels: readonly KernelReport[];
}

export interface SourceFile {
  readonly name: string;
  readonly text: string;
}

/** A document to build, and those that it may include. */
export interface Project {
  readonly main: SourceFile;
  readonly gpu: string;
  readonly others: readonly SourceFile[];
}

export interface SourceService {
  completions(gpu: string): Completion[];
  build(project: Project): Build;
}
