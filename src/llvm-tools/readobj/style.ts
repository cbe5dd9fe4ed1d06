import type { Report } from '../elf/report.js';
import type { Tables } from '../elf/tables.js';

/** What to show of each file. */
export type View =
  | 'file-header'
  | 'section-headers'
  | 'section-data'
  | 'section-relocations'
  | 'section-symbols'
  | 'program-headers'
  | 'section-mapping'
  | 'dynamic-table'
  | 'needed-libs'
  | 'relocs'
  | 'expand-relocs'
  | 'dyn-relocations'
  | 'symbols'
  | 'dyn-syms'
  | 'version-info'
  | 'section-groups'
  | 'histogram'
  | 'addrsig'
  | 'notes'
  | 'stack-sizes';

/** One way to print each view of one file. A style leaves out a view for which it has no form. */
export type Style = Partial<Record<View, () => void>> & {
  /** What precedes the views. `isOneOfMany` holds for a member of an archive, or one of several inputs. */
  title(isOneOfMany: boolean): void;
};

export type StyleMaker = (tables: Tables, report: Report, views: ReadonlySet<View>) => Style;
