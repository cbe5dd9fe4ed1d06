/** Reads the table of hazards for one processor. A word that is not known here is an error. */
import { constant, type Instruction, instruction } from '../../isa/instruction.js';
import type { InstructionSet } from '../../isa/instruction-set.js';
import { Code } from '../../isa/registers.js';
import { Flag, makeAccess, overlaps, type PackedAccess, rangeOf, sizeOf } from '../../isa/summary/access.js';
import type { Kind, Summary } from '../../isa/summary/summary.js';
import { isTag, type Tag } from '../../isa/summary/tags.js';
import type { Feature } from '../../target/features.js';
import type { Processor } from '../../target/processors.js';
import { FAMILIES, HAZARDS } from './table.js';

/** Two instructions, and the accesses by which they meet. An access is zero where the row names none. */
export interface Pair {
  readonly first: Summary;
  readonly second: Summary;
  readonly firstAccess: PackedAccess;
  readonly secondAccess: PackedAccess;
}

type Relation = (pair: Pair) => boolean;

/** The accesses that a row means. */
export class AccessPattern {
  private tested = 0;
  private expected = 0;
  private leastSize = 0;
  private register: PackedAccess = 0;

  constructor(text: string, { registers }: InstructionSet) {
    for (const { name, wanted } of wordsOf(text)) {
      const flag = FLAGS[name];
      if (flag) {
        this.tested |= flag;
        this.expected |= wanted ? flag : 0;
      } else if (name === 'wide') this.leastSize = 3;
      else if (name === 'exec') this.register = makeAccess(Code.Exec, 2);
      else if (name === 'm0') this.register = makeAccess(registers.codeOf(name) ?? 0, 1);
      else unknown('flag', name);
    }
  }

  matches(access: PackedAccess): boolean {
    return (
      (access & this.tested) === this.expected &&
      sizeOf(access) >= this.leastSize &&
      (this.register === 0 || overlaps(access, this.register))
    );
  }
}

/** One of a row's two instructions. */
export interface Side {
  fits(kind: Kind): boolean;
  readonly access: AccessPattern | undefined;
}

export interface HazardRule {
  readonly name: string;
  readonly first: Side;
  readonly second: Side;
  readonly relations: readonly Relation[];
  /** For a first instruction with this many passes. */
  waitStates(passes: number): number;
  readonly countsOnlyValu: boolean;
  /** The tags of the instructions that end it early. */
  readonly until: readonly Tag[];
  /** The instructions that make up for this many wait states. */
  fix(missing: number): Instruction[];
  readonly isCertain: boolean;
  readonly source: string;
}

const HWREG_ID = 0x3f;
const HWREG_MODE = 1;
const HWREG_TRAPSTS = 3;

function hwreg({ instruction: { uses } }: Summary): number | undefined {
  return uses[0].kind === 'constant' ? uses[0].value & HWREG_ID : undefined;
}

const RELATIONS: Record<string, Relation | undefined> = {
  exact: ({ firstAccess, secondAccess }) => rangeOf(firstAccess) === rangeOf(secondAccess),
  'same-op': ({ first, second }) => first.kind.definition === second.kind.definition,
  'same-hwreg': ({ first, second }) => hwreg(first) === hwreg(second),
  trapsts: ({ first }) => hwreg(first) === HWREG_TRAPSTS,
  mode: ({ second }) => hwreg(second) === HWREG_MODE,
};

const FLAGS: Record<string, Flag | undefined> = {
  read: Flag.Read,
  write: Flag.Write,
  scalar: Flag.Scalar,
  vector: Flag.Vector,
  implicit: Flag.Implicit,
  address: Flag.Address,
  data: Flag.Data,
  lane: Flag.Lane,
  sum: Flag.Sum,
  mask: Flag.Mask,
  zero: Flag.Zero,
  partial: Flag.Partial,
  kept: Flag.Kept,
  shuffled: Flag.Shuffled,
};

