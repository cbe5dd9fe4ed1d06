/** Allocates the memory of one launch, and the addresses at which the kernel sees it. */

import { InputError } from '../../core/errors.js';
import { alignUp } from '../../core/numbers.js';
import { PADDING } from '../schedule/slots.js';
import { middleOf, WINDOWS, Window } from '../state/address-space.js';
import type { Heap } from '../state/heap.js';
import { Fixed, Mapping, POISON } from '../state/layout.js';
import type { Mapped } from '../state/plan.js';

const ALIGNMENT = 256;
const MAX_HEAP_BYTES = 2 ** 32 - 2 ** 16;

export class AddressMap {
  readonly mappings: (Mapped | undefined)[] = new Array(Window.FirstFree).fill(undefined);
  end: number = Fixed.Heap;

  constructor(
    private readonly heap: Heap,
    /**
     * Whether each buffer is placed across a multiple of 4 GiB, so that an address that loses its carry is unmapped.
     */
    private readonly straddles: boolean,
  ) {}

  /** Memory that has no address for the kernel. It may hold anything. */
  allocate(size: number): number {
    const start = this.end;
    this.end = alignUp(start + size + PADDING, ALIGNMENT);
    if (this.end > MAX_HEAP_BYTES) throw new InputError('the launch needs more than the 4 GiB that the emulator has');
    this.heap.reserve(this.end);
    return start;
  }

  map(description: string, size: number, writable: Mapped['writable'], window = this.mappings.length): Mapped {
    if (window >= WINDOWS) throw new InputError(`a launch may have ${WINDOWS - 8} buffers`);
    const host = this.allocate(size);
    const isShifted = this.straddles && writable.length > 0 && window >= Window.FirstFree;
    const address = middleOf(window) - (isShifted ? ALIGNMENT * Math.max(1, Math.floor(size / (2 * ALIGNMENT))) : 0);
    const { heap } = this;
    const entry = Fixed.Mappings + window * Mapping.Bytes;
    heap.setLong(entry + Mapping.Base, address);
    heap.words.set([size, 0, host, Number(writable.length === 0)], (entry + Mapping.Size) >> 2);
    heap.words.fill(POISON, (host + size) >>> 2, alignUp(host + size + PADDING, 4) / 4);
    this.mappings[window] = { description, address, size, host, writable };
    return this.mappings[window];
  }

  wasWritten(mapped: Mapped): boolean {
    return (
      this.heap.words[(Fixed.Mappings + this.mappings.indexOf(mapped) * Mapping.Bytes + Mapping.WritableSize) >> 2] !==
      0
    );
  }

  /** The next launch must not find these buffers. */
  clear(): void {
    this.heap.bytes.fill(0, Fixed.Mappings, Fixed.Mappings + this.mappings.length * Mapping.Bytes);
  }
}
