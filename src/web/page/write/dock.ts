/** The tabs under the editor. Their upper edge can be dragged. */
import { clamp } from '../../../core/numbers.js';
import { button, html } from '../dom.js';

const KEY_STEP = 40;
const LEAST_HEIGHT = 120;
/** What is left to the editor. */
const LEAST_ABOVE = 80;

export class Dock<Name extends string> {
  readonly element = html('div', { class: 'dock' });
  private readonly tabs = new Map<Name, { tab: HTMLElement; panel: HTMLElement }>();

  constructor(views: Readonly<Record<Name, HTMLElement>>) {
    const names = Object.keys(views) as Name[];
    const list = html('div', { role: 'tablist', 'aria-label': 'Views' });
    this.element.append(this.splitter(), list);
    for (const [index, name] of names.entries()) {
      const [tabId, panelId] = [`tab-${name}`, `panel-${name}`];
      const tab = button({ role: 'tab', id: tabId, 'aria-controls': panelId }, () => this.show(name), name);
      const panel = html('div', { role: 'tabpanel', id: panelId, 'aria-labelledby': tabId }, views[name]);
      tab.addEventListener('keydown', ({ key }) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
        if (!step) return;
        const next = names[(index + step + names.length) % names.length];
        this.show(next);
        this.tabs.get(next)?.tab.focus();
      });
      this.tabs.set(name, { tab, panel });
      list.append(tab);
      this.element.append(panel);
    }
    this.show(names[0]);
  }

  show(shown: Name): void {
    this.element.dataset.view = shown;
    for (const [name, { tab, panel }] of this.tabs) {
      tab.ariaSelected = `${name === shown}`;
      tab.tabIndex = name === shown ? 0 : -1;
      panel.hidden = name !== shown;
    }
  }

  private splitter(): HTMLElement {
    const { element } = this;
    const splitter = html('div', { role: 'separator', tabindex: 0, 'aria-label': 'Height of the views' });
    const share = (height: number) => (100 * height) / (element.parentElement?.clientHeight || Infinity);
    const resize = (height: number) => {
      const most = (element.parentElement?.clientHeight ?? 0) - LEAST_ABOVE;
      element.style.setProperty('--height', `${clamp(height, LEAST_HEIGHT, most)}px`);
      describe();
    };
    const describe = () => splitter.setAttribute('aria-valuenow', share(element.offsetHeight).toFixed(0));
    describe();
    splitter.addEventListener('focus', describe);
    splitter.addEventListener('pointerdown', (event) => {
      event.preventDefault();
      splitter.setPointerCapture(event.pointerId);
    });
    splitter.addEventListener('pointermove', ({ pointerId, clientY }) => {
      if (splitter.hasPointerCapture(pointerId)) resize(element.getBoundingClientRect().bottom - clientY);
    });
    splitter.addEventListener('keydown', ({ key }) => {
      const step = { ArrowUp: KEY_STEP, ArrowDown: -KEY_STEP }[key];
      if (step) resize(element.offsetHeight + step);
    });
    return splitter;
  }
}
