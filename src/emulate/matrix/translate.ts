/** Runs an MFMA or a WMMA: it stages the factors, and then multiplies them. All lanes take part, whatever EXEC holds. */
import type { Operand } from '../../isa/instruction.js';
import type { Definition } from '../../isa/instruction-set.js';
import { floatModeOf, ModeBit } from '../../semantics/float/mode.js';
import { type Word, word } from '../../semantics/lanes/word.js';
import { E8M0 } from '../../semantics/matrix/elements.js';
import { type Matrix, type Product, productOf } from '../../semantics/matrix/product.js';
import { call, type Expr } from '../../wasm/expression.js';
import { i32 } from '../../wasm/instructions.js';
import type { Routine } from '../../wasm/linker.js';
import { Field, Staging } from '../state/layout.js';
import { unsupported } from '../state/plan.js';
import { copyRegister } from '../translate/instructions/lanes.js';
import { isVector, type Placed, type Translation, type Translator } from '../translate/translation.js';
import { multiply } from './multiply.js';
import { unpack } from './unpack.js';

/** The routines that all instructions with the same modifiers, mode and kinds of operands call. */
interface Routines {
  readonly product: Product;
  readonly inputs: readonly { source: number; place: Staging; matrix: Matrix; routine: Routine }[];
  readonly multiply: Routine;
}

/** The scales of A are this source, and those of B the next. */
const FIRST_SCALE = 3;

function newRoutines({ isa, wavefrontSize }: Translation, { op, uses, modifiers, mode }: Placed): Routines {
  const product = productOf(op, modifiers, floatModeOf(mode, isa), isa);
  if (typeof product === 'string') throw unsupported(`${op} ${product}, since AMD does not define the result`);
  const input = (source: number, place: Staging, matrix: Matrix, inPairs = false) => {
    const routine = unpack({ matrix, wavefrontSize, inPairs, isScalar: !isVector(uses[source]) });
    return { source, place, matrix, routine };
  };
  const { a, b, indices, scales, arithmetic } = product;
  const inputs = [
    input(0, Staging.A, a, arithmetic.takesPairs),
    input(1, Staging.B, b, arithmetic.takesPairs),
    ...(indices ? [input(2, Staging.Indices, indices)] : []),
    ...scales.map((matrix, i) => input(FIRST_SCALE + i, i === 0 ? Staging.AScales : Staging.BScales, matrix)),
  ];
  return { product, inputs, multiply: multiply(product, wavefrontSize, !isVector(uses[2])) };
}

/** An unrolled loop has hundreds of instructions that differ only in their registers. */
const known = new WeakMap<Definition, Map<string, Routines>>();

function routinesOf(translation: Translation, instruction: Placed): Routines {
  const { definition, modifiers, mode, uses } = instruction;
  const key = JSON.stringify([modifiers, mode, uses.map(isVector)]);
  const variants = known.get(definition) ?? new Map<string, Routines>();
  const routines = variants.get(key) ?? newRoutines(translation, instruction);
  known.set(definition, variants.set(key, routines));
  return routines;
}

/** The code of a scale that is not in a VGPR. */
function scalarScale(translation: Translation, { op, definition }: Placed, operand: Operand, { type }: Matrix): Word {
  const [bits] = translation.scalarWords(operand, 1);
  if (definition.encoding === 'MFMA') {
    // A float gives its exponent. What an integer gives is not defined, except that each byte of zero is zero too.
    const { constant } = bits;
    if (constant !== undefined && (constant === 0 || constant < -16 || constant > 64)) return bits.field(23, 8);
    throw unsupported(`${op} with a scale that is neither in a VGPR nor a float`);
  }
  if (operand.kind !== 'constant' || operand.value !== 0) return bits.and(0xff);
  if (type !== E8M0) throw unsupported(`${op} with the constant 0 for a scale that is not E8M0`);
  return word(127);
}

/** A 16-bit constant fills both halves of a register. */
function constantAddend(translation: Translation, operand: Operand, { type }: Matrix): Expr[] {
  const [low, high] = translation.scalarWords(operand, 2);
  const first = type.bits === 16 ? low.and(0xffff).mul(0x10001) : low;
  return [first.scalar, (type.bits === 64 ? high : first).scalar];
}

/** The last arguments of `multiply`. It writes D as it reads C, so a C that D would spoil is copied first. */
function addendOf(translation: Translation, { defs, uses }: Placed, { shape, c, d }: Product, staging: Expr): Expr[] {
  const [result] = defs;
  const addend = shape.isSparse ? result : uses[2];
  if (!isVector(addend) || !isVector(result)) return constantAddend(translation, addend, c);
  const { writer, stride } = translation;
  const [from, to] = [translation.offsetOf(addend), translation.offsetOf(result)];
  const overlaps = from < to + stride * result.size && to < from + stride * addend.size;
  if (!overlaps || (from === to && c.pitch === d.pitch)) return [translation.addressOf(from)];
  for (let at = 0; at < stride * addend.size; at += stride) {
    writer.run(call(copyRegister(stride), i32.add(staging, Staging.C + at), translation.addressOf(from + at)));
  }
  return [i32.add(staging, Staging.C)];
}

export const matrixProduct: Translator = (translation, instruction) => {
  const { op, defs, uses, mode } = instruction;
  if (translation.isa.has('cdna1') && (mode >> ModeBit.GprIndexing) & 1) {
    throw unsupported(`${op} after s_set_gpr_idx_on`);
  }
  const routines = routinesOf(translation, instruction);
  const addressOf = (operand: Operand) => translation.addressOf(translation.offsetOf(operand));
  const staging = i32.load(translation.state, Field.Staging);
  translation.loop.flush();
  const unpacking = routines.inputs.map(({ source, place, matrix, routine }) => {
    const operand = uses[source];
    const from = isVector(operand)
      ? addressOf(operand)
      : scalarScale(translation, instruction, operand, matrix).mul(0x01010101).scalar;
    return call(routine, i32.add(staging, place), from);
  });
  const addend = addendOf(translation, instruction, routines.product, staging);
  translation.writer.run(...unpacking, call(routines.multiply, staging, addressOf(defs[0]), ...addend));
};
