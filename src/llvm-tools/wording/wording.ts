/**
 * Wavesmith reports faults in its own words. Scripts match LLVM's, so the LLVM-named commands pass each message through
 * a table that gives the wording of the tool that they stand in for.
 */

/**
 * One of our messages, and LLVM's for the same fault. `{name}` stands for any text, which the second pattern may use.
 * The text of `{cause}` is a message itself, and is reworded too.
 */
export type WordingRow = readonly [ours: string, llvm: string];

const PLACEHOLDER = /\{(\w+)\}/g;

/**
 * The text of each placeholder, if the message fits the pattern. `pieces` alternates fixed text with the names of
 * placeholders. A regular expression would backtrack, and a message can quote megabytes of a user's text.
 */
function match(pieces: readonly string[], message: string): Map<string, string> | undefined {
  if (!message.startsWith(pieces[0])) return undefined;
  const values = new Map<string, string>();
  let at = pieces[0].length;
  for (let index = 2; index < pieces.length; index += 2) {
    const fixed = pieces[index];
    const found = index === pieces.length - 1 ? message.length - fixed.length : message.indexOf(fixed, at);
    if (found < at || !message.startsWith(fixed, found)) return undefined;
    values.set(pieces[index - 1], message.slice(at, found));
    at = found + fixed.length;
  }
  return at === message.length ? values : undefined;
}

export class Wording {
  /** Split at the first message, since most runs have none. */
  private patterns: string[][] | undefined;

  /** The first row that fits a message holds. */
  constructor(readonly rows: readonly WordingRow[]) {}

  find(message: string): { row: WordingRow; values: Map<string, string> } | undefined {
    this.patterns ??= this.rows.map(([ours]) => ours.split(PLACEHOLDER));
    for (const [index, pieces] of this.patterns.entries()) {
      const values = match(pieces, message);
      if (values) return { row: this.rows[index], values };
    }
    return undefined;
  }

  /** A message that has no row stays as it is. */
  reword(message: string): string {
    const found = this.find(message);
    if (!found) return message;
    return found.row[1].replace(PLACEHOLDER, (placeholder, name: string) => {
      const value = found.values.get(name) ?? placeholder;
      return name === 'cause' ? this.reword(value) : value;
    });
  }
}
