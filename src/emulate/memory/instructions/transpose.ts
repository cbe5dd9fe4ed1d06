/** The loads that transpose a tile of a matrix. Each lane loads a run of elements, and the lanes then exchange them. */
import type { Definition } from '../../../isa/instruction-set.js';
import { packElements, packedElement } from '../../../semantics/float/small.js';
import { Long } from '../../../semantics/lanes/long.js';
import { uniform } from '../../../semantics/lanes/word.js';
import type { ByOp } from '../../../semantics/operation.js';
import { call, Type } from '../../../wasm/expression.js';
import { i32, i64 } from '../../../wasm/instructions.js';
import { routine } from '../../../wasm/linker.js';
import { Field } from '../../state/layout.js';
import { unsupported } from '../../state/plan.js';
import { type Translator, toI64 } from '../../translate/translation.js';
import { isFull } from '../../translate/vector-loop.js';
import { ownAddress } from './data-share.js';
import { flatAddress, move, Temporary } from './vector-access.js';

/**
 * The lanes whose numbers differ only in the bits of `rows` load the rows of one square. The squares' columns then go
 * to consecutive lanes.
 */
type Tile = readonly [width: number, rows: number];

/** The manuals have no text for these. They are what AMD's libraries and tests expect of the hardware. */
const GFX12_TILES: Readonly<Record<string, Tile>> = {
  tr16_b128: [16, 0b00111],
  tr8_b64: [8, 0b01011],
  tr6_b96: [6, 0b11011],
  tr4_b64: [4, 0b10111],
};

const TILES: ByOp<Tile | undefined> = {
  ds_read_b64_tr_b16: [16, 0b1100],
  ds_read_b64_tr_b8: [8, 0b1110],
  ds_read_b96_tr_b6: [6, 0b1111],
  ds_read_b64_tr_b4: [4, 0b1111],
  ...Object.fromEntries(
    Object.entries(GFX12_TILES).flatMap(([name, tile]) =>
      ['ds', 'global'].map((space) => [`${space}_load_${name}`, tile]),
    ),
  ),
};

const range = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

/** The lanes that load each square, in the order of its rows. */
function squaresOf([, rows]: Tile, loaders: number): number[][] {
  const lanes = range(loaders);
  return lanes.filter((first) => (first & rows) === 0).map((first) => lanes.filter((lane) => (lane & ~rows) === first));
}

/** It takes the addresses of the result and of what was loaded. If only half the lanes load, two share each column. */
const exchange = (tile: Tile, loaders: number, lanes: number) =>
  routine(`transpose ${tile} ${loaders} ${lanes}`, [Type.I32, Type.I32], Type.Void, (writer, to, from) => {
    const [width] = tile;
    const squares = squaresOf(tile, loaders);
    const side = squares[0].length;
    const share = (side * loaders) / lanes;
    const wordsIn = (lane: number) =>
      range((side * width) / 32).map((i) => uniform(i32.load(from, 4 * (i * lanes + lane))));
    for (const lane of range(lanes)) {
      const first = share * Math.floor(lane / loaders);
      const rows = squares[Math.floor((lane % loaders) / side)].slice(first, first + share);
      const column = rows.map((row) => packedElement(wordsIn(row), width, lane % side).field(0, width));
      writer.run(...packElements(column, width).map(({ scalar }, i) => i32.store(to, 4 * (i * lanes + lane), scalar)));
    }
  });

const transposing =
  (tile: Tile, isLds: boolean): Translator =>
  (translation, instruction) => {
    const { writer, loop, isa, state, wavefrontSize } = translation;
    const loaders = isa.has('cdna4') ? 64 : 32;
    const size = (squaresOf(tile, loaders)[0].length * tile[0]) / 8;
    const [loaded, result] = [translation.temporary(Temporary.Data), translation.offsetOf(instruction.defs[0])];
    const setExec = (mask: typeof state) => writer.run(i64.store(state, Field.Exec, mask));
    loop.flush();
    writer.if(i32.eqz(i64.eqz(translation.exec)), () => {
      // Only the LDS of gfx1250 ignores EXEC. Elsewhere the result is then undefined.
      if (!isLds || !isa.has('gfx1250')) {
        writer.if(i32.eqz(isFull(translation.exec, wavefrontSize)), () =>
          translation.fail(instruction, unsupported('a transposing load while some lanes are inactive')),
        );
      }
      const exec = writer.variable(i64.load(state, Field.Exec));
      setExec(toI64(new Long(-1, loaders === 64 ? -1 : 0)));
      const address = isLds ? ownAddress(translation, instruction) : flatAddress(translation, instruction, size);
      move(translation, instruction, address, { direction: 'load', size }, loaded);
      setExec(exec);
      writer.release(exec);
      writer.run(
        call(exchange(tile, loaders, wavefrontSize), translation.addressOf(result), translation.addressOf(loaded)),
      );
    });
  };

export function findTransposingLoad({ op, encoding }: Definition): Translator | undefined {
  const tile = TILES[op];
  return tile && transposing(tile, encoding !== 'GLOBAL');
}
