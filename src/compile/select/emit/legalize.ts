/** Fits an instruction's sources to its row: their files, their constants, the constant bus and the one literal. */
import { inlineCode, NOT_INLINE } from '../../../codec/constants.js';
import { type Constant, type Operand, type Register, register } from '../../../isa/instruction.js';
import type { InstructionSet } from '../../../isa/instruction-set.js';
import { Code, Place } from '../../../isa/registers.js';
import { type Inst, isIn, NO_MODIFIERS } from '../../machine/code.js';
import type { Source } from '../../machine/operations.js';
import type { Emitter } from './emitter.js';

export function isInline({ value, high }: Constant, { type }: Pick<Source, 'type'>, isa: InstructionSet): boolean {
  const code = inlineCode(type, value | 0, (high ?? value >> 31) | 0);
  return code !== NOT_INLINE && (code !== Code.Inv2Pi || isa.has('inv-2pi'));
}

/** A literal has 32 bits, which are the high ones of a double. How it extends to an integer depends on the instruction. */
function fitsLiteral({ value, high = value >> 31 }: Constant, { type, size }: Source): boolean {
  if (size === 1) return true;
  return size === 2 && (type.isFloat ? value === 0 : high === 0 && (value | 0) >= 0);
}

const hasModifier = (operand: Operand): boolean =>
  (operand.kind === 'register' || operand.kind === 'constant') && Boolean(operand.neg || operand.abs);

/** Before gfx10 only the short encoding has a literal. It has no modifiers, and its second source is a VGPR. */
function takesLiteral(
  { isa }: Emitter,
  { operation: { unit, definition }, defs, uses, modifiers }: Inst,
  at: number,
): boolean {
  if (unit !== 'valu') return true;
  if (modifiers.dpp_ctrl !== undefined || modifiers.dpp8 !== undefined) return false;
  if (isa.has('vop3-literal')) return true;
  const isShort = definition?.encoding === 'VOP1' || definition?.encoding === 'VOP2';
  if (!isShort || at > 0 || modifiers !== NO_MODIFIERS || uses.some(hasModifier)) return false;
  if (defs.length > 1 && (defs[1] as Register).file !== 'vcc') return false;
  return definition.sources.length === 1 || (definition.sources.length === 2 && isIn('v', uses[1]));
}

function fitConstant(operand: Constant, { type }: Source): Constant {
  if (type.bits !== 16) return operand;
  return { ...operand, value: (operand.value << 16) >> 16 };
}

/** Equal for two sources that share one read of the bus. */
const readOf = (operand: Operand, size: number): number | string =>
  operand.kind === 'register'
    ? `${operand.file}${operand.index} ${size}`
    : operand.kind === 'constant'
      ? `${operand.value} ${operand.high} ${size}`
      : 0;

function fitRegister(e: Emitter, operand: Operand, { places }: Source): Operand {
  if (operand.kind !== 'register') return operand;
  const { file, size } = operand;
  if (file === 'v' || file === 'a') {
    if (places & (file === 'v' ? Place.Vgpr : Place.Agpr)) return e.inFile(file, operand, size);
    return e.inFile(places & Place.Vgpr ? 'v' : places & Place.Agpr ? 'a' : 's', operand, size);
  }
  if (places & Place.Sgpr) return file === 's' ? e.inFile('s', operand, size) : operand;
  return e.inFile(places & Place.Vgpr ? 'v' : 'a', operand, size);
}

/** Any moves that it takes are added before the instruction is. */
export function legalize(e: Emitter, inst: Inst): void {
  const {
    operation: { commuted },
    uses,
    modifiers,
  } = inst;
  if (commuted && modifiers === NO_MODIFIERS && isIn('v', uses[0]) && !isIn('v', uses[1])) {
    inst.operation = e.operation(commuted);
    const first = uses[0];
    uses[0] = uses[1];
    uses[1] = first;
  }
  const { sources, busLimit } = inst.operation;
  const count = Math.min(sources.length, uses.length);
  let scalars = 0;
  let hasConstant = false;
  for (let i = 0; i < count; i++) {
    const operand = uses[i];
    if (operand.kind === 'register') {
      const { file, size } = operand;
      const isPlaced = size === 1 && sources[i].places & (file === 'v' ? Place.Vgpr : file === 's' ? Place.Sgpr : 0);
      if (!isPlaced) uses[i] = fitRegister(e, operand, sources[i]);
      if ((uses[i] as Register).file !== 'v') scalars++;
    } else if (operand.kind !== 'off') {
      scalars++;
      hasConstant = true;
    }
  }
  if (hasConstant || scalars > busLimit) fitScalars(e, inst, scalars);
}

/** The constant bus and the one literal. */
function fitScalars(e: Emitter, inst: Inst, scalars: number): void {
  const { uses } = inst;
  const { sources, busLimit } = inst.operation;
  const count = Math.min(sources.length, uses.length);

  const reads: (number | string)[] = [];
  const takesBus = (operand: Operand, size: number): boolean => {
    if (scalars <= busLimit) return true;
    const read = readOf(operand, size);
    return reads.includes(read) || (reads.length < busLimit && reads.push(read) > 0);
  };
  let literal: number | undefined;
  // Those that cannot be in a VGPR have the first claim on the bus.
  for (let turn = 0; turn < 2 * count; turn++) {
    const i = turn % count;
    const source = sources[i];
    const { places, size } = source;
    if (((places & Place.Vgpr) !== 0) !== turn >= count || places === Place.None) continue;
    let operand = uses[i];
    if (operand.kind === 'constant') {
      operand = uses[i] = fitConstant(operand, source);
      if (places & Place.Inline && isInline(operand, source, e.isa)) continue;
      if (operand.value === 0 && places === Place.Scalar && source.spec.role === 'offset') {
        uses[i] = register('null');
        continue;
      }
      const bits =
        size === 2 && source.type.isFloat
          ? operand.high
          : source.type.bits === 16
            ? operand.value & 0xffff
            : operand.value | 0;
      const mayBeLiteral = places & Place.Literal && fitsLiteral(operand, source) && (literal ?? bits) === bits;
      if (mayBeLiteral && takesLiteral(e, inst, i) && takesBus(operand, size)) {
        literal = bits;
        continue;
      }
      const isScalar = places & Place.Sgpr && (takesBus(operand, size) || !(places & Place.Vgpr));
      uses[i] = e.inFile(isScalar ? 's' : places & Place.Vgpr ? 'v' : 'a', operand, size);
    } else if (operand.kind === 'register' && operand.file !== 'v' && operand.file !== 'a') {
      if (!takesBus(operand, size) && places & Place.Vgpr) uses[i] = e.inFile('v', operand, size);
    }
  }
}
