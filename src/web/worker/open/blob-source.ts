import type { ByteSource } from '../../../core/bytes/byte-source.js';
import { InputError } from '../../../core/errors.js';

/**
 * Each read is a slow call into the browser, so small reads share one. An ELF file is read around its two ends by turns,
 * which takes two windows.
 */
const WINDOW_SIZE = 1 << 17;
const WINDOWS = 2;

/** Positioned reads of a file, so that only the parts that are looked at come into memory. */
export function blobSource(name: string, blob: Blob): ByteSource {
  const reader = new FileReaderSync();
  function fetch(offset: number, size: number): Uint8Array {
    try {
      return new Uint8Array(reader.readAsArrayBuffer(blob.slice(offset, offset + size)));
    } catch {
      throw new InputError(`cannot read ${name}: it is no file, or has changed since it was opened`);
    }
  }
  let windows: { start: number; bytes: Uint8Array }[] = [];
  return {
    size: blob.size,
    read(offset, size) {
      if (size > WINDOW_SIZE / 2) return fetch(offset, size);
      let window = windows.find(({ start, bytes }) => start <= offset && offset + size <= start + bytes.length);
      if (!window) {
        const start = Math.max(0, offset - WINDOW_SIZE / 2);
        window = { start, bytes: fetch(start, WINDOW_SIZE) };
      }
      windows = [window, ...windows.filter((other) => other !== window)].slice(0, WINDOWS);
      // A copy, since a view would keep the whole window alive.
      return window.bytes.slice(offset - window.start, offset - window.start + size);
    },
  };
}
