/** Unrolls the loops whose number of turns is known: wholly if it is small, and otherwise in part. The blocks must be arranged. */
import { mapShort } from '../../../core/collections/lists.js';
import type { InstructionSet } from '../../../isa/instruction-set.js';
import { Block, type Body, type Loop } from '../../ir/body.js';
import { Builder } from '../../ir/builder.js';
import { learn } from '../../ir/known-bits.js';
import { type Node, Op, resolve } from '../../ir/node.js';
import { findSlotAddresses } from '../promote.js';
import { countLinearTurns, exitingBlock, learnFromTurns } from './induction.js';

/**
 * How many nodes a loop may grow to: where an optimiser has left it, where none has seen it, where unrolling would take
 * a slot's indices away, where the program asks for it, and where it stays a loop.
 */
const BUDGETS = { optimised: 200, unoptimised: 1000, indexesSlot: 6000, wanted: 30_000, partial: 320 };
/** What all the loops of a function may add. */
const MOST_GROWTH = 100_000;
const LARGEST_FACTOR = 16;

/** How often the header runs, found by computing the condition turn by turn. */
function simulateTurns(b: Builder, loop: Loop, exiting: Block, most: number): number | undefined {
  const { header, preheader, latch } = loop;
  const [entering, returning] = [preheader, latch].map((block) => header.predecessors.indexOf(block));
  let values = new Map<Node, Node | undefined>(header.phis.map((phi) => [phi, resolve(phi.args[entering])]));
  const evaluate = (stale: Node, depth = 0): Node | undefined => {
    const node = resolve(stale);
    if (node.isConstant) return node;
    if (!values.has(node) && node.op >= Op.Tuple && node.op <= Op.Select && depth < 32) {
      const args = node.args.map((arg) => evaluate(arg, depth + 1));
      values.set(
        node,
        args.every((arg) => arg !== undefined) ? b.node(node.op, node.size, args, node.imm, node.extra) : undefined,
      );
    }
    const value = values.get(node);
    return value?.isConstant ? value : undefined;
  };
  for (let turns = 1; turns <= most; turns++) {
    const condition = evaluate(exiting.condition as Node);
    if (!condition) return undefined;
    if (!loop.contains(exiting.successors[condition.imm ? 0 : 1])) return turns;
    values = new Map(
      header.phis.map((phi) => [phi, values.get(phi)?.isConstant ? evaluate(phi.args[returning]) : undefined]),
    );
  }
  return undefined;
}

/** Writes copies of a loop's blocks one after another, none of which tests whether to leave. */
class Unroller {
  private readonly b: Builder;
  private readonly returning: number;
  private readonly inside: Block;
  private readonly exit: Block;
  private copies = new Map<Node, Node>();
  /** The values with which the next turn starts, and the block that it follows. */
  private incoming: Node[];
  private last: Block;

  constructor(
    private readonly body: Body,
    isa: InstructionSet,
    private readonly loop: Loop,
    private readonly blocks: readonly Block[],
    private readonly exiting: Block,
  ) {
    const { header, preheader, latch } = loop;
    const { successors } = exiting;
    [this.inside, this.exit] = loop.contains(successors[0]) ? successors : successors.toReversed();
    this.b = new Builder(body, isa, preheader);
    this.returning = header.predecessors.indexOf(latch);
    this.incoming = header.phis.map((phi) => resolve(phi.args[1 - this.returning]));
    this.last = preheader;
    preheader.successors = [];
  }

  wholly(turns: number): void {
    for (let turn = 1; turn <= turns; turn++) this.addTurn(turn < turns ? this.loop.latch : this.exiting);
    for (const successor of this.last.successors.slice()) this.last.disconnect(successor);
    this.last.successors = [this.exit];
    this.finish();
  }

  /** The latch must be the exiting block. The turns that are left over come first. */
  partly(turns: number, factor: number): void {
    const { body, loop, exit } = this;
    for (let turn = 0; turn < turns % factor; turn++) this.addTurn(loop.latch);
    const header = body.addBlock();
    header.unroll = 'never';
    this.last.connect(header);
    const phis = this.incoming.map((value) => body.addPhi(header, value.size, [value]));
    for (const [i, { zeros, most, size }] of loop.header.phis.entries())
      if (size === 1 || size === 2) learn(phis[i], zeros, most);
    [this.incoming, this.last] = [phis, header];
    for (let turn = 0; turn < factor; turn++) this.addTurn(loop.latch);
    for (const [i, phi] of phis.entries()) phi.args.push(this.incoming[i]);
    header.predecessors.push(this.last);
    this.last.condition = this.copyOf(loop.latch.condition as Node);
    this.last.origin = loop.latch.origin;
    this.last.successors = loop.latch.successors.map((each) => (each === exit ? exit : header));
    this.finish();
  }

