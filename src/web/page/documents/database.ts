/**
 * The documents in IndexedDB. Unlike `localStorage` it has transactions, so a tab can see that another has written
 * first, and it has room for large sources.
 */
import type { SourceDocument } from './document.js';

const DATABASE = 'wavesmith';
const STORE = 'documents';

export interface Writer {
  put(document: SourceDocument): void;
  delete(id: string): void;
}

export interface Database {
  /** Reads all documents and applies `change`, with no other tab in between. Resolves once that is committed. */
  transact<Result>(change: (stored: readonly SourceDocument[], writer: Writer) => Result): Promise<Result>;
}

function connect(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(DATABASE, 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: 'id' });
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export class IndexedDatabase implements Database {
  private connection: IDBDatabase | undefined;

  async transact<Result>(change: (stored: readonly SourceDocument[], writer: Writer) => Result): Promise<Result> {
    if (!this.connection) {
      this.connection = await connect();
      // The browser closes it when the site's data is cleared.
      this.connection.onclose = () => {
        this.connection = undefined;
      };
    }
    const transaction = this.connection.transaction(STORE, 'readwrite');
    const store = transaction.objectStore(STORE);
    return new Promise((resolve, reject) => {
      const reading = store.getAll();
      transaction.onabort = () => reject(transaction.error);
      reading.onsuccess = () => {
        try {
          const result = change(reading.result, store);
          transaction.oncomplete = () => resolve(result);
          transaction.commit();
        } catch (error) {
          reject(error);
          transaction.abort();
        }
      };
    });
  }
}
