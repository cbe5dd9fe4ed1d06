/** Occupancy against registers: a staircase, with the kernel on it and the way to the next step up. */

import { counted } from '../../../inspect/report/table.js';
import type { OccupancyCurve } from '../../protocol/report.js';
import { html, svg } from '../dom.js';

const [WIDTH, HEIGHT] = [328, 156];
const [LEFT, RIGHT, TOP, BOTTOM] = [22, WIDTH - 12, 10, HEIGHT - 20];

/** A kernel that claims more registers than there are stands on the last step. */
function stepIndex({ steps, used }: OccupancyCurve): number {
  const index = steps.findIndex(({ upTo }) => used <= upTo);
  return index < 0 ? steps.length - 1 : index;
}

/** Sentences that say what fewer registers would gain, and how many more there is room for. */
export function advice(curve: OccupancyCurve): string[] {
  const { registers, used, steps, ceiling, ceilingCause } = curve;
  const noun = registers.slice(0, -1);
  const index = stepIndex(curve);
  const waves = Math.min(steps[index].waves, ceiling);
  const above = steps[index - 1];
  const room = (steps.findLast((step) => step.waves >= waves)?.upTo ?? used) - used;
  const below = steps.find((step) => step.waves < waves);

  let gain = `Fewer ${registers} would not help: ${ceilingCause} allows ${counted(ceiling, 'wave')}.`;
  if (waves === steps[0].waves) gain = 'This is the most that the GPU holds.';
  else if (waves < ceiling) {
    gain = `Free ${counted(used - above.upTo, noun)} to reach ${counted(Math.min(above.waves, ceiling), 'wave')}.`;
  }
  if (!below) return [gain];
  const fall = `falls to ${counted(below.waves, 'wave')}`;
  return [gain, room > 0 ? `Room for ${counted(room, `more ${noun}`)} before it ${fall}.` : `One more and it ${fall}.`];
}

/** Multiples of a power of two, at most `most` of them after zero. */
function ticks(end: number, most: number): number[] {
  const step = 2 ** Math.max(0, Math.ceil(Math.log2(end / most)));
  return Array.from({ length: Math.floor(end / step) + 1 }, (_, i) => i * step);
}

export function occupancyChart(curve: OccupancyCurve): HTMLElement {
  const { registers, used, steps, ceiling, ceilingCause } = curve;
  const index = stepIndex(curve);
  // The far steps are long and alike, and would squeeze those near the kernel.
  const end = Math.min(steps[steps.length - 1].upTo, Math.max(2 * steps[index].upTo, 128));
  const most = steps[0].waves;
  const x = (value: number) => LEFT + (Math.min(value, end) / end) * (RIGHT - LEFT);
  const y = (waves: number) => BOTTOM - (waves / most) * (BOTTOM - TOP);
  const level = (waves: number, name: string) => svg('path', { class: name, d: `M${LEFT} ${y(waves)}H${RIGHT}` });
  const label = (atX: number, atY: number, anchor: string, text: string, name = 'tick') =>
    svg('text', { class: name, x: atX, y: atY, 'text-anchor': anchor }, text);

  const treads = steps.flatMap(({ upTo, waves }, i) => {
    const from = i === 0 ? 0 : steps[i - 1].upTo;
    if (from >= end) return [];
    const [left, top] = [x(from), y(waves)];
    const box = { x: left, y: top, width: Math.max(x(upTo) - left - 1, 1), height: BOTTOM - top, rx: 1.5 };
    const title = svg('title', {}, `${from + 1} to ${upTo} ${registers}: ${counted(waves, 'wave')}`);
    return svg('rect', { class: i === index ? 'step current' : 'step', ...box }, title);
  });

  const waves = Math.min(steps[index].waves, ceiling);
  const above = waves < ceiling ? steps[index - 1] : undefined;
  const goal = above && { cx: x(above.upTo), cy: y(Math.min(above.waves, ceiling)) };
  const isFarRight = x(used) > RIGHT - 70;
  const sentences = advice(curve);
  const chart = svg(
    'svg',
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img', 'aria-label': `Waves per SIMD against ${registers}` },
    ...ticks(most, 5).flatMap((tick) => [level(tick, 'grid'), label(LEFT - 6, y(tick) + 3, 'end', `${tick}`)]),
    ...ticks(end, 8).map((tick) => label(x(tick), HEIGHT - 6, 'middle', `${tick}`)),
    ...treads,
    ceiling < most && level(ceiling, 'ceiling'),
    ceiling < most && label(RIGHT, y(ceiling) + (isFarRight ? 11 : -4), 'end', `${ceilingCause} limit`, 'note'),
    goal && svg('path', { class: 'way', d: `M${x(used)} ${y(waves)}V${goal.cy}H${goal.cx}` }),
    goal && svg('circle', { class: 'goal', ...goal, r: 3 }),
    svg('circle', { class: 'kernel', cx: x(used), cy: y(waves), r: 4.5 }),
    label(
      x(used) + (isFarRight ? -8 : 8),
      waves === most ? y(waves) + 16 : y(waves) - 6,
      isFarRight ? 'end' : 'start',
      counted(used, registers.slice(0, -1)),
      'here',
    ),
  );
  const caption = html('figcaption', {}, html('b', {}, sentences[0]), ' ', sentences[1]);
  return html('figure', { class: 'chart' }, chart, caption);
}
