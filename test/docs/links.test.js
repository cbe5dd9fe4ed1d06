import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { ROOT } from '../cli/workspace.js';
import { PAGES } from './blocks.js';

/** npm always packs the last three. */
const PACKED = [...manifest.files, 'README.md', 'LICENSE', 'package.json'];
const isPacked = (path) => PACKED.includes(path.split('/')[0]);

const proseOf = (page) => readFileSync(join(ROOT, page), 'utf8').replace(/^( *)```[\s\S]*?^\1```$/gm, '');

/** As GitHub makes them, but without the numbers that it adds to repeated headings. */
const anchorsOf = (page) =>
  Array.from(proseOf(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

function linksOf(page) {
  const text = proseOf(page).replace(/`[^`]*`/g, '');
  return Array.from(text.matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g), ([link, path, anchor]) => ({
    link,
    target: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

test.each(PAGES)('the links of %s lead somewhere, in the package too', (page) => {
  for (const { link, target, anchor } of linksOf(page)) {
    const exists = existsSync(join(ROOT, target));
    expect.soft(exists, `${link} names no file`).toBe(true);
    if (exists && anchor) expect.soft(anchorsOf(target), link).toContain(anchor);
    if (isPacked(page)) expect.soft(isPacked(target), `${link} leaves the package`).toBe(true);
  }
});

test('the index of the manual links to every page', () => {
  const listed = ['docs/README.md', ...linksOf('docs/README.md').map(({ target }) => target)];
  expect(PAGES.filter((page) => page.startsWith('docs/') && !listed.includes(page))).toEqual([]);
});
