// Runs many small computations in one kernel, each on many rows of arguments, and compares them with references.
import { expect, test } from 'vitest';
import { runIr } from '../harness.js';
import { decode, edgesOf, encode, isFloat, sampler, signBit, widthOf } from './numbers.js';

/** The oldest and the newest, and one between. A GPU with `uniform` after it computes with the scalar unit where it can. */
const TARGETS = ['gfx700', 'gfx942', 'gfx1250', 'gfx1151 uniform'];

const ROWS = 128;
const SLOT = 16;
const RUBBISH = [-1n, 0x123456789abcdef5n, 0n];

/**
 * A case has the IR that computes `%r` from `%0`, `%1` and so on, the types of both, and `reference`. That is given the
 * bits of the arguments. It gives bits, a number for a float, or undefined where any result is right.
 */
export const computation = (result, parameters, text, reference, options) => ({
  result,
  parameters,
  text,
  reference,
  ...options,
});

/** A parameter with a space in it is a constant, such as `i1 false`. */
export function intrinsic(result, name, parameters, reference, options) {
  const args = parameters.map((type, i) => (type.includes(' ') ? type : `${type} %${i}`));
  const variables = parameters.filter((type) => !type.includes(' '));
  const call = `call ${options?.flags ?? ''} ${options?.whole ?? result} @llvm.${name}(${args.join(', ')})`;
  const text = options?.whole
    ? `%both = ${call}\n%r = extractvalue ${options.whole} %both, ${options.field}`
    : `%r = ${call}${options?.metadata ?? ''}`;
  return computation(result, variables, text, reference, options);
}

/** Makes a reference on bits from one on the numbers that they are. */
export const onNumbers =
  (type, compute) =>
  (...args) =>
    compute(...args.map((bits) => decode(type, bits)));

function kernelOf(cases, isUniform, attributes) {
  let inputs = 0;
  const parts = cases.map(({ result, parameters, text }, c) => {
    const place = (name, base, column) =>
      `%${name} = getelementptr i8, ptr addrspace(1) %${base}, i64 ${column * ROWS * SLOT}`;
    const loads = parameters.flatMap((type, i) => [
      place(`p${i}`, 'inRow', inputs++),
      `%w${i} = load <2 x i64>, ptr addrspace(1) %p${i}, align 16`,
      `%l${i} = bitcast <2 x i64> %w${i} to i128`,
      `%n${i} = ${type === 'i128' ? 'bitcast' : 'trunc'} i128 %l${i} to i${widthOf(type)}`,
      `%${i} = bitcast i${widthOf(type)} %n${i} to ${type}`,
    ]);
    const lines = [...loads, text, place('q', 'outRow', c), `store ${result} %r, ptr addrspace(1) %q, align 16`];
    return lines.join('\n').replace(/%(?!inRow|outRow)(\w+)/g, `%c${c}.$1`);
  });
  return `
define amdgpu_kernel void @k(ptr addrspace(1) noalias readonly %in, ptr addrspace(1) noalias %out) ${attributes} {
  %row = call i32 @llvm.amdgcn.${isUniform ? 'workgroup' : 'workitem'}.id.x()
  %inRow = getelementptr [16 x i8], ptr addrspace(1) %in, i32 %row
  %outRow = getelementptr [16 x i8], ptr addrspace(1) %out, i32 %row
  ${parts.join('\n')}
  ret void
}
!0 = !{float 2.5}
!1 = !{float 1.0}`;
}

/** The edges of the first argument come first, then any rows that the case names, and then samples. */
function rowsOf({ parameters, rows = [], limit = (args) => args }, sample) {
  const edges = edgesOf(parameters[0]).map((edge) => [edge, ...parameters.slice(1).map(sample)]);
  const given = [...rows, ...edges];
  return Array.from({ length: ROWS }, (_, i) => limit(given[i] ?? parameters.map(sample)));
}

function isRight({ result, ulps = 0, absolute = 0 }, actual, wanted) {
  if (typeof wanted !== 'number' || !isFloat(result)) return actual === BigInt.asUintN(widthOf(result), BigInt(wanted));
  if (Number.isNaN(wanted) || Number.isNaN(decode(result, actual))) return Object.is(decode(result, actual), wanted);
  const distance = Number(actual - encode(result, wanted));
  const hasSign = ((actual ^ encode(result, wanted)) & signBit(result)) === 0n;
  return (hasSign && Math.abs(distance) <= ulps) || Math.abs(decode(result, actual) - wanted) < absolute;
}

async function checkCases(cases, target, attributes, seed = 1) {
  const sample = sampler(seed);
  const rows = cases.map((each) => rowsOf(each, sample));
  const wanted = cases.map(({ reference }, c) => rows[c].map((args) => reference(...args)));
  // Each argument is cut from a wider value, so its register has other bits above it.
  const columns = cases.flatMap(({ parameters }, c) =>
    parameters.flatMap((type, i) => rows[c].map((args, row) => args[i] | (RUBBISH[row % 3] << BigInt(widthOf(type))))),
  );
  const input = BigUint64Array.from(columns.flatMap((bits) => [bits, bits >> 64n]));
  const [gpu, isUniform] = target.split(' ');
  const output = new BigUint64Array(2 * ROWS * cases.length);
  const launch = isUniform ? { groups: [ROWS], groupSize: [1] } : { groupSize: [ROWS] };
  await runIr(kernelOf(cases, isUniform, attributes), gpu, [input, output], launch);
  const misses = cases.flatMap((each, c) => {
    const actualAt = (row) => {
      const at = 2 * (c * ROWS + row);
      return BigInt.asUintN(widthOf(each.result), output[at] | (output[at + 1] << 64n));
    };
    const row = wanted[c].findIndex((value, i) => value !== undefined && !isRight(each, actualAt(i), value));
    if (row < 0) return [];
    const show = (type, bits) => `0x${bits.toString(16)}${isFloat(type) ? ` (${decode(type, bits)})` : ''}`;
    const args = rows[c][row].map((bits, i) => show(each.parameters[i], bits));
    return `${each.text} on ${args.join(', ')} gives ${show(each.result, actualAt(row))}, not ${wanted[c][row]}`;
  });
  expect(misses).toEqual([]);
}

/** `step` makes a vector of two from `%x` and `%y`. `compute` is given the bits of their elements, and which they are. */
export function ofPairs(type, step, compute) {
  const vector = `<2 x ${type}>`;
  const text = `%x = bitcast i32 %0 to ${vector}\n%y = bitcast i32 %1 to ${vector}\n%z = ${step}\n%r = bitcast ${vector} %z to i32`;
  return computation('i32', ['i32', 'i32'], text, (x, y) => {
    const halves = [0n, 16n].map((shift, i) => compute((x >> shift) & 0xffffn, (y >> shift) & 0xffffn, i));
    return halves.includes(undefined) ? undefined : (BigInt(halves[0]) & 0xffffn) | (BigInt(halves[1]) << 16n);
  });
}

/** There is a group of cases for each type. To save time the targets share the cases, in another way for each group. */
export function testOnTargets(groups, attributes = '') {
  for (const [at, target] of TARGETS.entries()) {
    const isOwn = (turn) => groups.length === 1 || turn % TARGETS.length === at;
    const cases = groups.flatMap((group, g) => group.filter((_, i) => isOwn(g + i)));
    test(`on ${target}`, () => checkCases(cases, target, attributes));
  }
}
