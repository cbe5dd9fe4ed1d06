/** Writes output files atomically, and never over an input. */
import {
  closeSync,
  mkdirSync,
  openSync,
  realpathSync,
  rename,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { attempt, fileIdentity, STANDARD_STREAM } from './files.js';
import { deferSignals } from './signals.js';
import { writeStdout } from './stdout.js';

export function refuseToOverwrite(output: string, inputs: Iterable<string>): void {
  if (output === STANDARD_STREAM) return;
  let identity: string | undefined;
  for (const input of inputs) {
    identity ??= fileIdentity(output);
    if (fileIdentity(input) !== identity) continue;
    throw new InputError(printable(`the output ${output} is also an input`));
  }
}

/** Checks early that an output's folder exists, so that long work is not wasted. */
export function checkFolderOf(path: string): void {
  attempt('write', path, () => statSync(`${dirname(path)}/`));
}

export function makeDirectory(path: string): void {
  attempt('create', path, () => mkdirSync(path, { recursive: true }));
}

/** Writes the file atomically. The umask applies to `mode`. */
export const writeOutput = (path: string, bytes: Uint8Array, mode?: number): void => writeRuns(path, [bytes], mode);

/** `writeOutput` for contents that come in several chunks. */
export function writeRuns(path: string, runs: Iterable<Uint8Array>, mode?: number): void {
  const draft = writeDraft(path, runs, mode);
  if (!draft) return;
  onDraft(draft, () => renameSync(draft.temporary, draft.destination));
  draft.resumeSignals();
}

/** `writeOutput` for one of many. Replacing a file waits for the disk, and meanwhile the next can be made. */
export async function writeOutputInBackground(path: string, bytes: Uint8Array, mode?: number): Promise<void> {
  const draft = writeDraft(path, [bytes], mode);
  if (!draft) return;
  const error = await new Promise((done) => rename(draft.temporary, draft.destination, done));
  onDraft(draft, () => {
    if (error) throw error;
  });
  draft.resumeSignals();
}

/** A file that is written under another name, and then renamed. */
interface Draft {
  readonly path: string;
  readonly temporary: string;
  /** Where `path` leads. */
  readonly destination: string;
  /** To be called once the temporary name is gone. */
  readonly resumeSignals: () => void;
}

/** Undefined where the contents have gone straight to their place. */
function writeDraft(path: string, runs: Iterable<Uint8Array>, mode = 0o666): Draft | undefined {
  if (path === STANDARD_STREAM) {
    for (const run of runs) writeStdout(run);
    return undefined;
  }
  return attempt('write', path, () => {
    const existing = statSync(path, { throwIfNoEntry: false });
    // A device or a pipe can only be written, not replaced.
    if (existing && !existing.isFile()) return void fillFile(openSync(path, 'w'), runs);
    const destination = existing ? realpathSync.native(path) : path;
    // Not made from the file's own name, which may already be as long as a name can be.
    const temporary = join(dirname(destination), `.wavesmith-${Math.random().toString(36).slice(2)}.tmp`);
    const draft = { path, temporary, destination, resumeSignals: deferSignals() };
    onDraft(draft, () => fillFile(openSync(temporary, 'wx', mode), runs));
    return draft;
  });
}

/** A step that fails leaves no draft behind. */
function onDraft({ path, temporary, resumeSignals }: Draft, step: () => void): void {
  attempt('write', path, () => {
    try {
      step();
    } catch (error) {
      resumeSignals();
      rmSync(temporary, { force: true });
      throw error;
    }
  });
}

function fillFile(descriptor: number, runs: Iterable<Uint8Array>): void {
  try {
    for (const run of runs) writeFileSync(descriptor, run);
  } finally {
    closeSync(descriptor);
  }
}
