/** `run --profile`: the counts of each instruction, or of each source line. */
import type { ProfileRow } from '../../emulate/launcher.js';
import type { Site } from '../../emulate/sites.js';
import { type Column, grouped, type Style, safe, tableLines } from '../../inspect/report/table.js';

/** A count is null where it does not apply. */
interface Figures {
  readonly executions: number;
  readonly activeLanes: number | null;
  /** Of the lanes that its vector instructions could have had, from 0 to 1. */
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

function figuresOf(rows: readonly ProfileRow[], wavefrontSize: number): Figures {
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

/** Instructions are in the order of their addresses. Lines are in that of their files, which come as the code has them. */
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
const percent = (share: number): string => `${Math.floor(100 * share + 1e-9)}%`;

const figure = (heading: string, key: keyof Figures, format = grouped): Column<ProfileEntry> => ({
  heading,
  alignRight: true,
  cell: ({ [key]: value }) => (value === null ? '' : format(value)),
});

function placeOf(entry: ProfileEntry): string {
  const place = 'address' in entry ? entry.source?.[0] : entry;
  return safe(place?.file ? `${place.file}:${place.line}` : (entry.symbol ?? ''));
}

const COLUMNS: readonly Column<ProfileEntry>[] = [
  figure('Executions', 'executions'),
  figure('Lanes', 'activeShare', percent),
  figure('Bank conflicts', 'bankConflicts'),
  figure('Cache lines', 'cacheLines'),
  { heading: 'Address', cell: (entry) => ('address' in entry ? `0x${entry.address.toString(16)}` : '') },
  { heading: 'Place', cell: placeOf },
  { heading: 'Code', cell: (entry) => safe(('address' in entry ? entry.instruction : entry.text) ?? '').trim() },
];

/** A column with nothing in it is left out. */
export function profileTable(entries: readonly ProfileEntry[], style: Style): Iterable<string> {
  const columns = COLUMNS.filter(({ cell }) => entries.some((entry) => cell(entry) !== ''));
  return tableLines(columns, entries, style);
}
