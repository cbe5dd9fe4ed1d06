/**
 * Follows the program counter from the instruction that reads it to the literal that is added to it. Compilers add
 * two halves, or one 64-bit literal, with other instructions in between. Tensile first puts the distance in a register.
 */

import type { InstructionSet } from '../../isa/instruction-set.js';
import { Flag, findAccess, firstOf, makeAccess, overlaps, sizeOf } from '../../isa/summary/access.js';
import { summarize } from '../../isa/summary/summary.js';
import { AddressEvaluator, type Sized, type Term, takesCarry } from '../../program/addresses.js';
import type { SourceSection } from './section.js';

/** How many instructions a sequence may be spread over. */
const WINDOW = 48;

export interface PcUse {
  /** The instruction that reads the program counter, and the offset that it gets. */
  readonly at: number;
  readonly anchor: number;
  readonly distance: Term & { readonly field: number };
  /** What is added to the upper half, with the carry. */
  high?: Term;
  /** More is added to the result, as for a table of jumps. */
  isIndexed?: boolean;
}

export interface PcTrace {
  readonly uses: readonly PcUse[];
  /** Whether `uses` account for all that is done with the value. */
  readonly isComplete: boolean;
}

interface Step extends Sized {
  readonly isa: InstructionSet;
}

function stepAt(section: SourceSection, at: number): Step | undefined {
  const line = section.instructionAt(at);
  const decoder = line && section.code?.decode(at, line);
  if (!line || !decoder?.form) return undefined;
  return { ...summarize(decoder.instruction(), decoder.machine), size: line.size, isa: decoder.machine };
}

/** Whether an operand has one of these flags for the register with this code. */
const touches = ({ accesses }: Step, flags: Flag, code: number): boolean =>
  accesses.some((access) => access & flags && !(access & Flag.Implicit) && overlaps(access, makeAccess(code, 1)));

const reads = (step: Step, code: number): boolean => touches(step, Flag.Read | Flag.Kept, code);
const writes = (step: Step, code: number): boolean => touches(step, Flag.Write, code);

/** Zero if no operand is written. */
function resultOf({ accesses }: Step): number {
  const result = findAccess(accesses, Flag.Write);
  return result & Flag.Implicit ? 0 : result;
}

const hasField = (term: Term | undefined): term is PcUse['distance'] => term?.field !== undefined;

/** Of the instruction at `at`, which reads the program counter. */
export function tracePc(section: SourceSection, at: number): PcTrace {
  const start = stepAt(section, at) as Step;
  const anchor = at + start.size;
  // It is not told of the program counter, so it knows only the numbers that are added to it.
  const evaluator = new AddressEvaluator(start.isa);
  if (start.kind.flow === 'jump') {
    const distance = evaluator.source(start, at, 0);
    return { uses: hasField(distance) ? [{ at, anchor, distance }] : [], isComplete: hasField(distance) };
  }
  if (!resultOf(start)) return { uses: [], isComplete: false };

  const low = firstOf(resultOf(start));
  const uses: PcUse[] = [];
  let holdsPc = true;
  /** The register that has the low half of the last use's address. */
  let sum: number | undefined;
  let awaitsHigh = false;
  /** A prefetch is only a hint, so it does no harm if code moves under it. */
  let isForPrefetch = false;
  for (let next = anchor, left = WINDOW; left > 0 && (holdsPc || awaitsHigh || sum !== undefined); left--) {
    const step = stepAt(section, next);
    if (!step) break;
    const use = uses[uses.length - 1];
    const { tags, flow, definition } = step.kind;
    const isArithmetic = tags.has('add') || tags.has('subtract');
    const carries = takesCarry(step.kind);
    if (definition.sources.some(({ type }) => type === 'prefetch')) {
      isForPrefetch ||= holdsPc && reads(step, low);
    } else if (holdsPc && reads(step, low)) {
      const distance = carries ? undefined : evaluator.addedTo(step, next, low);
      if (!hasField(distance)) return { uses, isComplete: false };
      uses.push({ at, anchor, distance });
      const result = resultOf(step);
      sum = result ? firstOf(result) : undefined;
      awaitsHigh = sizeOf(result) === 1;
    } else if (awaitsHigh && isArithmetic && carries && reads(step, low + 1)) {
      use.high = evaluator.addedTo(step, next, low + 1);
      if (!use.high) return { uses, isComplete: false };
      awaitsHigh = false;
    } else if (sum !== undefined && (writes(step, sum) || (isArithmetic && reads(step, sum)))) {
      use.isIndexed = isArithmetic && reads(step, sum);
      sum = undefined;
    }
    holdsPc &&= !writes(step, low);
    if (flow === 'end' || flow === 'jump') break;
    evaluator.step(step, next);
    next += step.size;
  }
  return { uses, isComplete: !holdsPc || isForPrefetch };
}
