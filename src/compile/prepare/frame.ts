/** Gives the stack slots that are left their addresses, and turns casts of pointers into arithmetic. */
import { alignUp } from '../../core/numbers.js';
import { Flag } from '../../llvm-ir/module.js';
import { STACK_ALIGNMENT } from '../abi/calling-convention.js';
import type { Builder } from '../ir/builder.js';
import { type Node, Op } from '../ir/node.js';

export class FrameLayout {
  constructor(public bytes: number) {}

  place(b: Builder, { args: [frame], imm }: Node): Node {
    const { size, alignment } = b.body.slots[imm];
    // Only a kernel's frame is aligned to more than the stack is.
    const slack = frame.isConstant || alignment <= STACK_ALIGNMENT ? 0 : alignment - STACK_ALIGNMENT;
    const offset = alignUp(this.bytes, slack > 0 ? STACK_ALIGNMENT : Math.max(alignment, 4));
    this.bytes = offset + slack + alignUp(Math.max(size, 1), 4);
    const address = b.add(frame, offset + slack, Flag.NoUnsignedWrap);
    return slack > 0 ? b.and(address, -alignment) : address;
  }
}

/** The null pointer of LDS and of scratch is all ones, since their address 0 is in use. */
export function lowerCast(b: Builder, { op, args: [pointer, start], extra: isNeverNull }: Node): Node {
  if (op === Op.Cast || !start) return pointer;
  if (op === Op.FromFlat) {
    const offset = b.sub(b.extract(pointer, 0), b.extract(start, 0));
    return isNeverNull ? offset : b.select(b.eq(pointer, 0), -1, offset);
  }
  const flat = b.extract(start, 0).is(0) ? b.tuple([pointer, b.high(start)]) : b.add(start, b.extend(pointer));
  return isNeverNull ? flat : b.select(b.eq(pointer, -1), 0, flat);
}
