import type { Field } from '../../isa/formats/field.js';
import type { Operand, Register } from '../../isa/instruction.js';
import { Code, Place, type RegisterFile } from '../../isa/registers.js';
import type { Draft } from '../draft.js';
import type { OperandSlot, Refusal, Rule } from '../form.js';
import { plainCode } from './places.js';

export const WRONG_ADDRESS_COUNT = 'the instruction cannot take this number of addresses';

/** The addresses of an image access in registers that need not be consecutive: `[v4, v0, v[8:10]]`. */
export class AddressListSlot implements OperandSlot {
  /**
   * There is a field for each address, and at least `fewest` are used. `sizesOf` gives the size of each address that
   * the rest of the instruction calls for.
   */
  constructor(
    readonly registers: RegisterFile,
    readonly fields: readonly Field[],
    private readonly fewest: number,
    private readonly sizesOf: (words: Int32Array) => readonly number[],
  ) {}

  readonly rule: Rule = (draft) => {
    const expected = this.sizesOf(draft.words);
    if (String(expected) === String(this.sizes(draft))) return undefined;
    return {
      operand: this,
      message: `dim and a16 call for addresses of ${expected.join(', ')} registers`,
    };
  };

  fits(count: number): boolean {
    return count >= this.fewest && count <= this.fields.length;
  }

  /** The code and the size of each address. */
  ranges(draft: Draft): (readonly [code: number, size: number])[] {
    return this.sizes(draft).map((size, i) => [Code.Vgpr + this.fields[i].get(draft.words), size]);
  }

  decodes(draft: Draft): boolean {
    return (
      this.fits(this.sizes(draft).length) &&
      this.ranges(draft).every(([code, size]) => this.registers.hasRange(code, size))
    );
  }

  read(draft: Draft): Operand {
    const registers = this.ranges(draft).map(([code, size]) => this.registers.decode(code, size));
    return registers.length === 1 ? registers[0] : { kind: 'list', registers };
  }

  write(draft: Draft, operand: Operand): Refusal | undefined {
    const list: readonly Operand[] = operand.kind === 'list' ? operand.registers : [operand];
    draft.addressSizes.length = 0;
    for (const address of list) {
      const code = plainCode(this.registers, address);
      if (code === undefined || !this.append(draft, code, (address as Register).size)) return 'expected a VGPR';
    }
    return this.fits(list.length) ? undefined : WRONG_ADDRESS_COUNT;
  }

  /** False if the address is not in VGPRs. */
  append({ words, addressSizes }: Draft, code: number, size: number): boolean {
    this.fields[addressSizes.length]?.set(words, code);
    addressSizes.push(size);
    return this.registers.places[code] === Place.Vgpr;
  }

  private sizes(draft: Draft): readonly number[] {
    return draft.decoded ? this.sizesOf(draft.words) : draft.addressSizes;
  }
}
