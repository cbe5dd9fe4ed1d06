/** Starts, steps and stops the launches of the shown document, and keeps the views and the editor's marks in step. */
import { EditorView } from '@codemirror/view';
import { isIr } from '../../../language/project.js';
import type { ListedInstruction } from '../../protocol/listing.js';
import type { Finished, LaunchRequest, Resumption, RunEvent, WatchRequest } from '../../protocol/run.js';
import type { Build } from '../../protocol/source.js';
import { breakpointsOf, toggleBreakpoint } from '../debug/breakpoints.js';
import { DebugPanel, type Phase } from '../debug/debug-panel.js';
import { explainIdle, explainMissed } from '../debug/explanations.js';
import { setStopLines } from '../debug/marks.js';
import type { SourceDocument } from '../documents/document.js';
import type { StoredLaunch } from '../documents/launch.js';
import { html } from '../dom.js';
import { Engine } from '../engine.js';
import { messageOf } from '../format.js';
import type { SourceEditor } from '../write/source-editor.js';
import { sentence } from './controls.js';
import { LaunchForm } from './launch-form.js';
import { setProfile } from './profile-gutter.js';
import { describeOutcome, Results } from './results.js';

const NO_BUILD = 'There is nothing to run until the errors in the source are fixed.';
const NO_KERNEL = 'There is nothing to run until the source declares a kernel.';

export interface LaunchControlEvents {
  onLaunchChange(launch: StoredLaunch): void;
  onPhase(phase: Phase): void;
  /** A view has something that the user should see. */
  onShow(view: 'Run' | 'Debug'): void;
}

/** One launch, from the press of a button to its end. */
interface Session {
  readonly isDebug: boolean;
  request?: LaunchRequest;
  watch?: WatchRequest;
  /** The version of the form that was read. */
  launch?: string;
  /** The lines at which the wave has stopped. */
  readonly reached: Set<number>;
}

export class LaunchControl {
  private readonly form = new LaunchForm((launch) => this.events.onLaunchChange(launch));
  private readonly results = new Results();
  readonly runView = html('div', { class: 'run' }, this.form.element, this.results.element);
  readonly debug = new DebugPanel((how) => this.resume(how));
  phase: Phase = 'idle';
  /** The worker is started for the first launch, and terminated to stop one. */
  private engine: Engine | undefined;
  private session: Session | undefined;
  private lastLaunch: string | undefined;
  private document: SourceDocument | undefined;
  private build: Build | undefined;
  /** Settles once the form has the kernels of `build`. */
  private listing: Promise<void> | undefined;
  private absence = '';

  constructor(
    private readonly editor: SourceEditor,
    private readonly events: LaunchControlEvents,
  ) {}

  /** Call this before the editor switches documents, so that the old document keeps no marks. */
  showDocument(document: SourceDocument): void {
    // A new name may make IR of assembly, which the editor shows as it does another document.
    if (document.id !== this.document?.id || document.name !== this.document.name) {
      this.stop();
      this.clearMarks();
      this.results.clear();
      this.debug.say();
      this.debug.warn('');
    }
    this.document = document;
    this.form.showDocument(document);
    this.compareLaunch();
  }

  showBuild(build: Build | undefined): void {
    this.build = build;
    if (build) this.listing = this.listKernels(build);
    else {
      if (!this.session && this.lastLaunch !== undefined) this.debug.say();
      this.stop('Stopped, since the source has changed.');
      this.lastLaunch = undefined;
      this.results.outdate('the source');
      this.clearMarks();
      this.debug.warn('');
    }
  }

  async start(mode: 'run' | 'debug' | 'step'): Promise<void> {
    this.stop();
    const session: Session = { isDebug: mode !== 'run', reached: new Set() };
    this.session = session;
    this.enter('running');
    this.events.onShow(session.isDebug ? 'Debug' : 'Run');
    this.results.begin(session.isDebug ? 'The results appear here when the launch ends.' : 'Running…');
    this.debug.say(session.isDebug ? 'Running…' : undefined);
    const { program } = await this.editor.latestBuild();
    await this.listing;
    if (session !== this.session) return;
    this.clearMarks();
    this.editor.showRunProblems([]);
    if (!program || !this.form.launch) return this.fail(session, program ? this.absence : NO_BUILD);
    session.request = this.form.read();
    if (!session.request) return this.failAtField(session);
    session.launch = this.form.version;
    if (session.isDebug) {
      const wave = this.debug.readWave();
      if (!wave) return this.fail(session, 'Correct the wave to follow.');
      const { all, armed } = this.breakpoints();
      session.watch = { ...wave, breakpoints: all, stopsAtEntry: mode === 'step' || armed.length === 0 };
      this.explainBreakpoints();
    }
    this.engine ??= new Engine(
      undefined,
      (progress) => this.phase === 'running' && this.results.showProgress(progress),
    );
    this.follow(session, this.engine.call('launch', program, session.request, session.watch));
  }

