/** A load at a constant offset from the pointer to the arguments, which starts past their end. */

import { plural } from '../../core/text/text.js';
import { solveForward } from '../../graph/data-flow.js';
import { Flag, findAccess, makeAccess, overlaps, type PackedAccess, rangeOf } from '../../isa/summary/access.js';
import type { Summary } from '../../isa/summary/summary.js';
import type { Report } from '../findings.js';
import { headerSpot } from '../kernels.js';
import type { Program } from '../program.js';

/** In bytes, if the instruction is a scalar load from `pointer` and no register is added to that. */
function constantOffset(summary: Summary, pointer: PackedAccess): number | undefined {
  const { kind, accesses } = summary;
  if (kind.unit !== 'smem' || !findAccess(accesses, Flag.Write)) return undefined;
  if (!accesses.every((access) => !(access & Flag.Read) || rangeOf(access) === rangeOf(pointer))) return undefined;
  const { uses, modifiers } = summary.instruction;
  if (uses.length === 0) return undefined;
  return (uses[1]?.kind === 'constant' ? uses[1].value : 0) + (modifiers.offset ?? 0);
}

export function loadPastArguments(program: Program, report: Report): void {
  for (const [kernel, { graph, blocks }] of program.kernels) {
    const { header, metadata, name, settings } = kernel;
    const preload = header.preloads.find((each) => each.name === 'kernarg_ptr');
    // A header may leave the size at zero, whatever the arguments.
    const size = Math.max(header.kernargBytes, metadata?.kernargBytes ?? 0);
    if (!preload || (size === 0 && !metadata) || kernel.isCompiled) continue;
    const pointer = makeAccess(preload.first, preload.count);
    /** Says whether the pointer is still in its registers after a block. */
    function run(node: number, isIntact: boolean, found?: (index: number, offset: number) => void): boolean {
      for (let index = blocks[node].start; isIntact && index < blocks[node].end; index++) {
        const summary = program.instructions[index];
        const offset = found && constantOffset(summary, pointer);
        if (offset !== undefined && offset >= size) found?.(index, offset);
        if (summary.kind.flow === 'call') return false;
        if (summary.accesses.some((access) => access & Flag.Write && overlaps(access, pointer))) return false;
      }
      return isIntact;
    }
    const states = solveForward<boolean>(graph, { initial: true, transfer: run, join: (a, b) => a && b });
    for (const node of graph.reversePostorder) {
      run(node, states[node], (index, offset) =>
        report(
          {
            severity: 'error',
            message: `this loads from offset ${offset} of the arguments, but ${name} has only ${plural(size, 'byte')} of them`,
            fix: `correct the offset, or declare the argument and raise ${settings.kernarg}`,
            causeKey: `arguments of ${name}`,
          },
          program.spot(index),
          { ...headerSpot(kernel), message: "the kernel's header is here" },
        ),
      );
    }
  }
}
