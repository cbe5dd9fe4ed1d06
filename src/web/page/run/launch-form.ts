/** The form of a launch: the kernel, the grid and the arguments. */
import { formatShape } from '../../../array/array.js';
import { readNpy } from '../../../array/npy.js';
import { bytesSource } from '../../../core/bytes/byte-source.js';
import { safe } from '../../../inspect/report/table.js';
import { BUFFER_LIMIT, type LaunchRequest, type Signature } from '../../protocol/run.js';
import { freeName, type SourceDocument } from '../documents/document.js';
import type { ArgumentFields, KernelLaunch, StoredLaunch } from '../documents/launch.js';
import { button, type Child, fill, html } from '../dom.js';
import { messageOf } from '../format.js';
import { argumentRow } from './argument-row.js';
import { captioned, choiceField, fieldRow, markErrors, switchField, textField } from './controls.js';
import { commentProblem, firstLaunch, guessArgument, launchFor, unlisted, withLaunch } from './defaults.js';
import { readLaunch } from './request.js';

const NO_METADATA =
  'No metadata lists the arguments of this kernel. Add them in order: they are laid out as a C struct.';
const ADDED = [
  ['pointer', 'Add a buffer'],
  ['value', 'Add a value'],
  ['lds', 'Add LDS'],
] as const;

/** A key for the form's structure. While it stays the same, typing needs no new elements. */
const layoutOf = ({ kernel, args }: KernelLaunch): string =>
  JSON.stringify([kernel, args.map(({ kind, fill, file }) => [kind, fill, file])]);

export class LaunchForm {
  readonly element = html('div', { class: 'launch', role: 'form', 'aria-label': 'Launch' });
  /** Undefined while there is no kernel. */
  launch: KernelLaunch | undefined;
  private document: SourceDocument | undefined;
  private signatures: readonly Signature[] = [];
  private signature: Signature | undefined;
  private readonly commentNote = html('p', { class: 'outcome note', 'data-tone': 'warning', 'aria-live': 'polite' });
  /** The fingerprint of what the fields hold. */
  private shown = '';
  /** The `.npy` files of each document, by their names. */
  private readonly held = new Map<string, Map<string, { bytes: Uint8Array; shape: string }>>();

  private filesTaken = 0;

  constructor(private readonly onChange: (launch: StoredLaunch) => void) {}

  /** A key that changes whenever the launch would differ, including for a new file of the same name. */
  get version(): string {
    return JSON.stringify([this.launch, this.filesTaken]);
  }

  showDocument(document: SourceDocument): void {
    const last = this.document;
    this.document = document;
    if (document.id !== last?.id) this.showKernels([], '');
    else if (document.launch !== last.launch) this.refresh();
  }

  /** `absence` is the message to show if there are no kernels. */
  showKernels(signatures: readonly Signature[], absence: string): void {
    this.signatures = signatures;
    this.refresh();
    if (!this.launch) fill(this.element, html('p', { class: 'hint' }, absence));
  }

  /** Undefined if a field is wrong, which is then marked. */
  read(): LaunchRequest | undefined {
    if (!this.launch) return undefined;
    const files = new Map(Array.from(this.files, ([name, { bytes }]) => [name, bytes]));
    const { request, errors } = readLaunch(this.launch, files);
    markErrors(this.element, errors);
    return request;
  }

  /** Marks an argument's field, for an error that shows only against the kernel or in a file. */
  blame(index: number, message: string): void {
    const fields = this.launch?.args[index];
    const field = fields?.kind !== 'pointer' ? 'value' : fields.fill === 'file' ? 'file' : 'fill';
    markErrors(this.element, new Map([[`${index}.${field}`, message]]));
  }

  focusError(): void {
    this.element.querySelector<HTMLElement>('[aria-invalid]')?.focus();
  }

  private get files() {
    const id = this.document?.id ?? '';
    const files = this.held.get(id) ?? new Map<string, { bytes: Uint8Array; shape: string }>();
    this.held.set(id, files);
    return files;
  }

  private resolve(signature: Signature): KernelLaunch {
    return launchFor(signature, this.signatures, this.document?.launch, this.document?.text ?? '');
  }

  /** Draws anew only if something differs, so that a field keeps its cursor. */
  private refresh(): void {
    const chosen = this.document?.launch?.kernels[0]?.kernel;
    this.signature = this.signatures.find(({ name }) => name === chosen) ?? this.signatures.at(0);
    this.launch = this.signature && this.resolve(this.signature);
    if (this.shown !== this.fingerprint()) this.draw();
    this.explainComment();
  }

  private explainComment(): void {
    const problem = this.signature && commentProblem(this.signature, this.signatures, this.document?.text ?? '');
    const note = problem ? `The launch comment is not followed in full: ${safe(problem)}.` : '';
    if (this.commentNote.textContent !== note) this.commentNote.textContent = note;
    this.commentNote.hidden = !problem;
  }

