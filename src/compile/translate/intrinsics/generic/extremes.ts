/** The minimum and maximum of floats, which differ in what they make of a NaN. All put -0 below +0. */
import { Flag } from '../../../../llvm-ir/module.js';
import type { FloatBuilder } from '../../../ir/float-builder.js';
import { type Node, Relation } from '../../../ir/node.js';
import type { FloatName } from '../../arithmetic/conversions.js';
import { exactly } from '../../arithmetic/floats.js';
import type { Call, Intrinsic, Intrinsics } from '../intrinsic.js';
import { floatwise } from './elements.js';

type Context = Pick<Call, 't' | 'b'> & { readonly instruction: { readonly flags: Flag } };

export type Extreme = (call: Context, name: FloatName, x: Node, y: Node) => Node;

/** The instruction that passes over a quiet NaN. From gfx12 on it passes over a signalling one too. */
function passOverNaN(f: FloatBuilder, stem: string, x: Node, y: Node): Node {
  const op = f.b.has(f.op(stem)) ? f.op(stem) : f.op(`${stem}_num`);
  return f.b.machine({ op, scalarOp: `s${op.slice(1)}` }, x, y);
}

/** Where `x` turns out to be the result of arithmetic, this is removed again. */
const quieted = (f: FloatBuilder, x: Node): Node => passOverNaN(f, 'max', x, x);

/** A number wins over any NaN. */
export const ofNumbers =
  (stem: 'min' | 'max'): Extreme =>
  ({ t, b, instruction }, name, ...args) =>
    exactly(b, name, args, (f, operands) => {
      const signals = t.settings.ieee && !b.isa.has('fixed-ieee-mode') && !(instruction.flags & Flag.NoNaNs);
      const [x, y] = signals ? operands.map((each) => quieted(f, each)) : operands;
      return passOverNaN(f, stem, x, y);
    });

/** Any NaN wins. */
export const strict =
  (stem: 'min' | 'max'): Extreme =>
  ({ b, instruction }, name, ...args) =>
    exactly(b, name, args, (f, [x, y]) => {
      if (instruction.flags & Flag.NoNaNs) return passOverNaN(f, stem, x, y);
      const op = f.op(`${stem}imum`);
      if (b.has(op)) return b.machine({ op, scalarOp: `s${op.slice(1)}` }, x, y);
      if (b.has(f.op(`${stem}imum3`))) return f.compute(`${stem}imum3`, x, y, y);
      return f.select(f.compare(x, Relation.Ordered, y), passOverNaN(f, stem, x, y), Number.NaN);
    });

/** Before gfx9 a maximum leaves a denormal as it is, whatever the mode. */
const canonical = ({ b }: Call, name: FloatName, value: Node): Node =>
  exactly(b, name, [value], (f, [x]) => (b.isa.has('min-max-flush') ? quieted(f, x) : f.compute('mul', 1, x)));

const ofTwo = (extreme: Extreme): Intrinsic => ['F <- F F', floatwise(extreme)];

export const EXTREME_INTRINSICS: Intrinsics = {
  minnum: ofTwo(ofNumbers('min')),
  maxnum: ofTwo(ofNumbers('max')),
  minimumnum: ofTwo(ofNumbers('min')),
  maximumnum: ofTwo(ofNumbers('max')),
  minimum: ofTwo(strict('min')),
  maximum: ofTwo(strict('max')),
  canonicalize: ['F <- F', floatwise(canonical)],
};
