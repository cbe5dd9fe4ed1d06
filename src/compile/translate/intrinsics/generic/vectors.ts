/** Reductions of a vector, and the intrinsics that move its elements. */
import { Flag } from '../../../../llvm-ir/module.js';
import type { Type } from '../../../../llvm-ir/types.js';
import { type Node, Op, Relation } from '../../../ir/node.js';
import { floatArithmetic } from '../../arithmetic/floats.js';
import { arithmetic, compareAny, extended, integerBinary, resized } from '../../arithmetic/integers.js';
import { countScalars, elementOf, sizeOfBits, toBit, type Values } from '../../values.js';
import type { Call, Intrinsic, Intrinsics } from '../intrinsic.js';
import { floatNameOf, requireLengths, requireTypes, widthOf } from './elements.js';
import { ofNumbers, strict } from './extremes.js';

type Combine = (call: Call, x: Node, y: Node) => Node;

const requireElements = (call: Call, ...types: Type[]): void =>
  requireTypes(
    call,
    types.every((type) => elementOf(type) === elementOf(types[0])),
    'elements of one type',
  );

/** As a tree, whose steps need not wait for each other. */
function reduced(call: Call, values: Values, combine: Combine): Node {
  if (values.length === 1) return values[0];
  const middle = Math.ceil(values.length / 2);
  return combine(call, reduced(call, values.slice(0, middle), combine), reduced(call, values.slice(middle), combine));
}

function requireReduction(call: Call, vector: Type): void {
  requireTypes(call, vector.kind === 'vector' && vector.element === call.type, 'a vector of the type of its result');
}

const reduction = (signature: string, combine: Combine): Intrinsic => [
  signature,
  (call) => {
    requireReduction(call, call.types[0]);
    return [reduced(call, call.args[0], combine)];
  },
];

const ofIntegers = (op: Op): Intrinsic =>
  reduction('I <- J', ({ t, type }, x, y) => integerBinary(t, op, widthOf(type), x, y));

const ofExtremes = (extreme: ReturnType<typeof strict>): Intrinsic =>
  reduction('F <- G', (call, x, y) => extreme(call, floatNameOf(call.type), x, y));

/** In order, from the start value on, unless the call may be reassociated. */
const ofFloats = (op: Op): Intrinsic => [
  'F <- F G',
  (call) => {
    const { t, type, types, args, instruction } = call;
    const [[start], values] = args;
    requireReduction(call, types[1]);
    const combine: Combine = (_, x, y) => floatArithmetic(t, op, floatNameOf(type), [[x], [y]], instruction.flags)[0];
    const terms = instruction.flags & Flag.Reassociate ? [reduced(call, values, combine)] : values;
    return [terms.reduce((all, each) => combine(call, all, each), start)];
  },
];

/** Where a part starts in a whole. */
function startOf(call: Call, whole: Type, part: Type): number {
  const start = Number((call.args.at(-1) as Values)[0].bits);
  requireElements(call, whole, part);
  requireTypes(call, start + countScalars(part) <= countScalars(whole), 'a part that lies within the vector');
  return start;
}

function insert(call: Call): Values {
  const [whole, part] = call.args;
  return whole.toSpliced(startOf(call, call.type, call.types[1]), part.length, ...part);
}

function extract(call: Call): Values {
  const start = startOf(call, call.types[0], call.type);
  return call.args[0].slice(start, start + countScalars(call.type));
}

/** A negative start counts from the end of the first vector. */
const splice = (sign: number): Intrinsic => [
  'T <- T T #i32',
  (call) => {
    const [x, y, [{ imm }]] = call.args;
    requireTypes(call, Math.abs(imm) <= x.length, 'an offset that lies within the vector');
    const start = sign < 0 || imm < 0 ? x.length - Math.abs(imm) : imm;
    return [...x, ...y].slice(start, start + x.length);
  },
];

function interleaving(factor: number): [string, Intrinsic][] {
  const parts = new Array<string>(factor).fill('U');
  const requireParts = (call: Call, whole: Type, part: Type) => {
    requireElements(call, whole, part);
    requireTypes(call, countScalars(whole) === factor * countScalars(part), `a vector of ${factor} equal parts`);
  };
  const interleave = (call: Call): Values => {
    requireParts(call, call.type, call.types[0]);
    return call.args[0].flatMap((_, i) => call.args.map((values) => values[i]));
  };
  const deinterleave = (call: Call): Values => {
    const { type, types, args } = call;
    requireParts(call, types[0], ((type.kind === 'struct' && type.fields) || [])[0]);
    return parts.flatMap((_, part) => args[0].filter((_, i) => i % factor === part));
  };
  return [
    [`vector.interleave${factor}`, [`T <- ${parts.join(' ')}`, interleave]],
    [`vector.deinterleave${factor}`, [`{${parts.join(',')}} <- T`, deinterleave]],
  ];
}