  private fingerprint(): string {
    return JSON.stringify([this.signatures, this.launch]);
  }

  private change(change: Partial<KernelLaunch>, isTyped = true): void {
    if (!this.launch) return;
    const last = this.launch;
    this.launch = { ...last, ...change };
    if (isTyped && layoutOf(last) === layoutOf(this.launch)) this.shown = this.fingerprint();
    else this.shown = '';
    for (const name of this.files.keys()) if (!this.isInUse(name)) this.files.delete(name);
    this.onChange(withLaunch(this.document?.launch, this.launch));
    this.read();
  }

  private isInUse(file: string): boolean {
    const { kernels } = withLaunch(this.document?.launch, this.launch as KernelLaunch);
    return kernels.some(({ args }) => args.some((fields) => fields.file === file));
  }

  private changeArgument(index: number, change: Partial<ArgumentFields>, isTyped = true): void {
    const args = this.launch?.args.map((fields, at) => (at === index ? { ...fields, ...change } : fields));
    this.change({ args }, isTyped);
  }

  private async takeFile(index: number, file: File): Promise<void> {
    const { files } = this;
    if (file.size > BUFFER_LIMIT.bytes) return this.blame(index, `${file.name} is past ${BUFFER_LIMIT.description}`);
    try {
      const bytes = new Uint8Array(await file.arrayBuffer());
      if (files !== this.files) return;
      const shape = formatShape(readNpy(file.name, bytesSource(bytes)));
      // Files from two folders may have one name.
      const own = this.launch?.args[index].file;
      const isShared = this.launch?.args.some((fields, at) => at !== index && fields.file === own);
      const others = [...files.keys()].filter((name) => isShared || name !== own).map((name) => ({ name }));
      const name = freeName(file.name, others);
      files.set(name, { bytes, shape });
      this.filesTaken++;
      this.changeArgument(index, { fill: 'file', file: name }, false);
    } catch (error) {
      this.blame(index, messageOf(error));
    }
  }

  private draw(): void {
    const { launch, signature, element } = this;
    this.shown = this.fingerprint();
    if (!launch || !signature) return;
    const focused = element.querySelector<HTMLElement>('[data-field]:focus')?.dataset.field;
    const text = (field: 'groups' | 'groupSize' | 'dynamicLds', label: string) =>
      captioned(
        label,
        textField(field, label, launch[field], (to) => this.change({ [field]: to })),
      );
    const kernels = this.signatures.map(({ shortName }, index) => [`${index}`, safe(shortName)] as const);
    const choose = (index: string) => this.change(this.resolve(this.signatures[Number(index)]));
    const reset = () => this.change(firstLaunch(signature, this.document?.text ?? ''), false);
    fill(
      element,
      this.commentNote,
      fieldRow(
        choiceField('kernel', 'Kernel to run', kernels, `${this.signatures.indexOf(signature)}`, choose),
        switchField('Checked', 'Also find races and missing waits', launch.check, (check) => this.change({ check })),
        switchField('Profile', 'Count what each line does', launch.profile, (profile) => this.change({ profile })),
        button({ 'data-field': 'reset', title: 'Go back to the first launch of this kernel' }, reset, 'Reset'),
      ),
      fieldRow(text('groups', 'Groups'), text('groupSize', 'Group size'), text('dynamicLds', 'Dynamic LDS')),
      ...this.argumentRows(launch, signature),
    );
    element.querySelector<HTMLElement>(`[data-field="${focused}"]`)?.focus();
    this.read();
  }

  private argumentRows({ args }: KernelLaunch, { parameters }: Signature): Child[] {
    const edit = (change: (args: readonly ArgumentFields[]) => ArgumentFields[]) =>
      this.change({ args: change(this.launch?.args ?? []).map((fields, at) => ({ ...fields, name: `${at + 1}` })) });
    const rows = args.map((fields, index) =>
      argumentRow({
        index,
        fields,
        parameter: parameters?.[index],
        fileShape: this.files.get(fields.file)?.shape,
        onChange: (change) => this.changeArgument(index, change),
        onFile: (file) => this.takeFile(index, file),
        onRemove: () => edit((all) => all.filter((_, at) => at !== index)),
      }),
    );
    if (parameters) return rows.length > 0 ? rows : [html('p', { class: 'soft' }, 'This kernel takes no arguments.')];
    const adders = ADDED.map(([kind, label]) =>
      button({ 'data-field': `add-${kind}` }, () => edit((all) => [...all, guessArgument(unlisted(kind, 0))]), label),
    );
    return [html('p', { class: 'soft' }, NO_METADATA), ...rows, fieldRow(...adders)];
  }
}
