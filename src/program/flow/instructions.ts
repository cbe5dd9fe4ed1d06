/** The decoded instructions of an image. */
import type { Decoder } from '../../codec/decoder.js';
import { withBanks } from '../../isa/effects/banks.js';
import type { Instruction } from '../../isa/instruction.js';
import type { PackedAccess } from '../../isa/summary/access.js';
import { type Kind, type Summary, summarize } from '../../isa/summary/summary.js';

/** Compiled code repeats itself, so instructions with the same words mostly share one of these. */
export class Decoded implements Summary {
  readonly kind: Kind;
  readonly accesses: readonly PackedAccess[];
  private value: Instruction | undefined = undefined;

  /** `decoder` has just read it, from `offset` of `bytes`. */
  constructor(
    private readonly decoder: Decoder,
    private readonly bytes: Uint8Array,
    private readonly offset: number,
    /** In bytes. */
    readonly size: number,
    /** The banks of VGPRs that MODE has, on the first path that was found to lead here. */
    readonly banks: number,
  ) {
    const { kind, accesses } = summarize(withBanks(decoder.instruction(), banks, decoder.machine), decoder.machine);
    this.kind = kind;
    this.accesses = accesses;
  }

  /** Values take more memory than all else, and an analysis needs few, so one is decoded again when asked for. */
  get instruction(): Instruction {
    if (!this.value) {
      this.decoder.decode(this.bytes, this.offset, this.offset + this.size);
      this.value = withBanks(this.decoder.instruction(), this.banks, this.decoder.machine);
    }
    return this.value;
  }
}

/** A slot of the cache has the words of an instruction, with zeros after them, and then its banks. */
const KEY_WORDS = 3;
const KEY_SIZE = KEY_WORDS + 1;
const MOST_SLOT_BITS = 17;

const wordAt = (bytes: Uint8Array, at: number): number =>
  at + 4 > bytes.length ? 0 : bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);

/** Decodes the code of one wavefront size, through a direct-mapped cache. */
export class InstructionReader {
  private readonly keys: Int32Array;
  /** By slot, in words. It is zero for an empty one. */
  private readonly sizes: Uint8Array;
  private readonly cached: Decoded[];
  private readonly shift: number;

  /** For code of this many bytes. */
  constructor(
    private readonly decoder: Decoder,
    codeSize: number,
  ) {
    const bits = Math.min(32 - Math.clz32(codeSize | 1), MOST_SLOT_BITS);
    this.keys = new Int32Array(KEY_SIZE << bits);
    this.sizes = new Uint8Array(1 << bits);
    this.cached = new Array(1 << bits);
    this.shift = 32 - bits;
  }

  /** Undefined if the bytes are no instruction. */
  read(bytes: Uint8Array, offset: number, banks: number): Decoded | undefined {
    const { decoder } = this;
    const first = wordAt(bytes, offset);
    const second = wordAt(bytes, offset + 4);
    const third = wordAt(bytes, offset + 8);
    const available = Math.min((bytes.length - offset) >> 2, KEY_WORDS);
    for (let words = 1; words <= available; words++) {
      const slot = this.find(words, first, words > 1 ? second : 0, words > 2 ? third : 0, banks);
      if (slot >= 0) return this.cached[slot];
    }
    const size = decoder.decode(bytes, offset, bytes.length);
    if (size === 0) return undefined;
    const decoded = new Decoded(decoder, bytes, offset, size, banks);
    const words = size >> 2;
    // The words of a prefix may also be the start of a longer instruction.
    if (words <= KEY_WORDS && !decoded.kind.tags.has('prefix')) {
      this.add(decoded, first, words > 1 ? second : 0, words > 2 ? third : 0);
    }
    return decoded;
  }

  private slotOf(first: number, second: number, third: number): number {
    const mixed = first ^ Math.imul(second, 0x85ebca6b) ^ Math.imul(third, 0xc2b2ae35);
    return Math.imul(mixed ^ (mixed >>> 15), 0x9e3779b1) >>> this.shift;
  }

  /** The slot that has the instruction, or -1. */
  private find(words: number, first: number, second: number, third: number, banks: number): number {
    const { keys } = this;
    const slot = this.slotOf(first, second, third);
    if (this.sizes[slot] !== words) return -1;
    const at = slot * KEY_SIZE;
    return keys[at] === first && keys[at + 1] === second && keys[at + 2] === third && keys[at + 3] === banks
      ? slot
      : -1;
  }

  private add(decoded: Decoded, first: number, second: number, third: number): void {
    const { keys } = this;
    const slot = this.slotOf(first, second, third);
    const at = slot * KEY_SIZE;
    keys[at] = first;
    keys[at + 1] = second;
    keys[at + 2] = third;
    keys[at + 3] = decoded.banks;
    this.sizes[slot] = decoded.size >> 2;
    this.cached[slot] = decoded;
  }
}
