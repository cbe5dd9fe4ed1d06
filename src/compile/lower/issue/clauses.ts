/** Puts `s_clause` before each run of loads, so that no other wave's accesses come between them. */
import { constant, instruction } from '../../../isa/instruction.js';
import { type Line, lineOf } from '../substitute.js';
import { ClauseType, type IssueModel } from './traits.js';

/** The manuals allow 63, but LLVM 22 keeps to this on gfx11 and gfx12. */
const LONGEST = 32;

/** Waits and guards must be in place, since none may stand in a clause. */
export function withClauses(lines: readonly Line[], { traitsOf }: IssueModel): Line[] {
  const result: Line[] = [];
  let open = ClauseType.None;
  let length = 0;
  for (let i = 0; i <= lines.length; i++) {
    const line = i < lines.length ? lines[i] : undefined;
    const type = line?.summary && !line.isVerbatim ? traitsOf(line.summary.kind).clause : ClauseType.None;
    if (type !== open || length === LONGEST) {
      if (length > 1)
        result.splice(
          -length,
          0,
          lineOf(instruction('s_clause', [], [constant(length - 1)]), lines[i - length].origin),
        );
      open = type;
      length = 0;
    }
    if (type !== ClauseType.None) length++;
    if (line) result.push(line);
  }
  return result;
}
