/** Keeps stack slots in registers, a value for each word, where their addresses go nowhere but to loads and stores. */
import { dominators } from '../../graph/dominators.js';
import type { InstructionSet } from '../../isa/instruction-set.js';
import { AddressSpace } from '../../llvm-ir/types.js';
import type { Block, Body } from '../ir/body.js';
import { Builder } from '../ir/builder.js';
import { trailingZeros } from '../ir/known-bits.js';
import { type Node, Op, resolve } from '../ir/node.js';

/** An address within a slot. `indices` are the terms that are not constant. */
export interface SlotAddress {
  readonly slot: number;
  readonly offset: number;
  readonly indices: readonly Node[];
}

/** In words. An access with an index costs a choice for each word of its slot. */
const LARGEST = 512;
const LARGEST_INDEXED = 32;
const MOST_CHOICES = 4096;
const MOST_INDICES = 32;

export function findSlotAddresses({ blocks }: Body): Map<Node, SlotAddress> {
  const addresses = new Map<Node, SlotAddress>();
  for (const { nodes } of blocks) {
    for (const node of nodes) {
      if (node.op === Op.Frame) addresses.set(node, { slot: node.imm, offset: 0, indices: [] });
      if (node.op !== Op.Add || node.size !== 1) continue;
      const [first, second] = [addresses.get(node.args[0]), addresses.get(node.args[1])];
      const [known, term] = first ? [first, node.args[1]] : [second, node.args[0]];
      if (!known || (first && second) || known.indices.length > MOST_INDICES) continue;
      addresses.set(
        node,
        term.isConstant
          ? { ...known, offset: known.offset + term.imm }
          : { ...known, indices: [...known.indices, term] },
      );
    }
  }
  return addresses;
}

/** By slot, the number of its first variable. A slot that stays in memory has none. */
function chooseSlots(body: Body, addresses: Map<Node, SlotAddress>, takesIndices: boolean): Map<number, number> {
  const wordsOf = (slot: number) => Math.ceil(body.slots[slot].size / 4);
  const costs = new Map(
    [...addresses.values()].map(({ slot }) => [slot, wordsOf(slot) > LARGEST ? Number.POSITIVE_INFINITY : 0]),
  );
  const costOf = (node: Node, at: number, { slot, offset, indices }: SlotAddress): number => {
    if (addresses.has(node)) return 0;
    if ((node.op !== Op.Load && node.op !== Op.Store) || at > 0) return Number.POSITIVE_INFINITY;
    const { bytes, isVolatile, space } = node.access;
    const isPlain = !isVolatile && space === AddressSpace.Private && offset % Math.min(bytes, 4) === 0;
    if (isPlain && indices.length === 0) return 0;
    const isAligned = indices.every((index) => trailingZeros(index) >= Math.log2(Math.min(bytes, 4)));
    return isPlain && isAligned && takesIndices && wordsOf(slot) <= LARGEST_INDEXED
      ? wordsOf(slot) * Math.ceil(bytes / 4)
      : Number.POSITIVE_INFINITY;
  };
  for (const { phis, nodes } of body.blocks) {
    for (const node of phis.length > 0 ? [...phis, ...nodes] : nodes) {
      for (let at = 0; at < node.args.length; at++) {
        const address = node.args[at].size === 1 ? addresses.get(node.args[at]) : undefined;
        if (address) costs.set(address.slot, (costs.get(address.slot) as number) + costOf(node, at, address));
      }
    }
  }
  const firsts = new Map<number, number>();
  let count = 0;
  for (const [slot, cost] of costs) {
    if (cost > MOST_CHOICES) continue;
    firsts.set(slot, count);
    count += wordsOf(slot);
  }
  return firsts;
}

class Renamer {
  /** By variable, its value at the present place. */
  private readonly values: Node[] = [];
  private readonly undo: [variable: number, value: Node][] = [];
  private readonly phis = new Map<Block, [variable: number, phi: Node][]>();
  private readonly b: Builder;

  constructor(
    private readonly body: Body,
    isa: InstructionSet,
    private readonly addresses: Map<Node, SlotAddress>,
    private readonly firsts: Map<number, number>,
  ) {
    this.b = new Builder(body, isa, body.blocks[0]);
  }

  run(): void {
    const { blocks } = this.body;
    const tree = dominators(this.body.graph());
    if (blocks.length > 1) this.placePhis(tree.frontiers());
    const open: [block: number, mark: number][] = [];
    for (const index of tree.preorder()) {
      while (open.length > 0 && open[open.length - 1][0] !== tree.parent[index]) {
        for (const [variable, value] of this.undo.splice((open.pop() as number[])[1]).reverse())
          this.values[variable] = value;
      }
      open.push([index, this.undo.length]);
      this.rename(blocks[index]);
    }
  }

  private addressOf({ op, args }: Node): SlotAddress | undefined {
    const address = op === Op.Load || op === Op.Store ? this.addresses.get(args[0]) : undefined;
    return address && this.firsts.has(address.slot) ? address : undefined;
  }

