/** All that decides a matrix instruction's result, worked out from its operation, its modifiers and the mode. */
import type { Modifiers, Op } from '../../isa/instruction.js';
import type { InstructionSet } from '../../isa/instruction-set.js';
import type { FloatMode } from '../float/mode.js';
import { SMALL_FORMATS, type SmallType, smallFormat } from '../float/small.js';
import { type Arithmetic, DOUBLES, integers, narrowing, scaling, singles } from './arithmetic.js';
import {
  bfloat,
  DOUBLE,
  E8M0,
  type ElementType,
  flushing,
  half,
  integer,
  type ResultType,
  smallFloat,
  WORD,
  XF32,
} from './elements.js';
import { type Layout, type Layouts, layoutsOf, type Side } from './layouts.js';
import { type Shape, type SumType, shapeOf } from './shape.js';

/** What belongs in lane `n` is read from lane `(n & mask) + offset`, which wraps around. */
export type Route = readonly [mask: number, offset: number];

/** How a matrix is found in the registers of an operand. */
export interface Matrix<Type extends ElementType = ElementType> {
  readonly type: Type;
  readonly layout: Layout;
  /** Where a lane's first element starts in its registers, and how many bits further on each next one does. */
  readonly firstBit: number;
  readonly pitch: number;
  readonly route?: Route;
  /** The sign bits that are cleared, and those that are then flipped, in each word that has some. */
  readonly abs?: number;
  readonly neg?: number;
}

export interface Product {
  readonly shape: Shape;
  readonly a: Matrix;
  readonly b: Matrix;
  readonly c: Matrix;
  readonly d: Matrix<ResultType>;
  /** Each says which of four consecutive rows of B an element of a sparse A is multiplied with. */
  readonly indices: Matrix | undefined;
  /** The scales of A and of B, or none. */
  readonly scales: readonly Matrix[];
  readonly arithmetic: Arithmetic;
}

const SIDES: readonly Side[] = ['row', 'column'];

/** By the value of the modifier that chooses one. */
const FORMATS: readonly SmallType[] = ['fp8', 'bf8', 'fp6', 'bf6', 'fp4'];
const SCALE_TYPES = [E8M0, smallFloat(SMALL_FORMATS.e5m3), smallFloat({ ...SMALL_FORMATS.fp8, width: 7, sign: 0 }, 8)];

/** By the value of `blgp`. */
// biome-ignore format: One line shows the pattern.
const B_ROUTES: readonly Route[] = [[63, 0], [31, 0], [31, 32], [63, 16], [15, 0], [15, 16], [15, 32], [15, 48]];

const bitOf = (list: number | undefined, index: number): number => ((list ?? 0) >> index) & 1;

const packed = <Type extends ElementType>(type: Type, layout: Layout): Matrix<Type> => ({
  type,
  layout,
  firstBit: 0,
  pitch: type.bits,
});

/** A method's `index` is 0 for A and 1 for B. */
class ProductBuilder {
  private readonly layouts: Layouts;
  private readonly isMfma: boolean;
  private readonly hasSingles: boolean;

  constructor(
    private readonly shape: Shape,
    private readonly modifiers: Modifiers,
    private readonly mode: FloatMode,
    private readonly isa: InstructionSet,
  ) {
    this.layouts = layoutsOf(shape, isa);
    this.isMfma = isa.has('cdna1');
    this.hasSingles = shape.factorTypes[0] === 'f32';
  }

  build(): Product {
    const { shape } = this;
    const [a, b] = [this.factor(0), this.factor(1)];
    const d = this.sums(shape.resultType);
    const indices = shape.isSparse ? this.indices(a) : undefined;
    const scales = SIDES.flatMap((_, index) => this.scales(index));
    return { shape, a, b, c: this.addend(), d, indices, scales, arithmetic: this.arithmetic(d.type) };
  }

  /**
   * Subnormals are kept, but for two cases. CDNA2 flushes them all if the factors have 16 bits. An MFMA of singles
   * follows the mode, though from CDNA3 on only for A and B. CDNA1's manual is silent, so it is taken to do that as
   * CDNA2 does.
   */
  private flushes(what: 'factors' | 'addend' | 'result'): boolean {
    const { isa, mode, shape } = this;
    if (!this.isMfma || shape.resultType !== 'f32') return false;
    if (!this.hasSingles) return isa.has('cdna2') && !isa.has('cdna3');
    if (isa.has('cdna3') && what !== 'factors') return false;
    return what === 'result' ? mode.single.flushesOutputs : mode.single.flushesInputs;
  }

