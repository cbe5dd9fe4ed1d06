/** The work that runs the assembler, and so takes as long as the source makes it. It runs in the worker. */
import { analyze } from '../language/analysis/analyze.js';
import { missingGuards } from '../language/analysis/guards.js';
import { survey } from '../language/analysis/survey.js';
import type { Project, SourceFile } from '../language/project.js';
import { findInclude, readBytes } from './files.js';
import type { Settings } from './settings.js';

export interface Input {
  readonly main: SourceFile;
  readonly gpu: string;
  /** The other documents that are open. */
  readonly buffers: readonly SourceFile[];
  readonly folders: readonly string[];
  readonly settings: Settings;
}

/** The commands' limits, so that nothing that builds is refused here. No editor shows more errors than this. */
const LIMITS = { errors: 1000 };

function projectOf({ main, gpu, buffers, folders, settings }: Input, included = new Set<string>()): Project {
  const { symbols, mattr, triple, codeObjectVersion, strict } = settings;
  const texts = new Map([main, ...buffers].map(({ name, text }) => [name, text]));
  function include(wanted: string, from: string) {
    const name = findInclude(wanted, from, folders, [...texts.keys()]);
    if (name === undefined) return undefined;
    included.add(name);
    const contents = texts.get(name) ?? readBytes(name);
    return contents === undefined ? undefined : { name, contents };
  }
  return {
    main,
    gpu,
    others: [],
    strict,
    options: { symbols, mattr, triple, codeObjectVersion, include, limits: LIMITS },
  };
}

export const TASKS = {
  check(input: Input) {
    const included = new Set<string>();
    const { problems } = analyze(projectOf(input, included), { listsCode: false });
    return { problems, included: [...included] };
  },
  survey: (input: Input) => survey(projectOf(input)),
  guards: (input: Input) => missingGuards(projectOf(input)),
};

export type Task = keyof typeof TASKS;
export type Result<T extends Task> = ReturnType<(typeof TASKS)[T]>;
