/** Two instructions with fewer wait states between them than the hardware needs, on any path. */
import { solveForward } from '../../graph/data-flow.js';
import type { InstructionSet } from '../../isa/instruction-set.js';
import { common, Flag, registerName } from '../../isa/summary/access.js';
import { perKind } from '../../isa/summary/summary.js';
import type { Routine } from '../../program/flow/routine.js';
import { HazardModel, type HazardNeed } from '../../sync/hazards/model.js';
import { type HazardRule, hazardRules } from '../../sync/hazards/rules.js';
import type { Windows } from '../../sync/hazards/windows.js';
import { describeInsertion } from '../../syntax/printers.js';
import { plural, type Report } from '../findings.js';
import type { Program } from '../program.js';
import { checkClauses } from './xnack-clause.js';

/** The worst hazard that each instruction is the second of. */
function findNeeds({ instructions }: Program, { graph, blocks }: Routine, model: HazardModel): Map<number, HazardNeed> {
  const worst = new Map<number, HazardNeed>();
  // A block's state only grows, so what its last visit finds is final.
  function transfer(node: number, before: Windows): Windows {
    let windows = before;
    for (let index = blocks[node].start; index < blocks[node].end; index++) {
      const needs = model.needs(windows, instructions[index], 'strict');
      if (needs.length > 0) worst.set(index, needs.find(({ isCertain }) => isCertain) ?? needs[0]);
      windows = model.step(windows, instructions[index], index);
    }
    return windows;
  }
  const states = solveForward(graph, { initial: model.initial, join: model.join, transfer });
  for (const node of graph.reversePostorder) if (graph.successors.count(node) === 0) transfer(node, states[node]);
  return worst;
}

function describe(
  program: Program,
  { machine }: Routine,
  index: number,
  need: HazardNeed,
  count: number,
): Parameters<Report> {
  const { rule, first, origin, firstAccess, secondAccess, needed, present, isCertain, fix } = need;
  const shared = firstAccess && secondAccess ? common(firstAccess, secondAccess) : firstAccess;
  const deed = shared ? ` ${firstAccess & Flag.Write ? 'writes' : 'reads'} ${registerName(machine, shared)}` : '';
  const unit = rule.countsOnlyValu ? 'vector instruction' : 'wait state';
  let message = `this needs ${plural(needed, unit)} after ${first.kind.definition.name}${deed}, and has ${present}`;
  if (!rule.isCertain)
    message += `; LLVM keeps this rule, but no manual confirms it (${plural(count, 'place')} in all)`;
  else if (!isCertain) message += '; an MFMA between them may take up the rest';
  return [
    { case: rule.name, severity: isCertain ? 'error' : 'warning', message, fix: describeInsertion(machine, fix) },
    program.spot(index),
    { ...program.spot(origin), message: `the first instruction is here (source of the rule: ${rule.source})` },
  ];
}

/** A routine has both instructions of only a few rules, so it gets a model without the others. */
function modelChooser(isa: InstructionSet): (routine: Routine) => HazardModel {
  const rules = hazardRules(isa);
  const maskOf = (test: (rule: HazardRule) => boolean) =>
    rules.reduce((mask, rule, i) => (test(rule) ? mask | (1n << BigInt(i)) : mask), 0n);
  const sidesOf = perKind((kind) => ({
    firsts: maskOf(({ first }) => first.fits(kind)),
    seconds: maskOf(({ second }) => second.fits(kind)),
  }));
  const models = new Map<bigint, HazardModel>();
  return ({ kinds }) => {
    let [firsts, seconds] = [0n, 0n];
    for (const kind of rules.length > 0 ? kinds : []) {
      firsts |= sidesOf(kind).firsts;
      seconds |= sidesOf(kind).seconds;
    }
    const mask = firsts & seconds;
    const model =
      models.get(mask) ??
      new HazardModel(
        isa,
        rules.filter((_, i) => mask & (1n << BigInt(i))),
      );
    models.set(mask, model);
    return model;
  };
}

export function hazard(program: Program, report: Report): void {
  if (program.routines.length === 0) return;
  const modelFor = modelChooser(program.routines[0].machine);
  for (const routine of program.routines) {
    const model = modelFor(routine);
    if (model.rules.length === 0) continue;
    const doubtful = new Map<HazardRule, [index: number, need: HazardNeed, count: number]>();
    for (const [index, need] of findNeeds(program, routine, model)) {
      const [firstIndex, firstNeed, count] = doubtful.get(need.rule) ?? [index, need, 0];
      if (need.rule.isCertain) report(...describe(program, routine, index, need, 1));
      else doubtful.set(need.rule, [firstIndex, firstNeed, count + 1]);
    }
    for (const first of doubtful.values()) report(...describe(program, routine, ...first));
  }
  checkClauses(program, report);
}
