import { safe } from '../../inspect/report/table.js';
import { button, html } from './dom.js';

type Actions = Readonly<Record<string, () => void>>;

/** Messages above the editor. Each has a topic, and stays until that topic is cleared or has a new one. */
export class Notices {
  readonly element = html('div', { class: 'banners' });
  private readonly shown = new Map<string, { message: string; actions: Actions; element: HTMLElement }>();

  show(topic: string, severity: 'error' | 'warning' | 'note', message: string, actions: Actions = {}): void {
    const earlier = this.shown.get(topic);
    // A new element would be announced again, and would take a button from under the pointer.
    if (earlier?.message === message) {
      earlier.actions = actions;
      return;
    }
    this.clear(topic);
    const act = (label: string) => this.shown.get(topic)?.actions[label]();
    const buttons = Object.keys(actions).map((label) => button({}, () => act(label), label));
    const element = html(
      'div',
      { class: `banner ${severity}`, role: 'alert' },
      html('p', {}, safe(message)),
      ...buttons,
    );
    this.shown.set(topic, { message, actions, element });
    this.element.append(element);
  }

  clear(topic: string): void {
    this.shown.get(topic)?.element.remove();
    this.shown.delete(topic);
  }
}
