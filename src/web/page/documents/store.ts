/** The documents as one tab sees them. Each change is saved at once, and the other tabs are told. */
import { coalesce } from '../coalesce.js';
import { messageOf } from '../format.js';
import type { Database } from './database.js';
import {
  type DocumentChange,
  type Documents,
  freeName,
  newId,
  type SourceDocument,
  withLineFeeds,
  withSuffix,
} from './document.js';
import { changedFields, type Merged, merge } from './merge.js';

export type NewDocument = Pick<SourceDocument, 'name' | 'text' | 'gpu'> & Partial<SourceDocument>;

/** A document that a tab has changed and not stored yet. This is a stored format. */
export interface Unsaved {
  readonly document: SourceDocument;
  /** The texts that it may replace: the one that the tab last read, and the one that it was saving. */
  readonly earlier: readonly string[];
}

export interface StoreEvents {
  /** A document or the state of saving has changed, in this tab or in another. */
  onChange(): void;
  /** Another tab changed the text first, so this tab's text is now that of `copy`. */
  onConflict(id: string, copy: SourceDocument): void;
  /** The document is no longer stored, and this tab did not delete it. */
  onVanish(document: SourceDocument): void;
  /** This tab has written something that the others should read. */
  onWritten(): void;
}

export class DocumentStore {
  /** Why the last save failed, until one succeeds. */
  failure: string | undefined;
  /** Saves this tab's changes and reads those of the others. It never rejects. */
  readonly synchronize = coalesce(() => this.exchange());
  /** For each document, the stored version from which this tab's was made. */
  private readonly base = new Map<string, SourceDocument>();
  private readonly own = new Map<string, SourceDocument>();
  /** What the latest exchange set out to save. */
  private sent: Documents = new Map();

  constructor(
    private readonly database: Database,
    private readonly events: StoreEvents,
  ) {}

  /** The oldest first, so that the list stays still while one of them is edited. */
  get all(): SourceDocument[] {
    return [...this.own.values()].sort((a, b) => a.created - b.created || a.name.localeCompare(b.name));
  }

  get isSaved(): boolean {
    return this.own.size === this.base.size && [...this.own].every(([id, document]) => this.base.get(id) === document);
  }

  get unsaved(): Unsaved[] {
    return this.all.flatMap((document) => {
      const [base, sent] = [this.base, this.sent].map((versions) => versions.get(document.id)?.text);
      const earlier = [...new Set([base, sent])].filter((text) => text !== undefined);
      return base === document.text ? [] : { document, earlier };
    });
  }

  /** Takes over a closed tab's text. It becomes a copy if the document has changed in some other way. */
  recover({ document, earlier }: Unsaved): void {
    const { id, name, gpu, text } = document;
    const present = this.own.get(id)?.text;
    if (present === text) return;
    if (present === undefined) this.add(document);
    else if (earlier.includes(present)) this.update(id, { gpu, text });
    else this.add({ name: withSuffix(name, 'copy'), gpu, text });
  }

  get(id: string): SourceDocument | undefined {
    return this.own.get(id);
  }

  add({ name, text, ...rest }: NewDocument): SourceDocument {
    const now = Date.now();
    const defaults = { id: newId(), created: now, modified: now };
    const document = { ...defaults, ...rest, name: freeName(name, this.own.values()), text: withLineFeeds(text) };
    this.own.set(document.id, document);
    this.changed();
    return document;
  }

  update(id: string, change: DocumentChange): void {
    const document = this.own.get(id);
    if (!document) return;
    this.own.set(id, { ...document, ...change, modified: Date.now() });
    this.changed();
  }

  remove(id: string): void {
    this.own.delete(id);
    this.changed();
  }

  private changed(): void {
    this.synchronize();
    this.events.onChange();
  }

  private async exchange(): Promise<void> {
    const sent = new Map(this.own);
    this.sent = sent;
    try {
      const merged = await this.database.transact((stored, writer) => merge(stored, this.base, sent, writer));
      this.failure = undefined;
      this.adopt(sent, merged);
      if (merged.hasWritten) this.events.onWritten();
    } catch (error) {
      const isFull = error instanceof Error && error.name === 'QuotaExceededError';
      this.failure = isFull ? "the browser's storage is full" : messageOf(error).replace(/\.$/, '');
    }
    this.events.onChange();
  }

  /** What was typed while the transaction ran stays, and the next exchange merges it. */
  private adopt(sent: ReadonlyMap<string, SourceDocument>, { documents, copies }: Merged): void {
    const current = new Map(this.own);
    for (const id of new Set([...this.base.keys(), ...sent.keys(), ...documents.keys()])) {
      const isSettled = current.get(id) === sent.get(id) || copies.has(id);
      assign(this.base, id, isSettled ? documents.get(id) : sent.get(id));
      if (isSettled) assign(this.own, id, documents.get(id));
    }
    for (const [id, copyId] of copies) {
      const [copy, latest] = [documents.get(copyId) as SourceDocument, current.get(id)];
      if (latest && latest !== sent.get(id)) this.own.set(copyId, { ...copy, ...changedFields(sent.get(id), latest) });
      this.events.onConflict(id, copy);
    }
    for (const [id, document] of current) if (!this.own.has(id)) this.events.onVanish(document);
  }
}

function assign<Value>(map: Map<string, Value>, key: string, value: Value | undefined): void {
  if (value === undefined) map.delete(key);
  else map.set(key, value);
}
