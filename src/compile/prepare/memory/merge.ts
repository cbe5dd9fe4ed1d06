/** Finds the neighbouring accesses of a block that one instruction can make. */
import { AddressSpace } from '../../../llvm-ir/types.js';
import type { Target } from '../../../target/target.js';
import { isAccess, mayAlias } from '../../analyze/aliases.js';
import type { Block } from '../../ir/body.js';
import { alignmentAt } from '../../ir/bytes.js';
import { trailingZeros } from '../../ir/known-bits.js';
import { Effect, type Node, Op } from '../../ir/node.js';
import { isLegal } from './access-rules.js';

/** Loads are made where the first of them is, and stores where the last is. */
export interface Merged {
  /** In the order of their offsets. */
  readonly members: readonly Node[];
  readonly bytes: number;
  readonly alignment: number;
  /** In LDS, the distance between two halves that do not touch. */
  readonly stride: number | undefined;
  /** How many members have not been passed yet, and the load once it is made. */
  left: number;
  made: Node | undefined;
}

/** In bytes, of any access. */
const WIDEST = 64;
const MOST_OPEN = 24;
const LARGEST_GROUP = 128;

const mergedOf = (members: Node[], bytes: number, alignment: number, stride?: number): Merged => ({
  members,
  bytes,
  alignment,
  stride,
  left: members.length,
  made: undefined,
});

const belongTogether = (a: Node, b: Node): boolean =>
  a.op === b.op &&
  a.args[0] === b.args[0] &&
  a.args[1] === b.args[1] &&
  a.access.space === b.access.space &&
  a.access.isScalar === b.access.isScalar &&
  a.access.isNontemporal === b.access.isNontemporal &&
  a.access.object === b.access.object &&
  !a.access.isInvariant === !b.access.isInvariant;

/** The best that any member says of the address at an offset. */
function alignmentIn(group: readonly Node[], offset: number): number {
  const { args } = group[0];
  let best = alignmentAt(1 << Math.min(trailingZeros(args[0]), trailingZeros(args[1]), 6), offset);
  for (let i = 0; i < group.length; i++) {
    const { access, imm } = group[i];
    if (access.alignment > best) best = Math.max(best, alignmentAt(access.alignment, offset - imm));
  }
  return best;
}

/** The longest run from `first` on. A scalar load may pass over a gap, since it is within one object. */
function runFrom(target: Target, group: readonly Node[], first: number): Merged {
  const { imm: start, access } = group[first];
  const alignment = alignmentIn(group, start);
  let best = mergedOf([group[first]], access.bytes, alignment);
  let end = start + access.bytes;
  for (let i = first + 1; i < group.length; i++) {
    const {
      imm,
      access: { bytes },
    } = group[i];
    const gap = imm - end;
    if (
      gap < 0 ||
      gap > (access.isScalar && access.isInvariant ? 12 : 0) ||
      (imm - start) % Math.min(bytes, 4) !== 0 ||
      imm + bytes - start > WIDEST
    )
      break;
    end = imm + bytes;
    if (isLegal(target, access, end - start, alignment))
      best = mergedOf(group.slice(first, i + 1), end - start, alignment);
  }
  return best;
}

/** The two offsets of a pair count in units of its halves, or of 64 times that. */
function paired(a: Merged, b: Merged): Merged | undefined {
  const stride = b.members[0].imm - a.members[0].imm;
  const { bytes } = a;
  if (bytes !== b.bytes || (bytes !== 4 && bytes !== 8) || Math.min(a.alignment, b.alignment) < bytes || stride < bytes)
    return undefined;
  const fits = (unit: number) => stride % unit === 0 && stride / unit <= 255;
  return fits(bytes) || fits(64 * bytes) ? mergedOf([...a.members, ...b.members], 2 * bytes, bytes, stride) : undefined;
}

function close(target: Target, group: Node[], plan: Map<Node, Merged>): void {
  if (group.length < 2) return;
  if (group.some((member, i) => i > 0 && member.imm < group[i - 1].imm)) group.sort((a, b) => a.imm - b.imm);
  const isNear = (member: Node, i: number) => i > 0 && member.imm - group[i - 1].imm < WIDEST;
  if (group[0].access.space !== AddressSpace.Local && !group.some(isNear)) return;
  const runs: Merged[] = [];
  for (let first = 0; first < group.length; ) {
    const run = runFrom(target, group, first);
    const last = runs.at(-1);
    const pair =
      last && last.stride === undefined && group[0].access.space === AddressSpace.Local ? paired(last, run) : undefined;
    if (pair) runs.pop();
    runs.push(pair ?? run);
    first += run.members.length;
  }
  for (const run of runs) if (run.members.length > 1) for (const member of run.members) plan.set(member, run);
}

/** Whether no later access may join a group. A load would pass a write with the rest, whatever its own offset is. */
function blocks(node: Node, isPlain: boolean, group: readonly Node[]): boolean {
  const first = group[0];
  const isRead = node.effect === Effect.Reads;
  if (first.op === Op.Load) {
    if (isRead || first.access.isInvariant) return false;
    if (!isPlain || first.args[0] === node.args[0]) return true;
  } else if (!isPlain && !isRead) return true;
  for (let i = 0; i < group.length; i++) if (mayAlias(group[i], node)) return true;
  return false;
}

export function planMerges({ nodes }: Block, target: Target, plan: Map<Node, Merged>): void {
  const open: Node[][] = [];
  for (let at = 0; at < nodes.length; at++) {
    const node = nodes[at];
    if (node.effect < Effect.Reads) continue;
    const isPlain = isAccess(node) && node.op !== Op.Atomic && !node.access.isVolatile && !node.access.atomicity;
    let own: Node[] | undefined;
    for (let i = open.length - 1; i >= 0; i--) {
      const group = open[i];
      if (group.length >= LARGEST_GROUP || (i === 0 && open.length >= MOST_OPEN) || blocks(node, isPlain, group)) {
        close(target, group, plan);
        open.splice(i, 1);
      } else if (isPlain && belongTogether(group[0], node)) own = group;
    }
    if (own) own.push(node);
    else if (isPlain) open.push([node]);
  }
  for (const group of open) close(target, group, plan);
}
