/** One version of a source and of all that it includes, with the results of its analysis. */
import { setTimeout as delay } from 'node:timers/promises';
import type { Survey } from '../language/analysis/survey.js';
import type { Mark } from '../language/assist/marks.js';
import type { Project, SourceFile } from '../language/project.js';
import type { TextChange } from '../language/text/named-target.js';
import type { Runner } from './runner.js';
import type { Input, Result } from './tasks.js';

/** A check waits for a pause in the typing. */
const PAUSE_MS = 80;

export class Unit {
  /** Missing until the check has ended. */
  marks: readonly Mark[] | undefined = undefined;
  /** Undefined once the unit is outdated. */
  readonly checked: Promise<Result<'check'> | undefined>;
  private surveyed: Promise<Survey | undefined> | undefined = undefined;
  private planned: Promise<TextChange[] | undefined> | undefined = undefined;
  private readonly life = new AbortController();
  private hasFailed = false;

  constructor(
    readonly input: Input,
    /** The main file first. */
    readonly files: readonly SourceFile[],
    private readonly runner: Runner,
    private readonly log: (error: Error) => void,
  ) {
    this.checked = this.check();
  }

  get isOutdated(): boolean {
    return this.life.signal.aborted;
  }

  outdate(): void {
    this.life.abort();
  }

  /** The unit as it is seen from one of its files. */
  projectAt(main: SourceFile): Project {
    return { main, gpu: this.input.gpu, others: this.files.filter((file) => file !== main) };
  }

  survey(): Promise<Survey | undefined> {
    this.surveyed ??= this.afterCheck('survey');
    return this.surveyed;
  }

  guards(): Promise<TextChange[] | undefined> {
    this.planned ??= this.afterCheck('guards');
    return this.planned;
  }

  private async check(): Promise<Result<'check'> | undefined> {
    const { signal } = this.life;
    try {
      await delay(PAUSE_MS, undefined, { signal });
      return await this.runner.run('check', this.input, signal);
    } catch (error) {
      if (this.isOutdated) return undefined;
      this.log(error as Error);
      // The later tasks would only fail in the same way.
      this.hasFailed = true;
      const message = `this source could not be checked: ${(error as Error).message}`;
      return { problems: [{ severity: 'error', message, notes: [] }], included: [] };
    }
  }

  private async afterCheck<T extends 'survey' | 'guards'>(task: T): Promise<Result<T> | undefined> {
    try {
      await this.checked;
      if (this.hasFailed) return undefined;
      const result = await this.runner.run(task, this.input, this.life.signal);
      return this.isOutdated ? undefined : result;
    } catch (error) {
      if (!this.isOutdated) this.log(error as Error);
      return undefined;
    }
  }
}
