/** Writes arithmetic in one format of floats. A number stands for a constant of that format. */
import { floatBits, HALF } from '../../core/floats.js';
import type { Op as IsaOp } from '../../isa/instruction.js';
import { Flag } from '../../llvm-ir/module.js';
import type { Builder, Operand } from './builder.js';
import { Format, type Node, Op, type Relation } from './node.js';

export const SUFFIXES: Readonly<Record<Format, string>> = {
  [Format.F16]: 'f16',
  [Format.F32]: 'f32',
  [Format.F64]: 'f64',
  [Format.V2F16]: 'f16',
  [Format.V2F32]: 'f32',
};

/** The bits of `v_cmp_class`, which are those of `llvm.is.fpclass`. */
export enum FloatClass {
  NaN = 0x3,
  NegativeInfinity = 0x4,
  /** Normal or denormal. */
  NegativeNonZero = 0x18,
  Zero = 0x60,
  PositiveInfinity = 0x200,
  Infinity = 0x204,
  All = 0x3ff,
}

export class FloatBuilder {
  readonly suffix: string;

  constructor(
    readonly b: Builder,
    readonly format: Format,
    readonly flags = Flag.None,
  ) {
    this.suffix = SUFFIXES[format];
  }

  of(value: Operand): Node {
    const { b, format } = this;
    if (typeof value !== 'number') return value;
    return format === Format.F64
      ? b.double(value)
      : format === Format.F32
        ? b.single(value)
        : b.word(floatBits(value, HALF));
  }

  add(x: Operand, y: Operand): Node {
    return this.node(Op.FAdd, x, y);
  }

  sub(x: Operand, y: Operand): Node {
    return this.add(x, this.neg(y));
  }

  mul(x: Operand, y: Operand): Node {
    return this.node(Op.FMul, x, y);
  }

  fma(x: Operand, y: Operand, z: Operand): Node {
    return this.node(Op.Fma, x, y, z);
  }

  neg(x: Operand): Node {
    return this.b.float(Op.FNeg, this.format, [this.of(x)]);
  }

  abs(x: Node): Node {
    return this.b.float(Op.FAbs, this.format, [x]);
  }

  compare(x: Operand, relation: Relation, y: Operand): Node {
    return this.b.compareFloats(this.format, this.of(x), relation, this.of(y));
  }

  select(condition: Node, x: Operand, y: Operand): Node {
    return this.b.select(condition, this.of(x), this.of(y));
  }

  isIn(x: Node, classes: FloatClass): Node {
    return this.b.compute(`v_cmp_class_${this.suffix}`, x, classes);
  }

  /** The instruction with this stem, such as `rcp` or `floor`. */
  compute(stem: string, ...args: Operand[]): Node {
    return this.b.compute(this.op(stem), ...args.map((arg) => this.of(arg)));
  }

  /** A half's exponent must fit in 16 bits. */
  ldexp(x: Node, exponent: Operand): Node {
    return this.b.compute(this.op('ldexp'), x, exponent);
  }

  /** Each step of Newton's method doubles the bits that are right. */
  reciprocal(x: Node, steps: number): Node {
    let estimate = this.compute('rcp', x);
    for (let i = 0; i < steps; i++) estimate = this.fma(this.fma(this.neg(x), estimate, 1), estimate, estimate);
    return estimate;
  }

  op(stem: string): IsaOp {
    return `v_${stem}_${this.suffix}`;
  }

  private node(op: Op, ...args: Operand[]): Node {
    return this.b.float(
      op,
      this.format,
      args.map((arg) => this.of(arg)),
      this.flags,
    );
  }
}
