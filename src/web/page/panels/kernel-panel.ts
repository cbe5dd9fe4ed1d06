/** What the side panel says about one kernel. */

import { figure, LIMIT_NAMES } from '../../../inspect/report/kernel-table.js';
import { safe } from '../../../inspect/report/table.js';
import type { Facts, KernelReport } from '../../protocol/report.js';
import { fill, html, section } from '../dom.js';
import { byteSize } from '../format.js';
import { occupancyChart } from './occupancy-chart.js';

function resources({ kernel }: KernelReport): HTMLElement {
  const tiles = [
    ['VGPRs', figure('vgprs', kernel)],
    ['AGPRs', figure('agprs', kernel)],
    ['SGPRs', figure('sgprs', kernel)],
    ['Wave size', `${kernel.wavefrontSize}`],
    ['LDS', byteSize(kernel.ldsBytes)],
    ['Scratch', byteSize(kernel.scratchBytes) + (kernel.dynamicStack ? '+' : '')],
    ['Spills', figure('spills', kernel)],
    ['Code', byteSize(kernel.codeBytes)],
  ].map(([name, value]) => html('div', {}, html('dt', {}, name), html('dd', {}, value)));
  return section('Resources', html('dl', { class: 'tiles' }, ...tiles));
}

function occupancy({ object, kernel, curves }: KernelReport): HTMLElement | false {
  if (kernel.occupancy === null) return false;
  const limit = kernel.occupancyLimit ? `, limited by ${LIMIT_NAMES[kernel.occupancyLimit]}` : '';
  const words = ` of ${object.maxOccupancy} waves per SIMD${limit}`;
  const headline = html('p', { class: 'headline' }, html('b', {}, `${kernel.occupancy}`), words);
  return section('Occupancy', headline, ...curves.map(occupancyChart));
}

function table({ columns, rows }: Facts): HTMLElement {
  const used = [...columns.keys()].filter((column) => rows.some((cells) => cells[column] !== ''));
  const row = (tag: 'th' | 'td', cells: readonly string[]) =>
    html('tr', {}, ...used.map((column) => html(tag, {}, safe(cells[column]))));
  const body = html('tbody');
  for (const cells of rows) body.append(row('td', cells));
  return html('table', {}, html('thead', {}, row('th', columns)), body);
}

export class KernelPanel {
  readonly element = html('div', { class: 'kernel-panel' });
  /** The titles of the folded tables, which stay so from one kernel or build to the next. */
  private readonly folded = new Set<string>();

  show(kernel: KernelReport | undefined): void {
    if (!kernel) fill(this.element);
    else fill(this.element, resources(kernel), occupancy(kernel), ...kernel.facts.map((each) => this.details(each)));
  }

  private details(facts: Facts): HTMLElement {
    const { title } = facts;
    const summary = html('summary', {}, html('h2', {}, title));
    const details = html('details', { open: !this.folded.has(title), 'aria-label': title }, summary, table(facts));
    details.addEventListener('toggle', () => (details.open ? this.folded.delete(title) : this.folded.add(title)));
    return details;
  }
}
