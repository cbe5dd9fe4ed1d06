import type { StoredLaunch } from './launch.js';

/** A text that the page keeps between visits. Its fields are a stored format, so later ones must be optional. */
export interface SourceDocument {
  readonly id: string;
  /** Names are unique, since `.include` finds a document by its name. */
  readonly name: string;
  /** The target ID to build for, unless the text names one. */
  readonly gpu: string;
  /** Its lines end in LF. */
  readonly text: string;
  /** Both are in milliseconds since 1970. */
  readonly created: number;
  readonly modified: number;
  /** For a file that `explore` was given: the file's text when the document was last read from it or saved to it. */
  readonly fileText?: string;
  /** Missing until the user changes a field of the Run view. */
  readonly launch?: StoredLaunch;
}

export type Documents = ReadonlyMap<string, SourceDocument>;

export type DocumentChange = Partial<Omit<SourceDocument, 'id' | 'created'>>;

export const DEFAULT_GPU = 'gfx942';

/** Converts line ends to LF, as the editor does. */
export const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, '\n');

/** `name` itself if it is free, and otherwise with a number before its extension, as in `kernel-2.s`. */
export function freeName(name: string, taken: Iterable<Pick<SourceDocument, 'name'>>): string {
  const names = new Set(Array.from(taken, (document) => document.name));
  let candidate = name;
  for (let number = 2; names.has(candidate); number++) candidate = withSuffix(name, `${number}`);
  return candidate;
}

export const withSuffix = (name: string, suffix: string): string => name.replace(/(?=\.[^.]*$)|$/, () => `-${suffix}`);

/** `crypto.randomUUID` is missing on a page that is served over plain HTTP. */
export const newId = (): string => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
