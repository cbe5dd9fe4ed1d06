import { leb128 } from '../../core/bytes/leb128.js';
import type { Sink } from '../../core/bytes/sink.js';
import { type Evaluator, NoValue } from '../../expr/evaluate.js';
import type { Expression } from '../../expr/expression.js';
import { SymbolKind } from '../../expr/symbol.js';
import { StatementError } from '../parse/reporter.js';
import type { Location } from '../parse/source.js';
import type { Section, Tail } from './section.js';

/** The low `size` bytes of `value`, little-endian. */
export function integerBytes(value: bigint, size: number): Uint8Array {
  const bytes = new Uint8Array(size);
  storeInteger(bytes, 0, value, size);
  return bytes;
}

/** Stores the low `size` bytes of `value`, at most eight, at `offset`. */
export function storeInteger(bytes: Uint8Array, offset: number, value: bigint, size: number): void {
  const lo = Number(BigInt.asIntN(32, value));
  const hi = size > 4 ? Number(BigInt.asIntN(32, value >> 32n)) : 0;
  for (let i = 0; i < size; i++) bytes[offset + i] = (i < 4 ? lo : hi) >> (8 * (i & 3));
}

/** Up to here a loop beats the calls into the engine. */
const SHORT_RUN = 64;

/** Appends `size` bytes of `pattern` over and over. */
export function repeatPattern(out: Sink, pattern: Uint8Array, size: number): void {
  if (size <= SHORT_RUN) {
    for (let i = 0; i < size; i++) out.u8(pattern[i % pattern.length]);
    return;
  }
  const start = out.length;
  out.fill(pattern[0], size);
  if (pattern.every((byte) => byte === pattern[0])) return;
  out.bytes.set(pattern.subarray(0, size), start);
  for (let done = pattern.length; done < size; done *= 2) {
    out.bytes.copyWithin(start + done, start, start + Math.min(done, size - done));
  }
}

const S_NOP = Uint8Array.of(0x00, 0x00, 0x80, 0xbf);

export class Padding implements Tail {
  constructor(
    private readonly alignment: number,
    /** Undefined pads with `s_nop`. */
    private readonly pattern: Uint8Array | undefined,
    private readonly maxSize = alignment,
    readonly location?: Location,
  ) {}

  measure(address: number): number {
    const size = -address & (this.alignment - 1);
    return size > this.maxSize ? 0 : size;
  }

  write(out: Sink, size: number): void {
    const pattern = this.pattern ?? S_NOP;
    const odd = size % pattern.length;
    if (odd !== 0 && this.pattern) {
      throw new StatementError(`cannot pad ${size} bytes with values of ${pattern.length} bytes`, this.location);
    }
    if (odd !== 0) out.fill(0, odd);
    repeatPattern(out, pattern, size - odd);
  }
}

export const negativeCount = (count: bigint): string => `cannot reserve space for the negative count ${count}`;

/** A pattern repeated a number of times that labels decide. */
export class Fill implements Tail {
  constructor(
    private readonly count: Expression,
    private readonly pattern: Uint8Array,
    readonly location: Location,
  ) {}

  measure(_address: number, evaluator: Evaluator): number {
    return Math.max(0, Number(evaluator.absolute(this.count) ?? 0) * this.pattern.length);
  }

  write(out: Sink, size: number, evaluator: Evaluator): void {
    const count = evaluator.absolute(this.count);
    if (count === undefined)
      throw new StatementError('the count must be a number that this source alone decides', this.location);
    if (count < 0) throw new StatementError(negativeCount(count), this.location);
    repeatPattern(out, this.pattern, size);
  }
}

/** Padding up to an address, for `.org`. */
export class Origin implements Tail {
  private address = 0;

  constructor(
    private readonly section: Section,
    private readonly target: Expression,
    private readonly byte: number,
    readonly location: Location,
  ) {}

  measure(address: number, evaluator: Evaluator): number {
    this.address = address;
    return Math.max(0, (this.targetAddress(evaluator) ?? 0) - address);
  }

  write(out: Sink, size: number, evaluator: Evaluator): void {
    const target = this.targetAddress(evaluator);
    if (target === undefined)
      throw new StatementError(
        'the new address must be a number, or a label of this section plus a number',
        this.location,
      );
    if (target < this.address) {
      throw new StatementError(`cannot move back from offset ${this.address} to offset ${target}`, this.location);
    }
    out.fill(this.byte, size);
  }

  private targetAddress(evaluator: Evaluator): number | undefined {
    const value = evaluator.evaluate(this.target);
    if (value instanceof NoValue || value.subtract) return undefined;
    const { add, constant } = value;
    if (!add) return Number(constant);
    const inSection = add.kind === SymbolKind.Label && add.section === this.section.id;
    return inSection ? this.section.addressOf(add) + Number(constant) : undefined;
  }
}

/** A LEB128 of a label difference. It never shrinks, or the layout might not settle. */
export class Leb128 implements Tail {
  private bytes = [0];

  constructor(
    private readonly value: Expression,
    private readonly signed: boolean,
    readonly location?: Location,
  ) {}

  measure(): number {
    return this.bytes.length;
  }

  relax(evaluator: Evaluator): boolean {
    const size = this.bytes.length;
    this.bytes = leb128(evaluator.absolute(this.value) ?? 0n, this.signed, size);
    return this.bytes.length > size;
  }

  write(out: Sink, _size: number, evaluator: Evaluator): void {
    if (evaluator.absolute(this.value) === undefined) {
      throw new StatementError(
        `the value of a .${this.signed ? 's' : 'u'}leb128 must be a number that this source alone decides`,
        this.location,
      );
    }
    for (const byte of this.bytes) out.u8(byte);
  }
}
