import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect } from 'vitest';
import { codeObject } from '../web/kernels.js';
import { built, downloaded, drop, exploring, test, text, texts, view, write } from './harness.js';

const FIRST = 'vector-add-gfx942.s';
const folder = mkdtempSync(join(tmpdir(), 'wavesmith-'));
afterAll(() => rmSync(folder, { recursive: true }));

const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const names = (page) => texts(page.locator('.documents .choose'));
const shown = (page) => text(view(page).locator('.cm-line'));
const banner = (page) => text(page.locator('.banner p'));
const stored = (page) => page.locator('.write[data-stored="true"]').waitFor();

async function type(page, added) {
  await page.getByLabel('Assembly source').focus();
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.type(added);
}

async function reload(page) {
  await stored(page);
  await page.reload();
  await built(page);
}

async function visit(page, address) {
  await page.goto(address);
  await built(page);
}

describe('what is opened adds a document', () => {
  async function expectBoth(page, name) {
    await names(page).toEqual([FIRST, name]);
    await reload(page);
    await text(page.locator('[aria-current] .choose')).toBe(name);
    await press(page, FIRST);
    await shown(page).toBe('s_nop 7');
  }

  test('an example, once while it is unchanged', async ({ page, address }) => {
    await write(page, address, 's_nop 7');
    for (let i = 0; i < 2; i++) await page.getByLabel('Example').selectOption('saxpy-gfx1201.s');
    await expectBoth(page, 'saxpy-gfx1201.s');
  });

  test('an example that has been edited', async ({ page, address }) => {
    await write(page, address, 's_nop 7');
    await page.getByLabel('Example').selectOption(FIRST);
    await expectBoth(page, 'vector-add-gfx942-2.s');
  });

  test('a newer version of a file, which can take over the name', async ({ page, address }) => {
    await write(page, address, 's_nop 7');
    await drop(page, FIRST, 's_nop 8');
    await press(page, `Call this one ${FIRST}, and the other vector-add-gfx942-old.s`);
    await reload(page);
    await names(page).toEqual(['vector-add-gfx942-old.s', FIRST]);
    await shown(page).toBe('s_nop 8');
  });

  test('a kernel from Edit in Write', async ({ page, address }) => {
    await write(page, address, 's_nop 7');
    await drop(page, 'k.hsaco', codeObject('gfx900', [{ name: 'shipped' }]));
    await view(page).getByText('shipped').click();
    await press(page, 'Edit in Write');
    await expectBoth(page, 'shipped.s');
  });

  test('any text file, whose name stays text', async ({ page, address }) => {
    await write(page, address, 's_nop 7');
    await drop(page, '<b>shopping.txt', 'milk\r\neggs');
    await shown(page).toMatch(/^milk.*\neggs/);
    await expectBoth(page, '<b>shopping.txt');
  });
});

test('each document has its own GPU and its own history', async ({ page, address }) => {
  await write(page, address, 's_nop 7');
  await press(page, 'New document');
  await type(page, 's_nop 1');
  await view(page).getByLabel('GPU').selectOption('gfx1100');
  await press(page, FIRST);
  await built(page);
  expect(await view(page).getByLabel('GPU').inputValue()).toBe('gfx942');
  await page.keyboard.press('ControlOrMeta+z');
  await shown(page).toContain('.kernel vector_add');
  await page.goBack();
  await shown(page).toBe('s_nop 1');
  await reload(page);
  expect(await view(page).getByLabel('GPU').inputValue()).toBe('gfx1100');
});

test('a document is renamed, deleted and brought back', async ({ page, address }) => {
  await visit(page, address);
  await press(page, 'New document');
  await type(page, 's_nop 1');
  for (const name of [FIRST, 'tile.inc']) {
    await press(page, 'Rename untitled.s');
    await page.keyboard.type(`${name}\n`);
    await banner(page).toBe(name === FIRST ? `Another document is called ${FIRST}.` : '');
  }
  await press(page, 'Delete tile.inc');
  await names(page).toEqual([FIRST]);
  await press(page, 'Undo');
  await reload(page);
  await names(page).toEqual([FIRST, 'tile.inc']);
  await shown(page).toBe('s_nop 1');
});

test('each of two deletions can be undone, that of the last document too', async ({ page, address }) => {
  await write(page, address, 's_nop 7');
  await press(page, 'New document');
  await type(page, 's_nop 1');
  await press(page, 'Delete untitled.s');
  await press(page, `Delete ${FIRST}`);
  for (const restored of ['s_nop 1', 's_nop 7']) {
    await page.getByRole('button', { name: 'Undo' }).first().click();
    await shown(page).toBe(restored);
  }
});

