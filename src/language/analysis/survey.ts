/**
 * Gathers what each line of a project assembles to: its symbols' values, its instructions, and the registers that are
 * live.
 */
import { assemblerOptions } from '../../api/build/build.js';
import { Builder } from '../../api/build/builder.js';
import { toFile } from '../../api/input.js';
import { assemble } from '../../asm/assemble.js';
import type { AssemblerOptions, SourceFile } from '../../asm/options.js';
import type { Placement, SourceLine } from '../../asm/output/placements.js';
import { lineKey, type SymbolValues } from '../../asm/output/symbol-values.js';
import { readable } from '../../core/text/text.js';
import { ElfFile } from '../../elf/file.js';
import { ControlFlow } from '../../program/flow/control-flow.js';
import { Image } from '../../program/image.js';
import { findKernels } from '../../program/kernels.js';
import type { MachineInstruction } from '../assist/bit-layout.js';
import { wordsOf } from '../assist/machine-code.js';
import { isIr, libraryInput, type Project } from '../project.js';
import { liveRegisters, type Registers } from './liveness.js';

export interface LineCode extends SourceLine {
  /** How many instructions the line makes in all, and the first few. */
  count: number;
  readonly first: MachineInstruction[];
  /** After its last instruction. Missing for a line that is read more than once, and for code that nothing reaches. */
  live?: Registers;
}

export interface Survey {
  readonly gpu: string;
  /** Whether the source has no errors. Otherwise no line has `live`. */
  readonly isComplete: boolean;
  readonly values: SymbolValues;
  /** By `lineKey`. */
  readonly code: ReadonlyMap<string, LineCode>;
}

const MOST_LISTED = 8;

/** Runs `steps` on a project's main file. Undefined for IR, and for bad input, which `analyze` reports. */
export function withAssembler<T>(
  project: Project,
  steps: (file: SourceFile, options: AssemblerOptions) => T,
): T | undefined {
  if (isIr(project.main)) return undefined;
  const { input, options } = libraryInput(project);
  const builder = new Builder({ checking: 'calls' });
  return builder.attempt(() => steps(toFile(input), assemblerOptions(options, builder)));
}

function livenessIn(image: Image, wavefrontSize: 32 | 64): (placement: Placement) => Registers | undefined {
  const after = liveRegisters(new ControlFlow(image, findKernels(image)), wavefrontSize);
  const starts = new Map<string, number>();
  for (const { section, start } of image.regions) {
    const name = readable(section.name);
    // A placement does not say which of two sections with one name it is in.
    starts.set(name, starts.has(name) ? Number.NaN : start);
  }
  return ({ section, offset }) => after.get((starts.get(section) ?? Number.NaN) + offset);
}

export const survey = (project: Project): Survey | undefined =>
  withAssembler(project, (file, options) => {
    const { output, placements, symbolValues } = assemble(file, { ...options, placements: true, symbolValues: true });
    const values = symbolValues ?? new Map();
    const image = output && placements.length > 0 ? new Image(new ElfFile(file.name, output)) : undefined;
    const gpu = project.gpu || (image?.target.processor.name ?? '');
    const liveAfter = image && livenessIn(image, placements[0].wavefrontSize);
    const code = new Map<string, LineCode>();
    for (const placement of gpu ? placements : []) {
      const { bytes, wavefrontSize, calls } = placement;
      const live = liveAfter?.(placement);
      for (const place of [placement, ...calls]) {
        const key = lineKey(place);
        const line: LineCode = code.get(key) ?? { file: place.file, line: place.line, count: 0, first: [] };
        if (line.count++ === 0) code.set(key, line);
        if (line.count <= MOST_LISTED) line.first.push({ gpu, wavefrontSize, words: wordsOf(bytes) });
        if (values.get(key)?.passes === 1) line.live = live;
      }
    }
    // Most lines name no symbol, and the survey is copied between threads.
    const named = [...values].filter(([, { read, assigned }]) => read.length + assigned.length > 0);
    return { gpu, isComplete: output !== undefined, values: new Map(named), code };
  });
