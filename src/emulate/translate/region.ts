/** A region is a part of a kernel that is translated as one WebAssembly function. */
import type { Linked } from '../../wasm/engine.js';
import { Type } from '../../wasm/expression.js';
import { hostFunction } from '../../wasm/linker.js';
import type { Block } from '../state/observer.js';
import type { Wave } from '../state/wave.js';

/** Code is translated for one value of MODE, so that its rounding and its register banks are constants. */
export interface Point {
  readonly pc: number;
  readonly mode: number;
}

export enum ExitKind {
  /** The wave goes on at once, in another region. */
  Continue,
  /** The wave lets other waves run before it goes on. */
  Yield,
  /** The wave waits at a barrier before it goes on. */
  Wait,
  /** The wave jumps to the address in `Field.Base`, in the mode of `Field.Mode`. */
  Computed,
  End,
}

/** A way out of a region. Its function returns the number of one. */
export interface Exit extends Point {
  readonly kind: ExitKind;
  /** The address of the instruction that leaves. */
  readonly from: number;
  readonly barrier: number;
  /** Whether the wave also signals the barrier. */
  readonly signals: boolean;
  /** Where it leads, once that has been looked up. */
  entry: Entry | undefined;
}

/** JavaScript that translated code calls for part of an instruction. It may throw a `Fault`. */
export type Service = (wave: Wave, argument: number) => number | undefined;

/**
 * A translated region. A compact one that turns out to be hot is replaced by a faster translation of the same blocks.
 */
export interface Region {
  /** It takes the address of a wave's state and the number of a block. */
  readonly run: Linked;
  /** The size of its WebAssembly, in bytes. */
  readonly size: number;
  readonly exits: readonly Exit[];
  readonly services: readonly { readonly pc: number; readonly serve: Service }[];
  /** Called with the number of instructions that each run took. Only a compact region has this. */
  onRun: ((instructions: number) => void) | undefined;
}

export interface Entry {
  readonly region: Region;
  readonly block: number;
  /** Only in code that is observed. */
  readonly instructions: Block | undefined;
}

/** What a thread is running. */
export interface Running {
  wave: Wave | undefined;
  region: Region | undefined;
}

/** It takes the number of a service and its argument. */
export const SERVE = hostFunction<Running>(
  'serve',
  [Type.I32, Type.I32],
  Type.I32,
  ({ wave, region }, index, argument) => {
    if (!wave || !region) throw new Error('a service was called with no wave running');
    const { pc, serve } = region.services[index];
    wave.pc = pc;
    return serve(wave, argument >>> 0) ?? 0;
  },
);
