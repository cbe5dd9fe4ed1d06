import { type ByteSource, sliceSource } from '../../core/bytes/byte-source.js';
import { printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import type { Damage, Layer } from './member.js';

/** Bytes within a file, and the way to them. */
export class FileRegion {
  private constructor(
    readonly contents: ByteSource,
    readonly layers: readonly Layer[],
    /** The file, the archive member or the compressed bundle that offsets count from. */
    private readonly origin: string,
    /** Undefined for the origin itself. */
    private readonly offset?: number,
  ) {}

  static ofFile(name: string, contents: ByteSource): FileRegion {
    return new FileRegion(contents, [], printable(name));
  }

  get name(): string {
    return this.offset === undefined ? this.origin : this.nameAt(0);
  }

  nameAt(offset: number): string {
    return `${this.origin} at offset ${(this.offset ?? 0) + offset}`;
  }

  /** Throws an `InputError` if the layer's range does not lie within this place. */
  enter(layer: Layer, what: string): FileRegion {
    const { offset, size } = layer;
    if (offset + size > this.contents.size) {
      throw new InputError(`${what} (${size} bytes at offset ${(this.offset ?? 0) + offset}) runs past the end`);
    }
    const contents = sliceSource(this.contents, offset, size);
    return new FileRegion(contents, [...this.layers, layer], this.origin, (this.offset ?? 0) + offset);
  }

  /** For a layer whose contents have a name and offsets of their own. */
  open(layer: Layer, name: string, contents: ByteSource): FileRegion {
    return new FileRegion(contents, [...this.layers, layer], printable(name));
  }

  /** Reports an `InputError` against this place, or an offset in it. Any other error is thrown on. */
  damage(error: unknown, offset?: number): Damage {
    if (!(error instanceof InputError)) throw error;
    const name = offset === undefined ? this.name : this.nameAt(offset);
    const message = error.message.startsWith(`${name}: `) ? error.message : `${name}: ${error.message}`;
    return { kind: 'damage', message: printable(message) };
  }
}
