/** Each line's instructions, and the gutters that show them. They move with the text until the next build. */

import {
  type EditorState,
  type Extension,
  RangeSet,
  RangeSetBuilder,
  RangeValue,
  StateEffect,
  StateField,
} from '@codemirror/state';
import { GutterMarker, gutter, type ViewUpdate } from '@codemirror/view';
import { hexDigits, hexWord } from '../../../core/text/text.js';
import type { ListedInstruction } from '../../protocol/listing.js';
import { html } from '../dom.js';

class LineCode extends RangeValue {
  constructor(readonly instructions: readonly ListedInstruction[]) {
    super();
  }
}

export const setInstructions = StateEffect.define<readonly ListedInstruction[]>();

function byLine({ doc }: EditorState, instructions: readonly ListedInstruction[]): RangeSet<LineCode> {
  const builder = new RangeSetBuilder<LineCode>();
  for (let first = 0, end = 0; first < instructions.length; first = end) {
    const { line } = instructions[first];
    while (instructions[end]?.line === line) end++;
    // At the line's end, so that a line which is pushed down by Enter at its start takes its code along.
    const { to } = doc.line(Math.min(line, doc.lines));
    builder.add(to, to, new LineCode(instructions.slice(first, end)));
  }
  return builder.finish();
}

export const machineCode = StateField.define<RangeSet<LineCode>>({
  create: () => RangeSet.empty,
  update(code, { effects, changes, state }) {
    const effect = effects.find((each) => each.is(setInstructions));
    return effect ? byLine(state, effect.value) : code.map(changes);
  },
});

const NONE: readonly ListedInstruction[] = [];

export function instructionsAt(state: EditorState, position: number): readonly ListedInstruction[] {
  const { from, to } = state.doc.lineAt(position);
  const cursor = state.field(machineCode).iter(from);
  return cursor.value && cursor.from <= to ? cursor.value.instructions : NONE;
}

class TextMarker extends GutterMarker {
  constructor(private readonly text: string) {
    super();
  }

  override eq(other: TextMarker): boolean {
    return this.text === other.text;
  }

  override toDOM(): Node {
    return html('span', {}, this.text);
  }
}

type Instructions = readonly ListedInstruction[];

/** It is as wide as the longest text of any line, in sight or not, so that scrolling never shifts the code. */
function codeGutter(name: string, textOf: (instructions: Instructions) => string, least: number): Extension {
  const spacer = (width: number) => new TextMarker('0'.repeat(width));
  function widest(state: EditorState): number {
    let width = least;
    for (const at = state.field(machineCode).iter(); at.value; at.next()) {
      width = Math.max(width, textOf(at.value.instructions).length);
    }
    return width;
  }
  const isRebuilt = ({ transactions }: ViewUpdate) =>
    transactions.some(({ effects }) => effects.some((effect) => effect.is(setInstructions)));
  return gutter({
    class: name,
    initialSpacer: () => spacer(least),
    updateSpacer: (last, update) => (isRebuilt(update) ? spacer(widest(update.state)) : last),
    lineMarker({ state }, { from }) {
      const instructions = instructionsAt(state, from);
      return instructions.length > 0 ? new TextMarker(textOf(instructions)) : null;
    },
    lineMarkerChange: isRebuilt,
  });
}

/** As many as most instructions of gfx12 have. The diagram shows them all. */
const SHOWN_WORDS = 3;

function wordsText({ 0: { words }, length }: Instructions): string {
  const more = length > 1 ? [`+${length - 1}`] : words.length > SHOWN_WORDS ? ['…'] : [];
  return [...words.slice(0, SHOWN_WORDS - more.length).map(hexWord), ...more].join(' ');
}

export const wordGutter = codeGutter('words', wordsText, '00000000 00000000'.length);

/** For IR, where it only shows which lines have instructions. */
export const dotGutter = codeGutter('dots', () => '•', 1);

export const addressGutter = codeGutter('addresses', ([{ address }]) => hexDigits(address, 4), 4);
