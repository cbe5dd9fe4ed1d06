/** Follows one wave: it traces its instructions, stops it at breakpoints, and steps it. */
import type { InstructionSet } from '../../isa/instruction-set.js';
import type { Site, Sites } from '../sites.js';
import type { Block, GroupObserver, Observer } from '../state/observer.js';
import type { Wave } from '../state/wave.js';
import { type RegisterValue, WaveView, writtenBy } from './wave-view.js';

/** A line holds an instruction if the instruction is on it, or comes from a macro call or an include on it. */
export type Breakpoint = { readonly line: number; readonly file?: string } | { readonly address: number };

/** An instruction that the wave has run. */
export interface TraceStep extends Site {
  /** The lanes that were active for it. */
  readonly exec: bigint;
  /** A load's registers have their values at once. */
  readonly writes: readonly RegisterValue[];
}

/** The state of a wave that is stopped before an instruction. It can be read until the launch resumes. */
export interface Stop extends Site {
  readonly wave: WaveView;
}

export type Resumption = 'step' | 'continue';

export interface Watch {
  /** The work-group's coordinates. The default is the first work-group, and its first wave. */
  readonly workgroup?: number | readonly number[];
  readonly wave?: number;
  /** If it gives a promise, the wave's next instruction waits for that, so a slow reader can hold a trace back. */
  readonly onInstruction?: (step: TraceStep) => unknown;
  /** The list is read again after each stop. Without one, `onStop` is first called at the first instruction. */
  readonly breakpoints?: readonly Breakpoint[];
  /** The whole launch is paused until this has answered. Other launches wait for it too. */
  readonly onStop?: (stop: Stop) => Resumption | Promise<Resumption>;
}

export class Watcher implements Observer, GroupObserver {
  pause: (() => Promise<void>) | undefined = undefined;
  private isStepping: boolean;
  private isResuming = false;
  /** The last promise that `onInstruction` returned, until it has been awaited. */
  backlog: Promise<unknown> | undefined = undefined;
  private before = { exec: 0n, m0: 0 };
  private lastPc = Number.NaN;

  constructor(
    private readonly watch: Watch,
    private readonly chosen: { readonly group: number; readonly wave: number },
    private readonly isa: InstructionSet,
    private readonly sites: Sites,
  ) {
    this.isStepping = watch.breakpoints === undefined;
  }

  stopsFor(group: number, wave: number): 'instructions' | undefined {
    return group === this.chosen.group && wave === this.chosen.wave ? 'instructions' : undefined;
  }

  forSlot(): GroupObserver {
    return this;
  }

  pauses(wave: Wave, [next]: Block): boolean {
    const { onStop } = this.watch;
    const stops = onStop && next && !this.isResuming && (this.isStepping || this.breaksAt(next.pc));
    if (!stops && !this.backlog) return false;
    this.pause = async () => {
      await this.backlog;
      if (stops)
        this.isStepping = (await onStop({ ...this.sites.at(next.pc), wave: new WaveView(wave, this.isa) })) === 'step';
      this.backlog = undefined;
      this.isResuming = true;
      this.pause = undefined;
    };
    return true;
  }

  enter(wave: Wave, [next]: Block): void {
    this.isResuming = false;
    this.lastPc = next?.pc;
    if (!this.watch.onInstruction) return;
    const view = new WaveView(wave, this.isa);
    this.before = { exec: view.exec, m0: view.register('m0')?.[0] ?? 0 };
  }

  leave(wave: Wave, [executed]: Block): void {
    const { onInstruction } = this.watch;
    if (!onInstruction) return;
    const view = new WaveView(wave, this.isa);
    const writes = writtenBy(executed, wave, this.isa, this.before.m0).flatMap((register) => {
      const values = view.register(register);
      return values ? { register, values } : [];
    });
    const answer = onInstruction({ ...this.sites.at(executed.pc), exec: this.before.exec, writes });
    if (!(answer instanceof Promise)) return;
    this.backlog = answer;
    // Other waves may run for long before this is waited for, and a rejection is not unhandled meanwhile.
    answer.catch(() => undefined);
  }

  /** A line of several instructions stops the wave when it comes to the line, and not at each. */
  private breaksAt(pc: number): boolean {
    const holds = (breakpoint: Breakpoint, address: number) =>
      'address' in breakpoint
        ? breakpoint.address === address
        : this.sites
            .at(address)
            .source?.some(({ file, line }) => line === breakpoint.line && (breakpoint.file ?? file) === file);
    return (this.watch.breakpoints ?? []).some(
      (each) => holds(each, pc) && !(this.lastPc < pc && holds(each, this.lastPc)),
    );
  }
}
