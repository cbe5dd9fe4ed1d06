/** `.auto_waits`: the source is assembled without guards, and then again with those that its code turns out to need. */
import type { Instruction } from '../../isa/instruction.js';
import { StatementError } from '../parse/reporter.js';
import { AssembledCode } from './code.js';
import type { AutoKernel, GuardPlan, Statements } from './statements.js';

/** The second round normally finds nothing left to add. */
const MOST_ROUNDS = 4;

export interface Draft {
  readonly output: Uint8Array | undefined;
  readonly statements?: Statements | undefined;
}

/** A jump to an address that is not known may lead to any code of the kernel, which could then get no guards. */
function refuseUnfollowed(code: AssembledCode, { first, last }: AutoKernel, own: AssembledCode['routines']): void {
  const { addresses } = code.flow;
  const [start, end] = [first, last].map((number) => code.startOf(code.statements.all[number]));
  const lost = own.find(({ entry, blocks }) => entry === start && blocks.some(({ returns }) => returns));
  const jump = lost?.blocks.find(({ returns }) => returns);
  if (jump) code.fail(addresses[jump.end - 1], '.auto_waits cannot tell where this jump goes');
  const caller = own.find(({ hasUnknownCall }) => hasUnknownCall);
  if (!caller) return;
  const reached = new Set(own.flatMap((routine) => addresses.slice(routine.start, routine.end)));
  for (const statement of code.statements.all.slice(first, last)) {
    const at = code.addressOf(statement);
    if (at < start || at >= end || reached.has(at) || !statement.isInstruction) continue;
    code.fail(at, '.auto_waits cannot tell how this is reached, since the kernel calls an address that is not known');
  }
}

function missingGuards(code: AssembledCode, waitsAtCalls: boolean): Map<number, readonly Instruction[]> {
  const plan = new Map<number, readonly Instruction[]>();
  for (const kernel of code.statements.autoKernels) {
    const [start, end] = [kernel.first, kernel.last].map((number) => code.startOf(code.statements.all[number]));
    const own = code.routines.filter(
      ({ entry, machine }) => start <= entry && entry < end && machine.wavefrontSize === kernel.wavefrontSize,
    );
    refuseUnfollowed(code, kernel, own);
    for (const routine of own) code.planGuards(routine, { startsBusy: routine.entry !== start, waitsAtCalls }, plan);
  }
  return plan;
}

/** `given` with the guards of `.auto_waits`. If a draft fails, that is the plan with which it did. */
export function planAutoWaits(given: GuardPlan, draft: (plan: GuardPlan) => Draft): GuardPlan {
  const plan = new Map(given);
  let earlier: AssembledCode | undefined;
  for (let round = 1; ; round++) {
    const { output, statements } = draft(plan);
    if (!output || !statements) return plan;
    const code = new AssembledCode(output, statements);
    earlier?.compareWith(code);
    const missing = missingGuards(code, round === 1);
    const [stuck] = missing.keys();
    if (stuck === undefined) return plan;
    if (round === MOST_ROUNDS) {
      throw new StatementError('.auto_waits cannot meet the needs of this instruction', statements.all[stuck].location);
    }
    for (const [number, guards] of missing) plan.set(number, [...(plan.get(number) ?? []), ...guards]);
    earlier = code;
  }
}
