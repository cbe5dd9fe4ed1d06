// What the tests of the Run and Debug views share.
import { readFileSync } from 'node:fs';
import { built, view } from './harness.js';

export const example = (name) => readFileSync(`examples/${name}`, 'utf8');

export async function chooseExample(page, name) {
  await page.getByLabel('Example').selectOption(name);
  await view(page).locator('.documents [aria-current]', { hasText: name }).waitFor();
  await built(page);
}

export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
export const field = (page, name) => page.getByLabel(name, { exact: true });
export const outcome = (page) => view(page).locator('.outcome:not(.note):visible');
export const cells = (page, row) => view(page).locator('.number-grid:visible tbody tr').nth(row).locator('td');

export const ENDLESS = '.kernel spin()\n.Lagain:\ns_branch .Lagain\ns_endpgm\n.end_kernel';
