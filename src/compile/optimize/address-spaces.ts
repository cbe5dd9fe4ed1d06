/** Turns a flat access into one of global memory, LDS or scratch, where its pointer is known to lead there. */
import { Flag } from '../../llvm-ir/module.js';
import { AddressSpace } from '../../llvm-ir/types.js';
import type { Builder } from '../ir/builder.js';
import { accessWith } from '../ir/bytes.js';
import { type Node, Op, resolve } from '../ir/node.js';

const MOST_VISITED = 256;

/** The cast that a pointer was made from by additions alone. */
function castUnder(pointer: Node, depth = 12): Node | undefined {
  const node = resolve(pointer);
  if (node.op === Op.ToFlat || (node.op === Op.Phi && node.size === 2)) return node;
  if (node.op === Op.Select) return node;
  if (node.op !== Op.Add || depth === 0) return undefined;
  const [first, second] = [castUnder(node.args[0], depth - 1), castUnder(node.args[1], depth - 1)];
  // A phi or a choice may as well be the index.
  return first && (first.op === Op.ToFlat || !second)
    ? first
    : second && (second.op === Op.ToFlat || !first)
      ? second
      : undefined;
}

/** A cast that stands for all that the pointer may come from. A null pointer is never followed, so it does not count. */
export function sourceCast(pointer: Node): Node | undefined {
  let found: Node | undefined;
  const seen = new Set([resolve(pointer)]);
  const cast: Node[] = [];
  const users = new Map<Node, Node[]>();
  let count = 0;
  for (const node of seen) {
    if (node.op === Op.Undef || node.is(0)) continue;
    const under = castUnder(node);
    if (!under || seen.size > MOST_VISITED) return undefined;
    count++;
    if (under.op === Op.ToFlat) {
      if (found && found.imm !== under.imm) return undefined;
      found = under;
      cast.push(node);
      continue;
    }
    for (const arg of under.args.slice(under.op === Op.Select ? 1 : 0).map(resolve)) {
      seen.add(arg);
      users.set(arg, [node, ...(users.get(arg) ?? [])]);
    }
  }
  // A phi or a choice that leads to no cast is an index that starts at zero, so the pointer beside it is not known.
  const fromCast = new Set(cast);
  for (const node of fromCast) for (const user of users.get(node) ?? []) fromCast.add(user);
  return fromCast.size === count ? found : undefined;
}

/** The pointer in the space of its cast. */
export function narrowed(b: Builder, pointer: Node, cast: Node): Node {
  if (cast.args.length === 1) return pointer;
  const { op, args, flags } = pointer;
  if (op === Op.ToFlat) return args[0];
  const at = op === Op.Add ? args.findIndex((arg) => castUnder(arg) === castUnder(pointer)) : -1;
  if (at < 0) return b.node(Op.FromFlat, 1, [pointer, resolve(cast.args[1])], cast.imm, 1);
  return b.add(narrowed(b, args[at], cast), b.low(args[1 - at]), flags & Flag.NoUnsignedWrap);
}

/** Gives the answer of an `Op.IsKnownIn`, if the pointer's source is known or `isLastChance` holds. */
export function settleSpaceTest(b: Builder, { op, args, imm }: Node, isLastChance: boolean): Node | undefined {
  if (op !== Op.IsKnownIn) return undefined;
  const cast = sourceCast(args[0]);
  return cast || isLastChance ? b.body.bool(cast?.imm === imm) : undefined;
}

/** How a read-modify-write is done depends on its space, so translation has made a way for each. */
export function inferSpace(b: Builder, node: Node): Node | undefined {
  const { op, args } = node;
  if (op === Op.IsKnownIn) return settleSpaceTest(b, node, false);
  if (op === Op.FromFlat) {
    const cast = castUnder(args[0]);
    return cast?.op === Op.ToFlat && cast.imm === node.imm ? narrowed(b, args[0], cast) : undefined;
  }
  if ((op !== Op.Load && op !== Op.Store) || node.access.space !== AddressSpace.Flat) return undefined;
  const cast = sourceCast(args[0]);
  if (!cast) return undefined;
  const { access } = node;
  const isConstant = cast.imm === AddressSpace.Constant;
  const isPrivate = cast.imm === AddressSpace.Private;
  // Only on gfx1250 can another work-item reach this one's scratch.
  if (isPrivate && access.atomicity && b.isa.has('gfx1250')) return undefined;
  const place = {
    ...access,
    atomicity: isPrivate ? undefined : access.atomicity,
    space: isConstant ? AddressSpace.Global : cast.imm,
    isInvariant: access.isInvariant || (isConstant && op === Op.Load && !access.isVolatile),
  };
  args[0] = narrowed(b, args[0], cast);
  node.detail = accessWith(place, access.bytes, access.alignment);
  return undefined;
}