test('a save reads no document that is unchanged', async ({ page, address }) => {
  await visit(page, address);
  await press(page, 'New document');
  await stored(page);
  await page.evaluate(() => {
    window.storesRead = [];
    for (const method of ['get', 'getAll']) {
      const read = IDBObjectStore.prototype[method];
      IDBObjectStore.prototype[method] = function (...args) {
        window.storesRead.push(this.name);
        return read.apply(this, args);
      };
    }
  });
  await type(page, 's_nop 1');
  await stored(page);
  expect(new Set(await page.evaluate(() => window.storesRead))).toEqual(new Set(['revisions']));
});

test('an array that misses its row, and a wrong launch comment, are explained', async ({ page, address }) => {
  await write(page, address, '.kernel k()\ns_endpgm\n.end_kernel\n; wavesmith run k.s --grops 2');
  await drop(page, 'x.npy', '\0');
  await banner(page).toBe("To use x.npy, drop it on a buffer's row in the Run view.");
  await press(page, 'Run');
  await text(page.locator('.launch .note:visible')).toContain('the page has no --grops');
});

describe('two tabs', () => {
  test('one says so when the other deletes its document, and can bring it back', async ({ page, newTab, address }) => {
    await visit(page, address);
    await press(page, 'New document');
    await type(page, 's_nop 1');
    await stored(page);
    const other = await newTab();
    await visit(other, page.url());
    await press(other, 'Delete untitled.s');
    await banner(page).toBe('untitled.s was deleted in another tab.');
    await page.bringToFront();
    await press(page, 'Undo');
    await shown(page).toBe('s_nop 1');
    await names(other).toEqual([FIRST, 'untitled.s']);
  });

  test('stay in step, and an idle one writes nothing when it reloads or closes', async ({ page, newTab, address }) => {
    await write(page, address, 's_nop 1');
    await stored(page);
    const idle = await newTab();
    await visit(idle, address);
    await page.bringToFront();
    await type(page, '0');
    await shown(idle).toBe('s_nop 10');
    await press(page, 'New document');
    await names(idle).toEqual([FIRST, 'untitled.s']);
    await press(page, FIRST);
    await reload(idle);
    await type(page, '0');
    await stored(page);
    await idle.close();
    await reload(page);
    await shown(page).toBe('s_nop 100');
  });

  test('keep both texts if one has missed a change', async ({ page, newTab, address }) => {
    await write(page, address, 's_nop 1');
    await stored(page);
    const frozen = await newTab();
    await frozen.addInitScript(() => {
      BroadcastChannel.prototype.addEventListener = () => {};
      addEventListener('focus', (event) => event.target === window && event.stopImmediatePropagation());
    });
    await visit(frozen, address);
    await type(page, '2');
    await stored(page);
    await type(frozen, '345');
    await banner(frozen).toContain("this tab's text is now in vector-add-gfx942-copy.s");
    await shown(frozen).toBe('s_nop 1345');
    await names(page).toHaveLength(2);
    await shown(page).toBe('s_nop 12');
  });
});

test('the text of format version 1 becomes a document, once', async ({ page, address, allowed }) => {
  // Storage is filled from another file of the same origin, for which the browser asks for a favicon.
  allowed.push(/404/);
  await page.goto(`${address}icon.svg`);
  await page.evaluate(() => {
    localStorage.setItem('wavesmith.source', '; é\ns_nop 5');
    localStorage.setItem('wavesmith.name', 'mine.s');
    localStorage.setItem('wavesmith.gpu', 'gfx1030');
  });
  await visit(page, address);
  await type(page, '0');
  await reload(page);
  await names(page).toEqual(['mine.s']);
  await shown(page).toBe('; é\ns_nop 50');
  expect(await view(page).getByLabel('GPU').inputValue()).toBe('gfx1030');

  // A tab of the old page writes its text when it closes.
  await page.evaluate(() => localStorage.setItem('wavesmith.source', 's_nop 6'));
  await reload(page);
  await names(page).toEqual(['mine.s', 'kernel.s']);
});

