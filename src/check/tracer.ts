import type { Image, Region } from '../program/image.js';
import { endOf, firstOf, Role } from './access.js';
import { AddressTracker, type SavedAddresses } from './addresses.js';
import type { Instructions } from './instructions.js';
import { Arithmetic, Flow, type Operation } from './operations.js';
import { Block, type LooseEnd, postorder, type Routine } from './routine.js';

/** What a tracer asks of the program around a routine. */
export interface Surroundings {
  /** Whether a kernel or a function is declared to start here. A kernel's old header counts as its start. */
  startAt(address: number): 'kernel' | 'function' | undefined;
  /** Undefined if there is no code at the address. */
  routineAt(address: number, caller: Routine): Routine | undefined;
}

/** A way from the end of an instruction to an address. */
interface Edge {
  readonly from: number;
  readonly to: number;
  readonly addresses: SavedAddresses;
  readonly banks: number;
}

/** The low byte of `s_set_vgpr_msb` holds the new banks. */
const BANK_BITS = 0xff;

/** Decodes the code that can run, and no data between it, by following each path from a routine's entry. */
export class Tracer {
  private readonly tracker: AddressTracker;
  /** For each word of a section, one more than the number of the latest instruction that starts there. */
  private readonly numbers = new Map<Region, Int32Array>();
  /** Those that have been met in the present routine, and those among them that are yet to be followed. */
  private edges: Edge[] = [];
  private waiting: Edge[] = [];
  /** The instructions that end a block, with what follows them outside the routine. */
  private exits = new Map<number, Routine | 'caller'>();
  private lasts: number[] = [];
  private banks = 0;

  constructor(
    private readonly image: Image,
    private readonly instructions: Instructions,
    private readonly surroundings: Surroundings,
  ) {
    this.tracker = new AddressTracker(image);
  }

  trace(routine: Routine): void {
    const { region } = routine;
    const numbers = this.numbers.get(region) ?? new Int32Array((region.bytes.length >> 2) + 1);
    this.numbers.set(region, numbers);
    this.edges = [];
    this.exits = new Map();
    this.lasts = [];
    this.waiting = [{ from: -1, to: routine.entry, addresses: [], banks: 0 }];
    routine.start = this.instructions.count;
    for (let edge = this.waiting.pop(); edge; edge = this.waiting.pop()) this.follow(routine, edge, numbers);
    routine.end = this.instructions.count;
    routine.blocks = this.makeBlocks(routine, numbers);
  }

  private follow(routine: Routine, edge: Edge, numbers: Int32Array): void {
    const { instructions } = this;
    const { region, decoder } = routine;
    const { bytes, start } = region;
    let offset = edge.to - start;
    if (numbers[offset >> 2] > routine.start) return;
    this.tracker.restore(edge.addresses);
    this.banks = edge.banks;
    const first = instructions.count;
    for (let last = edge.from; ; ) {
      const size = decoder.decode(bytes, offset, bytes.length);
      if (size === 0) {
        routine.looseEnds.push({ after: last, into: offset + 4 > bytes.length ? 'nothing' : 'data' });
        break;
      }
      const index = instructions.count;
      instructions.hidesVectors = this.banks !== 0;
      const operation = instructions.add(decoder, offset);
      numbers[offset >> 2] = index + 1;
      const at = start + offset;
      offset += size;
      routine.reach = Math.max(routine.reach, at + size);
      if (operation.isPadding) routine.looseEnds.push({ after: last, into: 'padding' });
      if (!this.run(routine, operation, index, at, at + size) || !this.fallsInto(routine, index, at + size)) break;
      if (numbers[offset >> 2] > routine.start || operation.flow === Flow.Branch) {
        this.addEdge(index, at + size);
        break;
      }
      last = index;
    }
    if (instructions.count > first) this.lasts.push(instructions.count - 1);
  }

