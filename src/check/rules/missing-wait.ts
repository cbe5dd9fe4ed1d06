/** An instruction that needs an outstanding operation to have finished, on any path. */
import { solveForward } from '../../graph/data-flow.js';
import type { Block, Routine } from '../../program/flow/routine.js';
import { Confidence } from '../../sync/model.js';
import { afterWait, type Claims, type Hold, NO_CLAIMS } from '../../sync/waits/claims.js';
import type { Conflict, Reason } from '../../sync/waits/conflict.js';
import { describeConflict, worstConflict } from '../../sync/waits/describe.js';
import { WaitModel, type WaitNeed } from '../../sync/waits/model.js';
import { describeInsertion } from '../../syntax/printers.js';
import { PRECAUTION, type Report, severityOf } from '../findings.js';
import type { Paths } from '../paths.js';
import type { Program } from '../program.js';

/** How far into a callee its caller's loads are followed. By convention, a function starts by waiting for them. */
const CALLEE_INSTRUCTIONS = 64;

/** The cases that can be silenced alone. A register that a load or an export holds has none. */
const CASES: { readonly [Name in Reason]?: string } = {
  order: 'load-order',
  'other-half': 'other-half',
  replay: 'replay',
  'atomic-replay': 'replay',
  'prefetch-replay': 'replay',
  alu: 'scheduling-mode',
  source: 'scheduling-mode',
  'lds-at-barrier': 'barrier',
  'copy-at-barrier': 'load-to-lds',
  copy: 'load-to-lds',
  'system-store': 'system-store',
};

export const WAIT_CASES: readonly string[] = [...new Set(Object.values(CASES))];

interface Mistake {
  readonly conflict: Conflict;
  readonly need: WaitNeed;
  /** The instruction at which a wait for zero would have prevented it. */
  readonly firstAt: number;
}

/** One search of a routine's paths. */
class Search {
  readonly mistakes = new Map<number, Mistake>();
  leftovers: Claims | undefined = undefined;
  /** The operations that a reported wait would have finished. Their later uses are no new mistakes. */
  private readonly blamed = new Map<number, Confidence>();
  /** For the others that were outstanding there, the first such place. */
  private readonly outstandingAt = new Map<number, number>();

  constructor(
    private readonly program: Program,
    private readonly model: WaitModel,
    private readonly routine: Routine,
    private readonly leftoversOf: ReadonlyMap<Routine, Claims>,
    { graph, blocks }: Paths,
  ) {
    const { initial, join } = model;
    const transfer = (node: number, before: Claims) => this.run(blocks[node], before, false);
    const states = solveForward(graph, { initial, join, transfer });
    for (const node of graph.reversePostorder) {
      const after = this.run(blocks[node], states[node], true);
      const { returns, tail } = blocks[node];
      if (returns) this.leftovers = join(this.leftovers ?? after, after);
      if (tail) this.enter(tail, after);
    }
  }

  private run({ start, end }: Block, before: Claims, inspects: boolean): Claims {
    const { model, program } = this;
    const { instructions } = program;
    let claims = before;
    for (let index = start; index < end; index++) {
      if (inspects) this.inspect(claims, index);
      claims = model.step(claims, instructions[index], index);
      if (instructions[index].kind.flow !== 'call') continue;
      const callee = this.routine.calls.get(index);
      if (callee && inspects) this.enter(callee, claims);
      const left = (callee && this.leftoversOf.get(callee)) ?? NO_CLAIMS;
      claims = left.length > 0 ? left : model.afterCall(claims);
    }
    return claims;
  }

  private enter(callee: Routine, before: Claims): void {
    const { instructions } = this.program;
    const end = Math.min(callee.blocks[0]?.end ?? 0, callee.start + CALLEE_INSTRUCTIONS);
    for (let index = callee.start, claims = before; index < end && claims.length > 0; index++) {
      this.inspect(claims, index);
      claims = this.model.step(claims, instructions[index], index);
      if (instructions[index].kind.flow === 'call') break;
    }
  }

  /** Notes the need of one instruction, unless an earlier one that is at least as sure has covered it. */
  private inspect(claims: Claims, index: number): void {
    const { program, blamed, outstandingAt } = this;
    const [need] = this.model.needs(claims, program.instructions[index], program.policy);
    if (!need) return;
    const isNew = ({ claim, confidence }: Conflict) => confidence > (blamed.get(causeOf(claim.hold)) ?? -1);
    const conflicts = need.conflicts.filter(isNew);
    if (conflicts.length === 0) return;
    const conflict = worstConflict(conflicts);
    const firstAt = outstandingAt.get(causeOf(conflict.claim.hold)) ?? index;
    if (conflict.confidence > (this.mistakes.get(index)?.conflict.confidence ?? -1)) {
      this.mistakes.set(index, { conflict, need, firstAt });
    }
    const left = new Set(need.waits.reduce(afterWait, claims).map(({ hold }) => hold));
    for (const { hold } of claims) {
      const cause = causeOf(hold);
      if (!left.has(hold)) blamed.set(cause, Math.max(conflict.confidence, blamed.get(cause) ?? -1));
      else if (!outstandingAt.has(cause) && need.waits.some(({ counter }) => counter === hold.queue.counter)) {
        outstandingAt.set(cause, firstAt);
      }
    }
  }
}

/** An instruction's results are one cause, and its sources another. */
const causeOf = ({ origin, completion }: Hold): number => 2 * origin + Number(completion !== undefined);

function describe(
  program: Program,
  routine: Routine,
  model: WaitModel,
  index: number,
  mistake: Mistake,
): Parameters<Report> {
  const { conflict, need, firstAt } = mistake;
  const { confidence, reason, claim } = conflict;
  const { machine, entry } = routine;
  const { message, cause } = describeConflict(machine, conflict);
  const waits = need.waits.flatMap((wait) => model.counters.instructionsFor([wait]));
  const mnemonics = [claim.hold.kind, program.instructions[index].kind].map(({ definition }) => definition.name);
  return [
    {
      case: CASES[reason],
      severity: severityOf(confidence),
      message: message + (confidence === Confidence.Precaution && !conflict.doubt ? PRECAUTION : ''),
      fix: describeInsertion(machine, waits),
      causeKey: CASES[reason] && confidence !== Confidence.Certain ? `in ${entry}` : `${firstAt}`,
      likeness: `${entry} ${mnemonics}`,
    },
    program.spot(index),
    { ...program.spot(claim.hold.origin), message: cause },
  ];
}

export function missingWait(program: Program, report: Report): void {
  if (program.routines.length === 0) return;
  const model = new WaitModel(program.routines[0].machine);
  // What each function may leave outstanding when it returns.
  const leftovers = new Map<Routine, Claims>();
  const reported = new Set<number>();
  for (const routine of program.routines) {
    const found = new Search(program, model, routine, leftovers, program.pathsOf(routine));
    leftovers.set(routine, found.leftovers ?? NO_CLAIMS);
    for (const [index, mistake] of found.mistakes) {
      if (!reported.has(index)) report(...describe(program, routine, model, index, mistake));
      reported.add(index);
    }
  }
}
