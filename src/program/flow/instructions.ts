/** The decoded instructions of an image. */
import type { Decoder } from '../../codec/decoder.js';
import { MAX_WORDS } from '../../codec/draft.js';
import type { Instruction } from '../../isa/instruction.js';
import { Flag, type PackedAccess } from '../../isa/summary/access.js';
import { type Kind, type Summary, summarize } from '../../isa/summary/summary.js';

/** Compiled code repeats itself, so instructions with the same words share one of these. */
export class Decoded implements Summary {
  readonly kind: Kind;
  /** Under other banks, which VGPRs the fields name is not followed, so they are left out. */
  readonly accesses: readonly PackedAccess[];
  private value: Instruction | undefined;

  /** `decoder` has just read it, from `offset` of `bytes`. */
  constructor(
    private readonly decoder: Decoder,
    private readonly bytes: Uint8Array,
    private readonly offset: number,
    /** In bytes. */
    readonly size: number,
    /** What the latest `s_set_vgpr_msb` has selected, on the first path that was found to lead here. */
    readonly banks: number,
  ) {
    const { instruction, kind, accesses } = summarize(decoder.instruction(), decoder.machine);
    this.kind = kind;
    this.accesses = banks === 0 ? accesses.slice() : accesses.filter((access) => !(access & Flag.Vector));
    this.value = kind.unit === 'salu' ? instruction : undefined;
  }

  /** Values take more memory than all else, and an analysis needs few, so most are decoded again when asked for. */
  get instruction(): Instruction {
    if (!this.value) {
      this.decoder.decode(this.bytes, this.offset, this.offset + this.size);
      this.value = this.decoder.instruction();
    }
    return this.value;
  }

  isAt(bytes: Uint8Array, offset: number, size: number): boolean {
    if (size !== this.size) return false;
    for (let i = 0; i < size; i++) if (bytes[offset + i] !== this.bytes[this.offset + i]) return false;
    return true;
  }
}

/** Decodes the code of one wavefront size. */
export class InstructionReader {
  /** By a hash of their words. Of two with one hash, the later is kept. */
  private readonly cache = new Map<number, Decoded>();

  constructor(readonly decoder: Decoder) {}

  /** Undefined if the bytes are no instruction. */
  read(bytes: Uint8Array, offset: number, banks: number): Decoded | undefined {
    const { decoder } = this;
    const size = decoder.decode(bytes, offset, bytes.length);
    if (size === 0) return undefined;
    const { words } = decoder.draft;
    let hash = banks;
    for (let i = 0; i < size >> 2 && i < MAX_WORDS; i++) hash = Math.imul(hash ^ (hash >>> 15) ^ words[i], 0x9e3779b1);
    // Few enough bits for V8 to hold the key without a box, and for a map's limit on its size.
    hash >>>= 9;
    const known = this.cache.get(hash);
    if (known?.banks === banks && known.isAt(bytes, offset, size)) return known;
    const decoded = new Decoded(decoder, bytes, offset, size, banks);
    this.cache.set(hash, decoded);
    return decoded;
  }
}
