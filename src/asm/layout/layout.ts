import { Sink } from '../../core/bytes/sink.js';
import { readable } from '../../core/text/text.js';
import { type Distance, Evaluator } from '../../expr/evaluate.js';
import { SymbolKind } from '../../expr/symbol.js';
import type { Assembler } from '../assembler.js';
import { StatementError } from '../parse/reporter.js';
import type { Section } from './section.js';

/** Sizes that depend on one another in a circle never settle. Real sources take a handful of passes. */
const MAX_PASSES = 1000;

/** Gives every fragment its address. */
export class Layout {
  constructor(private readonly assembler: Assembler) {}

  private readonly distance: Distance = (to, from) => {
    if (to.kind !== SymbolKind.Label || from.kind !== SymbolKind.Label || to.section !== from.section) return undefined;
    const section = this.assembler.object.sections[to.section];
    return section.addressOf(to) - section.addressOf(from);
  };

  /** For the addresses as they are now. */
  evaluator(): Evaluator {
    return new Evaluator(this.distance, this.assembler.limits.expressionDepth);
  }

  settle(): void {
    const { sections } = this.assembler.object;
    const tails = sections.flatMap(({ fragments }) => fragments.flatMap(({ tail }) => tail ?? []));
    for (let pass = 0; ; pass++) {
      let changed = false;
      for (const section of sections) changed = this.measure(section) || changed;
      if (!changed) {
        // Growth is for good, so it is decided only on addresses that agree with one another.
        const evaluator = this.evaluator();
        for (const tail of tails) changed = tail.relax?.(evaluator) || changed;
      }
      if (!changed) break;
      if (pass === MAX_PASSES) {
        const location = tails.findLast((tail) => tail.location)?.location;
        throw new StatementError('the layout does not settle: a size depends on itself', location, true);
      }
    }
    this.checkSize();
  }

  /** The section's bytes, with its tails written out. */
  contents(section: Section, evaluator: Evaluator): Uint8Array {
    const { data, fragments } = section;
    if (section.size === data.length && fragments.length === 1) return data.view();
    const out = new Sink(section.size);
    for (const [index, { start, tail, tailSize }] of fragments.entries()) {
      out.copy(data.bytes, start, fragments[index + 1]?.start ?? data.length);
      const end = out.length + tailSize;
      if (tail) this.assembler.reporter.attempt(() => tail.write(out, tailSize, evaluator));
      out.length = end;
    }
    return out.view();
  }

  private measure({ fragments }: Section): boolean {
    const evaluator = this.evaluator();
    let changed = false;
    for (let i = 1; i < fragments.length; i++) {
      const before = fragments[i - 1];
      const size = before.tail?.measure(fragments[i].start + before.shift, evaluator) ?? 0;
      changed ||= size !== before.tailSize;
      before.tailSize = size;
      fragments[i].shift = before.shift + size;
    }
    return changed;
  }

  private checkSize(): void {
    const { object, input, limits } = this.assembler;
    let total = 0;
    for (const { name, size, alignment, fragments } of object.sections) {
      total += size + alignment;
      if (total <= limits.sectionSize) continue;
      const largest = fragments.reduce((a, b) => (b.tailSize > a.tailSize ? b : a));
      const cause = `with ${readable(name)} the sections hold more than ${limits.sectionSize} bytes`;
      input.refuse(cause, 'section-size', largest.tail?.location);
    }
  }
}
