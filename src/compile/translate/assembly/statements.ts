/** Reads the text of inline assembly into instructions, so that they get their waits and guards as others do. */
import { Decoder } from '../../../codec/decoder.js';
import { Scanner } from '../../../core/text/scanner.js';
import { readable } from '../../../core/text/text.js';
import type { Expression } from '../../../expr/expression.js';
import { ExpressionParser } from '../../../expr/parser.js';
import { Parsed } from '../../../expr/reader.js';
import { AsmSymbol, SymbolKind } from '../../../expr/symbol.js';
import { StatementEncoder } from '../../../syntax/statement-encoder.js';
import type { Target } from '../../../target/target.js';
import type { Verbatim } from '../../machine/code.js';

const MOST_STATEMENTS = 100_000;
const DEEPEST = 100;

const LABEL = /^([\w.$]+)\s*:(?!:)\s*/;
const ASSIGNMENT = /^(?:\.(?:set|equ)\s+([\w.$]+)\s*,|([\w.$]+)\s*=)(.*)/;
const DIRECTIVE = /^(\.\w+)(.*)/;
/** Alignment changes only the speed of code. */
const IGNORED = ['.align', '.p2align', '.balign'];
const ENDS: Readonly<Record<string, string>> = { '.if': '.endif', '.rept': '.endr' };

const directiveOf = (line: string): string | undefined => DIRECTIVE.exec(line)?.[1];

class Reader {
  readonly read: Verbatim[] = [];
  private readonly scanner = new Scanner();
  private readonly symbols = new Map<string, AsmSymbol>();
  /** By the number of a label such as `1:`, how often it has been defined. */
  private readonly counts = new Map<number, number>();
  /** The labels that branches go to, each with the first such line. */
  private readonly wanted = new Map<AsmSymbol, string>();
  private readonly expressions: ExpressionParser;
  private readonly encoder: StatementEncoder<Expression>;
  /** The words of `.long` that have yet to be decoded. */
  private words: number[] = [];
  private statements = 0;
  private line = '';

  constructor(
    private readonly target: Target,
    private readonly fail: (why: string) => Error,
  ) {
    this.expressions = new ExpressionParser({
      symbols: { named: (name) => this.symbol(name), find: (scanner) => this.symbols.get(scanner.wordText()) },
      here: () => new AsmSymbol('.'),
      numbered: (label, isForward) => this.symbol(`${label}:${(this.counts.get(label) ?? 0) + Number(isForward)}`),
    });
    this.encoder = new StatementEncoder({ ...target, true16: 'either' }, this.expressions);
  }

  run(lines: readonly string[], depth = 0): void {
    if (depth > DEEPEST) throw this.error(`directives can be nested ${DEEPEST} deep at most`);
    this.count();
    for (let at = 0; at < lines.length; at++) {
      this.line = lines[at];
      this.count();
      const [, directive = '', rest] = DIRECTIVE.exec(this.line) ?? [];
      if (LABEL.test(this.line) || !Object.hasOwn(ENDS, directive)) this.statement();
      else {
        const value = this.values(rest)[0];
        const [middle, end] = this.extent(lines, at, directive);
        const taken = directive === '.if' && value === 0 ? lines.slice(middle + 1, end) : lines.slice(at + 1, middle);
        for (let turn = 0; turn < (directive === '.if' ? 1 : value); turn++) this.run(taken, depth + 1);
        at = end;
      }
    }
  }

  finish(): void {
    this.decodeWords();
    for (const [label, line] of this.wanted) {
      this.line = line;
      if (label.kind !== SymbolKind.Label) throw this.error('a branch must go to a label of the same inline assembly');
    }
  }

  private error(why: string): Error {
    return this.fail(`${why}, in '${readable(this.line)}'`);
  }

  private count(): void {
    if (++this.statements > MOST_STATEMENTS) throw this.error(`it can have at most ${MOST_STATEMENTS} statements`);
  }

  private symbol(name: string): AsmSymbol {
    const symbol = this.symbols.get(name) ?? new AsmSymbol(name);
    this.symbols.set(name, symbol);
    return symbol;
  }

