import { expect, it } from 'vitest';
import { extraSgprs, occupancy, totalVgprs } from '../../src/object/occupancy.js';
import { findProcessor } from '../../src/target/processors.js';
import { makeTarget } from '../../src/target/target.js';

it.each([
  ['gfx700', '', { sgprs: 57 }, 8],
  ['gfx900', '', { sgprs: 81 }, 9],
  ['gfx900', '', { vgprs: 25 }, 9],
  ['gfx900', '', { vgprs: 129 }, 1],
  ['gfx900', '', { ldsBytes: 20_000 }, 3],
  ['gfx90a', '', { vgprs: 129 }, 3],
  ['gfx950', '', { ldsBytes: 20_000 }, 8],
  ['gfx1010', '', { sgprs: 106 }, 20],
  ['gfx1030', '', { vgprs: 65 }, 12],
  ['gfx1030', '+wavefrontsize64', { vgprs: 65 }, 7],
  ['gfx1030', '', { ldsBytes: 20_000 }, 12],
  ['gfx1030', '', { workGroupSize: 192 }, 16],
  ['gfx1030', '', { workGroupSize: 192, ldsBytes: 1000 }, 16],
  ['gfx1030', '', { workGroupSize: 192, ldsBytes: 4096 }, 15],
  ['gfx1030', '+cumode', { workGroupSize: 576, ldsBytes: 9000 }, 9],
  ['gfx1250', '', { workGroupSize: 64, ldsBytes: 6000 }, 14],
  ['gfx900', '', { workGroupSize: 1024, ldsBytes: 4096 }, 8],
  ['gfx1030', '', { workGroupSize: 192, fixedWorkGroupSize: true }, 15],
  ['gfx1010', '', { workGroupSize: 64, fixedWorkGroupSize: true }, 16],
  ['gfx1100', '', { vgprs: 97 }, 12],
  ['gfx1102', '', { vgprs: 97 }, 9],
  ['gfx1250', '', { vgprs: 600 }, 1],
])('%s %s with %j runs %i waves', (mcpu, mattr, usage, waves) => {
  const light = { sgprs: 8, vgprs: 2, ldsBytes: 0, workGroupSize: 256 };
  expect(occupancy(makeTarget({ mcpu, mattr }), { ...light, ...usage }).waves).toBe(waves);
});

it('adds AGPRs to VGPRs only in a unified file', () => {
  expect(['gfx908', 'gfx90a'].map((name) => totalVgprs(findProcessor(name), 10, 5))).toEqual([10, 18]);
});

it('counts the special SGPRs of each generation', () => {
  const extra = (special) =>
    ['gfx700', 'gfx900', 'gfx942', 'gfx1010'].map((name) => extraSgprs(findProcessor(name), special));
  expect(extra({ vcc: true })).toEqual([2, 2, 6, 2]);
  expect(extra({ xnackMask: true })).toEqual([0, 4, 6, 0]);
  expect(extra({ flatScratch: true })).toEqual([4, 6, 6, 0]);
});
