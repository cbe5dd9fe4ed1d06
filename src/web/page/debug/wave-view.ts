/** A stopped wave's registers and LDS, with what has changed since it last stopped. */
import { hex, hexDigits } from '../../../core/text/text.js';
import { POISON } from '../../../emulate/state/layout.js';
import type { Paused, RegisterWords } from '../../protocol/run.js';
import { fill, html } from '../dom.js';
import { type Cell, type GridModel, NumberGrid } from '../panels/number-grid.js';
import { WORD_FORMATS, type WordFormat } from './words.js';

const isPoison = (word: number): boolean => word === POISON >>> 0;
const classes = (...names: (string | false)[]): string => names.filter(Boolean).join(' ');

function wordCell(word: number, old: number, format: WordFormat, isInactive = false): Cell {
  const show = (each: number) => (isPoison(each) && format !== 'Hex' ? 'poison' : WORD_FORMATS[format](each));
  return {
    text: show(word),
    class: classes(word !== old && 'changed', isPoison(word) && 'poison', isInactive && 'inactive'),
    title: word !== old ? `Was ${show(old)}` : isPoison(word) ? 'Nothing has written this' : undefined,
  };
}

const changedAmong = (now: readonly RegisterWords[], old: readonly RegisterWords[]): RegisterWords[] =>
  now.filter(({ words }, index) => words.some((word, lane) => word !== old[index].words[lane]));

export function changedNames(now: Paused, old: Paused): string[] {
  const registers = [...changedAmong(now.vectors, old.vectors), ...changedAmong(now.scalars, old.scalars)];
  return [
    ...(['exec', 'vcc'] as const).filter((mask) => now[mask] !== old[mask]),
    ...registers.map(({ name }) => name),
    ...(now.lds.some((word, index) => word !== old.lds[index]) ? ['LDS'] : []),
  ];
}

function vectorTable(now: Paused, old: Paused, format: WordFormat): GridModel {
  const { vectors, lanes, exec } = now;
  const changed = changedAmong(vectors, old.vectors);
  const isInactive = (lane: number) => ((exec >> BigInt(lane)) & 1n) === 0n;
  return {
    count: vectors.length * lanes,
    columns: lanes,
    headingWidth: 4,
    rowHeading(position) {
      const register = vectors[position / lanes];
      return { text: register.name, class: classes(changed.includes(register) && 'changed') };
    },
    columnHeading: (lane) => ({
      text: `${lane}`,
      class: isInactive(lane) ? 'inactive' : 'active',
      title: `Lane ${lane} is ${isInactive(lane) ? 'inactive' : 'active'}`,
    }),
    cell(position) {
      const [row, lane] = [Math.floor(position / lanes), position % lanes];
      return wordCell(vectors[row].words[lane], old.vectors[row].words[lane], format, isInactive(lane));
    },
  };
}

const ldsTable = ({ lds }: Paused, old: Paused, format: WordFormat): GridModel => ({
  count: lds.length,
  headingWidth: 7,
  rowHeading: (position) => ({ text: hex(4 * position, 4) }),
  columnHeading: (column) => ({ text: `+${hex(4 * column, 1)}` }),
  cell: (position) => wordCell(lds[position], old.lds[position], format),
});

const entry = (name: string, { text, ...attributes }: Cell, kind?: string): HTMLElement =>
  html('div', { class: kind }, html('dt', {}, name), html('dd', attributes, text));

function scalarEntries(now: Paused, old: Paused, format: WordFormat): HTMLElement[] {
  const masks = (['exec', 'vcc'] as const).map((mask) => {
    const text = hexDigits(now[mask], now.lanes / 4);
    const isUnset = isPoison(Number(now[mask] & 0xffff_ffffn));
    return entry(mask, { text, class: classes(now[mask] !== old[mask] && 'changed', isUnset && 'poison') }, 'mask');
  });
  const registers = now.scalars.flatMap(({ name, words: [word] }, index) => {
    const [before] = old.scalars[index].words;
    // Most of the hundred SGPRs are never written.
    if (/^(s|ttmp)\d/.test(name) && isPoison(word) && word === before) return [];
    return entry(name, wordCell(word, before, name === 'scc' ? 'Unsigned' : format));
  });
  return [...masks, ...registers];
}

export class WaveView {
  private readonly scalars = html('dl', { class: 'scalars', tabindex: 0, 'aria-label': 'Scalar registers' });
  private readonly vectors = new NumberGrid('Vector registers');
  private readonly lds = new NumberGrid('LDS');
  readonly element = html('div', { class: 'wave' }, this.scalars, this.vectors.element, this.lds.element);
  private format: WordFormat | undefined;

  show(now: Paused, old: Paused, format: WordFormat, showsLds: boolean): void {
    const keepsWidth = format === this.format;
    this.format = format;
    this.vectors.element.hidden = showsLds;
    this.lds.element.hidden = !showsLds;
    fill(this.scalars, ...scalarEntries(now, old, format));
    this.vectors.show(vectorTable(now, old, format), keepsWidth);
    this.lds.show(ldsTable(now, old, format), keepsWidth);
    const [changed] = changedAmong(now.vectors, old.vectors);
    if (changed) this.vectors.revealRow(now.vectors.indexOf(changed));
  }
}
