/** Files that are dropped on the page or chosen in it. */
import type { SourceFile } from '../../../language/project.js';
import type { Engine } from '../engine.js';
import { messageOf } from '../format.js';

export interface SortedFiles {
  /** Those that another includes come first, so that the one which builds is the one left on screen. */
  readonly sources: SourceFile[];
  readonly binary: File | undefined;
  /** Why each of the others is not opened. */
  readonly refusals: string[];
}

export async function sortFiles(files: readonly File[], engine: Engine): Promise<SortedFiles> {
  const sources: SourceFile[] = [];
  const refusals: string[] = [];
  let binary: File | undefined;
  for (const file of files) {
    const { name } = file;
    try {
      const text = await engine.call('readText', name, file);
      if (text !== undefined) sources.push({ name, text });
      else if (binary) refusals.push(`${name}: not opened, since one binary is shown at a time`);
      else binary = file;
    } catch (error) {
      refusals.push(messageOf(error));
    }
  }
  const included = sources.filter(({ name }) => sources.some(({ text }) => text.includes(`${name}"`)));
  return { sources: [...new Set([...included, ...sources])], binary, refusals };
}

/** In the capture phase, since the editor would paste a dropped file into its text. */
export function acceptDrops(onDrop: (files: File[]) => void): void {
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    const listener = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      const isTaken = event.target instanceof Element && event.target.closest('[data-takes-files]') !== null;
      document.body.classList.toggle('dragging', type === 'dragover' && !isTaken);
      if (isTaken) return;
      event.preventDefault();
      event.stopPropagation();
      if (type === 'drop') onDrop([...event.dataTransfer.files]);
    };
    addEventListener(type, listener, { capture: true });
  }
}
