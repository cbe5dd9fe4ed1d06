/** The Write tab: the documents, the editor, and the panels around it. */
import { EXAMPLES } from 'wavesmith:examples';
import { safe } from '../../../inspect/report/table.js';
import type { ListedInstruction } from '../../protocol/listing.js';
import type { Build } from '../../protocol/source.js';
import type { Phase } from '../debug/debug-panel.js';
import { debugMarks } from '../debug/marks.js';
import type { ServedFile } from '../documents/served-file.js';
import { Workspace } from '../documents/workspace.js';
import { button, download, fill, html, labelled, option } from '../dom.js';
import { BitDiagram } from '../panels/bit-diagram.js';
import { LaunchControl } from '../run/launch-control.js';
import { profileGutter } from '../run/profile-gutter.js';
import { Dock } from './dock.js';
import { KernelFigures } from './kernel-figures.js';
import { SourceEditor } from './source-editor.js';

export interface WriteViewEvents {
  /** The user has gone to a document. */
  onChoose(id: string): void;
  /** The shown document is gone, and this one has taken its place. */
  onReplace(id: string): void;
}

export class WriteView {
  readonly element = html('div', { class: 'view write', 'aria-busy': 'true' });
  private readonly workspace = new Workspace({
    onChange: () => this.showDocument(),
    onReplace: (id) => this.events.onReplace(id),
    onChoose: (id) => this.events.onChoose(id),
  });
  private readonly editor: SourceEditor = new SourceEditor(
    {
      onEdit: (change) => this.workspace.update(change),
      onBuild: (build) => this.showBuild(build),
      onSelect: (instructions) => {
        this.selected = instructions;
        this.diagram.show(instructions);
      },
      onChoose: (id) => this.events.onChoose(id),
    },
    [debugMarks(() => this.launches.breakpointsChanged()), profileGutter],
  );
  private readonly diagram = new BitDiagram((instruction) => this.editor.bitLayout(instruction));
  private readonly launches: LaunchControl = new LaunchControl(this.editor, {
    onLaunchChange: (launch) => this.workspace.update({ launch }),
    onPhase: (phase) => this.showPhase(phase),
    onShow: (view) => this.dock.show(view),
  });
  private readonly dock = new Dock({
    Encoding: this.diagram.element,
    Run: this.launches.runView,
    Debug: this.launches.debug.element,
  });
  private readonly runButton = button(
    { class: 'primary run-button', title: 'Ctrl+Enter', 'aria-keyshortcuts': 'Control+Enter' },
    () => this.runOrStop(),
    'Run',
  );
  private readonly debugButton = button({}, () => this.launches.start('debug'), 'Debug');
  private readonly figures = new KernelFigures();
  private readonly examplePicker = html('select');
  private readonly saveButton = button({ 'aria-keyshortcuts': 'Control+S' }, () => this.workspace.save());
  private readonly downloadButton = button({ disabled: true }, () => this.download(), 'Download code object');
  private loading: Promise<void> | undefined;
  private selected: readonly ListedInstruction[] = [];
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
    // In the capture phase, since the editor has a use of its own for Ctrl+Enter.
    addEventListener('keydown', (event) => this.takeKey(event), { capture: true });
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

  /** Shows a note above the editor, in place of the last one on this topic. */
  inform(topic: string, message: string): void {
    this.workspace.inform(topic, message);
  }

  private takeKey(event: KeyboardEvent): void {
    const { launches } = this;
    const actions: Record<string, (() => void) | false> = {
      'Control+s': () => this.workspace.save(),
      // With Caps Lock on.
      'Control+S': () => this.workspace.save(),
      'Control+Enter': () => event.repeat || this.runOrStop(),
      F9: () => launches.toggleBreakpoint(this.selected),
      // A key that is held down stops at the end of the launch, and does not start another.
      F10: () => (event.repeat && launches.phase === 'idle') || launches.resume('step'),
      // Otherwise it reloads the page.
      F5: launches.phase !== 'idle' && (() => launches.resume('continue')),
    };
    const action = actions[`${event.ctrlKey || event.metaKey ? 'Control+' : ''}${event.key}`];
    if (!action || event.shiftKey || event.altKey || this.element.inert || this.loading) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  private runOrStop(): void {
    if (this.launches.phase === 'idle') this.launches.start('run');
    else this.launches.stop();
  }

  private showPhase(phase: Phase): void {
    this.runButton.textContent = phase === 'idle' ? 'Run' : 'Stop';
    this.element.dataset.phase = phase;
  }

  private layOut(): void {
    const { workspace, editor } = this;
    this.loading = undefined;
    fill(
      this.element,
      html(
        'div',
        { class: 'toolbar' },
        this.runButton,
        this.debugButton,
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
          this.dock.element,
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
    this.launches.showDocument(current);
    this.editor.show(
      current,
      documents.filter((document) => document !== current),
    );
  }

  private showBuild(build: Build | undefined): void {
    this.element.ariaBusy = `${!build}`;
    this.launches.showBuild(build);
    if (!build) return;
    this.downloadButton.disabled = !build.codeObject;
    this.figures.show(build);
  }

  private async download(): Promise<void> {
    const { codeObject } = await this.editor.latestBuild();
    if (codeObject) download(`${this.workspace.current.name.replace(/\.[^.]*$/, '')}.hsaco`, codeObject);
  }
}
