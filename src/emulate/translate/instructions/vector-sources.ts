/** Fetches the sources of a vector ALU instruction: the part of a register that each names, with its modifiers. */
import { CONSTANT_TYPES } from '../../../codec/constants.js';
import { type Constant, type Operand, Selection } from '../../../isa/instruction.js';
import type { Definition, InstructionSet } from '../../../isa/instruction-set.js';
import { isHalf, type OperandSpec, type OperandType, type ValueType } from '../../../isa/signature.js';
import { type Word, word } from '../../../semantics/lanes/word.js';
import { Field } from '../../state/layout.js';
import { isVector, type Placed, type Translation, toI64 } from '../translation.js';

/** The first bit and the width of each `Selection`. */
export const selectedField = (selection: Selection): [offset: number, width: number] =>
  selection === Selection.Dword
    ? [0, 32]
    : selection < Selection.Word0
      ? [8 * selection, 8]
      : [16 * (selection & 1), 16];

const isInlineFloat = ({ value }: Constant): boolean => value < -16 || value > 64;

/** A constant's value has an inline float in the low bits, as an assembler reads it. The hardware has its own ways. */
function inlineBits(
  constant: Constant,
  type: OperandType,
  isSingle: boolean,
  { traits, encoding }: Definition,
  isa: InstructionSet,
): number {
  const bits = constant.value;
  // The only pairs in a dual-issue instruction are those of dot products.
  const isDot = (type === 'v2f16' || type === 'v2bf16') && (traits.has('dot') || encoding === 'VOPD');
  if (isDot && isa.has('dot-splats-constants')) return inBothHalves(bits);
  if (!isInlineFloat(constant)) return bits;
  if (isSingle) return type === 'f16' ? singleOfHalf(bits) : singleOfBfloat(bits);
  if (type === 'bf16') return inBothHalves(bits);
  return type === 'v2bf16' ? singleOfBfloat(bits) : bits;
}

const inBothHalves = (bits: number): number => (bits << 16) | (bits & 0xffff);

/** The inline float that has these bits as one type, as another. 1/(2π) has more digits in the wider type. */
const retyped =
  (from: ValueType, to: ValueType) =>
  (bits: number): number =>
    CONSTANT_TYPES[to].floats[CONSTANT_TYPES[from].floats.findIndex((each) => (each | 0) === (bits | 0))];

const singleOfHalf = retyped('f16', 'f32');
const singleOfBfloat = retyped('bf16', 'f32');
const halfOfSingle = retyped('f32', 'f16');

/** The assembler reads an inline float as a single for some of the scalar ALU's halves. The hardware gives a half. */
export const asScalarSource = (operand: Operand, { type }: OperandSpec): Operand =>
  type === 'sf16' && operand.kind === 'constant' && !operand.literal && isInlineFloat(operand)
    ? { ...operand, value: halfOfSingle(operand.value) }
    : operand;

function readMask(translation: Translation, operand: Operand): Word {
  const { loop } = translation;
  const offset = operand.kind === 'register' ? translation.offsetOf(operand) : Field.Sink;
  return (offset === Field.Sink ? loop.spread(toI64(translation.scalarLong(operand))) : loop.readMask(offset)).mask;
}

/** `moved` is what DPP fetched in place of the register. */
export function fetchSource(translation: Translation, instruction: Placed, index: number, moved?: Word[]): Word[] {
  const { uses, modifiers, definition } = instruction;
  const operand = uses[index];
  const spec: OperandSpec = definition.sources[index];
  if (spec.type === 'mask') return [readMask(translation, operand)];
  if (operand.kind !== 'register' && operand.kind !== 'constant') return [word(0)];
  const isSplat = spec.type === 'v2f32' && !isVector(operand) && translation.isa.has('packed-scalar-splat');
  const size = isSplat ? 1 : operand.kind === 'register' ? operand.size : constantSize(spec);
  const words = moved ?? translation.laneWords(operand, size);
  const isMix = definition.traits.has('mix');
  const isSingle = isMix && (((modifiers.op_sel_hi ?? 0) >> index) & 1) === 0;
  const isNarrow = (isHalf(spec.type) || spec.type === 'k16') && !isSingle;
  if (operand.kind === 'constant' && !operand.literal) {
    words[0] = word(inlineBits(operand, spec.type, isSingle, definition, translation.isa));
  }
  const selection = index === 0 ? modifiers.src0_sel : index === 1 ? modifiers.src1_sel : undefined;
  if (selection !== undefined) words[0] = words[0].field(...selectedField(selection), operand.sext);
  else if (
    isNarrow &&
    ((operand.kind === 'register' && operand.half === 'high') || ((modifiers.op_sel ?? 0) >> index) & 1)
  ) {
    words[0] = words[0].shr(16);
  }
  const sign = signBits(spec.type, isNarrow);
  const top = spec.type === 'v2f32' ? words.keys() : [words.length - 1];
  for (const at of top) {
    if (operand.abs) words[at] = words[at].and(~sign);
    if (operand.neg) words[at] = words[at].xor(sign);
  }
  return words;
}

const signBits = (type: OperandType, isNarrow: boolean): number =>
  isNarrow ? 0x8000 : type === 'v2f16' || type === 'v2bf16' ? 0x80008000 | 0 : 1 << 31;

const constantSize = ({ type, size }: OperandSpec): number => (type === 'k64' ? 2 : Math.max(size, 1));
