// The process that scripts/fuzz-compiler.js starts. It tells its parent of each module before it compiles it.
import { readFileSync } from 'node:fs';
import { randomModule } from './generate/program.js';
import { shrink } from './shrink.js';
import { gpusFor, Trial } from './trial.js';

const { first, end, deadline, file, gpu: onlyGpu, shrinkSeconds } = JSON.parse(process.argv[2]);
const GPUS_PER_MODULE = 2;
const tell = (message) => new Promise((sent) => process.send(message, sent));

for (let seed = first; seed < end && Date.now() < deadline; seed++) {
  await tell({ seed, gpu: 'the generator', text: '' });
  const given = file ? readFileSync(file, 'utf8') : randomModule(seed);
  await tell({ seed, gpu: 'the evaluator', text: given });
  const trial = new Trial(given);
  for (const gpu of onlyGpu ? [onlyGpu] : gpusFor(seed, GPUS_PER_MODULE)) {
    await tell({ seed, gpu, text: trial.text });
    const fault = await trial.faultOn(gpu);
    if (!fault) continue;
    await tell({ seed, gpu, ...(await shrink({ text: trial.text, fault }, gpu, Date.now() + 1000 * shrinkSeconds)) });
    break;
  }
}
process.exit(0);
