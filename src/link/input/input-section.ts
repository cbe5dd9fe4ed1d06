import type { Sink } from '../../core/bytes/sink.js';
import { readable } from '../../core/text/text.js';
import { type RelocationType, SectionFlag } from '../../elf/constants.js';
import type { ElfFile, ElfSection } from '../../elf/file.js';
import type { Word64 } from '../../elf/records.js';
import { Chunk } from '../layout/chunk.js';
import type { LinkSymbol } from '../resolve/symbol.js';
import type { Pieces } from './pieces.js';

export interface Relocation {
  readonly offset: number;
  readonly type: RelocationType;
  readonly symbol: LinkSymbol;
  readonly addend: Word64;
}

/** Sections that stay or go together. */
export interface SectionGroup {
  readonly members: readonly InputSection[];
  readonly signature: LinkSymbol;
  /** Whether only the first group with its signature is kept. */
  readonly comdat: boolean;
}

/** The largest that the assembler's directives can ask for. */
const MAX_ALIGNMENT = 2 ** 32;

export const isValidAlignment = (alignment: number): boolean =>
  alignment <= MAX_ALIGNMENT && Number.isInteger(Math.log2(alignment));

export class InputSection extends Chunk {
  data: Uint8Array;
  /** Those that the linker applies. Scanning takes out the ones that it leaves to the loader. */
  relocations: Relocation[] = [];
  live = true;
  group: SectionGroup | undefined = undefined;
  /** The section that a SHF_LINK_ORDER section describes. */
  described: InputSection | undefined = undefined;
  /** Set if the section is taken apart, and its pieces placed one by one in another chunk. */
  pieces: Pieces | undefined = undefined;

  constructor(
    readonly file: ElfFile,
    readonly header: ElfSection,
  ) {
    super(header);
    this.alignment ||= 1;
    if (!isValidAlignment(this.alignment)) this.fail(`has the invalid alignment ${header.alignment}`);
    if (this.flags & SectionFlag.Compressed) this.fail('is compressed, which is not supported: compile without -gz');
    if (this.flags & SectionFlag.Tls) this.fail('is thread-local, which AMDGPU does not support');
    this.data = file.data(header);
    this.size = header.size;
  }

  get allocated(): boolean {
    return (this.flags & SectionFlag.Alloc) !== 0;
  }

  fail(cause: string): never {
    return this.file.failIn(this.header, cause);
  }

  /** As `a.o:(.text+0x10)`. */
  describe(offset: Word64): string {
    return `${this.file.name}:(${readable(this.name)}+0x${offset.toString(16)})`;
  }

  /** Whether the byte at `offset` goes to the output. */
  keeps(offset: number): boolean {
    return this.live && (this.pieces?.keeps(offset) ?? true);
  }

  override get outputIndex(): number {
    return (this.pieces?.container ?? this).output.index;
  }

  override addressOf(offset: number): number {
    return this.pieces ? this.pieces.addressOf(offset) : super.addressOf(offset);
  }

  /** Where in the file the byte at `offset` goes. */
  fileOffsetOf(offset: number): number {
    const { output } = this.pieces?.container ?? this;
    return output.offset + this.addressOf(offset) - output.address;
  }

  write(image: Sink): void {
    image.append(this.data);
  }
}
