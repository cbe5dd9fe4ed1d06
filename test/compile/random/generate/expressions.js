// Random values of any type. None of them is poison, whatever the operands turn out to be.
import { formatType } from '../../../../src/llvm-ir/types.js';
import { elementOf, I1, I8, I16, I32, I64, integer, like, membersOf, times, vector } from './choices.js';
import { IDIOMS, narrow } from './idioms.js';
import { isStorable, load, pointerValue } from './memory.js';
import { constant, Value } from './writer.js';

const DEEPEST = 4;
const INTEGER_PREDICATES = 'eq ne ult ule ugt uge slt sle sgt sge'.split(' ');
const FLOAT_PREDICATES = 'true oeq one olt ole ogt oge ord uno ueq une ult ule ugt uge'.split(' ');

const holdsPointers = (type) =>
  type.kind === 'pointer' || (type.fields ?? [type.element]).some((each) => each && holdsPointers(each));

/** One that is at hand. What is new or has no use yet is preferred, so that values form chains and few are dead. */
function existing(w, accepts) {
  const { random } = w;
  const found = w.pool.filter((each) => accepts(each) && (each.isUniform || !w.wantsUniform));
  const unused = found.filter(({ isUsed }) => !isUsed);
  const choices = random.pick([found, found.slice(-4), unused, unused.slice(-2)]);
  return choices.length > 0 ? random.pick(choices) : found.at(-1 - random.below(found.length || 1));
}

export function value(w, type) {
  const text = formatType(type);
  const known =
    w.depth >= DEEPEST || w.random.chance(0.7) ? existing(w, ({ typeText }) => typeText === text) : undefined;
  return known ?? compute(w, type);
}

export const operand = (w, type) =>
  w.random.chance(0.3) && !holdsPointers(type) ? new Value(type, w.random.constant(type)) : value(w, type);

/** It is from 0 to `most`. */
export function bounded(w, type, most) {
  const x = value(w, type);
  const mask = 2 ** Math.floor(Math.log2(most + 1)) - 1;
  if (w.random.chance(0.7)) return w.binary('and', x, mask);
  return w.random.chance(0.5)
    ? w.binary('urem', x, most + 1)
    : w.intrinsic('umin', type, [type], x, constant(type, most));
}

/** The same value with a number in the place of any NaN whose bits are not defined. */
export function settled(w, x) {
  if (!x.mayBeAnyNan) return x;
  if (x.type.kind === 'struct' || x.type.kind === 'array')
    return insertAll(w, x.type, (_, i) => settled(w, member(w, x, i)));
  return Object.assign(w.select(w.compare('uno', x, x), constant(x.type, 7), x), { mayBeAnyNan: false });
}

export const member = (w, x, i) => w.define(membersOf(x.type)[i], `extractvalue ${x}, ${i}`);

function insertAll(w, type, make) {
  const insert = (whole, each, i) =>
    w.define(
      type,
      type.kind === 'vector'
        ? `insertelement ${whole}, ${make(each, i)}, i32 ${i}`
        : `insertvalue ${whole}, ${make(each, i)}, ${i}`,
    );
  return membersOf(type).reduce((whole, each, i) => {
    w.hide(whole);
    return insert(whole, each, i);
  }, new Value(type, 'poison'));
}

const indexInto = (w, { count }) =>
  w.random.chance(0.7) ? constant(I32, w.random.below(count)) : bounded(w, w.random.pick([I32, I64, I8]), count - 1);

function reinterpreted(w, type) {
  const bits = (type.count ?? 1) * elementOf(type).bits;
  const shapes = [I1, I8, I16, I32, I64, ...w.random.floats].filter(
    (each) => bits % each.bits === 0 && bits / each.bits <= 16,
  );
  const sources = shapes.map((each) => (bits === each.bits ? each : vector(bits / each.bits, each)));
  if (bits <= 128) sources.push(integer(bits));
  return sources.length > 0 && w.cast('bitcast', settled(w, value(w, w.random.pick(sources))), type);
}

