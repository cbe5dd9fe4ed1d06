/** What the runtime writes to memory for a launch: the arguments, the dispatch packet and the queue. */
import { alignUp } from '../../core/numbers.js';
import { AXES } from '../../object/headers/preloaded-registers.js';
import { isHidden } from '../../program/metadata.js';
import { forAll } from '../../semantics/operation.js';
import { HOSTCALL_BUFFER, IMAGE_BASE, PRIVATE_APERTURE, SHARED_APERTURE } from '../state/address-space.js';
import type { Heap } from '../state/heap.js';
import { POISON } from '../state/layout.js';
import type { Mapped } from '../state/plan.js';
import type { AddressMap } from './address-map.js';
import type { Buffers } from './buffers.js';
import type { Request } from './request.js';

/** The fields of `hsa_kernel_dispatch_packet_t`. */
enum Packet {
  Header = 0,
  Dimensions = 2,
  GroupSize = 4,
  GridSize = 12,
  ScratchBytes = 24,
  LdsBytes = 28,
  Kernel = 32,
  Arguments = 40,
  Bytes = 64,
}

/** The fields of `amd_queue_t` that kernels read. */
enum Queue {
  SharedAperture = 0x40,
  PrivateAperture = 0x44,
  Bytes = 256,
}

/** A kernel dispatch, with fences of system scope on both sides. */
const PACKET_HEADER = 2 | (2 << 9) | (2 << 11);
/** The runtime gives out the segment in whole cache lines, and a scalar load may read the rest of the last. */
const KERNARG_GRANULE = 64;

export interface Packets {
  readonly kernarg: Mapped;
  readonly dispatch: Mapped;
  readonly queue: Mapped;
}

/** The others are null. They are for services of the host, such as `printf` and `malloc`, which the emulator lacks. */
function hiddenValues({ kernel, groups, groupSize, globalOffset, dimensions, ldsBytes }: Request, queue: Mapped) {
  return {
    ...forAll([0, 1, 2], (axis) => ({
      [`hidden_block_count_${AXES[axis]}`]: groups[axis],
      [`hidden_group_size_${AXES[axis]}`]: groupSize[axis],
      [`hidden_global_offset_${AXES[axis]}`]: globalOffset[axis],
    })),
    hidden_grid_dims: dimensions,
    hidden_dynamic_lds_size: ldsBytes - kernel.header.ldsBytes,
    hidden_private_base: PRIVATE_APERTURE,
    hidden_shared_base: SHARED_APERTURE,
    hidden_queue_ptr: queue.address,
    hidden_hostcall_buffer: HOSTCALL_BUFFER,
  } as Readonly<Record<string, number>>;
}

export function writePackets(heap: Heap, map: AddressMap, request: Request, buffers: Buffers): Packets {
  const { kernel, groups, groupSize } = request;
  const kernarg = map.map('the kernarg segment', alignUp(request.kernargBytes, KERNARG_GRANULE), []);
  const dispatch = map.map('the dispatch packet', Packet.Bytes, []);
  const queue = map.map('the queue', Queue.Bytes, []);
  const { bytes, words } = heap;
  const put = ({ host }: Mapped, offset: number, size: number, value: number) => {
    for (let i = 0; i < size; i++) bytes[host + offset + i] = Math.floor(value / 256 ** i) % 256;
  };

  words.fill(POISON, kernarg.host >>> 2, (kernarg.host + kernarg.size) >>> 2);
  for (const argument of request.args.bound) {
    if (argument.kind === 'bytes') bytes.set(argument.bytes, kernarg.host + argument.offset);
    else put(kernarg, argument.offset, 8, buffers.addressOf(argument));
  }
  const hidden = hiddenValues(request, queue);
  for (const { valueKind, offset, size } of kernel.metadata?.arguments.filter(isHidden) ?? []) {
    put(kernarg, offset, size, hidden[valueKind] ?? 0);
  }

  for (const { host, size } of [dispatch, queue]) bytes.fill(0, host, host + size);
  put(dispatch, Packet.Header, 2, PACKET_HEADER);
  put(dispatch, Packet.Dimensions, 2, request.dimensions);
  for (const [axis, size] of groupSize.entries()) {
    put(dispatch, Packet.GroupSize + 2 * axis, 2, size);
    put(dispatch, Packet.GridSize + 4 * axis, 4, size * groups[axis]);
  }
  put(dispatch, Packet.ScratchBytes, 4, request.scratchBytes);
  put(dispatch, Packet.LdsBytes, 4, request.ldsBytes);
  put(dispatch, Packet.Kernel, 8, IMAGE_BASE + kernel.symbol.address);
  put(dispatch, Packet.Arguments, 8, kernarg.address);
  put(queue, Queue.SharedAperture, 4, SHARED_APERTURE);
  put(queue, Queue.PrivateAperture, 4, PRIVATE_APERTURE);
  return { kernarg, dispatch, queue };
}
