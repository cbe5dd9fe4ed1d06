/**
 * Where each word of each register holds a value. Instruction `i` reads its sources at position `2i` and writes its
 * results at `2i + 1`. An SGPR is live along the wave's edges. A VGPR is live only along a lane's, since what the wave
 * runs for other lanes leaves it alone.
 */
import type { Operand, Register } from '../../isa/instruction.js';
import { Code } from '../../isa/registers.js';
import { FIRST_VIRTUAL, type Inst, type MachineBlock, type MachineFunction, Mark } from '../machine/code.js';
import { COPY } from '../machine/operations.js';
import { append, normalized, type Segments } from './segments.js';

export interface LiveRanges {
  /** By word. A real register's word is its operand code. */
  readonly segments: readonly (Segments | undefined)[];
  /** By the first word of a virtual register, how often it is used, with those in loops counting more. */
  readonly frequencies: Float64Array;
  /** The positions at which calls destroy registers. */
  readonly calls: readonly number[];
}

/** Negative for what the allocator does not hand out. */
export function firstWordOf(operand: Operand): number {
  if (operand.kind !== 'register') return -1;
  const { file, index } = operand;
  if (index >= FIRST_VIRTUAL || file === 's') return index;
  return file === 'v' ? Code.Vgpr + index : file === 'a' ? Code.Agpr + index : file === 'vcc' ? Code.Vcc + index : -1;
}

const LOOP_WEIGHT = 8;
const DEEPEST = 6;
const LONGEST_CLAUSE = 16;
const THROUGHOUT = -1;

const isLoad = ({ operation: { unit }, defs }: Inst): boolean =>
  (unit === 'vmem' || unit === 'smem') && defs.length > 0;

/** Where the loads that follow each other from `first` on end. A vector load alone may overwrite its own address. */
function endOfClause(insts: readonly Inst[], first: number): number {
  const { unit } = insts[first].operation;
  const most = Math.min(insts.length, first + LONGEST_CLAUSE);
  let end = first + 1;
  while (end < most && insts[end].operation.unit === unit && isLoad(insts[end])) end++;
  return end === first + 1 && unit === 'vmem' ? first : end;
}

class Scan {
  readonly segments: (Segments | undefined)[];
  readonly frequencies: Float64Array;
  readonly calls: number[] = [];
  /** By block, its first position. One more entry has the end of the last. */
  readonly starts: number[] = [];
  /** By word, the blocks that read it before they write it. */
  readonly liveIn = new Map<number, MachineBlock[]>();
  /** Results that are written in all lanes, with their blocks. */
  readonly exposed: [Register, MachineBlock][] = [];
  /** By word, the word whose value it is a copy of, or zero. */
  readonly values: Int32Array;
  private start = 0;
  private weight = 1;

  constructor(
    private readonly func: MachineFunction,
    private readonly keepsAddresses: boolean,
  ) {
    const { wordCount } = func;
    this.segments = new Array(wordCount);
    this.frequencies = new Float64Array(wordCount);
    this.values = new Int32Array(wordCount);
    let position = 0;
    for (const block of func.blocks) {
      this.starts.push(position);
      this.start = position;
      this.weight = LOOP_WEIGHT ** Math.min(block.loopDepth, DEEPEST);
      // The first two positions are the block's own, so that an empty one has a place too.
      position = this.scanBlock(block, position + 2);
    }
    this.starts.push(position);
  }

  private scanBlock(block: MachineBlock, first: number): number {
    const { insts } = block;
    let clauseEnd = 0;
    for (let i = 0; i < insts.length; i++) {
      const inst = insts[i];
      const { uses, defs, marks, operation } = inst;
      const position = first + 2 * i;
      // XNACK may run a clause again, so its addresses must last until its end.
      if (this.keepsAddresses && i >= clauseEnd && isLoad(inst)) clauseEnd = endOfClause(insts, i);
      for (let j = 0; j < uses.length; j++)
        this.read(uses[j], block, i < clauseEnd ? first + 2 * clauseEnd : position + 1);
      if (marks & Mark.Call) this.calls.push(position + 1);
      const start = marks & Mark.EarlyClobber ? position : position + 1;
      for (let j = 0; j < defs.length; j++)
        this.write(defs[j], start, position + 2, operation === COPY ? uses[0] : undefined);
      if (marks & Mark.AllLanes && block.waiting.length > 0) this.exposed.push([defs[0] as Register, block]);
    }
    return first + 2 * insts.length;
  }

