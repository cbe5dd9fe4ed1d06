/** The checker's findings for the code in one listing. */

import { check } from '../../../check/check.js';
import { type Finding, fullName, type Site } from '../../../check/findings.js';
import { readAll } from '../../../core/bytes/byte-source.js';
import { hex, readable, utf8ByteString } from '../../../core/text/text.js';
import { demangleFunction } from '../../../demangle/demangle.js';
import { counted } from '../../../inspect/report/table.js';
import type { Image } from '../../../program/image.js';
import type { Problem } from '../../protocol/listing.js';
import type { Entry } from './call-graph.js';
import type { CodeListing } from './listing.js';

/** One place at which a mistake shows, with its address in the image. */
export type Place = readonly [finding: Finding, at: number];

const checkImage = ({ file }: Image, accepts: (finding: Finding, at: number) => boolean): Finding[] =>
  check(file.name, readAll(file.source), { accepts });

/** Lists each place separately, since the checker would merge places in several kernels that have one cause. */
export function findPlaces(image: Image): Place[] {
  const places: Place[] = [];
  checkImage(image, (finding, at) => places.push([finding, at]) > 0);
  return places;
}

function belongsTo({ symbol, kernel }: Entry, { lines }: CodeListing, finding: Finding, at: number): boolean {
  const { instruction, cause } = finding;
  if (instruction === undefined) return finding.symbol === undefined || finding.symbol === symbol;
  // A function may use more registers than one of its callers has, and not more than another has.
  const blamesAnother = kernel && cause?.symbol !== undefined && !cause.instruction && cause.symbol !== symbol;
  return lines.has(at) && !blamesAnother;
}

/** Without its arguments, which may run to hundreds of characters. */
const shortName = (symbol: string): string =>
  readable(demangleFunction(utf8ByteString(symbol))?.name.replace(/<.*/, '') ?? utf8ByteString(symbol));

/** A listing has addresses and no line numbers. */
function describe({ address, symbol }: Partial<Site>, entry: Entry): string {
  const isElsewhere = symbol !== undefined && symbol !== entry.symbol;
  return `at 0x${address?.toString(16)}${isElsewhere ? ` in ${shortName(symbol)}` : ''}`;
}

function notesOf({ cause, fix, source, otherPlaces, otherSites = [] }: Finding, entry: Entry): string[] {
  const others = otherSites.map(({ address }) => hex(address)).join(', ');
  const more = otherPlaces !== undefined && otherPlaces > otherSites.length ? ' and more' : '';
  const notes = [
    source?.[0] && `compiled from ${source[0].file}:${source[0].line}`,
    cause && `${describe(cause, entry)}: ${cause.message}`,
    `fix: ${fix}`,
    otherPlaces && `the same cause shows at ${counted(otherPlaces, 'other place')}: ${others}${more}`,
  ];
  return notes.filter((note) => typeof note === 'string');
}

/** `places` are those of the whole image. With them, correct code needs no second run of the checker. */
export function problemsIn(image: Image, places: readonly Place[], entry: Entry, listing: CodeListing): Problem[] {
  const own = places.filter((place) => belongsTo(entry, listing, ...place));
  if (own.length === 0) return [];
  const keyOf = ({ section, address, symbol }: Finding) => `${section} ${address} ${symbol}`;
  const lines = new Map(own.map(([finding, at]) => [keyOf(finding), listing.lines.get(at)]));
  return checkImage(image, (finding, at) => !belongsTo(entry, listing, finding, at)).map((finding) => ({
    severity: finding.severity,
    message: finding.message,
    rule: fullName(finding),
    ...(finding.instruction !== undefined && { line: lines.get(keyOf(finding)), location: describe(finding, entry) }),
    notes: notesOf(finding, entry),
  }));
}
