/** The process behind the Python package. Its argument is the descriptor of a socket, on which it serves each call. */
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Emulator } from '../api/launch/emulator.js';
import { InputError } from '../core/errors.js';
import { Pool } from '../threads/pool.js';
import { Channel } from './channel.js';
import { Methods, type Request } from './methods.js';

/** Copying a buffer of this size takes longer than a full garbage collection. */
const LARGE_BUFFER_BYTES = 2 ** 26;

async function serve(channel: Channel): Promise<never> {
  const methods = new Methods(channel, new Emulator(new Pool(join(__dirname, '../threads/helper.cjs'))));
  for (;;) {
    const { body, blobs } = channel.receive<Request>();
    try {
      channel.send('result', await methods.call(body, blobs));
    } catch (error) {
      // After a fault of ours nothing here can be trusted, so the process ends and Python reports its stack.
      if (!(error instanceof InputError)) throw error;
      channel.send('error', { body: error.messages.join('\n') });
    }
    // V8 finishes its collections and compilations in tasks, which a blocking read would hold up.
    await new Promise(setImmediate);
    // V8 does not count the memory that the emulator gives up after a large launch, so it would keep gigabytes of it.
    if (body.method === 'run' && body.launch.regions.some((size) => size > LARGE_BUFFER_BYTES)) globalThis.gc?.();
  }
}

new Worker(join(__dirname, 'watchdog.cjs'));
void serve(new Channel(Number(process.argv[2])));
