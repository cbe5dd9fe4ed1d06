/** A comment such as `; wavesmith run k.s --groups 4 --group-size 64 'f32[256]' 256` gives a kernel its first launch. */
import { parseArgument, type WrittenArgument } from '../../../api/launch/syntax.js';
import { InputError } from '../../../core/errors.js';

export interface CommentedLaunch {
  /** By their names without the dashes. */
  readonly flags: ReadonlyMap<string, string>;
  readonly args: readonly WrittenArgument[];
}

const COMMENT = /^[ \t]*(?:;|\/\/)[ \t]*wavesmith run (.*)$/gm;
const WORD = /(?:'[^']*'|"[^"]*"|\S)+/g;
const SWITCHES = ['check', 'profile', 'profile-lines', 'trace', 'json'];

function refuse(problem: string): never {
  throw new InputError(problem);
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
  return { flags, args: positionals.slice(1).map((text) => parseArgument(text, refuse)) };
}

/** A comment that the command would refuse is only a comment. */
export const commentedLaunches = (text: string): CommentedLaunch[] =>
  [...text.matchAll(COMMENT)].flatMap(([, command]) => {
    try {
      return parseCommand(command);
    } catch (error) {
      if (error instanceof InputError) return [];
      throw error;
    }
  });
