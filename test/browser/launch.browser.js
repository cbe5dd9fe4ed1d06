import { readdirSync } from 'node:fs';
import { expect } from 'vitest';
import { TYPES } from '../../src/array/elements.js';
import { newArray } from '../../src/array/fill.js';
import { readNpy, writeNpy } from '../../src/array/npy.js';
import { bytesSource } from '../../src/core/bytes/byte-source.js';
import { built, downloaded, drop, status, test, text, texts, view, write } from './harness.js';
import { cells, chooseExample, ENDLESS, example, field, outcome, press } from './launching.js';

const array = (shape, fill) => newArray({ type: TYPES.f32, shape, fill });
const random = (count, seed) => new Float32Array(array([count], { seed }).bytes.buffer);
const sum = (length, term) => Array.from({ length }, (_, i) => term(i)).reduce((a, b) => a + b);
const facts = (page) => view(page).locator('.buffer .facts span');
const [a, b, noise] = [random(256, 1), random(384, 2), random(768, 0)];

/** The shape of each example's result, and its number at each position. */
const RESULTS = {
  'matrix-multiply-gfx90a.s': [[32, 48], (i) => sum(8, (k) => a[8 * Math.floor(i / 48) + k] * b[48 * k + (i % 48)])],
  'saxpy-gfx1201.s': [[256], (i) => noise[i] + (i < 250 ? 0.02 * i : 0)],
  'softmax.ll': [[16, 48], (i) => Math.exp(noise[i]) / sum(48, (k) => Math.exp(noise[i - (i % 48) + k]))],
  'transpose-gfx1100.s': [[64, 32], (i) => 64 * (i % 32) + Math.floor(i / 32)],
  'vector-add-gfx942.s': [[1024], (i) => (i < 1000 ? i + 100 : 0)],
};

test('every example runs at one click, and its result can be saved', async ({ page, address }) => {
  await page.goto(address);
  for (const name of readdirSync('examples').filter((each) => /\.(s|ll)$/.test(each))) {
    await chooseExample(page, name);
    await press(page, 'Run');
    await text(outcome(page)).toMatch(/^Ran .* The checks found nothing\.$/);
    const [shape, expected] = RESULTS[name];
    expect(await page.getByRole('img', { name: shape.length > 1 ? 'Heat map' : 'Plot' }).isVisible()).toBe(true);
    expect(await view(page).locator('.heat').count()).toBeGreaterThan(0);
    const saved = readNpy(name, bytesSource((await downloaded(page, 'Save .npy')).bytes));
    expect(saved.shape).toEqual(shape);
    const numbers = new (saved.type === TYPES.f32 ? Float32Array : Uint32Array)(saved.bytes.buffer);
    expect(numbers.findIndex((value, i) => !(Math.abs(value - expected(i)) < 1e-5))).toBe(-1);
  }
});

test('a race is marked, and an edit outdates the run', async ({ page, address }) => {
  await write(page, address, example('transpose-gfx1100.s').replace('s_barrier', ''));
  await page.keyboard.press('ControlOrMeta+Enter');
  await text(outcome(page)).toContain('marked in the code');
  await text(view(page).locator('.problem .origin')).toContain('lds-race · line 24');
  await text(view(page).locator('.cm-line', { hasText: 'ds_load_b32' }).locator('.message')).toContain('LDS');
  expect(await view(page).locator('.heat.conflicts').first().getAttribute('title')).toMatch(
    /^64 executions\n100%.*\n64 bank/,
  );

  await page.keyboard.type(' ');
  await text(outcome(page)).toBe('Out of date: the source has changed since this run.');
  await text(status(page)).toBe('No problems');
  expect(await view(page).locator('.heat').count()).toBe(0);
});

test('an endless loop can be stopped, and the next run works', async ({ page, address }) => {
  await write(page, address, ENDLESS);
  await press(page, 'Run');
  await page.getByRole('progressbar').waitFor();
  await press(page, 'Stop');
  await text(outcome(page)).toBe('Stopped.');
  await chooseExample(page, 'saxpy-gfx1201.s');
  await press(page, 'Run');
  await text(facts(page)).toMatch(/^f32\[256\] · 249 changed/);
});

