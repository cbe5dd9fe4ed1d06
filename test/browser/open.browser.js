import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { basename, extname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { writeArchive } from '../../src/elf/archive.js';
import { compressBundle } from '../../src/object/containers/compressed-bundle.js';
import { bundle, CALLER, codeObject, HASTY_HELPER, LOOP, linked, source, unlinked } from '../web/kernels.js';
import { downloaded, drop, exploring, fields, test, text, texts, view } from './harness.js';

const KERNELS = [
  { name: '_ZN4blas5scaleIfEEvPT_', vgprs: 70, code: LOOP },
  { name: 'copy', vgprs: 12 },
  { name: 'reduce', vgprs: 130 },
];
const CDNA = codeObject('gfx942', KERNELS);
const BUNDLE = bundle({ gfx942: CDNA, gfx1100: codeObject('gfx1100', KERNELS.slice(1)) });

const column = (page, name) => page.locator(`[role="gridcell"][data-column="${name}"]`);
const summary = (page) => view(page).locator('.summary');
const currentLine = (page) => view(page).locator('.cm-activeLine');

async function open(page, address, contents, name = 'kernels.hipfb') {
  await page.goto(`${address}#open`);
  await drop(page, name, contents);
}

test('a bundle opens as a table that can be sorted, searched and filtered', async ({ page, address }) => {
  await page.goto(`${address}#open`);
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: 'Choose a file' }).click(),
  ]);
  await chooser.setFiles({ name: 'kernels.hipfb', mimeType: 'application/octet-stream', buffer: Buffer.from(BUNDLE) });
  await texts(column(page, 'name')).toEqual(['scale<float>(float*)', 'copy', 'reduce', 'copy', 'reduce']);
  await texts(column(page, 'occupancy')).toEqual(['7/8', '8/8', '3/8', '16/16', '10/16']);
  await text(summary(page)).toMatch(/^5 kernels · 2 code objects/);

  await page.getByRole('button', { name: 'VGPRs' }).click();
  await texts(column(page, 'vgprs')).toEqual(['130', '130', '70', '12', '12']);
  await page.getByRole('button', { name: 'VGPRs' }).click();
  await texts(column(page, 'vgprs')).toEqual(['12', '12', '70', '130', '130']);

  await view(page).getByLabel('GPU').selectOption('gfx1100');
  await texts(column(page, 'name')).toEqual(['copy', 'reduce']);
  await page.getByLabel('Search kernels').fill('(FLOAT* blas::');
  await text(summary(page)).toMatch(/^0 of 5 kernels/);
  await view(page).getByLabel('GPU').selectOption('');
  await texts(column(page, 'name')).toEqual(['scale<float>(float*)']);
});

test('a kernel is found, read and left by keyboard alone', async ({ page, address }) => {
  await open(page, address, BUNDLE);
  await text(summary(page)).toContain('5 kernels');
  await page.keyboard.type('/scale');
  await text(summary(page)).toContain('1 of 5');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await text(view(page).locator('h1')).toBe('void blas::scale<float>(float*)');
  await fields(page).toContain('sdst, bits 22:16 = 0x2: s2');
  await texts(view(page).getByLabel('Arguments').locator('td')).toEqual(['0', '8', 'out', 'global_buffer']);
  await text(view(page).getByLabel('Descriptor').locator('tr')).toContain('next_free_vgpr72');
  await text(view(page).locator('figcaption')).toBe(
    'Free 6 VGPRs to reach 8 waves. Room for 2 more VGPRs before it falls to 6 waves.',
  );

  for (let i = 0; i < 4; i++) await page.keyboard.press('ArrowDown');
  const label = (await currentLine(page).textContent()).replace('  s_cbranch_scc0 ', '');
  await page.keyboard.press('Enter');
  await text(currentLine(page)).toBe(`${label}:`);
  await page.keyboard.press('Backspace');
  await text(currentLine(page)).toBe(`  s_cbranch_scc0 ${label}`);

  await page.keyboard.press('Escape');
  await text(page.locator('.kernels:focus [aria-selected="true"]')).toContain('scale');
});

test('a branch is followed by a click, and Back returns to it and then to the table', async ({ page, address }) => {
  await open(page, address, BUNDLE);
  await column(page, 'name').first().click();
  await view(page).locator('.link').click();
  await page.keyboard.press('ArrowDown');
  await text(currentLine(page)).toBe('  s_sub_u32 s2, s2, 1');
  expect(await downloaded(page, 'Download code object')).toEqual({ name: 'kernels.hipfb.0.gfx942.hsaco', bytes: CDNA });
  await page.goBack();
  await text(currentLine(page)).toMatch(/^ {2}s_cbranch_scc0/);
  await page.goBack();
  await text(summary(page)).toContain('5 kernels');
});

