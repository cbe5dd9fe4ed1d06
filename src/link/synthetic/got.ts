import type { Sink } from '../../core/bytes/sink.js';
import { SectionFlag, SectionType } from '../../elf/constants.js';
import { writeWord64 } from '../../elf/write-records.js';
import { Chunk } from '../layout/chunk.js';
import type { LinkSymbol } from '../resolve/symbol.js';

const SLOT_SIZE = 8;

/** The global offset table. */
export class GotChunk extends Chunk {
  /** By slot: the symbol, if the linker knows its address. The loader fills the other slots. */
  private readonly constants: (LinkSymbol | undefined)[] = [];

  constructor() {
    super({ name: '.got', type: SectionType.Progbits, flags: SectionFlag.Alloc | SectionFlag.Write, alignment: 8 });
  }

  addSlot(symbol: LinkSymbol, constant: boolean): void {
    symbol.gotIndex = this.constants.push(constant ? symbol : undefined) - 1;
    this.size += SLOT_SIZE;
  }

  slotOffset(symbol: LinkSymbol): number {
    return symbol.gotIndex * SLOT_SIZE;
  }

  write(image: Sink): void {
    for (const symbol of this.constants) writeWord64(image, symbol?.address() ?? 0);
  }
}
