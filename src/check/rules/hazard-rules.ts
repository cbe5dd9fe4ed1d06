/** Reads the table of hazards for one processor. */
import type { Machine } from '../../codec/machine.js';
import { Code } from '../../isa/registers.js';
import type { Feature } from '../../target/features.js';
import type { Processor } from '../../target/processors.js';
import { type Access, makeAccess, overlaps, Role, rangeOf, sizeOf } from '../access.js';
import type { Instructions } from '../instructions.js';
import type { Operation } from '../operations.js';
import { FAMILIES, HAZARDS } from './hazard-table.js';

/** Two instructions, and the accesses by which they meet. An access is zero where the row names none. */
export interface Pair {
  first: number;
  second: number;
  firstAccess: Access;
  secondAccess: Access;
}

type Relation = (pair: Pair, instructions: Instructions) => boolean;

/** One of a row's two instructions. */
export interface Side {
  fits(operation: Operation): boolean;
  readonly takes: ((access: Access) => boolean) | undefined;
  readonly relations: readonly Relation[];
}

export interface HazardRule {
  readonly name: string;
  readonly first: Side;
  readonly second: Side;
  waitStates(passes: number): number;
  readonly countsOnlyValu: boolean;
  /** The tags of the instructions that end it early. */
  readonly until: readonly string[];
  readonly isCertain: boolean;
  readonly source: string;
}

const HWREG_ID = 0x3f;
const HWREG_MODE = 1;
const HWREG_TRAPSTS = 3;

const hwreg = (instructions: Instructions, index: number): number => instructions.immediate(index) & HWREG_ID;

const RELATIONS: Record<string, Relation | undefined> = {
  exact: ({ firstAccess, secondAccess }) => rangeOf(firstAccess) === rangeOf(secondAccess),
  'same-op': ({ first, second }, all) => all.operation(first).form.definition === all.operation(second).form.definition,
  'same-hwreg': ({ first, second }, all) => hwreg(all, first) === hwreg(all, second),
  trapsts: ({ first }, all) => hwreg(all, first) === HWREG_TRAPSTS,
  mode: ({ second }, all) => hwreg(all, second) === HWREG_MODE,
};

const ROLES: Record<string, Role | undefined> = {
  read: Role.Read,
  write: Role.Write,
  scalar: Role.Scalar,
  vector: Role.Vector,
  implicit: Role.Implicit,
  data: Role.Data,
  lane: Role.Lane,
  sum: Role.Sum,
  mask: Role.Mask,
  zero: Role.Zero,
  kept: Role.Kept,
  shuffled: Role.Shuffled,
};

const wordsOf = (text: string) =>
  text
    .trim()
    .split(' ')
    .map((word) => ({ name: word.replace('!', ''), wanted: !word.startsWith('!') }));

function readAccess(text: string, { registers }: Machine): (access: Access) => boolean {
  let [tested, expected, register, leastSize] = [0, 0, 0, 0];
  for (const { name, wanted } of wordsOf(text)) {
    const role = ROLES[name];
    if (role) {
      tested |= role;
      expected |= wanted ? role : 0;
    } else if (name === 'wide') leastSize = 3;
    else if (name === 'exec') register = makeAccess(Code.Exec, 2, Role.Read);
    else if (name === 'm0') register = makeAccess(registers.codeOf(name) ?? 0, 1, Role.Read);
    else throw new Error(`unknown role ${name} in the table of hazards`);
  }
  return (access) =>
    (access & tested) === expected && sizeOf(access) >= leastSize && (register === 0 || overlaps(access, register));
}

function readSide(text: string, machine: Machine): Side {
  const [what, access] = text.split(':');
  const words = wordsOf(what);
  const tags = words.filter(({ name }) => !RELATIONS[name]);
  return {
    fits: (operation) =>
      tags.every(({ name, wanted }) => name.split('|').some((tag) => operation.tags.has(tag)) === wanted),
    takes: access === undefined ? undefined : readAccess(access, machine),
    relations: words.flatMap(({ name, wanted }): Relation[] => {
      const relation = RELATIONS[name];
      return relation ? [(pair, all) => relation(pair, all) === wanted] : [];
    }),
  };
}

function readWaitStates(text: string): HazardRule['waitStates'] {
  if (text.startsWith('p+')) return (passes) => passes + Number(text.slice(2));
  const counts = text.split('/').map((count) => Number.parseInt(count, 10));
  return (passes) => counts[counts.length === 1 ? 0 : Math.log2(passes) - 1];
}

const familyOf = ({ major, minor, features }: Processor): string =>
  FAMILIES.findLast((family) => features.has(family as Feature) || family === `gfx${major}.${minor}`) ?? `gfx${major}`;

const ROWS = HAZARDS.split('\n')
  .filter(Boolean)
  .map((row) => row.split(/ {2,}/));

export const HAZARD_NAMES: readonly string[] = [...new Set(ROWS.map(([name]) => name))];

export function hazardRules(machine: Machine): HazardRule[] {
  const place = FAMILIES.indexOf(familyOf(machine.processor));
  return ROWS.flatMap(([name, gpus, first, second, span, source]) => {
    const [count, until] = span.split(' until ');
    const [from, to = from] = gpus.split('-').map((family) => FAMILIES.indexOf(family));
    if (place < from || place > to) return [];
    return {
      name,
      first: readSide(first, machine),
      second: readSide(second, machine),
      waitStates: readWaitStates(count),
      countsOnlyValu: count.includes('v'),
      until: until?.split('|') ?? [],
      isCertain: !count.endsWith('?'),
      source,
    };
  });
}
