/** The linker's messages as `ld.lld` and `clang` print them. */
import { InputError } from '../../core/errors.js';
import { LinkError, NEXT_LINE } from '../../link/errors.js';
import { LINKER_ROWS } from '../wording/linker.js';
import { Wording } from '../wording/wording.js';

export const LLD_WORDING = new Wording(LINKER_ROWS);

export const inLldWords = (message: string): string =>
  message
    .split(NEXT_LINE)
    .map((line) => LLD_WORDING.reword(line))
    .join(NEXT_LINE);

/** Runs a link, and rewords the `InputError` that it may throw. */
export function rewordingErrors<T>(link: () => T): T {
  try {
    return link();
  } catch (error) {
    throw error instanceof InputError ? new LinkError(error.messages.map(inLldWords)) : error;
  }
}
