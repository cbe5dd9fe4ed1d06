import { StatementError } from './reporter.js';

/** What web pages and word processors put in place of ASCII, and an editor hardly shows. */
const LOOK_ALIKES: readonly (readonly [RegExp, string])[] = [
  [/[\u00a0\u202f\u2007]/, 'non-breaking space'],
  [/\ufeff/, 'byte order mark'],
  [/[\u200b-\u200d\u2060]/, 'zero-width character'],
  [/[\u2010-\u2015\u2212]/, 'typographic dash'],
  [/[\u2018\u2019\u201c\u201d]/, 'typographic quote'],
];

/** Names such a character in the code of the failed line, since it is the real cause. */
export function explainStrayCharacter(error: StatementError): StatementError {
  if (!error.location) return error;
  const { text } = error.location.source.place(error.location.offset);
  const code = text.replace(/"(?:[^"\\]|\\.)*"|\/\*.*?\*\/|(?:;|\/\/).*/g, '');
  for (const [pattern, name] of LOOK_ALIKES) {
    const point = pattern.exec(code)?.[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
    if (point) return new StatementError(`a ${name} (U+${point}) is not valid in code; retype it`, error.location);
  }
  return error;
}
