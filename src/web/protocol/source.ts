/** What the Write tab asks of its worker. */
import type { Project } from '../../language/project.js';
import type { Listing } from './listing.js';
import type { KernelReport } from './report.js';

export type { Project };

export interface Completion {
  readonly label: string;
  readonly detail: string;
}

export interface Build extends Listing {
  /** Missing after an assembler's or a linker's error. */
  readonly codeObject: Uint8Array | undefined;
  readonly kernels: readonly KernelReport[];
  /** The assembly to run: the project itself, or what its IR compiles to. Missing if `codeObject` is. */
  readonly program: Project | undefined;
}

export interface SourceService {
  completions(gpu: string): Completion[];
  build(project: Project): Build;
}
