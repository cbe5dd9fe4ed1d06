/** Lane functions in JavaScript, for what is too rare to be worth writing in the notation. */
import { call, type Expr, Type, withFallback } from '../../wasm/expression.js';
import { f64x2, v128 } from '../../wasm/instructions.js';
import { hostFunction, routine } from '../../wasm/linker.js';
import { Double } from './real.js';
import type { Bool } from './word.js';

const repeated = (type: Type, count: number): Type[] => new Array(count).fill(type);

export interface DoubleFunction {
  (...operands: Double[]): Double;
  /** `usual`, except that this function is called for the lanes around any where `isHard` holds. */
  instead(usual: Double, isHard: Bool, ...operands: Double[]): Double;
}

/** An engine need not keep the payload of a NaN that passes through `compute`. */
export function doubleFunction(name: string, compute: (...values: number[]) => number): DoubleFunction {
  const host = hostFunction(name, repeated(Type.F64, compute.length), Type.F64, (_, ...args) => compute(...args));
  const pairs = routine(`${name} pair`, repeated(Type.V128, compute.length), Type.V128, (writer, ...halves) => {
    const at = (lane: number) => call(host, ...halves.map((half) => f64x2.extract_lane(half, lane)));
    writer.return(f64x2.replace_lane(f64x2.splat(at(0)), 1, at(1)));
  });
  const always = (...operands: Double[]) => Double.map((...halves) => call(pairs, ...halves), ...operands);
  return Object.assign(always, {
    instead(usual: Double, isHard: Bool, ...operands: Double[]): Double {
      const condition = v128.any_true(isHard.mask.expr);
      return Double.map((value: Expr, ...halves) => withFallback(value, condition, pairs, halves), usual, ...operands);
    },
  });
}
