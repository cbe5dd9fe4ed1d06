/** The panel under the code, which draws the selected instruction's words with a box for each field. */

import { hex, hexWord } from '../../../core/text/text.js';
import { counted } from '../../../inspect/report/table.js';
import type { BitLayout, BitRange, ListedInstruction, MachineInstruction } from '../../protocol/listing.js';
import { coalesce } from '../coalesce.js';
import { button, fill, html } from '../dom.js';
import { messageOf } from '../format.js';

const WORD_BITS = 32;

function rangeBox({ name, role, low, width, meaning }: BitRange, word: number): HTMLElement {
  const shift = low % WORD_BITS;
  const value = Math.floor(word / 2 ** shift) % 2 ** width;
  const high = low + width - 1;
  const bits = width === 1 ? `bit ${low}` : `bits ${high}:${low}`;
  const description = `${role === 'unused' ? `unused ${name}`.trim() : name}, ${bits} = ${hex(value)}${meaning && `: ${meaning}`}`;
  // Under one bit there is room for about five letters on a line.
  const caption = width === 1 ? name.replace('encoding', 'enc').replaceAll('_', ' ') : name;
  const digits = [...value.toString(2).padStart(width, '0')];
  const box = html(
    'div',
    { class: `range ${role}`, role: 'listitem', title: description, 'aria-label': description, 'data-width': width },
    html('div', { class: 'ends' }, html('span', {}, `${high}`), width > 1 && html('span', {}, `${low}`)),
    html('div', { class: 'bits' }, ...digits.map((digit) => html('span', { class: `bit-${digit}` }, digit))),
    html('div', { class: 'caption' }, html('span', { class: 'name' }, caption), html('b', {}, meaning)),
  );
  box.style.gridColumn = `span ${width}`;
  return box;
}

function wordRow(word: number, index: number, { ranges }: BitLayout): HTMLElement {
  const own = ranges.filter(({ low }) => Math.floor(low / WORD_BITS) === index).sort((a, b) => b.low - a.low);
  return html(
    'div',
    { class: 'word' },
    html('code', { class: 'value' }, hexWord(word)),
    html('div', { class: 'ranges', role: 'list' }, ...own.map((range) => rangeBox(range, word))),
  );
}

export class BitDiagram {
  readonly element = html('section', { class: 'encoding', 'aria-label': 'Encoding', tabindex: 0 });
  private instructions: readonly ListedInstruction[] = [];
  private index = 0;
  private readonly redraw = coalesce(() => this.draw());

  constructor(private readonly layOut: (instruction: MachineInstruction) => Promise<BitLayout | undefined>) {
    this.redraw();
  }

  /** Takes the instructions of one line. */
  show(instructions: readonly ListedInstruction[]): void {
    this.instructions = instructions;
    this.index = 0;
    this.redraw();
  }

  private async draw(): Promise<void> {
    const instruction = this.instructions.at(this.index);
    const layout = instruction && (await this.layOut(instruction).catch(messageOf));
    const focused = this.element.querySelector<HTMLElement>('button:focus')?.dataset.step;
    if (!instruction || typeof layout !== 'object') {
      const hint = instruction
        ? 'These words are no instruction.'
        : 'Put the cursor on an instruction to see its bits.';
      return fill(this.element, html('p', { class: 'hint' }, typeof layout === 'string' ? layout : hint));
    }
    fill(
      this.element,
      html(
        'header',
        {},
        html('span', { class: 'badge' }, layout.format),
        html('code', { title: layout.text }, layout.text),
        this.instructions.length > 1 && this.stepper(),
        html('span', { class: 'soft' }, counted(4 * instruction.words.length, 'byte')),
      ),
      ...instruction.words.map((word, index) => wordRow(word, index, layout)),
    );
    this.element.querySelector<HTMLElement>(`[data-step="${focused}"]`)?.focus();
  }

  private stepper(): HTMLElement {
    const { length } = this.instructions;
    const step = (by: number, label: string, arrow: string) => {
      const go = () => {
        this.index = (this.index + by + length) % length;
        this.redraw();
      };
      return button({ 'aria-label': `${label} instruction of this line`, 'data-step': by }, go, arrow);
    };
    const place = `${this.index + 1} of ${length}`;
    return html('span', { class: 'stepper' }, step(-1, 'Previous', '‹'), place, step(1, 'Next', '›'));
  }
}
