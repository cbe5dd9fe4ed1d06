/** What a function needs together with all that it may call. */

import { alignUp } from '../../core/numbers.js';
import { Adjacency } from '../../graph/adjacency.js';
import { stronglyConnectedComponents } from '../../graph/components.js';
import type { Func } from '../../llvm-ir/module.js';
import { ACCUM_GRANULE } from '../../object/occupancy.js';
import { resourcesOf } from '../../target/resources.js';
import { limitsOf, NAMEABLE } from '../allocate/limits.js';
import type { Usage } from '../compiled.js';
import type { Compiled } from '../pipeline.js';
import { isKernel, MAX_GROUP_SIZE, settingsOf } from '../settings.js';
import type { Program } from './program.js';

/**
 * A function of another object may use all that its own attributes leave it, whatever its caller's say. Where AGPRs share
 * the VGPRs' file, it may have up to half as AGPRs, and the caller adds as many of those as its groups have room for.
 */
function unknownUsage({ settings, usage }: Compiled, callee: Func | undefined): Usage {
  const { target } = settings;
  const { processor } = target;
  const unbounded = {
    ...settings,
    leastWaves: 1,
    mostVgprs: Number.POSITIVE_INFINITY,
    mostSgprs: Number.POSITIVE_INFINITY,
  };
  const limits = limitsOf(callee ? settingsOf(callee, target) : { ...unbounded, maxGroupSize: MAX_GROUP_SIZE });
  const { unifiedAgprs } = resourcesOf(processor);
  const room = limitsOf(unbounded).vgprs;
  const vgprs = Math.min(limits.vgprs, NAMEABLE, room - (unifiedAgprs ? alignUp(usage.agprs, ACCUM_GRANULE) : 0));
  const left = Math.max(room - alignUp(Math.max(vgprs, usage.vgprs), ACCUM_GRANULE), 0);
  const agprs = unifiedAgprs ? Math.min(limits.vgprs / 2, left) : processor.features.has('cdna1') ? vgprs : 0;
  return { ...usage, vgprs, agprs, sgprs: limits.sgprs, usesVcc: true, scratchBytes: 0, hasDynamicStack: true };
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
  const exported = program.roots.filter((global) => global.kind === 'function').filter((func) => !isKernel(func));
  const numbered = (functions: readonly Func[]) => functions.flatMap((func) => numbers.get(func) ?? []);
  const successors = all.map(({ callees }) =>
    [...callees].flatMap((callee) => numbered(callee ? [callee] : program.addressed)),
  );
  // In a whole program, a pointer leads to one of its functions, though perhaps to one whose address only the host took.
  const isElsewhere = (callee: Func | undefined) =>
    callee
      ? !program.isExact(callee)
      : !program.options.wholeProgram || exported.some((func) => !program.addressed.includes(func));
  const totals: Usage[] = [];
  for (const component of stronglyConnectedComponents(
    Adjacency.from(all.length, (i) => successors[i]),
  ).members.toReversed()) {
    const members = [...component];
    const called = members.flatMap((i) => successors[i]);
    const unknown = members.flatMap((i) =>
      [...all[i].callees].filter(isElsewhere).map((callee) => unknownUsage(all[i], callee)),
    );
    const below = [...called.flatMap((i) => totals[i] ?? []), ...unknown];
    const frames = members.reduce((sum, i) => sum + all[i].usage.scratchBytes, 0);
    const most = [...members.map((i) => all[i].usage), ...below].reduce(widest);
    const scratchBytes = frames + Math.max(0, ...below.map((usage) => usage.scratchBytes));
    const hasDynamicStack = most.hasDynamicStack || called.some((i) => members.includes(i));
    for (const i of members) totals[i] = { ...widest(all[i].usage, most), scratchBytes, hasDynamicStack };
  }
  return totals;
}
