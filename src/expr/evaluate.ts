import { readable } from '../core/text/text.js';
import type { Expression, Specifier } from './expression.js';
import { isComparison, isDivision, Operator, operate, operateUnary, wrap } from './operators.js';
import { type AsmSymbol, SymbolKind } from './symbol.js';

/** `add - subtract + constant`, the most that a relocation can express. */
export interface RelocatableValue {
  readonly constant: bigint;
  readonly add?: AsmSymbol;
  readonly subtract?: AsmSymbol;
  readonly specifier?: Specifier;
  /** The assigned symbol by which the source named `add`, and how far past `add` it lies. */
  readonly alias?: { readonly symbol: AsmSymbol; readonly offset: bigint };
}

/** Why an expression has no value. A `permanent` cause stays whatever is defined later. */
export class NoValue {
  constructor(
    readonly reason: string,
    readonly permanent = false,
  ) {}
}

/** The address of label `to` less that of label `from`, if it is known. */
export type Distance = (to: AsmSymbol, from: AsmSymbol) => number | undefined;

export const DEFAULT_EXPRESSION_DEPTH = 1000;

export const tooDeep = (limit: number): string =>
  `expression is nested more than ${limit} deep; --max-expression-depth raises the limit`;

export const NOT_YET_KNOWN =
  'the value must be a number that is known here, not an address or a symbol that is defined later';

const NOT_RELOCATABLE = new NoValue(
  'the linker cannot compute this: it can only add a number to a symbol, or to a distance between two',
);
const DIVISION_BY_ZERO = new NoValue('division by zero', true);

export const isAbsolute = (
  value: RelocatableValue | NoValue,
): value is RelocatableValue & { add: undefined; subtract: undefined } =>
  !(value instanceof NoValue) && value.add === undefined && value.subtract === undefined;

/** Evaluates expressions against one state of the symbols and the layout: make a new one when either changes. */
export class Evaluator {
  /** Symbols defined through one another form a graph, which would take exponential time to walk as a tree. */
  private variables: Map<AsmSymbol, RelocatableValue | NoValue> | undefined;
  private depth = 0;

  constructor(
    private readonly distance?: Distance,
    private readonly maxDepth = DEFAULT_EXPRESSION_DEPTH,
  ) {}

  /** The value, if it is a plain number. */
  absolute(expression: Expression): bigint | undefined {
    const value = this.evaluate(expression);
    return isAbsolute(value) ? value.constant : undefined;
  }

  evaluate(expression: Expression): RelocatableValue | NoValue {
    if (this.depth >= this.maxDepth) return new NoValue(tooDeep(this.maxDepth), true);
    this.depth++;
    const value = this.evaluateNode(expression);
    this.depth--;
    return value;
  }

  /** What `symbol` stands for, looking through assignments. */
  resolve(symbol: AsmSymbol): RelocatableValue | NoValue {
    if (symbol.kind === SymbolKind.Constant) return { constant: symbol.toBigInt() };
    if (symbol.expression === undefined) return { constant: 0n, add: symbol };
    this.variables ??= new Map();
    let value = this.variables.get(symbol);
    if (value === undefined) {
      this.variables.set(symbol, new NoValue(`'${readable(symbol.name)}' is defined in terms of itself`));
      value = this.evaluate(symbol.expression);
      if (!(value instanceof NoValue) && value.add?.kind === SymbolKind.Label && !value.subtract) {
        value = { ...value, alias: { symbol, offset: value.constant } };
      }
      this.variables.set(symbol, value);
    }
    return value;
  }

