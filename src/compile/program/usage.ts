/** What a function needs together with all that it may call. */
import { Adjacency } from '../../graph/adjacency.js';
import { stronglyConnectedComponents } from '../../graph/components.js';
import type { Func } from '../../llvm-ir/module.js';
import { limitsOf, NAMEABLE } from '../allocate/limits.js';
import type { Usage } from '../compiled.js';
import type { Compiled } from '../pipeline.js';
import type { Program } from './program.js';

/** A function of another object may use all that a work-group of any size leaves it. */
function unknownUsage({ settings, usage }: Compiled): Usage {
  const limits = limitsOf({ ...settings, maxGroupSize: 1024 });
  const vgprs = Math.min(limits.vgprs, NAMEABLE);
  return { ...usage, vgprs, sgprs: limits.sgprs, usesVcc: true, scratchBytes: 0, hasDynamicStack: true };
}

const widest = (a: Usage, b: Usage): Usage => ({
  ...a,
  vgprs: Math.max(a.vgprs, b.vgprs),
  agprs: Math.max(a.agprs, b.agprs),
  sgprs: Math.max(a.sgprs, b.sgprs),
  usesVcc: a.usesVcc || b.usesVcc,
  usesFlatScratch: a.usesFlatScratch || b.usesFlatScratch,
  scratchBytes: Math.max(a.scratchBytes, b.scratchBytes),
  hasDynamicStack: a.hasDynamicStack || b.hasDynamicStack,
});

export function totalUsages(program: Program, all: readonly Compiled[]): Usage[] {
  if (all.every(({ callees }) => callees.size === 0)) return all.map(({ usage }) => usage);
  const numbers = new Map(all.map(({ source }, i) => [source, i]));
  const numbered = (functions: readonly Func[]) => functions.flatMap((func) => numbers.get(func) ?? []);
  const successors = all.map(({ callees }) =>
    [...callees].flatMap((callee) => numbered(callee ? [callee] : program.addressed)),
  );
  const totals: Usage[] = [];
  for (const component of stronglyConnectedComponents(
    Adjacency.from(all.length, (i) => successors[i]),
  ).members.toReversed()) {
    const members = [...component];
    const called = members.flatMap((i) => successors[i]);
    const unknown = members.filter((i) => [...all[i].callees].some((callee) => !callee || !program.isExact(callee)));
    const below = [...called.flatMap((i) => totals[i] ?? []), ...unknown.map((i) => unknownUsage(all[i]))];
    const frames = members.reduce((sum, i) => sum + all[i].usage.scratchBytes, 0);
    const most = [...members.map((i) => all[i].usage), ...below].reduce(widest);
    const scratchBytes = frames + Math.max(0, ...below.map((usage) => usage.scratchBytes));
    const hasDynamicStack = most.hasDynamicStack || called.some((i) => members.includes(i));
    for (const i of members) totals[i] = { ...widest(all[i].usage, most), scratchBytes, hasDynamicStack };
  }
  return totals;
}
