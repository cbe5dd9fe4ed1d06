/** Reads the script of `--version-script`, which says what symbols a code object exports. */
import { printable } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { byteString, readable } from '../../core/text/text.js';
import { isGlob } from '../glob.js';

export interface SymbolPattern {
  readonly scope: 'global' | 'local';
  /** A byte string. */
  readonly text: string;
  readonly isGlob: boolean;
  /** Whether the pattern is inside `extern "C++"`, and so matches demangled names. */
  readonly isDemangled: boolean;
}

/** A comment, which is captured, a string, a word, or any other character. A word may hold `::`. */
const TOKEN = /(\/\*.*?(?:\*\/|$)|#[^\r\n]*)|"[^"]*"|(?:[^\t-\r {};:"#]|::)+|[^\t-\r ]/gs;
const BYTE_ORDER_MARK = /^\xef\xbb\xbf/;

class ScriptReader {
  private readonly tokens: RegExpMatchArray[];
  private position = 0;
  private scope: SymbolPattern['scope'] = 'global';
  private readonly patterns: SymbolPattern[] = [];

  constructor(
    private readonly name: string,
    private readonly text: string,
  ) {
    this.tokens = [...text.matchAll(TOKEN)].filter(([, comment]) => comment === undefined);
  }

  read(): SymbolPattern[] {
    if (this.peek(1) === '{' && this.peek() !== '{') {
      this.fail(`named versions such as '${readable(this.next())}' are not supported; remove the name`, 0);
    }
    this.expect('{');
    while (!this.accept('}')) this.readEntry();
    this.expect(';');
    if (this.peek() !== undefined) this.unexpected('EOF');
    return this.patterns;
  }

  private readEntry(): void {
    const word = this.peek();
    if ((word === 'global' || word === 'local') && this.peek(1) === ':') {
      this.scope = word;
      this.position += 2;
      return;
    }
    if (word === 'extern' && this.peek(1) !== ';') this.readLanguageBlock();
    else this.readPattern(undefined);
    this.expect(';');
  }

  private readLanguageBlock(): void {
    this.position++;
    if (this.peek() !== '"C"' && this.peek() !== '"C++"') this.unexpected('"C" or "C++"');
    const language = this.next();
    this.expect('{');
    while (!this.accept('}')) {
      this.readPattern(language);
      if (this.peek() !== '}') this.expect(';');
    }
  }

  /** Quotes turn wildcards off only inside `extern`. */
  private readPattern(language: string | undefined): void {
    if (/^[{};:"]$/.test(this.peek() ?? ';')) this.unexpected('a symbol');
    const token = this.next();
    const isQuoted = token.startsWith('"');
    const text = isQuoted ? token.slice(1, -1) : token;
    const isExact = (isQuoted && language !== undefined) || !isGlob(text);
    this.patterns.push({ scope: this.scope, text, isGlob: !isExact, isDemangled: language === '"C++"' });
  }

  private peek(ahead = 0): string | undefined {
    return this.tokens[this.position + ahead]?.[0];
  }

  private next(): string {
    return this.tokens[this.position++][0];
  }

  private accept(token: string): boolean {
    if (this.peek() !== token) return false;
    this.position++;
    return true;
  }

  private expect(token: string): void {
    if (!this.accept(token)) this.unexpected(token);
  }

  private unexpected(wanted: string): never {
    const token = this.peek();
    return this.fail(token === undefined ? 'unexpected EOF' : `${wanted} expected, but got ${readable(token)}`);
  }

  private fail(cause: string, position = this.position): never {
    const { index = 0 } = this.tokens[position] ?? this.tokens.at(-1) ?? {};
    const line = this.text.slice(0, index).split(/\r\n?|\n/).length;
    throw new InputError(printable(`${this.name}:${line}: ${cause}`));
  }
}

export const readVersionScript = (name: string, bytes: Uint8Array): SymbolPattern[] =>
  new ScriptReader(name, byteString(bytes).replace(BYTE_ORDER_MARK, '')).read();