/** Each rule has a weight, and gives nothing if it does not suit the type. */
const ANY_TYPE = {
  select: [
    3,
    (w, type) => w.select(value(w, w.random.chance(0.5) ? I1 : like(type, I1)), operand(w, type), operand(w, type)),
  ],
  freeze: [0.2, (w, type) => w.define(type, `freeze ${settled(w, value(w, type))}`)],
  load: [3, (w, type) => isStorable(type) && load(w, type)],
  extract: [
    2,
    (w, type) => {
      const holds = (each) => formatType(each) === formatType(type);
      const whole = existing(w, (each) =>
        (each.type.fields ?? [each.type.element]).some((part) => part && holds(part)),
      );
      if (whole?.type.kind === 'vector') return w.define(type, `extractelement ${whole}, ${indexInto(w, whole.type)}`);
      return whole && member(w, whole, membersOf(whole.type).findLastIndex(holds));
    },
  ],
};

const AGGREGATES = {
  ...ANY_TYPE,
  insertValue: [
    4,
    (w, type) => {
      const at = w.random.below(membersOf(type).length);
      return w.define(type, `insertvalue ${operand(w, type)}, ${operand(w, membersOf(type)[at])}, ${at}`);
    },
  ],
};

const VECTORS = {
  build: [2, (w, type) => type.count <= 8 && insertAll(w, type, (each) => operand(w, each))],
  insertElement: [
    2,
    (w, type) =>
      w.define(type, `insertelement ${operand(w, type)}, ${operand(w, type.element)}, ${indexInto(w, type)}`),
  ],
  shuffle: [
    3,
    (w, type) => {
      const from = w.random.chance(0.6) ? type : vector(w.random.pick([1, 2, 4]), type.element);
      const [first, step] = [w.random.below(2 * from.count), w.random.below(3)];
      const mask = times(
        type.count,
        (i) => `i32 ${(step === 2 ? w.random.below(64) : first + step * i) % (2 * from.count)}`,
      );
      return w.define(
        type,
        `shufflevector ${value(w, from)}, ${operand(w, from)}, <${type.count} x i32> <${mask.join(', ')}>`,
      );
    },
  ],
};

function shiftCount(w, type) {
  const { bits } = elementOf(type);
  if (bits === 1) return constant(type, 0);
  if (w.random.chance(0.35)) return bounded(w, type, bits - 1);
  return constant(type, w.random.pick([w.random.below(bits), 8 * w.random.below(16), bits - 1, 1, 2]) % bits);
}

/** Neither 0 nor -1, unless it is unsigned and a constant. */
function divisor(w, type, isSigned) {
  const { bits } = elementOf(type);
  const known = w.random.bits(bits);
  if (w.random.chance(0.5) && known !== 0n && !(isSigned && BigInt.asIntN(bits, known) === -1n))
    return constant(type, known);
  const y = value(w, type);
  return w.select(w.compare('ule', w.binary('add', y, 1), 1), constant(type, 1), y);
}

function fromFloat(w, type) {
  if (w.random.floats.length === 0) return undefined;
  const x = value(w, like(type, w.random.pick(w.random.floats)));
  const isSigned = w.random.chance(0.5);
  const limit = 2 ** (elementOf(type).bits - Number(isSigned));
  const fits = w.binary('and', w.compare('olt', x, limit), w.compare('ogt', x, isSigned ? -limit : -1));
  return w.cast(isSigned ? 'fptosi' : 'fptoui', w.select(fits, x, constant(x.type, 0)), type);
}

const overloaded = (w, type, names, ...args) => w.intrinsic(w.random.pick(names.split(' ')), type, [type], ...args);

