import type { Builder } from './builder.js';
import type { Node } from './node.js';

/** The high 64 bits of the product of two unsigned integers of 64 bits. No partial sum can overflow. */
export function mulHighLong(b: Builder, x: Node, y: Node): Node {
  const [[x0, x1], [y0, y1]] = [b.words(x), b.words(y)];
  const first = b.add(b.mulWide(x1, y0), b.extend(b.mulHigh(x0, y0)));
  const second = b.add(b.mulWide(x0, y1), b.extend(b.extract(first, 0)));
  return b.add(b.add(b.mulWide(x1, y1), b.extend(b.high(first))), b.extend(b.high(second)));
}
