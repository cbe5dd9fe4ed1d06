/** Inline assembly may have labels and branches of its own, which must stand at the ends of blocks as others do. */
import type { Line } from './substitute.js';

/** `labels` gives the label that a line without an instruction stands for, or that a branch goes to. */
export function cutAtLabels(blocks: Line[][], labels: ReadonlyMap<Line, object>): Line[][] {
  if (labels.size === 0) return blocks;
  const pieces: Line[][] = [];
  const starts = new Map<object | number, number>();
  for (const [index, lines] of blocks.entries()) {
    starts.set(index, pieces.push([]) - 1);
    for (const line of lines) {
      const label = labels.get(line);
      if (!label || line.instruction) pieces[pieces.length - 1].push(line);
      if (label) pieces.push([]);
      if (label && !line.instruction) starts.set(label, pieces.length - 1);
    }
  }
  return pieces.map((lines) =>
    lines.map((line) => {
      const to = labels.get(line) ?? line.target;
      return to === undefined ? line : { ...line, target: starts.get(to) };
    }),
  );
}
