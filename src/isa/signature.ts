/**
 * What an instruction writes and reads: `f32 mask <- f32 f32 ; traits`. An operand is
 *
 *     +        it is both read and written
 *     ~        it is written in part or not at all, and the rest keeps its old value
 *     vs:      the only places it may be: v VGPR, a AGPR, s SGPR, c any constant, i an inline constant,
 *              r a scalar register but no `src_` value, l a literal, n null, d lds_direct
 *     f32      its type, or a name that its format gives a meaning, such as `addr` or `label`
 *     [8|4]    its size in registers, in wave32 and in wave64
 *     /sext    its modifiers where its type does not imply them: `plain`, `sext` or `neg-abs`
 *
 * `scc`, `vcc`, `exec` and `m0` are used without being named in the source. A word that is not known here is an error.
 */
import { isTrait, type Trait } from './traits.js';

/** How a constant is converted for an operand, and how many bits it has. `v2` types hold a pair. */
const TYPE_BITS = {
  i16: 16,
  f16: 16,
  bf16: 16,
  /** A half for the scalar ALU, where an integer is never taken for the bits of an inline float. */
  sf16: 16,
  v2i16: 32,
  v2f16: 32,
  v2bf16: 32,
  /** A pair of halves, both of which an inline float fills. */
  splatf16: 32,
  i32: 32,
  f32: 32,
  v2i32: 64,
  v2f32: 64,
  i64: 64,
  f64: 64,
} as const;

export type ValueType = keyof typeof TYPE_BITS;
export const isValueType = (name: string): name is ValueType => name in TYPE_BITS;
export const isFloat = (type: OperandType): boolean => /f(16|32|64)$/.test(type);
export const isHalf = (type: OperandType): boolean =>
  type === 'i16' || type === 'f16' || type === 'bf16' || type === 'sf16';

/** The immediates of scalar instructions. `imm?` may be left out. */
// biome-ignore format: These lists read better with several words to a line.
const IMMEDIATE_TYPES = [
  'imm', 'imm?', 'simm16', 'hex16', 'u16', 'label', 'waitcnt', 'depctr', 'delay', 'hwreg', 'sendmsg', 'gpr_idx',
  'version',
] as const;

// biome-ignore format: These lists read better with several words to a line.
const OTHER_TYPES = [
  // Bits with no type. A matrix factor has only a size.
  '', 'b16', 'b32', 'b64', 'b96', 'b128', 'b192', 'b256', 'b320', 'b512', 'b1024', 'd16x1', 'd16x2', 'd16x3', 'd16x4',
  'k16', 'k32', 'k64', 'mask', 'index', 'barrier', 'attr', 'param',
  'addr', 'base', 'saddr', 'lds-addr', 'rsrc', 'probe', 'prefetch',
  'data', 'coords', 'lod', 'clamp', 'offset', 'bias', 'compare', 'gradients', 'gradients16', 'sampler',
] as const;

export type ImmediateType = (typeof IMMEDIATE_TYPES)[number];
export type OperandType = ValueType | ImmediateType | (typeof OTHER_TYPES)[number];

const TYPES: ReadonlySet<string> = new Set([...Object.keys(TYPE_BITS), ...IMMEDIATE_TYPES, ...OTHER_TYPES]);
export const isImmediateType = (type: string): type is ImmediateType => IMMEDIATE_TYPES.includes(type as ImmediateType);

const IMPLICIT_REGISTERS = ['scc', 'vcc', 'exec', 'm0'] as const;
export type ImplicitRegister = (typeof IMPLICIT_REGISTERS)[number];

export interface OperandSpec {
  readonly type: OperandType;
  /** In registers. Zero for an operand whose format decides, or that is no register. */
  readonly size: number;
  readonly places: string | undefined;
  readonly modifiers: 'plain' | 'sext' | 'neg-abs' | undefined;
  readonly reads: boolean;
  readonly writes: boolean;
  /** Whether it is read only because some of its bits may keep their old value. */
  readonly merges: boolean;
}

export interface Signature {
  readonly results: readonly OperandSpec[];
  readonly sources: readonly OperandSpec[];
  readonly implicitWrites: readonly ImplicitRegister[];
  readonly implicitReads: readonly ImplicitRegister[];
  /** Whether it writes only some fields of M0. */
  readonly mergesM0: boolean;
  /** The value of `name=value`, or the empty string. */
  readonly traits: ReadonlyMap<Trait, string>;
}

/** Chooses from `wave32|wave64`. */
export const forWave = (choices: string, wavefrontSize: number): number =>
  Number(choices.split('|').at(wavefrontSize === 32 ? 0 : -1));

function sizeOf(type: string, wavefrontSize: number): number {
  if (type === 'mask') return wavefrontSize / 32;
  const bits = isValueType(type) ? TYPE_BITS[type] : Number(/^b(\d+)$/.exec(type)?.[1] ?? 0);
  return Math.ceil(bits / 32);
}

const isImplicit = (word: string): word is ImplicitRegister => IMPLICIT_REGISTERS.includes(word as ImplicitRegister);

const OPERAND = /^([+~]?)(?:([vascirlnd]+):)?([^[/]*)(?:\[(.*)\])?(?:\/(plain|sext|neg-abs))?$/;

function parseOperand(word: string, isResult: boolean, wavefrontSize: number): OperandSpec {
  const [, mark, places, type, sizes, modifiers] = OPERAND.exec(word) ?? [];
  if (!TYPES.has(type)) throw new Error(`an instruction table has the unknown operand '${word}'`);
  return {
    type: type as OperandType,
    size: sizes ? forWave(sizes, wavefrontSize) : sizeOf(type, wavefrontSize),
    places,
    modifiers: modifiers as OperandSpec['modifiers'],
    reads: !isResult || mark !== '',
    writes: isResult || mark !== '',
    merges: mark === '~',
  };
}

function parseTraits(words: readonly string[]): Map<Trait, string> {
  const traits = new Map<Trait, string>();
  for (const word of words) {
    if (word.startsWith('@')) continue;
    const [name, value = ''] = word.split('=');
    if (!isTrait(name)) throw new Error(`an instruction table has the unknown trait '${name}'`);
    traits.set(name, value);
  }
  return traits;
}

export function parseSignature(text: string, wavefrontSize: number): Signature {
  const parts = text.replace('~m0', 'm0').split(/<-|;/);
  const [results, sources, traits = []] = parts.map((part) => part.split(' ').filter(Boolean));
  const operands = (words: string[], isResult: boolean): OperandSpec[] =>
    words.filter((word) => !isImplicit(word)).map((word) => parseOperand(word, isResult, wavefrontSize));
  return {
    results: operands(results, true),
    sources: operands(sources, false),
    implicitWrites: results.filter(isImplicit),
    implicitReads: sources.filter(isImplicit),
    mergesM0: text.includes('~m0'),
    traits: parseTraits(traits),
  };
}
