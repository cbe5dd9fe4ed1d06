/** Puts a missing wait into words, for the checker and for checked runs alike. */
import type { InstructionSet } from '../../isa/instruction-set.js';
import { common, Flag, registerName } from '../../isa/summary/access.js';
import type { Conflict, Doubt, Reason } from './conflict.js';

const CONDITIONS: Readonly<Record<Doubt, string>> = {
  'flat-in-lds': ', if its address is in LDS',
  'flat-in-memory': ', if its address is not in LDS',
  'flat-order': ', if a flat access finishes out of turn: with one pending, only a count of zero is sure',
  path: ', if the branches between them allow it',
};

const LOAD = 'the load is here';
const READ = 'it is read here';

/** The message, in which USE stands for words such as "v1 is read", and then the note at the earlier instruction. */
const WORDS: Readonly<Record<Reason, readonly [message: string, cause: string]>> = {
  load: ['USE while a load into it may be outstanding', LOAD],
  order: ['USE while a load into it is outstanding, and the two may land in either order', LOAD],
  'other-half': ['USE while a load into its other half may be outstanding', LOAD],
  data: ['USE while an export or a store may still be reading it', READ],
  replay: ['USE while an access that reads it may have to run again after a page fault', READ],
  alu: ['USE while the vector ALU may still be using it, which scheduling mode 2 does not check', 'it is used here'],
  source: ['USE while a memory instruction may still be reading it, which scheduling mode 2 does not check', READ],
  'lds-at-barrier': ['an access to LDS may still be outstanding at this barrier', 'the access is here'],
  'copy-at-barrier': ['a load into LDS may still be outstanding at this barrier', LOAD],
  copy: ['LDS is used while a load into it, perhaps at other addresses, may be outstanding', LOAD],
  'atomic-replay': ['a page fault in an earlier access may run this atomic again', 'the access is here'],
  'prefetch-replay': ['a scalar prefetch must wait until no access can have a page fault', 'the access is here'],
  'system-store': ['a store with system scope must wait for every earlier access', 'the access is here'],
};

/** The conflict to report: the most certain, preferring one that reads. */
export const worstConflict = (conflicts: readonly Conflict[]): Conflict =>
  conflicts.reduce((a, b) =>
    (b.confidence - a.confidence || (b.access & Flag.Read) - (a.access & Flag.Read)) > 0 ? b : a,
  );

/** `cause` is for the instruction that was not waited for. */
export function describeConflict(
  isa: InstructionSet,
  { access, claim, reason, doubt }: Conflict,
): { message: string; cause: string } {
  const [message, cause] = WORDS[reason];
  const isRead = access & Flag.Read && claim.hold.registers & Flag.Write;
  const use = () => `${registerName(isa, common(access, claim.hold.registers))} is ${isRead ? 'read' : 'overwritten'}`;
  return { message: message.replace('USE', use) + (doubt ? CONDITIONS[doubt] : ''), cause };
}
