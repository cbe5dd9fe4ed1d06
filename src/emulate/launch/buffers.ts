/** Copies the caller's arrays into the emulator's memory, and back. */
import { InputError } from '../../core/errors.js';
import type { Heap } from '../state/heap.js';
import type { Mapped } from '../state/plan.js';
import type { AddressMap } from './address-map.js';
import type { Bound } from './arguments.js';
import { MAX_BUFFER_BYTES } from './request.js';

interface Span {
  readonly store: ArrayBufferLike;
  readonly start: number;
  end: number;
  readonly members: (Bound & { kind: 'buffer' })[];
}

/** Arrays that overlap are one buffer, so that a write through one is seen through the other. */
function spansOf(bound: readonly Bound[]): Span[] {
  const spans: Span[] = [];
  const buffers = bound.filter((each) => each.kind === 'buffer');
  for (const each of buffers.toSorted((a, b) => a.bytes.byteOffset - b.bytes.byteOffset)) {
    const { buffer: store, byteOffset: start, length } = each.bytes;
    const span = spans.find((other) => other.store === store && (start < other.end || start === other.start));
    span?.members.push(each);
    if (span) span.end = Math.max(span.end, start + length);
    else spans.push({ store, start, end: start + length, members: [each] });
  }
  return spans;
}

/**
 * Called with the old and the new contents of each buffer that was written, so that comparing them needs no third copy.
 */
export type CopyBackListener = (before: Uint8Array, after: Uint8Array) => void;

/** Moves bytes between an array and the emulator's memory. A caller whose data lies elsewhere saves a copy with its own. */
export interface Transfer {
  copyIn(array: Uint8Array, memory: Uint8Array): void;
  copyBack(array: Uint8Array, memory: Uint8Array): void;
}

const IN_PLACE: Transfer = {
  copyIn: (array, memory) => memory.set(array),
  copyBack: (array, memory) => array.set(memory),
};

export class Buffers {
  private readonly addresses = new Map<Bound, number>();
  private readonly copies: { readonly original: Uint8Array; readonly mapped: Mapped }[];

  constructor(
    private readonly heap: Heap,
    private readonly map: AddressMap,
    bound: readonly Bound[],
    private readonly transfer = IN_PLACE,
  ) {
    const spans = spansOf(bound);
    const total = spans.reduce((sum, { start, end }) => sum + end - start, 0);
    if (total > MAX_BUFFER_BYTES) throw new InputError(`the buffers take ${total} bytes, and the limit is 3 GiB`);
    this.copies = spans.map(({ store, start, end, members }) => {
      const original = new Uint8Array(store, start, end - start);
      const mapped = map.map(members[0].description, original.length, [[0, original.length]]);
      for (const member of members) this.addresses.set(member, mapped.address + member.bytes.byteOffset - start);
      transfer.copyIn(original, heap.bytes.subarray(mapped.host, mapped.host + original.length));
      return { original, mapped };
    });
  }

  addressOf(argument: Bound): number {
    return this.addresses.get(argument) ?? 0;
  }

  copyBack(onCopyBack: CopyBackListener | undefined): void {
    for (const { original, mapped } of this.copies) {
      if (!this.map.wasWritten(mapped)) continue;
      const result = this.heap.bytes.subarray(mapped.host, mapped.host + mapped.size);
      onCopyBack?.(original, result);
      this.transfer.copyBack(original, result);
    }
  }
}
