/** The whole of the rules for where an address leads, and the faults for one that leads nowhere. */
import {
  formatAddress,
  highWord,
  LANE_APERTURE,
  LANE_APERTURE_BITS,
  LANE_SHIFT,
  PRIVATE_APERTURE,
  SCRATCH_BASE,
  SCRATCH_WAVE_OFFSET,
  SHARED_APERTURE,
  Window,
  windowOf,
} from '../state/address-space.js';
import { Field, Fixed, Mapping } from '../state/layout.js';
import { Fault, type FaultRule } from '../state/plan.js';
import type { Wave } from '../state/wave.js';
import { type Access, type Direction, piecesOf } from './access.js';
import { BufferDescriptor, RangeCheck } from './buffer.js';

const VERBS: Record<Direction, string> = { load: 'reads', store: 'writes', atomic: 'updates' };

const bytes = (count: number): string => `${count} ${count === 1 ? 'byte' : 'bytes'}`;

/** One lane's access, or a scalar one. */
export class Locator {
  lane: number | undefined = undefined;

  constructor(
    private readonly wave: Wave,
    private readonly direction: Direction,
    public size: number,
  ) {}

  global(low: number, high: number): number {
    const { plan, heap } = this.wave;
    const window = windowOf(high);
    const mapped = plan.mappings[window];
    if (!mapped) {
      const where = high === 0 && low >>> 0 < 2 ** 24 ? 'at or near the null pointer' : 'far from every buffer';
      throw this.fault(
        formatAddress(low, high),
        `which is ${where}`,
        'check the pointer, and the carry into its high word',
      );
    }
    const offset = (high >>> 0) * 2 ** 32 + (low >>> 0) - mapped.address;
    if (!this.fits(offset, mapped.size)) {
      const lostCarry = [offset + 2 ** 32, offset - 2 ** 32].some((other) => other >= 0 && other < mapped.size);
      const fix = lostCarry ? 'add the carry to the high word of the address' : 'keep the index within the buffer';
      throw this.outside(formatAddress(low, high), offset, mapped.size, mapped.description, fix);
    }
    if (this.direction !== 'load') {
      const range = mapped.writable.find(([start, end]) => offset >= start && offset + this.size <= end);
      if (!range) {
        throw this.fault(formatAddress(low, high), `where ${mapped.description} is read-only`, 'write to a buffer');
      }
      if (range[0] === 0) heap.words[(Fixed.Mappings + window * Mapping.Bytes + Mapping.WritableSize) >> 2] = range[1];
    }
    return this.aligned(mapped.host + offset, low, high);
  }

  flat(low: number, high: number, isLaneAddressed: boolean): number {
    if (high === SHARED_APERTURE) return this.lds(low);
    if (!isLaneAddressed && high === PRIVATE_APERTURE) return this.scratch(low);
    if (!isLaneAddressed || (high ^ LANE_APERTURE) >>> LANE_APERTURE_BITS !== 0) return this.global(low, high);
    return this.scratchOf((high >> LANE_SHIFT) & 31, (low >>> 0) + (high & (2 ** LANE_SHIFT - 1)) * 2 ** 32);
  }

  lds(address: number, bound = 2 ** 32): number {
    const { wave } = this;
    const [offset, size] = [address >>> 0, wave.plan.ldsBytes];
    if (!this.fits(offset, size)) {
      const fix = "keep the address within the work-group's LDS, or ask for more";
      throw this.outside(formatAddress(address, 0), address | 0, size, 'LDS', fix);
    }
    if (offset + this.size > bound) {
      throw this.fault(formatAddress(address, 0), `which is past the limit of ${bound} in M0`, 'set M0 to -1 first');
    }
    return this.aligned((wave.get(Field.Lds) >>> 0) + offset, address, 0);
  }

  scratch(address: number): number {
    const { wave } = this;
    const at = wave.get(Field.FlatScratchAt);
    if ([0, 4].some((half) => wave.get(at + half) !== wave.get(Field.FlatScratchWanted + half))) {
      const fix = 'set FLAT_SCRATCH from the flat scratch base and the scratch wave offset';
      throw this.fault(formatAddress(address, 0), "but FLAT_SCRATCH does not lead to the wave's scratch", fix);
    }
    return this.scratchOf(this.lane ?? 0, address | 0);
  }

  /** `address` came from a descriptor. The GPU keeps a word of each lane's scratch in turn. */
  buffer(address: number): number {
    const high = highWord(address);
    if (windowOf(high) !== Window.Scratch) return this.global(address % 2 ** 32, high);
    const lanes = this.wave.plan.code.wavefrontSize;
    const offset = address - SCRATCH_BASE - SCRATCH_WAVE_OFFSET;
    return this.scratchOf((offset >> 2) & (lanes - 1), 4 * Math.floor(offset / (4 * lanes)) + (offset & 3));
  }

  private scratchOf(lane: number, offset: number): number {
    const { wave } = this;
    const size = wave.plan.scratchBytes;
    if (!this.fits(offset, size)) {
      const fix = "keep the address within the work-item's scratch, or give the stack more room";
      throw this.outside(formatAddress(offset, 0), offset, size, 'scratch', fix);
    }
    if (this.direction !== 'load')
      wave.set(Field.ScratchUsed, Math.max(wave.get(Field.ScratchUsed), offset + this.size));
    return this.aligned((wave.get(Field.Scratch) >>> 0) + lane * wave.get(Field.ScratchStride) + offset, offset, 0);
  }

