import { WideSink } from '../../core/bytes/wide-sink.js';
import { printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { Char } from '../../core/text/chars.js';

/** Where a reader's results go. */
export interface ReportTarget {
  /** Whole lines. The bytes are overwritten once it returns. */
  write(chunk: Uint8Array): void;
  diagnose(severity: 'error' | 'warning', message: string): void;
}

/** Small enough to stay in the processor's cache, and large enough to make writes rare. */
const CHUNK_SIZE = 1 << 16;

/** A reader's output. It is flushed in chunks, so a listing of any length takes little memory. */
export class Report {
  readonly sink = new WideSink(2 * CHUNK_SIZE);
  private readonly errors = new Set<string>();

  constructor(private readonly target: ReportTarget) {}

  get failed(): boolean {
    return this.errors.size > 0;
  }

  /** `text` is a byte string. */
  line(text = ''): void {
    this.sink.text(text);
    this.endLine();
  }

  /** Ends a line that was written into `sink`. */
  endLine(): void {
    this.sink.u8(Char.Newline);
    this.flushIfFull();
  }

  /** Between lines. */
  flushIfFull(): void {
    if (this.sink.length >= CHUNK_SIZE) this.flush();
  }

  flush(): void {
    if (this.sink.length > 0) this.target.write(this.sink.view());
    this.sink.length = 0;
  }

  warn(message: string): void {
    this.flush();
    this.target.diagnose('warning', printable(message));
  }

  /** Reports damage that `part` meets, so that the parts after it are still shown. */
  attempt(part: () => void): void {
    try {
      part();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.flush();
      // Several parts may meet the same damage.
      if (!this.errors.has(error.message)) this.target.diagnose('error', error.message);
      this.errors.add(error.message);
    }
  }
}
