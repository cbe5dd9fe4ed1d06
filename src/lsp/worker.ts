/** Where the server's worker thread starts. An exception ends it, and the server reports that. */
import { parentPort } from 'node:worker_threads';
import { type Input, TASKS, type Task } from './tasks.js';

parentPort?.on('message', ({ task, input }: { task: Task; input: Input }) =>
  parentPort?.postMessage(TASKS[task](input)),
);