test('Back and its keys retrace each jump before they leave the kernel', async ({ page, address }) => {
  await open(page, address, linked(source('gfx942', [{ name: 'k', code: CALLER }]) + HASTY_HELPER));
  await text(summary(page)).toContain('1 kernel and 1 function');
  await page.keyboard.press('Enter');
  await text(view(page).locator('.origin')).toMatch(/^error · missing-wait · at 0x[\da-f]+ in helper$/);
  for (const back of [() => page.goBack(), () => page.keyboard.press('Alt+ArrowLeft')]) {
    await view(page).locator('.link').click();
    await text(currentLine(page)).toBe('helper:');
    await back();
    await text(currentLine(page)).toMatch(/s_swappc_b64 .*; helper$/);
  }
  await page.keyboard.press('Backspace');
  await page.keyboard.press('Alt+ArrowRight');
  await text(currentLine(page)).toBe('helper:');
  await page.goBack();
  await page.goBack();
  await text(summary(page)).toContain('1 kernel');
});

test('keys work after a sort and after a click elsewhere', async ({ page, address }) => {
  const selected = page.locator('.kernels:focus [aria-selected="true"] [data-column="name"]');
  await open(page, address, CDNA);
  await page.getByRole('button', { name: 'VGPRs' }).click();
  await texts(column(page, 'vgprs')).toEqual(['130', '70', '12']);
  await page.keyboard.press('End');
  await text(selected).toBe('copy');
  await summary(page).click();
  await page.keyboard.press('ArrowUp');
  await text(selected).toContain('scale');
  await summary(page).click();
  await page.keyboard.type('/red');
  await text(summary(page)).toContain('1 of 3');
  await page.keyboard.press('Escape');
  await text(summary(page)).toMatch(/^3 kernels/);

  await column(page, 'name').nth(1).click();
  await text(currentLine(page)).toBe('  s_mov_b32 s2, 4');
  await view(page).locator('.badge').first().click();
  await page.keyboard.press('ArrowDown');
  await text(currentLine(page)).toMatch(/^\.L/);
  await view(page).locator('.headline').click();
  await page.keyboard.press('Escape');
  await text(selected).toContain('scale');
});

