/** Reads the table of hazards for one processor. A word that is not known here is an error. */
import type { Instruction } from '../../isa/instruction.js';
import type { InstructionSet } from '../../isa/instruction-set.js';
import { Code } from '../../isa/registers.js';
import { Flag, makeAccess, overlaps, type PackedAccess, rangeOf, sizeOf } from '../../isa/summary/access.js';
import type { Kind, Summary } from '../../isa/summary/summary.js';
import { isTag } from '../../isa/summary/tags.js';
import type { Feature } from '../../target/features.js';
import type { Processor } from '../../target/processors.js';
import { Confidence } from '../model.js';
import { CONDITIONS, hwregOf, type Test, vectorWaitOf } from './conditions.js';
import { nops, vectorNops } from './guards.js';
import { FAMILIES, HAZARDS } from './table.js';

/** Two instructions, and their conflicting accesses. An access is zero where the row names none. */
export interface Pair {
  readonly first: Summary;
  readonly second: Summary;
  readonly firstAccess: PackedAccess;
  readonly secondAccess: PackedAccess;
  /** The distance between them, in the rule's unit. */
  readonly present: number;
}

type Relation = (pair: Pair) => boolean;

/** The accesses that a row matches. */
class AccessPattern {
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
      else if (/^s\d+$/.test(name)) this.register = makeAccess(Number(name.slice(1)), 1);
      else unknown('flag', name);
    }
  }

  /** The flags that every match has. */
  get required(): Flag {
    return this.expected | (this.register === 0 ? Flag.None : Flag.Scalar);
  }

  matches(access: PackedAccess): boolean {
    return (
      (access & this.tested) === this.expected &&
      sizeOf(access) >= this.leastSize &&
      (this.register === 0 || overlaps(access, this.register))
    );
  }
}

type Selector = (kind: Kind) => Test;

/** One of a row's two instructions. */
export interface Side {
  readonly test: Selector;
  readonly access: AccessPattern | undefined;
}

/** The unit in which a distance is counted. */
export type Unit = 'wait state' | 'vector instruction' | 'SGPR write';

export interface HazardRule {
  readonly name: string;
  readonly first: Side;
  readonly second: Side;
  readonly relations: readonly Relation[];
  /**
   * The distance needed after a first instruction with this many passes. It is infinite if only `until` ends the
   * hazard.
   */
  distance(passes: number): number;
  readonly unit: Unit;
  readonly until: Selector;
  readonly untilTwo: Selector;
  readonly via: Selector | undefined;
  /** The instructions that make up for this much of the distance. */
  fix(missing: number, second: Instruction): Instruction[];
  readonly confidence: Confidence;
  readonly source: string;
}

