import { printable } from '../core/diagnostics.js';
import { InputError } from '../core/errors.js';

/** One missing library can leave thousands of symbols undefined. */
const SHOWN_ERRORS = 20;

export const NEXT_LINE = '\n>>> ';

/** All that a pass found wrong. A message may go on in lines that start with `>>>`. */
export class LinkError extends InputError {
  constructor(private readonly faults: readonly string[]) {
    super(faults.join('\n'));
  }

  override get messages(): readonly string[] {
    return this.faults;
  }
}

/** Collects a pass's errors, so that one run reports them all. */
export class ErrorList {
  private readonly messages: string[] = [];
  private unshown = 0;

  add(message: string, ...details: string[]): void {
    if (this.messages.length < SHOWN_ERRORS) this.messages.push([message, ...details].map(printable).join(NEXT_LINE));
    else this.unshown++;
  }

  throwIfAny(): void {
    if (this.messages.length === 0) return;
    throw new LinkError(this.unshown > 0 ? [...this.messages, `${this.unshown} more errors`] : this.messages);
  }
}
