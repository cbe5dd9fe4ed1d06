import { printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { utf8Text } from '../../core/text/text.js';
import { readInput } from './files.js';

/** Arguments are split at white space, with quotes and backslashes as in a shell. */
function splitArguments(text: string): string[] {
  const words = text.match(/(?:\\.|"(?:\\.|[^"\\])*"|'[^']*'|\S)+/gs) ?? [];
  return words.map((word) =>
    word.replace(
      /\\(.)|"((?:\\.|[^"\\])*)"|'([^']*)'/gs,
      (_, escaped?: string, doubleQuoted?: string, singleQuoted = '') =>
        escaped ?? doubleQuoted?.replace(/\\(.)/gs, '$1') ?? singleQuoted,
    ),
  );
}

/** Replaces each `@FILE` with the arguments in FILE, which may name further files. Adds those files to `found`. */
export function expandResponseFiles(
  args: readonly string[],
  found?: Set<string>,
  open: readonly string[] = [],
): string[] {
  return args.flatMap((arg) => {
    if (!arg.startsWith('@') || arg === '@') return arg;
    const path = arg.slice(1);
    if (open.includes(path)) throw new InputError(printable(`the response file ${path} includes itself`));
    found?.add(path);
    return expandResponseFiles(splitArguments(utf8Text(readInput(path))), found, [...open, path]);
  });
}
