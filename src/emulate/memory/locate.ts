import { Field } from '../state/layout.js';
import type { Wave } from '../state/wave.js';
import { type Access, piecesOf } from './access.js';
import { BufferLocator, Locator, nowhere } from './locator.js';

function placeOf(locator: Locator, wave: Wave, access: Access, laneLow: number, laneHigh: number): number {
  const sum = (laneLow >>> 0) + (wave.get(Field.Base) >>> 0) + locator.skip;
  const low = sum | 0;
  const high = (laneHigh + wave.get(Field.Base + 4) + Math.floor(sum / 2 ** 32)) | 0;
  switch (access.space) {
    case 'lds':
      return locator.lds(low, access.bound === undefined ? undefined : wave.get(access.bound) >>> 0);
    case 'scratch':
      return locator.scratch(low);
    case 'flat':
      return locator.flat(low, high, laneHigh, access.isa.has('gfx1250'));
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
  const parts = access.isPair ? 2 : 1;
  const partPieces = pieces / parts;
  const locator = new Locator(wave, access, access.size / parts);
  const active = wave.activeLanes();
  for (let first = 0; first < pieces; first += partPieces) {
    for (const lane of active) {
      const at = (lanes >>> 2) + lane;
      locator.lane = lane;
      const low = words[at] + 4 * first;
      const high = access.lanes === 'address' ? words[at + wavefrontSize] : 0;
      const place = placeOf(locator, wave, access, low, high);
      const apart =
        locator.strayed && partPieces > 1 && locator.eachWord(() => placeOf(locator, wave, access, low, high));
      for (let piece = 0; piece < partPieces; piece++) {
        words[places + (first + piece) * wavefrontSize + lane] = apart ? apart[piece] : place + 4 * piece;
      }
    }
  }
}