const INTEGERS = {
  ...ANY_TYPE,
  arithmetic: [10, (w, type) => w.binary(w.random.pick(['add', 'add', 'sub', 'mul']), ...operands(w, type))],
  logic: [8, (w, type) => w.binary(w.random.pick(['and', 'or', 'xor', 'xor']), ...operands(w, type))],
  shift: [6, (w, type) => w.binary(w.random.pick(['shl', 'lshr', 'ashr']), value(w, type), shiftCount(w, type))],
  divide: [
    1,
    (w, type) => {
      const opcode = w.random.pick(['udiv', 'urem', 'sdiv', 'srem']);
      const { bits } = elementOf(type);
      if (bits > 64) w.cost += 200 * w.turns;
      return (
        bits > 1 && (type.count ?? 1) <= 4 && w.binary(opcode, operand(w, type), divisor(w, type, opcode[0] === 's'))
      );
    },
  ],
  resize: [6, (w, type) => w.resize(value(w, like(type, w.random.pick([I1, ...w.random.integers]))), elementOf(type))],
  bitcast: [2, reinterpreted],
  fromFloat: [2, fromFloat],
  idiom: [10, (w, type) => elementOf(type).bits >= 8 && w.random.pick(IDIOMS)(w, type, () => value(w, type))],
  extreme: [2, (w, type) => overloaded(w, type, 'smin smax umin umax', ...operands(w, type))],
  countBits: [1.5, (w, type) => overloaded(w, type, 'ctlz cttz abs', value(w, type), constant(I1, 0))],
  moveBits: [
    1,
    (w, type) => overloaded(w, type, `ctpop bitreverse${elementOf(type).bits % 16 ? '' : ' bswap'}`, value(w, type)),
  ],
  funnel: [1, (w, type) => overloaded(w, type, 'fshl fshr', value(w, type), value(w, type), operand(w, type))],
  saturate: [1, (w, type) => overloaded(w, type, 'uadd.sat usub.sat sadd.sat ssub.sat', ...operands(w, type))],
  overflow: [
    1,
    (w, type) => {
      const name = `${w.random.pick(['u', 's'])}${w.random.pick(['add', 'sub', 'mul'])}.with.overflow`;
      const both = w.intrinsic(name, { kind: 'struct', fields: [type, like(type, I1)] }, [type], ...operands(w, type));
      member(w, both, 1);
      return member(w, both, 0);
    },
  ],
  saturateFloat: [
    0.5,
    (w, type) => {
      const x = w.random.floats.length > 0 && value(w, like(type, w.random.pick(w.random.floats)));
      return x && w.intrinsic(w.random.pick(['fptosi.sat', 'fptoui.sat']), type, [type, x.type], x);
    },
  ],
};

function operands(w, type) {
  const both = [value(w, type), operand(w, type)];
  return w.random.chance(0.15) ? both.reverse() : both;
}

const CONDITIONS = {
  ...ANY_TYPE,
  compare: [
    10,
    (w, type) =>
      w.compare(w.random.pick(INTEGER_PREDICATES), ...operands(w, like(type, w.random.pick(w.random.integers)))),
  ],
  compareNarrow: [
    6,
    (w, type) => {
      const wide = like(type, w.random.pick([I32, I64]));
      const side = () => narrow(w, wide, value(w, wide));
      return w.compare(
        w.random.pick(INTEGER_PREDICATES),
        side(),
        w.random.chance(0.3) ? side() : w.random.bits(elementOf(wide).bits),
      );
    },
  ],
  testBits: [
    8,
    (w, type) => {
      const x = value(w, like(type, w.random.pick(w.random.integers)));
      return w.compare(w.random.pick(['eq', 'ne']), w.binary('and', x, w.random.pick([1, 1, 2, 3, 4, 16])), 0);
    },
  ],
  compareFloats: [
    6,
    (w, type) =>
      w.random.floats.length > 0 &&
      w.compare(w.random.pick(FLOAT_PREDICATES), ...operands(w, like(type, w.random.pick(w.random.floats)))),
  ],
  combine: [6, (w, type) => w.binary(w.random.pick(['and', 'or', 'xor']), ...operands(w, type))],
  asInteger: [2, (w, type) => w.random.rule(INTEGERS)(w, type)],
};

