import { ConstantPool } from '../build/constant-pool.js';
import { TypeTable } from '../build/type-table.js';
import type { Metadata } from '../module.js';
import type { Type } from '../types.js';
import { AttributeTable } from './attributes.js';
import { MetadataTable } from './metadata.js';
import type { Bitstream, BlockSpan } from './stream/bitstream.js';
import { BlockId } from './stream/codes.js';
import type { BitRecord } from './stream/record.js';
import { readTypes } from './types.js';
import { ValueTable } from './values.js';

/** The tables of one module, which outlive its first pass so that bodies can be read later. */
export class Context {
  readonly table = new TypeTable();
  readonly pool = new ConstantPool(this.table);
  readonly types: readonly Type[];
  readonly attributes: AttributeTable;
  readonly values: ValueTable;
  readonly metadata: MetadataTable;
  private knownKinds: Map<number, string> | undefined = undefined;
  private knownScopes: string[] | undefined = undefined;

  /** `blocks` are those in the module's block. `allocaSpace` is the data layout's, which an `alloca` leaves out. */
  constructor(
    readonly stream: Bitstream,
    private readonly blocks: readonly BlockSpan[],
    readonly allocaSpace: number,
  ) {
    this.types = readTypes(this.records(BlockId.Types), this.table);
    const groups = this.records(BlockId.AttributeGroups);
    this.attributes = new AttributeTable(groups, this.records(BlockId.AttributeLists), this.types);
    this.values = new ValueTable(this);
    this.metadata = new MetadataTable(stream, this.values);
    for (const span of this.blocksOf(BlockId.Metadata)) this.metadata.addBlock(span);
  }

  blocksOf(id: BlockId): BlockSpan[] {
    return this.blocks.filter((block) => block.id === id);
  }

  /** The names of the scopes of atomic operations, by number. */
  get scopes(): readonly string[] {
    if (!this.knownScopes) {
      const names = Array.from(this.records(BlockId.SyncScopes), (record) => record.text());
      this.knownScopes = names.length > 0 ? names : ['singlethread', ''];
    }
    return this.knownScopes;
  }

  /** Adds the attachments that a record has from `start` on, as pairs of a kind and a node. */
  attach(
    to: Map<string, Metadata>,
    record: BitRecord,
    start: number,
    metadata: MetadataTable,
    isKept: (name: string) => boolean = () => true,
  ): Map<string, Metadata> {
    this.knownKinds ??= new Map(Array.from(this.records(BlockId.MetadataKinds), (kind) => [kind.at(0), kind.text(1)]));
    for (let at = start; at < record.length; at += 2) {
      const name = this.knownKinds.get(record.at(at));
      if (name === undefined) throw record.damaged(`there is no kind of metadata ${record.at(at)}`);
      if (isKept(name)) to.set(name, metadata.get(record.at(at + 1), record));
    }
    return to;
  }

  private *records(id: BlockId): Generator<BitRecord> {
    for (const span of this.blocksOf(id)) yield* this.stream.records(span);
  }
}
