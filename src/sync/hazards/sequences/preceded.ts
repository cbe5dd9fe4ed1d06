/** The instructions that need a guard directly before them, whatever came earlier. */
import type { Instruction } from '../../../isa/instruction.js';
import type { InstructionSet } from '../../../isa/instruction-set.js';
import { immediateOf, type Kind, perKind, type Summary } from '../../../isa/summary/summary.js';
import { admits, Confidence, NO_NEEDS, type Policy } from '../../model.js';
import { anyOp, type Condition, drains, namesHwreg, passes, type Test } from '../conditions.js';
import { nops } from '../guards.js';
import type { HazardNeed, Tracker } from '../hazard.js';
import { isAmong } from '../rules.js';

interface Row {
  readonly name: string;
  readonly gpus: string;
  readonly subject: Condition;
  readonly before: (isa: InstructionSet) => Condition;
  readonly message: string;
  readonly source: string;
}

const MSG_DEALLOC_VGPRS = 3;
/** STATUS, STATE_PRIV, EXCP_FLAG_PRIV and EXCP_FLAG_USER. */
const STATE_REGISTERS = namesHwreg(2, 4, 17, 18);

const ROWS: readonly Row[] = [
  {
    name: 'dealloc',
    gpus: 'gfx11-gfx12',
    subject: {
      test: ({ definition }) =>
        definition.op === 's_sendmsg' && ((summary) => immediateOf(summary) === MSG_DEALLOC_VGPRS),
    },
    before: ({ processor }) => ({ test: ({ tags }) => tags.has('nop'), guard: () => nops(1, processor)[0] }),
    message: 'the message that frees the VGPRs needs an s_nop directly before it',
    source: 'llc',
  },
  {
    name: 'getreg-idle',
    gpus: 'gfx1250',
    subject: { test: (kind) => kind.tags.has('getreg') && STATE_REGISTERS.test(kind) },
    before: () =>
      drains(
        'depctr_hold_cnt',
        'depctr_sa_sdst',
        'depctr_va_vdst',
        'depctr_va_sdst',
        'depctr_va_ssrc',
        'depctr_va_vcc',
        'depctr_vm_vsrc',
      ),
    message: "this reads the wave's state without waiting for the instructions that may still change it",
    source: 'CDNA5 5.7.2',
  },
  {
    name: 'async-arrive',
    gpus: 'gfx1250',
    subject: anyOp('ds_atomic_async_barrier_arrive_b64'),
    before: () => drains('depctr_vm_vsrc'),
    message: 'an asynchronous arrival at a barrier needs a wait for vm_vsrc before it, and one after it',
    source: 'llc',
  },
];

export const PRECEDED_NAMES = ROWS.map(({ name }) => name);

/** The state has a bit for each row whose guard has been passed, with nothing but waits since. */
export class PrecededHazards implements Tracker<number> {
  readonly initial = 0;
  private readonly rows: readonly (Omit<Row, 'before'> & { readonly before: Condition })[];
  private readonly subjects = perKind((kind) => testsFor(kind, this.rows, 'subject'));
  private readonly guards = perKind((kind) => testsFor(kind, this.rows, 'before'));

  constructor(private readonly isa: InstructionSet) {
    const rows = ROWS.filter(({ gpus }) => isAmong(gpus, isa.processor));
    this.rows = rows.map((row) => ({ ...row, before: row.before(isa) }));
  }

  concerns(kind: Kind): boolean {
    return this.subjects(kind).length > 0;
  }

  needs(state: number, next: Summary, policy: Policy): readonly HazardNeed[] {
    const unguarded = maskOf(this.subjects(next.kind), next) & ~state;
    if (unguarded === 0 || !admits(policy, Confidence.Likely)) return NO_NEEDS;
    const { name, source, message, before } = this.rows[31 - Math.clz32(unguarded)];
    const fix: Instruction[] = before.guard ? [before.guard(next.instruction, this.isa.processor)] : [];
    return [{ name, source, fix, origin: undefined, confidence: Confidence.Likely, describe: () => message }];
  }

  step(state: number, next: Summary): number {
    const { tags, definition } = next.kind;
    const kept = state !== 0 && (tags.has('waits') || definition.op === 's_wait_alu') ? state : 0;
    return kept | maskOf(this.guards(next.kind), next);
  }

  join(known: number, arriving: number): number {
    return known & arriving;
  }
}

/** By row, or none if no row can mean the kind. */
function testsFor<Key extends string>(kind: Kind, rows: readonly Record<Key, Condition>[], key: Key): Test[] {
  const tests = rows.map((row) => row[key].test(kind));
  return tests.some(Boolean) ? tests : [];
}

function maskOf(tests: readonly Test[], summary: Summary): number {
  let mask = 0;
  for (let i = 0; i < tests.length; i++) if (passes(tests[i], summary)) mask |= 1 << i;
  return mask;
}
