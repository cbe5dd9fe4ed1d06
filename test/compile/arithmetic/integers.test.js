import { describe } from 'vitest';
import { computation, intrinsic, ofPairs, testOnTargets } from './cases.js';
import { lengthOf, magnitude, signed, widthOf } from './numbers.js';

const TYPES = ['i1', 'i8', 'i16', 'i24', 'i32', 'i48', 'i64', 'i128'];

const digitsOf = (type, bits) => [...bits.toString(2).padStart(widthOf(type), '0')];
const fromDigits = (digits) => BigInt(`0b${digits.join('')}`);

function bitCases(type) {
  const width = BigInt(widthOf(type));
  const trailing = (x) => (x === 0n ? width : lengthOf(x & -x) - 1);
  const leading = (x) => widthOf(type) - lengthOf(x);
  const left = (x, y, count) => (((x << width) | y) << (count % width)) >> width;
  const right = (x, y, count) => ((x << width) | y) >> (count % width);
  const swapped = (x) => fromDigits(digitsOf(type, x).join('').match(/.{8}/g).reverse());
  const call = (name, parameters, reference) => intrinsic(type, name, parameters, reference);
  return [
    call('ctpop', [type], (x) => digitsOf(type, x).filter((digit) => digit === '1').length),
    call('ctlz', [type, 'i1 false'], leading),
    call('ctlz', [type, 'i1 true'], (x) => (x ? leading(x) : undefined)),
    call('cttz', [type, 'i1 false'], trailing),
    call('cttz', [type, 'i1 true'], (x) => (x ? trailing(x) : undefined)),
    call('bitreverse', [type], (x) => fromDigits(digitsOf(type, x).reverse())),
    ...(width % 16n === 0n ? [call('bswap', [type], swapped)] : []),
    call('abs', [type, 'i1 false'], (x) => magnitude(signed(type, x))),
    ...Object.entries({ fshl: left, fshr: right }).flatMap(([name, shift]) => [
      call(name, [type, type, type], shift),
      call(name, [type, `${type} %0`, `${type} %0`], (x) => shift(x, x, x)),
      call(name, [type, type, `${type} ${width - 1n}`], (x, y) => shift(x, y, width - 1n)),
    ]),
  ];
}

const OPERATORS = { add: (x, y) => x + y, sub: (x, y) => x - y, mul: (x, y) => x * y };

function overflowCases(type, prefix) {
  const width = widthOf(type);
  const read = (bits) => (prefix === 's' ? signed(type, bits) : bits);
  const least = prefix === 's' ? -(1n << BigInt(width - 1)) : 0n;
  const most = least + (1n << BigInt(width)) - 1n;
  const clamp = (value) => (magnitude(value - least) - magnitude(value - most) + least + most) / 2n;
  const call = (result, name, compute, options, ...constants) =>
    intrinsic(result, prefix + name, [type, type, ...constants], (x, y) => compute(read(x), read(y)), options);
  const whole = `{${type}, i1}`;
  const scale = width >> 1;
  const product = (x, y) => (x * y) >> BigInt(scale);
  const quotient = (x, y) => {
    const scaled = x << BigInt(scale);
    return y === 0n ? undefined : clamp(scaled / y - BigInt(scaled % y !== 0n && x < 0n !== y < 0n));
  };
  return [
    ...Object.entries(OPERATORS).flatMap(([name, compute]) => [
      call(type, `${name}.with.overflow`, compute, { whole, field: 0 }),
      call('i1', `${name}.with.overflow`, (x, y) => clamp(compute(x, y)) !== compute(x, y), { whole, field: 1 }),
    ]),
    call(type, 'add.sat', (x, y) => clamp(x + y)),
    call(type, 'sub.sat', (x, y) => clamp(x - y)),
    call(type, 'shl.sat', (x, y) => clamp(x << y), { limit: ([x, y]) => [x, y % BigInt(width)] }),
    call(type, 'min', (x, y) => (x + y - magnitude(x - y)) / 2n),
    call(type, 'max', (x, y) => (x + y + magnitude(x - y)) / 2n),
    call('i8', 'cmp', (x, y) => (x > y) - (x < y)),
    call(type, 'mul.fix.sat', (x, y) => clamp(product(x, y)), {}, `i32 ${scale}`),
    ...(width <= 48 ? [call(type, 'div.fix.sat', quotient, {}, `i32 ${scale}`)] : []),
  ];
}