  /** The variables of a slot, or those that an access at a known offset touches. */
  private variablesOf({ slot, offset, indices }: SlotAddress, bytes: number): number[] {
    const count = Math.ceil(this.body.slots[slot].size / 4);
    const [start, length] = indices.length > 0 ? [0, count] : [offset >> 2, Math.ceil(bytes / 4)];
    return Array.from({ length }, (_, i) =>
      start + i >= 0 && start + i < count ? (this.firsts.get(slot) as number) + start + i : -1,
    );
  }

  private placePhis(frontiers: { of(node: number): Int32Array }): void {
    const { body } = this;
    const writers = new Map<number, Set<number>>();
    for (const { nodes, index } of body.blocks) {
      for (const node of nodes) {
        const address = node.op === Op.Store ? this.addressOf(node) : undefined;
        for (const variable of address ? this.variablesOf(address, node.access.bytes) : [])
          writers.set(variable, (writers.get(variable) ?? new Set()).add(index));
      }
    }
    writers.delete(-1);
    const owners = new Int32Array(body.blocks.length).fill(-1);
    for (const [variable, pending] of writers) {
      for (const index of pending) {
        for (const join of frontiers.of(index)) {
          if (owners[join] === variable) continue;
          owners[join] = variable;
          pending.add(join);
          const block = body.blocks[join];
          const list = this.phis.get(block) ?? [];
          this.phis.set(block, list);
          list.push([
            variable,
            body.addPhi(
              block,
              1,
              block.predecessors.map(() => body.undefined(1)),
            ),
          ]);
        }
      }
    }
  }

  private get(variable: number): Node {
    return this.values[variable] ?? this.body.undefined(1);
  }

  private set(variable: number, value: Node): void {
    if (variable < 0) return;
    this.undo.push([variable, this.get(variable)]);
    this.values[variable] = value;
  }

  private rename(block: Block): void {
    const { b } = this;
    const { nodes } = block;
    for (const [variable, phi] of this.phis.get(block) ?? []) this.set(variable, phi);
    b.block = block;
    block.nodes = [];
    for (const node of nodes) {
      const address = this.addressOf(node);
      b.origin = node.origin;
      if (!address) block.nodes.push(node);
      else if (node.op === Op.Load) node.replacement = this.load(address, node.access.bytes);
      else this.store(address, node.access.bytes, resolve(node.args[2]));
    }
    for (const successor of block.successors) {
      for (const [variable, phi] of this.phis.get(successor) ?? [])
        phi.args[successor.predecessors.indexOf(block)] = this.get(variable);
    }
  }

  private offsetOf({ offset, indices }: SlotAddress): Node {
    return indices.reduce((sum, index) => this.b.add(resolve(index), sum), this.b.word(offset));
  }

  private load(address: SlotAddress, bytes: number): Node {
    const { b } = this;
    const offset = this.offsetOf(address);
    let words = this.variablesOf(address, bytes).map((variable) => this.get(variable));
    if (address.indices.length > 0) {
      const [all, start] = [words, bytes < 4 ? b.and(offset, ~3) : offset];
      const wordAt = (_: unknown, first: number) =>
        all
          .slice(first)
          .reduce((chosen, word, i) => b.select(b.eq(start, 4 * i), word, chosen), this.body.undefined(1));
      words = Array.from({ length: Math.ceil(bytes / 4) }, wordAt);
    }
    return bytes >= 4 ? b.tuple(words) : b.clean(b.lshr(words[0], b.shl(b.and(offset, 3), 3)), 8 * bytes, false);
  }

  private store(address: SlotAddress, bytes: number, data: Node): void {
    const { b } = this;
    const offset = this.offsetOf(address);
    const isWhole = bytes >= 4 || (offset.is(0) && bytes >= this.body.slots[address.slot].size);
    const words = b.words(data);
    for (const [i, variable] of this.variablesOf(address, bytes).entries()) {
      const old = this.get(variable);
      const written = isWhole ? words : [this.insert(old, data, b.and(offset, 3), bytes)];
      if (address.indices.length === 0) this.set(variable, written[i]);
      else {
        const start = isWhole ? offset : b.and(offset, ~3);
        this.set(
          variable,
          written.slice(0, i + 1).reduce((value, word, at) => b.select(b.eq(start, 4 * (i - at)), word, value), old),
        );
      }
    }
  }

  private insert(word: Node, data: Node, byte: Node, bytes: number): Node {
    const { b } = this;
    if (byte.isConstant && bytes === 2)
      return byte.imm === 0 ? b.halves(data, word.op === Op.Undef ? word : b.lshr(word, 16)) : b.halves(word, data);
    const shift = b.shl(byte, 3);
    const mask = b.shl(b.word(256 ** bytes - 1), shift);
    return b.or(b.and(word, b.not(mask)), b.and(b.shl(data, shift), mask));
  }
}

/** Gives whether it promoted any. The body must be free of dead code, with its blocks in an order that defines before it uses. */
export function promoteSlots(body: Body, isa: InstructionSet, takesIndices: boolean): boolean {
  if (!body.blocks[0].nodes.some(({ op }) => op === Op.Frame)) return false;
  const addresses = findSlotAddresses(body);
  const firsts = chooseSlots(body, addresses, takesIndices);
  if (firsts.size > 0) new Renamer(body, isa, addresses, firsts).run();
  return firsts.size > 0;
}
