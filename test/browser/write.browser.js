import { readdirSync } from 'node:fs';
import { expect } from 'vitest';
import { build } from '../../src/index.js';
import { source } from '../web/kernels.js';
import {
  built,
  currentLine,
  downloaded,
  fields,
  goToLine,
  status,
  test,
  text,
  texts,
  view,
  words,
  write,
} from './harness.js';

test('a kernel is written, broken, fixed and downloaded', async ({ page, address }) => {
  await write(page, address, source('gfx942', [{ name: 'k', code: '\n  s_endpgm', vgprs: 70 }]));
  await goToLine(page, 7);
  await page.keyboard.type('v_mov_b32 v1, 1.0');
  await texts(words(page)).toEqual(['7E0202F2', 'BF810000']);
  await text(status(page)).toBe('No problems');
  await text(view(page).locator('.headline')).toBe('7 of 8 waves per SIMD, limited by VGPRs');
  await text(view(page).locator('figcaption')).toContain('Free 6 VGPRs to reach 8 waves.');

  await page.keyboard.type(', v2');
  await text(status(page)).toBe('1 error');
  await texts(view(page).locator('.cm-lintRange-error')).toEqual(['v2']);
  await text(currentLine(page).locator('.message')).toContain('operand');
  await texts(words(page)).toEqual(['BF810000']);
  expect(await page.getByRole('button', { name: 'Download code object' }).isDisabled()).toBe(true);

  for (const _ of ', v2') await page.keyboard.press('Backspace');
  await text(status(page)).toBe('No problems');
  const saved = await downloaded(page, 'Save source');
  const { name, bytes } = await downloaded(page, 'Download code object');
  expect(new TextDecoder().decode(saved.bytes)).toContain('\nv_mov_b32 v1, 1.0\n  s_endpgm');
  expect(name).toMatch(/\.hsaco$/);
  expect(bytes).toEqual(build(saved.bytes).bytes);
});

test("check's findings appear on their lines, and do not stop the download", async ({ page, address }) => {
  const code = 's_load_dword s4, s[0:1], 0\nv_mov_b32 v1, s4\ns_endpgm';
  await write(page, address, source('gfx942', [{ name: 'k', code }]));
  await texts(view(page).locator('.problem .origin')).toEqual(['error · missing-wait · line 8']);
  await text(view(page).locator('.problem')).toContain('s_waitcnt lgkmcnt(0)');
  await text(view(page).locator('.cm-line:has(.message)')).toMatch(/^v_mov_b32 v1, s4/);
  expect(await page.getByRole('button', { name: 'Download code object' }).isEnabled()).toBe(true);
  await goToLine(page, 7);
  await page.keyboard.insertText('\ns_waitcnt lgkmcnt(0)');
  await text(status(page)).toBe('No problems');
});

test('the diagram follows the cursor, and steps through a macro call', async ({ page, address }) => {
  await write(page, address, '.macro two\ns_nop 3\ns_endpgm\n.endm\ntwo\nv_add_f32 v1, 0.25, v2');
  await fields(page).toEqual([
    'encoding, bit 31 = 0x0: VOP2',
    'op, bits 30:25 = 0x1: v_add_f32',
    'vdst, bits 24:17 = 0x1: v1',
    'vsrc1, bits 16:9 = 0x2: v2',
    'src0, bits 8:0 = 0xff: 0x3e800000',
    'literal, bits 63:32 = 0x3e800000: 0x3e800000',
  ]);
  await page.keyboard.press('ArrowUp');
  await fields(page).toContain('simm16, bits 15:0 = 0x3: 3');
  await texts(words(page)).toContain('BF800003 +1');
  await page.getByRole('button', { name: 'Next instruction' }).click();
  await fields(page).toContain('op, bits 22:16 = 0x1: s_endpgm');
});

test('completion offers the instructions of the chosen GPU', async ({ page, address }) => {
  const offers = view(page).locator('.cm-completionLabel');
  await write(page, address, ' ');
  await page.keyboard.type('s_wait_loadc');
  await text(status(page)).toBe('1 error');
  await texts(offers).toEqual([]);

  await view(page).getByLabel('GPU').selectOption('gfx1201');
  await page.getByLabel('Assembly source').focus();
  await page.keyboard.press('Control+Space');
  await texts(offers).toEqual(['s_wait_loadcnt', 's_wait_loadcnt_dscnt']);
  // The list ignores keys for a moment after it opens.
  await page.waitForTimeout(200);
  await page.keyboard.press('Tab');
  await page.keyboard.type(' 0');
  await texts(words(page)).toEqual(['BFC00000']);
});

test('the GPU picker and .amdgcn_target follow each other', async ({ page, address }) => {
  const picker = view(page).getByLabel('GPU');
  await write(page, address, '.amdgcn_target "amdgcn-amd-amdhsa--gfx90a:xnack-"\ns_endpgm');
  expect(await picker.inputValue()).toBe('gfx90a');
  await picker.selectOption('gfx1100');
  await texts(words(page)).toEqual(['BFB00000']);
  await text(view(page).locator('.cm-line').first()).toBe('.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"');
});

