/** The checks of a checked run. They are one observer, since the scheduler calls it for every block. */
import type { InstructionSet } from '../../../isa/instruction-set.js';
import { WaitModel } from '../../../sync/waits/model.js';
import type { Block, GroupObserver, Observer } from '../../state/observer.js';
import type { Touch } from '../../state/touch.js';
import type { Wave } from '../../state/wave.js';
import { Copies } from './copies.js';
import { GlobalCheck, GlobalHistory } from './global-check.js';
import { LdsCheck } from './lds-check.js';
import { Purpose, purposeOf } from './purpose.js';
import type { Reports } from './reports.js';
import { SwapLoops } from './swap-loops.js';
import { WaitCheck, WaitStates } from './wait-check.js';

class Checks implements GroupObserver {
  private block: Block = [];
  /** By the instruction's address. */
  private readonly purposes = new Map<number, Purpose>();

  constructor(
    private readonly waits: WaitCheck,
    private readonly swapLoops: SwapLoops,
    private readonly lds: LdsCheck,
    private readonly global: GlobalCheck,
  ) {}

  start(waves: readonly Wave[]): void {
    for (const each of [this.waits, this.swapLoops, this.lds, this.global]) each.start(waves);
  }

  enter(wave: Wave, block: Block): void {
    this.block = block;
    this.waits.enter(wave, block);
  }

  leave(wave: Wave, block: Block): void {
    this.lds.leave(wave, block);
    this.global.leave(block);
  }

  touchLds(wave: Wave, touch: Touch): void {
    const purpose = this.purposeOf(wave, touch);
    this.swapLoops.touch(wave, touch, purpose);
    this.lds.check(wave, touch, purpose);
  }

  touchGlobal(wave: Wave, touch: Touch): void {
    const purpose = this.purposeOf(wave, touch);
    this.swapLoops.touch(wave, touch, purpose);
    this.global.check(wave, touch, purpose);
  }

  signal(wave: number, barrier: number): void {
    this.lds.signal(wave, barrier);
  }

  complete(barrier: number): void {
    this.lds.complete(barrier);
  }

  pass(wave: number, barrier: number): void {
    this.lds.pass(wave, barrier);
  }

  private purposeOf(wave: Wave, { direction }: Touch): Purpose {
    if (direction === 'load') return Purpose.Ordinary;
    if (!this.purposes.has(wave.pc)) for (const each of this.block) this.purposes.set(each.pc, purposeOf(each));
    return this.purposes.get(wave.pc) ?? Purpose.Ordinary;
  }
}

export function checks(isa: InstructionSet, reports: Reports): Observer {
  const model = new WaitModel(isa);
  const [history, states] = [new GlobalHistory(), new WaitStates(isa, model)];
  return {
    stopsFor: () => 'blocks',
    forSlot: () =>
      new Checks(
        new WaitCheck(reports, states),
        new SwapLoops(reports),
        new LdsCheck(reports, new Copies(reports, isa, model.counters)),
        new GlobalCheck(reports, history),
      ),
  };
}
