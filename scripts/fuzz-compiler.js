// Compiles random IR, runs it on the emulator, and compares the results with those of an evaluator.
//
//     node scripts/fuzz-compiler.js [--seed FIRST] [--seconds N] [--programs N] [--gpu GPU] [--shrink SECONDS] [FILE]
//
// Each failure is shrunk and kept. With a FILE that was kept, it tries that one again.
import { fork } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';

/** Long enough for any module, on a busy machine. */
const HANG_SECONDS = 60;
/** Each kernel runs once, so optimising its translation would not pay, and most objects die young. */
const WORKER_FLAGS = ['--liftoff-only', '--max-semi-space-size=64', '--single-threaded-gc'];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: 'string', default: '1000' },
    seconds: { type: 'string', default: '60' },
    programs: { type: 'string', default: '1e9' },
    shrink: { type: 'string', default: '10' },
    gpu: { type: 'string' },
  },
});
const [file] = positionals;
const folder = mkdtempSync(join(tmpdir(), 'wavesmith-fuzz-'));
const settings = {
  end: Number(values.seed) + (file ? 1 : Number(values.programs)),
  deadline: Date.now() + 1000 * Number(values.seconds),
  shrinkSeconds: Number(values.shrink),
  gpu: values.gpu,
  file,
};
let [next, failures] = [Number(values.seed), 0];

// The worker takes the compiler from its sources, for the validators. Its helpers import vitest for what it does not use.
const outside = {
  name: 'outside',
  setup({ onResolve }) {
    onResolve({ filter: /^vitest$/ }, () => ({ external: true, sideEffects: false }));
    onResolve({ filter: /\/dist\/index\.js$/ }, () => ({ path: resolve('dist/index.js'), external: true }));
  },
};
const bundle = join(folder, 'worker.mjs');
await build({
  entryPoints: ['test/compile/random/worker.js'],
  outfile: bundle,
  bundle: true,
  platform: 'node',
  format: 'esm',
  plugins: [outside],
});

function report({ seed, gpu, text, fault }) {
  const kept = join(folder, `${seed}.ll`);
  writeFileSync(kept, text);
  console.log(`seed ${seed} on ${gpu}: ${kept}\n  ${fault.split('\n').slice(0, 4).join('\n  ')}`);
  failures++;
}

/** A module that hangs or kills the worker is a failure too, and a new worker goes on after it. */
function runWorker() {
  const worker = fork(bundle, [JSON.stringify({ ...settings, first: next })], { execArgv: WORKER_FLAGS });
  const watchdog = setTimeout(() => worker.kill('SIGKILL'), (HANG_SECONDS + settings.shrinkSeconds) * 1000);
  let current;
  worker.on('message', (message) => {
    watchdog.refresh();
    [current, next] = [message, message.seed + 1];
    if (message.fault) report(message);
  });
  return new Promise((done, fail) => {
    worker.on('exit', (status, signal) => {
      clearTimeout(watchdog);
      if (status !== 0 && !current) return fail(new Error(`the worker stopped before seed ${next}`));
      if (status !== 0) report({ ...current, fault: signal === 'SIGKILL' ? 'it does not end' : 'the process died' });
      done();
    });
  });
}

while (next < settings.end && Date.now() < settings.deadline) await runWorker();
console.log(`${next - Number(values.seed)} programs from seed ${values.seed}, ${failures} failures`);
rmSync(failures === 0 ? folder : bundle, { recursive: true });
process.exitCode = failures === 0 ? 0 : 1;
