/** A path that runs off the end of a kernel or a function. */

import type { LooseEnd, Routine } from '../../program/flow/routine.js';
import type { Report } from '../findings.js';
import type { Program } from '../program.js';

const DESTINATIONS: Record<LooseEnd['into'], string> = {
  nothing: 'past the end of its code',
  padding: 'into the padding after its code',
  data: 'into bytes that are no instruction',
  'other-code': 'into the next kernel',
};

/** The last instruction before the `s_nop`s that alignment adds. */
function lastWritten({ instructions, addresses }: Program, { start }: Routine, index: number): number {
  const follows = () => addresses[index - 1] < addresses[index];
  while (index > start && instructions[index].kind.tags.has('nop') && follows()) index--;
  return index;
}

/** Whether the block that leads there has a trap or a call, which need not come back. */
function mayStop({ instructions }: Program, { start }: Routine, last: number): boolean {
  for (let index = last; index >= start; index--) {
    const { flow, tags } = instructions[index].kind;
    if (flow === 'call' || tags.has('trap')) return true;
    if (flow !== 'next') break;
  }
  return false;
}

export function missingEnd(program: Program, report: Report): void {
  const { instructions, image } = program;
  const kernels = new Map([...program.kernels].map(([kernel, routine]) => [routine, kernel]));
  for (const routine of program.routines) {
    const kernel = kernels.get(routine);
    // A graphics shader may end by running on into a part that the driver appends.
    if (!kernel && (image.target.triple.os !== 'amdhsa' || routine.name === undefined)) continue;
    const ends = routine.blocks.some(({ end }) => {
      const { flow, tags } = instructions[end - 1].kind;
      return flow === 'end' && !tags.has('padding');
    });
    for (const { after, into } of routine.looseEnds) {
      const last = after < 0 ? after : lastWritten(program, routine, after);
      const stops = mayStop(program, routine, last);
      if (stops && (!kernel || kernel.isCompiled)) continue;
      // A compiler leaves a path open if it has proved that nothing takes it, and unknown bytes may be a newer opcode.
      const isCertain = kernel && !stops && into !== 'data' && !(kernel.isCompiled && (ends || last < 0));
      report(
        {
          severity: isCertain ? 'error' : 'warning',
          message: `${routine.name} runs on ${DESTINATIONS[into]}`,
          fix: `end the path with ${kernel ? "'s_endpgm'" : 'a return'}`,
        },
        last < 0 ? { at: routine.entry, symbol: routine.name } : program.spot(last),
      );
    }
  }
}
