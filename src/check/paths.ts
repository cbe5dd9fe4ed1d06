/**
 * The paths that a run can take. Two branches on the same unchanged condition are one decision, so the blocks between
 * them are copied for each outcome, and a copy has only the edges that agree with it.
 */
import { NONE } from '../graph/adjacency.js';
import { solveBackward } from '../graph/data-flow.js';
import { Graph } from '../graph/graph.js';
import { Code } from '../isa/registers.js';
import { endOf, Flag, findAccess, firstOf, overlaps, type PackedAccess } from '../isa/summary/access.js';
import type { Summary } from '../isa/summary/summary.js';
import type { Block, Routine } from '../program/flow/routine.js';

export interface Paths {
  readonly graph: Graph;
  /** The block of each node. Several nodes may share one. */
  readonly blocks: readonly Block[];
}

/** Something that a branch tests, and its value if the branch is taken. */
interface Test {
  readonly key: string;
  readonly registers: readonly PackedAccess[];
  readonly ifTaken: boolean;
}

/** A set of conditions is the bits of an integer, and those known to be true share one with those known to be false. */
const MOST_CONDITIONS = 15;
/** How many of the conditions that several branches test are considered at most. */
const MOST_CANDIDATES = 240;
/** Past this many copies for each block, the plain graph has to do. */
const MOST_COPIES = 8;

/** Whether the register that each tests is other than zero if it is taken. */
const BRANCHES: Readonly<Record<string, boolean | undefined>> = {
  s_cbranch_scc0: false,
  s_cbranch_scc1: true,
  s_cbranch_vccz: false,
  s_cbranch_vccnz: true,
  s_cbranch_execz: false,
  s_cbranch_execnz: true,
};

/** Each comparison of integers that is the negation of another. */
const NEGATIONS: ReadonlyMap<string, string> = new Map(
  ['i32', 'u32', 'u64'].flatMap((type) =>
    Object.entries({ lg: 'eq', ge: 'lt', le: 'gt' }).map(([a, b]) => [`s_cmp_${a}_${type}`, `s_cmp_${b}_${type}`]),
  ),
);

const writes = ({ accesses }: Summary, register: PackedAccess): boolean =>
  accesses.some((access) => access & Flag.Write && overlaps(access, register));

/** The register that a block's branch reads and, if the block has computed that from SGPRs, the computation too. */
function testsOf(instructions: readonly Summary[], { start, end, target, next }: Block): Test[] {
  const branch = instructions[end - 1];
  const ifTaken = BRANCHES[branch.kind.definition.op];
  if (ifTaken === undefined || target === next) return [];
  const flag = findAccess(branch.accesses, Flag.Read);
  const tests = [{ key: `${firstOf(flag)}`, registers: [flag], ifTaken }];
  let at = end - 2;
  while (at >= start && !writes(instructions[at], flag)) at--;
  if (at < start) return tests;
  const { kind, accesses } = instructions[at];
  const registers = accesses.filter((access) => access & Flag.Read);
  const since = instructions.slice(at, end);
  const isRepeatable =
    ['SOPC', 'SOP2'].includes(kind.definition.encoding) &&
    accesses.some(
      (access) => access & Flag.Write && firstOf(access) <= firstOf(flag) && endOf(access) >= endOf(flag),
    ) &&
    !since.some((each) => each.kind.flow === 'call' || registers.some((register) => writes(each, register)));
  if (!isRepeatable) return tests;
  const { op, uses } = instructions[at].instruction;
  const key = `${firstOf(flag)} ${NEGATIONS.get(op) ?? op} ${JSON.stringify(uses)}`;
  return [...tests, { key, registers, ifTaken: ifTaken !== NEGATIONS.has(op) }];
}

/** What a block does to the conditions, each as a set of them. */
interface Summarized {
  readonly changes: number;
  readonly tests: number;
  readonly trueIfTaken: number;
}

/** A few conditions, each with a bit. */
class Conditions {
  readonly summaries: readonly Summarized[];
  private readonly liveAfter: readonly number[];

