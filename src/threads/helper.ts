/** The entry point of a worker thread that runs a share of each launch. */
import { parentPort, workerData } from 'node:worker_threads';
import { Core } from '../emulate/schedule/core.js';
import { assist } from '../emulate/schedule/dispatcher.js';
import type { Plan } from '../emulate/state/plan.js';

const core = new Core(workerData);

parentPort?.on('message', (plan: Plan) => {
  const outcome = assist(core, plan);
  if (outcome) parentPort?.postMessage(outcome);
});
