import { expect, onTestFinished, test } from 'vitest';
import { Pool } from '../../src/threads/pool.js';

const ECHO = `import { parentPort } from 'node:worker_threads';
parentPort.on('message', (plan) => {
  if (plan === 'crash') throw new Error('the thread has crashed');
  parentPort.postMessage(plan);
});`;

test('a crashed thread fails its own launch, and none after the pool is dismissed', async () => {
  const pool = new Pool(new URL(`data:text/javascript,${encodeURIComponent(ECHO)}`));
  onTestFinished(() => pool.dismiss());
  pool.invite(undefined, 'crash', 1);
  await expect(pool.outcome()).rejects.toThrow('the thread has crashed');
  pool.dismiss();
  pool.invite(undefined, 'next', 1);
  expect(await pool.outcome()).toBe('next');
});
