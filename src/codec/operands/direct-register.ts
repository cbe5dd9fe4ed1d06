import { Code, Place } from '../../isa/registers.js';
import type { RegisterSlot } from './register.js';

/** No code passes this mask, once it has the bit of `Code.Vgpr`. */
const NEVER = -1;

/**
 * `RegisterSlot.putRegister` for the usual case, in which a VGPR or an SGPR only has to be aligned and its code goes into
 * one field. It has all that it needs in fields of its own, since following references is most of what the slot costs.
 */
export class DirectRegister {
  private readonly size: number;
  private readonly word: number;
  private readonly shift: number;
  private readonly mask: number;
  /** The bits of a code that must be clear. */
  private readonly vgprMask: number;
  private readonly sgprMask: number;

  constructor({ size, places, registers, location, options }: RegisterSlot) {
    const field = options.sharesAgprBit ? undefined : location.soleField();
    const maskOf = (first: number) => (options.unaligned ? 0 : registers.alignment(first, size) - 1);
    this.size = size;
    this.word = field?.word ?? 0;
    this.shift = field?.shift ?? 0;
    this.mask = (field?.max ?? 0) | 0;
    this.vgprMask = field && places & Place.Vgpr ? maskOf(Code.Vgpr) : NEVER;
    this.sgprMask = field && places & Place.Sgpr && field.max >= registers.sgprCount ? maskOf(0) : NEVER;
  }

  /** For a range of VGPRs or SGPRs that the processor has. False leaves it for the slot to take or refuse. */
  put(words: Int32Array, code: number, size: number): boolean {
    if (size !== this.size || (code | Code.Vgpr) & (code < Code.Vgpr ? this.sgprMask : this.vgprMask)) return false;
    const { word, shift, mask } = this;
    words[word] = (words[word] & ~(mask << shift)) | ((code & mask) << shift);
    return true;
  }
}
