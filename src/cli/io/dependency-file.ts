import { printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { utf8Bytes } from '../../core/text/text.js';
import { STANDARD_STREAM } from './files.js';
import { refuseToOverwrite, writeOutput } from './write-output.js';

export interface Dependencies {
  readonly output: string;
  /** The files on the command line. */
  readonly inputs: readonly string[];
  /** The files that those led to. */
  readonly found: readonly string[];
}

/** A path as both Make and Ninja read it. */
function escapePath(path: string): string {
  if (/[\n\r]/.test(path)) throw new InputError(printable(`a dependency file cannot name ${path}: it has a newline`));
  return path
    .replace(/(\\*)([ \t])/g, '$1$1\\$2')
    .replace(/#|:(?!\\)/g, '\\$&')
    .replaceAll('$', '$$$$');
}

/** Make's rules. Each file that was found gets an empty one, so that deleting it rebuilds instead of stopping Make. */
function formatDependencies(rules: readonly Dependencies[]): string {
  const lines = rules.map(({ output, inputs, found }) => {
    const prerequisites = [...new Set([...inputs, ...found])]
      .filter((path) => path !== STANDARD_STREAM)
      .map((path) => ` \\\n  ${escapePath(path)}`);
    return `${escapePath(output)}:${prerequisites.join('')}\n`;
  });
  const found = new Set(rules.flatMap((rule) => rule.found));
  return [...lines, ...[...found].map((path) => `${escapePath(path)}:\n`)].join('');
}

export function writeDependencies(path: string, rules: readonly Dependencies[]): void {
  refuseToOverwrite(path, new Set(rules.flatMap(({ inputs, found }) => [...inputs, ...found])));
  writeOutput(path, utf8Bytes(formatDependencies(rules)));
}
