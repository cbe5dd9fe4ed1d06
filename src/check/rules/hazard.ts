/** An instruction that lacks a guard against what has just run, on any path. */
import { solveForward } from '../../graph/data-flow.js';
import { registerName } from '../../isa/summary/access.js';
import type { Routine } from '../../program/flow/routine.js';
import { ClauseModel, type ClauseNeed } from '../../sync/clauses.js';
import type { HazardNeed } from '../../sync/hazards/hazard.js';
import { hazardModels } from '../../sync/hazards/model.js';
import { Confidence, type Need, type SyncModel } from '../../sync/model.js';
import { describeInsertion } from '../../syntax/printers.js';
import { PRECAUTION, type Report, severityOf } from '../findings.js';
import type { Paths } from '../paths.js';
import type { Program } from '../program.js';
import { errata } from './errata.js';

export const XNACK_CLAUSE = 'xnack-clause';

/** The surest need of each instruction that has any. `recover` gives the state as it would be with the fix. */
function findNeeds<State, N extends Need>(
  program: Program,
  paths: Paths,
  model: SyncModel<State, N>,
  initial: State,
  recover: (state: State) => State,
): Map<number, N> {
  const { instructions, policy } = program;
  const { graph, blocks } = paths;
  const worst = new Map<number, N>();
  // A block's state only grows, so a later visit finds at least as much.
  function transfer(node: number, before: State): State {
    let state = before;
    for (let index = blocks[node].start; index < blocks[node].end; index++) {
      const needs = model.needs(state, instructions[index], policy);
      if (needs.length > 0) {
        const need = needs.reduce((a, b) => (b.confidence > a.confidence ? b : a));
        if (need.confidence >= (worst.get(index) ?? need).confidence) worst.set(index, need);
        state = recover(state);
      }
      state = model.step(state, instructions[index], index);
    }
    return state;
  }
  const states = solveForward(graph, { initial, join: (a, b) => model.join(a, b), transfer });
  for (const node of graph.reversePostorder) if (graph.successors.count(node) === 0) transfer(node, states[node]);
  return worst;
}

/** LLVM guards even the paths that no run can take, so a strict check has those needs too, as precautions. */
function* needsOf<State, N extends Need>(
  program: Program,
  routine: Routine,
  model: SyncModel<State, N>,
  initial: State,
  recover = (state: State) => state,
): Iterable<[index: number, need: N, confidence: Confidence]> {
  const onAnyPath = findNeeds(program, routine, model, initial, recover);
  const paths = onAnyPath.size > 0 ? program.pathsOf(routine) : routine;
  const possible = paths === routine ? onAnyPath : findNeeds(program, paths, model, initial, recover);
  for (const [index, need] of possible) yield [index, need, need.confidence];
  for (const [index, need] of program.policy === 'strict' ? onAnyPath : []) {
    if (!possible.has(index)) yield [index, need, Confidence.Precaution];
  }
}

function describeHazard(
  program: Program,
  routine: Routine,
  index: number,
  need: HazardNeed,
  confidence: Confidence,
): Parameters<Report> {
  const { name, origin, source } = need;
  const { instructions } = program;
  const mnemonics = [origin ?? index, index].map((each) => instructions[each].kind.definition.name);
  const isCertain = confidence === Confidence.Certain;
  const doubt = source === 'llc' ? '; LLVM keeps this rule, but no manual confirms it' : '';
  return [
    {
      case: name,
      severity: severityOf(confidence),
      message: need.describe() + (isCertain ? '' : confidence === Confidence.Likely ? doubt : PRECAUTION),
      fix: describeInsertion(routine.machine, need.fix),
      // Code that does not keep a doubtful rule breaks it throughout. Without lines, unrolled copies look alike.
      causeKey: isCertain ? `${origin}` : `in ${routine.entry}`,
      likeness: `${routine.entry} ${mnemonics}`,
    },
    program.spot(index),
    origin === undefined
      ? undefined
      : { ...program.spot(origin), message: `the first instruction is here (source of the rule: ${source})` },
  ];
}

function describeClause(
  program: Program,
  routine: Routine,
  index: number,
  need: ClauseNeed,
  confidence: Confidence,
): Parameters<Report> {
  const { machine, entry } = routine;
  const trouble = need.clash
    ? `this clause both reads and overwrites ${registerName(machine, need.clash)}`
    : 'this store may change what its clause has loaded';
  const message = need.isSpill
    ? 'this store may be the second part of a spill, in one XNACK clause with the first'
    : `${trouble}, so XNACK cannot run the clause again after a page fault`;
  return [
    {
      case: XNACK_CLAUSE,
      severity: 'warning',
      message: confidence === Confidence.Precaution ? message + PRECAUTION : message,
      fix: `${describeInsertion(machine, need.fix)}, or build for xnack-`,
      causeKey: `in ${entry}`,
    },
    program.spot(index),
    { ...program.spot(need.origin), message: 'the clause starts here' },
  ];
}

export function hazard(program: Program, report: Report): void {
  if (program.routines.length === 0) return;
  const clauses = new ClauseModel(program.image.target);
  const modelsBySize = new Map<number, ReturnType<typeof hazardModels>>();
  for (const routine of program.routines) {
    const { machine, kinds } = routine;
    const modelFor = modelsBySize.get(machine.wavefrontSize) ?? hazardModels(machine);
    modelsBySize.set(machine.wavefrontSize, modelFor);
    const model = modelFor(kinds);
    const initial = program.isFunction(routine) ? model.afterCall : model.initial;
    for (const [index, need, confidence] of model.applies ? needsOf(program, routine, model, initial) : []) {
      // LLVM guards only a write of MODE's first bit, and nobody can add the guard to its output.
      if (need.name === 'valu-mode' && program.isCompiled) continue;
      report(...describeHazard(program, routine, index, need, confidence));
    }
    if (!clauses.applies) continue;
    for (const [index, need, confidence] of needsOf(
      program,
      routine,
      clauses,
      clauses.initial,
      () => clauses.initial,
    )) {
      report(...describeClause(program, routine, index, need, confidence));
    }
  }
  errata(program, report);
}
