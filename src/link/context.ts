import { ErrorList } from './errors.js';
import type { ObjectFile } from './input/object-file.js';
import type { Chunk } from './layout/chunk.js';
import type { LinkOptions } from './options.js';
import { SymbolTable } from './resolve/symbol.js';

export const PAGE_SIZE = 0x1000;

/** What the passes of one link share. */
export class LinkContext {
  readonly errors = new ErrorList();
  readonly symbols = new SymbolTable();
  /** The objects that take part, in the order in which they were taken. */
  readonly objects: ObjectFile[] = [];
  /** What goes into the output sections, in order. */
  chunks: Chunk[] = [];
  readonly shared: boolean;
  /** Whether the loader chooses the address, so that there is a dynamic section. */
  readonly positionIndependent: boolean;

  constructor(readonly options: LinkOptions) {
    this.shared = (options.kind ?? 'shared') === 'shared';
    this.positionIndependent = options.kind !== 'executable';
  }
}
