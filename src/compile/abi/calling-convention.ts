/** Where a function that is no kernel has its arguments, and which registers it must keep. */
import { alignUp } from '../../core/numbers.js';
import { register } from '../../isa/instruction.js';
import type { Registers } from '../../object/headers/preloaded-registers.js';
import { resourcesOf } from '../../target/resources.js';
import type { Target } from '../../target/target.js';
import type { File, Home } from '../ir/node.js';

export const SCRATCH_BUFFER = register('s', 0, 4);
export const RETURN_ADDRESS = register('s', 30, 2);
export const STACK_POINTER = register('s', 32);
export const FRAME_POINTER = register('s', 33);
export const STACK_ALIGNMENT = 16;

const sgprs = (first: number, count = 1): Registers => ({ file: 's', first, count });

/** What a caller passes beside the arguments, if the callee may need it. From gfx12 on, the group's IDs stay in place. */
export const IMPLICIT_INPUTS: ReadonlyMap<string, Registers> = new Map([
  ['dispatch_ptr', sgprs(4, 2)],
  ['queue_ptr', sgprs(6, 2)],
  ['implicit_ptr', sgprs(8, 2)],
  ['dispatch_id', sgprs(10, 2)],
  ['workgroup_id_x', sgprs(12)],
  ['workgroup_id_y', sgprs(13)],
  ['workgroup_id_z', sgprs(14)],
  // LLVM's functions find their LDS by it, so ours pass it on.
  ['lds_kernel_id', sgprs(15)],
  ['workitem_ids', { file: 'v', first: 31, count: 1 }],
]);

export function isCalleeSaved(file: File, index: number): boolean {
  if (file === 's') return index >= 96 || (index >= 32 && index % 16 < 8);
  return file === 'a' ? index >= 32 : index >= 40 && index % 16 >= 8;
}

const ARGUMENT_VGPRS = 31;
export const RESULT_VGPRS = 32;

/** Gives the words of a call's arguments their homes, one after another. */
export class ArgumentPlacer {
  stackBytes = 0;
  private vgprs = 0;
  private readonly sgprs: number[];

  constructor({ processor }: Target) {
    const first = resourcesOf(processor).architectedFlatScratch ? [0, 1, 2, 3] : [];
    this.sgprs = [...first, ...Array.from({ length: 14 }, (_, i) => 16 + i)];
  }

  word(inScalar: boolean): Home {
    const index = inScalar ? this.sgprs.shift() : undefined;
    if (index !== undefined) return { place: 's', index };
    return this.vgprs < ARGUMENT_VGPRS
      ? { place: 'v', index: this.vgprs++ }
      : { place: 'stack', index: this.stack(4, 4) };
  }

  /** Gives the offset. */
  stack(bytes: number, alignment: number): number {
    const offset = alignUp(this.stackBytes, Math.max(alignment, 4));
    this.stackBytes = offset + alignUp(bytes, 4);
    return offset;
  }
}
