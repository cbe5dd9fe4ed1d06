/**
 * List scheduling on real registers. A block keeps its order until an instruction would stall, and then the oldest one
 * that can issue at once goes first. A vector instruction also takes a later one with it as a dual-issue pair.
 */
import type { Instruction } from '../../../isa/instruction.js';
import { Code, Place } from '../../../isa/registers.js';
import { Flag, firstOf, sizeOf } from '../../../isa/summary/access.js';
import { type Summary, summarize } from '../../../isa/summary/summary.js';
import { type Line, lineOf } from '../substitute.js';
import { DualCandidates } from './dual-issue.js';
import { CLASS_COUNT, Class, RDNA_LATENCY } from './timing.js';
import { Half, type IssueModel } from './traits.js';

/** How many of the instructions that have not issued are looked at. */
const WINDOW = 40;
const NONE = -1;
/** Every vector or memory instruction depends on these without naming them. */
const GOVERNING = Place.Exec | Place.ExecHi | Place.Special;

/** The fields of an instruction's row. */
enum Field {
  Class,
  /** How many of its edges come from instructions that have not issued. */
  Blockers,
  /** When the results of those that have will be there. Once it has issued itself, when that was. */
  Time,
  FirstEdge,
  MayPair,
  Count,
}

class Scheduler {
  private clock = 0;
  /** Instructions are numbered through the function, so that a block knows what the one before it has left under way. */
  private base = 0;
  private readonly rows: Int32Array;
  /** By operand code: the instruction that last wrote it, and the first link of the list of those that read it since. */
  private readonly writers = new Int32Array(Code.End).fill(NONE);
  private readonly readers = new Int32Array(Code.End);
  /** Pairs of a reader and the next link. */
  private readonly links: number[] = [];
  private linksEnd = 0;
  /** Triples of a successor, a latency and the next edge. */
  private readonly edges: number[] = [];
  private edgesEnd = 0;
  /** From `head` on, the block's instructions that have not issued, in their order. */
  private readonly queue: Int32Array;
  private head = 0;
  private end = 0;
  private readonly candidates: DualCandidates | undefined;

  constructor(
    private readonly model: IssueModel,
    count: number,
    longest: number,
  ) {
    const { isa } = model;
    this.rows = new Int32Array(count * Field.Count);
    this.queue = new Int32Array(longest);
    if (isa.processor.major >= 11 && isa.wavefrontSize === 32) this.candidates = new DualCandidates(isa, longest);
  }

  run(lines: readonly Line[]): Line[] {
    const { rows, base } = this;
    this.readers.fill(NONE);
    this.linksEnd = this.edgesEnd = 0;
    for (let place = 0; place < lines.length; place++) this.add(lines[place], place);
    this.head = 0;
    this.end = lines.length;
    const result: Line[] = [];
    for (let previous = Class.Fence; this.head < this.end; this.clock++) {
      const chosen = this.take(this.choose(previous));
      const row = chosen * Field.Count;
      const line = lines[chosen - base];
      if (rows[row + Field.Time] > this.clock) this.clock = rows[row + Field.Time];
      result.push(rows[row + Field.MayPair] ? this.paired(chosen, lines) : line);
      this.release(chosen);
      previous = rows[row + Field.Class];
    }
    this.base += lines.length;
    return result;
  }

  private add(line: Line, place: number): void {
    const { rows, model } = this;
    const { instruction } = line;
    const number = this.base + place;
    const row = number * Field.Count;
    this.queue[place] = number;
    rows[row + Field.FirstEdge] = NONE;
    rows[row + Field.Class] = Class.Fence;
    if (!instruction) return;
    line.summary = summarize(instruction, model.isa);
    if (line.isVerbatim || line.reference) return;
    const traits = model.traitsOf(line.summary.kind);
    rows[row + Field.Class] = traits.class;
    if (traits.halves !== Half.None && this.candidates?.add(place, instruction, traits)) rows[row + Field.MayPair] = 1;
    this.addDependences(number, line.summary);
  }

