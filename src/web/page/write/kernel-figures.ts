/** The side panel of the Write tab: the figures of one of the document's kernels. */
import { clamp } from '../../../core/numbers.js';
import { safe } from '../../../inspect/report/table.js';
import type { KernelReport } from '../../protocol/report.js';
import type { Build } from '../../protocol/source.js';
import { fill, html, labelled, option } from '../dom.js';
import { KernelPanel } from '../panels/kernel-panel.js';

const NO_KERNEL = 'Registers and occupancy appear here once the source declares a kernel.';

export class KernelFigures {
  private readonly picker = html('select');
  private readonly choice = html('section', { hidden: true }, labelled('Kernel', this.picker));
  private readonly noKernel = html('p', { class: 'hint', hidden: true }, NO_KERNEL);
  private readonly panel = new KernelPanel();
  readonly element = html('div', { class: 'figures' }, this.choice, this.noKernel, this.panel.element);
  private kernels: readonly KernelReport[] = [];

  constructor() {
    this.picker.addEventListener('change', () => this.showKernel());
  }

  /** For another document. */
  clear(): void {
    this.list([]);
    this.noKernel.hidden = true;
  }

  /** The last good figures stay through an error, faded, so that the panel does not jump with each key. */
  show({ codeObject, kernels }: Build): void {
    this.panel.element.classList.toggle('stale', !codeObject);
    if (codeObject) this.list(kernels);
  }

  private list(kernels: readonly KernelReport[]): void {
    const chosen = this.picker.selectedIndex;
    this.kernels = kernels;
    fill(this.picker, ...kernels.map(({ kernel }) => option(safe(kernel.demangledName))));
    this.picker.selectedIndex = clamp(chosen, 0, kernels.length - 1);
    this.choice.hidden = kernels.length < 2;
    this.noKernel.hidden = kernels.length > 0;
    this.showKernel();
  }

  private showKernel(): void {
    this.panel.show(this.kernels[this.picker.selectedIndex]);
  }
}
