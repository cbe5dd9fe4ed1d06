// Feeds the built commands mutated sources, objects, archives, bundles, names, words, YAML, kernels, arrays and IR.
//
//     node scripts/fuzz.js [--seed N] [--cases N] [--only KIND]
//
// A finding is any exit but 0 or an explained 1, a crash, or a case that does not end. Its input is kept.
import { fork } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { INPUT } from './fuzz/launches.js';

/** Long enough for a refusal at any stated limit, on a busy machine. */
const HANG_SECONDS = 60;

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    cases: { type: 'string', default: '20000' },
    only: { type: 'string', default: '' },
  },
});
const folder = mkdtempSync(join(tmpdir(), 'wavesmith-fuzz-'));
let findings = 0;

function report({ index, kind, command }, fault) {
  const kept = join(folder, `${kind}-${index}`);
  copyFileSync(join(folder, 'input'), kept);
  console.log(`wavesmith ${command.join(' ').replace(INPUT, kept)}\n  ${fault.split('\n').slice(0, 4).join('\n  ')}`);
  findings++;
}

/** Resolves to the case to go on from, since one that kills the worker must be passed over. */
function runFrom(first) {
  const worker = fork(
    new URL('fuzz/worker.js', import.meta.url),
    [folder, values.seed, first, values.cases, values.only],
    {
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    },
  );
  const watchdog = setTimeout(() => worker.kill('SIGKILL'), HANG_SECONDS * 1000);
  let current;
  worker.on('message', (message) => {
    watchdog.refresh();
    if (message.fault) {
      report(current, message.fault);
      worker.send('kept');
    } else current = message;
  });
  return new Promise((resolve, reject) => {
    worker.on('exit', (status, signal) => {
      clearTimeout(watchdog);
      if (status === 0) return resolve(Number(values.cases));
      if (!current) return reject(new Error('the worker did not start'));
      report(
        current,
        signal === 'SIGKILL' ? `no end after ${HANG_SECONDS} s` : `the process died (${signal ?? status})`,
      );
      resolve(current.index + 1);
    });
  });
}

for (let next = 0; next < Number(values.cases); ) next = await runFrom(next);
console.log(`${values.cases} cases, ${findings} findings`);
if (findings === 0) rmSync(folder, { recursive: true });
process.exitCode = findings === 0 ? 0 : 1;
