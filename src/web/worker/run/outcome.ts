/** A launch's buffers and profile, as the page shows them. */
import type { BufferArgument } from '../../../api/launch/call.js';
import { figuresOf } from '../../../api/launch/profile.js';
import { type NdArray, numberCount, numberReader } from '../../../array/array.js';
import { findChanges } from '../../../array/changes.js';
import type { Numeric } from '../../../array/elements.js';
import type { ProfileRow } from '../../../emulate/launcher.js';
import type { Site } from '../../../emulate/sites.js';
import type { BufferResult, LineProfile, Summary } from '../../protocol/run.js';

/** About as many as a plot has pixels across. */
const PLOT_PARTS = 1024;

function summarize(array: NdArray): Summary {
  const [count, read] = [numberCount(array), numberReader(array)];
  const parts = Math.min(count, PLOT_PARTS);
  const [lows, highs] = [Infinity, -Infinity].map((start) => new Float64Array(parts).fill(start));
  let [nans, infinities] = [0, 0];
  let min: Numeric | undefined;
  let max: Numeric | undefined;
  for (let position = 0; position < count; position++) {
    const value = read(position);
    const number = Number(value);
    if (Number.isNaN(number)) nans++;
    else if (!Number.isFinite(number)) infinities++;
    else {
      if (min === undefined || value < min) min = value;
      if (max === undefined || value > max) max = value;
      const part = Math.floor((position * parts) / count);
      lows[part] = Math.min(lows[part], number);
      highs[part] = Math.max(highs[part], number);
    }
  }
  return { min, max, nans, infinities, lows, highs };
}

/** `before` is undefined for a buffer that the launch never wrote. */
export function bufferResult({ name, index, array }: BufferArgument, before: Uint8Array | undefined): BufferResult {
  const changed = (before && findChanges(before, array)?.count) ?? 0;
  return {
    ...array,
    ...summarize(array),
    name: name || `argument ${index + 1}`,
    type: array.type.name,
    changed,
    before: changed > 0 ? before : undefined,
  };
}

/** The lines of the file `main` that hold an instruction, innermost first. */
export const linesOf = ({ source = [] }: Site, main: string): number[] => [
  ...new Set(source.filter(({ file }) => file === main).map(({ line }) => line)),
];

export function lineProfile(rows: readonly ProfileRow[], main: string, wavefrontSize: number): LineProfile[] {
  const lines = new Map<number, ProfileRow[]>();
  for (const row of rows) {
    for (const line of linesOf(row, main)) {
      const onLine = lines.get(line) ?? [];
      onLine.push(row);
      lines.set(line, onLine);
    }
  }
  return [...lines].sort(([a], [b]) => a - b).map(([line, onLine]) => ({ line, ...figuresOf(onLine, wavefrontSize) }));
}