  /** The lines of the `.else` and of the end of the block that starts at `start`. Without an `.else`, both are its end. */
  private extent(lines: readonly string[], start: number, opening: string): [middle: number, end: number] {
    let middle: number | undefined;
    for (let at = start, depth = 0; at < lines.length; at++) {
      const directive = directiveOf(lines[at]);
      if (directive === opening) depth++;
      else if (directive === '.else' && opening === '.if' && depth === 1) middle ??= at;
      else if (directive === ENDS[opening] && --depth === 0) return [middle ?? at, at];
    }
    throw this.error(`there is no ${ENDS[opening]}`);
  }

  private scan(text: string): Scanner {
    const { scanner } = this;
    scanner.bytes = Uint8Array.from(`${text}\n`, (char) => char.charCodeAt(0));
    scanner.pos = 0;
    return scanner;
  }

  private values(list: string): number[] {
    const { expressions } = this;
    return list.split(',').map((text) => {
      const parsed = expressions.read(this.scan(text));
      if (parsed === Parsed.Failed) throw this.error(expressions.failure);
      if (parsed !== Parsed.Constant || !this.scanner.atEnd()) throw this.error('expected a constant');
      return expressions.hi * 2 ** 32 + (expressions.lo >>> 0);
    });
  }

  private statement(): void {
    const { line } = this;
    const [, directive, rest] = DIRECTIVE.exec(line) ?? [];
    if (directive === '.long' || directive === '.int') {
      this.words.push(...this.values(rest));
      return;
    }
    this.decodeWords();
    const [, label] = LABEL.exec(line) ?? [];
    const [, name, other = name, value] = ASSIGNMENT.exec(line) ?? [];
    if (label) this.define(label);
    else if (other) {
      this.values(value);
      this.symbol(other).assignConstant(this.expressions.lo, this.expressions.hi);
    } else if (!directive) this.instruction();
    else if (!IGNORED.includes(directive)) throw this.error(`the directive ${directive} is not supported here`);
  }

  private define(name: string): void {
    const number = /^\d+$/.test(name) ? Number(name) : undefined;
    if (number !== undefined) this.counts.set(number, (this.counts.get(number) ?? 0) + 1);
    const label = this.symbol(number === undefined ? name : `${number}:${this.counts.get(number)}`);
    if (label.kind !== SymbolKind.Undefined) throw this.error(`${name} is defined twice`);
    label.kind = SymbolKind.Label;
    this.read.push({ label });
  }

  private instruction(): void {
    const { encoder } = this;
    const scanner = this.scan(this.line);
    if (!scanner.word()) throw this.error('expected an instruction');
    if (!encoder.encode(scanner)) throw this.error(encoder.portableFailure().message);
    const { fixup, form } = encoder;
    const instruction = encoder.instruction();
    if (fixup && fixup.kind !== 'branch') throw this.error('an operand cannot be the address of a symbol');
    if (!form?.target) this.read.push(instruction);
    else if (instruction.defs.length > 0) throw this.error('a branch cannot write a register here');
    // Waits and guards may be added between a branch and its target, so a number would not stay right.
    else if (fixup?.expression.kind !== 'symbol') throw this.error('a branch must go to a label');
    else {
      const label = fixup.expression.symbol;
      this.wanted.set(label, this.wanted.get(label) ?? this.line);
      this.read.push({ label, branch: instruction });
    }
  }

  private decodeWords(): void {
    if (this.words.length === 0) return;
    const bytes = new Uint8Array(Uint32Array.from(this.words).buffer);
    const decoder = new Decoder(this.target);
    this.words = [];
    for (let at = 0; at < bytes.length; ) {
      at += decoder.decode(bytes, at, bytes.length);
      if (!decoder.form || decoder.form.target)
        throw this.fail(`the words of .long must be instructions of ${this.target.processor.name}, and no branches`);
      this.read.push(decoder.instruction());
    }
  }
}

/** Each label gets a line to itself. */
function linesOf(text: string): string[] {
  const lines: string[] = [];
  for (const written of text.replace(/(?:;|\/\/).*|\/\*[\s\S]*?\*\//g, ' ').split(/[\n\r]/)) {
    let line = written.trim();
    for (let label = LABEL.exec(line); label; label = LABEL.exec(line)) {
      lines.push(label[0]);
      line = line.slice(label[0].length);
    }
    if (line && line[0] !== '#') lines.push(line);
  }
  return lines;
}

export function readStatements(text: string, target: Target, fail: (why: string) => Error): Verbatim[] {
  const lines = linesOf(text);
  if (lines.length === 0) return [];
  const reader = new Reader(target, fail);
  reader.run(lines);
  reader.finish();
  return reader.read;
}