  /** From CDNA3 on, and on gfx1250, the mode's bit for halves makes wider results saturate too. */
  private get saturates(): boolean {
    const { isa } = this;
    return this.mode.saturatesHalves && (isa.has('cdna3') || (isa.has('gfx1250') && !this.hasSingles));
  }

  private factorType(index: number): ElementType {
    const { modifiers, isa } = this;
    const type = this.shape.factorTypes[index];
    switch (type) {
      case 'f64':
        return DOUBLE;
      case 'f32':
        return WORD;
      case 'xf32':
        return XF32;
      case 'f16':
        return half(false);
      case 'bf16':
        return bfloat(false);
      case 'i8':
        return integer(8, true);
      case 'iu8':
      case 'iu4':
        return integer(type === 'iu8' ? 8 : 4, bitOf(modifiers.neg_lo, index) === 1);
      case 'f8f6f4':
        return smallFloat(smallFormat(FORMATS[formatsOf(modifiers)[index]], isa));
      default:
        return smallFloat(smallFormat(type === 'f4' ? 'fp4' : type, isa));
    }
  }

  private factor(index: number): Matrix {
    const { modifiers } = this;
    const plain = this.factorType(index);
    const leastNormal = this.shape.factorTypes[index] === 'f16' ? 2 ** -14 : undefined;
    const type = this.flushes('factors') ? flushing(plain, leastNormal) : plain;
    const ofHalves = (bitOf(modifiers.neg_lo, index) << 15) | (bitOf(modifiers.neg_hi, index) << 31);
    const neg = type.bits === 16 ? ofHalves : bitOf(modifiers.neg, index) << 31;
    return { ...packed(type, this.layouts.factor(SIDES[index], type.bits)), route: this.route(index), neg };
  }

  /**
   * `abid` chooses one block of A in each 2^`cbsz` consecutive ones. So say the manuals' tables of fields and AMD's
   * calculator of layouts, though a formula in the manuals has it choose one part of the whole wave.
   */
  private route(index: number): Route | undefined {
    const { cbsz = 0, abid = 0, blgp = 0 } = this.modifiers;
    const { blocks, rows, factorTypes } = this.shape;
    if (factorTypes[index] === 'f8f6f4' || factorTypes[index] === 'f64') return undefined;
    if (index === 1) return blgp > 0 ? B_ROUTES[blgp] : undefined;
    return blocks > 1 && cbsz > 0 ? [~((2 ** cbsz - 1) * rows), abid * rows] : undefined;
  }

  private sums(name: SumType): Matrix<ResultType> {
    const narrow = name === 'f16' ? half(this.mode.saturatesHalves) : bfloat(this.saturates);
    const matrix = packed(
      name === 'f64' ? DOUBLE : name === 'f32' || name === 'i32' ? WORD : narrow,
      this.layouts.sums,
    );
    // RDNA3 gives a 16-bit sum a whole register, and leaves the other half alone.
    if (!this.isa.has('replicated-wmma')) return matrix;
    return { ...matrix, firstBit: 16 * bitOf(this.modifiers.op_sel, 2), pitch: 32 };
  }

  private addend(): Matrix {
    const { neg, neg_lo, neg_hi } = this.modifiers;
    const matrix = this.sums(this.shape.addendType);
    const signs = matrix.type.bits === 16 ? 0x80008000 : 0x80000000;
    const type = this.flushes('addend') ? flushing(matrix.type) : matrix.type;
    return { ...matrix, type, abs: signs * bitOf(neg_hi, 2), neg: signs * bitOf(neg ?? neg_lo, 2) };
  }

  /** A register may have room for several sets of indices. */
  private indices(a: Matrix): Matrix {
    const { cbsz = 0, abid = 0, index_key = 0 } = this.modifiers;
    const layout = this.layouts.indices ?? a.layout;
    const set = this.isMfma ? (cbsz & 3 ? 0 : abid) : index_key;
    return { ...packed(integer(2, false), layout), firstBit: (set * (2 << layout.elements.length)) % 32 };
  }

