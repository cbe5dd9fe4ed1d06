/**
 * The findings that a project has accepted. They are identified by their contents, so that they survive when code
 * moves.
 */
import { InputError } from '../core/errors.js';
import { type Finding, fullName } from './findings.js';

const VERSION = 1;

interface Entry {
  readonly file: string;
  readonly rule: string;
  readonly severity: string;
  readonly symbol?: string;
  /** The instruction, or the message of a finding that has none. */
  readonly subject: string;
  /** How many such places there are. */
  readonly count: number;
}

type Identity = Omit<Entry, 'count'>;

/** A branch's distance, and a literal that the linker has filled in, change when other code does. */
const steady = (instruction: string): string =>
  instruction.replace(/^(s_c?branch\w*|s_call\w* \S+) .*/, '$1').replace(/^(s_add\w* .*) 0x[\da-f]+$/, '$1');

/** `file` is the name under which the baseline knows the finding's file. */
export function identityOf(finding: Finding, file: string): Identity {
  const { severity, symbol, instruction, message } = finding;
  return { file, rule: fullName(finding), severity, symbol, subject: instruction ? steady(instruction) : message };
}

const keyOf = ({ file, rule, severity, symbol = '', subject }: Identity): string =>
  JSON.stringify([file, symbol, rule, subject, severity]);

function isEntry(value: unknown): value is Entry {
  const { file, rule, severity, symbol = '', subject, count } = Object(value) as Record<string, unknown>;
  return [file, rule, severity, symbol, subject].every((text) => typeof text === 'string') && Number.isInteger(count);
}

export class Baseline {
  private readonly entries = new Map<string, Entry>();

  /** Throws an `InputError` that starts with `name` if the text is no baseline. */
  static parse(name: string, text: string): Baseline {
    let document: { readonly baseline?: unknown; readonly findings?: unknown };
    try {
      document = Object(JSON.parse(text.replace(/^\ufeff/, '')));
    } catch (error) {
      throw new InputError(`${name}: not a baseline: ${(error as Error).message}`);
    }
    const { baseline: version, findings } = document;
    if (version === undefined || !Array.isArray(findings)) throw new InputError(`${name}: not a baseline`);
    if (version !== VERSION)
      throw new InputError(`${name}: a baseline of version ${version}, but only ${VERSION} is known`);
    const baseline = new Baseline();
    for (const [index, entry] of findings.entries()) {
      if (!isEntry(entry))
        throw new InputError(`${name}: entry ${index + 1} lacks its file, rule, severity, subject or count`);
      baseline.add(entry, entry.count);
    }
    return baseline;
  }

  /** The places that it holds. */
  get size(): number {
    return [...this.entries.values()].reduce((sum, { count }) => sum + count, 0);
  }

  add({ file, rule, severity, symbol, subject }: Identity, count = 1): void {
    const identity = { file, symbol, rule, severity, subject };
    const key = keyOf(identity);
    this.entries.set(key, { ...identity, count: count + (this.entries.get(key)?.count ?? 0) });
  }

  /** Uses up one such place, if any is left. */
  take(identity: Identity): boolean {
    const isKnown = (this.entries.get(keyOf(identity))?.count ?? 0) > 0;
    if (isKnown) this.add(identity, -1);
    return isKnown;
  }

  /** Forgets the files that `isMeant` picks. */
  clear(isMeant: (file: string) => boolean): void {
    for (const [key, { file }] of this.entries) if (isMeant(file)) this.entries.delete(key);
  }

  /** An entry to a line and in order, so that a change to it reads well in a diff. */
  format(): string {
    const lines = [...this.entries.keys()].sort().map((key) => `\n${JSON.stringify(this.entries.get(key))}`);
    return `{"baseline":${VERSION},"findings":[${lines.join(',')}\n]}\n`;
  }
}
