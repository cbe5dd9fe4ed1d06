/** A source to everything that the Write tab shows of it. */

import { assemble, check, InputError, inspect, link, type Placement } from '../../index.js';
import { problemOfDiagnostic, problemOfSourceFinding } from '../../language/problems.js';
import { libraryInput } from '../../language/project.js';
import type { ListedInstruction } from '../protocol/listing.js';
import type { KernelReport } from '../protocol/report.js';
import type { Build, Project } from '../protocol/source.js';
import { wordsOf } from './machine-code.js';
import { reportOf } from './report.js';

const SOURCE_NAME = 'source';

/** An instruction in a macro or a repeat is listed on its own line, and on the outermost line that led there. */
function listed(placements: readonly Placement[], gpu: string): ListedInstruction[] {
  return placements
    .flatMap(({ line, calls, offset, bytes, wavefrontSize }) => {
      const instruction = { line, gpu, wavefrontSize, address: offset, words: wordsOf(bytes) };
      const call = calls.at(-1);
      return call && call.line !== line ? [instruction, { ...instruction, line: call.line }] : [instruction];
    })
    .sort((a, b) => a.line - b.line);
}

function kernelsOf(codeObject: Uint8Array): KernelReport[] {
  const object = inspect({ name: SOURCE_NAME, contents: codeObject }, { details: true });
  return object.kernels.map((kernel) => reportOf({ object, kernel }));
}

export function buildSource(project: Project): Build {
  const { input: source, options } = libraryInput(project);
  const assembled = assemble(source, { ...options, placements: true });
  const { bytes: object, printed } = assembled;
  const linked = object && link({ name: SOURCE_NAME, contents: object });
  let problems = [...assembled.diagnostics, ...(linked?.diagnostics ?? [])].map((each) =>
    problemOfDiagnostic(each, source.name),
  );
  if (printed) problems.push({ severity: 'note', message: printed.trimEnd(), notes: [] });

  let kernels: KernelReport[] = [];
  try {
    if (linked?.bytes) kernels = kernelsOf(linked.bytes);
    const findings = object ? check(source, options).findings : [];
    problems = problems.concat(findings.map((each) => problemOfSourceFinding(each, source.name)));
  } catch (error) {
    // A source can build into something that cannot be read back, such as a descriptor that is cut short.
    if (!(error instanceof InputError)) throw error;
    problems.push({ severity: 'warning', message: error.message, notes: [] });
  }
  return {
    codeObject: linked?.bytes,
    instructions: listed(assembled.placements, project.gpu),
    problems,
    kernels,
    program: linked?.bytes && project,
  };
}
