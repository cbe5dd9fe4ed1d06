import { Char, CharClass, isDigit, isWordStart } from '../core/text/chars.js';
import type { Scanner } from '../core/text/scanner.js';
import { readable } from '../core/text/text.js';
import { DEFAULT_EXPRESSION_DEPTH, Evaluator, isAbsolute, NoValue, tooDeep } from './evaluate.js';
import {
  binary,
  call,
  constant,
  type Expression,
  type ExpressionFunction,
  SPECIFIERS,
  type Specifier,
  specified,
  unary,
} from './expression.js';
import { scanCharacter, scanInteger, scanName, scanReal, startsFraction } from './literals.js';
import { Operator, PRECEDENCES, scanOperator, type UnaryOperator, wrap } from './operators.js';
import { QuickEvaluator, type SymbolFinder } from './quick.js';
import { type ExpressionReader, Parsed, type RegisterNames } from './reader.js';
import { type AsmSymbol, SymbolKind } from './symbol.js';

/** The names that an expression can use. */
export interface Scope {
  readonly symbols: SymbolFinder & {
    /** Creates the symbol if need be. */
    named(name: string): AsmSymbol;
  };
  /** A label at the current place, for `.`. */
  here(): AsmSymbol;
  /** The label that `1b` or `1f` means. Undefined if none lies behind. */
  numbered(label: number, forward: boolean, at: number): AsmSymbol | undefined;
}

const LETTER_B = 98;
const LETTER_F = 102;

/** Parses by precedence climbing into a tree, where `QuickEvaluator` gives up. What has a value is folded. */
export class ExpressionParser extends QuickEvaluator implements ExpressionReader<Expression> {
  deferred: Expression | undefined = undefined;
  failure = '';
  failureAt = 0;
  readonly functions = new Map<string, ExpressionFunction>();
  registerNames: RegisterNames | undefined = undefined;
  /** Why a name that has no definition cannot be waiting for one. */
  objection: ((name: string) => string | undefined) | undefined = undefined;

  /** The tree of what was parsed last. */
  private tree = constant(0);
  private depth = 0;
  /** The operator after the last operand. */
  private operator = Operator.None;

  constructor(
    private readonly scope: Scope,
    readonly maxDepth = DEFAULT_EXPRESSION_DEPTH,
  ) {
    super(scope.symbols, maxDepth);
  }

  read(scanner: Scanner): Parsed {
    const start = scanner.pos;
    return this.compute(scanner, false) ? Parsed.Constant : this.build(scanner, start, false);
  }

  readPrimary(scanner: Scanner): Parsed {
    const start = scanner.pos;
    return this.compute(scanner, true) ? Parsed.Constant : this.build(scanner, start, true);
  }

  /** Consumes the rest of the statement if it is just the name of a symbol, which is then the last scanned word. */
  scanLoneName(scanner: Scanner): boolean {
    if (!isWordStart(scanner.peek()) || startsFraction(scanner)) return false;
    scanner.wordHere(CharClass.NamePart);
    return scanner.atEnd() && !scanner.wordIs('.') && this.objection?.(scanner.wordText()) === undefined;
  }

  private build(scanner: Scanner, start: number, primaryOnly: boolean): Parsed {
    scanner.pos = start;
    const parsed = primaryOnly ? this.primary(scanner) && this.fold(start) : this.whole(scanner);
    if (!parsed) return Parsed.Failed;
    if (this.tree.kind === 'constant') {
      this.setBigInt(this.tree.value);
      return Parsed.Constant;
    }
    this.deferred = this.tree;
    return Parsed.Deferred;
  }

  /** An expression that stands alone, in parentheses or as an argument. */
  private whole(scanner: Scanner): boolean {
    scanner.peek();
    const start = scanner.pos;
    return this.operation(scanner) && this.trailingSpecifier(scanner) && this.fold(start);
  }

