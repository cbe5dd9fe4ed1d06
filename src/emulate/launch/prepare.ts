/** Puts a launch into memory, and makes the plan that threads run it by. */
import { InputError } from '../../core/errors.js';
import { mayBeOn } from '../../target/target.js';
import type { Core } from '../schedule/core.js';
import { slotLayout } from '../schedule/slots.js';
import { Window } from '../state/address-space.js';
import { Control, Staging } from '../state/layout.js';
import { groupCount, type Plan } from '../state/plan.js';
import type { AddressMap } from './address-map.js';
import type { Buffers } from './buffers.js';
import { InitialState, initialMode, registerLayoutOf } from './initial-state.js';
import { writePackets } from './packets.js';
import type { Program } from './program.js';
import type { Request } from './request.js';

/** The room for work-groups that run at once, over all threads. More than one is needed only if they wait for others. */
const SLOT_ROOM = { bytes: 256 * 2 ** 20, groups: 4096 };

/** Code that is given its arguments in SGPRs starts after a prologue that loads them, for older firmware. */
const PRELOAD_PROLOGUE_BYTES = 256;

export interface Setting {
  readonly core: Core;
  readonly map: AddressMap;
  readonly buffers: Buffers;
  readonly number: number;
  readonly threads: number;
}

export function prepare(program: Program, request: Request, { core, map, buffers, number, threads }: Setting): Plan {
  const { heap } = core;
  const { kernel, groups, wavesPerGroup, ldsBytes, scratchBytes, maxInstructions } = request;
  const { header } = kernel;
  if (Number.isNaN(kernel.entry))
    throw new InputError(`${program.name}: the code of ${kernel.name} is in another file`);
  const isa = program.instructionSet(header.wavefrontSize);

  const image = map.map('the code object', program.size, program.writable, Window.Image);
  heap.bytes.set(program.contents, image.host);
  heap.bytes.fill(0, image.host + program.contents.length, image.host + program.size);
  const initial = new InitialState(heap, isa, request, writePackets(heap, map, request, buffers));

  const code = {
    ...registerLayoutOf(header, isa),
    program: program.id,
    processor: isa.processor.name,
    hasEcc: mayBeOn(program.image.target.sramecc),
    executable: program.executable,
  };
  const slot = slotLayout({ code, wavesPerGroup, ldsBytes, scratchBytes });
  const templates = map.allocate(slot.state * wavesPerGroup);
  core.fillPoison(templates, slot.state * wavesPerGroup);
  for (let wave = 0; wave < wavesPerGroup; wave++)
    initial.write(templates + wave * slot.state, wave, slot.scratchStride);

  const fitting = Math.floor(Math.min(SLOT_ROOM.bytes / slot.bytes, SLOT_ROOM.groups) / threads);
  const slotsPerThread = Math.max(1, Math.min(fitting, groupCount(groups)));
  const slots = map.allocate(slot.bytes * slotsPerThread * threads);
  heap.words.fill(0, Control.NextGroup, Control.Instructions + 2);
  heap.words[Control.FirstFault] = 2 ** 31 - 1;

  const skipsPrologue = !isa.has('gfx1250') && header.preloads.some(({ name }) => name === 'kernarg_preload');
  return {
    number,
    code,
    entry: kernel.entry + (skipsPrologue ? PRELOAD_PROLOGUE_BYTES : 0),
    mode: initialMode(header),
    mappings: map.mappings,
    groups,
    wavesPerGroup,
    templates,
    groupIds: initial.groupIds,
    ldsBytes,
    scratchBytes,
    slotsPerThread,
    slots,
    staging: map.allocate(Staging.Bytes * threads),
    maxInstructions,
  };
}
