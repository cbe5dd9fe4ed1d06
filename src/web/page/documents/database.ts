/**
 * The documents in IndexedDB. Unlike `localStorage` it has transactions, so a tab can see that another has written
 * first, and it has room for large sources.
 */
import { newId, type SourceDocument } from './document.js';

const DATABASE = 'wavesmith';
const DOCUMENTS = 'documents';
/** A small record for each document, so that a save need not read the texts to learn which have changed. */
const REVISIONS = 'revisions';

interface Revision {
  readonly id: string;
  /** A random string, replaced at each write. */
  readonly tag: string;
}

/** Documents by their IDs, each with the tag of its revision. */
type Cache = Map<string, { readonly tag: string; readonly document: SourceDocument }>;

export interface Writer {
  put(document: SourceDocument): void;
  delete(id: string): void;
}

export interface Database {
  /** Applies `change` to all documents, with no other tab in between. Resolves once that is committed. */
  transact<Result>(change: (stored: readonly SourceDocument[], writer: Writer) => Result): Promise<Result>;
}

function resultOf<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function connect(): Promise<IDBDatabase> {
  const request = indexedDB.open(DATABASE, 1);
  request.onupgradeneeded = () => {
    for (const name of [DOCUMENTS, REVISIONS]) request.result.createObjectStore(name, { keyPath: 'id' });
  };
  return resultOf(request);
}

/** Reads only the documents whose revision `known` lacks. */
async function readChanged(transaction: IDBTransaction, known: Cache): Promise<Cache> {
  const revisions = await resultOf<Revision[]>(transaction.objectStore(REVISIONS).getAll());
  const entries = revisions.map(async ({ id, tag }) => {
    const cached = known.get(id);
    const document =
      cached?.tag === tag
        ? cached.document
        : await resultOf<SourceDocument>(transaction.objectStore(DOCUMENTS).get(id));
    return [id, { tag, document }] as const;
  });
  return new Map(await Promise.all(entries));
}

function writerFor(transaction: IDBTransaction, cache: Cache): Writer {
  const [documents, revisions] = [DOCUMENTS, REVISIONS].map((name) => transaction.objectStore(name));
  return {
    put(document) {
      const revision: Revision = { id: document.id, tag: newId() };
      documents.put(document);
      revisions.put(revision);
      cache.set(document.id, { tag: revision.tag, document });
    },
    delete(id) {
      documents.delete(id);
      revisions.delete(id);
      cache.delete(id);
    },
  };
}

export class IndexedDatabase implements Database {
  private connection: IDBDatabase | undefined;
  private cache: Cache = new Map();

  async transact<Result>(change: (stored: readonly SourceDocument[], writer: Writer) => Result): Promise<Result> {
    if (!this.connection) {
      this.connection = await connect();
      // The browser closes it when the site's data is cleared.
      this.connection.onclose = () => {
        this.connection = undefined;
      };
    }
    const transaction = this.connection.transaction([DOCUMENTS, REVISIONS], 'readwrite');
    // After a failed write the cache has a tag that was never stored, so that document is read again.
    this.cache = await readChanged(transaction, this.cache);
    const stored = Array.from(this.cache.values(), ({ document }) => document);
    return new Promise((resolve, reject) => {
      transaction.onabort = () => reject(transaction.error);
      try {
        const result = change(stored, writerFor(transaction, this.cache));
        transaction.oncomplete = () => resolve(result);
        transaction.commit();
      } catch (error) {
        reject(error);
        transaction.abort();
      }
    });
  }
}
