/**
 * Where a wave keeps the elements of a matrix. A lane's elements are packed into its registers from the lowest bit on,
 * and are numbered in that order. All sizes are powers of two, so each bit of a lane's number, and each bit of an
 * element's number in its lane, stands for a fixed step through the matrix.
 */
import type { InstructionSet } from '../../isa/instruction-set.js';
import type { Shape } from './shape.js';

/** `k` runs along a row of A and down a column of B. It counts only what is stored, which is half of a sparse row. */
export type Axis = 'block' | 'row' | 'column' | 'k';

export type Step = Readonly<Partial<Record<Axis, number>>>;

/** Each list starts at the lowest bit. The lanes past those that `lanes` can number are unused. */
export interface Layout {
  readonly lanes: readonly Step[];
  readonly elements: readonly Step[];
}

/** The axis that a factor does not share with the other: `row` for A, and `column` for B. */
export type Side = 'row' | 'column';

export interface Layouts {
  /** `bits` is the width of an element. */
  factor(side: Side, bits: number): Layout;
  /** The layout of the indices of a sparse A, where it differs from that of A. */
  readonly indices?: Layout;
  /** Where there are scales. `k` counts them. */
  scales?(side: Side, count: number): Layout;
  /** The layout of C and D. */
  readonly sums: Layout;
}

/** The steps from `first` on, each twice the one before, that are less than `end`. */
const steps = (axis: Axis, first: number, end: number): Step[] =>
  first < end ? [{ [axis]: first }, ...steps(axis, 2 * first, end)] : [];

/** `groups` sets of lanes, each like `across`, take turns to hold `run` consecutive elements along K. */
function inRuns(across: readonly Step[], groups: number, depth: number, run = depth): Layout {
  const length = Math.min(run, depth / groups);
  return {
    lanes: [...across, ...steps('k', length, length * groups)],
    elements: [...steps('k', 1, length), ...steps('k', length * groups, depth)],
  };
}

/** The elements that fill four registers, or six where four would split one. */
const longRun = (bits: number): number => (bits === 6 ? 32 : 128 / bits);

const depthOf = (side: Side, shape: Shape): number => (side === 'row' ? shape.terms : shape.depth);

function mfmaSums({ blocks, rows, columns, resultType }: Shape): Layout {
  const [across, eachBlock] = [steps('column', 1, columns), steps('block', 1, blocks)];
  // A lane holds four consecutive rows, or one of doubles. What comes after them fills the lanes before more registers.
  const height = resultType === 'f64' ? 1 : 4;
  const lower = steps('row', height, rows);
  const rest = [...across, ...(resultType === 'f64' ? [...eachBlock, ...lower] : [...lower, ...eachBlock])];
  return { lanes: rest.slice(0, 6), elements: [...steps('row', 1, height), ...rest.slice(6)] };
}

/** CDNA up to gfx950. Its matrices are square. */
function mfma(shape: Shape): Layouts {
  const { blocks, rows } = shape;
  const across = (side: Side) => [...steps(side, 1, rows), ...steps('block', 1, blocks)];
  const groups = 64 / (rows * blocks);
  return {
    factor: (side, bits) => inRuns(across(side), groups, depthOf(side, shape), longRun(bits)),
    scales: (side, count) => inRuns(across(side), groups, count),
    sums: mfmaSums(shape),
  };
}

/** Each 16 lanes have their own copy of A and of B, which counts as a block, and compute some of the rows from it. */
function rdna3({ depth }: Shape, wavefrontSize: number): Layouts {
  const copies = steps('block', 1, wavefrontSize / 16);
  return {
    factor: (side) => inRuns([...steps(side, 1, 16), ...copies], 1, depth),
    sums: {
      lanes: [...steps('column', 1, 16), ...copies.map(({ block }) => ({ block, row: block }))],
      elements: steps('row', wavefrontSize / 16, 16),
    },
  };
}

/** In wave32. Each run of a sparse A meets twice as many elements of B. */
function inHalves(side: Side, shape: Shape, run: number): Layout {
  const depth = depthOf(side, shape);
  return inRuns(steps(side, 1, 16), 2, depth, (run * depth) / shape.terms);
}

const SUMS_IN_HALVES: Layout = { lanes: [...steps('column', 1, 16), { row: 8 }], elements: steps('row', 1, 8) };

function rdna4(shape: Shape, wavefrontSize: number): Layouts {
  // What wave32 has in the second half of its registers, wave64 has in its upper lanes. One register is not divided.
  function widen({ lanes, elements }: Layout, bits: number): Layout {
    const kept = wavefrontSize === 64 && bits << elements.length > 32 ? elements.length - 1 : elements.length;
    return { lanes: [...lanes, ...elements.slice(kept)], elements: elements.slice(0, kept) };
  }
  return { factor: (side, bits) => widen(inHalves(side, shape, 64 / bits), bits), sums: widen(SUMS_IN_HALVES, 32) };
}

/**
 * For sparse bytes, the manual has each index in the lane of its element. AMD's own emulator, which was checked
 * against the hardware in this, lays them out as the manual does for halves, and so does this.
 */
function gfx1250(shape: Shape): Layouts {
  const lowerRows = (side: Side) => (side === 'row' ? steps('row', 16, shape.rows) : []);
  const extend = ({ lanes, elements }: Layout, side: Side) => ({ lanes, elements: [...elements, ...lowerRows(side)] });
  return {
    factor: (side, bits) => extend(inHalves(side, shape, longRun(bits)), side),
    indices: inRuns(steps('row', 1, 16), 2, shape.terms),
    scales: (side, count) => inRuns([...steps(side, 1, 16), ...lowerRows(side)], 1, count),
    sums: extend(SUMS_IN_HALVES, 'row'),
  };
}

export function layoutsOf(shape: Shape, isa: InstructionSet): Layouts {
  if (isa.has('cdna1')) return mfma(shape);
  if (isa.has('gfx1250')) return gfx1250(shape);
  return (isa.has('replicated-wmma') ? rdna3 : rdna4)(shape, isa.wavefrontSize);
}

/** How many places a layout has along an axis. */
export const extentOf = ({ lanes, elements }: Layout, axis: Axis): number =>
  [...lanes, ...elements].reduce((extent, step) => extent + (step[axis] ?? 0), 1);
