/** Making one output file of `build`. A job and its result are plain data, since they pass between threads. */

import { Builder, type BuilderSettings, isLinkable } from '../../api/build/builder.js';
import { isIrFile } from '../../api/ir-input.js';
import type { SharedLines } from '../../asm/line-cache/line-cache.js';
import type { AssemblerOptions, SourceFile } from '../../asm/options.js';
import { printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { inputName, readInput } from '../io/files.js';
import { refuseToOverwrite, writeOutput, writeOutputInBackground } from '../io/write-output.js';
import { includeSearch } from '../options/limits.js';
import { LINKED_FILE_MODE, memberReader } from '../options/link.js';

export interface Job {
  readonly inputs: readonly string[];
  readonly output: string;
}

export interface JobSettings extends BuilderSettings {
  readonly assembler: Omit<AssemblerOptions, 'include'>;
  readonly includeFolders: readonly string[];
  /** The flag that asks for an object or text, and for no link. */
  readonly stop: '-c' | '-S' | '--expand' | undefined;
  readonly allowUndefined: boolean;
}

export interface JobResult {
  readonly succeeded: boolean;
  /** For standard error. */
  readonly messages: string;
  /** The files that were read besides the inputs. */
  readonly found: readonly string[];
}

function whyNot(stop: JobSettings['stop'], file: SourceFile): string | undefined {
  if (isLinkable(file.bytes)) return `is already assembled, so ${stop} has nothing to do`;
  if (stop === '--expand' && isIrFile(file)) return 'is LLVM IR, whose assembly -S writes';
  if (stop === '-S' && !isIrFile(file)) return 'is not named .ll, so it is taken for assembly and -S has nothing to do';
  return undefined;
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
  const readMember = memberReader(found);
  const { stop, allowUndefined } = settings;
  if (!stop) return builder.build(job.output, files, assembler, { allowUndefined, readMember });

  const [file] = files;
  const objection = whyNot(stop, file);
  if (objection) throw new InputError(printable(`${file.name} ${objection}`));
  return builder.compile(file, assembler);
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
      await write(job.output, bytes, settings.stop ? undefined : LINKED_FILE_MODE);
      succeeded = true;
    }
  } catch (error) {
    builder.report(error);
  }
  return { succeeded, messages: builder.messages('build'), found: [...found] };
}
