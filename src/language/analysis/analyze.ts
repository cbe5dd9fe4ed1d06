/** Builds and checks a project, for an editor: whatever is wrong with it comes back as problems. */
import { assemblerOptions } from '../../api/build/build.js';
import { Builder } from '../../api/build/builder.js';
import { AssembledSource } from '../../api/build/checked-build.js';
import { toFile } from '../../api/input.js';
import type { Placement } from '../../asm/output/placements.js';
import { InputError } from '../../core/errors.js';
import { type Problem, problemOfDiagnostic, problemOfIr, problemOfSourceFinding } from '../problems.js';
import { isIr, libraryInput, type Project } from '../project.js';
import { withoutComments } from '../text/comments.js';
import { type Compiled, compile } from './compile.js';
import { withLinkedBytes } from './linked-bytes.js';

export interface Analysis {
  readonly problems: readonly Problem[];
  /** What IR compiles to. */
  readonly compiled?: Compiled;
  /** What was assembled: the project itself, or the compiler's output. The placements are on its lines. */
  readonly program?: Project;
  readonly placements: readonly Placement[];
  /** Missing after an error of the compiler, the assembler or the linker. */
  readonly codeObject?: Uint8Array;
}

/** Stands for the linked file in messages. */
const OUTPUT_NAME = '<output>';
/** A line that only LLVM IR has. */
const IR_LINE =
  /^[ \t]*(?:(?:define|declare)[ \t][^@\n]*@|(?:target[ \t]+(?:triple|datalayout)|source_filename)[ \t]*=[ \t]*")/m;

/** A source can build into something that cannot be read back, such as a descriptor that is cut short. */
export function unreadable(error: unknown): Problem {
  if (!(error instanceof InputError)) throw error;
  return { severity: 'warning', message: error.message, notes: [] };
}

function findingsIn(source: AssembledSource, { strict }: Project): Problem[] {
  try {
    return source.check({ strict }).map((finding) => problemOfSourceFinding(finding, source.file.name));
  } catch (error) {
    return [unreadable(error)];
  }
}

/** It takes the builder's steps one by one, so that one run of the assembler serves the link and the check. */
function analyzeAssembly(project: Project, listsCode: boolean): Analysis {
  const { input, options } = libraryInput(project);
  const file = toFile(input);
  const builder = new Builder({ checking: 'calls' });
  let findings: Problem[] = [];
  const codeObject = builder.attempt(() => {
    const settings = assemblerOptions(options, builder);
    const object = builder.assemble(file, { ...settings, placements: listsCode });
    if (!object) return undefined;
    findings = findingsIn(new AssembledSource(file, settings, object), project);
    return builder.link(OUTPUT_NAME, [{ name: file.name, bytes: object }], { allowUndefined: false });
  });
  const { diagnostics, printed, placements, linked } = builder;
  const output: Problem[] = printed ? [{ severity: 'note', message: printed.trimEnd(), notes: [] }] : [];
  return {
    problems: [...diagnostics.map((each) => problemOfDiagnostic(each, file.name)), ...output, ...findings],
    program: project,
    placements: linked ? withLinkedBytes(placements, linked) : placements,
    codeObject,
  };
}

function analyzeIr(project: Project, listsCode: boolean): Analysis {
  const { compiled, problems } = compile(project);
  if (!compiled) return { problems, placements: [] };
  const analysis = analyzeAssembly({ main: compiled.assembly, gpu: project.gpu, others: [] }, listsCode);
  return {
    ...analysis,
    compiled,
    problems: [...problems, ...analysis.problems.map((each) => problemOfIr(each, compiled))],
  };
}

function misnamedIr({ main }: Project): Problem | undefined {
  const code = withoutComments(main);
  const start = code.search(IR_LINE);
  if (start < 0) return undefined;
  const message = `this is LLVM IR: to compile it, rename ${main.name} so that its name ends in .ll`;
  return { severity: 'error', message, line: code.slice(0, start).split('\n').length, notes: [] };
}

/** The project's GPU must be the one that `chosenGpu` gives. Without `listsCode` it is quicker, and has no placements. */
export function analyze(project: Project, { listsCode = true } = {}): Analysis {
  if (isIr(project.main)) return analyzeIr(project, listsCode);
  const analysis = analyzeAssembly(project, listsCode);
  const misnamed = !analysis.codeObject && misnamedIr(project);
  if (!misnamed) return analysis;
  // Where nothing at all is assembly, the assembler's error on every line says nothing more.
  return { ...analysis, problems: [misnamed, ...(analysis.placements.length > 0 ? analysis.problems : [])] };
}
