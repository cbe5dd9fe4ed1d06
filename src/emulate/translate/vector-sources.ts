/** Fetches the sources of a vector ALU instruction: the part of a register that each names, with its modifiers. */
import { type Constant, type Operand, Selection } from '../../isa/instruction.js';
import type { InstructionSet } from '../../isa/instruction-set.js';
import { isHalf, type OperandSpec, type OperandType } from '../../isa/signature.js';
import { type Word, word } from '../../semantics/lanes/word.js';
import { Field } from '../state/layout.js';
import { type Placed, type Translation, toI64 } from './translation.js';

/** The first bit and the width of each `Selection`. */
export const selectedField = (selection: Selection): [offset: number, width: number] =>
  selection === Selection.Dword
    ? [0, 32]
    : selection < Selection.Word0
      ? [8 * selection, 8]
      : [16 * (selection & 1), 16];

const isInlineFloat = ({ literal, value }: Constant): boolean => !literal && (value < -16 || value > 64);

/** A constant's value has an inline float in the low bits, as an assembler reads it. The hardware has its own ways. */
function inlineFloat(
  bits: Word,
  type: OperandType,
  isSingle: boolean,
  { definition }: Placed,
  isa: InstructionSet,
): Word {
  if (isSingle) return type === 'f16' ? word(singleOfHalf(bits.constant ?? 0)) : bits.shl(16);
  const isPair = type === 'v2f16' || type === 'v2bf16';
  if (type === 'bf16' || (isPair && definition.traits.has('dot') && isa.has('dot-splats-constants')))
    return bits.mul(0x10001);
  return type === 'v2bf16' ? bits.shl(16) : bits;
}

/** The inline floats are all normal. */
const singleOfHalf = (bits: number): number => ((bits & 0x8000) << 16) | (((bits & 0x7fff) << 13) + (112 << 23));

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
  const size = operand.kind === 'register' ? operand.size : constantSize(spec, translation.isa);
  const words = moved ?? translation.laneWords(operand, size);
  const isMix = definition.traits.has('mix');
  const isSingle = isMix && (((modifiers.op_sel_hi ?? 0) >> index) & 1) === 0;
  const isNarrow = (isHalf(spec.type) || spec.type === 'k16') && !isSingle;
  if (operand.kind === 'constant' && isInlineFloat(operand)) {
    words[0] = inlineFloat(words[0], spec.type, isSingle, instruction, translation.isa);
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

function constantSize({ type, size }: OperandSpec, isa: InstructionSet): number {
  if (type === 'v2f32' && isa.has('packed-scalar-splat')) return 1;
  return type === 'k64' ? 2 : Math.max(size, 1);
}
