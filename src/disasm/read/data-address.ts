/**
 * A compiler folds a constant index into an address, so `B[n - 1]` starts from the element before B. The file does not
 * say which variable such an address was made from.
 */
import { alignmentAt } from '../write/marks.js';
import { isObject, isVariable, lastAtOrBefore, type SectionOffset, type SourceSymbol } from './section.js';

/** How far before a variable an address is taken to be one that may be meant for it. */
export const FOLDED_BYTES = 256;

/** The last variable or descriptor that starts at or before a place, and the first after it. */
export function objectsAround({ section: { symbols }, offset }: SectionOffset): (SourceSymbol | undefined)[] {
  let before = lastAtOrBefore(symbols, offset);
  let after = before + 1;
  while (before >= 0 && !isObject(symbols[before])) before--;
  while (after < symbols.length && !isObject(symbols[after])) after++;
  return [symbols[before], symbols[after]];
}

/** The start of the next variable if the place lies in a descriptor or in padding, which no code reads. */
export function baseOf(place: SectionOffset): SectionOffset {
  const { section, offset } = place;
  if (section.isCode) return place;
  const [before, next] = objectsAround(place);
  if (!before || !next || !isVariable(next)) return place;
  if (offset === before.offset || next.offset - offset > FOLDED_BYTES) return place;
  const end = before.offset + before.size;
  const isPadding =
    before.size > 0 &&
    next.offset - end < alignmentAt(section, next.offset) &&
    section.bytes.subarray(end, next.offset).every((byte) => byte === 0);
  // The end of a variable is an address that loops do use.
  const isUnread = isPadding && (offset > end || !isVariable(before));
  return isUnread ? { section, offset: next.offset } : place;
}

/** The variable after the one that an address lies within, which the address may equally be meant for. */
export function rivalOf(place: SectionOffset): SourceSymbol | undefined {
  if (place.section.isCode) return undefined;
  const [before, next] = objectsAround(place);
  return before && next && before.offset < place.offset && isVariable(next) ? next : undefined;
}
