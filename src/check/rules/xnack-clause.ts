/** A clause of memory instructions that XNACK cannot run again. Each block is looked at alone. */

import { registerName } from '../../isa/summary/access.js';
import type { Routine } from '../../program/flow/routine.js';
import { ClauseModel, type ClauseNeed } from '../../sync/clauses.js';
import { describeInsertion } from '../../syntax/printers.js';
import type { Report } from '../findings.js';
import type { Program } from '../program.js';

export const XNACK_CLAUSE = 'xnack-clause';

function describe(program: Program, { machine }: Routine, index: number, need: ClauseNeed): Parameters<Report> {
  const name = registerName(machine, need.clash);
  return [
    {
      case: XNACK_CLAUSE,
      severity: 'warning',
      message: `this clause both reads and overwrites ${name}, so XNACK cannot run it again after a page fault`,
      fix: `${describeInsertion(machine, need.fix)}, or build for xnack-`,
    },
    program.spot(index),
    { ...program.spot(need.origin), message: 'the clause starts here' },
  ];
}

export function checkClauses(program: Program, report: Report): void {
  const { instructions, image, routines } = program;
  const model = new ClauseModel(image.target);
  for (const routine of model.applies ? routines : []) {
    for (const { start, end } of routine.blocks) {
      for (let index = start, clauses = model.initial; index < end; index++) {
        const needs = model.needs(clauses, instructions[index], 'strict');
        if (needs.length > 0) report(...describe(program, routine, index, needs[0]));
        clauses = model.step(needs.length > 0 ? model.initial : clauses, instructions[index], index);
      }
    }
  }
}
