import type { Diagnostic } from '../core/diagnostics.js';
import { MOST_FILE_BYTES } from './limits.js';
import { IrError, type Module } from './module.js';
import { readText } from './text/module.js';
import { placeInText } from './text/place.js';

/**
 * Reads a module, or throws an `IrError`. So may whatever it puts off until it is asked for: a function's body, and
 * metadata. A position is `base` plus an offset in `bytes`.
 */
export function readModule(name: string, bytes: Uint8Array, base = 0): Module {
  if (bytes.length > MOST_FILE_BYTES) {
    throw new IrError(`a module may take at most ${MOST_FILE_BYTES / 2 ** 20} MiB`, base);
  }
  return readText(name, bytes, base);
}

/** An error in the module that `readModule` was given, whether or not it could be read. */
export function diagnosticOf(error: IrError, name: string, bytes: Uint8Array, base = 0): Diagnostic {
  const { message, position } = error;
  const hasLines = bytes.length <= MOST_FILE_BYTES && position >= base;
  return hasLines
    ? { severity: 'error', message, place: placeInText(name, bytes, position - base) }
    : { severity: 'error', message, file: name };
}

/** Reads several modules and gives each its own range of positions, so that a position alone says which file it is in. */
export class IrFiles {
  private readonly files: { readonly name: string; readonly bytes: Uint8Array; readonly base: number }[] = [];
  private nextBase = 0;

  read(name: string, bytes: Uint8Array): Module {
    const base = this.nextBase;
    this.files.push({ name, bytes, base });
    this.nextBase += bytes.length + 1;
    return readModule(name, bytes, base);
  }

  diagnosticOf(error: IrError): Diagnostic {
    const file = this.files.findLast(({ base }) => base <= error.position);
    return file ? diagnosticOf(error, file.name, file.bytes, file.base) : { severity: 'error', message: error.message };
  }
}