test('a launch is edited, takes a .npy file, and is stored without it', async ({ page, address }) => {
  await page.goto(address);
  await page.getByRole('tab', { name: 'Run' }).click();
  await field(page, 'Shape of b').fill('1e9');
  await text(view(page).locator('.field-error')).toBe("This takes the buffers past the page's limit of 128 MiB.");
  await field(page, 'Shape of b').fill('3');
  await press(page, 'Run');
  await text(outcome(page)).toMatch(/^A mistake ended the launch/);
  await field(page, 'Value of n').fill('3');
  await text(outcome(page)).toBe('Out of date: the launch has changed since this run.');

  const target = '[aria-label="Argument a"]';
  await drop(page, 'list.npy', 'milk and eggs', target);
  await text(view(page).locator('.field-error')).toBe('list.npy: not a .npy file.');
  await drop(page, 'a.npy', Buffer.concat(writeNpy(array([3], [1.5, Number.NaN, -200]))), target);
  await text(view(page).locator('.argument .file')).toBe('a.npy · f32[3]');
  await press(page, 'Run');
  await text(facts(page)).toBe('f32[1024] · 3 changed · min -100 · max 101.5 · 1 NaN');
  await texts(view(page).locator('td.changed')).toEqual(['101.5', 'nan', '-100']);

  await page.locator('[data-stored="true"]').waitFor();
  await page.reload();
  await built(page);
  await press(page, 'Run');
  await text(view(page).locator('.field-error')).toBe('Choose a.npy again, since files are not stored.');
  expect(await field(page, 'Value of n').inputValue()).toBe('3');
});

test('the picture gives the number under the pointer, and leads to it in the table', async ({ page, address }) => {
  await page.goto(address);
  await chooseExample(page, 'transpose-gfx1100.s');
  await press(page, 'Run');
  await expect.poll(async () => (await cells(page, 1).allTextContents()).slice(0, 2)).toEqual(['1', '65']);
  const picture = page.getByRole('img', { name: 'Heat map' });
  const { width, height } = await picture.boundingBox();
  await picture.click({ position: { x: (width * 20.5) / 32, y: (height * 50.5) / 64 } });
  await text(view(page).locator('.picture figcaption')).toBe('[50,20] = 1330');
  await text(view(page).locator('.picked')).toBe('1330');
});

test('a kernel with no metadata is given its arguments by hand', async ({ page, address }) => {
  const code = `.text
    k: s_load_dwordx4 s[4:7], s[0:1], 0
    s_waitcnt lgkmcnt(0)
    v_mov_b32 v0, 0
    v_mov_b32 v1, s6
    global_store_dword v0, v1, s[4:5]
    s_endpgm
    .rodata
    .p2align 6
    .amdhsa_kernel k
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_kernarg_size 16
    .amdhsa_next_free_vgpr 2
    .amdhsa_next_free_sgpr 8
    .amdhsa_accum_offset 4
    .end_amdhsa_kernel`;
  await write(page, address, code);
  await page.getByRole('tab', { name: 'Run' }).click();
  await press(page, 'Add a buffer');
  await press(page, 'Add a value');
  await field(page, 'Type of 2').selectOption('f32');
  await field(page, 'Value of 2').fill('-2.5');
  await press(page, 'Run');
  await texts(view(page).locator('td.changed')).toEqual(['-2.5']);
});

test('each kernel keeps its own launch, and a long table reaches its last number', async ({ page, address }) => {
  await write(page, address, ['one', 'two'].map((name) => `.kernel ${name}(p: ptr)\ns_endpgm\n.end_kernel`).join('\n'));
  await page.getByRole('tab', { name: 'Run' }).click();
  await field(page, 'Shape of p').fill('3e6');
  await field(page, 'Kernel to run').selectOption('two');
  expect(await field(page, 'Shape of p').inputValue()).toBe('256');
  await field(page, 'Kernel to run').selectOption('one');
  await press(page, 'Run');
  const table = page.getByRole('region', { name: 'Numbers of the buffer' });
  await text(facts(page)).toBe('f32[3000000] · unchanged · min 0 · max 2999999 · 0 NaN');
  await table.press('End');
  await text(table.locator('td').last()).toBe('2999999');

  const rows = await table.locator('tr').count();
  await page.getByRole('separator', { name: 'Height of the views' }).press('ArrowUp');
  await expect.poll(() => table.locator('tr').count()).toBe(rows + 2);
});