  private fold(at: number): boolean {
    const tree = this.tree;
    if (tree.kind === 'constant' || (tree.kind === 'symbol' && !tree.symbol.expression)) return true;
    const value = new Evaluator(undefined, this.maxDepth).evaluate(tree);
    if (value instanceof NoValue) return !value.permanent || this.fail(value.reason, at);
    if (isAbsolute(value)) this.tree = constant(value.constant);
    return true;
  }

  private operation(scanner: Scanner): boolean {
    return this.operand(scanner) && (this.operator === Operator.None || this.climb(scanner, 1));
  }

  /** After an operand: applies the operators that follow, as long as they have at least the given precedence. */
  private climb(scanner: Scanner, precedence: number): boolean {
    do {
      const { tree, operator } = this;
      const tighter = PRECEDENCES[operator] + 1;
      if (!this.operand(scanner)) return false;
      if (PRECEDENCES[this.operator] >= tighter && !this.climb(scanner, tighter)) return false;
      this.tree = binary(operator, tree, this.tree);
    } while (PRECEDENCES[this.operator] >= precedence);
    return true;
  }

  /** Consumes an operand, and the operator after it if there is one. */
  private operand(scanner: Scanner): boolean {
    if (!this.primary(scanner)) return false;
    this.operator = scanOperator(scanner);
    return true;
  }

  private primary(scanner: Scanner): boolean {
    const char = scanner.peek();
    if (isDigit(char) || startsFraction(scanner)) return this.number(scanner);
    if (isWordStart(char)) {
      scanner.wordHere();
      const symbol = this.scope.symbols.find(scanner);
      if (symbol?.kind === SymbolKind.Constant && scanner.bytes[scanner.pos] !== Char.OpenParen)
        return this.refer(symbol);
      return this.name(scanner, symbol?.name ?? scanner.wordText(), scanner.wordStart, symbol);
    }
    if (this.depth >= this.maxDepth) return this.fail(tooDeep(this.maxDepth), scanner.pos);
    this.depth++;
    const parsed = this.punctuated(scanner, char);
    this.depth--;
    return parsed;
  }

  private punctuated(scanner: Scanner, char: number): boolean {
    const at = scanner.pos;
    switch (char) {
      case Char.OpenParen:
        scanner.pos++;
        return this.whole(scanner) && (scanner.accept(Char.CloseParen) || this.fail("expected ')'", scanner.pos));
      case Char.OpenBracket:
        scanner.pos++;
        return this.whole(scanner) && (scanner.accept(Char.CloseBracket) || this.fail("expected ']'", scanner.pos));
      case Char.Minus:
      case Char.Plus:
      case Char.Tilde:
      case Char.Bang:
        scanner.pos++;
        if (!this.primary(scanner)) return false;
        this.tree = unary(String.fromCharCode(char) as UnaryOperator, this.tree);
        return true;
      case Char.Apostrophe: {
        const code = scanCharacter(scanner);
        if (code === undefined) return this.fail("expected one character and a closing quote, as in 'a'", at);
        return this.leaf(BigInt(code));
      }
    }
    const name = scanName(scanner);
    if (!name) return this.fail("expected a number, a symbol or '('", at);
    if (char !== Char.Quote) return this.name(scanner, name, at, undefined);
    return this.refer(this.scope.symbols.named(name)) && this.trailingSpecifier(scanner);
  }

  /** An integer, a reference to a numbered label, or a real, which stands for the bits of its double. */
  private number(scanner: Scanner): boolean {
    const at = scanner.pos;
    const real = scanReal(scanner);
    const value = real === undefined ? scanInteger(scanner) : new BigUint64Array(Float64Array.of(real).buffer)[0];
    if (typeof value === 'string') return this.fail(value, at);
    if (value >> 64n) return this.fail('this number needs more than 64 bits', at);
    const suffix = scanner.bytes[scanner.pos];
    if (real !== undefined || (suffix !== LETTER_B && suffix !== LETTER_F)) return this.leaf(value);
    scanner.pos++;
    const label = this.scope.numbered(Number(value), suffix === LETTER_F, at);
    return label ? this.refer(label) : this.fail('no label with this number comes before', at);
  }

