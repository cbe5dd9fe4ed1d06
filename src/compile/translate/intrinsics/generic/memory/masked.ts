/** Loads and stores of the elements of a vector that a mask chooses. The memory of the others is not touched. */
import { alignmentOf } from '../../../../../llvm-ir/layout.js';
import type { Value } from '../../../../../llvm-ir/module.js';
import type { Type } from '../../../../../llvm-ir/types.js';
import { alignmentAt } from '../../../../ir/bytes.js';
import type { Node } from '../../../../ir/node.js';
import { extended } from '../../../arithmetic/integers.js';
import { load, type Place, placeOf, store } from '../../../memory/accesses.js';
import { elementOf, toBit, type Values } from '../../../values.js';
import { type Call, type Handler, type Intrinsics, immediate } from '../../intrinsic.js';
import { requireLengths, requireTypes, widthOf } from '../elements.js';
import { statedAlignment } from './copies.js';

/** The elements lie in their own places, each at its own pointer, or with the chosen ones side by side. */
type Layout = 'consecutive' | 'scattered' | 'compressed';

/** Gives what `access` does for each element that is chosen, and for the rest what `others` has. */
function forEachChosen(
  call: Call,
  layout: Layout,
  [vector, pointerAt, maskAt]: [Type, number, number],
  access: (i: number, address: Node, place: Place) => Values,
  others: Values = [],
): Values {
  const { t, b, instruction, types, args } = call;
  const [pointers, mask] = [args[pointerAt], args[maskAt]];
  const bytes = widthOf(vector) / 8;
  requireLengths(call, mask.length, vector, ...(layout === 'scattered' ? [types[pointerAt]] : []));
  requireTypes(call, elementOf(types[pointerAt]).kind === 'pointer', 'pointers');
  requireTypes(call, Number.isInteger(bytes), 'elements of whole bytes');
  // Up to LLVM 21 the alignment is an argument, and then it is an attribute.
  const stated = maskAt > pointerAt + 1 ? immediate(call, pointerAt + 1) : statedAlignment(call, pointerAt);
  const alignment = stated === 0 ? alignmentOf(elementOf(vector)) : (stated ?? 1);
  const pointer: Value =
    layout === 'scattered'
      ? { kind: 'undefined', type: elementOf(types[pointerAt]) }
      : instruction.operands[pointerAt + 1];
  let index = b.word(0);
  return mask.flatMap((isChosen, i) => {
    const offset = b.mul(index, bytes);
    const aligned = alignmentAt(alignment, offset.isConstant ? offset.imm : bytes);
    const [base, place] = placeOf(t, instruction, pointer, pointers[layout === 'scattered' ? i : 0], aligned);
    const make = () => access(i, b.add(base, extended(b, offset, 32, false, base.size)), place);
    if (layout !== 'scattered') index = b.add(index, layout === 'compressed' ? toBit(b, isChosen) : 1);
    const other = others.slice(i, i + 1);
    return isChosen.isConstant ? (isChosen.is(0) ? other : make()) : t.when(isChosen, make, other);
  });
}

const loading =
  (layout: Layout): Handler =>
  (call) => {
    const { t, type, args } = call;
    const read = (_: number, address: Node, place: Place) => load(t, elementOf(type), address, place);
    return forEachChosen(call, layout, [type, 0, args.length - 2], read, args.at(-1));
  };

const storing =
  (layout: Layout): Handler =>
  (call) => {
    const { t, types, args } = call;
    return forEachChosen(call, layout, [types[0], 1, args.length - 1], (i, address, place) => {
      store(t, elementOf(types[0]), [args[0][i]], address, { ...place, isInvariant: false });
      return [];
    });
  };

export const MASKED_INTRINSICS: Intrinsics = {
  'masked.load': ['T <- P #i32 B T | T <- P B T', loading('consecutive')],
  'masked.store': ['void <- T P #i32 B | void <- T P B', storing('consecutive')],
  'masked.gather': ['T <- U #i32 B T | T <- U B T', loading('scattered')],
  'masked.scatter': ['void <- T U #i32 B | void <- T U B', storing('scattered')],
  'masked.expandload': ['T <- P B T', loading('compressed')],
  'masked.compressstore': ['void <- T P B', storing('compressed')],
};
