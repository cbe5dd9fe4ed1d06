import { IntList } from '../../core/collections/int-list.js';
import type { Source } from '../parse/source.js';
import type { SymbolTable } from '../parse/symbols.js';
import type { Fixup, Section } from './section.js';

/** A branch counts words from the next instruction, in a signed 16-bit field at its start. */
export const BRANCH_FIELD_SIZE = 2;
export const branchWords = (distance: number): number => Math.trunc((distance - 4) / 4);
export const branchReaches = (distance: number): boolean =>
  branchWords(distance) === (branchWords(distance) << 16) >> 16;

export function storeBranch(bytes: Uint8Array, at: number, words: number): void {
  bytes[at] = words;
  bytes[at + 1] = words >> 8;
}

/** The fields of a branch's row. */
enum Row {
  Offset,
  Label,
  /** Its location, as an index into `sources` and an offset there. */
  Source,
  SourceOffset,
  Size,
}

/**
 * The branches of one section to compact labels. Nearly all stay in the section, so they are rows of integers, and only
 * the others become fixups. Even a backward one waits for the end, since a later `.globl` would give it to the linker.
 */
export class LabelBranches {
  private readonly rows = new IntList();
  private readonly sources: Source[] = [];

  constructor(private readonly section: Section) {}

  /** For a branch that starts at the section's current end. */
  add(label: number, source: Source, at: number): void {
    const { section, sources } = this;
    if (sources.length === 0 || sources[sources.length - 1] !== source) sources.push(source);
    const row = this.rows.extend(Row.Size);
    const rows = this.rows.items;
    rows[row + Row.Offset] = section.data.length;
    rows[row + Row.Label] = label;
    rows[row + Row.Source] = sources.length - 1;
    rows[row + Row.SourceOffset] = at;
  }

  /** Whether a branch's field lies in the section's fixed bytes from `start` up to `end`. */
  overlap(start: number, end: number): boolean {
    const rows = this.rows.items;
    let row = this.rows.length - Row.Size;
    while (row >= 0 && rows[row + Row.Offset] >= end) row -= Row.Size;
    return row >= 0 && start < rows[row + Row.Offset] + BRANCH_FIELD_SIZE;
  }

  /** After layout: fills in each branch that reaches its label, and adds the others to the section's fixups. */
  resolve(symbols: SymbolTable): void {
    const { section } = this;
    const { fixups, fragments, data } = section;
    const { items: rows, length } = this.rows;
    const earlierFixups = fixups.length;
    let fragment = 0;
    for (let row = 0; row < length; row += Row.Size) {
      const offset = rows[row + Row.Offset];
      while (fragment + 1 < fragments.length && fragments[fragment + 1].start <= offset) fragment++;
      const target = symbols.compactAddress(rows[row + Row.Label], section);
      const distance = target - offset - fragments[fragment].shift;
      if (target >= 0 && branchReaches(distance)) storeBranch(data.bytes, offset, branchWords(distance));
      else fixups.push(this.fixupAt(row, fragment, symbols));
    }
    // Relocations and errors come in the order of the source.
    if (fixups.length > earlierFixups) fixups.sort((a, b) => a.offset - b.offset);
  }

  private fixupAt(row: number, fragment: number, symbols: SymbolTable): Fixup {
    const rows = this.rows.items;
    return {
      kind: 'branch',
      size: BRANCH_FIELD_SIZE,
      fragment,
      offset: rows[row + Row.Offset],
      expression: symbols.firstReference(rows[row + Row.Label]),
      location: this.sources[rows[row + Row.Source]].locate(rows[row + Row.SourceOffset]),
    };
  }
}
