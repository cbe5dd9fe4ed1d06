/** What the two hazards of rewritten SGPRs share: sets of SGPRs, and the writes that have not been waited for. */
import type { InstructionSet } from '../../../isa/instruction-set.js';
import { Code } from '../../../isa/registers.js';
import { endOf, type Flag, firstOf, type PackedAccess, rangeOf, registerName } from '../../../isa/summary/access.js';
import type { Summary } from '../../../isa/summary/summary.js';
import { admits, type Confidence, NO_NEEDS, type Policy } from '../../model.js';
import { type AluCounter, drain } from '../guards.js';
import type { HazardNeed } from '../hazard.js';

/** The SGPRs, VCC and the trap temporaries come before M0 and EXEC, which have no part in these hazards. */
const SGPR_CODES = 124;

export const isAlu = ({ kind: { unit } }: Summary): boolean => unit === 'salu' || unit === 'valu' || unit === 'wmma';

export const isSgpr = (access: PackedAccess, direction: Flag): boolean =>
  (access & direction) !== 0 && firstOf(access) < SGPR_CODES;

export const isVcc = (access: PackedAccess): boolean => firstOf(access) >> 1 === Code.Vcc >> 1;

/** A bit for each code. */
export type SgprSet = readonly number[];

export const NO_SGPRS: SgprSet = [0, 0, 0, 0];

function countIn(set: SgprSet, first: number, end: number): number {
  let count = 0;
  for (let code = first; code < end; code++) count += (set[code >> 5] >> code) & 1;
  return count;
}

export const hasAny = (set: SgprSet, access: PackedAccess): boolean => countIn(set, firstOf(access), endOf(access)) > 0;

/** Adds registers to a set. Returns the same set if that changes nothing. */
export function withCodes(set: SgprSet, first: number, end: number, areIn: boolean): SgprSet {
  if (countIn(set, first, end) === (areIn ? end - first : 0)) return set;
  const words = set.slice();
  for (let code = first; code < end; code++) {
    words[code >> 5] = areIn ? words[code >> 5] | (1 << code) : words[code >> 5] & ~(1 << code);
  }
  return words;
}

export const union = (known: SgprSet, arriving: SgprSet): SgprSet =>
  known.every((word, i) => (arriving[i] & ~word) === 0) ? known : known.map((word, i) => word | arriving[i]);

export interface SgprWrite {
  readonly registers: PackedAccess;
  /** The counter that it is outstanding in. */
  readonly counter: AluCounter;
  readonly origin: number;
  readonly confidence: Confidence;
}

export type SgprWrites = readonly SgprWrite[];

export const NO_WRITES: SgprWrites = [];

export function counterOf({ kind }: Summary, written: PackedAccess): AluCounter {
  if (kind.unit === 'salu') return 'depctr_sa_sdst';
  return isVcc(written) ? 'depctr_va_vcc' : 'depctr_va_sdst';
}

const areAlike = (a: SgprWrite, b: SgprWrite): boolean =>
  a.counter === b.counter && rangeOf(a.registers) === rangeOf(b.registers);

export const withWrite = (writes: SgprWrites, write: SgprWrite): SgprWrites => [
  ...writes.filter((other) => !areAlike(other, write)),
  write,
];

/** Drops the writes that are over. Returns the same list if none is. */
export const without = (writes: SgprWrites, isOver: (write: SgprWrite) => boolean): SgprWrites =>
  writes.some(isOver) ? writes.filter((write) => !isOver(write)) : writes;

export function afterAluWait(writes: SgprWrites, next: Summary): SgprWrites {
  const { op, traits } = next.kind.definition;
  if (op === 's_wait_alu') return without(writes, ({ counter }) => next.instruction.modifiers[counter] === 0);
  return traits.get('waits') === 'all' ? NO_WRITES : writes;
}

export function joinWrites(known: SgprWrites, arriving: SgprWrites): SgprWrites {
  let joined = known;
  for (const write of arriving) {
    if (joined.some((other) => areAlike(other, write) && other.confidence >= write.confidence)) continue;
    joined = withWrite(joined, write);
  }
  return joined;
}

/** One wait covers all of `early`, the writes that an instruction follows too closely. */
export function needFor(
  isa: InstructionSet,
  name: string,
  early: SgprWrites,
  policy: Policy,
  describe: (register: string, write: SgprWrite) => string,
): readonly HazardNeed[] {
  const admitted = early.filter(({ confidence }) => admits(policy, confidence));
  if (admitted.length === 0) return NO_NEEDS;
  const worst = admitted.reduce((a, b) => (b.confidence > a.confidence ? b : a));
  const { origin, confidence, registers } = worst;
  const fix = [drain(...admitted.map(({ counter }) => counter))];
  return [
    { name, source: 'llc', origin, confidence, fix, describe: () => describe(registerName(isa, registers), worst) },
  ];
}
