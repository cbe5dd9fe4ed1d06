/** The hidden arguments, which a runtime writes into the kernarg segment beside the explicit ones. */
import { alignUp } from '../../core/numbers.js';
import type { Target } from '../../target/target.js';
import type { Argument } from './arguments.js';
import { AbiError } from './request.js';

/** A hidden argument: its name after `hidden_`, its offset and its size. A name with `*` is three, x to z. */
type Row = readonly [name: string, offset: number, size: number, onlyIfAsked?: boolean];

interface Block {
  readonly size: number;
  readonly align: number;
  readonly rows: readonly Row[];
}

/** The runtime has work to do for these, such as starting a thread or allocating a heap. */
const IF_ASKED = true;

const HSA_V5: Block = {
  size: 256,
  align: 8,
  rows: [
    ['block_count_*', 0, 4],
    ['group_size_*', 12, 2],
    ['remainder_*', 18, 2],
    ['global_offset_*', 40, 8],
    ['grid_dims', 64, 2],
    ['printf_buffer', 72, 8, IF_ASKED],
    ['hostcall_buffer', 80, 8, IF_ASKED],
    ['multigrid_sync_arg', 88, 8, IF_ASKED],
    ['heap_v1', 96, 8, IF_ASKED],
    ['default_queue', 104, 8, IF_ASKED],
    ['completion_action', 112, 8, IF_ASKED],
    ['dynamic_lds_size', 120, 4, IF_ASKED],
    ['private_base', 192, 4],
    ['shared_base', 196, 4],
    ['queue_ptr', 200, 8, IF_ASKED],
  ],
};

/** From gfx9 on these are registers. */
const APERTURES = ['private_base', 'shared_base'];

const HSA_V5_FROM_GFX9: Block = { ...HSA_V5, rows: HSA_V5.rows.filter(([name]) => !APERTURES.includes(name)) };

const HSA_V2: Block = {
  size: 56,
  align: 8,
  rows: [
    ['global_offset_*', 0, 8],
    ['printf_buffer', 24, 8, IF_ASKED],
    ['hostcall_buffer', 24, 8, IF_ASKED],
    ['default_queue', 32, 8, IF_ASKED],
    ['completion_action', 40, 8, IF_ASKED],
    ['multigrid_sync_arg', 48, 8, IF_ASKED],
  ],
};

/** What Mesa's OpenCL driver writes. */
const MESA: Block = {
  size: 16,
  align: 4,
  rows: [
    ['grid_dims', 0, 4],
    ['global_offset_*', 4, 4],
  ],
};

const NOTHING: Block = { size: 0, align: 4, rows: [] };

/** With no OS there is no dispatch packet, so the sizes of the launch come before the explicit arguments. */
const LAUNCH_SIZES: Block = {
  size: 36,
  align: 4,
  rows: [
    ['block_count_*', 0, 4],
    ['global_size_*', 12, 4],
    ['group_size_*', 24, 4],
  ],
};

const blockBefore = ({ triple }: Target): Block => (triple.os === 'none' ? LAUNCH_SIZES : NOTHING);

function blockAfter({ triple, codeObjectVersion, processor }: Target): Block {
  if (triple.os !== 'amdhsa') return triple.os === 'amdpal' ? NOTHING : MESA;
  if (codeObjectVersion < 5) return HSA_V2;
  return processor.major < 9 ? HSA_V5 : HSA_V5_FROM_GFX9;
}

type Slot = Pick<Argument, 'name' | 'offset' | 'size'> & { readonly onlyIfAsked: boolean };

const hidden = (name: string, offset: number, size: number): Argument => ({
  name,
  kind: name,
  offset,
  size,
  align: size,
});

const slotsByBlock = new Map<Block, readonly Slot[]>();

function expand([pattern, offset, size, onlyIfAsked = false]: Row): Slot[] {
  return (pattern.endsWith('*') ? ['x', 'y', 'z'] : ['']).map((axis, index) => ({
    name: `hidden_${pattern.replace('*', axis)}`,
    offset: offset + index * size,
    size,
    onlyIfAsked,
  }));
}

/** Their offsets count from the start of the block. */
function slotsOf(block: Block): readonly Slot[] {
  const slots = slotsByBlock.get(block) ?? block.rows.flatMap(expand);
  slotsByBlock.set(block, slots);
  return slots;
}

const namesOf = (block: Block): string[] => slotsOf(block).map(({ name }) => name);

const namesIn = (first: Block, second: Block): string[] =>
  first === NOTHING ? namesOf(second) : [...new Set([...namesOf(first), ...namesOf(second)])];

/** The hidden arguments of one ABI, or of any. */
export const hiddenArgumentNames = (target?: Target): string[] =>
  target ? namesIn(blockBefore(target), blockAfter(target)) : namesIn(HSA_V5, LAUNCH_SIZES);

export const firstArgumentOffset = (target: Target): number => blockBefore(target).size;

/** Where the block after the explicit arguments starts, if they end at `end`. */
export const hiddenArgumentsOffset = (target: Target, end: number): number => alignUp(end, blockAfter(target).align);

/** Before V5 the list has no gaps, since V2 records no offsets: a place that nobody asked for is `hidden_none`. */
function withoutGaps(listed: readonly Argument[], start: number): Argument[] {
  return Array.from({ length: HSA_V2.size / 8 }, (_, index) => {
    const offset = start + 8 * index;
    const [first, second] = listed.filter((argument) => argument.offset === offset);
    if (!second) return first ?? hidden('hidden_none', offset, 8);
    throw new AbiError(`${first.name} and ${second.name} share one place before code object V5`, {
      input: second.name,
    });
  });
}

export interface HiddenLayout {
  readonly hiddenArguments: readonly Argument[];
  /** Where those after the explicit arguments start. */
  readonly hiddenOffset: number;
  readonly hiddenAlign: number;
  /** The size of the whole segment. */
  readonly kernargSize: number;
}

/** Asking for one argument of the block after the explicit ones, which end at `end`, brings the whole block. */
export function placeHiddenArguments(target: Target, end: number, inputs: ReadonlySet<string>): HiddenLayout {
  const block = blockAfter(target);
  const hiddenOffset = hiddenArgumentsOffset(target, end);
  const isAsked = ({ name }: Slot) => inputs.has(name);
  const listed = (slots: readonly Slot[], start: number): Argument[] =>
    slots
      .filter((slot) => !slot.onlyIfAsked || isAsked(slot))
      .map(({ name, offset, size }) => hidden(name, start + offset, size));
  const slots = inputs.size > 0 ? slotsOf(block) : [];
  const used = slots.some(isAsked);
  const after = !used
    ? []
    : block === HSA_V2
      ? withoutGaps(listed(slots, hiddenOffset), hiddenOffset)
      : listed(slots, hiddenOffset);
  return {
    hiddenArguments: [...listed(slotsOf(blockBefore(target)), 0), ...after],
    hiddenOffset,
    hiddenAlign: block.align,
    kernargSize: used ? hiddenOffset + block.size : alignUp(end, 4),
  };
}