  private evaluateNode(node: Expression): RelocatableValue | NoValue {
    switch (node.kind) {
      case 'constant':
        return { constant: node.value };
      case 'symbol':
        return this.resolve(node.symbol);
      case 'specified':
        return this.specify(node.reference.symbol, node.specifier);
      case 'unary': {
        const value = this.evaluate(node.operand);
        if (value instanceof NoValue || node.operator === '+') return value;
        if (node.operator === '-') return this.sum({ constant: 0n }, negated(value));
        return isAbsolute(value) ? { constant: operateUnary(node.operator, value.constant) } : NOT_RELOCATABLE;
      }
      case 'binary':
        return this.combine(node.operator, this.evaluate(node.left), this.evaluate(node.right));
      case 'call': {
        const args = node.args.map((arg) => this.evaluate(arg));
        if (!args.every(isAbsolute)) return worstFailure(args);
        const result = node.callee.apply(args.map((arg) => arg.constant));
        if (result !== undefined) return { constant: wrap(result) };
        return new NoValue(`${node.callee.name} has no value for these arguments`);
      }
    }
  }

  private specify(symbol: AsmSymbol, specifier: Specifier): RelocatableValue | NoValue {
    const value = this.resolve(symbol);
    if (value instanceof NoValue) return value;
    if (!value.add && !value.subtract) return { constant: 0n, add: symbol, specifier };
    return value.subtract || value.specifier ? NOT_RELOCATABLE : { ...value, specifier };
  }

  private combine(
    operator: Operator,
    left: RelocatableValue | NoValue,
    right: RelocatableValue | NoValue,
  ): RelocatableValue | NoValue {
    if (left instanceof NoValue || right instanceof NoValue) return worstFailure([left, right]);
    if (isDivision(operator) && isAbsolute(right) && right.constant === 0n) return DIVISION_BY_ZERO;
    if (isAbsolute(left) && isAbsolute(right)) return { constant: operate(operator, left.constant, right.constant) };
    if (operator === Operator.Add) return this.sum(left, right);
    if (operator === Operator.Subtract) return right.specifier ? NOT_RELOCATABLE : this.sum(left, negated(right));
    if (!isComparison(operator)) return NOT_RELOCATABLE;
    const difference = this.sum(left, negated(right));
    return isAbsolute(difference) ? { constant: operate(operator, difference.constant, 0n) } : NOT_RELOCATABLE;
  }

  /** Cancels each added label against a subtracted one at a known distance. */
  private sum(left: RelocatableValue, right: RelocatableValue): RelocatableValue | NoValue {
    const first = this.cancel(left, right.subtract);
    const second = this.cancel(right, left.subtract);
    const added = first === undefined && left.add ? left : undefined;
    const alsoAdded = second === undefined && right.add ? right : undefined;
    const subtracted = second === undefined ? left.subtract : undefined;
    const alsoSubtracted = first === undefined ? right.subtract : undefined;
    if ((added && alsoAdded) || (subtracted && alsoSubtracted)) return NOT_RELOCATABLE;
    const kept = added ?? alsoAdded;
    return {
      constant: wrap(left.constant + right.constant + BigInt((first ?? 0) + (second ?? 0))),
      add: kept?.add,
      subtract: subtracted ?? alsoSubtracted,
      specifier: kept?.specifier,
      alias: kept?.alias,
    };
  }

  /** How far the symbol that `value` adds lies past `from`. */
  private cancel({ add, specifier }: RelocatableValue, from: AsmSymbol | undefined): number | undefined {
    if (!add || !from || specifier || !this.distance) return undefined;
    return add === from ? 0 : this.distance(add, from);
  }
}

const negated = ({ constant, add, subtract }: RelocatableValue): RelocatableValue => ({
  constant: -constant,
  add: subtract,
  subtract: add,
});

function worstFailure(values: readonly (RelocatableValue | NoValue)[]): NoValue {
  const failures = values.filter((value) => value instanceof NoValue);
  return failures.find((failure) => failure.permanent) ?? failures[0] ?? NOT_RELOCATABLE;
}

/** The value of an expression that needs no label's address. */
export const evaluateConstant = (expression: Expression): bigint | undefined =>
  expression.kind === 'constant' ? expression.value : new Evaluator().absolute(expression);
