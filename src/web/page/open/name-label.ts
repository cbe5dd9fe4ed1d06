import { safe } from '../../../inspect/report/table.js';
import { fill, html } from '../dom.js';
import type { NamePiece } from './names.js';

/** The width of a character in ems. The common monospace fonts are no wider. */
const CHARACTER_WIDTH = 0.61;

/** How many characters of a name fit in one line of an element. */
export function roomIn(element: HTMLElement): number {
  const { fontSize, paddingLeft, paddingRight } = getComputedStyle(element);
  const width = element.clientWidth - Number.parseFloat(paddingLeft) - Number.parseFloat(paddingRight);
  return Math.max(0, Math.floor(width / (CHARACTER_WIDTH * Number.parseFloat(fontSize))));
}

/** Leaves a label that is the same alone, since a click that has begun on it would be lost. */
export function showName(element: HTMLElement, name: string, pieces: readonly NamePiece[]): void {
  element.title = safe(name);
  if (element.textContent === pieces.map(({ text }) => text).join('')) return;
  fill(element, ...pieces.map(({ text, kind }) => html('span', { class: kind }, text)));
}
