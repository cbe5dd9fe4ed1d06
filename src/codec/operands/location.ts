import type { Field } from '../../isa/formats/field.js';
import { Code } from '../../isa/registers.js';

export enum Half {
  None,
  Low,
  High,
}

export interface LocationOptions {
  /** The field holds the number of a VGPR, not an operand code. */
  readonly vector?: boolean;
  /** How many low bits of the code the field leaves out. */
  readonly shift?: number;
  /** Set where a vector field holds a scalar code after all. */
  readonly scalarBit?: Field;
  /** Set for an AGPR, or true where every vector register is one. */
  readonly agpr?: Field | true;
  /** Set for the high half of a VGPR. */
  readonly halfBit?: Field;
  /** The top bit of a VGPR's number is not part of it, so only 128 can be named. */
  readonly low128?: boolean;
}

/** Where the code of an operand is kept in an instruction's words. */
export class Location {
  readonly fields: readonly Field[];
  readonly agprBit: Field | undefined;
  readonly halfBit: Field | undefined;
  private readonly low128: boolean;
  private readonly vector: boolean;
  private readonly shift: number;
  private readonly scalarBit: Field | undefined;
  private readonly alwaysAgpr: boolean;

  constructor(
    private readonly field: Field,
    { vector = false, shift = 0, scalarBit, agpr, halfBit, low128 = false }: LocationOptions = {},
  ) {
    this.vector = vector;
    this.shift = shift;
    this.scalarBit = scalarBit;
    this.agprBit = agpr === true ? undefined : agpr;
    this.alwaysAgpr = agpr === true;
    this.halfBit = halfBit;
    this.low128 = low128;
    this.fields = [field, scalarBit, this.agprBit, halfBit].filter((part) => part !== undefined);
  }

  get(words: Int32Array): number {
    let code = this.field.get(words) << this.shift;
    if (this.vector && !this.scalarBit?.get(words)) code += Code.Vgpr;
    if (code < Code.Vgpr) return code;
    if (this.low128 && this.halfBit !== undefined) code &= ~128;
    return this.alwaysAgpr || this.agprBit?.get(words) ? code + (Code.Agpr - Code.Vgpr) : code;
  }

  /** The field, if `set` only puts the code of a VGPR or an SGPR there. */
  soleField(): Field | undefined {
    const hasMore = this.shift !== 0 || this.low128 || this.scalarBit || this.halfBit || this.field.upper;
    return hasMore ? undefined : this.field;
  }

  /** Why the field cannot hold `code`, if it cannot. */
  refusal(code: number, _words: Int32Array): string | undefined {
    if (code < Code.Vgpr) {
      return code >> (this.field.width + this.shift) ? "this operand's field cannot hold this register" : undefined;
    }
    return this.low128 && code >= Code.Vgpr + 128 ? 'a 16-bit operand of this encoding must be below v128' : undefined;
  }

  set(words: Int32Array, code: number, half: Half): void {
    if (code < Code.Vgpr) {
      this.field.set(words, code >> this.shift);
      this.scalarBit?.set(words, 1);
      return;
    }
    this.field.set(words, (code | Code.Vgpr) >> this.shift);
    if (code >= Code.Agpr) this.agprBit?.set(words, 1);
    if (half === Half.High) this.halfBit?.set(words, 1);
  }
}

/** The second result of a VOPD. Its field leaves out the lowest bit, which is the opposite of the first result's. */
export class OppositeParity extends Location {
  constructor(
    field: Field,
    private readonly other: Location,
  ) {
    super(field, { vector: true, shift: 1 });
  }

  override get(words: Int32Array): number {
    return super.get(words) | (~this.other.get(words) & 1);
  }

  override refusal(code: number, words: Int32Array): string | undefined {
    return (code ^ this.other.get(words)) & 1 ? undefined : 'the two halves must write one even and one odd VGPR';
  }
}