/** The instruction that has a tag and does nothing else. A row that such a tag ends is fixed by that instruction. */
const GUARDS: { readonly [Name in Tag]?: Instruction } = {
  'drains-valu': instruction('s_wait_alu', [], [], { depctr_va_vdst: 0 }),
};

function unknown(what: string, word: string): never {
  throw new Error(`the table of hazards has the unknown ${what} '${word}'`);
}

const wordsOf = (text: string) =>
  text
    .trim()
    .split(' ')
    .map((word) => ({ name: word.replace('!', ''), wanted: !word.startsWith('!') }));

const readTags = (text: string): Tag[] => text.split('|').map((word) => (isTag(word) ? word : unknown('tag', word)));

function readSide(text: string, isa: InstructionSet): Side {
  const [what, access] = text.split(':');
  const tests = wordsOf(what).flatMap(({ name, wanted }) => (RELATIONS[name] ? [] : { any: readTags(name), wanted }));
  return {
    fits: ({ tags }) => tests.every(({ any, wanted }) => any.some((tag) => tags.has(tag)) === wanted),
    access: access === undefined ? undefined : new AccessPattern(access, isa),
  };
}

const readRelations = (side: string): Relation[] =>
  wordsOf(side.split(':')[0]).flatMap(({ name, wanted }) => {
    const relation = RELATIONS[name];
    return relation ? (pair: Pair) => relation(pair) === wanted : [];
  });

function readWaitStates(text: string): HazardRule['waitStates'] {
  if (text.startsWith('p+')) return (passes) => passes + Number(text.slice(2));
  const counts = text.split('/').map((count) => Number.parseInt(count, 10));
  return (passes) => counts[counts.length === 1 ? 0 : Math.log2(passes) - 1];
}

/** The most wait states that one `s_nop` gives. */
export const longestNop = ({ major }: Processor): number => (major < 8 ? 8 : 16);

export function nops(waitStates: number, processor: Processor): Instruction[] {
  const longest = longestNop(processor);
  return Array.from({ length: Math.ceil(waitStates / longest) }, (_, i) =>
    instruction('s_nop', [], [constant(Math.min(longest, waitStates - i * longest) - 1)]),
  );
}

function fixFor(until: readonly Tag[], countsOnlyValu: boolean, processor: Processor): HazardRule['fix'] {
  const [guard] = until.flatMap((tag) => GUARDS[tag] ?? []);
  if (guard) return () => [guard];
  if (countsOnlyValu) return (missing) => new Array(missing).fill(instruction('v_nop', [], []));
  return (missing) => nops(missing, processor);
}

const familyOf = ({ major, minor, features }: Processor): string =>
  FAMILIES.findLast((family) => features.has(family as Feature) || family === `gfx${major}.${minor}`) ?? `gfx${major}`;

const placeOf = (family: string): number =>
  FAMILIES.includes(family) ? FAMILIES.indexOf(family) : unknown('family', family);

const rowsOf = (table: string): string[][] =>
  table
    .split('\n')
    .filter(Boolean)
    .map((row) => row.split(/ {2,}/));

export const HAZARD_NAMES: readonly string[] = [...new Set(HAZARDS.match(/^\S+/gm))];

export function hazardRules(isa: InstructionSet, table = HAZARDS): HazardRule[] {
  const place = placeOf(familyOf(isa.processor));
  return rowsOf(table).flatMap(([name, gpus, first, second, span, source]) => {
    const [from, to = from] = gpus.split('-').map(placeOf);
    if (place < from || place > to) return [];
    const [count, ends] = span.split(' until ');
    const until = ends === undefined ? [] : readTags(ends);
    const countsOnlyValu = count.includes('v');
    return {
      name,
      first: readSide(first, isa),
      second: readSide(second, isa),
      relations: [first, second].flatMap(readRelations),
      waitStates: readWaitStates(count),
      countsOnlyValu,
      until,
      fix: fixFor(until, countsOnlyValu, isa.processor),
      isCertain: !count.endsWith('?'),
      source,
    };
  });
}
