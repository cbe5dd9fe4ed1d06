/** Inserts every wait and guard that code needs, with the largest counts that are enough. */
import { type Instruction, instruction } from '../isa/instruction.js';
import type { InstructionSet } from '../isa/instruction-set.js';
import { type Kind, type Summary, summarize } from '../isa/summary/summary.js';
import type { Target } from '../target/target.js';
import { ClauseModel } from './clauses.js';
import { type HazardModel, hazardModels } from './hazards/model.js';
import type { Policy, SyncModel } from './model.js';
import type { Claims } from './waits/claims.js';
import type { Counters, QueueName } from './waits/counters.js';
import { WaitModel } from './waits/model.js';

/** An instruction, or else a request to wait until some queues are empty. That costs nothing where they are. */
export interface Step {
  readonly instruction: Instruction | undefined;
  /** That of the instruction, if it has been made already. */
  readonly summary?: Summary | undefined;
  readonly drains?: readonly QueueName[] | undefined;
  /** The block that a branch goes to. */
  readonly target?: number | undefined;
}

/** Makes a step of an inserted instruction. */
type Wrap<S> = (made: Instruction, before: S, summary: Summary) => S;

/** That of each model, and a bit for each queue that may have operations in it. */
interface State {
  readonly models: readonly unknown[];
  readonly busy: number;
}

/** An instruction that still has needs after so many fixes has one that no fix meets. */
const MOST_FIXES = 64;

/** How often a block may run on average before loops are no longer settled one by one. */
const MOST_RUNS = 8;

/** The guards that can themselves be the first or the second instruction of a hazard. */
const GUARDS = ['v_mov_b32', 'v_cmp_eq_u32', 's_mov_b32', 's_mov_b64'].map((op) => instruction(op, [], []));

const hazardChoosers = new WeakMap<InstructionSet, ReturnType<typeof hazardModels>>();
const waitModels = new WeakMap<InstructionSet, WaitModel>();

function shared<Model>(known: WeakMap<InstructionSet, Model>, isa: InstructionSet, make: () => Model): Model {
  const model = known.get(isa) ?? make();
  known.set(isa, model);
  return model;
}

/** From gfx12 on, a wait until LDS is idle can share an instruction with one for no loads or no stores. */
function paired(waits: Instruction[]): Instruction[] {
  const lds = waits.find(({ op }) => op === 's_wait_dscnt');
  const other = waits.find(({ op }) => op === 's_wait_loadcnt' || op === 's_wait_storecnt');
  if (!lds || !other) return waits;
  return [...waits.filter((each) => each !== lds && each !== other), { ...other, op: `${other.op}_dscnt` }];
}

class Inserter<S extends Step> {
  readonly counters: Counters;
  readonly models: readonly SyncModel<unknown>[];
  private readonly waits: WaitModel;
  private states: unknown[] = [];
  private busy = 0;
  private out: S[] = [];

  constructor(
    target: Target,
    private readonly isa: InstructionSet,
    private readonly wrap: Wrap<S>,
    hazards: HazardModel,
    private readonly options: SyncOptions<S>,
  ) {
    const waits = shared(waitModels, isa, () => new WaitModel(isa));
    const clauses = new ClauseModel(target);
    this.counters = waits.counters;
    this.waits = waits;
    this.models = [waits, hazards, ...(clauses.applies ? [clauses] : [])];
  }

  /** `leave` is told the state at each branch, and at the end unless the block ends with a jump. */
  run(
    steps: readonly S[],
    summaries: readonly (Summary | undefined)[],
    start: State,
    leave: (state: State, target?: number) => void,
  ): S[] {
    this.states = start.models.slice();
    this.busy = start.busy;
    this.out = [];
    let flow = 'next';
    for (let i = 0; i < steps.length; i++) {
      const [step, summary] = [steps[i], summaries[i]];
      if (!summary) {
        this.drain(step);
        continue;
      }
      this.issue(step, summary);
      flow = summary.kind.flow;
      if (step.target !== undefined) leave({ models: this.states.slice(), busy: this.busy }, step.target);
    }
    if (flow !== 'jump' && flow !== 'end') leave({ models: this.states, busy: this.busy });
    return this.out;
  }

  join(known: State, arriving: State): State {
    const models = this.models.map((model, i) => model.join(known.models[i], arriving.models[i]));
    const busy = known.busy | arriving.busy;
    return busy === known.busy && models.every((state, i) => state === known.models[i]) ? known : { models, busy };
  }

