/** Writes long output to a terminal or a pipe, and shows progress. */

import { type Style, safe } from '../../inspect/report/table.js';
import { STANDARD_STREAM } from './files.js';
import { writeOutput } from './write-output.js';

/** Node's `hasColors` follows NO_COLOR, FORCE_COLOR and TERM. */
export function outputStyle(): Style {
  const { stdout } = process;
  return stdout.isTTY ? { colour: stdout.hasColors(), width: stdout.columns || undefined } : { colour: false };
}

const CHUNK_LENGTH = 1 << 16;

/** Waits for a slow reader, so that the text never piles up in memory. */
export async function print(text: string | Uint8Array): Promise<void> {
  writeOutput(STANDARD_STREAM, typeof text === 'string' ? Buffer.from(text) : text);
  if (process.stdout.writableNeedDrain) await new Promise((resolve) => process.stdout.once('drain', resolve));
}

export async function printLines(lines: Iterable<string>): Promise<void> {
  let chunk = '';
  for (const line of lines) {
    chunk += `${line}\n`;
    if (chunk.length < CHUNK_LENGTH) continue;
    await print(chunk);
    chunk = '';
  }
  await print(chunk);
}

const FIRST_REPORT_MS = 300;
const NEXT_REPORT_MS = 100;
const ERASE_LINE = '\r\x1b[K';

/** A progress line on standard error. It appears only once the work has taken a noticeable time. */
export class Progress {
  private due = performance.now() + FIRST_REPORT_MS;
  private isShown = false;

  constructor(private readonly isWanted = true) {}

  update(file: string, fraction: number): void {
    const { stderr, env } = process;
    if (!this.isWanted || !stderr.isTTY || env.TERM === 'dumb' || performance.now() < this.due) return;
    this.due = performance.now() + NEXT_REPORT_MS;
    this.isShown = true;
    // A line that wraps could not be erased.
    const line = `${Math.floor(100 * fraction)}% of ${safe(file)}`.slice(0, (stderr.columns || 80) - 1);
    stderr.write(ERASE_LINE + line);
  }

  clear(): void {
    if (this.isShown) process.stderr.write(ERASE_LINE);
    this.isShown = false;
  }
}
