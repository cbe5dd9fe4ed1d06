/** The options that the commands which assemble share: limits, `--defsym` and the search for includes. */

import { dirname, isAbsolute, join } from 'node:path';
import { fitsSymbol } from '../../api/build/symbol-values.js';
import { type AssemblerOptions, DEFAULT_LIMITS, highestLimit, type Limits } from '../../asm/options.js';
import { type Diagnostic, formatDiagnostic } from '../../core/diagnostics.js';
import { readIfPresent } from '../io/files.js';

type Refuse = (message: string) => never;

const LIMIT_FLAGS = {
  'max-expansion-size': { limit: 'expansionSize', help: 'Bytes that macros, repeats and includes may expand to' },
  'max-macro-depth': { limit: 'macroDepth', help: 'Nesting of macros and repeats' },
  'max-include-depth': { limit: 'includeDepth', help: 'Nesting of includes' },
  'max-expression-depth': { limit: 'expressionDepth', help: 'Nesting of an expression' },
  'max-section-size': { limit: 'sectionSize', help: 'Bytes in all sections together' },
  'max-sections': { limit: 'sections', help: 'Sections in one object' },
  'max-print-size': { limit: 'printSize', help: 'Bytes that .print may write' },
  'max-errors': { limit: 'errors', help: 'Errors reported before giving up' },
} as const satisfies Record<string, { limit: keyof Limits; help: string }>;

export type LimitFlag = keyof typeof LIMIT_FLAGS;

/** An entry for each limit's flag, in a command's own form. */
export const limitOptions = <T>(make: (help: string) => T): Record<LimitFlag, T> =>
  Object.fromEntries(
    Object.entries(LIMIT_FLAGS).map(([flag, { limit, help }]) => [flag, make(`${help} (${DEFAULT_LIMITS[limit]})`)]),
  ) as Record<LimitFlag, T>;

export function readLimits(given: (flag: LimitFlag) => string | undefined, refuse: Refuse): Partial<Limits> {
  const limits: Partial<Record<keyof Limits, number>> = {};
  for (const flag of Object.keys(LIMIT_FLAGS) as LimitFlag[]) {
    const text = given(flag);
    if (text === undefined) continue;
    const { limit } = LIMIT_FLAGS[flag];
    const most = highestLimit(limit);
    const value = Number(text);
    if (!Number.isInteger(value) || value < 1 || value > most) refuse(`--${flag} takes a number from 1 to ${most}`);
    limits[limit] = value;
  }
  return limits;
}

/** Each definition is `name=integer`. */
export function readDefinitions(definitions: readonly string[], refuse: Refuse): Map<string, bigint> {
  return new Map(
    definitions.map((definition) => {
      const [, name, sign, digits] =
        /^([^=]+)=(-?)(0x[\da-f]+|0b[01]+|0o?[0-7]*|[1-9]\d*)$/i.exec(definition) ??
        refuse(`--defsym takes name=integer, not '${definition}'`);
      const value = BigInt(digits.replace(/^0(?=\d)/, '0o').replace(/^0o$/i, '0'));
      return [name, sign ? -value : value];
    }),
  );
}

/** LLVM's commands refuse a value that is too wide, where `build` warns. */
export function readLlvmDefinitions(definitions: readonly string[], refuse: Refuse): Map<string, bigint> {
  const symbols = readDefinitions(definitions, refuse);
  for (const [name, value] of symbols) {
    if (!fitsSymbol(value)) refuse(`the value of the symbol '${name}' does not fit in 64 bits`);
  }
  return symbols;
}

/**
 * Looks in the working directory, then in `folders`, and last, if asked, beside the file that has the directive.
 * Adds each file that it reads to `found`.
 */
export const includeSearch =
  (folders: readonly string[], besideSource: boolean, found?: Set<string>): AssemblerOptions['include'] =>
  (wanted, from) => {
    const places = isAbsolute(wanted) ? [] : [...folders, ...(besideSource ? [dirname(from)] : [])];
    for (const name of [wanted, ...places.map((folder) => join(folder, wanted))]) {
      const bytes = readIfPresent(name);
      if (!bytes) continue;
      found?.add(name);
      return { name, bytes };
    }
    return undefined;
  };

export function report(diagnostics: readonly Diagnostic[], origin: string): void {
  if (diagnostics.length > 0) process.stderr.write(diagnostics.map((each) => formatDiagnostic(each, origin)).join(''));
}
