import { safe } from '../../../inspect/report/table.js';
import { processorOf } from '../../../language/text/named-target.js';
import { findProcessor } from '../../../target/processors.js';
import { html, option } from '../dom.js';
import { gpuFamilies } from './gpu-families.js';

export interface GpuPickerEvents {
  onChoose(processor: string): void;
  /** A key for Undo or Redo. The picker keeps the focus after a choice, and has no history of its own. */
  onHistoryKey(event: KeyboardEvent): void;
}

/** Shows the GPU that is built for. */
export class GpuPicker {
  readonly element = html('select');

  constructor({ onChoose, onHistoryKey }: GpuPickerEvents) {
    const { element } = this;
    for (const { family, names } of gpuFamilies()) {
      element.append(html('optgroup', { label: family }, ...names.map((name) => option(name))));
    }
    element.addEventListener('change', () => onChoose(element.value));
    element.addEventListener('keydown', (event) => {
      if ((event.ctrlKey || event.metaKey) && /^[yz]$/i.test(event.key)) onHistoryKey(event);
    });
  }

  /** `gpu` may be a target ID. `namedIn` is the included document that has chosen it, if one has. */
  show(gpu: string, namedIn: string | undefined): void {
    const { element } = this;
    const name = processorOf(gpu);
    element.value = findProcessor(name)?.name ?? name;
    for (const each of element.options) {
      const label = each.selected ? each.value + gpu.slice(name.length) : each.value;
      if (each.text !== label) each.text = label;
    }
    element.disabled = namedIn !== undefined;
    element.title = namedIn === undefined ? '' : `${safe(namedIn)} names the GPU`;
  }
}
