/** The program of a thread that helps with launches. */
import { parentPort, workerData } from 'node:worker_threads';
import { Core } from '../emulate/schedule/core.js';
import { assist } from '../emulate/schedule/dispatcher.js';
import type { Plan } from '../emulate/state/plan.js';

const core = new Core(workerData);

parentPort?.on('message', (plan: Plan) => {
  const outcome = assist(core, plan);
  if (outcome) parentPort?.postMessage(outcome);
});
