/** Adds up the counts of a profile. */
import type { ProfileRow } from '../../emulate/launcher.js';
import type { Site } from '../../emulate/sites.js';

/** A count is null where it does not apply. */
export interface Figures {
  readonly executions: number;
  readonly activeLanes: number | null;
  /** The share of lanes that were active in its vector instructions, from 0 to 1. */
  readonly activeShare: number | null;
  readonly bankConflicts: number | null;
  readonly cacheLines: number | null;
}

/** The instructions of a function that have no line are one entry, with nulls. */
interface Line {
  readonly symbol: string | null;
  readonly file: string | null;
  readonly line: number | null;
  readonly text: string | null;
}

export type ProfileEntry = (Site | Line) & Figures;

export function figuresOf(rows: readonly ProfileRow[], wavefrontSize: number): Figures {
  const sum = (count: (row: ProfileRow) => number | undefined) =>
    rows.map(count).reduce<number | null>((total, each) => (each === undefined ? total : (total ?? 0) + each), null);
  const activeLanes = sum((row) => row.activeLanes);
  const allLanes = sum((row) => (row.activeLanes === undefined ? undefined : row.executions * wavefrontSize));
  return {
    executions: sum((row) => row.executions) ?? 0,
    activeLanes,
    activeShare: allLanes && (activeLanes ?? 0) / allLanes,
    bankConflicts: sum((row) => row.bankConflicts),
    cacheLines: sum((row) => row.cacheLines),
  };
}

/** Instructions are sorted by address. Lines are sorted within their files, which come in order of first use. */
export function profileRows(rows: readonly ProfileRow[], wavefrontSize: number, byLine: boolean): ProfileEntry[] {
  if (!byLine) return rows.map((row) => ({ ...row, ...figuresOf([row], wavefrontSize) }));
  const files = new Map<string, Map<number, ProfileRow[]>>();
  for (const row of rows) {
    const { file = `\0${row.symbol}`, line = 0 } = row.source?.[0] ?? {};
    const lines = files.get(file) ?? new Map<number, ProfileRow[]>();
    const onLine = lines.get(line) ?? [];
    onLine.push(row);
    files.set(file, lines.set(line, onLine));
  }
  return [...files.values()].flatMap((lines) =>
    [...lines]
      .sort(([a], [b]) => a - b)
      .map(([, onLine]) => {
        const { symbol = null, source } = onLine[0];
        const { file = null, line = null, text } = source?.[0] ?? {};
        return { symbol, file, line, text: text || null, ...figuresOf(onLine, wavefrontSize) };
      }),
  );
}

/** A share is rounded down, so that 100% means every lane. */
export const percent = (share: number): string => `${Math.floor(100 * share + 1e-9)}%`;
