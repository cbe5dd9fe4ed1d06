import type { InstructionSet } from '../../../isa/instruction-set.js';
import { type Summary, summarize } from '../../../isa/summary/summary.js';
import type { Executed } from '../../state/observer.js';
import { withBanksOfMode } from '../../translate/allocation.js';

const known = new WeakMap<Executed, Summary>();

export function summaryOf(executed: Executed, isa: InstructionSet): Summary {
  let summary = known.get(executed);
  if (!summary) {
    summary = summarize(withBanksOfMode(executed.instruction, executed.mode, isa), isa);
    known.set(executed, summary);
  }
  return summary;
}
