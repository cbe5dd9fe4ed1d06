/** A buffer as a picture: a heat map of a matrix, or a plot of a vector. */

import { type NdArray, numberCount, numberReader, numberShape } from '../../../array/array.js';
import { clamp } from '../../../core/numbers.js';
import type { Summary } from '../../protocol/run.js';
import { html, svg } from '../dom.js';

/** From the least number to the greatest. Each is lighter than the last, so the order shows without colour too. */
const SCALE = [
  [24, 20, 70],
  [104, 36, 128],
  [196, 62, 98],
  [246, 138, 60],
  [252, 238, 164],
];
const NAN_COLOUR = [0, 214, 190];
/** A larger matrix is sampled. */
const MAX_PIXELS = 512;
/** A matrix that is longer than this for its width is stretched. */
const MAX_RATIO = 4;

export interface Picture {
  readonly element: HTMLElement | SVGElement;
  readonly legend: HTMLElement | undefined;
  /** The number at a point, whose coordinates go from 0 to 1. */
  positionAt(x: number, y: number): number;
}

/** Undefined for a vector. Further dimensions are stacked as rows. */
export const columnsOf = (array: NdArray): number | undefined =>
  numberShape(array).length > 1 ? numberShape(array).at(-1) : undefined;

const indexAt = (fraction: number, count: number): number => clamp(Math.floor(fraction * count), 0, count - 1);

/** From 0 to 1. The halves keep the range of doubles from overflowing. */
function scaleOf({ min = 0, max = 0 }: Summary): (value: number) => number {
  const [low, high] = [Number(min) / 2, Number(max) / 2];
  return (value) => (value / 2 === low && low === high ? 0.5 : clamp((value / 2 - low) / (high - low), 0, 1));
}

function colourOf(fraction: number): number[] {
  if (Number.isNaN(fraction)) return NAN_COLOUR;
  const step = indexAt(fraction, SCALE.length - 1);
  const rest = fraction * (SCALE.length - 1) - step;
  return SCALE[step].map((from, channel) => from + rest * (SCALE[step + 1][channel] - from));
}

function heatMap(array: NdArray, summary: Summary, columns: number): Picture {
  const [rows, read, scale] = [numberCount(array) / columns, numberReader(array), scaleOf(summary)];
  const [width, height] = [Math.min(columns, MAX_PIXELS), Math.min(rows, MAX_PIXELS)];
  const positionAt = (x: number, y: number) => indexAt(y, rows) * columns + indexAt(x, columns);
  const image = new ImageData(width, height);
  image.data.fill(255);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const value = Number(read(positionAt((x + 0.5) / width, (y + 0.5) / height)));
      image.data.set(colourOf(scale(value)), 4 * (y * width + x));
    }
  }
  const element = html('canvas', { width, height, role: 'img', 'aria-label': 'Heat map' });
  element.getContext('2d')?.putImageData(image, 0, 0);
  element.style.setProperty('--ratio', `${clamp(columns / rows, 1 / MAX_RATIO, MAX_RATIO)}`);
  const legend = html('span', { class: 'scale' });
  legend.style.background = `linear-gradient(to right, ${SCALE.map((colour) => `rgb(${colour})`)})`;
  return { element, legend, positionAt };
}

/** Each part of the vector is a step from its least number to its greatest. One with no finite number is a gap. */
function plot(array: NdArray, summary: Summary): Picture {
  const { lows, highs } = summary;
  const scale = scaleOf(summary);
  const heightOf = (value: number) => (97 - 94 * scale(value)).toFixed(2);
  const steps = Array.from(lows, (low, part) => {
    if (!Number.isFinite(low)) return '';
    return `${Number.isFinite(lows[part - 1]) ? 'L' : 'M'}${part} ${heightOf(low)}V${heightOf(highs[part])}h1`;
  });
  const element = svg(
    'svg',
    { viewBox: `0 0 ${lows.length} 100`, preserveAspectRatio: 'none', role: 'img', 'aria-label': 'Plot' },
    svg('path', { d: steps.join('') }),
  );
  return { element, legend: undefined, positionAt: (x) => indexAt(x, numberCount(array)) };
}

/** The array is not empty. */
export function pictureOf(array: NdArray, summary: Summary): Picture {
  const columns = columnsOf(array);
  return columns ? heatMap(array, summary, columns) : plot(array, summary);
}
