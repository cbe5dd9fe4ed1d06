/** The controls of a launch's form. `data-field` names each as `FieldErrors` does. */
import { safe } from '../../../inspect/report/table.js';
import { type Child, html, option } from '../dom.js';
import type { FieldErrors } from './request.js';

export function textField(field: string, label: string, value: string, set: (value: string) => void): HTMLInputElement {
  const input = html('input', { 'data-field': field, 'aria-label': label, value, spellcheck: 'false' });
  input.autocomplete = 'off';
  input.addEventListener('input', () => set(input.value));
  return input;
}

/** `choices` are labels by value. */
export function choiceField<Value extends string>(
  field: string,
  label: string,
  choices: Iterable<readonly [Value, string]>,
  value: Value,
  set: (value: Value) => void,
): HTMLSelectElement {
  const options = Array.from(choices, ([each, text]) => option(each, text));
  const select = html('select', { 'data-field': field, 'aria-label': label }, ...options);
  select.value = value;
  select.addEventListener('change', () => set(select.value as Value));
  return select;
}

export function switchField(label: string, title: string, isOn: boolean, set: (isOn: boolean) => void): HTMLElement {
  const input = html('input', { type: 'checkbox', checked: isOn });
  input.addEventListener('change', () => set(input.checked));
  return html('label', { class: 'switch', title }, input, label);
}

export const captioned = (caption: string, control: Child): HTMLElement =>
  html('label', { class: 'captioned' }, html('span', {}, caption), control);

/** A line of fields, under which their errors appear. */
export const fieldRow = (...children: Child[]): HTMLElement => html('div', { class: 'fields' }, ...children);

export const sentence = (message: string): string => `${safe(message).replace(/^[a-z]+(?= )/, capitalized)}.`;

const capitalized = (word: string): string => word[0].toUpperCase() + word.slice(1);

/** Returns the first field that is wrong. */
export function markErrors(form: HTMLElement, errors: FieldErrors): HTMLElement | undefined {
  for (const old of form.querySelectorAll('.field-error')) old.remove();
  const wrong = [...form.querySelectorAll<HTMLElement>('[data-field]')].filter((control) => {
    const message = errors.get(control.dataset.field ?? '');
    const id = `error-${control.dataset.field}`;
    control.ariaInvalid = message ? 'true' : null;
    control.removeAttribute('aria-describedby');
    if (!message) return false;
    control.setAttribute('aria-describedby', id);
    control.closest('.fields')?.append(html('p', { class: 'field-error', id }, sentence(message)));
    return true;
  });
  return wrong.at(0);
}
