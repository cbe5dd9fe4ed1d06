// Runs the passes that follow register allocation on assembly text. A line that ends in `; asm` is inline assembly.
import { withClauses } from '../../../src/compile/lower/issue/clauses.js';
import { Delays } from '../../../src/compile/lower/issue/delays.js';
import { reorder } from '../../../src/compile/lower/issue/reorder.js';
import { issueModelOf } from '../../../src/compile/lower/issue/traits.js';
import { lineOf } from '../../../src/compile/lower/substitute.js';
import { toolsFor } from '../../sync/harness.js';

const withoutSuffixes = (text) => text.replace(/_e(32|64)\b/g, '');

function pass(run) {
  return (gpu, ...blocks) => {
    const { isa, read, printer } = toolsFor(gpu);
    const lineFor = (text) => {
      const summary = read(text.replace('; asm', ''));
      const { op, defs, uses, modifiers, dual } = summary.instruction;
      // As from the compiler, it names no encoding and has no modifier that does nothing.
      const set = Object.fromEntries(
        Object.entries(modifiers).filter(([name, value]) => value !== 0 || /cnt|depctr/.test(name)),
      );
      return { ...lineOf({ op, defs, uses, modifiers: set, dual }), summary, isVerbatim: text.endsWith('; asm') };
    };
    const lines = run(
      blocks.map((block) => block.map(lineFor)),
      issueModelOf(isa),
    );
    return lines.flat().map(({ instruction }) => withoutSuffixes(printer.format(instruction)));
  };
}

export const reordered = pass(reorder);
export const clausesOf = pass((blocks, model) => blocks.map((lines) => withClauses(lines, model)));
export const delaysOf = pass((blocks, model) => {
  const delays = new Delays(model);
  return blocks.map((lines) => delays.insertInto(lines));
});
