import { Fixed, MAX_LANES } from './layout.js';

export type Direction = 'load' | 'store' | 'atomic';

/** How an instruction uses memory. */
export interface Use {
  readonly direction: Direction;
  /** Whether it bypasses the caches, as loads and stores do that pass data between work-groups. */
  readonly isCoherent?: boolean;
  /** For a store of registers as they are, their offset in the wave's state and the distance between them. */
  readonly data?: { readonly offset: number; readonly stride: number };
}

/** The number that stands for a lane in a scalar access. */
export const SCALAR_LANE = MAX_LANES;

/**
 * A memory access by some lanes of one instruction, as observers see it. A thread reuses one record for every access.
 */
export class Touch implements Use {
  direction: Direction = 'load';
  isCoherent = false;
  data: Use['data'] = undefined;
  /** In bytes, for each lane. */
  size = 0;
  /** How far into a lane's data these bytes start. */
  skip = 0;
  /** How many entries of `lanes` and `places` are in use. The lanes ascend. */
  count = 0;
  readonly lanes: Uint8Array;
  /** Where each lane's bytes are in the WebAssembly memory. */
  readonly places: Uint32Array;

  constructor(memory: SharedArrayBuffer) {
    this.lanes = new Uint8Array(memory, Fixed.TouchedLanes, MAX_LANES);
    this.places = new Uint32Array(memory, Fixed.TouchedPlaces, MAX_LANES);
  }

  begin({ direction, isCoherent = false, data }: Use, size: number, skip: number): void {
    this.direction = direction;
    this.isCoherent = isCoherent;
    this.data = data;
    this.size = size;
    this.skip = skip;
    this.count = 0;
  }

  add(lane: number, place: number): void {
    this.lanes[this.count] = lane;
    this.places[this.count++] = place;
  }

  /** Undefined for a scalar access. */
  laneAt(index: number): number | undefined {
    return this.lanes[index] === SCALAR_LANE ? undefined : this.lanes[index];
  }
}
