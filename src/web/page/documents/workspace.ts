/** The documents of this tab, the one that is shown, and all that a user does with them. */
import { EXAMPLES } from 'wavesmith:examples';
import { safe } from '../../../inspect/report/table.js';
import { download } from '../dom.js';
import { Notices } from '../notices.js';
import { IndexedDatabase } from './database.js';
import {
  DEFAULT_GPU,
  type DocumentChange,
  freeName,
  newId,
  type SourceDocument,
  withLineFeeds,
  withSuffix,
} from './document.js';
import { DocumentList } from './document-list.js';
import { FileLink } from './file-link.js';
import { migrate } from './migration.js';
import { leaveUnsaved, recoverUnsaved } from './recovery.js';
import type { ServedFile } from './served-file.js';
import { DocumentStore } from './store.js';

/** Tabs that start at the same moment add one first document between them. */
const FIRST_ID = 'first';

export interface WorkspaceEvents {
  /** The shown document, another one or the state of saving has changed. */
  onChange(): void;
  /** The user has gone to a document. */
  onChoose(id: string): void;
  /** The shown document is gone, and this one has taken its place. */
  onReplace(id: string): void;
}

export class Workspace {
  readonly notices = new Notices();
  readonly list = new DocumentList({
    onChoose: (id) => this.events.onChoose(id),
    onNew: () => this.add('untitled.s', ''),
    onRename: (id, name) => this.rename(id, name),
    onDelete: (id) => this.remove(id),
  });
  private readonly channel = new BroadcastChannel('wavesmith');
  private readonly store = new DocumentStore(new IndexedDatabase(), {
    onChange: () => this.changed(),
    onConflict: (id, copy) => this.followCopy(id, copy),
    onVanish: (document) => document.id === this.currentId && this.leaveDeleted(document, 'was deleted in another tab'),
    onWritten: () => this.channel.postMessage('written'),
  });
  private link: FileLink | undefined;
  private currentId = '';
  private isLoaded = false;

  constructor(private readonly events: WorkspaceEvents) {}

  /** Reads what is stored. Nothing is shown before, so there is nothing that could be written over it. */
  async load(file: ServedFile | undefined): Promise<void> {
    const { store } = this;
    await store.synchronize();
    addEventListener('pagehide', () => leaveUnsaved(store));
    recoverUnsaved(store);
    await migrate(store);
    this.link = file && new FileLink(file, store, this.notices);
    await this.link?.start();
    this.currentId = this.link?.id ?? '';
    this.isLoaded = true;
    this.channel.addEventListener('message', store.synchronize);
    // A tab that the browser has frozen misses messages.
    addEventListener('focus', store.synchronize);
    addEventListener('beforeunload', (event) => store.isSaved || event.preventDefault());
  }

  /** The shown document. If it is gone, the last edited one takes its place, or else a new one. */
  get current(): SourceDocument {
    const document = this.store.get(this.currentId) ?? this.store.all.sort((a, b) => b.modified - a.modified).at(0);
    this.currentId = document?.id ?? FIRST_ID;
    return (
      document ?? this.store.add({ id: FIRST_ID, name: EXAMPLES[0].name, text: EXAMPLES[0].text, gpu: DEFAULT_GPU })
    );
  }

  get documents(): SourceDocument[] {
    return this.store.all;
  }

  get isSaved(): boolean {
    return this.store.isSaved;
  }

  /** The name of the file that `save` writes, if the shown document is that file's. */
  get fileName(): string | undefined {
    return this.link?.id === this.currentId ? this.link.name : undefined;
  }

  show(id: string | undefined): void {
    if (id !== undefined && this.store.get(id)) this.currentId = id;
    this.changed();
  }

  /** Adds a document, unless one has this name and this text already. */
  open(name: string, text: string, gpu?: string): void {
    const lines = withLineFeeds(text);
    const namesake = this.store.all.find((document) => document.name === name);
    if (!namesake) this.add(name, lines, gpu);
    else if (namesake.text === lines) this.events.onChoose(namesake.id);
    else this.offerName(namesake, this.add(name, lines, gpu));
  }

  /** Offers to swap the names, since a source would otherwise go on including the older document unnoticed. */
  private offerName({ id, name }: SourceDocument, added: SourceDocument): void {
    const topic = `name ${name}`;
    const older = freeName(withSuffix(name, 'old'), this.store.all);
    const message = `Another document is called ${name}, so this one is ${added.name}. An .include of ${name} finds the other.`;
    this.inform(topic, message, {
      [`Call this one ${safe(name)}, and the other ${safe(older)}`]: () => {
        this.notices.clear(topic);
        this.store.update(id, { name: older });
        this.store.update(added.id, { name });
      },
    });
  }

  update(change: DocumentChange): void {
    this.store.update(this.currentId, change);
  }

  /** Saves to the document's file if it has one, and otherwise as a download. */
  save(): void {
    const { name, text } = this.current;
    if (this.fileName === undefined) download(name, text);
    else this.link?.save();
  }

  private add(name: string, text: string, gpu = this.store.get(this.currentId)?.gpu ?? DEFAULT_GPU): SourceDocument {
    const document = this.store.add({ name, text, gpu });
    this.events.onChoose(document.id);
    return document;
  }

  private rename(id: string, name: string): void {
    this.notices.clear('rename');
    if (this.store.all.some((other) => other.name === name && other.id !== id)) {
      this.inform('rename', `Another document is called ${name}.`);
    } else if (name !== this.store.get(id)?.name) {
      this.store.update(id, { name });
    }
    this.events.onChoose(id);
  }

  private remove(id: string): void {
    const document = this.store.get(id);
    if (!document) return;
    this.store.remove(id);
    this.leaveDeleted(document, 'was deleted');
  }

  /** Each deletion has a notice of its own, since its Undo holds the only copy of the text. */
  private leaveDeleted(document: SourceDocument, what: string): void {
    const topic = `delete ${newId()}`;
    const { id, ...contents } = document;
    const undo = () => {
      this.notices.clear(topic);
      const present = this.store.get(id);
      // Another tab may have brought it back already.
      const restored = present?.text === document.text ? present : this.store.add(present ? contents : document);
      this.events.onChoose(restored.id);
    };
    this.inform(topic, `${document.name} ${what}.`, { Undo: undo });
    this.events.onReplace(this.current.id);
  }

  private followCopy(id: string, copy: SourceDocument): void {
    const name = this.store.get(id)?.name;
    this.inform('conflict', `Another tab changed ${name} at the same time, so this tab's text is now in ${copy.name}.`);
    if (id === this.currentId) this.events.onChoose(copy.id);
  }

  inform(topic: string, message: string, actions = {}): void {
    this.notices.show(topic, 'note', message, { ...actions, Dismiss: () => this.notices.clear(topic) });
  }

  private changed(): void {
    if (!this.isLoaded) return;
    const { current, store } = this;
    this.list.show(store.all, current.id);
    if (store.failure === undefined) this.notices.clear('storage');
    else {
      const message = `Your changes are not stored, and may be lost when this tab closes: ${store.failure}.`;
      this.notices.show('storage', 'error', message, {
        'Try again': store.synchronize,
        'Download this document': () => download(this.current.name, this.current.text),
      });
    }
    this.events.onChange();
  }
}