test('the members of an archive are named, and a GPU is picked with all its settings', async ({ page, address }) => {
  const member = (name, gpu) => ({ name, bytes: unlinked(source(gpu, [{ name: 'k' }])) });
  const members = [member('a.o', 'gfx900:xnack+'), member('b.o', 'gfx900:xnack-'), member('c.o', 'gfx1100')];
  await open(page, address, writeArchive(members), 'lib.a');
  await view(page).getByLabel('GPU').selectOption('gfx900');
  await texts(column(page, 'member').locator('visible=true')).toEqual(['0 a.o', '1 b.o']);
  await column(page, 'name').last().click();
  const { name, bytes } = await downloaded(page, 'Download code object');
  expect([name, bytes]).toEqual(['b.o.1.gfx900_xnack-.o', members[1].bytes]);

  await drop(page, 'other.hsaco', CDNA);
  await text(view(page).locator('.file-name')).toBe('other.hsaco');
  await page.goBack();
  expect([page.url(), await summary(page).count()]).toEqual([expect.stringMatching(/#open\/1$/), 1]);
});

test('each of several texts becomes a document, and the one that includes is shown', async ({ page, address }) => {
  await page.goto(`${address}#open`);
  const file = (name, buffer) => ({ name, mimeType: 'text/plain', buffer });
  await view(page)
    .locator('input[type="file"]')
    .setInputFiles([
      file('main.s', Buffer.from('.include "stop.inc"\nstop\n')),
      file('stop.inc', Buffer.from('\ufeff.macro stop\r\ns_endpgm\r\n.endm\r\n', 'utf16le')),
    ]);
  await text(view(page).locator('.words span:visible')).toBe('BF810000');
  await text(view(page).locator('.cm-line').first()).toBe('.include "stop.inc"');
});

test('a drop on an element that takes files is left to it', async ({ page, address }) => {
  await page.goto(`${address}#open`);
  const isTakenByPage = (isMarked) =>
    page.locator('.welcome').evaluate((element, marked) => {
      element.toggleAttribute('data-takes-files', marked);
      const event = new Event('dragover', { bubbles: true, cancelable: true });
      return !element.firstChild.dispatchEvent(Object.assign(event, { dataTransfer: { types: ['Files'] } }));
    }, isMarked);
  expect([await isTakenByPage(false), await isTakenByPage(true)]).toEqual([true, false]);
});

test('a kernel that cannot be listed shows nothing of the one before', async ({ page, address }) => {
  const MACH_OFFSET = 48;
  await open(page, address, bundle({ gfx942: CDNA, gfx9999: CDNA.with(MACH_OFFSET, 0xfe) }));
  await column(page, 'name').first().click();
  await text(view(page).getByRole('status')).toBe('No problems');
  await page.keyboard.press('Escape');
  await column(page, 'name').last().click();
  await text(view(page).getByRole('status')).toBe('1 error');
  await texts(view(page).locator('.toolbar :is(.badge, h1)')).toEqual(['unknown', 'reduce']);
  await texts(view(page).locator('.cm-line')).toEqual(['']);
});

test('the table fits a phone', async ({ page, address }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await open(page, address, BUNDLE);
  await text(summary(page)).toContain('5 kernels');
  expect(await page.getByRole('grid').evaluate((grid) => grid.scrollWidth - grid.clientWidth)).toBe(0);
});

test("a kernel's findings are its own", async ({ page, address }) => {
  const code = 's_load_dword s4, s[0:1], 0\nv_mov_b32 v1, s4\ns_endpgm';
  await open(page, address, codeObject('gfx942', [{ name: 'sound' }, { name: 'hasty', code }]));
  await column(page, 'name').last().click();
  await view(page).getByRole('button', { name: 'missing-wait' }).click();
  await text(currentLine(page)).toMatch(/^ {2}v_mov_b32_e32 v1, s4/);
  await page.keyboard.press('Escape');
  await column(page, 'name').first().click();
  await text(view(page).getByRole('status')).toBe('No problems');
});

test('a kernel goes on to Write, as a source that builds alone', async ({ page, address }) => {
  await open(page, address, BUNDLE);
  await column(page, 'name').last().click();
  await page.getByRole('button', { name: 'Edit in Write' }).click();
  await page.locator('.view[aria-busy="false"]').waitFor();
  await text(view(page).locator('.headline')).toBe('10 of 16 waves per SIMD, limited by VGPRs');
  expect(await view(page).getByLabel('GPU').inputValue()).toBe('gfx1100');
  expect((await downloaded(page, 'Download code object')).name).toBe('reduce.hsaco');
});

test.for(['zlib', 'zstd'])('a bundle compressed with %s opens', async (method, { page, address }) => {
  await open(
    page,
    address,
    await compressBundle(BUNDLE, createHash('md5').update(BUNDLE).digest(), { method, version: 3 }),
  );
  await text(summary(page)).toContain('5 kernels');
});

test('a long table draws only the rows in sight', async ({ page, address }) => {
  const many = Array.from({ length: 1500 }, (_, index) => ({ name: `k${index}` }));
  await open(page, address, codeObject('gfx942', many));
  await text(summary(page)).toContain('1,500 kernels');
  await page.keyboard.press('End');
  await text(page.locator('[aria-selected="true"] [data-column="name"]')).toBe('k1499');
  expect(await page.getByRole('row').count()).toBeLessThan(60);
  await page.getByRole('grid').evaluate((grid) => grid.scrollTo(0, grid.scrollHeight / 2));
  await texts(column(page, 'name')).toContain('k755');
});

test("a file's text is never taken for markup", async ({ page, address }) => {
  const markup = '<img src=x><marquee>';
  await open(page, address, codeObject('gfx942', [{ name: markup, argument: `${markup}\u202e` }]), markup);
  await texts(column(page, 'name')).toEqual([markup]);
  await text(view(page).locator('h1:visible')).toBe(markup);
  await page.keyboard.press('Enter');
  await texts(view(page).getByLabel('Arguments').locator('td')).toContain(`${markup}\ufffd`);
  await text(view(page).locator('.cm-line').first()).toContain(markup);
  expect(await page.locator('main img, marquee').count()).toBe(0);
});

test('damage is reported, and what is sound stays listed', async ({ page, address }) => {
  await open(page, address, bundle({ gfx90a: CDNA.subarray(0, 200), gfx942: CDNA }));
  await text(page.getByRole('alert')).toMatch(/^kernels\.hipfb at offset \d+: /);
  await text(summary(page)).toContain('3 kernels');
  await drop(page, 'photo.png', new Uint8Array(100));
  await text(page.getByRole('alert')).toMatch(/^photo\.png: not a code object.*kernels\.hipfb at offset \d+: /);
  await texts(column(page, 'gpu')).toEqual(['gfx942', 'gfx942', 'gfx942']);
});

test('explore FILE opens the file, as it is at each reload', async ({ page }) => {
  const folder = mkdtempSync(join(tmpdir(), 'wavesmith-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "it's 100% #1 (é)?.hsaco");
  writeFileSync(path, BUNDLE);
  await exploring([path], async (address) => {
    await page.goto(address);
    await text(summary(page)).toContain('5 kernels');
    await text(view(page).locator('.file-name')).toBe(basename(path));
    writeFileSync(path, CDNA);
    await page.reload();
    await text(summary(page)).toContain('3 kernels');
  });
});

test("the page works in a folder of another host, whose policy allows only 'self'", async ({ page }) => {
  const types = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };
  const host = createServer(({ url }, response) => {
    const path = url.replace('/tools/', 'dist/web/');
    if (!existsSync(path)) return response.writeHead(404).end();
    response.writeHead(200, { 'Content-Type': types[extname(path)], 'Content-Security-Policy': "default-src 'self'" });
    response.end(readFileSync(path));
  });
  await once(host.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void host.close());
  await page.goto(`http://127.0.0.1:${host.address().port}/tools/index.html`);
  await text(view(page).getByRole('status')).toBe('No problems');
  await drop(page, 'kernels.hipfb', BUNDLE);
  await text(summary(page)).toContain('5 kernels');
});

test('explore says so when its port is taken', ({ address }) => {
  const { port } = new URL(address);
  const args = ['dist/cli/main.cjs', 'explore', '--port', port];
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', timeout: 60_000 });
  expect([status, stderr]).toEqual([1, `explore: error: cannot listen on port ${port}: it is in use\n`]);
});
