/** Translates one lane's address by the general rules, and reports a fault for one that is not mapped. */
import { alignUp } from '../../core/numbers.js';
import { plural } from '../../core/text/text.js';
import {
  formatAddress,
  HOSTCALL_BUFFER,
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
import { type Direction, SCALAR_LANE, type Touch, type Use } from '../state/touch.js';
import type { Wave } from '../state/wave.js';
import type { Access } from './access.js';
import { BufferDescriptor, RangeCheck } from './buffer.js';

export const subjectOf = (lane: number | undefined): string => (lane === undefined ? 'the wave' : `lane ${lane}`);

export const VERBS: Record<Direction, string> = { load: 'reads', store: 'writes', atomic: 'updates' };

const bytes = (count: number): string => plural(count, 'byte');

/**
 * Translates the address of one lane's access, or of a scalar one. An invalid one is reported and given a harmless
 * address.
 */
export class Locator implements Use {
  lane: number | undefined = undefined;
  skip = 0;
  /** Whether the last access led nowhere. */
  strayed = false;
  readonly direction: Direction;
  readonly isCoherent: boolean | undefined;
  readonly data: Use['data'];

  constructor(
    private readonly wave: Wave,
    use: Use | Direction,
    public size: number,
  ) {
    const { direction, isCoherent, data }: Use = typeof use === 'string' ? { direction: use } : use;
    this.direction = direction;
    this.isCoherent = isCoherent;
    this.data = data;
  }

  global(low: number, high: number): number {
    const { wave } = this;
    const window = windowOf(high);
    const mapped = wave.plan.mappings[window];
    if (!mapped) {
      if (high === highWord(HOSTCALL_BUFFER)) return this.hostcall(low, high);
      const where = high === 0 && low >>> 0 < 2 ** 24 ? 'at or near the null pointer' : 'far from every buffer';
      return this.stray(low, high, `which is ${where}`, 'check the pointer, and the carry into its high word');
    }
    const offset = (high >>> 0) * 2 ** 32 + (low >>> 0) - mapped.address;
    if (!this.fits(offset, mapped.size)) {
      const lostCarry = [offset + 2 ** 32, offset - 2 ** 32].some((other) => other >= 0 && other < mapped.size);
      const fix = lostCarry ? 'add the carry to the high word of the address' : 'keep the index within the buffer';
      return this.stray(low, high, outside(offset, mapped.size, mapped.description), fix);
    }
    if (this.direction !== 'load') {
      const range = mapped.writable.find(([start, end]) => offset >= start && offset + this.size <= end);
      if (!range) return this.stray(low, high, `where ${mapped.description} is read-only`, 'write to a buffer');
      const entry = Fixed.Mappings + window * Mapping.Bytes;
      if (range[0] === 0) wave.heap.words[(entry + Mapping.WritableSize) >> 2] = range[1];
    }
    const place = mapped.host + offset;
    if (this.isMisaligned(place)) return this.misaligned(low, high);
    if (mapped.writable.length > 0) for (const each of wave.observers) each.touchGlobal?.(wave, this.touchAt(place));
    return place;
  }

  /** Before gfx1250, the aperture is chosen by the high word that the lane had before the offset was added. */
  flat(low: number, high: number, ownHigh: number, isLaneAddressed: boolean): number {
    if ((isLaneAddressed ? high : ownHigh) === SHARED_APERTURE) return this.lds(low);
    if (!isLaneAddressed && ownHigh === PRIVATE_APERTURE) return this.scratch(low);
    if (!isLaneAddressed || (high ^ LANE_APERTURE) >>> LANE_APERTURE_BITS !== 0) return this.global(low, high);
    return this.scratchOf((high >> LANE_SHIFT) & 31, (low >>> 0) + (high & (2 ** LANE_SHIFT - 1)) * 2 ** 32);
  }

  lds(address: number, bound = 2 ** 32): number {
    const { wave } = this;
    const offset = address >>> 0;
    if (!this.fits(offset, wave.plan.ldsBytes)) {
      const fix = "keep the address within the work-group's LDS, or ask for more";
      return this.stray(address, 0, outside(address | 0, wave.plan.ldsBytes, 'LDS'), fix);
    }
    if (offset + this.size > bound) {
      return this.stray(address, 0, `which is past the limit of ${bound} in M0`, 'set M0 to -1 first');
    }
    if (this.isMisaligned(offset)) return this.misaligned(address, 0);
    const place = (wave.get(Field.Lds) >>> 0) + offset;
    for (const each of wave.observers) each.touchLds?.(wave, this.touchAt(place));
    return place;
  }

  scratch(address: number): number {
    const { wave } = this;
    const at = wave.get(Field.FlatScratchAt);
    if (
      wave.get(at) !== wave.get(Field.FlatScratchWanted) ||
      wave.get(at + 4) !== wave.get(Field.FlatScratchWanted + 4)
    ) {
      const fix = 'enable the private segment, and set FLAT_SCRATCH if the GPU does not';
      return this.stray(address, 0, "but FLAT_SCRATCH does not lead to the wave's scratch", fix);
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

  /** Places each word by itself, so that those of a stray access that are in bounds still move. */
  eachWord(placeAt: (skip: number) => number): number[] {
    const { size } = this;
    this.size = 4;
    const places = Array.from({ length: size / 4 }, (_, i) => {
      this.skip = 4 * i;
      return placeAt(4 * i);
    });
    [this.size, this.skip, this.strayed] = [size, 0, false];
    return places;
  }

  private touchAt(place: number): Touch {
    const { touch } = this.wave;
    touch.begin(this, this.size, this.skip);
    touch.add(this.lane ?? SCALAR_LANE, place);
    return touch;
  }

  private scratchOf(lane: number, offset: number): number {
    const { wave } = this;
    if (!this.fits(offset, wave.plan.scratchBytes)) {
      const fix = "keep the address within the work-item's scratch, or give the stack more room";
      return this.stray(offset, 0, outside(offset, wave.plan.scratchBytes, 'scratch'), fix);
    }
    if (this.isMisaligned(offset)) return this.misaligned(offset, 0);
    if (this.direction !== 'load')
      wave.set(Field.ScratchUsed, Math.max(wave.get(Field.ScratchUsed), offset + this.size));
    return (wave.get(Field.Scratch) >>> 0) + lane * wave.get(Field.ScratchStride) + offset;
  }

  /** Compilers widen a load within its alignment, or to the end of a word. On a GPU neither reaches another page. */
  private fits(offset: number, size: number): boolean {
    if (offset < 0 || offset >= size) return false;
    if (offset + this.size <= size) return true;
    if (this.direction !== 'load') return false;
    return offset + this.size <= alignUp(size, 4) || offset % 2 ** (32 - Math.clz32(this.size - 1)) === 0;
  }

  private isMisaligned(offset: number): boolean {
    return this.direction === 'atomic' && offset % this.size !== 0;
  }

  private misaligned(low: number, high: number): number {
    const cause = `which is not a multiple of ${this.size}`;
    return this.stray(low, high, cause, "align an atomic's address to its size", 'misaligned-access');
  }

  private hostcall(low: number, high: number): number {
    const cause =
      'which is in the hostcall buffer: the kernel prints or fails an assertion, and the emulator has no host';
    const fix = 'look for an assertion that fails, and take out any printing';
    return this.stray(low, high, cause, fix, 'unsupported-instruction');
  }

  private stray(low: number, high: number, cause: string, fix: string, rule: FaultRule = 'out-of-bounds'): number {
    const { wave, lane, direction, size } = this;
    const memoryAddress = formatAddress(low, high);
    const message = `${subjectOf(lane)} ${VERBS[direction]} ${bytes(size)} at ${memoryAddress}, ${cause}`;
    wave.stray(wave, new Fault({ rule, message, fix, lane, memoryAddress }));
    this.strayed = true;
    return direction === 'load' ? Fixed.Poison : nowhere(wave, direction);
  }
}

function outside(offset: number, size: number, what: string): string {
  return `which is ${offset < 0 ? `${bytes(-offset)} before the start` : `at offset ${offset}`} of ${what} (${bytes(size)})`;
}

/** Where a lane's part of a buffer is, or undefined if the descriptor's range leaves it out. */
export class BufferLocator {
  readonly descriptor: BufferDescriptor;
  private readonly check: RangeCheck;
  private readonly locator: Locator;

  /** `lanes` is the address of the lanes' registers. */
  constructor(
    private readonly wave: Wave,
    private readonly access: Pick<Access, 'isa' | 'lanes'> & Use,
    private readonly lanes: number,
    typing?: ConstructorParameters<typeof BufferDescriptor>[2],
  ) {
    const words = [0, 4, 8, 12].map((at) => wave.get(Field.Descriptor + at));
    this.descriptor = new BufferDescriptor(words, access.isa, typing);
    this.check = access.lanes === 'address' ? RangeCheck.None : this.descriptor.rangeCheck(access.lanes !== 'offset');
    this.locator = new Locator(wave, access, 0);
  }

  /** The host address of `size` bytes that start `skip` bytes into the lane's access. */
  place(lane: number, skip: number, size: number): number | undefined {
    const { wave, access, descriptor, locator } = this;
    const register = (index: number) =>
      wave.heap.words[(this.lanes >>> 2) + index * access.isa.wavefrontSize + lane] >>> 0;
    const hasIndex = access.lanes === 'index' || access.lanes === 'index-and-offset';
    const index = (hasIndex ? register(0) : 0) + (descriptor.addsLane ? lane : 0);
    const own = access.lanes === 'offset' ? register(0) : access.lanes === 'index-and-offset' ? register(1) : 0;
    const sum = own + wave.get(Field.Base);
    const offset = (access.isa.has('gfx1250') ? sum : sum >>> 0) + skip;
    const scalarOffset = wave.get(Field.Base + 4) >>> 0;
    if (!descriptor.holds(this.check, index, offset + size, scalarOffset)) return undefined;
    const address = access.lanes === 'address' ? register(0) + (register(1) | 0) * 2 ** 32 : 0;
    locator.lane = lane;
    locator.size = size;
    locator.skip = skip;
    return locator.buffer(descriptor.base + address + descriptor.offsetOf(index, offset, scalarOffset));
  }
}

/** Out of a buffer's range, loads and atomics give zero and writes are dropped. */
export const nowhere = (wave: Wave, direction: Direction): number =>
  direction === 'store' ? wave.state + Field.Sink : Fixed.Zeros;
