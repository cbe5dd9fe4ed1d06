/** Simplifies an expression for printing, by working out which of its bits do not depend on any unknown symbol. */
import { Evaluator } from './evaluate.js';
import { binary, constant, type Expression, unary } from './expression.js';
import { isDivision, Operator, operate, operateUnary, wrap } from './operators.js';
import type { AsmSymbol } from './symbol.js';

/** The bits that are set in `known` have the values in `bits`. The other bits of `bits` are 0. */
interface KnownBits {
  readonly known: bigint;
  readonly bits: bigint;
}

const UNKNOWN: KnownBits = { known: 0n, bits: 0n };
/** LLVM looks no deeper, which shows in what it prints. */
const MAX_DEPTH = 16;

const partly = (known: bigint, bits: bigint): KnownBits => ({ known: wrap(known), bits: wrap(bits & known) });
const exactly = (value: bigint): KnownBits => partly(-1n, value);
const isExact = ({ known }: KnownBits): boolean => known === -1n;
const zeros = ({ known, bits }: KnownBits): bigint => known & ~bits;
const inverted = ({ known, bits }: KnownBits): KnownBits => partly(known, ~bits);
/** The run of ones at the low end of `mask`. */
const lowRun = (mask: bigint): bigint => mask & ~(mask + 1n);

const or = (a: KnownBits, b: KnownBits): KnownBits => partly((a.known & b.known) | a.bits | b.bits, a.bits | b.bits);

/** A carry is known where the least and the greatest possible sums agree on it. */
function add(a: KnownBits, b: KnownBits, carry: bigint): KnownBits {
  const least = a.bits + b.bits + carry;
  const greatest = ~zeros(a) + ~zeros(b) + carry;
  return partly(a.known & b.known & ~(least ^ greatest), least);
}

function multiply(a: KnownBits, b: KnownBits): KnownBits {
  const trailingZeros = (lowRun(zeros(a)) + 1n) * (lowRun(zeros(b)) + 1n) - 1n;
  return partly(trailingZeros | lowRun(a.known & b.known), a.bits * b.bits);
}

function shift(operator: Operator, value: KnownBits, count: KnownBits): KnownBits {
  if (!isExact(count)) return zeros(value) === -1n ? value : UNKNOWN;
  return partly(~operate(operator, ~value.known, count.bits), operate(operator, value.bits, count.bits));
}

function combine(operator: Operator, a: KnownBits, b: KnownBits): KnownBits {
  if (isDivision(operator) && b.bits === 0n) return UNKNOWN;
  if (isExact(a) && isExact(b)) return exactly(operate(operator, a.bits, b.bits));
  switch (operator) {
    case Operator.Or:
      return or(a, b);
    case Operator.OrNot:
      return or(a, inverted(b));
    case Operator.And:
      return inverted(or(inverted(a), inverted(b)));
    case Operator.Xor:
      return partly(a.known & b.known, a.bits ^ b.bits);
    case Operator.Add:
      return add(a, b, 0n);
    case Operator.Subtract:
      return add(a, inverted(b), 1n);
    case Operator.Multiply:
      return multiply(a, b);
    case Operator.ShiftLeft:
    case Operator.ShiftRight:
      return shift(operator, a, b);
    default:
      return UNKNOWN;
  }
}

/** The operand value that leaves the other one as it is, on the left and on the right. */
const IDENTITIES: Partial<Record<Operator, readonly [bigint | undefined, bigint]>> = {
  [Operator.Add]: [0n, 0n],
  [Operator.Or]: [0n, 0n],
  [Operator.Multiply]: [1n, 1n],
  [Operator.Subtract]: [undefined, 0n],
  [Operator.ShiftLeft]: [undefined, 0n],
  [Operator.ShiftRight]: [undefined, 0n],
};

interface Folded extends KnownBits {
  readonly expression: Expression;
}

const is = (operand: KnownBits, value: bigint | undefined): boolean => isExact(operand) && operand.bits === value;

const settled = (bits: KnownBits, expression: Expression): Folded => ({
  ...bits,
  expression: isExact(bits) ? constant(bits.bits) : expression,
});

class Folder {
  private readonly symbols = new Map<AsmSymbol, KnownBits>();
  private readonly evaluator = new Evaluator();

  fold(node: Expression, depth: number): Folded {
    if (depth >= MAX_DEPTH) return { ...this.evaluated(node), expression: node };
    switch (node.kind) {
      case 'constant':
        return settled(exactly(node.value), node);
      case 'specified':
        return settled(UNKNOWN, node);
      case 'symbol':
        return settled(this.symbol(node.symbol, depth), node);
      case 'unary': {
        const operand = this.fold(node.operand, depth + 1);
        // Listings must match llvm-mc's, in which a unary operator survives even on a constant.
        const expression = unary(node.operator, operand.expression);
        if (isExact(operand)) return { ...exactly(operateUnary(node.operator, operand.bits)), expression };
        if (node.operator === '-') return { ...add(exactly(0n), inverted(operand), 1n), expression };
        return {
          ...(node.operator === '~' ? inverted(operand) : node.operator === '+' ? operand : UNKNOWN),
          expression,
        };
      }
      case 'binary': {
        const [left, right] = [this.fold(node.left, depth + 1), this.fold(node.right, depth + 1)];
        const [leftIdentity, rightIdentity] = IDENTITIES[node.operator] ?? [];
        let expression = binary(node.operator, left.expression, right.expression);
        if (is(right, rightIdentity)) expression = left.expression;
        else if (is(left, leftIdentity)) expression = right.expression;
        return settled(combine(node.operator, left, right), expression);
      }
      case 'call': {
        const args = node.args.map((arg) => this.fold(arg, depth + 1));
        const value = args.every(isExact) ? node.callee.apply(args.map((arg) => arg.bits)) : undefined;
        const partial = node.callee.name === 'or' ? args.reduce(or, exactly(0n)) : UNKNOWN;
        // As in LLVM, the arguments of a call that stays are printed as they were written.
        return settled(value === undefined ? partial : exactly(value), node);
      }
    }
  }

  private evaluated(node: Expression): KnownBits {
    const value = this.evaluator.absolute(node);
    return value === undefined ? UNKNOWN : exactly(value);
  }

  private symbol(symbol: AsmSymbol, depth: number): KnownBits {
    let bits = this.symbols.get(symbol);
    if (bits) return bits;
    bits = this.evaluated(symbol.reference());
    if (!isExact(bits) && symbol.expression) bits = this.fold(symbol.expression, depth + 1);
    this.symbols.set(symbol, bits);
    return bits;
  }
}

/** An equal expression, with each part whose value is certain replaced by it: `(x | 0xff) & 0xf` becomes 15. */
export const foldKnownBits = (expression: Expression): Expression =>
  expression.kind === 'constant' ? expression : new Folder().fold(expression, 0).expression;
