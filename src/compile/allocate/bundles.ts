/** Coalescing: virtual registers that are copied to each other join a bundle, which gets one range of real ones. */
import type { Operand, Register } from '../../isa/instruction.js';
import type { File } from '../ir/node.js';
import { FIRST_VIRTUAL, type Inst, type MachineFunction, type Virtual } from '../machine/code.js';
import { COPY } from '../machine/operations.js';
import { firstWordOf, type LiveRanges } from './live-ranges.js';
import { interfere, occupy, type Segments } from './segments.js';

const NOWHERE = -1;

export class Bundle {
  readonly file: File;
  readonly alignment: number;
  readonly members: Virtual[];
  readonly isSpillable: boolean;
  isMask: boolean;
  /** The code of its first register, once it has one. */
  code = NOWHERE;
  /** Where a copy to or from a real register would have it. */
  wanted = NOWHERE;
  /** Its place in the order of assignment. */
  rank = 0;
  /** Pairs of a word of its own and a word of another bundle that had better share a register. */
  partners: number[] | undefined = undefined;

  constructor(
    virtual: Virtual,
    /** By word. */
    readonly columns: Segments[],
    public frequency: number,
  ) {
    this.file = virtual.file;
    this.alignment = virtual.alignment;
    this.members = [virtual];
    this.isSpillable = !virtual.isUnspillable && !virtual.isPinned;
    this.isMask = virtual.isMask;
  }

  get start(): number {
    let start = 2 ** 29;
    const { columns } = this;
    for (let i = 0; i < columns.length; i++) if (columns[i].length > 0 && columns[i][0] < start) start = columns[i][0];
    return start;
  }

  /** What spilling it would cost, for the room that it would make. */
  get weight(): number {
    let length = 1;
    for (const column of this.columns)
      for (let at = 0; at < column.length; at += 3) length += column[at + 1] - column[at];
    return (this.frequency * this.columns.length) / length;
  }
}

const fileOf = ({ file }: Register): string => (file === 'v' || file === 'a' ? file : 's');

export class Bundles {
  /** By word, from `FIRST_VIRTUAL` on. */
  private readonly owners: (Bundle | undefined)[];
  private readonly offsets: Int32Array;
  private readonly made: Record<File, Bundle[]> = { s: [], v: [], a: [] };

  constructor(func: MachineFunction, ranges: LiveRanges) {
    this.owners = new Array(func.wordCount - FIRST_VIRTUAL);
    this.offsets = new Int32Array(this.owners.length);
    this.addAll(func, ranges);
    this.coalesce(func);
  }

  private addAll(func: MachineFunction, { segments, frequencies }: LiveRanges): void {
    for (let at = 0; at < func.virtuals.length; at++) {
      const virtual = func.virtuals[at];
      const { first, size, isPinned } = virtual;
      if (frequencies[first] === 0 && !isPinned) continue;
      const columns = new Array<Segments>(size);
      for (let i = 0; i < size; i++) columns[i] = segments[first + i] ?? [];
      const bundle = new Bundle(virtual, columns, frequencies[first]);
      this.made[virtual.file].push(bundle);
      for (let i = 0; i < size; i++) {
        this.owners[first + i - FIRST_VIRTUAL] = bundle;
        this.offsets[first + i - FIRST_VIRTUAL] = i;
      }
    }
  }

  private coalesce(func: MachineFunction): void {
    // The copies in the deepest loops cost most.
    const inPlace: Inst[] = [];
    for (const { insts } of func.blocks.toSorted((a, b) => b.loopDepth - a.loopDepth)) {
      for (let i = 0; i < insts.length; i++) {
        const { operation, defs, uses } = insts[i];
        if (operation === COPY) this.consider(defs[0] as Register, uses[0]);
        else if (operation.inPlace) inPlace.push(insts[i]);
      }
    }
    // A sum that stays in its register only has a shorter encoding, so the copies come first.
    for (let i = 0; i < inPlace.length; i++) this.consider(inPlace[i].defs[0] as Register, inPlace[i].uses[2]);
  }

  inFile(file: File): Bundle[] {
    return this.made[file].filter(({ members }) => members.length > 0);
  }

  of(word: number): Bundle {
    return this.owners[word - FIRST_VIRTUAL] as Bundle;
  }

  /** Of a word within its bundle. */
  offsetOf(word: number): number {
    return this.offsets[word - FIRST_VIRTUAL];
  }

  /** Negative until its bundle has registers. */
  codeOf(word: number): number {
    const { code } = this.owners[word - FIRST_VIRTUAL] as Bundle;
    return code < 0 ? code : code + this.offsets[word - FIRST_VIRTUAL];
  }

  private consider(def: Register, source: Operand): void {
    if (source.kind !== 'register' || fileOf(source) !== fileOf(def)) return;
    const to = firstWordOf(def);
    const from = firstWordOf(source);
    if (Math.min(to, from) < 0 || Math.max(to, from) < FIRST_VIRTUAL) return;
    if (Math.min(to, from) < FIRST_VIRTUAL) {
      const word = Math.max(to, from);
      if (this.of(word).wanted < 0) this.of(word).wanted = Math.min(to, from) - this.offsetOf(word);
    } else if (!this.join(to, from)) {
      this.pair(to, from);
      this.pair(from, to);
    }
  }

  private pair(own: number, other: number): void {
    const bundle = this.of(own);
    if (bundle.partners) bundle.partners.push(own, other);
    else bundle.partners = [own, other];
  }

  /** The narrower must lie within the wider, so that no bundle outgrows its widest member. */
  private join(a: number, b: number): boolean {
    const first = this.of(a);
    const second = this.of(b);
    if (first === second) return true;
    const isWider = (first.columns.length - second.columns.length || first.members.length - second.members.length) >= 0;
    const wide = isWider ? first : second;
    const narrow = isWider ? second : first;
    const offset = isWider ? this.offsetOf(a) - this.offsetOf(b) : this.offsetOf(b) - this.offsetOf(a);
    if (offset < 0 || offset + narrow.columns.length > wide.columns.length || offset % narrow.alignment !== 0)
      return false;
    if (!wide.isSpillable || !narrow.isSpillable) return false;
    for (let i = 0; i < narrow.columns.length; i++)
      if (interfere(wide.columns[offset + i], narrow.columns[i])) return false;
    for (let i = 0; i < narrow.columns.length; i++) occupy(wide.columns[offset + i], narrow.columns[i]);
    for (let member = narrow.members.pop(); member; member = narrow.members.pop()) {
      wide.members.push(member);
      for (let word = member.first - FIRST_VIRTUAL, i = 0; i < member.size; i++) {
        this.owners[word + i] = wide;
        this.offsets[word + i] += offset;
      }
    }
    wide.frequency += narrow.frequency;
    wide.isMask ||= narrow.isMask && narrow.columns.length === wide.columns.length;
    if (wide.wanted < 0 && narrow.wanted >= 0) wide.wanted = narrow.wanted - offset;
    wide.partners ??= narrow.partners;
    return true;
  }
}
