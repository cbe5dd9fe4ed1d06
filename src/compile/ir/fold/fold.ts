/** Local simplification. A rule gives the node that stands for its node, or may only put the arguments in order. */
import type { Builder } from '../builder.js';
import { BOOL, type Node, Op } from '../node.js';
import { foldCompare, foldCondition, foldSelect } from './conditions.js';
import { foldFloat } from './floats.js';
import { foldInteger } from './integers.js';
import { foldBytes, foldExtract, foldHalves, foldTuple } from './parts.js';

export function fold(b: Builder, node: Node): Node | undefined {
  const { op } = node;
  if (op >= Op.Add && op <= Op.MulWide) return node.size === BOOL ? foldCondition(b, node) : foldInteger(b, node);
  if (op >= Op.FAdd && op <= Op.FCmp) return foldFloat(b, node);
  switch (op) {
    case Op.Tuple:
      return foldTuple(b, node);
    case Op.Extract:
      return foldExtract(b, node);
    case Op.Halves:
      return foldHalves(b, node);
    case Op.Bytes:
      return foldBytes(b, node);
    case Op.ICmp:
      return foldCompare(b, node);
    case Op.Select:
      return foldSelect(b, node);
    case Op.PreferScalar:
      return node.args[0].isConstant ? node.args[0] : undefined;
    default:
      return undefined;
  }
}
