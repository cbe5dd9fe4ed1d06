/** The checks of a checked run, as observers. */
import type { InstructionSet } from '../../isa/instruction-set.js';
import { WaitModel } from '../../sync/waits/model.js';
import type { GroupObserver, Observer } from '../state/observer.js';
import { Copies } from './copies.js';
import { Finder } from './finder.js';
import { GlobalCheck, GlobalHistory } from './global-check.js';
import { LdsCheck } from './lds-check.js';
import { Locks } from './locks.js';
import type { Reports } from './reports.js';
import { SwapLoops } from './swap-loops.js';
import { WaitCheck, WaitStates } from './wait-check.js';

export function checks(isa: InstructionSet, reports: Reports): Observer[] {
  const model = new WaitModel(isa);
  const [history, states] = [new GlobalHistory(), new WaitStates(isa, model)];
  const copies = new Finder(
    ({ instruction, definition }) => Boolean(instruction.modifiers.lds) || definition.traits.has('async'),
  );
  const atomics = (...kinds: string[]) =>
    new Finder(({ definition }) => kinds.includes(definition.traits.get('atomic') ?? ''));
  const [swaps, compareSwaps] = [atomics('swap', 'compare-swap'), atomics('compare-swap')];
  const makers: (() => GroupObserver)[] = [
    () => copies,
    () => swaps,
    () => compareSwaps,
    () => new SwapLoops(reports, compareSwaps),
    () => new WaitCheck(reports, states),
    () => new LdsCheck(reports, new Copies(reports, isa, model.counters, (pc) => copies.has(pc)), new Locks(swaps)),
    () => new GlobalCheck(reports, history, new Locks(swaps)),
  ];
  return makers.map((forSlot) => ({ stopsFor: () => 'blocks', forSlot }));
}