const RELATIONS: Record<string, Relation | undefined> = {
  exact: ({ firstAccess, secondAccess }) => rangeOf(firstAccess) === rangeOf(secondAccess),
  'same-op': ({ first, second }) => first.kind.definition === second.kind.definition,
  'same-hwreg': ({ first, second }) => hwregOf(first) === hwregOf(second),
  unwaited: ({ second, present }) => vectorWaitOf(second) > present,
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

function unknown(what: string, word: string): never {
  throw new Error(`the table of hazards has the unknown ${what} '${word}'`);
}

const wordsOf = (text: string) =>
  text
    .trim()
    .split(' ')
    .map((word) => ({ name: word.replace('!', ''), wanted: !word.startsWith('!') }));

function readWord(word: string, isa: InstructionSet): Selector {
  const condition = CONDITIONS[word];
  if (condition) return condition.test;
  if (isTag(word)) return ({ tags }) => tags.has(word);
  return isa.findOp(word) ? ({ definition }) => definition.op === word : unknown('tag', word);
}

const not = (test: Test): Test => (typeof test === 'boolean' ? !test : (summary) => !test(summary));

/** It stops at the first selector that always holds for a kind. */
function either(selectors: readonly Selector[]): Selector {
  return (kind) => {
    let test: Test = false;
    for (let i = 0; i < selectors.length; i++) {
      const own = selectors[i](kind);
      if (own === true) return true;
      if (own !== false) test = test === false ? own : or(test, own);
    }
    return test;
  };
}

type OperandTest = Exclude<Test, boolean>;

const or =
  (first: OperandTest, second: OperandTest): OperandTest =>
  (summary) =>
    first(summary) || second(summary);

const negated =
  (select: Selector): Selector =>
  (kind) =>
    not(select(kind));

function readChoice(text: string | undefined, isa: InstructionSet): Selector {
  const selectors = text?.split('|').map((word) => readWord(word, isa)) ?? [];
  return selectors.length === 1 ? selectors[0] : either(selectors);
}

function readSide(text: string, isa: InstructionSet): Side {
  const [what, access] = text.split(':');
  const words = wordsOf(what).filter(({ name }) => !RELATIONS[name]);
  const failures = words.map(({ name, wanted }) => (wanted ? negated(readChoice(name, isa)) : readChoice(name, isa)));
  return {
    test: words.length === 1 && words[0].wanted ? readChoice(words[0].name, isa) : negated(either(failures)),
    access: access === undefined ? undefined : new AccessPattern(access, isa),
  };
}

const readRelations = (side: string): Relation[] =>
  wordsOf(side.split(':')[0]).flatMap(({ name, wanted }) => {
    const relation = RELATIONS[name];
    return relation ? (pair: Pair) => relation(pair) === wanted : [];
  });

function readDistance(text: string): HazardRule['distance'] {
  if (text.startsWith('*')) return () => Infinity;
  if (text.startsWith('p+')) return (passes) => passes + Number.parseInt(text.slice(2), 10);
  const counts = text.split('/').map((count) => Number.parseInt(count, 10));
  return (passes) => counts[counts.length === 1 ? 0 : Math.log2(passes) - 1];
}

function fixFor(until: string | undefined, unit: Unit, processor: Processor): HazardRule['fix'] {
  const guard = CONDITIONS[until?.split('|')[0] ?? '']?.guard;
  if (guard) return (_, second) => [guard(second, processor)];
  return unit === 'vector instruction' ? vectorNops : (missing) => nops(missing, processor);
}

const familyOf = ({ major, minor, features }: Processor): string =>
  FAMILIES.findLast((family) => features.has(family as Feature) || family === `gfx${major}.${minor}`) ?? `gfx${major}`;

const placeOf = (family: string): number =>
  FAMILIES.includes(family) ? FAMILIES.indexOf(family) : unknown('family', family);

/** Whether a processor is in a family, or in a range of them such as `gfx8-cdna4`. */
export function isAmong(gpus: string, processor: Processor): boolean {
  const place = placeOf(familyOf(processor));
  const [from, to = from] = gpus.split('-').map(placeOf);
  return from <= place && place <= to;
}

export const TABLE_NAMES: readonly string[] = [...new Set(HAZARDS.match(/^\S+/gm))];

export function hazardRules(isa: InstructionSet, table = HAZARDS): HazardRule[] {
  const rows = table.split('\n').map((row) => row.split(/ {2,}/));
  return rows
    .filter(([name, gpus]) => name && isAmong(gpus, isa.processor))
    .map(([name, , first, second, span, source]) => {
      const [count, ...clauses] = span.split(' ');
      const after = (word: string) => (clauses.includes(word) ? clauses[clauses.indexOf(word) + 1] : undefined);
      const unit = count.includes('v') ? 'vector instruction' : count.includes('s') ? 'SGPR write' : 'wait state';
      return {
        name,
        first: readSide(first, isa),
        second: readSide(second, isa),
        relations: readRelations(second),
        distance: readDistance(count),
        unit,
        until: readChoice(after('until'), isa),
        untilTwo: readChoice(after('until-two'), isa),
        via: after('via') === undefined ? undefined : readChoice(after('via'), isa),
        fix: fixFor(after('until'), unit, isa.processor),
        confidence: Confidence.Certain - (count.split('?').length - 1),
        source,
      };
    });
}
