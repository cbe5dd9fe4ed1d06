/** Inserts every wait and guard that code needs, with the largest counts that are enough. */
import { type Instruction, instruction } from '../isa/instruction.js';
import type { InstructionSet } from '../isa/instruction-set.js';
import { type Kind, type Summary, summarize } from '../isa/summary/summary.js';
import type { Target } from '../target/target.js';
import { ClauseModel, type Clauses } from './clauses.js';
import { type HazardModel, type Hazards, hazardModels } from './hazards/model.js';
import type { Need, Policy } from './model.js';
import type { Claims } from './waits/claims.js';
import type { QueueName, Wait } from './waits/counters.js';
import { WaitModel } from './waits/model.js';
import { followsAllStores } from './waits/ordering.js';

/** An instruction, or else a request to wait until some queues are empty. That costs nothing where they are. */
export interface Step {
  readonly instruction: Instruction | undefined;
  /** The instruction's summary, if it has been made already. */
  readonly summary?: Summary | undefined;
  readonly drains?: readonly QueueName[] | undefined;
  /** The block that a branch goes to. */
  readonly target?: number | undefined;
}

/** Makes a step of an inserted instruction. */
type Wrap<S> = (made: Instruction, before: S, summary: Summary) => S;

export interface SyncOptions<S> {
  /** The code is a function's. Its caller may have left operations under way, and may have read any SGPR. */
  readonly startsBusy?: boolean;
  readonly policy?: Policy;
  /** The block where the code starts, if that is not the first. */
  readonly entry?: number;
  /** Whether to meet a step's needs of one kind. By default all are met. */
  readonly meets?: (step: S, need: 'wait' | 'hazard') => boolean;
}

/** The state of each model, and a bit for each queue that may have operations in it. */
interface State {
  readonly claims: Claims;
  readonly hazards: Hazards;
  readonly clauses: Clauses;
  readonly busy: number;
}

/** An instruction that still has needs after so many fixes has one that no fix meets. */
const MOST_FIXES = 64;

/** How often a block may run on average before loops are no longer settled one by one. */
const MOST_RUNS = 8;

/** The guards that can themselves be the first or the second instruction of a hazard. */
const GUARDS = ['v_mov_b32', 'v_cmp_eq_u32', 's_mov_b32', 's_mov_b64'].map((op) => instruction(op, [], []));

/** The tables that depend only on the instruction set. */
interface Tables {
  readonly waits: WaitModel;
  readonly hazardsAmong: (kinds: Iterable<Kind>) => HazardModel;
  readonly guards: readonly Kind[];
}

const knownTables = new WeakMap<InstructionSet, Tables>();

function tablesOf(isa: InstructionSet): Tables {
  const tables = knownTables.get(isa) ?? {
    waits: new WaitModel(isa),
    hazardsAmong: hazardModels(isa),
    guards: GUARDS.map((guard) => summarize(guard, isa).kind),
  };
  knownTables.set(isa, tables);
  return tables;
}

/** Adds the kinds of the steps to `kinds`. */
function summarizeSteps(steps: readonly Step[], isa: InstructionSet, kinds: Set<Kind>): (Summary | undefined)[] {
  const summaries = new Array<Summary | undefined>(steps.length);
  for (let i = 0; i < steps.length; i++) {
    const step = steps[i];
    const summary = step.summary ?? (step.instruction && summarize(step.instruction, isa));
    if (summary) kinds.add(summary.kind);
    summaries[i] = summary;
  }
  return summaries;
}

/** From gfx12 on, a wait until LDS is idle can share an instruction with one for no loads or no stores. */
function paired(waits: Instruction[]): Instruction[] {
  if (waits.length < 2) return waits;
  const lds = waits.find(({ op }) => op === 's_wait_dscnt');
  const other = waits.find(({ op }) => op === 's_wait_loadcnt' || op === 's_wait_storecnt');
  if (!lds || !other) return waits;
  return [...waits.filter((each) => each !== lds && each !== other), { ...other, op: `${other.op}_dscnt` }];
}

class Inserter<S extends Step> {
  private readonly waitModel: WaitModel;
  /** A model of only those hazards that this code can have. */
  private readonly hazardModel: HazardModel;
  private readonly clauseModel: ClauseModel;
  private readonly policy: Policy;
  private readonly meets: SyncOptions<S>['meets'];
  /** By block. */
  private readonly summaries: (Summary | undefined)[][];
  private readonly results: S[][];
  private readonly starts: (State | undefined)[];
  private readonly isStale: boolean[];
  private runs = 0;
  /** The first block that the one in hand has made stale, or else the next one. */
  private next = 0;
  /** The state after the last step of `out`. */
  private claims: Claims;
  private hazards: Hazards;
  private clauses: Clauses;
  private busy: number;
  private out: S[] = [];

  constructor(
    private readonly blocks: readonly (readonly S[])[],
    target: Target,
    private readonly isa: InstructionSet,
    private readonly wrap: Wrap<S>,
    { startsBusy = false, policy = 'strict', entry = 0, meets }: SyncOptions<S>,
  ) {
    const { waits, hazardsAmong, guards } = tablesOf(isa);
    const kinds = new Set(guards);
    this.summaries = blocks.map((steps) => summarizeSteps(steps, isa, kinds));
    this.waitModel = waits;
    this.hazardModel = hazardsAmong(kinds);
    this.clauseModel = new ClauseModel(target);
    this.policy = policy;
    this.meets = meets;
    this.results = blocks.map(() => []);
    this.starts = new Array(blocks.length).fill(undefined);
    this.isStale = new Array(blocks.length).fill(false);
    this.claims = waits.initial;
    this.hazards = startsBusy ? this.hazardModel.afterCall : this.hazardModel.initial;
    this.clauses = this.clauseModel.initial;
    this.busy = startsBusy ? -1 : 0;
    this.reach(entry);
  }

