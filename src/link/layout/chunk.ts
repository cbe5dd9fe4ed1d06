import type { Sink } from '../../core/bytes/sink.js';
import type { SectionType } from '../../elf/constants.js';
import type { OutputSection } from './output-section.js';

/** What a symbol's value is an offset into. Addresses are known once the image is laid out. */
export interface SymbolBase {
  addressOf(offset: number): number;
  /** The number of the output section. */
  readonly outputIndex: number;
}

export interface SectionShape {
  /** A byte string. */
  readonly name: string;
  readonly type: SectionType;
  readonly flags: number;
  readonly alignment: number;
  readonly entrySize?: number;
}

/** A run of bytes in an output section: an input section, or something that the linker makes. */
export abstract class Chunk implements SymbolBase, SectionShape {
  readonly name: string;
  readonly type: SectionType;
  readonly flags: number;
  readonly entrySize: number;
  alignment: number;
  size = 0;
  /** Set when the chunks are gathered into output sections. */
  output!: OutputSection;
  /** Within `output`. */
  offset = 0;
  /** For sh_link and sh_info. */
  link: Chunk | undefined = undefined;
  info = 0;

  constructor({ name, type, flags, alignment, entrySize = 0 }: SectionShape) {
    this.name = name;
    this.type = type;
    this.flags = flags;
    this.alignment = alignment;
    this.entrySize = entrySize;
  }

  get outputIndex(): number {
    return this.output.index;
  }

  get fileOffset(): number {
    return this.output.offset + this.offset;
  }

  addressOf(offset: number): number {
    return this.output.address + this.offset + offset;
  }

  /** `image` is the zeroed file, with its length set to this chunk's offset. */
  abstract write(image: Sink): void;
}

/** A chunk whose bytes don't depend on the layout. */
export class FixedChunk extends Chunk {
  constructor(
    shape: SectionShape,
    private readonly bytes: Uint8Array,
  ) {
    super(shape);
    this.size = bytes.length;
  }

  write(image: Sink): void {
    image.append(this.bytes);
  }
}

/** Zeros that take no room in the file. */
export class ZeroChunk extends Chunk {
  write(): void {}
}
