/**
 * Gives each bundle the lowest registers that are free throughout its ranges, unless others would save a copy, or would
 * let its instructions overlap with those before them.
 */
import { Code } from '../../isa/registers.js';
import { isCalleeSaved } from '../abi/calling-convention.js';
import type { File } from '../ir/node.js';
import type { Bundle, Bundles } from './bundles.js';
import type { LiveRanges } from './live-ranges.js';
import { Places } from './segments.js';

export const FIRST_CODE: Readonly<Record<File, number>> = { s: 0, v: Code.Vgpr, a: Code.Agpr };

const FOREVER = 2 ** 29;
const MOST_PARTNERS = 8;
/** In positions. A register that is reused sooner makes one computation wait for another that could run beside it. */
const REUSE_DISTANCE = 48;

export interface Assignment {
  /** The bundles for which there was no room. */
  readonly failed: Bundle[];
  /** One more than the highest register that was given out, VCC aside. */
  readonly count: number;
}

export interface FileRules {
  readonly file: File;
  readonly limit: number;
  /** So many registers cost no occupancy, and may be spent on keeping reuses apart. */
  readonly ample: number;
  readonly reserved: readonly number[];
  readonly maskSize: number;
}

function fixedPlaces({ file, limit, reserved }: FileRules, { segments, calls }: LiveRanges): Places {
  const places = new Places();
  const destroyed = calls.flatMap((position) => [position, position + 1, 0]);
  const first = FIRST_CODE[file];
  for (const index of reserved) places.take(index, [0, FOREVER, 0]);
  for (let index = 0, end = file === 's' ? Code.Vcc + 2 : limit; index < end; index++) {
    const own = segments[first + index];
    if (own) places.take(index, own);
    if (calls.length > 0 && ((file === 's' && index >= Code.Vcc) || !isCalleeSaved(file, index)))
      places.take(index, destroyed);
  }
  return places;
}

/** Takes the bundles of one file in the order given. */
export function assign(order: readonly Bundle[], bundles: Bundles, ranges: LiveRanges, rules: FileRules): Assignment {
  const { file, limit, ample, maskSize } = rules;
  const places = fixedPlaces(rules, ranges);
  const base = FIRST_CODE[file];
  const failed: Bundle[] = [];
  let count = 0;
  const suits = ({ columns, alignment }: Bundle, index: number, end: number): boolean => {
    const isVcc = file === 's' && index === Code.Vcc && columns.length === maskSize;
    return (
      index >= 0 && (isVcc || index + columns.length <= end) && index % alignment === 0 && places.fits(index, columns)
    );
  };
  // By register, where the first segment of the bundle that got it last ends.
  const ends: number[] = [];
  // A segment widened by the distance, as the columns of one register and of two.
  const around = [0, 0, 0];
  const arounds = [[], [around], [around, around]];
  const notRecentlyUsed = (bundle: Bundle): number => {
    const { columns, alignment, isMask } = bundle;
    if (ample === 0 || (file === 's' ? !isMask : columns.length > 2) || columns[0].length === 0) return -1;
    // A result depends on its sources anyway.
    const source = ends.indexOf(columns[0][0]);
    if (suits(bundle, source, count)) return source;
    around[0] = Math.max(columns[0][0] - REUSE_DISTANCE, 0);
    around[1] = columns[0][1] + REUSE_DISTANCE / 2;
    const padded = arounds[columns.length];
    if (isMask && places.fits(Code.Vcc, padded) && suits(bundle, Code.Vcc, 0)) return Code.Vcc;
    // Pairs are placed before single registers, and must leave room for them.
    const end = Math.min(limit, Math.max(count, ample / columns.length));
    for (let index = 0; index + columns.length <= end; index += alignment)
      if (places.fits(index, padded) && places.fits(index, columns)) return index;
    return -1;
  };
  const preferred = (bundle: Bundle): number => {
    const { wanted, partners, isMask } = bundle;
    if (wanted >= 0 && suits(bundle, wanted - base, limit)) return wanted - base;
    for (let i = 0; partners && i < Math.min(partners.length, 2 * MOST_PARTNERS); i += 2) {
      const code = bundles.codeOf(partners[i + 1]);
      const index = code - base - bundles.offsetOf(partners[i]);
      if (code >= 0 && suits(bundle, index, count)) return index;
    }
    const apart = notRecentlyUsed(bundle);
    if (apart >= 0) return apart;
    return isMask && suits(bundle, Code.Vcc, 0) ? Code.Vcc : -1;
  };
  for (let at = 0; at < order.length; at++) order[at].code = -1;
  for (let at = 0; at < order.length; at++) {
    const bundle = order[at];
    const { columns, alignment } = bundle;
    let index = preferred(bundle);
    if (index < 0) index = places.firstFit(columns, alignment, limit);
    if (index < 0) {
      failed.push(bundle);
      continue;
    }
    places.takeAll(index, columns);
    for (let i = 0; ample > 0 && i < columns.length; i++) {
      while (ends.length <= index + i) ends.push(-1);
      if (columns[i].length > 0) ends[index + i] = columns[i][1];
    }
    bundle.code = base + index;
    if (index < limit) count = Math.max(count, index + columns.length);
  }
  return { failed, count };
}
