/** One buffer after a launch, as a picture and as a table. */
import { formatShape, indicesOf, type NdArray, numberCount, numberReader } from '../../../array/array.js';
import { type NumberType, typeNamed } from '../../../array/elements.js';
import { writeNpy } from '../../../array/npy.js';
import { sameBytes } from '../../../core/text/text.js';
import { grouped } from '../../../inspect/report/table.js';
import type { BufferResult } from '../../protocol/run.js';
import { button, download, fill, html } from '../dom.js';
import { compactNumber } from '../format.js';
import { type GridModel, NumberGrid } from '../panels/number-grid.js';
import { columnsOf, pictureOf } from './picture.js';

function factsOf(array: NdArray, { changed, min, max, nans, infinities }: BufferResult): string {
  const figure = (name: string, value: typeof min) =>
    value !== undefined && `${name} ${compactNumber(array.type, value)}`;
  const facts = [
    formatShape(array),
    changed > 0 ? `${grouped(changed)} changed` : 'unchanged',
    figure('min', min),
    figure('max', max),
    array.type.kind === 'float' && `${grouped(nans)} NaN`,
    infinities > 0 && `${grouped(infinities)} infinite`,
  ];
  return facts.filter(Boolean).join(' · ');
}

function tableOf(array: NdArray, before: Uint8Array | undefined, picked: () => number | undefined): GridModel {
  const { type, bytes } = array;
  const [count, columns] = [numberCount(array), columnsOf(array)];
  const [read, readOld] = [bytes, before ?? bytes].map((each) => numberReader({ ...array, bytes: each }));
  const headingOf = (position: number) => `${columns ? indicesOf(array, position).slice(0, -1) : position}`;
  return {
    count,
    columns,
    headingWidth: headingOf(Math.max(count - 1, 0)).length,
    rowHeading: (position) => ({ text: headingOf(position) }),
    columnHeading: (column) => ({ text: `${columns ? '' : '+'}${column}` }),
    cell(position) {
      const range = [position * type.size, (position + 1) * type.size];
      const isChanged = before && !sameBytes(before.subarray(...range), bytes.subarray(...range));
      return {
        text: compactNumber(type, read(position)),
        class: [isChanged && 'changed', position === picked() && 'picked'].filter(Boolean).join(' '),
        title: isChanged ? `Was ${compactNumber(type, readOld(position))}` : undefined,
      };
    },
  };
}

export class BufferView {
  private readonly facts = html('p', { class: 'facts' });
  private readonly figure = html('figure', { class: 'picture' });
  private readonly grid = new NumberGrid('Numbers of the buffer');
  readonly element = html('div', { class: 'buffer' }, this.facts, this.figure, this.grid.element);
  private picked: number | undefined;

  show(result: BufferResult): void {
    const array = { ...result, type: typeNamed(result.type) as NumberType };
    const save = () => download(`${result.name.replace(/\W+/g, '-')}.npy`, new Blob(writeNpy(array) as BlobPart[]));
    this.picked = undefined;
    fill(this.facts, html('span', {}, factsOf(array, result)), button({}, save, 'Save .npy'));
    this.grid.show(tableOf(array, result.before, () => this.picked));
    if (numberCount(array) > 0) this.showPicture(array, result);
    else fill(this.figure, html('p', { class: 'hint' }, 'The buffer is empty.'));
  }

  private showPicture(array: NdArray, result: BufferResult): void {
    const { element, legend, positionAt } = pictureOf(array, result);
    const read = numberReader(array);
    const [min, max] = [result.min, result.max].map((each) =>
      each === undefined ? '' : compactNumber(array.type, each),
    );
    const caption = html('figcaption');
    const rest = () => fill(caption, min, legend ?? (min && ' to '), max);
    const frame = html('div', { class: 'frame' }, element);
    const point = ({ clientX, clientY }: MouseEvent) => {
      const { left, top, width, height } = element.getBoundingClientRect();
      const position = positionAt((clientX - left) / width, (clientY - top) / height);
      fill(caption, `[${indicesOf(array, position)}] = ${compactNumber(array.type, read(position))}`);
      return position;
    };
    frame.addEventListener('pointermove', (event) => event.target !== frame && point(event));
    frame.addEventListener('pointerleave', rest);
    frame.addEventListener('click', (event) => {
      if (event.target === frame) return;
      this.picked = point(event);
      this.grid.reveal(this.picked);
    });
    rest();
    fill(this.figure, frame, caption);
  }
}
