/** What a launch is doing, and then what it did. */
import { counted, safe } from '../../../inspect/report/table.js';
import type { BufferResult, Finished, RunProgress } from '../../protocol/run.js';
import { button, fill, html } from '../dom.js';
import { BufferView } from './buffer-view.js';

const HINT = 'Run the kernel on this computer to see what it writes.';

export function describeOutcome({ instructions, waves, endedEarly, problems }: Finished, isChecked: boolean): string {
  const work = counted(instructions, 'instruction');
  if (endedEarly) return `A mistake ended the launch after ${work}, so the buffers are incomplete.`;
  const found = problems.length > 0 ? `${counted(problems.length, 'problem')}, marked in the code` : 'nothing';
  return `Ran ${work} in ${counted(waves, 'wave')}.${isChecked ? ` The checks found ${found}.` : ''}`;
}

export class Results {
  private readonly message = html('p', { class: 'outcome', 'aria-live': 'polite' });
  private readonly progress = html('progress', { hidden: true, 'aria-label': 'Work-groups done' });
  private readonly chooser = html('div', { class: 'choices', role: 'group', 'aria-label': 'Buffer' });
  private readonly view = new BufferView();
  private readonly body = html('div', { class: 'buffers', hidden: true }, this.chooser, this.view.element);
  readonly element = html('div', { class: 'results' }, this.message, this.progress, this.body);
  /** The buffer that the user last chose, which the next run shows too. */
  private chosen: string | undefined;
  private isCurrent = false;

  constructor() {
    this.clear();
  }

  clear(): void {
    this.chosen = undefined;
    this.say(HINT, 'soft');
  }

  /** In place of any results. */
  say(message: string, tone: 'soft' | 'error' | 'plain' = 'plain'): void {
    this.body.hidden = true;
    this.announce(message, tone);
  }

  /** Earlier results stay, faded, so that a short run does not make the panel blink. */
  begin(message: string): void {
    this.body.classList.add('stale');
    this.announce(message, 'plain');
  }

  showProgress({ started, groups }: RunProgress): void {
    this.progress.hidden = false;
    // The work-group that started last is still running.
    if (started > 1) this.progress.value = (started - 1) / groups;
    else this.progress.removeAttribute('value');
  }

  /** Does nothing unless results are shown. */
  outdate(what: string): void {
    if (!this.isCurrent) return;
    this.body.classList.add('stale');
    this.announce(`Out of date: ${what} has changed since this run.`, 'warning');
  }

  show(finished: Finished, isChecked: boolean): void {
    const { buffers, problems } = finished;
    const tone = problems.some(({ severity }) => severity === 'error') ? 'error' : problems[0] ? 'warning' : 'plain';
    this.announce(describeOutcome(finished, isChecked), tone);
    this.isCurrent = true;
    this.body.hidden = buffers.length === 0;
    this.body.classList.remove('stale');
    const choices = buffers.map((buffer) => {
      const choose = () => {
        this.chosen = buffer.name;
        this.showBuffer(buffers, buffer);
      };
      return button({ class: buffer.changed > 0 ? 'written' : undefined }, choose, safe(buffer.name));
    });
    fill(this.chooser, ...choices);
    const first = buffers.find(({ name }) => name === this.chosen) ?? buffers.find(({ changed }) => changed > 0);
    if (buffers.length > 0) this.showBuffer(buffers, first ?? buffers[0]);
  }

  private showBuffer(all: readonly BufferResult[], buffer: BufferResult): void {
    for (const [index, choice] of [...this.chooser.children].entries()) choice.ariaPressed = `${all[index] === buffer}`;
    this.view.show(buffer);
  }

  private announce(message: string, tone: string): void {
    this.progress.hidden = true;
    this.message.textContent = message;
    this.message.dataset.tone = tone;
    this.isCurrent = false;
  }
}
