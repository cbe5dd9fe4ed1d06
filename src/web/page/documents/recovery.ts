/**
 * A tab that closes cannot wait for IndexedDB, so it leaves its unsaved texts in `localStorage`, which writes at once.
 * The next tab to load stores them.
 */
import { recall, remember } from '../storage.js';
import type { DocumentStore, Unsaved } from './store.js';

const leftBehind = (): Unsaved[] => JSON.parse(recall('unsaved') ?? '[]');

export function leaveUnsaved({ unsaved }: DocumentStore): void {
  if (unsaved.length > 0) remember('unsaved', JSON.stringify([...leftBehind(), ...unsaved]));
}

export function recoverUnsaved(store: DocumentStore): void {
  for (const unsaved of leftBehind()) store.recover(unsaved);
  remember('unsaved', undefined);
}