test('a failed save is shown until one succeeds', async ({ page, address }) => {
  await write(page, address, 's_nop 1');
  await stored(page);
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (value) {
      if (!window.hasRoom) throw new DOMException('', 'QuotaExceededError');
      return put.call(this, value);
    };
  });
  await type(page, '2');
  await banner(page).toMatch(/not stored.*storage is full/);
  await page.evaluate(() => Object.assign(window, { hasRoom: true }));
  await press(page, 'Try again');
  await banner(page).toBe('');
  await reload(page);
  await shown(page).toBe('s_nop 12');
});

test('keys that were not stored when the tab left are recovered', async ({ page, address }) => {
  await write(page, address, 's_nop 1');
  await stored(page);
  await page.evaluate(() => {
    IDBObjectStore.prototype.getAll = () => ({});
    // The user leaves in spite of the warning.
    BeforeUnloadEvent.prototype.preventDefault = () => {};
  });
  await type(page, '23');
  await page.reload();
  await shown(page).toBe('s_nop 123');
  await names(page).toEqual([FIRST]);
});

test('plain explore finds its documents after a restart', async ({ page }) => {
  const usualPort = { anyPort: false };
  await exploring([], (address) => write(page, address, 's_nop 4').then(() => stored(page)), usualPort);
  await page.goto('about:blank');
  await exploring([], (address) => visit(page, address).then(() => shown(page).toBe('s_nop 4')), usualPort);
});

describe('explore FILE', () => {
  const path = join(folder, 'k.s');
  const onDisk = () => expect.poll(() => readFileSync(path, 'latin1'));

  async function editing(page, allowed, contents, body) {
    allowed.push(/^PUT .*\/k\.s$/);
    writeFileSync(path, contents, 'latin1');
    await exploring([path], async (address) => {
      await visit(page, address);
      await body();
      await page.goto('about:blank');
    });
  }

  test('keeps edits over a reload, and saves them as the file was written', ({ page, allowed }) =>
    editing(page, allowed, '\xef\xbb\xbfs_nop 1\r\n', async () => {
      await type(page, 's_nop 2\n');
      await reload(page);
      await shown(page).toBe('s_nop 1\ns_nop 2\n');
      await texts(page.locator('.edited')).toHaveLength(1);
      await onDisk().toBe('\xef\xbb\xbfs_nop 1\r\n');
      await page.keyboard.press('ControlOrMeta+s');
      await onDisk().toBe('\xef\xbb\xbfs_nop 1\r\ns_nop 2\r\n');
      await texts(page.locator('.edited')).toEqual([]);
      await press(page, 'New document');
      await texts(page.getByRole('button', { name: 'Save' })).toEqual(['Save source']);
    }));

  test('follows the file while there are no edits', ({ page, allowed }) =>
    editing(page, allowed, 's_nop 1', async () => {
      writeFileSync(path, 's_nop 2');
      await shown(page).toBe('s_nop 2');
    }));

  test.for([
    ['Use the file', 's_nop 2', 'k-edited.s', 's_nop 13'],
    ['Overwrite the file', 's_nop 13', 'k-from-disk.s', 's_nop 2'],
  ])('keeps both texts after "%s"', ([choice, chosen, copy, other], { page, allowed }) =>
    editing(page, allowed, 's_nop 1', async () => {
      await type(page, '3');
      writeFileSync(path, 's_nop 2');
      await press(page, 'Save to k.s');
      await banner(page).toContain('k.s has changed on disk');
      await onDisk().toBe('s_nop 2');
      await press(page, choice);
      await banner(page).toBe('');
      await onDisk().toBe(chosen);
      await shown(page).toBe(chosen);
      await press(page, copy);
      await shown(page).toBe(other);
    }),
  );

  test('offers a download once the file is gone, and says so after a reload too', ({ page, allowed }) =>
    editing(page, allowed, 's_nop 1', async () => {
      allowed.push(/500/);
      await type(page, '2');
      rmSync(path);
      await press(page, 'Save to k.s');
      const { bytes } = await downloaded(page, 'Download this document');
      expect(Buffer.from(bytes).toString()).toBe('s_nop 12');
      await reload(page);
      await banner(page).toContain('Save does not write to it');
      await shown(page).toBe('s_nop 12');
    }));

  test('does not save over bytes that are not UTF-8', ({ page, allowed }) =>
    editing(page, allowed, '; caf\xe9\n', async () => {
      await type(page, 's_nop 1');
      await press(page, 'Save to k.s');
      await banner(page).toContain('Cannot save k.s: it is not UTF-8');
      await onDisk().toBe('; caf\xe9\n');
    }));
});