  private addDependences(number: number, { accesses }: Summary): void {
    const { rows, writers, readers, links } = this;
    const { latencies, isa } = this.model;
    const own = rows[number * Field.Count + Field.Class];
    // Results are listed first, so this meets the sources first.
    for (let i = accesses.length - 1; i >= 0; i--) {
      const access = accesses[i];
      const first = firstOf(access);
      const isScalar = first < Code.Vgpr ? 1 : 0;
      for (let code = first, end = first + sizeOf(access), known = NONE; code < end; code++) {
        const writer = writers[code];
        if (writer !== NONE && writer !== known && writer !== number) {
          const other = rows[writer * Field.Count + Field.Class];
          // A write must wait for a load into the same register, but only follow another write.
          const awaits = access & Flag.Read || (other >= Class.Smem && other !== own);
          this.depend(writer, number, awaits ? latencies[2 * (CLASS_COUNT * other + own) + isScalar] : 0);
          known = writer;
        }
        if (access & Flag.Write) {
          for (let link = readers[code]; link !== NONE; link = links[link + 1])
            if (links[link] !== number) this.depend(links[link], number, 0);
          writers[code] = number;
          readers[code] = NONE;
        } else {
          links[this.linksEnd] = number;
          links[this.linksEnd + 1] = readers[code];
          readers[code] = this.linksEnd;
          this.linksEnd += 2;
        }
      }
      if (isScalar && access & Flag.Write && isa.registers.places[first] & GOVERNING)
        rows[number * Field.Count + Field.Class] = Class.Fence;
    }
  }

  private depend(from: number, to: number, latency: number): void {
    const { rows, edges, edgesEnd } = this;
    const source = from * Field.Count;
    const target = to * Field.Count;
    if (from < this.base) {
      rows[target + Field.Time] = Math.max(rows[target + Field.Time], rows[source + Field.Time] + latency);
      return;
    }
    edges[edgesEnd] = to;
    edges[edgesEnd + 1] = latency;
    edges[edgesEnd + 2] = rows[source + Field.FirstEdge];
    rows[source + Field.FirstEdge] = edgesEnd;
    this.edgesEnd += 3;
    rows[target + Field.Blockers]++;
  }

  /** Gives a place in the queue. Only plain ALU instructions move up, so the others keep their order. */
  private choose(previous: Class): number {
    const { rows, queue, head, clock } = this;
    const oldest = rows[queue[head] * Field.Count + Field.Class];
    let time = rows[queue[head] * Field.Count + Field.Time];
    // A short stall costs less than a clause that is cut in two.
    const continuesClause = oldest >= Class.Smem && oldest === previous && time <= clock + RDNA_LATENCY.valu;
    if (oldest === Class.Fence || continuesClause) return head;
    let best = head;
    for (let at = head + 1, end = Math.min(this.end, head + WINDOW); at < end && time > clock; at++) {
      const row = queue[at] * Field.Count;
      if (rows[row + Field.Class] === Class.Fence) break;
      if (rows[row + Field.Blockers] > 0 || rows[row + Field.Class] >= Class.Matrix || rows[row + Field.Time] >= time)
        continue;
      best = at;
      time = rows[row + Field.Time];
    }
    return best;
  }

  /** Its partner waits neither for it, since it has not been released, nor for anything else. */
  private paired(chosen: number, lines: readonly Line[]): Line {
    const { rows, queue, head, clock, base } = this;
    const line = lines[chosen - base];
    for (let at = head, end = Math.min(this.end, head + WINDOW); at < end; at++) {
      const partner = queue[at];
      const row = partner * Field.Count;
      if (rows[row + Field.Class] === Class.Fence) break;
      if (!rows[row + Field.MayPair] || rows[row + Field.Blockers] > 0 || rows[row + Field.Time] > clock) continue;
      const both = this.candidates?.join(chosen - base, partner - base);
      if (!both) continue;
      this.release(this.take(at));
      return dualLine(both, line, lines[partner - base]);
    }
    return line;
  }

  private take(at: number): number {
    const { queue, head } = this;
    const number = queue[at];
    for (let i = at; i > head; i--) queue[i] = queue[i - 1];
    this.head++;
    return number;
  }

  private release(number: number): void {
    const { rows, edges, clock } = this;
    rows[number * Field.Count + Field.Time] = clock;
    for (let edge = rows[number * Field.Count + Field.FirstEdge]; edge !== NONE; edge = edges[edge + 2]) {
      const row = edges[edge] * Field.Count;
      rows[row + Field.Blockers]--;
      if (rows[row + Field.Time] < clock + edges[edge + 1]) rows[row + Field.Time] = clock + edges[edge + 1];
    }
  }
}

function dualLine(instruction: Instruction, one: Line, other: Line): Line {
  const isFirst = instruction.defs === one.instruction?.defs;
  const { kind, accesses } = (isFirst ? one : other).summary as Summary;
  const second = (isFirst ? other : one).summary as Summary;
  const line = lineOf(instruction, one.origin);
  line.summary = { instruction, kind, accesses: accesses.concat(second.accesses) };
  return line;
}

/** Each line that has an instruction gets its summary too. */
export function reorder(blocks: readonly (readonly Line[])[], model: IssueModel): Line[][] {
  const count = blocks.reduce((sum, { length }) => sum + length, 0);
  const longest = blocks.reduce((most, { length }) => Math.max(most, length), 0);
  const scheduler = new Scheduler(model, count, longest);
  return blocks.map((lines) => scheduler.run(lines));
}
