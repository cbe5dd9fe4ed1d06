/** `run --profile`: the counts of each instruction, or of each source line. */

import { type Figures, type ProfileEntry, percent } from '../../api/launch/profile.js';
import { hex } from '../../core/text/text.js';
import { type Column, grouped, type Style, safe, tableLines } from '../../inspect/report/table.js';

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
  { heading: 'Address', cell: (entry) => ('address' in entry ? hex(entry.address) : '') },
  { heading: 'Place', cell: placeOf },
  { heading: 'Code', cell: (entry) => safe(('address' in entry ? entry.instruction : entry.text) ?? '').trim() },
];

/** A column with nothing in it is left out. */
export function profileTable(entries: readonly ProfileEntry[], style: Style): Iterable<string> {
  const columns = COLUMNS.filter(({ cell }) => entries.some((entry) => cell(entry) !== ''));
  return tableLines(columns, entries, style);
}
