import { InputError } from '../../core/errors.js';

export interface Option {
  readonly help: string;
  /** The placeholder that `--help` shows for the value. An option without one is a flag. */
  readonly value?: string;
  /** Other spellings, without dashes. */
  readonly aliases?: readonly string[];
  /** The value may follow a one-letter spelling directly, as in `-Idir`. */
  readonly joined?: boolean;
}

/** Options by name, without dashes. Every command also takes `--help`. */
export type OptionTable<Name extends string> = Readonly<Record<Name, Option>>;

/** An option as it was given, or an input, which has no name. A flag's value is 'true' or 'false'. */
export interface Argument<Name extends string> {
  readonly name: Name | 'help' | undefined;
  readonly value: string;
}

const HELP: Option = { help: 'Show this text' };
const FLAG_VALUES = new Map(Object.entries({ true: 'true', 1: 'true', false: 'false', 0: 'false' }));

/** A command line in the style of LLVM's tools, where `-name=v`, `--name=v`, `-name v` and `--name v` are the same. */
export class LlvmOptions<Name extends string> {
  /** In command-line order, for options whose place among the inputs matters. */
  readonly sequence: Argument<Name>[] = [];
  private readonly spellings = new Map<string, readonly [Name | 'help', Option]>([['help', ['help', HELP]]]);

  constructor(
    private readonly table: OptionTable<Name>,
    args: readonly string[],
    /** Rewrites an argument that the grammar lacks. It is not given the value of an option. */
    respell = (arg: string): string[] => [arg],
  ) {
    for (const [name, option] of Object.entries(table) as [Name, Option][]) {
      for (const spelling of [name, ...(option.aliases ?? [])]) this.spellings.set(spelling, [name, option]);
    }
    const rest = [...args].reverse();
    for (let given = rest.pop(); given !== undefined; given = rest.pop()) {
      for (const arg of respell(given)) {
        if (arg === '--') for (const value of rest.splice(0).reverse()) this.sequence.push({ name: undefined, value });
        else if (arg === '-' || !arg.startsWith('-')) this.sequence.push({ name: undefined, value: arg });
        else this.sequence.push(...this.readOption(arg, rest));
      }
    }
  }

  get inputs(): string[] {
    return this.values(undefined);
  }

  /** Whether a flag is on. */
  has(name: Name | 'help'): boolean {
    return this.values(name).at(-1) === 'true';
  }

  /** The last value given. */
  value(name: Name): string | undefined {
    return this.values(name).at(-1);
  }

  values(name: Name | 'help' | undefined): string[] {
    return this.sequence.filter((argument) => argument.name === name).map((argument) => argument.value);
  }

  /** The text for `--help`: `introduction`, then a line for each option. */
  help(introduction: string): string {
    const rows = Object.entries<Option>({ ...this.table, help: HELP }).map(([name, { help, value, aliases = [] }]) => {
      const spellings = [name, ...aliases].map((spelling) => (spelling.length > 1 ? `--${spelling}` : `-${spelling}`));
      return [`${spellings.join(', ')}${value ? ` ${value}` : ''}`, help];
    });
    const width = Math.max(...rows.map(([spellings]) => spellings.length)) + 2;
    return `${introduction}\n\n${rows.map(([spellings, help]) => `  ${spellings.padEnd(width)}${help}\n`).join('')}`;
  }

  /** `rest` holds the remaining arguments, last first. */
  private readOption(arg: string, rest: string[]): Argument<Name>[] {
    const [, dashes, spelling, given] = /^(--?)([^=]*)(?:=(.*))?$/s.exec(arg) as (string | undefined)[];
    const known = this.spellings.get(spelling ?? '');
    if (!known) {
      const letters = dashes === '-' ? this.readLetters(arg.slice(1)) : undefined;
      if (!letters) throw new InputError(`unknown argument '${arg}'`);
      return letters;
    }
    const [name, option] = known;
    const value = option.value ? (given ?? rest.pop()) : FLAG_VALUES.get(given?.toLowerCase() ?? 'true');
    if (value !== undefined) return [{ name, value }];
    throw new InputError(option.value ? `'${arg}' needs a value` : `'${dashes}${spelling}' takes no value`);
  }

  /** `-Idir`, or one-letter flags written together, as in `-dr`. */
  private readLetters(letters: string): Argument<Name>[] | undefined {
    const first = this.spellings.get(letters[0]);
    if (first?.[1].joined) return [{ name: first[0], value: letters.slice(1) }];
    const flags: Argument<Name>[] = [];
    for (const letter of letters) {
      const known = this.spellings.get(letter);
      if (!known || known[1].value) return undefined;
      flags.push({ name: known[0], value: 'true' });
    }
    return flags;
  }
}
