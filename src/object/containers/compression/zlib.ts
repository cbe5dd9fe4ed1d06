import { deflate, Z_NO_FLUSH, Z_OK, Z_STREAM_END, ZStream, zlibInflate, zlibInflateInit } from 'pako';
import { peek } from '../../../core/bytes/byte-source.js';
import { InputError } from '../../../core/errors.js';
import type { Codec } from '../compressed-bundle.js';

const CHUNK_SIZE = 1 << 18;
/** The densest that DEFLATE can be: 258 bytes from two bits. */
const HIGHEST_RATIO = 1032;

function fail(cause: string): never {
  throw new InputError(`the zlib stream ${cause}`);
}

export const codec: Codec = {
  async decompress(source, size) {
    if (size > source.size * HIGHEST_RATIO) fail(`is too short to hold the ${size} bytes that its header states`);
    const stream = new ZStream();
    zlibInflateInit(stream);
    // The spare byte shows a stream that is longer than stated.
    stream.output = new Uint8Array(size + 1);
    stream.avail_out = size + 1;
    for (let status: number = Z_OK; status !== Z_STREAM_END && stream.total_out <= size; ) {
      stream.input = peek(source, stream.total_in, CHUNK_SIZE);
      stream.next_in = 0;
      stream.avail_in = stream.input.length;
      if (stream.avail_in === 0) fail('is cut short');
      status = zlibInflate(stream, Z_NO_FLUSH);
      if (status !== Z_OK && status !== Z_STREAM_END) fail(`is damaged: ${stream.msg || 'it needs a dictionary'}`);
    }
    if (stream.total_out !== size) fail(`does not hold the ${size} bytes that its header states`);
    return { bytes: stream.output.subarray(0, size), used: stream.total_in };
  },

  compress: async (bytes, level) => deflate(bytes, level === undefined ? {} : { level }),
};
