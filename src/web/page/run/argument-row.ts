/** The fields of one argument. */
import { TYPES } from '../../../array/elements.js';
import { safe } from '../../../inspect/report/table.js';
import type { ParameterInfo } from '../../protocol/run.js';
import type { ArgumentFields, Filling } from '../documents/launch.js';
import { button, type Child, html } from '../dom.js';
import { choiceField, fieldRow, textField } from './controls.js';

const FILLINGS: readonly [Filling, string][] = [
  ['zeros', 'Zeros'],
  ['constant', 'Constant'],
  ['ramp', 'Ramp'],
  ['random', 'Random'],
  ['file', '.npy file'],
  ['null', 'Null'],
];

export interface ArgumentRowOptions {
  readonly index: number;
  readonly fields: ArgumentFields;
  /** Undefined if no metadata lists the arguments. */
  readonly parameter: ParameterInfo | undefined;
  /** The type and the shape of its file, if the page holds that. */
  readonly fileShape: string | undefined;
  onChange(change: Partial<ArgumentFields>): void;
  onFile(file: File): void;
  onRemove(): void;
}

function takeDrops(row: HTMLElement, onFile: (file: File) => void): void {
  row.toggleAttribute('data-takes-files');
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    row.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      row.classList.toggle('drop-target', type === 'dragover');
      const file = event.dataTransfer.files.item(0);
      if (type === 'drop' && file) onFile(file);
    });
  }
}

export function argumentRow(options: ArgumentRowOptions): HTMLElement {
  const { index, fields, parameter, fileShape, onChange, onFile, onRemove } = options;
  const { kind, fill } = fields;
  const name = safe(fields.name);
  const text = (field: 'shape' | 'value' | 'seed', label: string) => {
    const input = textField(`${index}.${field}`, `${label} of ${name}`, fields[field], (to) =>
      onChange({ [field]: to }),
    );
    input.placeholder = input.title = label;
    return input;
  };
  const types = (...more: string[]) => {
    const choices = [...Object.keys(TYPES), ...more].map((type) => [type, type] as const);
    const select = choiceField(`${index}.type`, `Type of ${name}`, choices, fields.type, (type) => onChange({ type }));
    select.disabled = kind === 'value' && parameter?.element !== undefined;
    return select;
  };

  function fileFields(): Child[] {
    const input = html('input', { type: 'file', accept: '.npy', hidden: true });
    input.addEventListener('change', () => {
      if (input.files?.[0]) onFile(input.files[0]);
      input.value = '';
    });
    const label = [safe(fields.file) || 'Choose or drop a file…', fileShape].filter(Boolean).join(' · ');
    return [button({ class: 'file', 'data-field': `${index}.file`, title: label }, () => input.click(), label), input];
  }

  function controls(): Child[] {
    if (kind === 'other') return [html('span', { class: 'soft' }, 'null')];
    if (kind === 'lds') return [text('value', 'Bytes'), html('span', { class: 'soft' }, 'bytes of LDS')];
    if (kind === 'value') return [types('bytes'), text('value', 'Value')];
    const filling = choiceField(`${index}.fill`, `Contents of ${name}`, FILLINGS, fill, (to) => onChange({ fill: to }));
    if (fill === 'null') return [filling];
    if (fill === 'file') return [...fileFields(), filling];
    const detail = fill === 'constant' ? text('value', 'Constant') : fill === 'random' && text('seed', 'Seed');
    return [types(), text('shape', 'Shape'), filling, detail];
  }

  const row = fieldRow(
    html('code', { class: 'name', title: parameter && `${name}: ${safe(parameter.declared)}` }, name),
    ...controls(),
    !parameter && button({ class: 'remove', 'aria-label': `Remove argument ${name}` }, onRemove, '×'),
  );
  row.classList.add('argument');
  row.role = 'group';
  row.ariaLabel = `Argument ${name}`;
  if (kind === 'pointer') takeDrops(row, onFile);
  return row;
}
