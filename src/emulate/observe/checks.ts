/** The checks of a checked run, as observers. */
import type { InstructionSet } from '../../isa/instruction-set.js';
import { WaitModel } from '../../sync/waits/model.js';
import type { Block, GroupObserver, Observer } from '../state/observer.js';
import { Copies } from './copies.js';
import { GlobalCheck, GlobalHistory } from './global-check.js';
import { LdsCheck } from './lds-check.js';
import type { Reports } from './reports.js';
import { SwapLoops } from './swap-loops.js';
import { WaitCheck, WaitStates } from './wait-check.js';

/** Notes which instructions load into LDS, as waves come to them. */
class CopyFinder implements GroupObserver {
  readonly addresses = new Set<number>();
  private readonly searched = new Set<Block>();

  enter(_: unknown, block: Block): void {
    if (this.searched.has(block)) return;
    this.searched.add(block);
    for (const { pc, instruction, definition } of block) {
      if (instruction.modifiers.lds || definition.traits.has('async')) this.addresses.add(pc);
    }
  }
}

export function checks(isa: InstructionSet, reports: Reports): Observer[] {
  const model = new WaitModel(isa);
  const [history, states, finder] = [new GlobalHistory(), new WaitStates(isa, model), new CopyFinder()];
  const makers: (() => GroupObserver)[] = [
    () => finder,
    () => new SwapLoops(reports),
    () => new WaitCheck(reports, states),
    () => new LdsCheck(reports, new Copies(reports, isa, model.counters, (pc) => finder.addresses.has(pc))),
    () => new GlobalCheck(reports, history),
  ];
  return makers.map((forSlot) => ({ stopsFor: () => 'blocks', forSlot }));
}