  /** `tests` are by block. */
  constructor(
    instructions: readonly Summary[],
    { graph, blocks }: Routine,
    tests: readonly (readonly Test[])[],
    private readonly chosen: readonly Test[],
  ) {
    const bits = new Map(chosen.map(({ key }, i) => [key, 1 << i]));
    const dependents = new Int32Array(Code.Vgpr);
    for (const [i, { registers }] of chosen.entries()) {
      for (const access of registers)
        for (let code = firstOf(access); code < endOf(access); code++) dependents[code] |= 1 << i;
    }
    const maskOf = (some: readonly Test[]) => some.reduce((mask, { key }) => mask | (bits.get(key) ?? 0), 0);
    this.summaries = blocks.map((block, node) => ({
      changes: changesOf(instructions, block, dependents),
      tests: maskOf(tests[node]),
      trueIfTaken: maskOf(tests[node].filter(({ ifTaken }) => ifTaken)),
    }));
    const transfer = (node: number, after: number) =>
      (after | this.summaries[node].tests) & ~this.summaries[node].changes;
    this.liveAfter = solveBackward(graph, { initial: 0, transfer, join: (a, b) => a | b });
  }

  /** The conditions that a branch may test again, unchanged since the start of a block. */
  liveBefore(node: number): number {
    const { tests, changes } = this.summaries[node];
    return (this.liveAfter[node] | tests) & ~changes;
  }

  /** The conditions that are tested twice with no change in between. */
  get repeated(): Test[] {
    const mask = this.summaries.reduce((all, { tests }, node) => all | (tests & this.liveAfter[node]), 0);
    return this.chosen.filter((_, i) => mask & (1 << i));
  }
}

/** `dependents` has, for each register, the conditions that change with it. */
function changesOf(instructions: readonly Summary[], { start, end }: Block, dependents: Int32Array): number {
  let changes = 0;
  for (let index = start; index < end; index++) {
    const { kind, accesses } = instructions[index];
    if (kind.flow === 'call' || (kind.unit === 'salu' && kind.tags.has('relative'))) return -1;
    for (let at = 0; at < accesses.length; at++) {
      const access = accesses[at];
      if (!(access & Flag.Write && access & Flag.Scalar)) continue;
      for (let code = firstOf(access); code < endOf(access); code++) changes |= dependents[code];
    }
  }
  return changes;
}

/** The conditions that are worth remembering, if any are. */
function repeatedConditions(instructions: readonly Summary[], routine: Routine): Conditions | undefined {
  const tests = routine.blocks.map((block) => testsOf(instructions, block));
  const seen = new Set<string>();
  const candidates = new Map<string, Test>();
  for (const test of tests.flat()) {
    if (seen.has(test.key) && candidates.size < MOST_CANDIDATES) candidates.set(test.key, test);
    seen.add(test.key);
  }
  const repeated: Test[] = [];
  for (const left = [...candidates.values()]; left.length > 0; ) {
    repeated.push(...new Conditions(instructions, routine, tests, left.splice(0, 2 * MOST_CONDITIONS)).repeated);
  }
  return repeated.length > 0
    ? new Conditions(instructions, routine, tests, repeated.slice(0, MOST_CONDITIONS))
    : undefined;
}

/** The routine itself if no decision is made twice. */
export function feasiblePaths(instructions: readonly Summary[], routine: Routine): Paths {
  const conditions = routine.blocks.length > 2 ? repeatedConditions(instructions, routine) : undefined;
  return (conditions && copyBlocks(routine.blocks, conditions)) ?? routine;
}

/** An outcome is remembered only while a later branch may test it again. */
function copyBlocks(blocks: readonly Block[], conditions: Conditions): Paths | undefined {
  const copies = [{ node: 0, trues: 0, falses: 0 }];
  const numbers = new Map([[0, 0]]);
  function copyOf(node: number, allTrues: number, allFalses: number): number {
    const live = conditions.liveBefore(node);
    const [trues, falses] = [allTrues & live, allFalses & live];
    const key = ((trues << MOST_CONDITIONS) | falses) * blocks.length + node;
    if (!numbers.has(key)) numbers.set(key, copies.push({ node, trues, falses }) - 1);
    return numbers.get(key) ?? NONE;
  }
  const successors: number[][] = [];
  for (const { node, trues, falses } of copies) {
    if (copies.length > MOST_COPIES * blocks.length) return undefined;
    const { tests, trueIfTaken } = conditions.summaries[node];
    const follow = (to: number, nowTrue: number): number[] => {
      const [allTrues, allFalses] = [trues | nowTrue, falses | (tests & ~nowTrue)];
      return to === NONE || allTrues & allFalses ? [] : [copyOf(to, allTrues, allFalses)];
    };
    successors.push([...follow(blocks[node].target, trueIfTaken), ...follow(blocks[node].next, tests & ~trueIfTaken)]);
  }
  return {
    graph: Graph.from(copies.length, (copy) => successors[copy]),
    blocks: copies.map(({ node }) => blocks[node]),
  };
}