  settle(): S[][] {
    const count = this.blocks.length;
    // A loop is settled before what follows it runs, so that code does not wait for what the loop's own waits will end.
    for (let index = 0; index < count && this.runs < MOST_RUNS * count; index = this.next) this.visit(index);
    // That is slow for a chain of backward branches, down which one sweep carries every change.
    while (this.isStale.includes(true)) {
      for (let index = 0; index < count; index++) this.visit(index);
      for (let index = count - 1; index >= 0; index--) this.visit(index);
    }
    return this.results;
  }

  private visit(index: number): void {
    this.next = index + 1;
    if (!this.isStale[index]) return;
    const steps = this.blocks[index];
    const summaries = this.summaries[index];
    const start = this.starts[index] as State;
    this.isStale[index] = false;
    this.runs++;
    this.claims = start.claims;
    this.hazards = start.hazards;
    this.clauses = start.clauses;
    this.busy = start.busy;
    this.out = [];
    this.results[index] = this.out;
    let flow = 'next';
    for (let i = 0; i < steps.length; i++) {
      const step = steps[i];
      const summary = summaries[i];
      if (summary === undefined) {
        if (step.drains && this.busy !== 0) this.drain(step, step.drains);
        continue;
      }
      this.issue(step, summary);
      flow = summary.kind.flow;
      if (step.target !== undefined) this.reach(step.target);
    }
    if (flow !== 'jump' && flow !== 'end') this.reach(index + 1);
  }

  /** Joins the present state to that at the start of a block. */
  private reach(block: number): void {
    if (block >= this.blocks.length) return;
    const known = this.starts[block];
    let { claims, hazards, clauses, busy } = this;
    if (known !== undefined) {
      claims = this.waitModel.join(known.claims, claims);
      hazards = this.hazardModel.join(known.hazards, hazards);
      clauses = this.clauseModel.join(known.clauses, clauses);
      busy |= known.busy;
      if (claims === known.claims && hazards === known.hazards && clauses === known.clauses && busy === known.busy)
        return;
    }
    this.starts[block] = { claims, hazards, clauses, busy };
    this.isStale[block] = true;
    this.next = Math.min(this.next, block);
  }

  private drain(step: S, names: readonly QueueName[]): void {
    const { counters } = this.waitModel;
    const waits: Wait[] = [];
    let left = this.busy;
    for (let i = 0; i < names.length; i++) {
      const queue = counters.queueFor(names[i]);
      if (queue === undefined || !(left & queue.bit)) continue;
      waits.push({ counter: queue.counter, count: 0 });
      left &= ~queue.counter.queues;
    }
    if (waits.length > 0) this.add(paired(counters.instructionsFor(waits)), step);
  }

  private add(made: readonly Instruction[], before: S): void {
    for (let i = 0; i < made.length; i++) {
      const summary = summarize(made[i], this.isa);
      this.issue(this.wrap(made[i], before, summary), summary);
    }
  }

  private firstNeed(step: S, summary: Summary): Need | undefined {
    const { policy, meets } = this;
    const waits = this.waitModel.needs(this.claims, summary, policy);
    if (waits.length > 0 && meets?.(step, 'wait') !== false) return waits[0];
    let guards: readonly Need[] = this.hazardModel.needs(this.hazards, summary, policy);
    if (guards.length === 0 && this.clauses.length > 0) guards = this.clauseModel.needs(this.clauses, summary, policy);
    return guards.length > 0 && meets?.(step, 'hazard') !== false ? guards[0] : undefined;
  }

  private issue(step: S, summary: Summary): void {
    for (let fixes = 0; ; fixes++) {
      const need = this.firstNeed(step, summary);
      if (need === undefined) break;
      if (fixes >= MOST_FIXES) throw new Error(`no fix meets what ${summary.instruction.op} needs`);
      this.add(need.fix, step);
    }
    // The model knows nothing of the stores of other functions.
    if (followsAllStores(summary, this.isa) && this.policy === 'strict' && this.meets?.(step, 'wait') !== false)
      this.drain(step, ['store']);
    const { waitModel, clauseModel } = this;
    const { kind } = summary;
    this.claims = waitModel.step(this.claims, summary, 0);
    this.hazards = this.hazardModel.step(this.hazards, summary, 0);
    if (clauseModel.applies) this.clauses = clauseModel.step(this.clauses, summary, 0);
    this.out.push(step);
    if (this.busy !== 0) {
      const waits = waitModel.counters.waitsOf(summary);
      for (let i = 0; i < waits.length; i++) if (waits[i].count === 0) this.busy &= ~waits[i].counter.queues;
    }
    this.busy |= waitModel.counters.trafficOf(kind).queueBits;
    if (kind.flow !== 'call') return;
    // A callee waits for every result before it starts and before it returns, but leaves its stores under way.
    this.claims = waitModel.afterCall(this.claims);
    this.busy = -1;
  }
}

/** Returns the blocks with their waits and guards. A block that no path reaches comes back empty. */
export function insertSync<S extends Step>(
  blocks: readonly (readonly S[])[],
  target: Target,
  isa: InstructionSet,
  wrap: Wrap<S>,
  options: SyncOptions<S> = {},
): S[][] {
  return new Inserter(blocks, target, isa, wrap, options).settle();
}
