/** Makes the choice of a GPU one step of a document's history, together with what it changes in the text. */
import { invertedEffects, isolateHistory } from '@codemirror/commands';
import { type ChangeSpec, StateEffect } from '@codemirror/state';
import type { EditorView, ViewUpdate } from '@codemirror/view';

interface GpuChange {
  readonly from: string;
  readonly to: string;
}

const setGpu = StateEffect.define<GpuChange>();

const changesIn = (effects: readonly StateEffect<unknown>[]): GpuChange[] =>
  effects.flatMap((effect) => (effect.is(setGpu) ? effect.value : []));

export const gpuHistory = invertedEffects.of(({ effects }) =>
  changesIn(effects).map(({ from, to }) => setGpu.of({ from: to, to: from })),
);

export function changeGpu(view: EditorView, change: GpuChange, changes: ChangeSpec): void {
  view.dispatch({ changes, effects: setGpu.of(change), annotations: isolateHistory.of('full') });
}

/** The GPU that an update has chosen, undone to or redone to. */
export const gpuAfter = ({ transactions }: ViewUpdate): string | undefined =>
  changesIn(transactions.flatMap(({ effects }) => effects)).at(-1)?.to;
