// What the instructions of LLVM IR compute on one element, after its reference manual. An element is a BigInt of its bits.
import { Flag } from '../../../../src/llvm-ir/module.js';
import { add, encode, multiply, scaled } from '../../../emulate/float-reference.js';
import { ANY_NAN, bitsOfFloat, FLOAT_FORMATS, floatOf } from './floats.js';

export const POISON = undefined;

/** The program does what IR leaves undefined, so any code for it is right. */
export class UndefinedBehaviour extends Error {}

const unsigned = ({ bits }, x) => BigInt.asUintN(bits, x);
const signed = ({ bits }, x) => BigInt.asIntN(bits, x);
const reader = (isSigned) => (isSigned ? signed : unsigned);
const truth = (holds) => (holds ? 1n : 0n);

function clamped({ bits }, isSigned, x) {
  const limit = 1n << BigInt(bits - Number(isSigned));
  const least = isSigned ? -limit : 0n;
  return BigInt.asUintN(bits, x < least ? least : x >= limit ? limit - 1n : x);
}

/*
 * An operation takes a context and its operands. The context has the `type` of the first operand, that of the `result`,
 * and `require`, which is told whether the condition of a flag holds.
 */

const EXACT = { add: (x, y) => x + y, sub: (x, y) => x - y, mul: (x, y) => x * y };

const wrapping =
  (compute, signsSecond = true) =>
  (c, x, y) => {
    const result = unsigned(c.result, compute(x, y));
    if (c.flags) {
      c.require(Flag.NoUnsignedWrap, result === compute(x, y));
      c.require(
        Flag.NoSignedWrap,
        signed(c.result, result) === compute(signed(c.type, x), y && signsSecond ? signed(c.type, y) : y),
      );
    }
    return result;
  };

const shifting = (shift) => (c, x, y) => (y < c.type.bits ? shift(c, x, y) : POISON);

const shiftRight = (read) =>
  shifting((c, x, y) => {
    c.require(Flag.Exact, (x >> y) << y === x);
    return unsigned(c.type, read(c.type, x) >> y);
  });

const dividing = (read, isRemainder) => (c, a, b) => {
  const [x, y] = [read(c.type, a), read(c.type, b)];
  if (y === 0n || read(c.type, x / y) !== x / y) throw new UndefinedBehaviour('a division has no result');
  c.require(Flag.Exact, x % y === 0n);
  return unsigned(c.type, isRemainder ? x % y : x / y);
};

/** A Number is wide enough that rounding its sum, product, quotient or root again does no harm. */
const onFloats =
  (compute, round = bitsOfFloat) =>
  (c, ...args) => {
    const numbers = args.map((each) => floatOf(c.type, each));
    const result = round(c.result, compute(...numbers, c));
    const all = c.flags ? [...numbers, c.result.kind === 'float' ? floatOf(c.result, result) : 0] : [];
    c.require(Flag.NoNaNs, !all.some(Number.isNaN));
    c.require(Flag.NoInfinities, !all.some((each) => Math.abs(each) === 1 / 0));
    return result;
  };

/** The value is a Number or a fraction. */
const roundExact = (type, value) => (Number.isNaN(value) ? ANY_NAN : encode(FLOAT_FORMATS[type.name], value));

const fromInteger = (read) => (c, x) => {
  c.require(Flag.NonNegative, signed(c.type, x) >= 0n);
  const whole = read(c.type, x);
  return BigInt(Number(whole)) === whole ? bitsOfFloat(c.result, Number(whole)) : roundExact(c.result, [whole, 1n]);
};

const toInteger = (read) => (c, x) => {
  const whole = Math.trunc(floatOf(c.type, x));
  return Number.isFinite(whole) && read(c.result, BigInt(whole)) === BigInt(whole)
    ? unsigned(c.result, BigInt(whole))
    : POISON;
};

const signOf = ({ type }) => 1n << BigInt(type.bits - 1);
const onSign = (change) => (c, x, y) => (x === ANY_NAN ? x : y === ANY_NAN ? POISON : change(signOf(c), x, y));

const ORDERS = {
  eq: (x, y) => x === y,
  ne: (x, y) => x !== y,
  lt: (x, y) => x < y,
  le: (x, y) => x <= y,
  gt: (x, y) => x > y,
  ge: (x, y) => x >= y,
};

function compareFloats(x, y, { variant }) {
  if (variant === 'true') return true;
  if (Number.isNaN(x) || Number.isNaN(y)) return variant[0] === 'u';
  return variant === 'ord' || (variant !== 'uno' && ORDERS[variant.slice(1)](x, y));
}

const extreme = (read, order) => (c, x, y) => (order(read(c.type, x), read(c.type, y)) ? x : y);
const digitsOf = ({ type }, x) => [...x.toString(2).padStart(type.bits, '0')];
const zerosBefore = (digits) => BigInt([...digits, '1'].indexOf('1'));
const roundEven = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));
const ignoringNans = (choose) => onFloats((x, y) => (Number.isNaN(x) ? y : Number.isNaN(y) ? x : choose(x, y)));

function funnel({ type }, x, y, count, isLeft) {
  const width = BigInt(type.bits);
  return unsigned(type, ((x << width) | y) >> (isLeft ? width - (count % width) : count % width));
}