const FLOATS = {
  ...ANY_TYPE,
  floatArithmetic: [12, (w, type) => w.binary(w.random.pick(['fadd', 'fsub', 'fmul']), ...operands(w, type))],
  floatDivide: [
    1,
    (w, type) => (type.count ?? 1) <= 4 && w.binary(w.random.chance(0.85) ? 'fdiv' : 'frem', ...operands(w, type)),
  ],
  multiplyAdd: [
    3,
    (w, type) => {
      const small = () => w.cast('sitofp', w.binary('ashr', value(w, like(type, I8)), 4), type);
      const both = [w.binary('fmul', small(), w.random.chance(0.7) ? small() : operand(w, type)), operand(w, type)];
      return w.binary(w.random.pick(['fadd', 'fsub']), ...(w.random.chance(0.5) ? both : both.reverse()));
    },
  ],
  negate: [3, (w, type) => w.define(type, `fneg ${value(w, type)}`)],
  magnitude: [2, (w, type) => overloaded(w, type, 'fabs', value(w, type))],
  fma: [3, (w, type) => overloaded(w, type, 'fma', ...operands(w, type), operand(w, type))],
  round: [2, (w, type) => overloaded(w, type, 'floor ceil trunc rint roundeven sqrt round', value(w, type))],
  copySign: [1, (w, type) => overloaded(w, type, 'copysign', operand(w, type), settled(w, value(w, type)))],
  strictExtreme: [1, (w, type) => overloaded(w, type, 'minimum maximum', ...operands(w, type))],
  // Adding zero leaves no signalling NaN and no -0, for which these have more than one right result.
  floatExtreme: [
    2,
    (w, type) => {
      const plain = () => w.binary('fadd', value(w, type), 0);
      const other = () => (w.random.chance(0.6) ? constant(type, w.random.pick([0, 0, 1, 1, -1, 6])) : plain());
      const inner = overloaded(w, type, 'minnum maxnum', plain(), other());
      return w.random.chance(0.5) ? inner : overloaded(w, type, 'minnum maxnum', inner, other());
    },
  ],
  scale: [
    0.5,
    (w, type) => w.intrinsic('ldexp', type, [type, like(type, I32)], value(w, type), operand(w, like(type, I32))),
  ],
  chooseByOrder: [
    1,
    (w, type) => {
      const [x, y] = operands(w, type);
      return w.select(w.compare(w.random.pick(FLOAT_PREDICATES), x, y), ...(w.random.chance(0.5) ? [x, y] : [y, x]));
    },
  ],
  fromInteger: [
    5,
    (w, type) =>
      w.cast(
        w.random.pick(['sitofp', 'uitofp']),
        value(w, like(type, w.random.pick([I1, I8, ...w.random.integers]))),
        type,
      ),
  ],
  convert: [
    3,
    (w, type) => {
      const [from, { bits }] = [w.random.pick(w.random.floats), elementOf(type)];
      return from.bits !== bits && w.cast(from.bits < bits ? 'fpext' : 'fptrunc', value(w, like(type, from)), type);
    },
  ],
  bitcast: [2, reinterpreted],
};

/** Where expressions end, if the pool has nothing of the type. */
function leaf(w, type) {
  if (type.kind === 'pointer') return pointerValue(w, type.space);
  if (holdsPointers(type)) return insertAll(w, type, (each) => value(w, each));
  const word = existing(w, ({ typeText }) => typeText === 'i32');
  if (word && type.kind === 'integer') return w.resize(word, type);
  if (word && type.kind === 'float') return w.cast('sitofp', word, type);
  return isStorable(type) && w.depth <= DEEPEST + 1 ? load(w, type) : new Value(type, w.random.constant(type));
}

function rulesFor(w, type) {
  const { kind, bits } = elementOf(type);
  if (type.kind === 'vector' && w.random.chance(0.3)) return VECTORS;
  if (kind === 'integer') return bits === 1 ? CONDITIONS : INTEGERS;
  return kind === 'float' ? FLOATS : kind === 'pointer' ? ANY_TYPE : AGGREGATES;
}

/** A new value. */
export function compute(w, type) {
  let made;
  w.depth++;
  for (let tries = 0; !made && w.depth <= DEEPEST && tries < 4; tries++)
    made = w.random.rule(rulesFor(w, type))(w, type);
  made ||= leaf(w, type);
  w.depth--;
  if (type.kind === 'pointer') w.pool.push(made);
  return made;
}
