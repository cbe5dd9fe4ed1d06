import { expect } from 'vitest';
import { built, goToLine, test, text, texts, view, write } from './harness.js';
import { cells, chooseExample, ENDLESS, field, outcome, press } from './launching.js';

const stopLine = (page) => view(page).locator('.stop-line');
const note = (page) => view(page).locator('.debug .note');
const lineNumber = (page, line) => view(page).locator('.cm-lineNumbers').getByText(`${line}`, { exact: true });
const firstCells = (page, row) => expect.poll(async () => (await cells(page, row).allTextContents()).slice(0, 3));

test('a wave stops at a breakpoint, steps, and shows its registers', async ({ page, address }) => {
  await page.goto(address);
  await chooseExample(page, 'saxpy-gfx1201.s');
  await lineNumber(page, 13).click();
  await page.getByRole('tab', { name: 'Run' }).click();
  await field(page, 'Value of n').fill('98');
  await page.getByRole('tab', { name: 'Debug' }).click();
  await field(page, 'Work-group').fill('1');
  await field(page, 'Wave').fill('1');
  await press(page, 'Debug');
  await text(stopLine(page)).toContain('v_cmpx_gt_u32');
  await firstCells(page, 1).toEqual(['00000060', '00000061', '00000062']);

  await page.keyboard.press('F10');
  await text(outcome(page)).toBe('Stopped at line 14, before v_lshlrev_b32_e32 v1, 2, v1 Changed: exec');
  await text(view(page).locator('.scalars .changed')).toBe('00000003');
  await field(page, 'Show as').selectOption('Unsigned');
  await press(page, 'Step');
  await texts(view(page).locator('.wave td.changed')).toEqual(['384', '388']);
  expect(await cells(page, 1).nth(2).getAttribute('class')).toBe('inactive');
  await press(page, 'Step');
  await field(page, 'Show as').selectOption('f32');
  await firstCells(page, 2).toEqual(['96', '97', 'poison']);

  await press(page, 'Continue');
  await text(view(page).locator('.buffer .facts:visible')).toContain('97 changed');
  expect(await stopLine(page).count()).toBe(0);
});

test('breakpoints move with the text, and those that never stop the wave are explained', async ({ page, address }) => {
  await write(page, address, '.kernel k()\n; nothing\ns_branch .Lend\ns_nop 0\n.Lend: s_endpgm\n.end_kernel');
  for (const line of [2, 4]) {
    await goToLine(page, line);
    await page.keyboard.press('F9');
  }
  await goToLine(page, 1);
  await page.keyboard.press('Enter');
  await press(page, 'Debug');
  await text(note(page)).toBe(
    'Wave 0 of work-group (0, 0, 0) never reached line 5. There is no instruction on line 3, so no wave stops there.',
  );
  await field(page, 'Wave').fill('9');
  await press(page, 'Debug');
  await text(outcome(page)).toBe('There is no wave 9 in a work-group of 1.');
});

test('a macro is marked with its call, and an edit or another document ends the session', async ({ page, address }) => {
  await write(page, address, `.macro idle\ns_nop 3\n.endm\n${ENDLESS.replace('s_branch', 'idle\ns_branch')}`);
  await lineNumber(page, 6).click();
  await press(page, 'Debug');
  await text(outcome(page)).toBe('Stopped at line 2, from line 6, before s_nop 3');
  await text(view(page).locator('.call-line')).toBe('idle');

  // A breakpoint that is set while the wave runs stops it.
  await lineNumber(page, 6).click();
  await press(page, 'Continue');
  await text(outcome(page)).toBe('Running…');
  await lineNumber(page, 7).click();
  await text(stopLine(page)).toBe('s_branch .Lagain');

  await stopLine(page).click();
  await page.keyboard.type(' ');
  await text(outcome(page)).toBe('Stopped, since the source has changed.');
  await built(page);
  await page.keyboard.press('F10');
  await stopLine(page).waitFor();
  await chooseExample(page, 'saxpy-gfx1201.s');
  await text(view(page).locator('.run-button')).toBe('Run');
  await page.goBack();
  await view(page).locator('.breakpoint').waitFor();
  expect(await stopLine(page).count()).toBe(0);
});

test('IR is stepped in the assembly beside it', async ({ page, address }) => {
  await page.goto(address);
  await chooseExample(page, 'softmax.ll');
  await view(page).locator('.cm-line', { hasText: '%loaded = load' }).click();
  await page.keyboard.press('F9');
  await press(page, 'Debug');
  await text(outcome(page)).toMatch(/^Stopped at line \d+, before/);
  expect(await stopLine(page).getAttribute('class')).toContain('linked');
  const first = await stopLine(page).textContent();
  await page.keyboard.press('F10');
  await text(stopLine(page)).toSatisfy((line) => /^\s*[sv]_/.test(line) && line !== first);
  await page.getByRole('checkbox', { name: 'LDS' }).check();
  await text(cells(page, 0).first()).toBe('deadbeef');
  await page.keyboard.press('F5');
  await text(outcome(page)).toMatch(/^Ran .* in 64 waves/);
});
