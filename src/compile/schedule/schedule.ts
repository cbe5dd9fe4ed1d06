/** Orders each block: first for few registers, and then with loads as early as the occupancy that this allows. */
import { resourcesOf } from '../../target/resources.js';
import { leastWavesOf, limitsOf, vgprsFor } from '../allocate/limits.js';
import type { Body } from '../ir/body.js';

import type { Node } from '../ir/node.js';
import type { Settings } from '../settings.js';
import { delayed } from './delay.js';
import { type Budget, withEarlyLoads } from './early-loads.js';
import { levelled } from './levels.js';
import { type Demand, Pressure, vectorsOf } from './pressure.js';

/** Selection adds some registers, and allocation wastes some. */
const SLACK = { vgprs: 4, sgprs: 16 };
/** With more, fewer waves fit before gfx10. */
const USUAL_SGPRS = 80;

const WORTH_LEVELLING = 16;

const peakOf = (profile: readonly Demand[]): number =>
  vectorsOf(profile.reduce((most, demand) => Math.max(most, demand), 0));

function budgetFor(settings: Settings, peak: number): Budget {
  const limits = limitsOf(settings);
  let waves = resourcesOf(settings.target.processor).wavesPerSimd;
  while (waves > leastWavesOf(settings) && vgprsFor(settings, waves) < peak + SLACK.vgprs / 2) waves--;
  return {
    vgprs: Math.min(vgprsFor(settings, waves), limits.vgprs) - SLACK.vgprs,
    sgprs: Math.min(limits.sgprs, USUAL_SGPRS) - SLACK.sgprs,
  };
}

export function schedule(body: Body, settings: Settings, savesRegisters: boolean): void {
  const pressure = new Pressure(body, settings.target.wavefrontSize / 32);
  const marks = new Uint8Array(body.nodeCount);
  const scratch = new Int32Array(body.nodeCount);
  const ample = savesRegisters ? 0 : budgetFor(settings, 0).vgprs / 2;
  const profiles = body.blocks.map((block) => {
    const { nodes } = block;
    let best = pressure.profile(block, nodes);
    const consider = (order: Node[], tolerance: number) => {
      const profile = pressure.profile(block, order);
      if (peakOf(profile) > peakOf(best) + tolerance) return;
      [block.nodes, best] = [order, profile];
    };
    // No order needs fewer registers than the block starts and ends with.
    const excess = () => peakOf(best) - Math.max(ample, vectorsOf(best[0] ?? 0), vectorsOf(best.at(-1) ?? 0));
    if (excess() > 0) consider(delayed(block, nodes, pressure, marks), 1);
    if (excess() > WORTH_LEVELLING) {
      const { nodes: order, isEager } = levelled(block, nodes, scratch);
      consider(delayed(block, order, pressure, marks, isEager), -1);
    }
    return best;
  });
  if (savesRegisters) return;
  const budget = budgetFor(
    settings,
    profiles.reduce((most, profile) => Math.max(most, peakOf(profile)), 0),
  );
  for (const [i, block] of body.blocks.entries())
    block.nodes = withEarlyLoads(block, profiles[i], pressure, budget, marks);
}
