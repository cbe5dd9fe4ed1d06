/** Small values in `localStorage`. A browser may refuse storage, and the page works without it. */

/** The first three are the one text that format version 1 kept. */
type Key = 'source' | 'name' | 'gpu' | 'theme' | 'unsaved';

export function recall(key: Key): string | undefined {
  try {
    return localStorage.getItem(`wavesmith.${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Undefined removes the value. */
export function remember(key: Key, value: string | undefined): void {
  try {
    if (value === undefined) localStorage.removeItem(`wavesmith.${key}`);
    else localStorage.setItem(`wavesmith.${key}`, value);
  } catch {
    // Documents are kept elsewhere, and a user who leaves before they are stored has been warned.
  }
}
