import { alignUp } from '../../core/numbers.js';
import { readable } from '../../core/text/text.js';
import { SectionFlag, SectionType } from '../../elf/constants.js';
import type { SectionHeader } from '../../elf/records.js';
import type { ErrorList } from '../errors.js';
import { InputSection } from '../input/input-section.js';
import type { Chunk } from './chunk.js';

/** `.text.f` goes into `.text`, and so on. */
const FAMILY =
  /^\.(text|data\.rel\.ro|bss\.rel\.ro|[ls]?(?:data|rodata|bss)|gcc_except_table|init_array|fini_array|ctors|dtors)(?=\.|$)/;

export const outputName = (name: string): string => FAMILY.exec(name)?.[0] ?? name;

/** Types that become SHT_PROGBITS when one output section mixes them. */
const PLAIN_TYPES = [
  SectionType.Progbits,
  SectionType.Nobits,
  SectionType.Note,
  SectionType.InitArray,
  SectionType.FiniArray,
  SectionType.PreinitArray,
];

const LOWEST_PRIORITY = 65536;

/** The 100 of `.init_array.100`. The older `.ctors` and `.dtors` run backwards. */
function priority({ name }: Chunk): number {
  const digits = /\.(\d+)$/.exec(name)?.[1];
  if (/^\.[cd]tors/.test(name)) return digits === undefined ? -LOWEST_PRIORITY : Number(digits);
  return digits === undefined ? LOWEST_PRIORITY : Number(digits);
}

export class OutputSection implements SectionHeader {
  readonly chunks: Chunk[] = [];
  type: SectionType;
  flags = 0;
  alignment = 1;
  entrySize: number;
  size = 0;
  index = 0;
  nameOffset = 0;
  address = 0;
  offset = 0;
  /** Whether only relocations write to it, so that it can be read-only after loading. */
  relro = false;

  constructor(
    readonly name: string,
    first: Chunk,
  ) {
    this.type = first.type;
    this.entrySize = first.entrySize;
  }

  get allocated(): boolean {
    return (this.flags & SectionFlag.Alloc) !== 0;
  }

  get fileSize(): number {
    return this.type === SectionType.Nobits ? 0 : this.size;
  }

  get link(): number {
    const [first] = this.chunks;
    return (first instanceof InputSection ? first.described : first.link)?.outputIndex ?? 0;
  }

  get info(): number {
    return this.chunks[0].info;
  }

  add(chunk: Chunk, errors: ErrorList): void {
    if (chunk.type !== this.type) {
      if (!PLAIN_TYPES.includes(chunk.type) || !PLAIN_TYPES.includes(this.type)) {
        errors.add(
          `sections of different types cannot be joined into ${readable(this.name)}`,
          ...[this.chunks[0], chunk].map(describeType),
        );
      }
      this.type = SectionType.Progbits;
    }
    if (chunk.entrySize !== this.entrySize) this.entrySize = 0;
    this.flags |= chunk.flags & ~SectionFlag.Group;
    this.alignment = Math.max(this.alignment, chunk.alignment);
    this.chunks.push(chunk);
    chunk.output = this;
  }

  placeChunks(): void {
    if (/^\.(init_array|fini_array|ctors|dtors)$/.test(this.name)) {
      this.chunks.sort((a, b) => priority(a) - priority(b));
    }
    this.size = 0;
    for (const chunk of this.chunks) {
      chunk.offset = alignUp(this.size, chunk.alignment);
      this.size = chunk.offset + chunk.size;
    }
  }
}

const describeType = (chunk: Chunk): string =>
  `type 0x${chunk.type.toString(16)} ${chunk instanceof InputSection ? `in ${chunk.file.name}` : 'from the linker'}`;