  /** Follows what an instruction does to control and to addresses. Says whether the next one may run. */
  private run(routine: Routine, operation: Operation, index: number, at: number, next: number): boolean {
    const { instructions, tracker, surroundings } = this;
    const { flow } = operation;
    if (flow === Flow.End) return false;
    if (flow !== Flow.Next) {
      const destination = this.destination(routine, operation, at, next);
      if (flow === Flow.Call) this.call(routine, index, destination);
      else this.jump(routine, index, destination);
      if (flow === Flow.Jump) return false;
    }
    if (operation.setsBanks) this.banks = instructions.immediate(index) & BANK_BITS;
    if (operation.arithmetic !== Arithmetic.None) {
      const made = tracker.step(routine.decoder, operation, at, next);
      const mentioned = surroundings.startAt(made) === 'function' && surroundings.routineAt(made, routine);
      if (mentioned) routine.mentioned.add(mentioned);
      return true;
    }
    const { accesses } = instructions;
    for (let i = instructions.accessStart(index), end = instructions.accessEnd(index); i < end; i++) {
      const access = accesses[i];
      if (access & Role.Write && access & Role.Scalar) tracker.forget(firstOf(access), endOf(access));
    }
    return true;
  }

  private destination({ decoder }: Routine, operation: Operation, at: number, next: number): number {
    const words = decoder.branchOffset();
    if (words === undefined) return this.tracker.destination(decoder, operation, at, next);
    const relocated = this.image.distances.get(at);
    return relocated === undefined ? next + 4 * words : at + relocated;
  }

  private call(routine: Routine, index: number, destination: number): void {
    const callee = this.surroundings.routineAt(destination, routine);
    routine.hasUnknownCall ||= !callee;
    if (!callee) return;
    routine.calls.set(index, callee);
    routine.callees.add(callee);
  }

  private jump(routine: Routine, index: number, to: number): void {
    const { start, end } = routine.region;
    const isOwn = to >= start && to < end && to !== routine.limit && (to - start) % 4 === 0;
    if (Number.isNaN(to) || (isOwn && to < routine.floor)) this.exits.set(index, 'caller');
    else if (to === routine.entry || (isOwn && !this.surroundings.startAt(to))) this.addEdge(index, to);
    // A label at the very end may share its address with whatever comes next.
    else if (to === routine.limit && this.surroundings.startAt(to) !== 'function')
      this.leave(routine, index, 'nothing');
    else this.goOnInto(routine, index, to);
  }

  /** Whether the code at `address` is still the routine's own. */
  private fallsInto(routine: Routine, index: number, address: number): boolean {
    const start = this.surroundings.startAt(address);
    if (start === 'kernel' && address !== routine.entry) this.leave(routine, index, 'other-code');
    else if (address === routine.limit) this.leave(routine, index, 'nothing');
    else if (start && address !== routine.entry) this.goOnInto(routine, index, address);
    else return true;
    return false;
  }

  private goOnInto(routine: Routine, index: number, address: number): void {
    const tail = this.surroundings.routineAt(address, routine);
    if (tail) {
      this.exits.set(index, tail);
      routine.callees.add(tail);
    } else this.leave(routine, index, 'nothing');
  }

  private leave(routine: Routine, after: number, into: LooseEnd['into']): void {
    routine.looseEnds.push({ after, into });
  }

  private addEdge(from: number, to: number): void {
    const edge = { from, to, addresses: this.tracker.save(), banks: this.banks };
    this.edges.push(edge);
    this.waiting.push(edge);
  }

  private makeBlocks({ start, end, region }: Routine, numbers: Int32Array): Block[] {
    if (start === end) return [];
    const numberAt = (address: number) => numbers[(address - region.start) >> 2] - 1;
    const edges = this.edges.filter(({ to }) => numberAt(to) >= start);
    enum Cut {
      None,
      /** The block before runs on into this one. */
      Joined,
      Apart,
    }
    const cuts = new Uint8Array(end - start + 1);
    for (const { to } of edges) cuts[numberAt(to) - start] = Cut.Joined;
    for (const last of this.lasts) cuts[last + 1 - start] = Cut.Apart;

    const blocks: Block[] = [];
    const blockOf = new Int32Array(end - start);
    for (let first = start, next = start + 1; next <= end; next++) {
      blockOf[next - 1 - start] = blocks.length;
      if (cuts[next - start] === Cut.None) continue;
      const block = new Block(first, next);
      if (first > start && cuts[first - start] === Cut.Joined) blocks[blocks.length - 1].successors.push(block);
      blocks.push(block);
      first = next;
    }
    const holding = (index: number) => blocks[blockOf[index - start]];
    for (const { from, to } of edges) holding(from).successors.push(holding(numberAt(to)));
    for (const [index, exit] of this.exits) {
      if (exit === 'caller') holding(index).returns = true;
      else holding(index).tail = exit;
    }
    const ordered = postorder([blocks[0]], (block) => block.successors).reverse();
    for (const [order, block] of ordered.entries()) block.order = order;
    return ordered;
  }
}
