import type { Decoder } from '../../codec/decoder.js';
import { NONE } from '../../graph/adjacency.js';
import { Graph } from '../../graph/graph.js';
import { banksAfter } from '../../isa/effects/banks.js';
import { AddressEvaluator, type SavedAddresses } from '../addresses.js';
import type { Image, Region } from '../image.js';
import { type Decoded, InstructionReader } from './instructions.js';
import { Block, type LooseEnd, type Routine } from './routine.js';

/** What a tracer needs of the code around a routine. */
export interface Surroundings {
  readonly image: Image;
  /** The tracer appends to these. */
  readonly instructions: Decoded[];
  readonly addresses: number[];
  /** Whether a kernel or a function is declared to start here. A kernel's old header counts as its start. */
  startAt(address: number): 'kernel' | 'function' | undefined;
  /** Undefined if there is no code at the address. */
  routineAt(address: number, wavefrontSize: 32 | 64): Routine | undefined;
}

/** A way from the end of an instruction to an address. */
interface Edge {
  readonly from: number;
  readonly to: number;
  readonly way: 'target' | 'next';
  readonly addresses: SavedAddresses;
  readonly banks: number;
}

/** What lies before an instruction. */
enum Cut {
  None,
  /** The block before runs on into this one. */
  Joined,
  Apart,
}

/** Decodes the code that can run, and no data between it, by following each path from a routine's entry. */
export class Tracer {
  private readonly reader: InstructionReader;
  private readonly evaluator: AddressEvaluator;
  /** For each word of a section, one more than the number of the latest instruction that starts there. */
  private readonly numbers = new Map<Region, Int32Array>();
  /** Those that have been met in the present routine, and those among them that are yet to be followed. */
  private edges: Edge[] = [];
  private waiting: Edge[] = [];
  /** The instructions that end a block, with what follows them outside the routine. */
  private exits = new Map<number, Routine | 'caller'>();
  private lasts: number[] = [];
  private readonly hasBanks: boolean;
  private banks = 0;

  constructor(
    readonly decoder: Decoder,
    private readonly surroundings: Surroundings,
  ) {
    const code = surroundings.image.regions.filter(({ isCode }) => isCode);
    this.reader = new InstructionReader(
      decoder,
      code.reduce((size, { bytes }) => size + bytes.length, 0),
    );
    this.evaluator = new AddressEvaluator(decoder.machine, surroundings.image);
    this.hasBanks = decoder.machine.has('vgpr-banks');
  }

  trace(routine: Routine): void {
    const { instructions } = this.surroundings;
    const { region } = routine;
    const numbers = this.numbers.get(region) ?? new Int32Array((region.bytes.length >> 2) + 1);
    this.numbers.set(region, numbers);
    this.edges = [];
    this.exits = new Map();
    this.lasts = [];
    this.waiting = [{ from: NONE, to: routine.entry, way: 'target', addresses: [], banks: 0 }];
    routine.start = instructions.length;
    for (let edge = this.waiting.pop(); edge; edge = this.waiting.pop()) this.follow(routine, edge, numbers);
    routine.end = instructions.length;
    const blocks = this.makeBlocks(routine, numbers);
    routine.blocks = blocks;
    routine.graph = Graph.from(blocks.length, (node) => successorsOf(blocks[node]));
  }

  private follow(routine: Routine, edge: Edge, numbers: Int32Array): void {
    const { instructions, addresses } = this.surroundings;
    const { bytes, start } = routine.region;
    let offset = edge.to - start;
    if (numbers[offset >> 2] > routine.start) return;
    this.evaluator.restore(edge.addresses);
    this.banks = edge.banks;
    const first = instructions.length;
    for (let last = edge.from; ; ) {
      const decoded = this.reader.read(bytes, offset, this.banks);
      if (!decoded) {
        this.leave(routine, last, offset + 4 > bytes.length ? 'nothing' : 'data');
        break;
      }
      const index = instructions.length;
      const at = start + offset;
      const next = at + decoded.size;
      instructions.push(decoded);
      addresses.push(at);
      routine.kinds.add(decoded.kind);
      numbers[offset >> 2] = index + 1;
      offset += decoded.size;
      routine.reach = Math.max(routine.reach, next);
      const { flow, tags } = decoded.kind;
      if (flow === 'end' && tags.has('padding')) this.leave(routine, last, 'padding');
      if (!this.run(routine, decoded, index, at) || !this.fallsInto(routine, index, next)) break;
      if (numbers[offset >> 2] > routine.start || flow === 'branch') {
        this.addEdge(index, next, 'next');
        break;
      }
      last = index;
    }
    if (instructions.length > first) this.lasts.push(instructions.length - 1);
  }

