/** Drops the quieting of floats that cannot be signalling NaNs, and joins minima and maxima of floats into one instruction. */
import { floatValue, HALF } from '../../core/floats.js';
import type { Builder } from '../ir/builder.js';
import { numberOf } from '../ir/fold/floats.js';
import { sourceOf } from '../ir/fold/parts.js';
import { Format, type Node, Op, resolve } from '../ir/node.js';

interface Extreme {
  readonly stem: 'min' | 'max';
  readonly format: Format;
  /** What follows the stem in its name. */
  readonly type: string;
}

const EXTREMES: ReadonlyMap<string, Extreme> = new Map(
  (['min', 'max'] as const).flatMap((stem) =>
    ['f16', 'f32', 'f64'].flatMap((suffix, format) =>
      [suffix, `num_${suffix}`].map((type) => [`v_${stem}_${type}`, { stem, format, type }] as const),
    ),
  ),
);

const LEAST_NORMALS = [2 ** -14, 2 ** -126, 2 ** -1022];
const MOST_VISITED = 32;

const extremeOf = (node: Node): Extreme | undefined =>
  node.op === Op.Machine && !node.machine.modifiers ? EXTREMES.get(node.machine.op) : undefined;

const constantOf = (node: Node, format: Format): number =>
  (format === Format.F16 && node.isConstant ? floatValue(node.imm & 0xffff, HALF) : numberOf(node, format)) ??
  Number.NaN;

const isArithmetic = ({ op, imm }: Node, format: Format): boolean => op >= Op.FAdd && op <= Op.Fma && imm === format;

/** Arithmetic gives no signalling NaN, and no denormal where those are flushed. */
function isCanonical(b: Builder, value: Node, { format, type }: Extreme): boolean {
  const seen = new Set([value]);
  for (const node of seen) {
    const { op, args } = node;
    if (seen.size > MOST_VISITED) return false;
    if (op === Op.Phi || op === Op.Select || ((op === Op.FNeg || op === Op.FAbs) && node.imm === format)) {
      for (const arg of args.slice(op === Op.Select ? 1 : 0)) seen.add(resolve(arg));
    } else if (op === Op.Const) {
      const size = Math.abs(constantOf(node, format));
      if (!(size === 0 || size >= LEAST_NORMALS[format])) return false;
    } else if (op === Op.Machine) {
      if (b.isa.definitionOf(node.machine.op).results[0]?.type !== type.slice(-3)) return false;
    } else if (
      !isArithmetic(node, format) &&
      !(format === Format.F16 && isArithmetic(sourceOf(node, 16)[0], Format.V2F16))
    )
      return false;
  }
  return true;
}

export function simplifyExtreme(b: Builder, node: Node): Node | undefined {
  const extreme = extremeOf(node);
  if (!extreme) return undefined;
  const { args } = node;
  if (args[0] === args[1]) {
    if (!isCanonical(b, args[0], extreme)) return undefined;
    // The users that are yet to come must see that it has lost two uses and gained theirs.
    args[0].uses += node.uses - 2;
    return args[0];
  }
  const { stem, format, type } = extreme;
  if (!node.isDivergent || !b.has(`v_${stem}3_${type}`)) return undefined;
  for (let i = 0; i < 2; i++) {
    const [inner, z] = [args[i], args[1 - i]];
    const other = extremeOf(inner);
    if (other?.format !== format || inner.uses !== 1 || inner.block !== b.block) continue;
    const [x, y] = inner.args[0].isConstant ? inner.args.toReversed() : inner.args;
    if (x === y) continue;
    if (other.stem === stem) return b.compute(`v_${stem}3_${type}`, x, y, z);
    // Given a NaN, the median is the least of the others, and so is this.
    if (stem === 'min' && constantOf(y, format) < constantOf(z, format)) return b.compute(`v_med3_${type}`, x, y, z);
  }
  return undefined;
}
