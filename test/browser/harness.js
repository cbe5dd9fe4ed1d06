// Starts the built `explore` command and the system's browser that the vitest project names.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { test as base, expect, inject } from 'vitest';
import * as chromium from './drivers/chromium.js';
import * as firefox from './drivers/firefox.js';

const browserName = inject('browserName');
const driver = { chromium, firefox }[browserName];
const executablePath =
  process.env[browserName.toUpperCase()] ?? execFileSync('which', [driver.program], { encoding: 'utf8' }).trim();

/** Runs `body` with the address that the command prints. Without `anyPort`, the command chooses its usual one. */
export async function exploring(args, body, { anyPort = true } = {}) {
  const port = anyPort ? ['--port', '0'] : [];
  const child = spawn(process.execPath, ['dist/cli/main.cjs', 'explore', ...port, ...args], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  try {
    const [line] = await once(child.stdout, 'data');
    await body(String(line).trim());
  } finally {
    child.kill();
    // The next command may want the same port.
    await exited;
  }
}

const isUpload = (request) => !['GET', 'HEAD'].includes(request.method());

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  address: [({}, use) => exploring([], use), { scope: 'file' }],
  browser: [
    // biome-ignore lint/correctness/noEmptyPattern: as above
    async ({}, use) => {
      const browser = await driver.launch(executablePath);
      await use(browser);
      await browser.close();
    },
    { scope: 'file' },
  ],
  /** Patterns for the faults that a test expects, such as `/^PUT /` or the text of a console error. */
  // biome-ignore lint/correctness/noEmptyPattern: as above
  allowed: ({}, use) => use([]),
  /**
   * Opens a tab that shares its storage with the test's other tabs. The test fails if a tab uploads anything, or logs an
   * error, which a breach of its content policy would.
   */
  async newTab({ browser, allowed }, use) {
    const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
    const faults = [];
    await use(async () => {
      const page = await driver.newPage(context);
      page.on('pageerror', (error) => faults.push(error.message));
      page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
      page.on('request', (request) => isUpload(request) && faults.push(`${request.method()} ${request.url()}`));
      return page;
    });
    await context.close();
    expect(faults.filter((fault) => !allowed.some((pattern) => pattern.test(fault)))).toEqual([]);
  },
  page: async ({ newTab }, use) => use(await newTab()),
  /** Ends the test as skipped in Firefox. The reason says what its driver cannot do. */
  skipInFirefox: ({ skip }, use) => use((reason) => skip(browserName === 'firefox', reason)),
});

/** The tab or the kernel that is shown. */
export const view = (page) => page.locator('.view:not([inert])');

/** Waits until the texts of `locator` are as expected. */
export const texts = (locator) => expect.poll(() => locator.allTextContents());
export const text = (locator) => expect.poll(async () => (await locator.allTextContents()).join('\n'));

/** The diagram's fields, as a screen reader hears them. */
export const fields = (page) =>
  expect.poll(() =>
    view(page)
      .locator('.range')
      .evaluateAll((ranges) => ranges.map((range) => range.ariaLabel)),
  );

export async function downloaded(page, label) {
  const [{ name, path }] = await Promise.all([
    driver.nextDownload(page),
    page.getByRole('button', { name: label }).click(),
  ]);
  const bytes = new Uint8Array(readFileSync(path));
  // Firefox would number the next download of this name.
  rmSync(path);
  return { name, bytes };
}

export async function drop(page, name, contents, target = 'body') {
  const dataTransfer = await page.evaluateHandle(
    ([fileName, base64]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))], fileName));
      return transfer;
    },
    [name, Buffer.from(contents).toString('base64')],
  );
  await page.dispatchEvent(target, 'drop', { dataTransfer });
}

export const status = (page) => view(page).getByRole('status');
export const words = (page) => view(page).locator('.words span:visible');
export const currentLine = (page) => view(page).locator('.cm-activeLine');
export const built = (page) => page.locator('.view[aria-busy="false"]').waitFor();

export async function write(page, address, contents) {
  await page.goto(address);
  await built(page);
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText(contents);
  await built(page);
}

export async function goToLine(page, line) {
  await page.keyboard.press('ControlOrMeta+Home');
  for (let i = 1; i < line; i++) await page.keyboard.press('ArrowDown');
  await page.keyboard.press('End');
}
