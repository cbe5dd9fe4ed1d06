/**
 * The notation that all tables of the instruction set share. A row is
 *
 *     03 03 01 01 03 03 03  v_{add,sub}_f32  f32 <- f32 f32 ; traits @conditions
 *
 * It starts with one hexadecimal code for each generation from gfx6 to gfx12, or a dot where that generation lacks
 * the row. Braces list names with consecutive codes. What follows the name is up to each table.
 */
import { featureNamed } from '../target/features.js';
import { PROCESSORS, type Processor } from '../target/processors.js';

const FIRST_GENERATION = 6;
const GENERATIONS = 7;
const CODE = '[0-9a-f.]+ +';

export interface Row {
  readonly name: string;
  readonly code: number;
  /** Its place among the names in the braces. */
  readonly ordinal: number;
  /** The text after the name. */
  readonly rest: string;
}

/** `a_{b,c}_{d,e}` gives `a_b_d`, `a_b_e`, `a_c_d` and `a_c_e`. */
export function expandNames(pattern: string): string[] {
  const open = pattern.indexOf('{');
  if (open < 0) return [pattern];
  const close = pattern.indexOf('}', open);
  const head = pattern.slice(0, open);
  const tails = expandNames(pattern.slice(close + 1));
  const names: string[] = [];
  for (const choice of pattern.slice(open + 1, close).split(',')) {
    for (const tail of tails) names.push(head + choice + tail);
  }
  return names;
}

function holds(processor: Processor, condition: string): boolean {
  const negated = condition[0] === '!';
  const feature = featureNamed(condition.slice(Number(negated)));
  if (processor.features.has(feature)) return !negated;
  return negated || !PROCESSORS.some((other) => other.major === processor.major && other.features.has(feature));
}

/** Hundreds of rows share a few conditions. */
const knownConditions = new Map<Processor, Map<string, boolean>>();

/**
 * `@feature` asks for a feature and `@!feature` for its absence. A condition tells apart the processors of the
 * generations where that feature occurs, and says nothing of the others: `@cdna2 @gfx1250` holds on gfx90a.
 */
export function meetsConditions(processor: Processor, text: string): boolean {
  for (let at = text.indexOf('@'); at >= 0; at = text.indexOf('@', at + 1)) {
    const condition = text.slice(at + 1).split(/[ @]/, 1)[0];
    const known = knownConditions.get(processor) ?? new Map<string, boolean>();
    if (!known.has(condition)) knownConditions.set(processor, known.set(condition, holds(processor, condition)));
    if (!known.get(condition)) return false;
  }
  return true;
}

/** The names in a table, whichever processor has them. */
export const allNames = (table: string): string[] =>
  [...table.matchAll(new RegExp(`^ *(?:${CODE}){${GENERATIONS}}(\\S+)`, 'gm'))].flatMap((match) =>
    expandNames(match[1]),
  );

/**
 * False only if a table lacks the name. Searching its text for the name's first two words is far quicker than reading
 * its rows. No row has braces inside either word.
 */
export function mayList(table: string, name: string): boolean {
  const [first, second] = name.split('_', 2);
  return second === undefined || (table.includes(` ${first}_`) && table.includes(second));
}

/** The rows that `processor` has. Lines that start with `#` are comments. */
export function readRows(table: string, processor: Processor): Row[] {
  const column = processor.major - FIRST_GENERATION;
  const line = `^ *(?:${CODE}){${column}}([0-9a-f]+) +(?:${CODE}){${GENERATIONS - 1 - column}}(\\S+) *(.*)`;
  const rows: Row[] = [];
  for (const match of table.matchAll(new RegExp(line, 'gm'))) {
    const rest = match[3];
    if (!meetsConditions(processor, rest)) continue;
    const first = Number.parseInt(match[1], 16);
    let ordinal = 0;
    for (const name of expandNames(match[2])) rows.push({ name, code: first + ordinal, ordinal: ordinal++, rest });
  }
  return rows;
}
