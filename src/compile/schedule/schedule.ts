/** Orders each block: first for few registers, and then with loads as early as the occupancy that this allows. */
import { resourcesOf } from '../../target/resources.js';
import { leastWavesOf, limitsOf, vgprsFor } from '../allocate/limits.js';
import type { Block, Body } from '../ir/body.js';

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

/** In VGPRs that might be saved. */
const WORTH_LEVELLING = 16;

function peakOf(profile: readonly Demand[]): number {
  let most = 0;
  for (let i = 0; i < profile.length; i++) if (profile[i] > most) most = profile[i];
  return vectorsOf(most);
}

function budgetFor(settings: Settings, peak: number): Budget {
  const limits = limitsOf(settings);
  let waves = resourcesOf(settings.target.processor).wavesPerSimd;
  while (waves > leastWavesOf(settings) && vgprsFor(settings, waves) < peak + SLACK.vgprs / 2) waves--;
  return {
    vgprs: Math.min(vgprsFor(settings, waves), limits.vgprs) - SLACK.vgprs,
    sgprs: Math.min(limits.sgprs, USUAL_SGPRS) - SLACK.sgprs,
  };
}

/** Takes the order that needs the fewest registers, and gives its profile. */
function saveRegisters(block: Block, given: Demand[], pressure: Pressure, ample: number, marks: Uint8Array): Demand[] {
  const { nodes } = block;
  // No order needs fewer registers than the block starts and ends with.
  const least = Math.max(ample, vectorsOf(given[0]), vectorsOf(given[given.length - 1]));
  let best = given;
  const consider = (order: Node[], tolerance: number) => {
    const profile = pressure.profile(block, order);
    if (peakOf(profile) > peakOf(best) + tolerance) return;
    [block.nodes, best] = [order, profile];
  };
  if (peakOf(best) > least || ample === 0) consider(delayed(block, nodes, pressure, marks), 1);
  if (peakOf(best) > least + WORTH_LEVELLING) {
    const { nodes: order, isEager } = levelled(block, nodes);
    consider(delayed(block, order, pressure, marks, isEager), -1);
  }
  return best;
}

export function schedule(body: Body, settings: Settings, savesRegisters: boolean): void {
  const { blocks } = body;
  const pressure = new Pressure(body, settings.target.wavefrontSize / 32);
  const marks = new Uint8Array(body.nodeCount);
  const roomy = budgetFor(settings, 0);
  const ample = savesRegisters ? 0 : roomy.vgprs / 2;
  const profiles: Demand[][] = [];
  let peak = 0;
  for (const block of blocks) {
    let profile = pressure.profile(block, block.nodes);
    let own = peakOf(profile);
    if (profile.length > 2 && (own > ample || savesRegisters)) {
      profile = saveRegisters(block, profile, pressure, ample, marks);
      own = peakOf(profile);
    }
    profiles.push(profile);
    if (own > peak) peak = own;
  }
  if (savesRegisters) return;
  const budget = peak <= roomy.vgprs ? roomy : budgetFor(settings, peak);
  for (let i = 0; i < blocks.length; i++)
    blocks[i].nodes = withEarlyLoads(blocks[i], profiles[i], pressure, budget, marks);
}
