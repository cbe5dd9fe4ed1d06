import { Char } from '../core/text/chars.js';
import type { Scanner } from '../core/text/scanner.js';

export enum Operator {
  None,
  LogicalOr,
  LogicalAnd,
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  Add,
  Subtract,
  Or,
  OrNot,
  Xor,
  And,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
}

export type UnaryOperator = '-' | '+' | '~' | '!';

/** In the order of `Operator`, from the loosest group to the tightest. Unlike in C, `|` binds tighter than `+`. */
const GROUPS = ['', '||', '&&', '== != < <= > >=', '+ -', '| ! ^ &', '* / % << >>'].map((group) => group.split(' '));

export const SPELLINGS: readonly string[] = GROUPS.flat();
export const PRECEDENCES = Uint8Array.from(GROUPS.flatMap((group, precedence) => group.map(() => precedence)));

export const LENGTHS = Uint8Array.from(SPELLINGS, (spelling) => spelling.length);

/** The operator that each byte is by itself, and whether it can be the second byte of another. */
const SINGLE_BYTES = new Uint8Array(256);
const ENDS_PAIR = new Uint8Array(256);
/** By their two bytes. `//` starts a comment. */
const PAIRS = new Map<number, Operator>([
  [(Char.Less << 8) | Char.Greater, Operator.NotEqual],
  [(Char.Slash << 8) | Char.Slash, Operator.None],
]);
for (const [operator, spelling] of SPELLINGS.entries()) {
  if (spelling.length === 1) SINGLE_BYTES[spelling.charCodeAt(0)] = operator;
  if (spelling.length === 2) PAIRS.set((spelling.charCodeAt(0) << 8) | spelling.charCodeAt(1), operator);
}
for (const pair of PAIRS.keys()) ENDS_PAIR[pair & 255] = 1;

/** The binary operator that starts at `pos`, if any. */
export function operatorAt(bytes: Uint8Array, pos: number): Operator {
  const char = bytes[pos];
  const next = char === Char.Newline ? 0 : bytes[pos + 1];
  return ENDS_PAIR[next] === 0 ? SINGLE_BYTES[char] : (PAIRS.get((char << 8) | next) ?? SINGLE_BYTES[char]);
}

/** Consumes a binary operator, if one comes next. */
export function scanOperator(scanner: Scanner): Operator {
  scanner.peek();
  const operator = operatorAt(scanner.bytes, scanner.pos);
  scanner.pos += LENGTHS[operator];
  return operator;
}

export const wrap = (value: bigint): bigint => BigInt.asIntN(64, value);

export const isDivision = (operator: Operator): boolean =>
  operator === Operator.Divide || operator === Operator.Remainder;

export const isComparison = (operator: Operator): boolean =>
  operator >= Operator.Equal && operator <= Operator.GreaterOrEqual;

/** A comparison that holds is all ones, as in the GNU assembler. */
const truth = (holds: boolean): bigint => (holds ? -1n : 0n);

const OPERATIONS: Record<Operator, (left: bigint, right: bigint) => bigint> = {
  [Operator.None]: (left) => left,
  [Operator.LogicalOr]: (left, right) => BigInt(left !== 0n || right !== 0n),
  [Operator.LogicalAnd]: (left, right) => BigInt(left !== 0n && right !== 0n),
  [Operator.Equal]: (left, right) => truth(left === right),
  [Operator.NotEqual]: (left, right) => truth(left !== right),
  [Operator.Less]: (left, right) => truth(left < right),
  [Operator.LessOrEqual]: (left, right) => truth(left <= right),
  [Operator.Greater]: (left, right) => truth(left > right),
  [Operator.GreaterOrEqual]: (left, right) => truth(left >= right),
  [Operator.Add]: (left, right) => left + right,
  [Operator.Subtract]: (left, right) => left - right,
  [Operator.Or]: (left, right) => left | right,
  [Operator.OrNot]: (left, right) => left | ~right,
  [Operator.Xor]: (left, right) => left ^ right,
  [Operator.And]: (left, right) => left & right,
  [Operator.Multiply]: (left, right) => left * right,
  [Operator.Divide]: (left, right) => left / right,
  [Operator.Remainder]: (left, right) => left % right,
  [Operator.ShiftLeft]: (left, right) => left << (right & 63n),
  [Operator.ShiftRight]: (left, right) => BigInt.asUintN(64, left) >> (right & 63n),
};

/** The meaning of each operator on signed 64-bit values. The caller rules out division by zero. */
export const operate = (operator: Operator, left: bigint, right: bigint): bigint =>
  wrap(OPERATIONS[operator](left, right));

export function operateUnary(operator: UnaryOperator, value: bigint): bigint {
  if (operator === '-') return wrap(-value);
  if (operator === '~') return ~value;
  return operator === '!' ? BigInt(value === 0n) : value;
}
