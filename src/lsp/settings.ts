/** The client's settings, which stand for the flags of `check`. */
import { suggestion } from '../api/option-names.js';

export interface Settings {
  /** For a source that names none. */
  readonly gpu?: string;
  readonly includeDirs?: readonly string[];
  readonly symbols?: Readonly<Record<string, number>>;
  readonly mattr?: string;
  readonly triple?: string;
  readonly codeObjectVersion?: number;
  readonly strict?: boolean;
}

export const SECTION = 'wavesmith';

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const isString = (value: unknown) => typeof value === 'string';

const SHAPES: Record<keyof Settings, readonly [wanted: string, fits: (value: unknown) => boolean]> = {
  gpu: ['a string', isString],
  includeDirs: ['a list of strings', (value) => Array.isArray(value) && value.every(isString)],
  symbols: ['a table of integers', (value) => isRecord(value) && Object.values(value).every(Number.isSafeInteger)],
  mattr: ['a string', isString],
  triple: ['a string', isString],
  codeObjectVersion: ['an integer', Number.isInteger],
  strict: ['true or false', (value) => typeof value === 'boolean'],
};

/** Lua has one empty table, which may arrive as a list or as an object. */
const isEmpty = (value: unknown) => typeof value === 'object' && Object.keys(value ?? {}).length === 0;

/** What a client sends for this server's section, if it sends one. */
export const sectionOf = (given: unknown): unknown => (isRecord(given) ? given[SECTION] : undefined);

/** A setting that is wrong is left out. */
export function readSettings(given: unknown, warn: (message: string) => void): Settings {
  const entries = Object.entries(isRecord(given) ? given : {}).filter(([name, value]) => {
    if (!Object.hasOwn(SHAPES, name)) {
      warn(`there is no setting '${name}'${suggestion(name, Object.keys(SHAPES))}`);
      return false;
    }
    if (isEmpty(value)) return false;
    const [wanted, fits] = SHAPES[name as keyof Settings];
    if (!fits(value)) warn(`the setting '${name}' must be ${wanted}`);
    return fits(value);
  });
  return Object.fromEntries(entries);
}
