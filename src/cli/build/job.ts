/** Making one output file of `build`. A job and its result are plain data, since they pass between threads. */
import { Builder, type BuilderSettings, isLinkable } from '../../api/builder.js';
import type { SharedLines } from '../../asm/line-cache/line-cache.js';
import type { AssemblerOptions } from '../../asm/options.js';
import { printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { inputName, readInput, refuseToOverwrite, writeOutput, writeOutputInBackground } from '../io/files.js';
import { includeSearch } from '../options/limits.js';
import { LINKED_FILE_MODE, memberPath } from '../options/link.js';

export interface Job {
  readonly inputs: readonly string[];
  readonly output: string;
}

export interface JobSettings extends BuilderSettings {
  readonly assembler: Omit<AssemblerOptions, 'include'>;
  readonly includeFolders: readonly string[];
  /** Write an object or text, and do not link. */
  readonly compile: boolean;
  readonly allowUndefined: boolean;
}

export interface JobResult {
  readonly succeeded: boolean;
  /** For standard error. */
  readonly messages: string;
  /** The files that were read besides the inputs. */
  readonly found: readonly string[];
}

function make(
  builder: Builder,
  job: Job,
  settings: JobSettings,
  found: Set<string>,
  sharedLines?: SharedLines,
): Uint8Array | undefined {
  const files = job.inputs.map((path) => ({ name: inputName(path), bytes: readInput(path) }));
  const assembler = {
    ...settings.assembler,
    sharedLines,
    include: includeSearch(settings.includeFolders, true, found),
  };
  function readMember(archive: string, member: string): Uint8Array {
    found.add(memberPath(archive, member));
    return readInput(memberPath(archive, member));
  }
  const { compile, allowUndefined } = settings;
  if (!compile) return builder.build(job.output, files, assembler, { allowUndefined, readMember });

  const [file] = files;
  const expands = assembler.output === 'text';
  if (!isLinkable(file.bytes)) return expands ? builder.assemble(file, assembler) : builder.compile(file, assembler);
  const flag = expands ? '--expand' : '-c';
  throw new InputError(printable(`${file.name} is already assembled, so ${flag} has nothing to do`));
}

/** A job of a batch has the batch's `sharedLines`, and is done but for the wait for its file when this returns. */
export async function runJob(job: Job, settings: JobSettings, sharedLines?: SharedLines): Promise<JobResult> {
  const builder = new Builder(settings);
  const found = new Set<string>();
  let succeeded = false;
  try {
    const bytes = make(builder, job, settings, found, sharedLines);
    if (bytes) {
      refuseToOverwrite(job.output, found);
      const write = sharedLines ? writeOutputInBackground : writeOutput;
      await write(job.output, bytes, settings.compile ? undefined : LINKED_FILE_MODE);
      succeeded = true;
    }
  } catch (error) {
    builder.report(error);
  }
  return { succeeded, messages: builder.messages('build'), found: [...found] };
}
