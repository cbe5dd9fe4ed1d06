/**
 * The socket to the Python package. A message is the length of its header in four bytes, the header as JSON, and then
 * the blobs whose `sizes` the header lists. Reads and writes block, so that `.include` can ask Python for a file, and a
 * buffer can be read straight into the emulator's memory.
 */
import { readSync, writeSync } from 'node:fs';

/** Node takes less than 2 GiB in one call. */
const MOST_AT_ONCE = 2 ** 30;

export interface Message<Body> {
  readonly body: Body;
  readonly blobs?: readonly Uint8Array[];
}

/** A place in one of the ranges of memory that Python lends for a call. */
export interface Place {
  readonly region: number;
  readonly offset: number;
}

/** Kills the process with a signal, which works even while other threads are busy. */
export const exitNow = (): void => void process.kill(process.pid, 'SIGKILL');

export class Channel {
  constructor(private readonly descriptor: number) {}

  receive<Body>(): Required<Message<Body>> {
    const length = this.fill(Buffer.allocUnsafe(4)).readUInt32LE();
    const { body, sizes }: { body: Body; sizes: number[] } = JSON.parse(
      this.fill(Buffer.allocUnsafe(length)).toString(),
    );
    return { body, blobs: sizes.map((size) => this.fill(new Uint8Array(size))) };
  }

  send(kind: 'result' | 'error' | 'include' | 'read' | 'write', { body, blobs = [] }: Message<unknown>): void {
    const header = Buffer.from(`    ${JSON.stringify({ kind, body, sizes: blobs.map(({ length }) => length) })}`);
    header.writeUInt32LE(header.length - 4);
    for (const bytes of [header, ...blobs]) {
      for (let done = 0; done < bytes.length; ) {
        done += writeSync(this.descriptor, bytes, done, Math.min(bytes.length - done, MOST_AT_ONCE));
      }
    }
  }

  /** Fills `target` from Python's memory. The answer is the bare bytes. */
  read(place: Place, target: Uint8Array): Uint8Array {
    this.send('read', { body: { ...place, size: target.length } });
    return this.fill(target);
  }

  private fill<Bytes extends Uint8Array>(target: Bytes): Bytes {
    for (let done = 0; done < target.length; ) {
      const count = readSync(this.descriptor, target, done, Math.min(target.length - done, MOST_AT_ONCE), null);
      if (count === 0) exitNow();
      done += count;
    }
    return target;
  }
}
