/** Compiles LLVM IR to assembly that stands as a source of its own, and links the lines of the two. */
import { compileIr } from '../../api/compile-ir.js';
import { toFile } from '../../api/input.js';
import { Char } from '../../core/text/chars.js';
import { utf8Text } from '../../core/text/text.js';
import { makeTarget } from '../../target/target.js';
import { type Problem, problemOfDiagnostic } from '../problems.js';
import { libraryInput, type Project, type SourceFile } from '../project.js';

export interface Compiled {
  readonly assembly: SourceFile;
  /** The line of IR that a line of the assembly came from. Some instructions, such as the loads of arguments, have none. */
  readonly origins: ReadonlyMap<number, number>;
}

/** Stands for the compiler's output in messages. */
const ASSEMBLY_NAME = 'assembly';

export function compile(project: Project): { compiled?: Compiled; problems: Problem[] } {
  const { bytes, diagnostics, instructions } = compileIr([toFile(libraryInput(project).input)], {
    target: { mcpu: project.gpu },
    output: 'text',
    wholeProgram: true,
    listInstructions: true,
  });
  const problems = diagnostics.map((each) => problemOfDiagnostic(each, project.main.name));
  if (!bytes || !instructions) return { problems };

  const lines: string[] = [];
  const origins = new Map<number, number>();
  const instructionAt = new Map(instructions.map((instruction) => [instruction.offset, instruction]));
  let { wavefrontSize } = makeTarget({ mcpu: project.gpu });
  for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
    end = bytes.indexOf(Char.Newline, start);
    const instruction = instructionAt.get(start);
    // The compiler leaves the size to the assembler's options, where it could not differ between functions.
    if (instruction && instruction.wavefrontSize !== wavefrontSize) {
      ({ wavefrontSize } = instruction);
      lines.push(`\t.wavesmith_wavefront_size ${wavefrontSize}`);
    }
    lines.push(utf8Text(bytes.subarray(start, end)));
    if (instruction?.irLine) origins.set(lines.length, instruction.irLine);
  }
  return { compiled: { assembly: { name: ASSEMBLY_NAME, text: `${lines.join('\n')}\n` }, origins }, problems };
}