  private read(operand: Operand, block: MachineBlock, end: number): void {
    const first = firstWordOf(operand);
    if (first < 0) return;
    this.count(first);
    for (let word = first; word < first + (operand as Register).size; word++) {
      const segments = this.segments[word];
      if (segments && segments[segments.length - 3] >= this.start) {
        if (segments[segments.length - 2] < end) segments[segments.length - 2] = end;
        continue;
      }
      this.add(word, this.start, end, this.values[word] || word);
      if (word < FIRST_VIRTUAL) continue;
      const blocks = this.liveIn.get(word);
      if (blocks) blocks.push(block);
      else this.liveIn.set(word, [block]);
    }
  }

  private write(operand: Operand, start: number, end: number, source: Operand | undefined): void {
    const first = firstWordOf(operand);
    if (first < 0) return;
    const { func, values } = this;
    const { file, size } = operand as Register;
    this.count(first);
    const isAlias =
      source?.kind === 'register' &&
      source.file === file &&
      source.index >= FIRST_VIRTUAL &&
      !func.virtualOf(source.index).isVariable;
    const isValue = first >= FIRST_VIRTUAL && !func.virtualOf(first).isVariable;
    for (let i = 0; i < size; i++) {
      const word = first + i;
      const value = isAlias ? values[source.index + i] || source.index + i : word;
      if (isValue) values[word] = value;
      const segments = this.segments[word];
      const before = segments ? segments[segments.length - 2] : 0;
      if (segments && before > start) segments[segments.length - 2] = start;
      this.add(word, start, Math.max(end, before), value);
    }
  }

  private count(word: number): void {
    if (word >= FIRST_VIRTUAL) this.frequencies[this.func.virtualOf(word).first] += this.weight;
  }

  private add(word: number, start: number, end: number, value: number): void {
    const segments = this.segments[word];
    if (segments) segments.push(start, end, value);
    else this.segments[word] = [start, end, value];
  }
}

/** Follows each word back from the blocks that read it to those that write it. */
function extendBackwards(func: MachineFunction, { segments: all, liveIn, starts, values }: Scan): void {
  if (liveIn.size === 0) return;
  const { length } = func.blocks;
  const blockAt = new Int32Array(starts[length] / 2);
  for (let i = 0; i < length; i++) blockAt.fill(i, starts[i] / 2, starts[i + 1] / 2);
  // By block: the word for which the other array is valid, and where that word's last segment in the block is.
  const owners = new Int32Array(length);
  const lasts = new Int32Array(length);
  liveIn.forEach((pending, word) => {
    const segments = all[word] as Segments;
    const isScalar = func.virtualOf(word).file === 's';
    for (let at = 0; at < segments.length; at += 3) {
      owners[blockAt[segments[at] >> 1]] = word;
      lasts[blockAt[segments[at] >> 1]] = at;
    }
    // The first and the last block that it is live throughout, and never named in.
    let first = length;
    let last = -1;
    for (let block = pending.pop(); block; block = pending.pop()) {
      const befores = isScalar ? block.wavePredecessors : block.lanePredecessors;
      for (let i = 0; i < befores.length; i++) {
        const { index } = befores[i];
        if (owners[index] !== word) {
          owners[index] = word;
          lasts[index] = THROUGHOUT;
          if (index < first) first = index;
          if (index > last) last = index;
          pending.push(befores[i]);
        } else if (lasts[index] !== THROUGHOUT) segments[lasts[index] + 1] = starts[index + 1];
      }
    }
    const merged: Segments = [];
    let at = 0;
    for (let index = first; index <= last; index++) {
      if (owners[index] !== word || lasts[index] !== THROUGHOUT) continue;
      for (; at < segments.length && segments[at] < starts[index]; at += 3)
        append(merged, segments[at], segments[at + 1], segments[at + 2]);
      append(merged, starts[index], starts[index + 1], values[word] || word);
    }
    for (; at < segments.length; at += 3) append(merged, segments[at], segments[at + 1], segments[at + 2]);
    all[word] = merged;
  });
}

export function findLiveRanges(func: MachineFunction, keepsAddresses: boolean): LiveRanges {
  const scan = new Scan(func, keepsAddresses);
  const { segments, starts, exposed } = scan;
  extendBackwards(func, scan);
  // What is written in all lanes must avoid what the waiting lanes hold, which is live where they wait.
  for (const [{ index, size }, { waiting }] of exposed) {
    const points = waiting.flatMap((block) => [starts[block.index], starts[block.index] + 1, -index]);
    for (let word = index; word < index + size; word++)
      segments[word] = normalized([...(segments[word] ?? []), ...points]);
  }
  for (const { first } of func.pinned) segments[first] = [0, starts[func.blocks.length], first];
  return scan;
}
