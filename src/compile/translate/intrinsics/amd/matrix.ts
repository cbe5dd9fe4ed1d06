/** Matrix products. An intrinsic's name gives its instruction, whose row gives the sizes of its operands. */
import type { ModifierName } from '../../../../isa/instruction.js';
import type { Definition } from '../../../../isa/instruction-set.js';
import { formatType } from '../../../../llvm-ir/types.js';
import { MissingOperation } from '../../../ir/builder.js';
import type { Node } from '../../../ir/node.js';
import { toWords, type Values } from '../../values.js';
import type { Call, Intrinsic } from '../intrinsic.js';
import { argument, CROSS_LANE, field, inRegisters, resultOf, withoutZeros } from './operands.js';

type Settings = { [Name in ModifierName]?: number };

/** What an argument after the result is for. A letter says which matrix it concerns. */
type Parameter =
  | ('a' | 'b' | 'c' | 'index' | `scale-${'a' | 'b'}`)
  | `${'signed' | 'negated' | 'scale-byte'}-${'a' | 'b'}`
  /** Two bits: whether C is negated, and whether its magnitude is taken. */
  | 'sign-c'
  | 'upper-half'
  | ModifierName;

/** By format, how many eighths of a row's registers a factor takes: FP8, BF8, FP6, BF6 and FP4. */
const EIGHTHS = [8, 8, 6, 6, 4];

/** The type of each constant, and the most that it may be. */
const CONSTANTS: readonly (readonly [RegExp, type: string, most: number])[] = [
  [/^(cbsz|blgp)$/, '#i32', 7],
  [/^abid$/, '#i32', 15],
  [/^scale-byte/, '#i32', 3],
  [/^matrix_._fmt/, '#i32', EIGHTHS.length - 1],
  [/_scale_fmt$/, '#i32', 2],
  [/_scale$/, '#i32', 1],
  [/^sign-c$/, '#i16', 3],
  [/^(signed|negated|upper|clamp)|_reuse$/, '#i1', 1],
];

const constantOf = (parameter: Parameter) => CONSTANTS.find(([pattern]) => pattern.test(parameter));

const REUSE: readonly Parameter[] = ['matrix_a_reuse', 'matrix_b_reuse'];

/** gfx1250's products are longer than those of gfx11 and gfx12, and have more controls. */
function waveParameters(isSparse: boolean, result: string, depth: number, elements: string): Parameter[] {
  const isLate = elements === 'f32' || depth > (isSparse ? 2 : 1) * (elements === 'iu4' ? 32 : 16);
  const index: Parameter[] = isSparse ? ['index'] : [];
  if (elements.startsWith('iu'))
    return ['signed-a', 'a', 'signed-b', 'b', 'c', ...index, ...(isLate ? REUSE : []), 'clamp'];
  if (!isLate) return ['a', 'b', 'c', ...(isSparse || result === 'f32' ? index : ['upper-half' as const])];
  const addend: Parameter[] = isSparse ? ['c', 'index'] : ['sign-c', 'c'];
  if (elements === 'f8f6f4') return ['matrix_a_fmt', 'a', 'matrix_b_fmt', 'b', ...addend];
  if (elements === 'f4') return ['a', 'b', ...addend];
  return elements.includes('.')
    ? ['a', 'b', ...addend, ...REUSE]
    : ['negated-a', 'a', 'negated-b', 'b', ...addend, ...REUSE];
}

function settingsOf(call: Call, parameters: readonly Parameter[], { traits }: Definition): Settings {
  const settings: Settings = {};
  const set = (name: ModifierName, bits: number) => {
    settings[name] = (settings[name] ?? 0) | bits;
  };
  for (const [at, parameter] of parameters.slice(0, call.args.length).entries()) {
    const [, , most] = constantOf(parameter) ?? [];
    if (most === undefined) continue;
    const value = field(call, at, most);
    const place = parameter.endsWith('-b') ? 1 : 0;
    if (parameter.startsWith('signed') || parameter.startsWith('negated')) {
      set('neg_lo', value << place);
      // Where a register has two elements, each has its own bit.
      if (parameter.startsWith('negated') && !call.name.endsWith('.f32')) set('neg_hi', value << place);
    } else if (parameter.startsWith('scale-byte')) {
      set('op_sel', (value & 1) << place);
      set('op_sel_hi', (value >> 1) << place);
    } else if (parameter === 'sign-c') {
      set('neg_lo', (value & 1) << 2);
      set('neg_hi', (value >> 1) << 2);
    } else if (parameter === 'upper-half') {
      if (value && !traits.has('op_sel')) throw new MissingOperation(call.name);
      set('op_sel', value << 2);
    } else set(parameter === 'blgp' && traits.has('neg') ? 'neg' : (parameter as ModifierName), value);
  }
  return settings;
}

/** The sizes of some products depend on the GPU and on the size of its waves. */
function wrongSize({ t, b, name, types, type }: Call, at: number | undefined, size: number): Values {
  const what = at === undefined ? `the result, ${formatType(type)},` : `argument ${at + 1}, ${formatType(types[at])},`;
  const { processor, wavefrontSize } = b.isa;
  throw t.error(`${what} of @llvm.${name} must have ${32 * size} bits on ${processor.name} in wave${wavefrontSize}`);
}

