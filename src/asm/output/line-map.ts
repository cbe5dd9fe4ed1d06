import type { SourcePlace } from '../../core/diagnostics.js';
import type { Assembler } from '../assembler.js';
import type { Extension } from '../extension.js';
import type { Section } from '../layout/section.js';
import type { Location } from '../parse/source.js';

interface Entry {
  readonly fragment: number;
  readonly offset: number;
  location: Location;
}

/** Finds the statement, an instruction or a directive, that made a byte of the object. */
export class LineMap implements Extension {
  readonly directives = {};
  private readonly entries = new Map<Section, Entry[]>();

  constructor(private readonly assembler: Assembler) {}

  instruction(): void {
    this.record();
  }

  directive(): void {
    this.record();
  }

  private record(): void {
    const { input, object } = this.assembler;
    const { section } = object;
    const entries = this.entries.get(section) ?? [];
    if (entries.length === 0) this.entries.set(section, entries);
    // The limit on expansions is not charged: a source must not fail only because its lines are wanted.
    const location = input.source.locate(input.statementStart);
    const [fragment, offset] = [section.fragments.length - 1, section.data.length];
    const last = entries.at(-1);
    if (last?.fragment === fragment && last.offset === offset) last.location = location;
    else entries.push({ fragment, offset, location });
  }

  /**
   * The statement's line, then those of the macro calls and includes that led there. Sections may share a name, so
   * `ordinal` says which of them is meant.
   */
  find(name: string, ordinal: number, address: number): SourcePlace[] {
    const section = this.assembler.object.sections.filter((each) => each.name === name)[ordinal];
    const entries = this.entries.get(section) ?? [];
    let [low, high] = [0, entries.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (section.addressOf(entries[middle]) <= address) low = middle + 1;
      else high = middle;
    }
    if (low === 0) return [];
    let { source, offset } = entries[low - 1].location;
    const places = [source.place(offset)];
    for (; source.parent; source = source.parent) places.push(source.parent.place(source.calledAt));
    return places;
  }
}
