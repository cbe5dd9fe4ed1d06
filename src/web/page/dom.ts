/** The only way in which the page makes elements. A string becomes a text node, so nothing is ever read as markup. */

export type Child = Node | string | false | undefined;
type Attributes = Readonly<Record<string, string | number | boolean | undefined>>;

const isPresent = (child: Child): child is Node | string => child !== false && child !== undefined;

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter(isPresent));
}

function populate<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, value === true ? '' : String(value));
  }
  fill(element, ...children);
  return element;
}

export const html = <Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] => populate(document.createElement(tag), attributes, children);

export const svg = (tag: keyof SVGElementTagNameMap, attributes: Attributes = {}, ...children: Child[]): SVGElement =>
  populate(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

export function button(attributes: Attributes, action: () => void, ...children: Child[]): HTMLButtonElement {
  const element = html('button', { type: 'button', ...attributes }, ...children);
  element.addEventListener('click', action);
  return element;
}

export const option = (value: string, label = value): HTMLOptionElement => html('option', { value }, label);

export const labelled = (label: string, control: HTMLElement): HTMLElement =>
  html('label', { class: 'labelled' }, html('span', {}, label), control);

export const section = (title: string, ...children: Child[]): HTMLElement =>
  html('section', { 'aria-label': title }, html('h2', {}, title), ...children);

/** Long enough for the browser to have taken the contents over. */
const DOWNLOAD_LIFETIME_MS = 60_000;

export function download(name: string, contents: Uint8Array | Blob | string): void {
  const href = URL.createObjectURL(new Blob([contents as BlobPart], { type: 'application/octet-stream' }));
  html('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_LIFETIME_MS);
}
