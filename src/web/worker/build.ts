/** Builds a document, and gathers everything that the Write tab shows of it. */
import { inspect, type Placement } from '../../index.js';
import { analyze, unreadable } from '../../language/analysis/analyze.js';
import { wordsOf } from '../../language/assist/machine-code.js';
import type { ListedInstruction } from '../protocol/listing.js';
import type { KernelReport } from '../protocol/report.js';
import type { Build, Project } from '../protocol/source.js';
import { reportOf } from './report.js';

/** An instruction is listed on each line of the document that led to it, since a breakpoint on any of them stops there. */
function listed(placements: readonly Placement[], { main, gpu }: Project): ListedInstruction[] {
  return placements
    .flatMap((placement) => {
      const { calls, offset, bytes, wavefrontSize } = placement;
      const own = [placement, ...calls].filter(({ file }) => file === main.name).map(({ line }) => line);
      const words = wordsOf(bytes);
      return Array.from(new Set(own), (line) => ({ line, gpu, wavefrontSize, address: offset, words }));
    })
    .sort((a, b) => a.line - b.line);
}

function kernelsOf(name: string, codeObject: Uint8Array): KernelReport[] {
  const object = inspect({ name, contents: codeObject }, { details: true });
  return object.kernels.map((kernel) => reportOf({ object, kernel }));
}

export function buildSource(project: Project): Build {
  const { problems, compiled, program, placements, codeObject } = analyze(project);
  const instructions = program ? listed(placements, program) : [];
  const build = { codeObject, instructions, problems, compiled, program: codeObject && program, kernels: [] };
  try {
    return codeObject ? { ...build, kernels: kernelsOf(project.main.name, codeObject) } : build;
  } catch (error) {
    const problem = unreadable(error);
    // The checker reads the same headers, and may have said so already.
    return { ...build, problems: [...problems.filter(({ message }) => message !== problem.message), problem] };
  }
}
