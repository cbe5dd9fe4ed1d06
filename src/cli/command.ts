import { printable } from '../core/diagnostics.js';
import { InputError } from '../core/errors.js';
import { writeStdout } from './io/stdout.js';

export enum Exit {
  Success = 0,
  BadInput = 1,
  WrongCall = 2,
  OurFault = 70,
}

export type Command = (args: string[]) => Promise<Exit>;

/** A native command was called wrongly. The LLVM-named commands throw `InputError`, since LLVM exits with 1. */
export class UsageError extends Error {}

export function refuse(message: string): never {
  throw new UsageError(printable(message));
}

/** The whole answer to a flag such as `--help`. */
export function show(text: string): Exit {
  writeStdout(text);
  return Exit.Success;
}

const isParseArgsError = (error: unknown): error is Error =>
  error instanceof Error && 'code' in error && String(error.code).startsWith('ERR_PARSE_ARGS');

/** Turns what `body` throws into a message and an exit status. */
export function command(name: string, body: (args: string[]) => Exit | Promise<Exit>): Command {
  return async (args) => {
    try {
      return await body(args);
    } catch (error) {
      if (error instanceof InputError) {
        for (const message of error.messages) process.stderr.write(`${name}: error: ${message}\n`);
        return Exit.BadInput;
      }
      if (error instanceof UsageError || isParseArgsError(error)) {
        process.stderr.write(`${name}: error: ${error.message}\nRun wavesmith ${name} --help for its usage.\n`);
        return Exit.WrongCall;
      }
      process.stderr.write(
        `${name}: internal error, please report it: ${error instanceof Error ? error.stack : error}\n`,
      );
      return Exit.OurFault;
    }
  };
}