  /** Compilers widen an aligned load, which on a GPU cannot reach another page. */
  private fits(offset: number, size: number): boolean {
    if (offset < 0 || offset >= size) return false;
    return (
      offset + this.size <= size || (this.direction === 'load' && offset % 2 ** (32 - Math.clz32(this.size - 1)) === 0)
    );
  }

  private aligned(place: number, low: number, high: number): number {
    if (this.direction !== 'atomic' || place % this.size === 0) return place;
    const cause = `which is not a multiple of ${this.size}`;
    throw this.fault(formatAddress(low, high), cause, "align an atomic's address to its size", 'misaligned-access');
  }

  private outside(address: string, offset: number, size: number, what: string, fix: string): Fault {
    const where = offset < 0 ? `${bytes(-offset)} before the start` : `at offset ${offset}`;
    return this.fault(address, `which is ${where} of ${what} (${bytes(size)})`, fix);
  }

  private fault(memoryAddress: string, cause: string, fix: string, rule: FaultRule = 'out-of-bounds'): Fault {
    const { lane, direction, size } = this;
    const message = `${lane === undefined ? 'the wave' : `lane ${lane}`} ${VERBS[direction]} ${bytes(size)} at ${memoryAddress}, ${cause}`;
    return new Fault({ rule, message, fix, lane, memoryAddress });
  }
}

/** Where a lane's part of a buffer is, or undefined if the descriptor's range leaves it out. */
export class BufferLocator {
  readonly descriptor: BufferDescriptor;
  private readonly check: RangeCheck;
  private readonly locator: Locator;

  /** `lanes` is the address of the lanes' registers. */
  constructor(
    private readonly wave: Wave,
    private readonly access: Pick<Access, 'isa' | 'lanes' | 'direction'>,
    private readonly lanes: number,
    typing?: ConstructorParameters<typeof BufferDescriptor>[2],
  ) {
    const words = [0, 4, 8, 12].map((at) => wave.get(Field.Descriptor + at));
    this.descriptor = new BufferDescriptor(words, access.isa, typing);
    this.check = access.lanes === 'address' ? RangeCheck.None : this.descriptor.rangeCheck(access.lanes !== 'offset');
    this.locator = new Locator(wave, access.direction, 0);
  }

  /** Of `size` bytes that start `skip` bytes into the lane's access. */
  place(lane: number, skip: number, size: number): number | undefined {
    const { wave, access, descriptor, locator } = this;
    const register = (index: number) =>
      wave.heap.words[(this.lanes >>> 2) + index * access.isa.wavefrontSize + lane] >>> 0;
    const hasIndex = access.lanes === 'index' || access.lanes === 'index-and-offset';
    const index = (hasIndex ? register(0) : 0) + (descriptor.addsLane ? lane : 0);
    const own = access.lanes === 'offset' ? register(0) : access.lanes === 'index-and-offset' ? register(1) : 0;
    const offset = ((own + wave.get(Field.Base)) >>> 0) + skip;
    const scalarOffset = wave.get(Field.Base + 4) >>> 0;
    if (!descriptor.holds(this.check, index, offset + size, scalarOffset)) return undefined;
    const address = access.lanes === 'address' ? register(0) + (register(1) | 0) * 2 ** 32 : 0;
    locator.lane = lane;
    locator.size = size;
    return locator.buffer(descriptor.base + address + scalarOffset + descriptor.offsetOf(index, offset));
  }
}

function placeOf(locator: Locator, wave: Wave, access: Access, laneLow: number, laneHigh: number): number {
  const sum = (laneLow >>> 0) + (wave.get(Field.Base) >>> 0);
  const [low, high] = [sum | 0, (laneHigh + wave.get(Field.Base + 4) + (sum >= 2 ** 32 ? 1 : 0)) | 0];
  switch (access.space) {
    case 'lds':
      return locator.lds(low, access.bound === undefined ? undefined : wave.get(access.bound) >>> 0);
    case 'scratch':
      return locator.scratch(low);
    case 'flat':
      return locator.flat(low, high, access.isa.has('gfx1250'));
    default:
      return locator.global(low, high);
  }
}

/** Fills `Field.Places` for the active lanes. `lanes` is the address of their registers. */
export function locate(wave: Wave, access: Access, lanes: number): void {
  const { words } = wave.heap;
  const { wavefrontSize } = access.isa;
  const pieces = piecesOf(access);
  const places = (wave.state + Field.Places) >>> 2;
  if (access.space === 'buffer') {
    const locator = new BufferLocator(wave, access, lanes);
    const size = access.size / pieces;
    for (const lane of wave.activeLanes()) {
      for (let piece = 0; piece < pieces; piece++) {
        words[places + piece * wavefrontSize + lane] =
          locator.place(lane, 4 * piece, size) ?? nowhere(wave, access.direction);
      }
    }
    return;
  }
  const locator = new Locator(wave, access.direction, access.size);
  for (const lane of wave.activeLanes()) {
    const at = (lanes >>> 2) + lane;
    locator.lane = lane;
    const place = placeOf(locator, wave, access, words[at], access.lanes === 'address' ? words[at + wavefrontSize] : 0);
    for (let piece = 0; piece < pieces; piece++) words[places + piece * wavefrontSize + lane] = place + 4 * piece;
  }
}

/** Out of a buffer's range, loads and atomics give zero and writes are dropped. */
const nowhere = (wave: Wave, direction: Direction): number =>
  direction === 'store' ? wave.state + Field.Sink : Fixed.Zeros;
