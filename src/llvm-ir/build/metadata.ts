import type { Metadata, MetadataRecord, MetadataValue } from '../module.js';
import { METADATA } from './type-table.js';

export type Fields = ReadonlyMap<string, Metadata | number>;

/**
 * Debug information is a large graph with cycles and long chains, of which line tables need little. So a record's
 * fields are read when they are first asked for.
 */
export class LazyRecord<Key> implements MetadataRecord {
  readonly kind = 'record';
  private known: Fields | undefined = undefined;

  constructor(
    readonly name: string,
    private readonly source: { readFields(key: Key): Fields },
    private readonly key: Key,
  ) {}

  get fields(): Fields {
    this.known ??= this.source.readFields(this.key);
    return this.known;
  }
}

export const metadataValue = (metadata: Metadata): MetadataValue => ({ kind: 'metadata', type: METADATA, metadata });
