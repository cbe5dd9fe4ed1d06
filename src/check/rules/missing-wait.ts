/** A register that is used while a load into it may be outstanding, on any path. */
import { solveForward } from '../../graph/data-flow.js';
import type { InstructionSet } from '../../isa/instruction-set.js';
import { Flag } from '../../isa/summary/access.js';
import type { Routine } from '../../program/flow/routine.js';
import { type Claim, type Claims, NO_CLAIMS } from '../../sync/waits/claims.js';
import { describeConflict } from '../../sync/waits/describe.js';
import { type Conflict, WaitModel, type WaitNeed } from '../../sync/waits/model.js';
import { describeInsertion } from '../../syntax/printers.js';
import type { Report } from '../findings.js';
import type { Program } from '../program.js';

/** How far into a callee its caller's loads are followed. By convention, a function starts by waiting for them. */
const CALLEE_INSTRUCTIONS = 64;

class WaitChecker {
  private readonly model: WaitModel;
  /** What each function may leave outstanding when it returns. */
  private readonly leftovers = new Map<Routine, Claims>();
  /** The loads that have been reported. One missing wait is one finding, however many uses follow. */
  private readonly blamed = new Set<number>();

  constructor(
    private readonly program: Program,
    private readonly isa: InstructionSet,
    private readonly report: Report,
  ) {
    this.model = new WaitModel(isa);
  }

  check(routine: Routine): void {
    const { initial, join } = this.model;
    const { graph, blocks } = routine;
    const transfer = (node: number, before: Claims) => this.run(routine, node, before, false);
    const states = solveForward(graph, { initial, join, transfer });
    let leftovers: Claims | undefined;
    for (const node of graph.reversePostorder) {
      const after = this.run(routine, node, states[node], true);
      const { returns, tail } = blocks[node];
      if (returns) leftovers = join(leftovers ?? after, after);
      if (tail) this.enter(tail, after);
    }
    this.leftovers.set(routine, leftovers ?? NO_CLAIMS);
  }

  private run(routine: Routine, node: number, before: Claims, reports: boolean): Claims {
    const { instructions } = this.program;
    const { start, end } = routine.blocks[node];
    let claims = before;
    for (let index = start; index < end; index++) {
      claims = this.model.step(reports ? this.inspect(claims, index) : claims, instructions[index], index);
      if (instructions[index].kind.flow !== 'call') continue;
      const callee = routine.calls.get(index);
      if (callee && reports) this.enter(callee, claims);
      claims = (callee && this.leftovers.get(callee)) ?? NO_CLAIMS;
    }
    return claims;
  }

  private enter(callee: Routine, before: Claims): void {
    const { instructions } = this.program;
    const end = Math.min(callee.blocks[0]?.end ?? 0, callee.start + CALLEE_INSTRUCTIONS);
    for (let index = callee.start, claims = before; index < end && claims.length > 0; index++) {
      claims = this.model.step(this.inspect(claims, index), instructions[index], index);
      if (instructions[index].kind.flow === 'call') break;
    }
  }

  /** Reports the conflicts of one instruction, and goes on as if the operations that it must wait for had finished. */
  private inspect(claims: Claims, index: number): Claims {
    const needs = this.model.needs(claims, this.program.instructions[index], 'strict');
    if (needs.length === 0) return claims;
    const [need] = needs;
    const conflicts = need.conflicts
      .filter(({ claim }) => !this.blamed.has(claim.origin))
      .sort((a, b) => (b.access & Flag.Read) - (a.access & Flag.Read));
    const worst = conflicts.find(({ doubt }) => doubt === undefined) ?? conflicts.at(0);
    if (worst) this.blame(index, worst, need);
    const finishes = ({ queue, later }: Claim) =>
      need.conflicts.some(({ claim }) => claim.queue === queue && claim.later <= later);
    for (const { origin } of claims.filter(finishes)) this.blamed.add(origin);
    return claims.filter((claim) => !finishes(claim));
  }

  private blame(index: number, conflict: Conflict, { waits }: WaitNeed): void {
    const { program, isa } = this;
    const { message, cause } = describeConflict(isa, conflict);
    const { claim, doubt } = conflict;
    const fix = describeInsertion(
      isa,
      waits.flatMap((wait) => this.model.counters.instructionsFor([wait])),
    );
    this.report({ severity: doubt ? 'warning' : 'error', message, fix }, program.spot(index), {
      ...program.spot(claim.origin),
      message: cause,
    });
  }
}

export function missingWait(program: Program, report: Report): void {
  if (program.routines.length === 0) return;
  const checker = new WaitChecker(program, program.routines[0].machine, report);
  for (const routine of program.routines) checker.check(routine);
}
