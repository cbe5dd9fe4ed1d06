/** A comment such as `; wavesmith run k.s --groups 4 --group-size 64 'f32[256]' 256` gives a kernel its first launch. */
import { parseArgument, type WrittenArgument } from '../../../api/launch/syntax.js';
import { InputError } from '../../../core/errors.js';

export interface CommentedLaunch {
  /** By their names without the dashes. */
  readonly flags: ReadonlyMap<string, string>;
  /** Empty if one of them does not parse. */
  readonly args: readonly WrittenArgument[];
  /** Why the page cannot do all that the comment says. */
  readonly problem: string | undefined;
}

const COMMENT = /^[ \t]*(?:;|\/\/)[ \t]*wavesmith run (.*)$/gm;
const WORD = /(?:'[^']*'|"[^"]*"|\S)+/g;
const SWITCHES = ['check', 'profile', 'profile-lines', 'trace', 'json'];
/** The GPU picker stands in for `--mcpu`. */
const KNOWN_FLAGS = [...SWITCHES, 'kernel', 'groups', 'group-size', 'dynamic-lds', 'mcpu'];

function parseWord(text: string): WrittenArgument {
  return parseArgument(text, (problem) => {
    throw new InputError(`in '${text}', ${problem}`);
  });
}

function parseCommand(command: string): CommentedLaunch {
  const words = (command.match(WORD) ?? []).map((word) => word.replace(/['"]/g, ''));
  const flags = new Map<string, string>();
  const positionals: string[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, flag, value] = /^--([\w-]+)(?:=(.*))?$/.exec(word) ?? [];
    if (flag) flags.set(flag, value ?? (SWITCHES.includes(flag) ? '' : (words.shift() ?? '')));
    else positionals.push(word);
  }
  const unknown = [...flags.keys()].find((flag) => !KNOWN_FLAGS.includes(flag));
  try {
    return { flags, args: positionals.slice(1).map(parseWord), problem: unknown && `the page has no --${unknown}` };
  } catch (error) {
    if (error instanceof InputError) return { flags, args: [], problem: error.message };
    throw error;
  }
}

export const commentedLaunches = (text: string): CommentedLaunch[] =>
  Array.from(text.matchAll(COMMENT), ([, command]) => parseCommand(command));