  private scales(index: number): Matrix[] {
    const { modifiers, shape } = this;
    const layout = shape.termsPerScale && this.layouts.scales?.(SIDES[index], shape.depth / shape.termsPerScale);
    if (!layout) return [];
    if (this.isMfma) {
      const byte = bitOf(modifiers.op_sel, index) + 2 * bitOf(modifiers.op_sel_hi, index);
      return [{ ...packed(E8M0, layout), firstBit: 8 * byte }];
    }
    const factor = index === 0 ? 'a' : 'b';
    const type = SCALE_TYPES[modifiers[`matrix_${factor}_scale_fmt`] ?? 0];
    // The scales of 16 rows or columns are in either half of the wave.
    const isInUpperHalf = modifiers[`matrix_${factor}_scale`] === 1 && 1 << layout.lanes.length === 16;
    return [{ ...packed(type, layout), route: isInUpperHalf ? [15, 16] : undefined }];
  }

  private arithmetic(result: ResultType): Arithmetic {
    const { shape, isa, saturates } = this;
    if (shape.resultType === 'f64') return DOUBLES;
    if (shape.resultType === 'i32') return integers(saturates || this.modifiers.clamp === 1, !shape.isSparse);
    if (shape.termsPerScale) return scaling(shape.termsPerScale, saturates);
    const chain = singles({ isFused: this.hasSingles, flushes: this.flushes('result'), saturates });
    if (result.bits === 32 || isa.has('gfx1250')) return chain;
    // RDNA rounds a 16-bit sum after each of the dot products that it is made of, as AMD's own emulator shows.
    return narrowing(chain, result, isa.has('replicated-wmma') ? 2 : 4);
  }
}

/** The numbers of the formats of A and B, for an instruction that has a choice. */
const formatsOf = ({ cbsz, blgp, matrix_a_fmt, matrix_b_fmt }: Modifiers): number[] => [
  cbsz ?? matrix_a_fmt ?? 0,
  blgp ?? matrix_b_fmt ?? 0,
];

/** Names the modifiers, if they are some that an assembler takes though their effect is not defined. */
function undefinedModifiers(shape: Shape, modifiers: Modifiers, isa: InstructionSet): string | undefined {
  const { cbsz = 0, abid = 0, blgp = 0, neg_lo = 0, neg_hi = 0, index_key = 0 } = modifiers;
  const { blocks, isSparse, resultType } = shape;
  const [type] = shape.factorTypes;
  if (type === 'f8f6f4') {
    return formatsOf(modifiers).every((format) => format < FORMATS.length) ? undefined : 'a reserved format';
  }
  if (isa.has('cdna1')) {
    if (isSparse || (type === 'f64' && isa.has('cdna3'))) return undefined;
    if (2 ** cbsz > (type === 'f64' ? 1 : blocks)) return `cbsz:${cbsz}`;
    if (cbsz > 0 && abid >= 2 ** cbsz) return `cbsz:${cbsz} abid:${abid}`;
    const permutes = type !== 'f64' && (blocks > 1 || type === 'f32' || !isa.has('cdna3'));
    return blgp > 0 && !permutes ? `blgp:${blgp}` : undefined;
  }
  // One set of indices fills the operand.
  if (isa.has('gfx1250') && index_key > 0) return `index_key:${index_key}`;
  if (resultType === 'i32') return neg_lo > 3 || neg_hi > 0 ? 'neg_hi, or neg_lo on its third source' : undefined;
  return isa.has('gfx1250') && (neg_lo | neg_hi) & 3 ? 'A or B negated' : undefined;
}

/**
 * If the result is not defined, this returns a description of the case, to follow the operation's name in a message.
 */
export function productOf(op: Op, modifiers: Modifiers, mode: FloatMode, isa: InstructionSet): Product | string {
  const shape = shapeOf(op);
  // Assemblers also take RDNA4's products for gfx1250, whose manual has none of them.
  if (isa.has('gfx1250') && (shape.terms === 16 || shape.factorTypes[0] === 'iu4')) return `on ${isa.processor.name}`;
  const culprit = undefinedModifiers(shape, modifiers, isa);
  return culprit ? `with ${culprit}` : new ProductBuilder(shape, modifiers, mode, isa).build();
}
