/** The Write tab: the documents, the editor, and the panels around it. */
import { EXAMPLES } from 'wavesmith:examples';
import { safe } from '../../../inspect/report/table.js';
import type { Build } from '../../protocol/source.js';
import type { ServedFile } from '../documents/served-file.js';
import { Workspace } from '../documents/workspace.js';
import { button, download, fill, html, labelled, option } from '../dom.js';
import { BitDiagram } from '../panels/bit-diagram.js';
import { KernelFigures } from './kernel-figures.js';
import { SourceEditor } from './source-editor.js';

export interface WriteViewEvents {
  /** The user has gone to a document. */
  onChoose(id: string): void;
}

export class WriteView {
  readonly element = html('div', { class: 'view write', 'aria-busy': 'true' });
  private readonly workspace = new Workspace({
    onChange: () => this.showDocument(),
    onChoose: (id) => this.events.onChoose(id),
  });
  private readonly editor: SourceEditor = new SourceEditor(
    {
      onEdit: (change) => this.workspace.update(change),
      onBuild: (build) => this.showBuild(build),
      onSelect: (instructions) => this.diagram.show(instructions),
      onChoose: (id) => this.events.onChoose(id),
    },
    [],
  );
  private readonly diagram = new BitDiagram((instruction) => this.editor.bitLayout(instruction));
  private readonly figures = new KernelFigures();
  private readonly examplePicker = html('select');
  private readonly saveButton = button({ 'aria-keyshortcuts': 'Control+S' }, () => this.workspace.save());
  private readonly downloadButton = button({ disabled: true }, () => this.download(), 'Download code object');
  private loading: Promise<void> | undefined;
  private shownId: string | undefined;

  constructor(
    file: ServedFile | undefined,
    private readonly events: WriteViewEvents,
  ) {
    this.loading = this.workspace.load(file).then(() => this.layOut());
    fill(this.examplePicker, option('', 'Choose…'), ...EXAMPLES.map(({ name }) => option(name)));
    this.examplePicker.addEventListener('change', () => {
      const example = EXAMPLES.find(({ name }) => name === this.examplePicker.value);
      this.examplePicker.value = '';
      if (example) this.workspace.open(example.name, example.text);
    });
    addEventListener('keydown', (event) => {
      if (event.key !== 's' || !(event.ctrlKey || event.metaKey) || this.element.inert) return;
      event.preventDefault();
      this.workspace.save();
    });
  }

  /** Without an ID, the document that was shown last. Resolves to the ID of the one that is shown. */
  async show(id: string | undefined): Promise<string> {
    // Once it has loaded there is no waiting, since a key that came in between would go to the wrong document.
    if (this.loading) await this.loading;
    this.workspace.show(id);
    this.editor.focus();
    return this.workspace.current.id;
  }

  async open(name: string, text: string, gpu?: string): Promise<void> {
    await this.loading;
    this.workspace.open(name, text, gpu);
  }

  private layOut(): void {
    const { workspace, editor } = this;
    this.loading = undefined;
    fill(
      this.element,
      html(
        'div',
        { class: 'toolbar' },
        labelled('GPU', editor.gpuPicker),
        labelled('Example', this.examplePicker),
        html('span', { class: 'spacer' }),
        this.saveButton,
        this.downloadButton,
      ),
      workspace.notices.element,
      html(
        'div',
        { class: 'desk' },
        workspace.list.element,
        html(
          'div',
          { class: 'bench' },
          editor.element,
          this.diagram.element,
          html('aside', {}, this.figures.element, editor.problems.element),
        ),
      ),
    );
  }

  private showDocument(): void {
    const { current, documents, fileName, isSaved } = this.workspace;
    if (current.id !== this.shownId) this.figures.clear();
    this.shownId = current.id;
    this.element.dataset.stored = `${isSaved}`;
    this.saveButton.textContent = fileName === undefined ? 'Save source' : `Save to ${safe(fileName)}`;
    this.editor.show(
      current,
      documents.filter((document) => document !== current),
    );
  }

  private showBuild(build: Build | undefined): void {
    this.element.ariaBusy = `${!build}`;
    if (!build) return;
    this.downloadButton.disabled = !build.codeObject;
    this.figures.show(build);
  }

  private async download(): Promise<void> {
    const { codeObject } = await this.editor.latestBuild();
    if (codeObject) download(`${this.workspace.current.name.replace(/\.[^.]*$/, '')}.hsaco`, codeObject);
  }
}
