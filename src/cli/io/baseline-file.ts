/** The file of `check --baseline`. */

import { dirname, relative, resolve, sep } from 'node:path';
import { Baseline, identityOf } from '../../check/baseline.js';
import type { Finding } from '../../check/findings.js';
import { plural, utf8Bytes, utf8Text } from '../../core/text/text.js';
import { readIfPresent } from './files.js';
import { checkFolderOf, writeOutput } from './write-output.js';

export class BaselineFile {
  /** Whether this run's findings are recorded in the baseline, and not compared with it. */
  readonly isRecording: boolean;
  private readonly baseline: Baseline;

  constructor(
    private readonly path: string,
    updates: boolean,
  ) {
    checkFolderOf(path);
    const bytes = readIfPresent(path);
    this.baseline = bytes ? Baseline.parse(path, utf8Text(bytes)) : new Baseline();
    this.isRecording = updates || !bytes;
  }

  /** Gives the checker's `accepts` for one input. It is known by its path from the baseline, wherever the run starts. */
  forInput(input: string): (place: Finding) => boolean {
    const { baseline } = this;
    const file = relative(dirname(resolve(this.path)), resolve(input)).replaceAll(sep, '/');
    if (!this.isRecording) return (place) => baseline.take(identityOf(place, file));
    baseline.clear((other) => other === file);
    return (place) => {
      baseline.add(identityOf(place, file));
      return true;
    };
  }

  /** Writes what has been recorded, and says so. */
  save(): string {
    writeOutput(this.path, utf8Bytes(this.baseline.format()));
    return `${this.path} now accepts ${plural(this.baseline.size, 'place')}`;
  }
}
