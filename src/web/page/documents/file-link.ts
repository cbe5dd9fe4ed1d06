/** Keeps a document and the served file in step, without ever dropping the text of either. */
import { coalesce } from '../coalesce.js';
import { download } from '../dom.js';
import { messageOf } from '../format.js';
import type { Notices } from '../notices.js';
import { DEFAULT_GPU, type SourceDocument, withSuffix } from './document.js';
import type { FileVersion, ServedFile } from './served-file.js';
import type { DocumentStore } from './store.js';

const POLL_MS = 2000;

export class FileLink {
  readonly id: string;
  readonly name: string;
  /** Polls and saves run in turn, so that a poll never mistakes this page's own save for a change on disk. */
  private turn: Promise<void> = Promise.resolve();
  private readonly look = coalesce(() => this.attempt('read', async () => this.compare(await this.file.read())));

  constructor(
    private readonly file: ServedFile,
    private readonly store: DocumentStore,
    private readonly notices: Notices,
  ) {
    this.id = file.id;
    this.name = file.name;
  }

  /** Makes the file's document, unless an earlier visit has, and then watches the file. */
  async start(): Promise<void> {
    await this.attempt('read', async () => {
      const version = await this.file.read();
      const { id, name } = this;
      if (!this.document) this.store.add({ id, name, gpu: DEFAULT_GPU, text: version.text, fileText: version.text });
      this.compare(version);
    });
    setInterval(() => document.hidden || this.look(), POLL_MS);
    addEventListener('focus', this.look);
  }

  save(): Promise<void> {
    return this.attempt('save', async () => {
      const version = await this.file.read();
      if (this.compare(version)) await this.write(version);
    });
  }

  private get document(): SourceDocument | undefined {
    return this.store.get(this.id);
  }

  private attempt(action: 'read' | 'save', task: () => Promise<unknown>): Promise<void> {
    // While saving fails, the Save button offers no other way to get the text out of the page.
    const actions = { 'Download this document': () => this.document && download(this.name, this.document.text) };
    this.turn = this.turn.then(task).then(
      () => this.notices.clear(action),
      (error) => {
        const message = `Cannot ${action} ${this.name}: ${messageOf(error)}.`;
        this.notices.show(action, 'error', message, action === 'save' ? actions : {});
      },
    );
    return this.turn;
  }

  /** Takes a change on disk where the document has none of its own. Returns false if the user has to choose. */
  private compare(version: FileVersion): boolean {
    const { document } = this;
    const { text } = version;
    if (document && document.fileText !== text) {
      if (document.text !== document.fileText && document.text !== text) return this.offerChoice(version);
      this.store.update(this.id, { text, fileText: text });
    }
    this.notices.clear('changed');
    return true;
  }

  private offerChoice(version: FileVersion): false {
    const message = `${this.name} has changed on disk, and you have edits that are not in it. Whichever you choose, the other text is kept as a document.`;
    this.notices.show('changed', 'warning', message, {
      'Use the file': () => this.takeFile(version),
      'Overwrite the file': () => this.attempt('save', () => this.overwrite(version)),
    });
    return false;
  }

  private takeFile({ text }: FileVersion): void {
    const { document } = this;
    if (document) this.keep('edited', document.text);
    this.store.update(this.id, { text, fileText: text });
    this.notices.clear('changed');
  }

  private async overwrite(version: FileVersion): Promise<void> {
    this.keep('from-disk', version.text);
    await this.store.synchronize();
    if (this.store.failure !== undefined) throw new Error(`its present text could not be kept: ${this.store.failure}`);
    await this.write(version);
    this.notices.clear('changed');
  }

  private keep(suffix: string, text: string): void {
    this.store.add({ name: withSuffix(this.name, suffix), gpu: this.document?.gpu ?? DEFAULT_GPU, text });
  }

  private async write(version: FileVersion): Promise<void> {
    const text = this.document?.text;
    if (text === undefined || text === version.text) return;
    await this.file.replace(version, text);
    this.store.update(this.id, { fileText: text });
  }
}
