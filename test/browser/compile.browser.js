// Documents of LLVM IR, and documents that include others.
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { build } from '../../src/index.js';
import { built, currentLine, downloaded, status, test, text, texts, view, words, write } from './harness.js';

const SOFTMAX = readFileSync('examples/softmax.ll', 'utf8');
const SMALL = `define amdgpu_kernel void @k(ptr addrspace(1) %out) "target-cpu"="gfx1100" {
  store i32 7, ptr addrspace(1) %out
  ret void
}`;

const documents = (page) => page.getByRole('region', { name: 'Documents' });
// Firefox crashes when its driver both reads texts and acts through `getByLabel` on one page.
const pane = (page, label) => view(page).locator(`.cm-content[aria-label="${label}"]`);
const ir = (page) => pane(page, 'LLVM IR');
const assembly = (page) => pane(page, 'Compiled assembly');

async function rename(page, name) {
  await documents(page).getByRole('button', { name: 'Rename' }).click();
  await documents(page).getByLabel('Name', { exact: true }).fill(name);
  await page.keyboard.press('Enter');
  await built(page);
}

async function isInSight(line) {
  const [inner, outer] = await line.evaluate((element) =>
    [element, element.closest('.cm-scroller')].map((each) => each.getBoundingClientRect().toJSON()),
  );
  return inner.top >= outer.top && inner.bottom <= outer.bottom;
}

test('the lines of IR and of its assembly lead to each other', async ({ page, address }) => {
  await write(page, address, '');
  await page.getByLabel('Example').selectOption('softmax.ll');
  await text(assembly(page)).toContain('softmax:');
  await built(page);
  await page.keyboard.press('ControlOrMeta+f');
  await page.keyboard.type('float %share');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Escape');
  const store = assembly(page).locator('.linked');
  await text(store).toContain('global_store_dword');
  await expect.poll(() => isInSight(store.first())).toBe(true);

  await assembly(page).locator('.cm-line', { hasText: 'ds_read' }).last().click();
  await texts(ir(page).locator('.linked')).toEqual(['  %result = load float, ptr addrspace(3) @partial']);
  await expect.poll(() => isInSight(ir(page).locator('.linked'))).toBe(true);
  await text(view(page).locator('header code')).toContain('ds_read');
  await page.keyboard.type('typed');
  expect(await assembly(page).textContent()).not.toContain('typed');

  const { bytes } = await downloaded(page, 'Download code object');
  expect(bytes).toEqual(build({ name: 'softmax.ll', contents: SOFTMAX }, { mcpu: 'gfx942' }).bytes);
});

test('pasted IR compiles once it is renamed, for the GPU that it names, and its errors mark it', async ({
  page,
  address,
}) => {
  const picker = view(page).getByLabel('GPU');
  await write(page, address, SMALL);
  await text(view(page).locator('.problem')).toMatch(/^[^\n]*ends in \.ll$/);
  await rename(page, 'k.ll');
  await text(assembly(page)).toContain('global_store_b32');
  expect(await picker.inputValue()).toBe('gfx1100');

  await picker.selectOption('gfx900');
  await text(assembly(page)).toContain('global_store_dword');
  await text(ir(page)).toContain('"target-cpu"="gfx900"');

  await ir(page).focus();
  for (const key of ['ControlOrMeta+End', 'ArrowUp', 'ArrowUp', 'End']) await page.keyboard.press(key);
  await page.keyboard.type('put');
  await texts(ir(page).locator('.cm-lintRange-error')).toEqual(['%output']);
  await texts(view(page).locator('.problem .origin')).toEqual(['error · line 2']);
  await text(view(page).locator('.outdated .cm-content')).toContain('global_store_dword');

  await rename(page, 'k.s');
  await text(pane(page, 'Assembly source')).toContain('%output');
  expect(await view(page).locator('.cm-editor').count()).toBe(1);
});

test("a run's finding marks the instruction and its line of IR, until the next edit", async ({ page, address }) => {
  await write(
    page,
    address,
    SMALL.replace('  store', '  %far = getelementptr i32, ptr addrspace(1) %out, i32 9999999\n$&').replace(
      '%out\n',
      '%far\n',
    ),
  );
  await rename(page, 'k.ll');
  await view(page).getByRole('button', { name: 'Run', exact: true }).click();
  await text(view(page).locator('.problem .origin')).toMatch(/^error · out-of-bounds · assembly, line \d+$/);
  await text(ir(page).locator('.cm-line:has(.message)')).toMatch(/^ {2}store i32 7/);
  await text(assembly(page).locator('.cm-line:has(.message)')).toContain('global_store_b32');
  await ir(page).press('Space');
  await texts(view(page).locator('.message')).toEqual([]);
});

test('a problem in an included document marks the call, and leads there', async ({ page, address }) => {
  await write(page, address, '\n.macro pause\n  s_nop v0\n.endm');
  await rename(page, 'macros.s');
  await page.getByRole('button', { name: 'New document' }).click();
  await built(page);
  await page.keyboard.insertText('.include "./macros.s"\npause\ns_endpgm');
  await texts(view(page).locator('.problem .origin')).toEqual(['error · macros.s, line 3']);
  await texts(view(page).locator('.cm-lintRange-error')).toEqual(['pause']);
  const including = page.url();

  await view(page).locator('.problem').click();
  await text(currentLine(page)).toBe('  s_nop v0');
  await page.keyboard.press('Delete');

  await page.goBack();
  await texts(words(page)).toEqual(['BF800000', 'BF810000']);
  expect(page.url()).toBe(including);
});

test('an edit of an included document in another tab builds again', async ({ page, address }) => {
  await write(page, address, 'PAUSE = 1');
  await rename(page, 'constants.s');
  const included = page.url();
  await page.getByRole('button', { name: 'New document' }).click();
  await built(page);
  await page.keyboard.insertText('.include "constants.s"\ns_nop PAUSE');
  await texts(words(page)).toEqual(['BF800001']);

  const other = await page.context().newPage();
  await write(other, included, '.amdgcn_target "amdgcn-amd-amdhsa--gfx1030"\nPAUSE = 2');
  await texts(words(page)).toEqual(['BF800002']);
  await text(status(page)).toBe('No problems');
  const picker = view(page).getByLabel('GPU');
  expect([await picker.inputValue(), await picker.isDisabled()]).toEqual(['gfx1030', true]);
});
