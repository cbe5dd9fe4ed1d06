/** Chooses the unit that makes each access, cuts it into pieces that the unit takes, and splits their addresses. */
import { AddressSpace } from '../../../llvm-ir/types.js';
import { isAccess, mayAlias } from '../../analyze/aliases.js';
import type { Body } from '../../ir/body.js';
import type { Builder } from '../../ir/builder.js';
import { accessWith, alignmentAt } from '../../ir/bytes.js';
import { trailingZeros } from '../../ir/known-bits.js';
import { type Access, type Behaviour, Effect, type Node, Op, VOID } from '../../ir/node.js';
import { writesMemory } from '../../optimize/rewrite.js';
import type { Settings } from '../../settings.js';
import { isLegal, SIZES } from './access-rules.js';
import { type KnownIndices, splitAddress } from './offsets.js';

const MOST_WRITES = 64;

const isGlobal = ({ space }: Access): boolean => space === AddressSpace.Global || space === AddressSpace.Constant;

const synchronizes = (node: Node): boolean =>
  isAccess(node)
    ? node.access.atomicity !== undefined
    : node.op !== Op.Call && (node.detail as Behaviour).synchronizes === true;

/** The scalar cache does not see what vector stores write, so it serves only what the kernel cannot have written yet. */
function findUnwritten({ blocks }: Body): Set<Node> {
  const writes: { node: Node; from: number }[] = [];
  let synchronizedFrom = Number.POSITIVE_INFINITY;
  const loads: { node: Node; at: number }[] = [];
  let [position, loopStart] = [0, 0];
  for (const { nodes, loop } of blocks) {
    if (!loop) loopStart = position + nodes.length;
    for (let i = 0; i < nodes.length; i++) {
      const node = nodes[i];
      position++;
      if (node.op < Op.Machine || node.op === Op.Return) continue;
      const from = loop ? loopStart : position;
      if (node.op === Op.Load && !node.isDivergent && node.effect === Effect.Reads) loads.push({ node, at: position });
      if (!writesMemory(node)) continue;
      if (synchronizes(node)) synchronizedFrom = Math.min(synchronizedFrom, from);
      const isWrite = isAccess(node)
        ? node.op !== Op.Load && (isGlobal(node.access) || node.access.space === AddressSpace.Flat)
        : !synchronizes(node);
      if (isWrite) writes.push({ node, from });
    }
  }
  // After a barrier, another wave may have got further in the program.
  const isUnwritten = ({ node, at }: (typeof loads)[number]) =>
    writes.every(
      (write, i) => (write.from > at && synchronizedFrom > at) || (i < MOST_WRITES && !mayOverlap(node, write.node)),
    );
  return new Set(
    loads
      .filter((load) => (writes[0]?.from > load.at && synchronizedFrom > load.at) || isUnwritten(load))
      .map(({ node }) => node),
  );
}

/** Addresses are not compared, since the write may be another wave's or another turn's. */
const mayOverlap = (load: Node, write: Node): boolean =>
  mayAlias(load, write) || (isAccess(write) && load.args[0] === write.args[0]);

export class AccessSplitter {
  private readonly unwritten: ReadonlySet<Node>;
  private readonly indices: KnownIndices = new Map();

  constructor(
    body: Body,
    private readonly settings: Settings,
  ) {
    this.unwritten = settings.isKernel ? findUnwritten(body) : new Set();
  }

  split(b: Builder, node: Node): Node {
    const { op, args, access } = node;
    const address = args[0];
    const alignment = Math.max(access.alignment, 1 << Math.min(trailingZeros(address), 6));
    const mayBeScalar =
      op === Op.Load &&
      isGlobal(access) &&
      !address.isDivergent &&
      node.effect === Effect.Reads &&
      (access.isInvariant || this.unwritten.has(node));
    const widened = mayBeScalar && access.bytes < 4 ? this.loadFromWord(b, node, alignment) : undefined;
    if (widened) return widened;
    const isScalar =
      mayBeScalar &&
      isLegal(this.settings.target, { space: access.space, isScalar: true }, Math.min(access.bytes, 4), alignment);
    const place = accessWith(access, access.bytes, alignment, isScalar);
    const { base, index, offset } = splitAddress(b, address, place, this.indices);
    if (access.atomicity || op === Op.Atomic || isLegal(this.settings.target, place, access.bytes, alignment)) {
      args[0] = base;
      args[1] = index;
      node.imm = offset;
      node.detail = place;
      return b.keep(node);
    }
    return this.inPieces(b, node, place, base, index, offset);
  }

  private inPieces(b: Builder, node: Node, place: Access, base: Node, index: Node, offset: number): Node {
    const { op, args, access } = node;
    const { alignment } = place;
    const parts: Node[] = [];
    const data = op === Op.Load ? [] : b.words(args[2]);
    for (let done = 0; done < access.bytes; ) {
      const aligned = alignmentAt(alignment, done);
      const isAllowed = (size: number) =>
        size <= access.bytes - done &&
        done % Math.min(size, 4) === 0 &&
        isLegal(this.settings.target, place, size, aligned);
      const bytes = SIZES.find(isAllowed) as number;
      const own = accessWith(place, bytes, aligned);
      if (op === Op.Load) {
        const piece = b.node(op, Math.ceil(bytes / 4), [base, index], offset + done, node.extra, own);
        parts.push(done % 4 === 0 ? piece : b.or(parts.pop() as Node, b.shl(piece, 8 * (done % 4))));
      } else {
        const first = done >> 2;
        const part = bytes >= 4 ? b.tuple(data.slice(first, first + bytes / 4)) : b.lshr(data[first], 8 * (done % 4));
        parts.push(b.node(op, VOID, [base, index, part], offset + done, 0, own));
      }
      done += bytes;
    }
    return op === Op.Load ? b.tuple(parts) : parts[0];
  }

  /** Where it is known which word holds a byte or a half, the scalar unit loads that. */
  private loadFromWord(
    b: Builder,
    { args: [address], access, extra, most }: Node,
    alignment: number,
  ): Node | undefined {
    const place = { ...access, bytes: 4, isScalar: true };
    const { base, index, offset } = splitAddress(b, address, place, this.indices);
    const within = alignment >= 4 ? 0 : trailingZeros(base) >= 2 ? offset & 3 : 4;
    if (within + access.bytes > 4) return undefined;
    const word = b.node(Op.Load, 1, [base, index], offset - within, extra, accessWith(place, 4, 4));
    const value = b.clean(b.lshr(word, 8 * within), 8 * access.bytes, false);
    return value === word ? value : b.bounded(value, most);
  }
}
