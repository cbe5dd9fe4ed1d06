/** The messages between the Write tab and its worker. */
import type { Compiled } from '../../language/analysis/compile.js';
import type { Completion } from '../../language/assist/complete.js';
import type { Project } from '../../language/project.js';
import type { Listing } from './listing.js';
import type { KernelReport } from './report.js';

export type { Project };

/** For IR, the lines of its instructions are those of the compiler's assembly. */
export interface Build extends Listing {
  /** Missing unless the document is IR that compiles. */
  readonly compiled?: Compiled;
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
