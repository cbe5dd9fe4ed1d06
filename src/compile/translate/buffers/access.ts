/** The instructions that reach memory through a buffer's resource, and the offsets that they take in. */
import {
  type Op as IsaOp,
  type Modifiers,
  OFF,
  type Operand,
  type Register,
  register,
} from '../../../isa/instruction.js';
import { Flag } from '../../../llvm-ir/module.js';
import { AddressSpace } from '../../../llvm-ir/types.js';
import { type Builder, MissingOperation } from '../../ir/builder.js';
import { Effect, type Node, Op, VOID } from '../../ir/node.js';
import { part } from '../../machine/code.js';
import { cachePolicy, type Direction, emitOrdered, type Ordered } from '../../memory-model/sequences.js';
import { splitSum } from '../../prepare/memory/offsets.js';
import { liftLdsBound } from '../../select/instructions.js';
import type { Selector } from '../../select/selector.js';
import type { Translation } from '../translation.js';

export interface BufferAccess extends Omit<Ordered, 'space'> {
  readonly resource: Node;
  /** Of a record. An access without one is checked against the buffer's size in another way. */
  readonly index?: Node | undefined;
  readonly offset: Node;
  readonly scalarOffset: Node;
  readonly modifiers?: Modifiers | undefined;
  /** It must read memory each time that it runs. */
  readonly isPolled?: boolean;
}

export interface Transfer {
  readonly op: IsaOp;
  /** Of the result, in words. */
  readonly size: number;
  readonly data?: Node;
  /** For a load into LDS: where it writes, and the constant that is added to both addresses. */
  readonly lds?: { readonly address: Node; readonly offset: number };
}

/** A bit of an atomic's temporal hint. */
const CASCADE = 4;

export const largestOffset = ({ processor }: Builder['isa']): number => (processor.major >= 12 ? 2 ** 23 : 2 ** 12) - 1;

/** gfx1250 adds the parts of an offset in more than 32 bits, so there only a sum that does not wrap may be taken apart. */
const neededFlag = (isa: Builder['isa']): Flag => (isa.has('gfx1250') ? Flag.NoUnsignedWrap : Flag.None);

/** The high bits of the constant stay in the register, where neighbouring accesses can share them. */
function splitOffset(b: Builder, offset: Node): [rest: Node, constant: number] {
  const [rest, constant] = splitSum(b, offset, neededFlag(b.isa), 4);
  if (constant <= 0) return [offset, 0];
  const low = constant & largestOffset(b.isa);
  return [b.add(rest, constant - low, neededFlag(b.isa)), low];
}

/** Optimisation may have found one more constant term. The register is undefined if nothing is left for it. */
function takeConstant(s: Selector, offset: Node, room: number): [rest: Operand | undefined, constant: number] {
  const fits = (node: Node) => node.isConstant && node.imm >= 0 && node.imm <= room;
  if (fits(offset)) return [undefined, offset.imm];
  const flag = neededFlag(s.isa);
  const isSum = offset.op === Op.Add && fits(offset.args[1]) && (offset.flags & flag) === flag;
  return isSum ? [s.operand(offset.args[0]), offset.args[1].imm] : [s.operand(offset), 0];
}

function addressOperand(s: Selector, parts: readonly Operand[]): Operand {
  if (parts.length === 0) return OFF;
  return parts.length === 1 ? s.inFile('v', parts[0], 1) : s.gather('v', parts);
}

/** An atomic's old value replaces its data. */
function dataOperands(s: Selector, node: Node, data: Node | undefined, returns: boolean): [Register[], Register[]] {
  if (!data) return [returns ? [s.result(node)] : [], []];
  if (!returns) return [[], [s.operandIn('v', data)]];
  const both = s.gather('v', s.words(data));
  s.define(node, part(both, 0, node.size));
  return [[part(both, 0, node.size)], [both]];
}

