/** The process behind the Python package. Its argument is the descriptor of a socket, on which it serves each call. */
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Emulator } from '../api/emulator.js';
import { InputError } from '../core/errors.js';
import { Pool } from '../threads/pool.js';
import { Channel } from './channel.js';
import { Methods, type Request } from './methods.js';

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
  }
}

new Worker(join(__dirname, 'watchdog.cjs'));
void serve(new Channel(Number(process.argv[2])));