  private readonly copyOf = (node: Node): Node => this.copies.get(resolve(node)) ?? resolve(node);

  private addTurn(end: Block): void {
    const { b, body, blocks, copyOf } = this;
    const { header } = this.loop;
    const twins = new Map(blocks.map((block) => [block, body.addBlock()]));
    const twinOf = (block: Block) => twins.get(block) as Block;
    const copies = new Map(header.phis.map((phi, i) => [phi, this.incoming[i]]));
    this.copies = copies;
    this.last.connect(twinOf(header));
    for (const block of blocks) {
      const twin = twinOf(block);
      b.block = twin;
      if (block !== header) {
        twin.unroll = block.unroll;
        twin.predecessors = block.predecessors.map(twinOf);
        for (const phi of block.phis) copies.set(phi, body.addPhi(twin, phi.size));
      }
      for (const node of block.nodes) copies.set(node, b.copy(node, node.args.map(copyOf)));
      const successors = block === this.exiting ? [this.inside] : block.successors;
      twin.successors = successors.filter((each) => each !== header).map(twinOf);
      twin.origin = block.origin;
      if (twin.successors.length === 2) twin.condition = copyOf(block.condition as Node);
    }
    for (const block of blocks.slice(1))
      for (const phi of block.phis) (copies.get(phi) as Node).args = mapShort(phi.args, copyOf);
    this.incoming = header.phis.map((phi) => copyOf(phi.args[this.returning]));
    this.last = twinOf(end);
  }

  private finish(): void {
    const { predecessors } = this.exit;
    predecessors[predecessors.indexOf(this.exiting)] = this.last;
    for (const block of this.blocks) Object.assign(block, { successors: [], predecessors: [], condition: undefined });
    for (const [node, copy] of this.copies) node.replacement = copy;
  }
}

/** One that divides the turns is better, unless it is much smaller. */
function factorFor(turns: number, size: number): number {
  const most = Math.floor(Math.min(BUDGETS.partial / size, turns / 2, LARGEST_FACTOR));
  for (let factor = most; factor > most / 2; factor--) if (turns % factor === 0) return factor;
  return most;
}

/** Gives whether it unrolled any. A loop that holds one that was unrolled waits for the next call. */
export function unrollLoops(body: Body, isa: InstructionSet, wasOptimised: boolean): boolean {
  const all = body.blocks.slice();
  const addresses = body.slots.length > 0 ? findSlotAddresses(body) : undefined;
  const changed = new Set<Loop | undefined>();
  const plans: (() => void)[] = [];
  let room = MOST_GROWTH - body.nodeCount / 4;
  for (const loop of body.loops.toReversed()) {
    if (changed.has(loop)) {
      changed.add(loop.parent);
      continue;
    }
    const blocks = all.slice(loop.header.index, loop.latch.index + 1);
    const exiting = exitingBlock(blocks, loop);
    if (!exiting) continue;
    const linearTurns = countLinearTurns(loop, exiting);
    if (linearTurns) learnFromTurns(loop, linearTurns);
    if (loop.header.unroll === 'never') continue;
    const size = blocks.reduce((sum, { nodes }) => sum + nodes.filter(({ op }) => op > Op.Extract).length + 1, 0);
    const indexesSlot =
      addresses && blocks.some(({ nodes }) => nodes.some((node) => addresses.get(node)?.indices.length));
    const kind = loop.header.unroll ?? (indexesSlot ? 'indexesSlot' : wasOptimised ? 'optimised' : 'unoptimised');
    const most = Math.max(Math.min(BUDGETS[kind], room) / size, 1);
    const turns = linearTurns ?? simulateTurns(new Builder(body, isa, new Block()), loop, exiting, most);
    if (turns === undefined) continue;
    const mayStayLoop = !wasOptimised && exiting === loop.latch && blocks.every((block) => block.loop === loop);
    const factor = turns <= most ? turns : mayStayLoop && room > 0 ? factorFor(turns, size) : 0;
    if (factor < Math.min(turns, 2)) continue;
    room -= (factor + (turns % factor)) * size;
    changed.add(loop.parent);
    plans.push(() => {
      const unroller = new Unroller(body, isa, loop, blocks, exiting);
      if (factor === turns) unroller.wholly(turns);
      else unroller.partly(turns, factor);
    });
  }
  for (const plan of plans.reverse()) plan();
  return plans.length > 0;
}
