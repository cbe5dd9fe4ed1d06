import type { Diagnostic } from '../core/diagnostics.js';
import { isBitcode, readBitcode } from './bitcode/module.js';
import { quote } from './build/messages.js';
import { MOST_FILE_BYTES } from './limits.js';
import { IrError, type Module } from './module.js';
import { readText } from './text/module.js';
import { LineIndex, placeInText } from './text/place.js';

export { isBitcode };

/**
 * Reads a module from text or bitcode, or throws an `IrError`. So may whatever it puts off until it is asked for: a
 * function's body, and metadata. A position is `base` plus an offset in `bytes`.
 */
export function readModule(name: string, bytes: Uint8Array, base = 0): Module {
  if (bytes.length > MOST_FILE_BYTES) {
    throw new IrError(`a module may take at most ${MOST_FILE_BYTES / 2 ** 20} MiB`, base);
  }
  return isBitcode(bytes) ? readBitcode(name, bytes, base) : readText(name, bytes, base);
}

/** Bitcode has no lines, so its place is the function. A defined one's position is that of its body, and bodies come last. */
function placeInBitcode(name: string, bytes: Uint8Array, offset: number): string {
  try {
    const before = [...readBitcode(name, bytes, 0).globals.values()].filter(({ position }) => position <= offset);
    const func = before.findLast((global) => global.kind === 'function' && global.isDefined);
    if (func) return `in function ${quote(`@${func.name}`)}`;
  } catch (error) {
    if (!(error instanceof IrError)) throw error;
  }
  return `at byte ${offset}`;
}

/** An error in the module that `readModule` was given, whether or not it could be read. */
export function diagnosticOf({ message, position }: IrError, name: string, bytes: Uint8Array, base = 0): Diagnostic {
  const severity = 'error';
  const offset = position - base;
  if (offset < 0 || bytes.length > MOST_FILE_BYTES) return { severity, message, file: name };
  return isBitcode(bytes)
    ? { severity, message: `${placeInBitcode(name, bytes, offset)}: ${message}`, file: name }
    : { severity, message, place: placeInText(name, bytes, offset) };
}

interface IrFile {
  readonly name: string;
  readonly bytes: Uint8Array;
  readonly base: number;
  lines?: LineIndex;
}

/** Reads several modules and gives each its own range of positions, so that a position alone says which file it is in. */
export class IrFiles {
  private readonly files: IrFile[] = [];
  private nextBase = 0;

  read(name: string, bytes: Uint8Array): Module {
    const base = this.nextBase;
    this.files.push({ name, bytes, base });
    this.nextBase += bytes.length + 1;
    return readModule(name, bytes, base);
  }

  /** For a line table, so the path is a byte string and the column counts bytes. Undefined in bitcode. */
  lineOf(position: number): { path: string; line: number; column: number } | undefined {
    const file = this.files.findLast(({ base }) => base <= position);
    if (!file || isBitcode(file.bytes)) return undefined;
    file.lines ??= new LineIndex(file.name, file.bytes);
    return file.lines.find(position - file.base);
  }

  /** An error with no position is laid to the first file. */
  diagnosticOf(error: IrError): Diagnostic {
    const file = this.files.findLast(({ base }) => base <= error.position) ?? this.files.at(0);
    return file ? diagnosticOf(error, file.name, file.bytes, file.base) : { severity: 'error', message: error.message };
  }
}
