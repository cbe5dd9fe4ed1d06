/** Loads and stores of any number of bytes, as pieces of at most four words. */
import { Flag } from '../../llvm-ir/module.js';
import type { Builder } from './builder.js';
import { type Access, type Node, Op, VOID } from './node.js';

/** What is left of an alignment at an offset from it. */
export const alignmentAt = (alignment: number, offset: number): number =>
  offset === 0 ? alignment : Math.min(alignment, offset & -offset);

/** The size of the next piece, given the bytes that are left and their alignment. It must be a size that `Access` allows. */
export type PieceRule = (left: number, alignment: number) => number;

const largest: PieceRule = (left) => (left >= 4 ? Math.min(left & ~3, 16) : Math.min(left, 2));

/** All have one shape, which keeps the passes over them quick. */
export const accessWith = (
  place: Omit<Access, 'bytes'>,
  bytes: number,
  alignment: number,
  isScalar = place.isScalar,
  stride = place.stride,
): Access => ({
  space: place.space,
  bytes,
  alignment,
  isSigned: place.isSigned,
  isVolatile: place.isVolatile,
  isNontemporal: place.isNontemporal,
  isInvariant: place.isInvariant,
  object: place.object,
  stride,
  isScalar,
  atomicity: place.atomicity,
  operation: place.operation,
});

const offsetBy = (b: Builder, address: Node, offset: number): Node =>
  offset === 0 ? address : b.add(address, offset, Flag.NoUnsignedWrap);

/** Gives the words. The bits past the last byte are zero. */
export function loadBytes(
  b: Builder,
  address: Node,
  count: number,
  place: Omit<Access, 'bytes'>,
  rule = largest,
): Node[] {
  const words: Node[] = [];
  for (let offset = 0; offset < count; ) {
    const alignment = alignmentAt(place.alignment, offset);
    const bytes = rule(count - offset, alignment);
    const piece = b.node(
      Op.Load,
      Math.ceil(bytes / 4),
      [offsetBy(b, address, offset), b.word(0)],
      0,
      0,
      accessWith(place, bytes, alignment),
    );
    if (offset % 4 !== 0) words.push(b.or(words.pop() as Node, b.shl(piece, 8 * (offset % 4))));
    else if (piece.size === 1) words.push(piece);
    else words.push(...b.words(piece));
    offset += bytes;
  }
  return words;
}

export function storeBytes(
  b: Builder,
  address: Node,
  words: readonly Node[],
  count: number,
  place: Omit<Access, 'bytes'>,
  rule = largest,
): void {
  for (let offset = 0; offset < count; ) {
    const alignment = alignmentAt(place.alignment, offset);
    const bytes = rule(count - offset, alignment);
    const first = offset >> 2;
    const data =
      bytes >= 4
        ? b.tuple(words.slice(first, first + bytes / 4))
        : offset % 4 === 0
          ? words[first]
          : b.lshr(words[first], 8 * (offset % 4));
    if (data.op !== Op.Undef || place.isVolatile || place.atomicity) {
      b.node(
        Op.Store,
        VOID,
        [offsetBy(b, address, offset), b.word(0), data],
        0,
        0,
        accessWith(place, bytes, alignment),
      );
    }
    offset += bytes;
  }
}
