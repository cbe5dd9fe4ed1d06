/** The registers with which each wave of a work-group starts, as the kernel's header asks for them. */
import { times } from '../../core/collections/times.js';
import type { InstructionSet } from '../../isa/instruction-set.js';
import type { KernelHeader } from '../../object/headers/kernel-header.js';
import { AXES, type Preload } from '../../object/headers/preloaded-registers.js';
import { ModeBit } from '../../semantics/float/mode.js';
import { resourcesOf } from '../../target/resources.js';
import { scratchDescriptor } from '../memory/buffer.js';
import { highWord, SCRATCH_BASE, SCRATCH_WAVE_OFFSET } from '../state/address-space.js';
import type { Heap } from '../state/heap.js';
import { Field, POISON, type RegisterLayout } from '../state/layout.js';
import { coordinatesOf, type GroupIdField, groupCount } from '../state/plan.js';
import type { Packets } from './packets.js';
import type { Request } from './request.js';

const MAX_NAMED = 256;

export function registerLayoutOf(
  { wavefrontSize, vgprs, accumOffset, sharedVgprs }: KernelHeader,
  isa: InstructionSet,
): RegisterLayout {
  if (accumOffset !== undefined)
    return { wavefrontSize, vgprs: Math.min(accumOffset, vgprs), agprs: Math.max(vgprs - accumOffset, 0) };
  const all = sharedVgprs ? Math.min(vgprs + sharedVgprs, MAX_NAMED) : vgprs;
  return { wavefrontSize, vgprs: all, agprs: isa.has('cdna1') ? vgprs : 0 };
}

export function initialMode({ floatModes: modes }: KernelHeader): number {
  return (
    (modes.round32 << ModeBit.Round32) |
    (modes.round16And64 << ModeBit.Round16And64) |
    (modes.denorm32 << ModeBit.Denorm32) |
    (modes.denorm16And64 << ModeBit.Denorm16And64) |
    (Number(modes.dx10Clamp) << ModeBit.Dx10Clamp) |
    (Number(modes.ieeeMode) << ModeBit.Ieee) |
    (Number(modes.fp16Overflow) << ModeBit.Fp16Overflow)
  );
}

const pair = (value: number): number[] => [value | 0, highWord(value)];

/** The trap temporaries that hold IDs from gfx12 on. */
enum Ttmp {
  Cluster = 6,
  GroupYZ = 7,
  Wave = 8,
  GroupX = 9,
}

export class InitialState {
  readonly groupIds: GroupIdField[];
  private readonly preloads: readonly Preload[];

  constructor(
    private readonly heap: Heap,
    private readonly isa: InstructionSet,
    private readonly request: Request,
    private readonly packets: Packets,
  ) {
    this.preloads = request.kernel.header.preloads;
    this.groupIds = isa.has('ids-in-ttmps')
      ? [Ttmp.GroupX, Ttmp.GroupYZ, Ttmp.GroupYZ].map((ttmp, axis) => ({
          axis,
          offset: this.ttmp(ttmp),
          shift: axis === 2 ? 16 : 0,
        }))
      : AXES.flatMap((name, axis) =>
          this.preloads
            .filter((each) => each.name === `workgroup_id_${name}`)
            .map(({ first }) => ({ axis, offset: 4 * first, shift: 0 })),
        );
  }

  /** Fills in a template that is all poison. The work-group's IDs are left zero. */
  write(template: number, wave: number, scratchStride: number): void {
    const { isa, request } = this;
    const put = (offset: number, words: ArrayLike<number>) => this.heap.words.set(words, (template + offset) >>> 2);
    const lanes = Math.min(groupCount(request.groupSize) - wave * isa.wavefrontSize, isa.wavefrontSize);
    const ones = (count: number) => (count >= 32 ? -1 : 2 ** Math.max(count, 0) - 1);
    put(Field.Exec, [ones(lanes), ones(lanes - 32)]);
    put(Field.Scc, [-1]);
    put(Field.LdsSize, [request.ldsBytes]);
    put(Field.ScratchSize, [request.scratchBytes]);
    put(Field.ScratchStride, [scratchStride]);
    put(Field.ScratchUsed, [0]);
    const wanted = isa.has('flat-scratch-offset')
      ? [request.scratchBytes, SCRATCH_WAVE_OFFSET >> 8]
      : pair(SCRATCH_BASE + SCRATCH_WAVE_OFFSET);
    put(Field.FlatScratchWanted, wanted);
    const isArchitected = resourcesOf(isa.processor).architectedFlatScratch;
    const inSgprs =
      isa.has('flat-scratch-sgprs') && !isArchitected ? isa.registers.codeOf('flat_scratch_lo') : undefined;
    put(Field.FlatScratchAt, [inSgprs === undefined ? Field.FlatScratch : 4 * inSgprs]);
    if (isArchitected && request.kernel.header.scratchEnabled) put(Field.FlatScratch, wanted);
    if (isa.has('ids-in-ttmps')) {
      put(this.ttmp(Ttmp.Wave), [(wave << 25) | (request.dimensions > 1 ? 1 << 30 : 0)]);
      if (isa.has('gfx1250')) put(this.ttmp(Ttmp.Cluster), [0]);
    }
    for (const { offset } of this.groupIds) put(offset, [0]);
    for (const preload of this.preloads)
      if (preload.file === 's') put(4 * preload.first, this.scalarInput(preload, wave));
    const ids = this.preloads.filter(({ file }) => file === 'v');
    for (const register of new Set(ids.map(({ first }) => first))) {
      const valueIn = (lane: number) => {
        const id = coordinatesOf(wave * isa.wavefrontSize + lane, request.groupSize);
        return ids.reduce(
          (bits, { first, bits: field }, axis) =>
            first === register ? bits | (id[axis] << (field?.shift ?? 0)) : bits,
          0,
        );
      };
      put(
        Field.Vectors + 4 * isa.wavefrontSize * register,
        times(lanes, (lane) => valueIn(lane)),
      );
    }
  }

  private ttmp(index: Ttmp): number {
    return 4 * (this.isa.registers.firstTtmp + index);
  }

  private scalarInput({ name, count }: Preload, wave: number): ArrayLike<number> {
    const { isa, request, packets } = this;
    switch (name) {
      case 'private_segment_buffer':
        return scratchDescriptor(isa);
      case 'dispatch_ptr':
        return pair(packets.dispatch.address);
      case 'queue_ptr':
        return pair(packets.queue.address);
      case 'kernarg_ptr':
        return pair(packets.kernarg.address);
      case 'dispatch_id':
        return pair(0);
      case 'flat_scratch_init':
        return isa.has('flat-scratch-offset') ? [0, request.scratchBytes] : pair(SCRATCH_BASE);
      case 'private_segment_size':
        return [request.scratchBytes];
      case 'scratch_wave_offset':
        return [SCRATCH_WAVE_OFFSET];
      case 'workgroup_info':
        return [
          (Number(wave === 0) << 31) |
            (isa.has('wave32') ? wave << 20 : 0) |
            Math.ceil(groupCount(request.groupSize) / isa.wavefrontSize),
        ];
      case 'kernarg_preload': {
        const { host, size } = packets.kernarg;
        const first = request.kernel.header.kernargPreloadOffset;
        return times(count, (i) => (first + 4 * i < size ? this.heap.words[((host + first) >>> 2) + i] : POISON));
      }
      default:
        return [
          name.startsWith('grid_workgroup_count') ? request.groups[AXES.findIndex((axis) => name.endsWith(axis))] : 0,
        ];
    }
  }
}
