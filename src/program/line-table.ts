/** The source lines of a linked image, from its DWARF line table. */
import type { SourcePlace } from '../core/diagnostics.js';
import { InputError } from '../core/errors.js';
import { SectionFlag } from '../elf/constants.js';
import { type Image, lastAtOrBefore } from './image.js';
import { Cursor, DamagedTable, LineProgram, type LineRange } from './line-program.js';

/** The table is only an aid, so damage to it costs the lines and nothing more. */
function unlessDamaged<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof DamagedTable || error instanceof InputError) return undefined;
    throw error;
  }
}

/** Empty if the section is missing, damaged or compressed. */
function contentsOf({ file }: Image, name: string): Uint8Array {
  const section = file.sections.find((each) => each.name === name && !(each.flags & SectionFlag.Compressed));
  return (section && unlessDamaged(() => file.data(section))) ?? new Uint8Array(0);
}

function readRanges(image: Image): LineRange[] {
  const section = new Cursor(contentsOf(image, '.debug_line'));
  const strings = { strings: contentsOf(image, '.debug_str'), lineStrings: contentsOf(image, '.debug_line_str') };
  const units: LineProgram[] = [];
  unlessDamaged(() => {
    while (section.left > 0) units.push(new LineProgram(section, strings));
  });
  return (
    units
      .flatMap((unit) => unlessDamaged(() => unit.run()) ?? [])
      // A linker leaves the sequences of the code that it discards, at an address that is no code's.
      .filter(([first]) => first && image.regionAt(first.start)?.isCode)
      .flat()
      .sort((a, b) => a.start - b.start)
  );
}

/** It is read when a line is first asked for. */
export class LineTable {
  private ranges: LineRange[] | undefined = undefined;

  constructor(private readonly image: Image) {}

  /** The place has no text, since the table has none. */
  find(address: number): SourcePlace | undefined {
    this.ranges ??= readRanges(this.image);
    const range = lastAtOrBefore(this.ranges, address, ({ start }) => start);
    if (!range || address >= range.end || range.line < 1) return undefined;
    const file = range.unit.path(range.file);
    return file ? { file, line: range.line, column: Math.max(range.column, 1), text: '' } : undefined;
  }
}
