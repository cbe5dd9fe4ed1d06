/** Bytes that are read on demand, so that a file may be larger than memory. */
export interface ByteSource {
  readonly size: number;
  /** The caller has checked that the range lies within `size`, and does not change the result. */
  read(offset: number, size: number): Uint8Array;
}

const MOST_OVERLAP = 16;

export const bytesSource = (bytes: Uint8Array): ByteSource => ({
  size: bytes.length,
  read: (offset, size) => bytes.subarray(offset, offset + size),
});

/** A part of `source`, which the caller has checked to lie within it. */
export const sliceSource = (source: ByteSource, start: number, size: number): ByteSource => ({
  size,
  read: (offset, length) => source.read(start + offset, length),
});

export const readAll = (source: ByteSource): Uint8Array => source.read(0, source.size);

/** Up to `size` bytes: fewer where the source ends. */
export const peek = (source: ByteSource, offset: number, size: number): Uint8Array =>
  source.read(offset, Math.min(size, source.size - offset));

/**
 * Whether the parts of `source` overlap far more than any tool makes them. Each is read in turn, so without this check
 * a small file could cause endless work.
 */
export const overlapTooMuch = (source: ByteSource, parts: readonly { size: number }[]): boolean =>
  parts.reduce((total, { size }) => total + (size <= source.size ? size : 0), 0) > MOST_OVERLAP * source.size;

export const viewOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): DataView =>
  new DataView(buffer, byteOffset, byteLength);
