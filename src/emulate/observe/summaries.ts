import type { InstructionSet } from '../../isa/instruction-set.js';
import { Code } from '../../isa/registers.js';
import { firstOf } from '../../isa/summary/access.js';
import { type Summary, summarize } from '../../isa/summary/summary.js';
import { ModeBit } from '../../semantics/float/mode.js';
import type { Executed } from '../state/observer.js';

const known = new WeakMap<Executed, Summary>();

/** The counter model knows registers by their names, so VGPRs are left out while a bank may make a name mean another. */
export function summaryOf(executed: Executed, isa: InstructionSet): Summary {
  let summary = known.get(executed);
  if (!summary) {
    summary = summarize(executed.instruction, isa);
    const isBanked = isa.has('vgpr-banks') && ((executed.mode >> ModeBit.VgprBanks) & 0xff) !== 0;
    if (isBanked) summary = { ...summary, accesses: summary.accesses.filter((access) => firstOf(access) < Code.Vgpr) };
    known.set(executed, summary);
  }
  return summary;
}