  private name(scanner: Scanner, name: string, at: number, known: AsmSymbol | undefined): boolean {
    const callee = scanner.peek() === Char.OpenParen && this.functions.get(name);
    if (callee) return this.call(scanner, callee, at);
    if (name === '.') return this.refer(this.scope.here());
    const objection = (known?.kind ?? SymbolKind.Undefined) === SymbolKind.Undefined && this.objection?.(name);
    if (objection) return this.fail(objection, at);
    const split = name.indexOf('@', 1);
    if (split < 0) return this.refer(known ?? this.scope.symbols.named(name));
    this.tree = this.scope.symbols.named(name.slice(0, split)).reference();
    return this.specify(name.slice(split + 1), at + split + 1);
  }

  private refer(symbol: AsmSymbol): true {
    this.tree = symbol.kind === SymbolKind.Constant ? constant(symbol.toBigInt()) : symbol.reference();
    return true;
  }

  private call(scanner: Scanner, callee: ExpressionFunction, at: number): boolean {
    const { name, arity } = callee;
    if (this.depth >= this.maxDepth) return this.fail(tooDeep(this.maxDepth), at);
    const args: Expression[] = [];
    do {
      scanner.pos++;
      if (scanner.peek() === Char.CloseParen) {
        return this.fail(`expected ${args.length ? 'another' : 'an'} argument of ${name}`, scanner.pos);
      }
      this.depth++;
      const parsed = this.whole(scanner);
      this.depth--;
      if (!parsed) return false;
      args.push(this.tree);
    } while (scanner.peek() === Char.Comma);
    if (!scanner.accept(Char.CloseParen))
      return this.fail(`expected ',' or ')' after an argument of ${name}`, scanner.pos);
    if (arity !== undefined && args.length !== arity) return this.fail(`${name} takes ${arity} arguments`, at);
    this.tree = call(callee, args);
    return true;
  }

  /** `(symbol + 4)@rel32@lo` means `symbol@rel32@lo + 4`. */
  private trailingSpecifier(scanner: Scanner): boolean {
    if (!scanner.accept(Char.At)) return true;
    if (!scanner.word()) return this.fail("expected a suffix such as rel32@lo after '@'", scanner.pos);
    return this.specify(scanner.wordText(), scanner.wordStart);
  }

  private specify(spelling: string, at: number): boolean {
    const specifier = SPECIFIERS.find((known) => known === spelling.toLowerCase());
    if (!specifier) return this.fail(`there is no suffix @${readable(spelling)}: use @${SPECIFIERS.join(', @')}`, at);
    if (!this.fold(at)) return false;
    const tree = withSpecifier(this.tree, specifier);
    if (tree === this.tree) return this.fail(`the suffix @${spelling} needs a symbol before it, not a number`, at);
    this.tree = tree;
    return true;
  }

  private leaf(value: bigint): true {
    this.tree = constant(wrap(value));
    return true;
  }

  private fail(message: string, at: number): false {
    this.failure = message;
    this.failureAt = at;
    return false;
  }
}

/** The same object if it holds no bare symbol. */
function withSpecifier(tree: Expression, specifier: Specifier): Expression {
  if (tree.kind === 'symbol') return specified(tree, specifier);
  if (tree.kind === 'unary') {
    const operand = withSpecifier(tree.operand, specifier);
    return operand === tree.operand ? tree : unary(tree.operator, operand);
  }
  if (tree.kind !== 'binary') return tree;
  const [left, right] = [withSpecifier(tree.left, specifier), withSpecifier(tree.right, specifier)];
  return left === tree.left && right === tree.right ? tree : binary(tree.operator, left, right);
}
