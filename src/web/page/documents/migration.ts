/** Format version 1 kept one text in `localStorage`, with its name and GPU. */
import { recall, remember } from '../storage.js';
import { DEFAULT_GPU } from './document.js';
import type { DocumentStore } from './store.js';

/** Tabs that migrate at the same moment add one document between them. */
const MIGRATED_ID = 'version-1';

/** The old values are removed only once their text is stored as a document. */
export async function migrate(store: DocumentStore): Promise<void> {
  const text = recall('source');
  if (text === undefined) return;
  if (!store.all.some((document) => document.text === text)) {
    const document = { name: recall('name') ?? 'kernel.s', gpu: recall('gpu') ?? DEFAULT_GPU, text };
    store.add(store.get(MIGRATED_ID) ? document : { ...document, id: MIGRATED_ID });
  }
  await store.synchronize();
  // A tab of the old page may still be open, and have written again.
  if (store.failure !== undefined || recall('source') !== text) return;
  for (const key of ['source', 'name', 'gpu'] as const) remember(key, undefined);
}
