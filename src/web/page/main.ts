/** The frame of the page: its tabs, its theme, and the ways in which a file comes in. */
import { ServedFile } from './documents/served-file.js';
import { button, html, svg } from './dom.js';
import { acceptDrops } from './open/dropped-files.js';
import { currentRoute, pushJump, pushKernel, undoJump } from './open/kernel-routes.js';
import { KernelView } from './open/kernel-view.js';
import { OpenView } from './open/open-view.js';
import { recall, remember } from './storage.js';
import { WriteView } from './write/write-view.js';

function themeButton(): HTMLElement {
  const { style } = document.documentElement;
  style.colorScheme = recall('theme') ?? '';
  function toggle(): void {
    const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
    const other = (style.colorScheme || system) === 'dark' ? 'light' : 'dark';
    // Back at the system's theme, the page follows the system again.
    style.colorScheme = other === system ? '' : other;
    remember('theme', style.colorScheme);
  }
  const icon = svg(
    'svg',
    { viewBox: '0 0 16 16', 'aria-hidden': 'true' },
    svg('circle', { cx: 8, cy: 8, r: 6.25, fill: 'none', stroke: 'currentColor', 'stroke-width': 1.5 }),
    svg('path', { d: 'M8 2a6 6 0 0 1 0 12z', fill: 'currentColor' }),
  );
  const label = 'Switch between light and dark';
  return button({ class: 'icon', 'aria-label': label, title: label }, toggle, icon);
}

/** The address says what is shown (`#write/DOCUMENT`, `#open` or `#open/KERNEL`), so the browser's Back button works. */
class App {
  private readonly main = html('main');
  /** Made when it is first shown, so that its worker does not slow the opening of a file. */
  private write: WriteView | undefined;
  private served: ServedFile | undefined;
  /** Of a file that the address names and that cannot be saved back. */
  private addressedName: string | undefined;
  private readonly open: OpenView = new OpenView({
    onKernel: (kernel) => {
      pushKernel(this.open.fileId, kernel);
      this.route();
    },
    onShow: () => this.go('#open'),
    onSource: (name, text) => {
      // The text is now a document, and a reload must show that and not fetch the text again.
      if (name === this.addressedName) history.replaceState(null, '', location.pathname + location.hash);
      return this.edit(name, text);
    },
  });
  private readonly kernel = new KernelView({
    onClose: () => this.go('#open'),
    onSearch: () => {
      this.go('#open');
      this.open.focusSearch();
    },
    onJump: (from, to) => {
      pushJump(from, to);
      this.route();
    },
    onReturn: undoJump,
    onEdit: (name, text, gpu) => this.edit(name, text, gpu),
  });
  private readonly writeTab = html('a', { href: '#write' }, 'Write');
  private readonly openTab = html('a', { href: '#open' }, 'Open');

  async start(): Promise<void> {
    const brand = html('span', { class: 'brand' }, html('img', { src: 'icon.svg', alt: '' }), 'Wavesmith');
    document.body.append(
      html('header', { class: 'masthead' }, brand, html('nav', {}, this.writeTab, this.openTab), themeButton()),
      this.main,
    );
    this.main.append(this.open.element, this.kernel.element);
    for (const view of this.main.children) view.toggleAttribute('inert');
    const path = new URLSearchParams(location.search).get('file');
    if (path) await this.openAddressed(path);
    addEventListener('popstate', () => this.route());
    acceptDrops((files) => this.takeDrop(files));
    this.route();
  }

  private async openAddressed(path: string): Promise<void> {
    const [name, address] = [path.slice(path.lastIndexOf('/') + 1), new URL(encodePath(path), location.href).href];
    this.served = await ServedFile.find(name, address);
    if (this.served) return;
    if (!location.hash.startsWith('#write')) history.replaceState(null, '', '#open');
    this.addressedName = name;
    this.open.openAddress(name, address).then((failures) => {
      if (failures.length === 0 || !location.hash.startsWith('#write')) return;
      const advice = 'Save does not write to it. If explore has been restarted, open the address that it printed.';
      this.writeView().inform('address', `${failures.join('; ')}. ${advice}`);
    });
  }

  /** An array that has missed its row is no reason to leave the document. */
  private takeDrop(files: readonly File[]): void {
    const arrays = location.hash.startsWith('#write') ? files.filter(({ name }) => /\.npy$/i.test(name)) : [];
    if (arrays.length > 0) {
      this.writeView().inform('array', `To use ${arrays[0].name}, drop it on a buffer's row in the Run view.`);
    }
    this.open.openFiles(files.filter((file) => !arrays.includes(file)));
  }

  private edit(name: string, text: string, gpu?: string): Promise<void> {
    return this.writeView().open(name, text, gpu);
  }

  private go(hash: string): void {
    if (location.hash !== hash) history.pushState(null, '', hash);
    this.route();
  }

  private writeView(): WriteView {
    if (!this.write) {
      this.write = new WriteView(this.served, {
        onChoose: (id) => this.go(`#write/${id}`),
        onReplace: (id) => {
          if (!location.hash.startsWith('#write')) return;
          history.replaceState(null, '', `#write/${id}`);
          this.route();
        },
      });
      this.write.element.inert = true;
      this.main.append(this.write.element);
    }
    return this.write;
  }

  private route(): void {
    const [tab, item] = location.hash.split('/');
    const isOpen = tab === '#open';
    const place = currentRoute(this.open.fileId);
    const chosen = place && this.open.kernelAt(place.index);
    const view = chosen ? this.kernel : isOpen ? this.open : this.writeView();
    for (const each of this.main.children) each.toggleAttribute('inert', each !== view.element);
    this.writeTab.ariaCurrent = isOpen ? null : 'page';
    this.openTab.ariaCurrent = isOpen ? 'page' : null;
    if (chosen) this.kernel.show(chosen, place.line);
    if (view instanceof WriteView) this.showDocument(view, item);
    else view.focus();
  }

  /** The address names the document, so that each tab comes back to its own after a reload. */
  private async showDocument(view: WriteView, id: string | undefined): Promise<void> {
    const { hash } = location;
    const shown = await view.show(id);
    if (location.hash === hash) history.replaceState(null, '', `#write/${shown}`);
  }
}

const encodePath = (path: string): string => path.split('/').map(encodeURIComponent).join('/');

new App().start();