function saturating(isSigned) {
  const [read, prefix] = [reader(isSigned), isSigned ? 's' : 'u'];
  const rows = Object.entries(EXACT).flatMap(([name, compute]) => {
    const exact = ({ type }, x, y) => compute(read(type, x), read(type, y));
    return [
      [`${prefix}${name}.sat`, (c, x, y) => clamped(c.type, isSigned, exact(c, x, y))],
      [`${prefix}${name}.overflows`, (c, x, y) => truth(read(c.type, exact(c, x, y)) !== exact(c, x, y))],
    ];
  });
  const fromFloat = (c, x) =>
    clamped(c.result, isSigned, BigInt(Math.trunc(Math.min(Math.max(floatOf(c.type, x) || 0, -1e60), 1e60))));
  return { ...Object.fromEntries(rows), [`fpto${prefix}i.sat`]: fromFloat };
}

export const INSTRUCTIONS = {
  add: wrapping(EXACT.add),
  sub: wrapping(EXACT.sub),
  mul: wrapping(EXACT.mul),
  shl: shifting(wrapping((x, y) => x << y, false)),
  lshr: shiftRight(unsigned),
  ashr: shiftRight(signed),
  udiv: dividing(unsigned, false),
  urem: dividing(unsigned, true),
  sdiv: dividing(signed, false),
  srem: dividing(signed, true),
  and: (_, x, y) => x & y,
  xor: (_, x, y) => x ^ y,
  or(c, x, y) {
    c.require(Flag.Disjoint, (x & y) === 0n);
    return x | y;
  },
  trunc: wrapping((x) => x),
  sext: (c, x) => unsigned(c.result, signed(c.type, x)),
  zext(c, x) {
    c.require(Flag.NonNegative, signed(c.type, x) >= 0n);
    return x;
  },
  icmp({ type, variant }, x, y) {
    return truth(
      variant[0] === 's' ? ORDERS[variant.slice(1)](signed(type, x), signed(type, y)) : ORDERS[variant.slice(-2)](x, y),
    );
  },
  fadd: onFloats((x, y) => x + y),
  fsub: onFloats((x, y) => x - y),
  fmul: onFloats((x, y, c) => {
    // Fusing a product changes nothing if it is exact.
    const isExact =
      Math.fround(x) === x && Math.fround(y) === y && floatOf(c.type, bitsOfFloat(c.type, x * y)) === x * y;
    c.require(Flag.Contract, isExact);
    return x * y;
  }),
  fdiv: onFloats((x, y) => x / y),
  frem: onFloats((x, y) => x % y),
  fneg: onSign((sign, x) => x ^ sign),
  fcmp: onFloats(compareFloats, (_, holds) => truth(holds)),
  fpext: onFloats((x) => x),
  fptrunc: onFloats((x) => x),
  sitofp: fromInteger(signed),
  uitofp: fromInteger(unsigned),
  fptosi: toInteger(signed),
  fptoui: toInteger(unsigned),
  addrspacecast: (_, x) => x,
};

export const INTRINSICS = {
  smin: extreme(signed, ORDERS.lt),
  smax: extreme(signed, ORDERS.gt),
  umin: extreme(unsigned, ORDERS.lt),
  umax: extreme(unsigned, ORDERS.gt),
  abs: ({ type }, x) => (signed(type, x) < 0n ? unsigned(type, -x) : x),
  ctlz: (c, x) => zerosBefore(digitsOf(c, x)),
  cttz: (c, x) => zerosBefore(digitsOf(c, x).reverse()),
  ctpop: (c, x) => BigInt(digitsOf(c, x).filter((digit) => digit === '1').length),
  bitreverse: (c, x) => BigInt(`0b${digitsOf(c, x).reverse().join('')}`),
  bswap: (c, x) => BigInt(`0b${digitsOf(c, x).join('').match(/.{8}/g).reverse().join('')}`),
  fshl: (c, x, y, count) => funnel(c, x, y, count, true),
  fshr: (c, x, y, count) => funnel(c, x, y, count, false),
  ...saturating(false),
  ...saturating(true),
  fabs: onSign((sign, x) => x & ~sign),
  copysign: onSign((sign, x, y) => (x & ~sign) | (y & sign)),
  fma: onFloats((x, y, z) => add(multiply(x, y), z), roundExact),
  sqrt: onFloats(Math.sqrt),
  floor: onFloats(Math.floor),
  ceil: onFloats(Math.ceil),
  trunc: onFloats(Math.trunc),
  rint: onFloats(roundEven),
  roundeven: onFloats(roundEven),
  round: onFloats((x) => (x < 0 ? -Math.round(-x) : Math.round(x))),
  minimum: onFloats((x, y) => Math.min(x, y)),
  maximum: onFloats((x, y) => Math.max(x, y)),
  minnum: ignoringNans(Math.min),
  maxnum: ignoringNans(Math.max),
  ldexp(c, x, y) {
    const [number, power] = [floatOf(c.type, x), Math.min(Math.max(Number(BigInt.asIntN(32, y)), -2200), 2200)];
    const product = multiply(number, 1);
    return roundExact(c.type, Array.isArray(product) ? scaled(product, power) : number);
  },
};