export function bufferInstruction(t: Translation, access: BufferAccess, { op, size, data, lds }: Transfer): Node {
  const { b, isa, target } = t;
  const definition = isa.findOp(op);
  if (!definition) throw new MissingOperation(op);
  const { resource, index, scalarOffset, isVolatile, isPolled, atomicity } = access;
  const direction: Direction = definition.traits.has('atomic') ? 'update' : data ? 'store' : 'load';
  const ordered = { ...access, space: AddressSpace.Global };
  const [offset, constant] = lds ? [access.offset, lds.offset] : splitOffset(b, access.offset);
  const isPlainLoad = direction === 'load' && !lds && !isVolatile && !isPolled && !atomicity;
  const lacksResult = size !== VOID && definition.results.length === 0;
  const noResult = lacksResult && t.error(`${definition.name} gives no result on ${target.processor.name}`);
  const extra = data ?? lds?.address;
  return t.custom(size, [resource, scalarOffset, offset, index ?? b.off, ...(extra ? [extra] : [])], {
    effect: isPlainLoad ? Effect.Reads : Effect.Writes,
    // A resource may add the lane's number to the index.
    uniformity: 'divergent',
    scalarArguments: [0, 1],
    select(s, node) {
      const { args } = node;
      // Before gfx12, the clamped subtraction has no form without a result.
      const mustReturn = op === 'buffer_atomic_sub_clamp_u32' && isa.processor.major < 12;
      const returns = size !== VOID && (direction === 'load' || node.uses > 0 || mustReturn);
      if (returns && noResult) throw noResult;
      const [rest, more] =
        lds && !args[2].is(0) ? [s.operand(args[2]), 0] : takeConstant(s, args[2], largestOffset(isa) - constant);
      const address = addressOperand(s, [...(index ? [s.operand(args[3])] : []), ...(rest ? [rest] : [])]);
      const [defs, stored] = dataOperands(s, node, data && args[4], returns);
      const modifiers: Modifiers = {
        ...access.modifiers,
        ...cachePolicy(target, ordered, direction),
        ...(index && { idxen: 1 }),
        ...(rest && { offen: 1 }),
        ...(lds && { lds: 1 }),
        // An update that is deferred to a cache nearer to memory cannot give a result.
        ...(returns && data && access.modifiers?.th && { th: access.modifiers.th & ~CASCADE }),
        offset: constant + more,
      };
      const uses = [...stored, address, s.operandIn('s', args[0]), s.operand(args[1])];
      if (lds) s.copy(register('m0'), s.operand(args[4]));
      emitOrdered(s, ordered, direction, returns || lds !== undefined, () => s.emit(op, defs, uses, modifiers));
      if (lds) liftLdsBound(s);
    },
  });
}

/** Visits the pieces of so many bytes that there are instructions for. */
function forEachPiece(
  b: Builder,
  access: BufferAccess,
  count: number,
  visit: (piece: BufferAccess, start: number, bytes: number) => void,
): void {
  for (let start = 0; start < count; ) {
    const left = count - start;
    const bytes = left >= 4 ? Math.min(left & ~3, 16) : Math.min(left, 2);
    visit({ ...access, offset: b.add(access.offset, start, neededFlag(b.isa)) }, start, bytes);
    start += bytes;
  }
}

/** Gives the words. */
export function loadFromBuffer(t: Translation, access: BufferAccess, count: number): Node[] {
  const { b } = t;
  const words: Node[] = [];
  forEachPiece(b, access, count, (piece, start, bytes) => {
    const op = `buffer_load_${bytes < 4 ? 'u' : 'b'}${8 * bytes}`;
    const loaded = bufferInstruction(t, piece, { op, size: Math.ceil(bytes / 4) });
    if (bytes < 4) b.bounded(loaded, 256 ** bytes - 1);
    words.push(...(start % 4 === 0 ? b.words(loaded) : [b.or(words.pop() as Node, b.shl(loaded, 16))]));
  });
  return words;
}

export function storeToBuffer(t: Translation, access: BufferAccess, words: readonly Node[], count: number): void {
  const { b } = t;
  forEachPiece(b, access, count, (piece, start, bytes) => {
    const first = start >> 2;
    const data = bytes < 4 ? b.lshr(words[first], 8 * (start % 4)) : b.tuple(words.slice(first, first + bytes / 4));
    bufferInstruction(t, piece, { op: `buffer_store_b${8 * bytes}`, size: VOID, data });
  });
}
