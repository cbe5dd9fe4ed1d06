/** Whether two nodes with effects may touch the same memory. */
import { AddressSpace } from '../../llvm-ir/types.js';
import { type Behaviour, type Node, Op } from '../ir/node.js';

export const isAccess = ({ op }: Node): boolean => op >= Op.Load && op <= Op.Atomic;

const memoryOf = (space: AddressSpace): AddressSpace => (space === AddressSpace.Constant ? AddressSpace.Global : space);

export function mayAlias(a: Node, b: Node): boolean {
  if (!isAccess(a)) return !isAccess(b) || mayAlias(b, a);
  const x = a.access;
  if (x.isInvariant) return false;
  // No other work-item reaches this one's scratch.
  if (!isAccess(b))
    return x.space !== AddressSpace.Private || b.op === Op.Call || !(b.detail as Behaviour).synchronizes;
  const y = b.access;
  if (y.isInvariant) return false;
  if (x.space !== AddressSpace.Flat && y.space !== AddressSpace.Flat && memoryOf(x.space) !== memoryOf(y.space))
    return false;
  if (x.object && y.object && x.object !== y.object) return false;
  if (a.args[0] !== b.args[0] || a.args[1] !== b.args[1] || x.space !== y.space) return true;
  const extent = ({ access: { bytes, stride } }: Node) => (stride === undefined ? bytes : stride + bytes / 2);
  return a.imm < b.imm + extent(b) && b.imm < a.imm + extent(a);
}