  /** With no launch under way, a step starts one. */
  resume(how: Resumption): void {
    const { session, engine, phase } = this;
    if (phase === 'idle' && how === 'step') this.start('step');
    if (phase !== 'paused' || !session || !engine) return;
    this.enter('running');
    if (how === 'continue') this.debug.showRunning();
    this.editor.assembly.dispatch({ effects: setStopLines.of([]) });
    this.follow(session, engine.call('resume', how));
  }

  /** Ending the worker stops a launch at once, whatever it is doing. */
  stop(message = 'Stopped.'): void {
    const { session } = this;
    if (!session) return;
    this.engine?.stop();
    this.engine = undefined;
    this.end();
    this.results.say(message);
    if (session.isDebug) this.debug.say(message);
  }

  /** `selected` are the instructions that the cursor stands for. A line of IR has its breakpoint on the first. */
  toggleBreakpoint(selected: readonly ListedInstruction[]): void {
    const { assembly } = this.editor;
    const line = this.document && isIr(this.document) ? selected.at(0)?.line : assembly.cursorLine;
    if (line !== undefined && line <= assembly.state.doc.lines)
      assembly.dispatch({ effects: toggleBreakpoint.of(line) });
  }

  breakpointsChanged(): void {
    if (this.session?.watch) this.engine?.call('setBreakpoints', this.breakpoints().all).catch(messageOf);
    this.explainBreakpoints();
  }

  private breakpoints() {
    const all = breakpointsOf(this.editor.assembly.state);
    const armed = all.filter((line) => this.build?.instructions.some((each) => each.line === line));
    return { all, armed, idle: this.build?.program ? all.filter((line) => !armed.includes(line)) : [] };
  }

  private explainBreakpoints(missed = ''): void {
    this.debug.warn(`${missed} ${explainIdle(this.breakpoints().idle)}`.trim());
  }

  private async listKernels(build: Build): Promise<void> {
    // The last good form stays through an error, so that it does not come and go with each key.
    if (!build.codeObject && this.form.launch) return;
    const found = build.codeObject ? await this.editor.signatures(build.codeObject).catch(messageOf) : [];
    if (build !== this.build) return;
    this.absence = typeof found === 'string' ? sentence(found) : build.codeObject ? NO_KERNEL : NO_BUILD;
    this.form.showKernels(typeof found === 'string' ? [] : found, this.absence);
  }

  private async follow(session: Session, next: Promise<RunEvent>): Promise<void> {
    const event = await next.catch(messageOf);
    if (session !== this.session) return;
    if (typeof event === 'string') {
      this.stop();
      this.fail(session, sentence(event));
    } else if (event.kind === 'finished') this.finish(session, event);
    else if (event.kind === 'paused') {
      for (const line of event.lines) session.reached.add(line);
      this.enter('paused');
      this.events.onShow('Debug');
      this.debug.showStop(event);
      this.showStop(event.lines);
    } else if (event.argument === undefined) this.fail(session, sentence(event.message));
    else {
      this.form.blame(event.argument, event.message);
      this.failAtField(session);
    }
  }

  private showStop(lines: readonly number[]): void {
    const { assembly } = this.editor;
    const scroll = lines.slice(0, 1).map((line) => {
      return EditorView.scrollIntoView(assembly.state.doc.line(line).from, { yMargin: 50, xMargin: 200 });
    });
    assembly.dispatch({ effects: [setStopLines.of(lines), ...scroll] });
  }

  private finish({ request, watch, launch, reached }: Session, finished: Finished): void {
    const isChecked = request?.check === true;
    this.end();
    const missed = watch ? this.breakpoints().armed.filter((line) => !reached.has(line)) : [];
    // A user who has seen no stop needs the reason more than the results.
    this.events.onShow(watch && reached.size === 0 && !finished.endedEarly ? 'Debug' : 'Run');
    this.results.show(finished, isChecked);
    this.lastLaunch = launch;
    this.compareLaunch();
    this.editor.showRunProblems(finished.problems);
    this.editor.assembly.dispatch({ effects: setProfile.of(finished.profile) });
    if (!watch) return;
    this.debug.say(`${describeOutcome(finished, isChecked)} The results are in Run.`);
    this.explainBreakpoints(explainMissed(watch, missed));
  }

  private compareLaunch(): void {
    if (this.form.version !== this.lastLaunch) this.results.outdate('the launch');
  }

  private failAtField(session: Session): void {
    this.fail(session, 'Correct the marked field of the launch.');
    this.events.onShow('Run');
    this.form.focusError();
  }

  private fail({ isDebug }: Session, message: string): void {
    this.end();
    this.results.say(message, 'error');
    if (isDebug) this.debug.say(message, 'error');
  }

  private end(): void {
    this.session = undefined;
    this.enter('idle');
    this.editor.assembly.dispatch({ effects: setStopLines.of([]) });
  }

  private enter(phase: Phase): void {
    this.phase = phase;
    this.debug.showPhase(phase);
    this.events.onPhase(phase);
  }

  private clearMarks(): void {
    this.editor.assembly.dispatch({ effects: setProfile.of([]) });
  }
}
