/** Makes the merged accesses, and moves what an instruction has no room for from its offset to its base. */
import { AddressSpace } from '../../../llvm-ir/types.js';
import type { Target } from '../../../target/target.js';
import type { Builder } from '../../ir/builder.js';
import { accessWith } from '../../ir/bytes.js';
import { type Access, Node, Op, resolve, VOID } from '../../ir/node.js';
import { offsetRange } from './access-rules.js';
import type { Merged } from './merge.js';

const modulo = (value: number, count: number): number => ((value % count) + count) % count;

/** A pair's first offset, such that both fit their fields. */
function pairOffset(offset: number, { bytes, stride = 0 }: Access): number {
  const half = bytes / 2;
  const fits = (first: number, unit: number) =>
    first >= 0 && first % unit === 0 && stride % unit === 0 && (first + stride) / unit <= 255;
  if (fits(offset, half)) return offset;
  const choices = [
    offset,
    modulo(offset, 256 * half),
    modulo(offset, 128 * half),
    offset - modulo(offset, 64 * half),
    0,
  ];
  return choices.find((first) => fits(first, half) || fits(first, 64 * half)) as number;
}

/** Changes the node, which has not been put back yet, and adds it. */
function withAddressing(b: Builder, target: Target, node: Node): Node {
  const { op, args, imm, access: wanted } = node;
  const { space, bytes, alignment, isScalar } = wanted;
  const isPair = space === AddressSpace.Local && op !== Op.Atomic && wanted.stride === undefined && bytes > alignment;
  const access = isPair ? accessWith(wanted, bytes, alignment, isScalar, bytes / 2) : wanted;
  const { least, count } = offsetRange(target, access);
  let offset = access.stride === undefined ? modulo(imm - least, count) + least : pairOffset(imm, access);
  // The scalar unit aligns each term by itself, and a negative excess would leave the base outside its memory.
  if ((isScalar && imm % Math.min(bytes, 4) !== 0) || (imm < 0 && least === 0)) offset = 0;
  if (imm !== offset) args[0] = b.add(args[0], imm - offset);
  node.imm = offset;
  node.detail = access;
  return node.block ? b.keep(node) : b.insert(node);
}

/** Where a member lies in the merged data, in bytes. */
function placeIn({ members, stride, bytes }: Merged, member: Node): number {
  const distance = member.imm - members[0].imm;
  return stride !== undefined && distance >= stride ? distance - stride + bytes / 2 : distance;
}

function mergedData(b: Builder, merged: Merged): Node {
  const words: Node[] = [];
  const small = new Map<number, Node[]>();
  for (const member of merged.members) {
    const [at, data] = [placeIn(merged, member), resolve(member.args[2])];
    if (member.access.bytes >= 4) {
      for (const [i, word] of b.words(data).entries()) words[at / 4 + i] = word;
      continue;
    }
    const bytes = small.get(at >> 2) ?? new Array<Node>(4).fill(b.body.undefined(1));
    small.set(at >> 2, bytes);
    bytes[at & 3] = data;
    if (member.access.bytes === 2) bytes[(at & 3) + 1] = b.lshr(data, 8);
  }
  const areHalves = merged.members.every(({ access }) => access.bytes > 1);
  for (const [at, bytes] of small) words[at] = areHalves ? b.halves(bytes[0], bytes[2]) : b.node(Op.Bytes, 1, bytes);
  return b.tuple(words);
}

/** The one access for all the members, in the place of one of them. */
function makeMerged(b: Builder, target: Target, { op, args, extra }: Node, merged: Merged): Node {
  const { members, bytes, alignment, stride } = merged;
  const first = members[0];
  const access = accessWith(first.access, bytes, alignment, first.access.isScalar, stride);
  const isStore = op === Op.Store;
  const operands = isStore ? [args[0], args[1], mergedData(b, merged)] : [args[0], args[1]];
  return withAddressing(
    b,
    target,
    new Node(op, isStore ? VOID : Math.ceil(bytes / 4), operands, first.imm, extra, access),
  );
}

export function finishAccess(b: Builder, target: Target, node: Node, merged: Merged | undefined): Node {
  if (!merged) return withAddressing(b, target, node);
  if (node.op === Op.Store) return --merged.left > 0 ? b.off : makeMerged(b, target, node, merged);
  merged.made ??= makeMerged(b, target, node, merged);
  const at = placeIn(merged, node);
  const words = b.extract(merged.made, at >> 2, node.size);
  const value = node.access.bytes < 4 ? b.clean(b.lshr(words, 8 * (at & 3)), 8 * node.access.bytes, false) : words;
  return node.size === 1 ? b.bounded(value, node.most) : value;
}
