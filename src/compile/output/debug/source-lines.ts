/** Gathers the rows of the line table as code is encoded. */
import { locationOf } from '../../../llvm-ir/location.js';
import type { Instruction } from '../../../llvm-ir/module.js';

export interface SourceLine {
  /** A byte string. */
  readonly path: string;
  /** Both count from 1, and 0 is unknown. */
  readonly line: number;
  readonly column: number;
}

export type Locate = (origin: Instruction) => SourceLine | undefined;

/** By its `!dbg`. Code that was inlined has its own line, not that of the call. */
export const debugLine: Locate = (origin) => {
  const location = origin.metadata && locationOf(origin);
  if (!location?.file) return undefined;
  const { file, directory, line, column } = location;
  const path = directory === '' || /^([a-z]:)?[\\/]/i.test(file) ? file : `${directory.replace(/\/$/, '')}/${file}`;
  // A null byte would end the name.
  return path.includes('\0') ? undefined : { path, line, column };
};

/** It holds until the next one. */
export interface Row {
  readonly offset: number;
  /** Files are numbered from 1. */
  readonly file: number;
  readonly path: string;
  readonly line: number;
  readonly column: number;
}

/** LLVM's assembler keeps 16 bits of a column. */
const MAX_COLUMN = 0xffff;

export class SourceLines {
  private readonly numbers = new Map<string, number>();

  constructor(private readonly locate: Locate) {}

  /** In the order of their numbers. */
  get paths(): string[] {
    return [...this.numbers.keys()];
  }

  /**
   * Adds a row if the place changes. Code with no line belongs to the line before it, unless it starts a block, which
   * may be reached from anywhere.
   */
  note(rows: Row[], offset: number, origin: Instruction | undefined, startsBlock: boolean): void {
    const place = origin && this.locate(origin);
    if (!place && !(startsBlock && this.numbers.size > 0)) return;
    const last = rows.at(-1);
    if (!place) {
      if (last?.line !== 0) {
        const [path] = this.numbers.keys();
        rows.push({ file: 1, path, ...last, offset, line: 0, column: 0 });
      }
      return;
    }
    const { path, line } = place;
    const file = this.numbers.get(path) ?? this.numbers.size + 1;
    const column = place.column <= MAX_COLUMN ? place.column : 0;
    if (file > this.numbers.size) this.numbers.set(path, file);
    if (line !== last?.line || column !== last.column || file !== last.file)
      rows.push({ offset, file, path, line, column });
  }
}