test('another GPU keeps the settings that it has, and is undone in one step', async ({ page, address }) => {
  const picker = view(page).getByLabel('GPU');
  const lines = view(page).locator('.cm-line');
  const named = (id) => [
    '/*',
    '.amdgcn_target "amdgcn-amd-amdhsa--gfx908"',
    '*/',
    `.amdgcn_target "amdgcn-amd-amdhsa--${id}"`,
  ];
  await write(page, address, named('gfx90a:sramecc+:xnack-').join('\n'));
  await picker.selectOption('gfx1010');
  await texts(lines).toEqual(named('gfx1010:xnack-'));
  await picker.press('ControlOrMeta+z');
  await texts(lines).toEqual(named('gfx90a:sramecc+:xnack-'));
  expect(await picker.inputValue()).toBe('gfx90a');
});

test('Undo restores the GPU of a text that names none', async ({ page, address }) => {
  const picker = view(page).getByLabel('GPU');
  await write(page, address, 's_endpgm');
  await picker.selectOption('gfx1100');
  await texts(words(page)).toEqual(['BFB00000']);
  await page.getByLabel('Assembly source').press('ControlOrMeta+z');
  await texts(words(page)).toEqual(['BF810000']);
  expect(await picker.inputValue()).toBe('gfx942');
  await page.keyboard.press('ControlOrMeta+Shift+Z');
  await texts(words(page)).toEqual(['BFB00000']);
  expect(await picker.inputValue()).toBe('gfx1100');
});

test('Enter ends the line unless an offer was chosen, and macros are offered', async ({ page, address }) => {
  const offers = view(page).locator('.cm-completionLabel');
  await write(page, address, '.macro load_all\ns_nop 1\n.endm\n');
  for (const keys of [['Enter'], ['ArrowDown', 'Enter']]) {
    await page.keyboard.type('load_a');
    await text(offers.first()).toBe('load_all');
    await page.waitForTimeout(200);
    for (const key of keys) await page.keyboard.press(key);
  }
  await text(view(page).locator('.cm-line')).toMatch(/\.endm\nload_a(?!ll).*\nload_all$/);
});

test('symbols are offered in an operand when they are asked for', async ({ page, address }) => {
  await write(page, address, 'row_count = 4\n');
  await page.keyboard.type('s_nop row');
  await page.keyboard.press('Control+Space');
  await text(view(page).locator('.cm-completionLabel').first()).toBe('row_count');
});

test('F8 goes from problem to problem, and selects nothing', async ({ page, address }) => {
  await write(page, address, 'mov_b32 v0, 0\ns_nop 0\nendpgm');
  await text(status(page)).toBe('2 errors');
  await page.keyboard.press('F8');
  await page.keyboard.press('F8');
  await page.keyboard.insertText('s_');
  await page.keyboard.press('Home');
  await page.keyboard.press('Shift+F8');
  await page.keyboard.insertText('v_');
  await texts(words(page)).toEqual(['7E000280', 'BF800000', 'BF810000']);
});

test('on a phone the code has most of the width', async ({ page, address }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await write(page, address, 's_endpgm');
  expect((await view(page).locator('.cm-gutters').boundingBox()).width).toBeLessThan(70);
});

test('a problem in the list leads to its place', async ({ page, address }) => {
  await write(page, address, `${'s_nop 0\n'.repeat(3)}  v_mov_b33 v0, 0\n${'s_nop 0\n'.repeat(200)}`);
  await view(page).getByRole('button', { name: 'line 4' }).click();
  await text(currentLine(page)).toMatch(/^ {2}v_mov_b33 v0, 0.*v_mov_b32/);
});

test('every example builds without a problem', async ({ page, address }) => {
  await write(page, address, 'broken');
  for (const name of readdirSync('examples').filter((each) => /\.(s|ll)$/.test(each))) {
    await page.getByLabel('Example').selectOption(name);
    await built(page);
    expect(await status(page).textContent(), name).toBe('No problems');
    expect(await view(page).locator('.chart').count(), name).toBeGreaterThan(0);
  }
});

test('a runaway source is an error, and the next one builds', async ({ page, address }) => {
  await write(page, address, '.rept 1 << 40\ns_nop 0\n.endr');
  await text(status(page)).toBe('1 error');
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText('s_nop 2');
  await texts(words(page)).toEqual(['BF800002']);
});

test('a mistyped GPU is an error on its line, and leaves the picker as it was', async ({ page, address }) => {
  await write(page, address, '\n.amdgcn_target "amdgcn-amd-amdhsa--gfx94"');
  await texts(view(page).locator('.problem .origin')).toEqual(['error · line 2']);
  expect(await view(page).getByLabel('GPU').inputValue()).toBe('gfx942');
});

test('the theme follows the system until it is switched', async ({ page, address, skipInFirefox }) => {
  skipInFirefox('its driver cannot emulate a colour scheme');
  const isDark = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 128);
  await page.goto(address);
  expect(await isDark()).toBe(false);
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await isDark()).toBe(true);
  await page.getByRole('button', { name: 'light and dark' }).press('Enter');
  await page.reload();
  expect(await isDark()).toBe(false);
});