  /** Follows what an instruction does to control and to addresses. Says whether the next one may run. */
  private run(routine: Routine, decoded: Decoded, index: number, at: number): boolean {
    const { evaluator } = this;
    const { flow, unit, tags } = decoded.kind;
    if (flow === 'end') return false;
    if (flow === 'call') this.call(routine, index, evaluator.destination(decoded, at));
    else if (flow !== 'next') this.jump(routine, index, evaluator.destination(decoded, at));
    if (flow === 'jump') return false;
    if (this.hasBanks && unit === 'salu' && (tags.has('banks') || tags.has('setreg')))
      this.banks = banksAfter(decoded.instruction, this.banks);
    const made = evaluator.step(decoded, at);
    const isFunction = made?.isAddress && this.surroundings.startAt(made.value) === 'function';
    const mentioned = isFunction && this.routineAt(made.value);
    if (mentioned) routine.mentioned.add(mentioned);
    return true;
  }

  private routineAt(address: number): Routine | undefined {
    return this.surroundings.routineAt(address, this.decoder.machine.wavefrontSize);
  }

  private call(routine: Routine, index: number, destination: number): void {
    const callee = this.routineAt(destination);
    routine.hasUnknownCall ||= !callee;
    if (!callee) return;
    routine.calls.set(index, callee);
    routine.callees.add(callee);
  }

  private jump(routine: Routine, index: number, to: number): void {
    const { start, end } = routine.region;
    const isOwn = to >= start && to < end && to !== routine.limit && (to - start) % 4 === 0;
    if (Number.isNaN(to) || (isOwn && to < routine.floor)) this.exits.set(index, 'caller');
    else if (to === routine.entry || (isOwn && !this.surroundings.startAt(to))) this.addEdge(index, to, 'target');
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
    const tail = this.routineAt(address);
    if (tail) {
      this.exits.set(index, tail);
      routine.callees.add(tail);
    } else this.leave(routine, index, 'nothing');
  }

  private leave(routine: Routine, after: number, into: LooseEnd['into']): void {
    routine.looseEnds.push({ after, into });
  }

  private addEdge(from: number, to: number, way: Edge['way']): void {
    const edge = { from, to, way, addresses: this.evaluator.save(), banks: this.banks };
    this.edges.push(edge);
    this.waiting.push(edge);
  }

  private makeBlocks({ start, end, region }: Routine, numbers: Int32Array): Block[] {
    const numberAt = (address: number) => numbers[(address - region.start) >> 2] - 1;
    const edges = this.edges.filter(({ to }) => numberAt(to) >= start);
    const cuts = new Uint8Array(end - start + 1);
    for (const { to } of edges) cuts[numberAt(to) - start] = Cut.Joined;
    for (const last of this.lasts) cuts[last + 1 - start] = Cut.Apart;

    const blocks: Block[] = [];
    const blockOf = new Int32Array(end - start);
    for (let first = start, next = start + 1; next <= end; next++) {
      blockOf[next - 1 - start] = blocks.length;
      if (cuts[next - start] === Cut.None) continue;
      if (first > start && cuts[first - start] === Cut.Joined) blocks[blocks.length - 1].next = blocks.length;
      blocks.push(new Block(first, next));
      first = next;
    }
    const holding = (index: number) => blocks[blockOf[index - start]];
    for (const { from, to, way } of edges) holding(from)[way] = blockOf[numberAt(to) - start];
    for (const [index, exit] of this.exits) {
      if (exit === 'caller') holding(index).returns = true;
      else holding(index).tail = exit;
    }
    return blocks;
  }
}

const successorsOf = ({ target, next }: Block): number[] => [target, next].filter((node) => node !== NONE);
