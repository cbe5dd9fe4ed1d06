import { counted, grouped, safe } from '../../../inspect/report/table.js';
import { describePlace } from '../../../language/problems.js';
import type { Problem } from '../../protocol/listing.js';
import { button, fill, html } from '../dom.js';
import type { CodeView } from '../editor/code-view.js';

const MOST_LISTED = 50;

function summary(problems: readonly Problem[]): string {
  const counts = (['error', 'warning'] as const).flatMap((severity) => {
    const { length } = problems.filter((problem) => problem.severity === severity);
    return length > 0 ? counted(length, severity) : [];
  });
  return counts.join(', ') || 'No problems';
}

/** A line that counts the problems, and a list of them that leads into the code. */
export class ProblemList {
  private readonly status = html('p', { class: 'status', role: 'status' });
  private readonly list = html('ul');
  readonly element = html('section', { class: 'problems', 'aria-label': 'Problems' }, this.status, this.list);

  constructor(private readonly code: Pick<CodeView, 'goTo'>) {}

  /** Says what is under way, in place of the count. */
  wait(doing: string): void {
    this.status.textContent = doing;
    this.status.dataset.severity = 'unknown';
    fill(this.list);
  }

  show(problems: readonly Problem[]): void {
    const text = summary(problems);
    // A screen reader repeats the status whenever it is written.
    if (this.status.textContent !== text) this.status.textContent = text;
    this.status.dataset.severity = /error|warning/.exec(text)?.[0] ?? 'none';
    const rest = problems.length - MOST_LISTED;
    fill(
      this.list,
      ...problems.slice(0, MOST_LISTED).map((problem) => html('li', {}, this.item(problem))),
      rest > 0 && html('li', { class: 'soft' }, `and ${grouped(rest)} more`),
    );
  }

  private item(problem: Problem): HTMLElement {
    const { severity, message, rule, line, notes } = problem;
    const place = line !== undefined && safe(problem.location ?? describePlace(problem));
    const origin = [severity, rule, place].filter(Boolean).join(' · ');
    return button(
      { class: `problem ${severity}` },
      () => this.code.goTo(problem),
      html('span', { class: 'origin' }, origin),
      html('span', {}, safe(message)),
      ...notes.map((note) => html('span', { class: 'soft' }, safe(note))),
    );
  }
}

export const failure = (message: string): Problem => ({ severity: 'error', message, notes: [] });
