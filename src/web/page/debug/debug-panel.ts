/** The Debug view: which wave to follow, the buttons that move it, and its state. */
import { parseCount, parseSizes } from '../../../api/launch/syntax.js';
import { safe } from '../../../inspect/report/table.js';
import type { Paused, Resumption, WatchRequest } from '../../protocol/run.js';
import { button, type Child, fill, html, labelled } from '../dom.js';
import { choiceField, fieldRow, markErrors, switchField, textField } from '../run/controls.js';
import { SIZES_WANTED } from '../run/request.js';
import { changedNames, WaveView } from './wave-view.js';
import { WORD_FORMATS, type WordFormat } from './words.js';

const HINT = 'Click beside a line or press F9 to set a breakpoint, then press Debug. F10 steps from the start.';
const MOST_NAMED = 12;

export type Phase = 'idle' | 'running' | 'paused';

export class DebugPanel {
  private readonly workgroup = textField('workgroup', 'Work-group', '0', () => this.readWave());
  private readonly wave = textField('wave', 'Wave', '0', () => this.readWave());
  private readonly stepButton = button(
    { title: 'F10', 'aria-keyshortcuts': 'F10' },
    () => this.onResume('step'),
    'Step',
  );
  private readonly continueButton = button(
    { title: 'F5', 'aria-keyshortcuts': 'F5' },
    () => this.onResume('continue'),
    'Continue',
  );
  private readonly message = html('p', { class: 'outcome', 'aria-live': 'polite' });
  private readonly note = html('p', { class: 'outcome note', 'data-tone': 'warning', 'aria-live': 'polite' });
  private readonly view = new WaveView();
  readonly element = html('div', { class: 'debug' });
  private format: WordFormat = 'Hex';
  private showsLds = false;
  /** The latest stop, and the one before it. */
  private stops: readonly [now: Paused, old: Paused] | undefined;

  constructor(private readonly onResume: (how: Resumption) => void) {
    const formats = (Object.keys(WORD_FORMATS) as WordFormat[]).map((name) => [name, name] as const);
    const formatPicker = choiceField('format', 'Show as', formats, this.format, (format) => {
      this.format = format;
      this.draw();
    });
    const ldsSwitch = switchField('LDS', 'Show LDS in place of the vector registers', false, (isOn) => {
      this.showsLds = isOn;
      this.draw();
    });
    fill(
      this.element,
      fieldRow(
        this.stepButton,
        this.continueButton,
        labelled('Work-group', this.workgroup),
        labelled('Wave', this.wave),
        html('span', { class: 'spacer' }),
        ldsSwitch,
        labelled('Show as', formatPicker),
      ),
      this.message,
      this.note,
      this.view.element,
    );
    this.say();
    this.showPhase('idle');
  }

  /** Undefined if a field is wrong, which is then marked. */
  readWave(): Pick<WatchRequest, 'workgroup' | 'wave'> | undefined {
    const [workgroup, wave] = [parseSizes(this.workgroup.value, 0), parseCount(this.wave.value)];
    const errors = new Map<string, string>();
    if (!workgroup) errors.set('workgroup', `for the work-group, ${SIZES_WANTED}`);
    if (wave === undefined) errors.set('wave', "give the wave's number in its work-group, from 0");
    markErrors(this.element, errors);
    return workgroup && wave !== undefined ? { workgroup, wave } : undefined;
  }

  /** The buttons stay enabled while the wave runs, or each step would take the focus from them. */
  showPhase(phase: Phase): void {
    this.continueButton.disabled = phase === 'idle';
    this.workgroup.disabled = this.wave.disabled = phase !== 'idle';
    this.element.dataset.phase = phase;
  }

  /** In place of a wave's state. */
  say(message = HINT, tone = message === HINT ? 'soft' : 'plain'): void {
    this.stops = undefined;
    this.announce(tone, message);
    this.draw();
  }

  /** The last state stays, faded. */
  showRunning(): void {
    this.announce('plain', 'Running…');
  }

  warn(message: string): void {
    this.note.textContent = message;
  }

  showStop(now: Paused): void {
    const old = this.stops?.[0] ?? now;
    this.stops = [now, old];
    const names = changedNames(now, old);
    const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '';
    this.announce(
      'plain',
      `Stopped at ${safe(now.place)}, before `,
      html('code', {}, now.instruction),
      names.length > 0 && html('span', { class: 'soft' }, ` Changed: ${names.slice(0, MOST_NAMED).join(', ')}${more}`),
    );
    this.draw();
  }

  private announce(tone: string, ...message: Child[]): void {
    this.message.dataset.tone = tone;
    fill(this.message, ...message);
  }

  private draw(): void {
    this.view.element.hidden = !this.stops;
    if (this.stops) this.view.show(...this.stops, this.format, this.showsLds);
  }
}
