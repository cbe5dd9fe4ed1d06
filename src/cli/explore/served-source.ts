/** The source that `explore` was given, which is the one file that the page may replace. */

import { createHash } from 'node:crypto';
import { accessSync, chmodSync, constants, realpathSync } from 'node:fs';
import { readAll } from '../../core/bytes/byte-source.js';
import { isEditableSource } from '../../language/source-file.js';
import { attempt, openInput, permissionsOf } from '../io/files.js';
import { writeOutput } from '../io/write-output.js';

const digest = (contents: Uint8Array | string): string => createHash('sha256').update(contents).digest('base64url');

export interface SourceVersion {
  readonly bytes: Uint8Array;
  /** An HTTP entity tag. */
  readonly tag: string;
}

export class ServedSource {
  /** The same in every run, so that the page finds the file's document again. It does not reveal the path. */
  readonly id: string;

  constructor(private readonly path: string) {
    this.id = `file-${digest(realpathSync(path)).slice(0, 16)}`;
  }

  /** Undefined while the file is a binary, or too large for the editor. */
  read(): SourceVersion | undefined {
    const file = openInput(this.path);
    try {
      if (!isEditableSource(file)) return undefined;
      const bytes = readAll(file);
      return { bytes, tag: `"${digest(bytes)}"` };
    } finally {
      file.close();
    }
  }

  replace(bytes: Uint8Array): void {
    const { path } = this;
    // The new file is renamed over the old one, which the old one's permissions would not prevent.
    attempt('write', path, () => accessSync(path, constants.W_OK));
    const mode = permissionsOf(path);
    writeOutput(path, bytes, mode);
    attempt('write', path, () => chmodSync(path, mode));
  }
}
