/**
 * Follows the program counter from the instruction that reads it to the literal that is added to it. Compilers add
 * two halves, or one 64-bit literal, with other instructions in between. Tensile first puts the distance in a register.
 */

import { RegisterSlot } from '../../codec/operands/register.js';
import { effects } from '../../isa/effects/effects.js';
import { Code } from '../../isa/registers.js';
import { Fact } from '../code/line.js';
import type { SourceSection } from './section.js';

/** How many instructions a sequence may be spread over. */
const WINDOW = 48;
const LARGEST_INLINE = 64;
const SMALLEST_INLINE = -16;

/** A value that the code works out as `sign * literal + bias`, or a constant if it has no `field`. */
export interface Term {
  readonly value: number;
  /** The literal's offset in the section. */
  readonly field?: number;
  readonly size: number;
  readonly sign: 1 | -1;
  readonly bias: number;
}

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

/** One instruction, as far as addresses go. */
interface Step {
  readonly size: number;
  readonly traits: ReadonlyMap<string, string>;
  readonly stops: boolean;
  readonly prefetches: boolean;
  readonly carries: boolean;
  readonly result: number | undefined;
  readonly sources: readonly number[];
  readonly reads: ReadonlySet<number>;
  readonly writes: ReadonlySet<number>;
  readonly literal: Term;
}

function stepAt(section: SourceSection, at: number): Step | undefined {
  const text = section.instructionAt(at);
  if (!text || !section.code) return undefined;
  const decoder = section.code.decode(at, text);
  const { form, draft } = decoder;
  if (!form) return undefined;
  const operands = form.operands.filter((operand) => operand instanceof RegisterSlot);
  const [reads, writes] = [new Set<number>(), new Set<number>()];
  for (const { code, size, mode, operand } of effects(decoder.instruction(), decoder.machine).accesses) {
    for (let each = code; operand && each < code + size; each++) {
      if (mode !== 'write') reads.add(each);
      if (mode !== 'read') writes.add(each);
    }
  }
  const { literalLo, literalHi, literalSize } = draft;
  const value = literalSize === 2 ? literalHi * 2 ** 32 + (literalLo >>> 0) : literalLo;
  return {
    size: text.size,
    traits: form.definition.traits,
    stops: text.is(Fact.Stops),
    prefetches: form.definition.sources.some(({ type }) => type === 'prefetch'),
    carries: form.definition.implicitReads.includes('scc'),
    result: operands.find(({ spec }) => spec.writes)?.code(draft.words),
    sources: operands.filter(({ spec }) => !spec.writes).map((operand) => operand.code(draft.words)),
    reads,
    writes,
    literal: { value, field: at + 4 * draft.size, size: 4 * literalSize, sign: 1, bias: 0 },
  };
}

const negated = (term: Term): Term => ({ ...term, value: -term.value, sign: term.sign > 0 ? -1 : 1, bias: -term.bias });
const hasField = (term: Term | undefined): term is PcUse['distance'] => term?.field !== undefined;

/** The scalar registers whose values come from constants since the trace began. */
class Constants {
  private readonly registers = new Map<number, Term>();

  of(step: Step, code: number): Term | undefined {
    if (code === Code.Literal || code === Code.Literal64) return step.literal;
    const index = code - Code.Zero;
    if (index < 0 || index > LARGEST_INLINE - SMALLEST_INLINE) return this.registers.get(code);
    return { value: index <= LARGEST_INLINE ? index : LARGEST_INLINE - index, size: 0, sign: 1, bias: 0 };
  }

  /** What `step` adds to `register`, if it is such an addition. */
  addedTo(step: Step, register: number): Term | undefined {
    const [first, second] = step.sources;
    if (second === undefined) return undefined;
    if (step.traits.has('add') && step.sources.includes(register))
      return this.of(step, first === register ? second : first);
    const term = step.traits.has('subtract') && first === register ? this.of(step, second) : undefined;
    return term && negated(term);
  }

  run(step: Step): void {
    const term = this.resultOf(step);
    for (const code of step.writes) this.registers.delete(code);
    if (term && step.result !== undefined) this.registers.set(step.result, term);
  }

  private resultOf(step: Step): Term | undefined {
    const { traits, sources, carries } = step;
    const [first, second] = sources.map((code) => this.of(step, code));
    if (!first || carries) return undefined;
    if (traits.has('move')) return first;
    if (traits.has('magnitude')) return first.value < 0 ? negated(first) : first;
    if (!traits.has('add') || !second || (hasField(first) && hasField(second))) return undefined;
    const [term, { value }] = hasField(second) ? [second, first] : [first, second];
    return { ...term, value: term.value + value, bias: term.bias + value };
  }
}

/** Of the instruction at `at`, which reads the program counter. */
export function tracePc(section: SourceSection, at: number): PcTrace {
  const start = stepAt(section, at) as Step;
  const anchor = at + start.size;
  const constants = new Constants();
  const low = start.result;
  if (low === undefined) {
    // It adds to the program counter itself.
    const distance = constants.of(start, start.sources[0]);
    return { uses: hasField(distance) ? [{ at, anchor, distance }] : [], isComplete: hasField(distance) };
  }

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
    const isArithmetic = step.traits.has('add') || step.traits.has('subtract');
    if (step.prefetches) {
      isForPrefetch ||= holdsPc && step.reads.has(low);
    } else if (holdsPc && step.reads.has(low)) {
      const distance = step.carries ? undefined : constants.addedTo(step, low);
      if (!hasField(distance)) return { uses, isComplete: false };
      uses.push({ at, anchor, distance });
      sum = step.result;
      awaitsHigh = step.writes.size === 1;
    } else if (awaitsHigh && isArithmetic && step.carries && step.reads.has(low + 1)) {
      use.high = constants.addedTo(step, low + 1);
      if (!use.high) return { uses, isComplete: false };
      awaitsHigh = false;
    } else if (sum !== undefined && (step.writes.has(sum) || (isArithmetic && step.reads.has(sum)))) {
      use.isIndexed = isArithmetic && step.reads.has(sum);
      sum = undefined;
    }
    holdsPc &&= !step.writes.has(low);
    if (step.stops) break;
    constants.run(step);
    next += step.size;
  }
  return { uses, isComplete: !holdsPc || isForPrefetch };
}
