/** Comparisons, on both ALUs. */
import { F16, F32, F64, type FormatClass } from '../float/formats.js';
import type { Real } from '../lanes/real.js';
import { Bool, type Word } from '../lanes/word.js';
import { type ByOp, type Context, forAll, forEach, longOf, SIGNS, type Sources } from '../operation.js';

/** The four ways in which two values can be related. Only those that a predicate uses cost anything. */
interface Relation {
  readonly less: Bool;
  readonly equal: Bool;
  readonly greater: Bool;
  readonly unordered: Bool;
}

type Predicate = (relation: Relation) => Bool;

const ORDERED: Readonly<Record<string, Predicate>> = {
  f: () => Bool.of(false),
  t: () => Bool.of(true),
  lt: ({ less }) => less,
  eq: ({ equal }) => equal,
  gt: ({ greater }) => greater,
};

const OF_INTEGERS: Readonly<Record<string, Predicate>> = {
  ...ORDERED,
  le: ({ greater }) => greater.not(),
  ge: ({ less }) => less.not(),
  ne: ({ equal }) => equal.not(),
  lg: ({ equal }) => equal.not(),
};

const OF_FLOATS: Readonly<Record<string, Predicate>> = {
  ...ORDERED,
  tru: ORDERED.t,
  le: ({ less, equal }) => less.or(equal),
  ge: ({ greater, equal }) => greater.or(equal),
  lg: ({ less, greater }) => less.or(greater),
  u: ({ unordered }) => unordered,
  o: ({ unordered }) => unordered.not(),
};

const NEGATED = forEach<Predicate, Predicate>(OF_FLOATS, (name, predicate) =>
  ['lt', 'eq', 'le', 'gt', 'lg', 'ge'].includes(name) ? { [`n${name}`]: (relation) => predicate(relation).not() } : {},
);

type Test = (sources: Sources, context: Context) => Bool;

/** The signalling forms differ only in the exceptions that they raise. */
function inEveryForm(name: string, test: Test): ByOp {
  const alsoToExec = (sources: Sources, context: Context) => new Array<Bool>(2).fill(test(sources, context));
  return {
    [`s_cmp_${name}`]: test,
    [`s_cmpk_${name}`]: test,
    [`v_cmp_${name}`]: test,
    [`v_cmps_${name}`]: test,
    [`v_cmpx_${name}`]: alsoToExec,
    [`v_cmpsx_${name}`]: alsoToExec,
  };
}

function relateIntegers([first, second]: Sources, width: number, signed: boolean): Relation {
  const unordered = Bool.of(false);
  if (width === 64) {
    const [a, b] = [longOf(first), longOf(second)];
    return { less: a.lt(b, signed), equal: a.eq(b), greater: b.lt(a, signed), unordered };
  }
  const [a, b] = [first[0].field(0, width, signed), second[0].field(0, width, signed)];
  return { less: a.lt(b, signed), equal: a.eq(b), greater: a.gt(b, signed), unordered };
}

/** Bits 0 and 1 of `classes` ask for signalling and quiet NaNs. The next eight run from -infinity to +infinity. */
function isOfClass<T extends Real<T>>(value: T, leastNormal: number, classes: Word): Bool {
  const { isNegative } = value;
  const size = value.abs();
  const steps = [value.isInfinite(), size.ge(leastNormal), size.gt(0)];
  const asks = (stepsFromZero: number) => isNegative.select(1 << (5 - stepsFromZero), 1 << (6 + stepsFromZero));
  const ofNumber = steps.reduceRight((others, step, i) => step.select(asks(3 - i), others), asks(0));
  return value.isNaN().select(value.hasQuietBit.select(2, 1), ofNumber).and(classes).ne(0);
}

function floatComparisons<T extends Real<T>>(type: string, Format: FormatClass<T>): ByOp {
  const relate = (sources: Sources, context: Context): Relation => {
    const format = new Format(context);
    const [a, b] = sources.map((source) => format.read(source));
    return { less: a.lt(b), equal: a.eq(b), greater: a.gt(b), unordered: a.isNaN().or(b.isNaN()) };
  };
  return {
    ...forEach({ ...OF_FLOATS, ...NEGATED }, (name, predicate) =>
      inEveryForm(`${name}_${type}`, (sources, context) => predicate(relate(sources, context))),
    ),
    ...inEveryForm(`class_${type}`, ([value, [classes]], context) => {
      const format = new Format(context);
      return isOfClass(format.unpack(value), format.leastNormal, classes);
    }),
  };
}

export const comparisons = (): ByOp => ({
  ...forAll([16, 32, 64], (width) =>
    forEach(SIGNS, (sign, signed) =>
      forEach(OF_INTEGERS, (name, predicate) =>
        inEveryForm(`${name}_${sign}${width}`, (sources) => predicate(relateIntegers(sources, width, signed))),
      ),
    ),
  ),
  ...floatComparisons('f16', F16),
  ...floatComparisons('f32', F32),
  ...floatComparisons('f64', F64),
});
