/** A three-way merge of one tab's documents with what the other tabs have stored. No text that was typed is dropped. */
import type { Writer } from './database.js';
import { type DocumentChange, type Documents, freeName, newId, type SourceDocument, withSuffix } from './document.js';

export interface Merged {
  readonly documents: Documents;
  /** Where two tabs changed one text, this tab's went to a copy. These are the copies' IDs, by the originals'. */
  readonly copies: ReadonlyMap<string, string>;
  readonly hasWritten: boolean;
}

export function changedFields(before: SourceDocument | undefined, after: SourceDocument): DocumentChange {
  const fields = Object.keys({ ...before, ...after }) as (keyof SourceDocument)[];
  return Object.fromEntries(fields.filter((key) => after[key] !== before?.[key]).map((key) => [key, after[key]]));
}

/** `base` is what this tab last read, and `own` is what it has made of that. */
export function merge(stored: readonly SourceDocument[], base: Documents, own: Documents, writer: Writer): Merged {
  const documents = new Map(stored.map((document) => [document.id, document]));
  const copies = new Map<string, string>();
  let hasWritten = false;

  function put(document: SourceDocument): void {
    const others = [...documents.values()].filter(({ id }) => id !== document.id);
    const named = { ...document, name: freeName(document.name, others) };
    documents.set(named.id, named);
    writer.put(named);
    hasWritten = true;
  }

  for (const [id, { text }] of base) {
    // A text that this tab has never seen is not the one that its user chose to delete.
    if (own.has(id) || documents.get(id)?.text !== text) continue;
    documents.delete(id);
    writer.delete(id);
    hasWritten = true;
  }

  for (const [id, document] of own) {
    const [before, theirs] = [base.get(id), documents.get(id)];
    if (document === before) continue;
    const change = changedFields(before, document);
    if (theirs && change.text !== undefined && theirs.text !== before?.text && theirs.text !== change.text) {
      const copy = { ...document, id: newId(), name: withSuffix(document.name, 'copy'), fileText: undefined };
      put(copy);
      copies.set(id, copy.id);
    } else {
      // An edit brings back a document that another tab has deleted.
      put({ ...(theirs ?? document), ...change });
    }
  }
  return { documents, copies, hasWritten };
}