  private drain(step: S): void {
    const queues = (step.drains ?? []).flatMap((name) => this.counters.queueFor(name) ?? []);
    const counters = new Set(queues.filter(({ id }) => this.busy & (1 << id)).map(({ counter }) => counter));
    const waits = this.counters.instructionsFor([...counters].map((counter) => ({ counter, count: 0 })));
    for (const made of paired(waits)) this.add(made, step);
  }

  private add(made: Instruction, before: S): void {
    const summary = summarize(made, this.isa);
    this.issue(this.wrap(made, before, summary), summary);
  }

  private issue(step: S, summary: Summary): void {
    const { models, states, counters } = this;
    const { policy = 'strict', meets } = this.options;
    for (let i = 0, fixes = 0; i < models.length; i++) {
      const needs = models[i].needs(states[i], summary, policy);
      if (needs.length === 0 || meets?.(step, i === 0 ? 'wait' : 'hazard') === false) continue;
      if (++fixes > MOST_FIXES) throw new Error(`no fix meets what ${summary.instruction.op} needs`);
      for (const made of needs[0].fix) this.add(made, step);
      i = -1;
    }
    for (let i = 0; i < models.length; i++) states[i] = models[i].step(states[i], summary, 0);
    this.out.push(step);
    if (this.busy !== 0) {
      for (const { counter, count } of counters.waitsOf(summary)) {
        if (count === 0)
          for (const queue of counters.queues) if (queue.counter === counter) this.busy &= ~(1 << queue.id);
      }
    }
    for (const { id } of counters.trafficOf(summary.kind).queues) this.busy |= 1 << id;
    if (summary.kind.flow !== 'call') return;
    // A callee waits for every result before it starts and before it returns, but leaves its stores under way.
    states[0] = this.waits.afterCall(states[0] as Claims);
    this.busy = -1;
  }
}

export interface SyncOptions<S> {
  /** The code is a function's. Its caller may have left operations under way, and may have read any SGPR. */
  readonly startsBusy?: boolean;
  readonly policy?: Policy;
  /** The block where the code starts, if that is not the first. */
  readonly entry?: number;
  /** Whether to meet a step's needs of one kind. By default all are met. */
  readonly meets?: (step: S, need: 'wait' | 'hazard') => boolean;
}

/** The model of only those hazards that the code can have. */
function hazardsOf(blocks: readonly (readonly (Summary | undefined)[])[], isa: InstructionSet): HazardModel {
  const kinds = new Set<Kind>(GUARDS.map((guard) => summarize(guard, isa).kind));
  for (const block of blocks) for (const summary of block) if (summary) kinds.add(summary.kind);
  return shared(hazardChoosers, isa, () => hazardModels(isa))(kinds);
}

/** Gives the blocks again. One that no path reaches comes back empty. */
export function insertSync<S extends Step>(
  blocks: readonly (readonly S[])[],
  target: Target,
  isa: InstructionSet,
  wrap: Wrap<S>,
  options: SyncOptions<S> = {},
): S[][] {
  const { startsBusy = false, entry = 0 } = options;
  const summaries = blocks.map((steps) =>
    steps.map(({ instruction, summary }) => summary ?? (instruction && summarize(instruction, isa))),
  );
  const hazards = hazardsOf(summaries, isa);
  const inserter = new Inserter(target, isa, wrap, hazards, options);
  const initial = inserter.models.map((model) => (startsBusy && model === hazards ? hazards.afterCall : model.initial));
  const results = blocks.map((): S[] => []);
  const starts: (State | undefined)[] = [];
  const isStale = new Uint8Array(blocks.length + 1);
  starts[entry] = { models: initial, busy: startsBusy ? -1 : 0 };
  isStale[entry] = 1;
  let runs = 0;
  /** Gives the first block that it has made stale, or else the next one. */
  function visit(index: number): number {
    let next = index + 1;
    if (!isStale[index]) return next;
    isStale[index] = 0;
    runs++;
    results[index] = inserter.run(blocks[index], summaries[index], starts[index] as State, (state, to = index + 1) => {
      const known = starts[to];
      starts[to] = known ? inserter.join(known, state) : state;
      if (starts[to] === known) return;
      isStale[to] = 1;
      next = Math.min(next, to);
    });
    return next;
  }
  // A loop is settled before what follows it runs, so that code does not wait for what the loop's own waits will end.
  for (let index = 0; index < blocks.length && runs < MOST_RUNS * blocks.length; ) index = visit(index);
  // That is slow for a chain of backward branches, down which one sweep carries every change.
  while (isStale.subarray(0, blocks.length).includes(1)) {
    for (let index = 0; index < blocks.length; index++) visit(index);
    for (let index = blocks.length - 1; index >= 0; index--) visit(index);
  }
  return results;
}