const DIVISORS = [3n, 7n, 8n, 10n, 641n, -1n, -7n, -8n, 1n << 31n, (1n << 32n) + 1n, 10n ** 18n];

function divisionCases(type) {
  const width = widthOf(type);
  const divisors = width > 64 ? [10n] : new Set(DIVISORS.map((each) => BigInt.asUintN(width, each)).filter(Boolean));
  return ['udiv', 'urem', 'sdiv', 'srem'].flatMap((opcode) => {
    const reference = (...args) => {
      const [x, y] = opcode[0] === 's' ? args.map((bits) => signed(type, bits)) : args;
      if (y === 0n || (y === -1n && x === -(1n << BigInt(width - 1)))) return undefined;
      return opcode.endsWith('div') ? x / y : x % y;
    };
    // A quotient is most easily one out where the remainder is nearly nothing or nearly the divisor.
    const nearMultiple = ([x, y]) => [y && x & 1n ? BigInt.asUintN(width, x - (x % y) - ((x >> 1n) & 1n)) : x, y];
    const byConstant = (y) =>
      computation(type, [type], `%r = ${opcode} ${type} %0, ${y}`, (x) => reference(x, y), {
        limit: ([x]) => nearMultiple([x, y]).slice(0, 1),
      });
    return [
      computation(type, [type, type], `%r = ${opcode} ${type} %0, %1`, reference, { limit: nearMultiple }),
      ...(opcode.endsWith('div') ? [...divisors].map(byConstant) : [byConstant([...divisors][0])]),
    ];
  });
}

function pairCases() {
  const V = '<2 x i16>';
  const s = (bits) => signed('i16', bits);
  const steps = [
    [`add ${V} %x, %y`, (x, y) => x + y],
    [`sub ${V} %x, %y`, (x, y) => x - y],
    [`mul ${V} %x, %y`, (x, y) => x * y],
    [`add ${V} %x, splat (i16 5)`, (x) => x + 5n],
    [`sub ${V} splat (i16 -3), %x`, (x) => -3n - x],
    [`mul ${V} %x, splat (i16 15360)`, (x) => x * 15360n],
    [`call ${V} @llvm.smax(${V} %x, ${V} %y)`, (x, y) => (s(x) > s(y) ? x : y)],
    [`call ${V} @llvm.umin(${V} %x, ${V} splat (i16 40000))`, (x) => Math.min(Number(x), 40000)],
    [`call ${V} @llvm.usub.sat(${V} %x, ${V} %y)`, (x, y) => Math.max(Number(x - y), 0)],
    [`call ${V} @llvm.usub.sat(${V} %x, ${V} <i16 7, i16 0>)`, (x, _, i) => Math.max(Number(x) - [7, 0][i], 0)],
    [`call ${V} @llvm.abs(${V} %x, i1 false)`, (x) => magnitude(s(x))],
  ];
  return steps.map(([step, compute]) => ofPairs('i16', step, compute));
}

describe.each([
  ['counts, reverses and rotates bits', TYPES.map(bitCases)],
  ['detects overflow and saturates', TYPES.map((type) => ['s', 'u'].flatMap((prefix) => overflowCases(type, prefix)))],
  ['divides', TYPES.map(divisionCases)],
  ['computes pairs of 16 bits', [pairCases()]],
])('%s', (_, groups) => testOnTargets(groups));
