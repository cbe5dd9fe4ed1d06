/** Finds the blocks of a region: the code that direct branches reach from its entry, up to a limit. */
import type { Decoder } from '../../codec/decoder.js';
import type { Instruction } from '../../isa/instruction.js';
import type { Definition } from '../../isa/instruction-set.js';
import { isFloat } from '../../isa/signature.js';
import { uniform, word } from '../../semantics/lanes/word.js';
import { i32 } from '../../wasm/instructions.js';
import { withScaledProduct } from '../matrix/scale-prefix.js';
import { Fence, type Stops } from '../state/observer.js';
import type { CodeLayout } from '../state/plan.js';
import { TERMINATORS } from './instructions/control.js';
import { fenceOf } from './instructions/system.js';
import { immediateOf, modeAfter } from './modes.js';
import type { Point } from './region.js';

/** An engine takes more than linear time to optimise a function, and compiles only those that run. */
const MAX_INSTRUCTIONS = 400;

export interface Step extends Point {
  /** Undefined where the bytes are no instruction. */
  readonly decoded: { readonly instruction: Instruction; readonly definition: Definition } | undefined;
  readonly end: number;
  /** Undefined if control cannot go there, or goes there in a mode that is not known. */
  readonly next: Point | undefined;
  readonly target: Point | undefined;
  readonly endsBlock: boolean;
}

/** A map from points. Most code runs in one mode or two. */
export class PointMap<T> {
  private readonly byMode = new Map<number, Map<number, T>>();

  get({ pc, mode }: Point): T | undefined {
    return this.byMode.get(mode)?.get(pc);
  }

  set({ pc, mode }: Point, value: T): void {
    this.byMode.set(mode, (this.byMode.get(mode) ?? new Map()).set(pc, value));
  }
}

const UNKNOWN = uniform(i32.const(0));

function decodeStep(decoder: Decoder, image: Uint8Array, layout: CodeLayout, { pc, mode }: Point): Step {
  const range = layout.executable.find(([start, end]) => pc >= start && pc < end);
  const end = pc + (range && pc % 4 === 0 ? decoder.decode(image, pc, range[1]) : 0);
  const definition = end > pc ? decoder.form?.first.definition : undefined;
  if (!definition) return { pc, mode, decoded: undefined, end, next: undefined, target: undefined, endsBlock: true };
  const instruction = decoder.instruction();
  const offset = decoder.branchOffset();
  const scaled = definition.traits.has('prefix') && withScaledProduct(decoder, image.subarray(0, range?.[1]), end);
  if (scaled) return { pc, mode, ...scaled, next: { pc: scaled.end, mode }, target: undefined, endsBlock: false };
  const terminator = TERMINATORS[instruction.op];
  const changed = modeAfter(instruction, mode, (source) =>
    source.kind === 'constant' ? word(immediateOf(source)) : UNKNOWN,
  );
  const nextMode = changed ? changed.constant : mode;
  const next = nextMode !== undefined && (terminator?.continues ?? true) ? { pc: end, mode: nextMode } : undefined;
  const target = offset === undefined ? undefined : { pc: end + 4 * offset, mode };
  return { pc, mode, decoded: { instruction, definition }, end, next, target, endsBlock: !!terminator || !next };
}

/** Three operands of floats mostly mean a fused multiply-add, whose code is as long as that of several instructions. */
function extraWeight({ decoded }: Step): number {
  const { results: [result] = [], sources = [] } = decoded?.definition ?? {};
  return result && isFloat(result.type) && sources.length + Number(result.reads) === 3 ? 2 * result.size - 1 : 0;
}

const stopsAfter = ({ decoded }: Step, stops: Stops): boolean =>
  stops === 'blocks' && decoded ? fenceOf(decoded.definition) !== Fence.None : stops === 'instructions';

/** The blocks are in the order of their addresses, so most branches that are not loops go forward. */
export function findBlocks(
  decoder: Decoder,
  image: Uint8Array,
  layout: CodeLayout,
  entry: Point,
  stops: Stops,
  isTranslated: (point: Point) => boolean,
): Step[][] {
  const steps = new PointMap<Step>();
  const isLeader = new PointMap<boolean>();
  const leaders: Point[] = [];
  const pending: Point[] = [];
  function lead(point: Point | undefined): void {
    if (!point || isLeader.get(point)) return;
    isLeader.set(point, true);
    leaders.push(point);
    pending.push(point);
  }
  lead(entry);
  let count = 0;
  while (pending.length > 0 && count < MAX_INSTRUCTIONS) {
    const run: Step[] = [];
    let point = pending.sort((a, b) => b.pc - a.pc).pop();
    while (point && !steps.get(point) && count++ < MAX_INSTRUCTIONS) {
      const step = decodeStep(decoder, image, layout, point);
      count = Math.min(count + extraWeight(step), MAX_INSTRUCTIONS);
      run.push(step);
      lead(step.target);
      // Code that is reached in two modes may join again without a branch.
      if (step.endsBlock || stopsAfter(step, stops) || (step.next && steps.get(step.next))) lead(step.next);
      point = step.endsBlock ? undefined : step.next;
    }
    // To copy part of a translated block would start a region at a new place on each turn of a long loop.
    if (count > MAX_INSTRUCTIONS && isTranslated(run[0])) break;
    for (const step of run) steps.set(step, step);
  }
  return leaders
    .filter((leader) => steps.get(leader))
    .sort((a, b) => a.pc - b.pc)
    .map((leader) => {
      const block: Step[] = [];
      for (
        let step = steps.get(leader);
        step;
        step = step.next && !isLeader.get(step.next) ? steps.get(step.next) : undefined
      ) {
        block.push(step);
      }
      return block;
    });
}