/** Scales that are both the constant zero stand for none. */
function withoutIdleScales(call: Call, definition: Definition, parameters: readonly Parameter[]): Definition {
  const isIdle = (parameter: Parameter, at: number) =>
    !parameter.startsWith('scale') || (parameter.startsWith('scale-byte') ? true : call.args[at][0].is(0));
  const isScaledMfma = definition.encoding === 'MFMA' && definition.traits.has('scaled');
  return isScaledMfma && parameters.every(isIdle)
    ? call.b.isa.definitionOf(definition.op.replace('_scale', ''))
    : definition;
}

function multiply(call: Call, mnemonic: string, all: readonly Parameter[], keepsOtherHalf: boolean): Values {
  const { b } = call;
  const named = b.isa.find(mnemonic);
  // Assemblers take the products of gfx12 for gfx1250 too, which has only its own.
  const isOutdated = b.isa.has('gfx1250') && !all.includes('sign-c') && !all.includes('matrix_a_reuse');
  if (!named || isOutdated) throw new MissingOperation(mnemonic);
  const definition = withoutIdleScales(call, named, all);
  const { op, sources, results, traits } = definition;
  const parameters = definition === named ? all : all.filter((each) => !each.startsWith('scale'));
  const settings = settingsOf(call, parameters, definition);
  const isSparse = sources[2].type === 'index';
  const operand = (parameter: Parameter, size: number): Node => {
    const at = parameters.indexOf(parameter);
    const value = argument(call, at);
    if (value.size !== size) wrongSize(call, at, size);
    return value;
  };
  const factor = (parameter: 'a' | 'b', { size }: { size: number }): Node => {
    if (!traits.has('formats')) return operand(parameter, size);
    const format = settings[`matrix_${parameter}_fmt`] ?? settings[parameter === 'a' ? 'cbsz' : 'blgp'] ?? 0;
    if (format >= EIGHTHS.length) throw call.t.error(`@llvm.${call.name} has no format ${format}`);
    const [at, needed] = [parameters.indexOf(parameter), (size * EIGHTHS[format]) / 8];
    const words = toWords(b, call.types[at], call.args[at]);
    if (words.length < needed) wrongSize(call, at, needed);
    return inRegisters(b, b.tuple(words.slice(0, needed)));
  };
  const addend = operand('c', (isSparse ? results[0] : sources[2]).size);
  const args = [factor('a', sources[0]), factor('b', sources[1])];
  if (isSparse) args.push(operand('index', sources[2].size), addend);
  // An addend with no other use is replaced in its registers.
  else args.push(keepsOtherHalf ? inRegisters(b, addend) : addend);
  if (sources.length > 3) args.push(operand('scale-a', sources[3].size), operand('scale-b', sources[4].size));
  const { op_sel_hi } = settings;
  const modifiers = op_sel_hi === undefined ? withoutZeros(settings) : { ...withoutZeros(settings), op_sel_hi };
  const product = b.machine({ op, modifiers, isTied: isSparse, ...CROSS_LANE }, ...args);
  const { type } = call;
  const bits = type.kind === 'vector' && type.element.kind !== 'pointer' ? type.count * type.element.bits : 64;
  return bits === 32 * product.size ? resultOf(call, product) : wrongSize(call, undefined, product.size);
}

const MFMA =
  /^(mfma|smfmac|mfma\.scale)\.[fi]\d\d\.\d+x\d+x\d+(\.?(b?f16|x?f32|f64|i8|f8f6f4)|bf16\.1k|(\.(fp8|bf8)){2})$/;
const WMMA =
  /^(wmma|swmmac|wmma\.scale|wmma\.scale16)\.(\w+)\.\d+x\d+x(\d+)\.(b?f16|f32|iu[48]|f4|f8f6f4|(?:fp8|bf8)\.(?:fp8|bf8))(\.tied)?$/;

function parametersOf(name: string): Parameter[] | undefined {
  const [, unit] = MFMA.exec(name) ?? [];
  if (unit === 'mfma') return ['a', 'b', 'c', 'cbsz', 'abid', 'blgp'];
  if (unit === 'smfmac') return ['a', 'b', 'c', 'index', 'cbsz', 'abid'];
  if (unit) return ['a', 'b', 'c', 'cbsz', 'blgp', 'scale-byte-a', 'scale-a', 'scale-byte-b', 'scale-b'];
  const [, kind, result, depth, elements] = WMMA.exec(name) ?? [];
  if (!kind) return undefined;
  const parameters = waveParameters(kind === 'swmmac', result, Number(depth), elements);
  if (!kind.includes('scale')) return parameters;
  const scale = (x: 'a' | 'b'): Parameter[] => [`matrix_${x}_scale`, `matrix_${x}_scale_fmt`, `scale-${x}`];
  return [...parameters, ...scale('a'), ...scale('b'), ...REUSE];
}

export function matrixIntrinsic(name: string): Intrinsic | undefined {
  const parameters = parametersOf(name);
  if (!parameters) return undefined;
  const words = parameters.map((parameter) => constantOf(parameter)?.[1] ?? (parameter === 'c' ? 'U' : '*'));
  const signatures = [`${name.startsWith('wmma.bf16f32') ? 'T' : 'U'} <- ${words.join(' ')}`];
  // LLVM 21 has no clamp on gfx1250.
  if (parameters.at(-2) === 'matrix_b_reuse' && parameters.at(-1) === 'clamp')
    signatures.push(`U <- ${words.slice(0, -1).join(' ')}`);
  const mnemonic = `v_${name.replace('.tied', '').replaceAll('.', '_')}`;
  return [signatures.join('|'), (call) => multiply(call, mnemonic, parameters, name.endsWith('.tied'))];
}
