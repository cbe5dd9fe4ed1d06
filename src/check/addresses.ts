import type { Decoder } from '../codec/decoder.js';
import type { RegisterSlot } from '../codec/operands/register.js';
import { Code } from '../isa/registers.js';
import type { Image } from '../program/image.js';
import { Arithmetic, type Operation } from './operations.js';

const LAST_POSITIVE = Code.Zero + 64;
const LAST_NEGATIVE = LAST_POSITIVE + 16;

/** The addresses that registers hold at a branch. */
export type SavedAddresses = readonly (readonly [code: number, address: number])[];

/**
 * Follows, along one path, the arithmetic by which code makes an address from the program counter, so that a call or
 * a long jump has a known destination. The whole address is kept with the low register of its pair.
 */
export class AddressTracker {
  /** NaN where it is not known. */
  private readonly values = new Float64Array(Code.Zero).fill(Number.NaN);
  /** The registers whose values come from the program counter. The others hold plain numbers. */
  private readonly holders = new Set<number>();
  private saved: SavedAddresses | undefined = [];
  /** Set by `source` when it reads an address. */
  private readAddress = false;

  constructor(private readonly image: Image) {}

  save(): SavedAddresses {
    this.saved ??= [...this.holders].map((code) => [code, this.values[code]]);
    return this.saved;
  }

  restore(saved: SavedAddresses): void {
    this.values.fill(Number.NaN);
    if (saved !== this.saved) this.holders.clear();
    for (const [code, address] of saved) this.set(code, address, true);
    this.saved = saved;
  }

  forget(first: number, end: number): void {
    for (let code = first; code < end && code < Code.Zero; code++) {
      if (!Number.isNaN(this.values[code])) this.set(code, Number.NaN, false);
    }
  }

  /** Where the indirect jump or call that `decoder` has read goes, or NaN. It lies from `at` to `next`. */
  destination(decoder: Decoder, { slots, arithmetic }: Operation, at: number, next: number): number {
    this.readAddress = false;
    const value = this.source(decoder, slots.at(-1), at);
    if (arithmetic === Arithmetic.Add) return next + value;
    return this.readAddress ? value : Number.NaN;
  }

  /** Runs an instruction that has arithmetic. Returns the address that it makes, or NaN. */
  step(decoder: Decoder, operation: Operation, at: number, next: number): number {
    const result = operation.slots[0];
    if (!result?.spec.writes) return Number.NaN;
    this.readAddress = false;
    const value = this.evaluate(decoder, operation, at, next);
    const code = result.code(decoder.draft.words);
    const isAddress = this.readAddress && !Number.isNaN(value);
    this.forget(code + 1, code + result.size);
    if (code < Code.Zero) this.set(code, value, isAddress);
    return isAddress ? value : Number.NaN;
  }

  private evaluate(decoder: Decoder, { slots, arithmetic, immediate }: Operation, at: number, next: number): number {
    const first = this.source(decoder, slots[1], at);
    switch (arithmetic) {
      case Arithmetic.Pc:
        this.readAddress = true;
        return next;
      case Arithmetic.Move:
        return immediate?.getSigned(decoder.draft.words) ?? first;
      case Arithmetic.Add:
        return first + this.source(decoder, slots[2], at);
      case Arithmetic.Subtract:
        return first - this.source(decoder, slots[2], at);
      case Arithmetic.ClearBit:
        // A long jump carries SCC in bit 0, which is not followed here.
        return first === 0 ? this.source(decoder, slots[0], at) : Number.NaN;
      default: {
        const offset = decoder.form?.format.field('offset').get(decoder.draft.words);
        const isPlain = this.readAddress && slots.length === 2 && offset === 0;
        return (isPlain ? this.image.pointers.get(first) : undefined) ?? Number.NaN;
      }
    }
  }

  private source({ draft }: Decoder, slot: RegisterSlot | undefined, at: number): number {
    const code = slot?.code(draft.words);
    if (code === undefined) return Number.NaN;
    if (code < Code.Zero) {
      this.readAddress ||= this.holders.has(code);
      return this.values[code];
    }
    if (code <= LAST_NEGATIVE) return code <= LAST_POSITIVE ? code - Code.Zero : LAST_POSITIVE - code;
    return code >= Code.Literal64 ? (this.image.distances.get(at + 4 * draft.size) ?? draft.literalLo) : Number.NaN;
  }

  private set(code: number, value: number, isAddress: boolean): void {
    this.values[code] = value;
    if (isAddress) this.holders.add(code);
    else if (this.holders.size === 0 || !this.holders.delete(code)) return;
    this.saved = undefined;
  }
}
