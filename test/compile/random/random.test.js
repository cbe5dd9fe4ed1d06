// `npm run fuzz:compiler` tries other seeds, and shrinks what fails.
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { range } from '../harness.js';
import { randomModule } from './generate/program.js';
import { gpusFor, Trial } from './trial.js';

const CASES = range(60, (seed) => [seed, ...gpusFor(seed, 1)]);

test.each(CASES)('the random module of seed %i gives on %s what its IR computes', async (seed, gpu) => {
  const trial = new Trial(randomModule(seed));
  const fault = await trial.faultOn(gpu);
  const kept = fault && join(mkdtempSync(join(tmpdir(), 'wavesmith-fuzz-')), `${seed}.ll`);
  if (kept) writeFileSync(kept, trial.text);
  expect(fault, `npm run fuzz:compiler -- ${kept} --gpu ${gpu}`).toBeUndefined();
});
