/**
 * Finds the examples of a Markdown page. A block runs because of its language, so a new page is covered as it is.
 * Words after the language, which readers don't see, say more:
 *
 *     ```sh                    commands, each of which must succeed; so is an indented block that starts with `wavesmith`
 *     ```js                    a module, which must not throw
 *     ```asm                   a source, which must assemble; for gfx942 unless it names a GPU or the block has `mcpu=GPU`
 *     ```text output           what the block before it prints, where `…` stands for any text, or alone for any lines
 *     ```text printed          the same after a `python` block; python/tests/test_manual.py runs those
 *     ```asm file=NAME         in any language: is also saved, for the blocks that follow
 *     ```sh status=1           ends with this exit status
 *     ```sh skip="REASON"      is not run
 *
 * Notation that is no example takes the language `text`. The blocks of a page share a folder. For a guide it starts
 * empty, and for any other page it starts with examples/ and the files of samples.js.
 */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../cli/workspace.js';

export const PAGES = [
  ...readdirSync(ROOT),
  ...readdirSync(join(ROOT, 'docs'), { recursive: true }).map((name) => `docs/${name}`),
].filter((name) => name.endsWith('.md'));

const BLOCK = /^( *)```(\w*)(.*)\n([\s\S]*?)^\1```$|(?<=\n\n)((?: {4}.*\n)+)/gm;

const settingsOf = (words) =>
  Object.fromEntries(
    [...words.matchAll(/(\w+)(?:="([^"]*)"|=(\S+))?/g)].map(([, name, quoted, plain]) => [
      name,
      quoted ?? plain ?? true,
    ]),
  );

const unindent = (text, width) => text.replace(new RegExp(`^ {0,${width}}`, 'gm'), '');

export function blocksOf(page) {
  return [...page.matchAll(BLOCK)].map(({ 1: indent, 2: language, 3: words, 4: fenced, 5: indented, index }) => {
    const line = page.slice(0, index).split('\n').length;
    if (indented === undefined) return { ...settingsOf(words), language, line, text: unindent(fenced, indent.length) };
    const text = unindent(indented, 4);
    return { language: text.startsWith('wavesmith ') ? 'sh' : 'text', line, text };
  });
}

/** The commands under `Example:` in a command's help. */
export const helpExamples = (help) => /^Examples?:\n((?: .*\n)+)/m.exec(help)?.[1];
