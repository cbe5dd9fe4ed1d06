import type { Sink } from '../../core/bytes/sink.js';
import { SectionFlag, SectionType } from '../../elf/constants.js';
import { Chunk } from '../layout/chunk.js';
import type { BuildId } from '../options.js';

const OWNER = 'GNU\0';
const NT_GNU_BUILD_ID = 3;
const HEADER_SIZE = 12 + OWNER.length;

export class BuildIdChunk extends Chunk {
  constructor(private readonly id: BuildId) {
    super({ name: '.note.gnu.build-id', type: SectionType.Note, flags: SectionFlag.Alloc, alignment: 4 });
    this.size = HEADER_SIZE + id.size;
  }

  write(image: Sink): void {
    image.u32(OWNER.length);
    image.u32(this.id.size);
    image.u32(NT_GNU_BUILD_ID);
    image.text(OWNER);
  }

  /** Comes last, since the ID may be a hash of the file. */
  stamp(file: Uint8Array): void {
    file.set(this.id.compute(file).subarray(0, this.id.size), this.fileOffset + HEADER_SIZE);
  }
}
