/** The visible list of documents, in which one is chosen, renamed or deleted. */
import { safe } from '../../../inspect/report/table.js';
import { button, fill, html } from '../dom.js';
import type { SourceDocument } from './document.js';

export interface DocumentListEvents {
  onChoose(id: string): void;
  onNew(): void;
  onRename(id: string, name: string): void;
  onDelete(id: string): void;
}

const differsFromFile = ({ text, fileText }: SourceDocument): boolean => fileText !== undefined && fileText !== text;

export class DocumentList {
  private readonly list = html('ul');
  readonly element = html(
    'section',
    { class: 'documents', 'aria-label': 'Documents' },
    html(
      'header',
      {},
      html('h2', {}, 'Documents'),
      button({ 'aria-label': 'New document' }, () => this.events.onNew(), 'New'),
    ),
    this.list,
  );
  private documents: readonly SourceDocument[] = [];
  private current: string | undefined;
  private renamed: string | undefined;
  /** What was last drawn. Typing changes none of it, and drawing again would take the focus from a button. */
  private drawn = '';

  constructor(private readonly events: DocumentListEvents) {}

  show(documents: readonly SourceDocument[], current: string | undefined): void {
    const hasMoved = current !== this.current;
    this.documents = documents;
    this.current = current;
    if (this.renamed === undefined) this.draw();
    if (hasMoved) this.list.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }

  private draw(): void {
    const { documents, current, renamed } = this;
    const state = JSON.stringify([
      current,
      renamed,
      documents.map((each) => [each.id, each.name, differsFromFile(each)]),
    ]);
    if (state !== this.drawn) fill(this.list, ...documents.map((document) => this.item(document)));
    this.drawn = state;
  }

  private item(document: SourceDocument): HTMLElement {
    const { id } = document;
    const name = safe(document.name);
    if (id === this.renamed) return html('li', {}, this.nameField(document));
    const isCurrent = id === this.current;
    const tool = (label: string, sign: string, action: () => void) =>
      isCurrent && button({ class: 'tool', 'aria-label': `${label} ${name}`, title: label }, action, sign);
    return html(
      'li',
      { 'aria-current': isCurrent && 'true' },
      button({ class: 'choose', title: name }, () => this.events.onChoose(id), name),
      differsFromFile(document) && html('span', { class: 'edited', role: 'img', title: 'Not saved to its file' }, '●'),
      tool('Rename', '✎', () => this.setRenamed(id)),
      tool('Delete', '✕', () => this.events.onDelete(id)),
    );
  }

  private nameField({ id, name }: SourceDocument): HTMLElement {
    const field = html('input', { 'aria-label': 'Name', value: name, spellcheck: 'false' });
    const finish = (chosen: string) => {
      if (this.renamed !== id) return;
      this.setRenamed(undefined);
      this.events.onRename(id, chosen || name);
    };
    field.addEventListener('blur', () => finish(field.value.trim()));
    field.addEventListener('keydown', (event) => {
      if (event.key !== 'Enter' && event.key !== 'Escape') return;
      // The focus goes to the editor, which must not get this key.
      event.preventDefault();
      finish(event.key === 'Enter' ? field.value.trim() : name);
    });
    return field;
  }

  private setRenamed(id: string | undefined): void {
    this.renamed = id;
    this.draw();
    this.list.querySelector('input')?.select();
  }
}