const countOf = ({ b, type }: Call, count: number): Node => b.integer(BigInt(count), sizeOfBits(widthOf(type)));

const steps = (call: Call): Values => Array.from({ length: countScalars(call.type) }, (_, i) => countOf(call, i));

function firstNonZero(call: Call): Values {
  const { b, type, types, args } = call;
  const bits = widthOf(types[0]);
  requireLengths(call, 1, type);
  const isSet = (x: Node) =>
    bits === 1 ? x : compareAny(b, extended(b, x, bits, false), Relation.Unequal, b.integer(0n, x.size));
  const index = args[0].reduceRight((later, x, i) => b.select(isSet(x), i, later), b.word(args[0].length));
  return [resized(b, index, 32, widthOf(type))];
}

/** Element `i` is true if `base + i < end`, without wrapping. */
function activeLanes(call: Call): Values {
  const { b, type, types, args } = call;
  requireLengths(call, 1, types[0]);
  const [base, end] = args.map(([x]) => extended(b, x, widthOf(types[0]), false));
  const room = arithmetic(b, Op.Sub, arithmetic(b, Op.UMax, base, end), base);
  return Array.from({ length: countScalars(type) }, (_, i) =>
    compareAny(b, room, Relation.Greater, b.integer(BigInt(i), room.size)),
  );
}

function compress(call: Call): Values {
  const { b, types } = call;
  const [values, mask, others] = call.args;
  requireLengths(call, values.length, types[1]);
  let [results, next] = [others, b.word(0)];
  for (const [i, value] of values.entries()) {
    results = results.map((old, at) => (at > i ? old : b.select(b.and(mask[i], b.eq(next, at)), value, old)));
    next = b.add(next, toBit(b, mask[i]));
  }
  return results;
}

function lastActive(call: Call): Values {
  const [values, mask, [otherwise]] = call.args;
  requireReduction(call, call.types[0]);
  requireLengths(call, values.length, call.types[1]);
  return [values.reduce((earlier, value, i) => call.b.select(mask[i], value, earlier), otherwise)];
}

function partialSums(call: Call): Values {
  const { t, type, types } = call;
  const [sums, terms] = call.args;
  requireElements(call, type, types[1]);
  return sums.map((sum, at) =>
    terms
      .filter((_, i) => i % sums.length === at)
      .reduce((all, term) => integerBinary(t, Op.Add, widthOf(type), all, term), sum),
  );
}

/** Each of these has had `experimental.` before its name in some release. */
const ONCE_EXPERIMENTAL: readonly [string, Intrinsic][] = [
  ['vector.insert', ['T <- T U #i64', insert]],
  ['vector.extract', ['U <- T #i64', extract]],
  ['vector.reverse', ['T <- T', ({ args }) => args[0].toReversed()]],
  ['vector.splice', splice(1)],
  ['vector.partial.reduce.add', ['I <- I J', partialSums]],
  ['stepvector', ['I <-', steps]],
  ...interleaving(2),
];

export const VECTOR_INTRINSICS: Intrinsics = {
  'vector.reduce.add': ofIntegers(Op.Add),
  'vector.reduce.mul': ofIntegers(Op.Mul),
  'vector.reduce.and': ofIntegers(Op.And),
  'vector.reduce.or': ofIntegers(Op.Or),
  'vector.reduce.xor': ofIntegers(Op.Xor),
  'vector.reduce.smin': ofIntegers(Op.SMin),
  'vector.reduce.smax': ofIntegers(Op.SMax),
  'vector.reduce.umin': ofIntegers(Op.UMin),
  'vector.reduce.umax': ofIntegers(Op.UMax),
  'vector.reduce.fadd': ofFloats(Op.FAdd),
  'vector.reduce.fmul': ofFloats(Op.FMul),
  'vector.reduce.fmin': ofExtremes(ofNumbers('min')),
  'vector.reduce.fmax': ofExtremes(ofNumbers('max')),
  'vector.reduce.fminimum': ofExtremes(strict('min')),
  'vector.reduce.fmaximum': ofExtremes(strict('max')),
  'vector.splice.left': splice(1),
  'vector.splice.right': splice(-1),
  'experimental.cttz.elts': ['I <- J #i1', firstNonZero],
  'experimental.vector.compress': ['T <- T B T', compress],
  'experimental.vector.extract.last.active': ['U <- T B U', lastActive],
  'get.active.lane.mask': ['B <- I I', activeLanes],
  ...Object.fromEntries([
    ...ONCE_EXPERIMENTAL,
    ...ONCE_EXPERIMENTAL.map(([name, intrinsic]) => [`experimental.${name}`, intrinsic]),
    ...[3, 4, 5, 6, 7, 8].flatMap(interleaving),
  ]),
};
