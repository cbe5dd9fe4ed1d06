/**
 * Which SGPR or VGPR an operand names has no say in whether its text encodes back: the decoder has checked the range
 * and the alignment as the encoder would, and the rules are run again. So one proof serves all the instructions that
 * differ in such numbers alone.
 */
import type { Draft } from '../../codec/draft.js';
import type { Form } from '../../codec/form.js';
import { Half } from '../../codec/operands/location.js';
import { RegisterSlot } from '../../codec/operands/register.js';
import type { Encoding } from '../../isa/instruction-set.js';
import { Code } from '../../isa/registers.js';
import { isHalf } from '../../isa/signature.js';
import { packFacts } from './line.js';
import { LineCache } from './line-cache.js';

/** Every GPU has this many plain SGPRs. */
const PLAIN_SGPRS = 102;
/** In these the registers choose among forms, or the rules need more than the words. */
const IRREGULAR: readonly Encoding[] = ['VOPD', 'MIMG', 'TENSOR', 'MFMA', 'WMMA'];

/** The operands whose numbers do not matter. Undefined if each instruction of the form needs its own proof. */
export function freeOperands({ definition, operands }: Form, hasHalves: boolean): RegisterSlot[] | undefined {
  const registers = operands.filter((operand) => operand instanceof RegisterSlot);
  const isIrregular =
    IRREGULAR.includes(definition.encoding) || (hasHalves && registers.some(({ spec }) => isHalf(spec.type)));
  return isIrregular ? undefined : registers;
}

export class ProvenShapes {
  private readonly proven = new LineCache(2 ** 14);
  private readonly shape = new Int32Array(2);

  /** Of the decoded instruction, which is at most two words long. */
  has(form: Form, free: readonly RegisterSlot[], draft: Draft): boolean {
    const { shape } = this;
    const { words } = draft;
    shape[0] = words[0];
    shape[1] = draft.size + draft.literalSize === 2 ? words[1] : 0;
    for (let i = 0; i < free.length; i++) {
      const { location } = free[i];
      const code = location.get(words);
      if (code < PLAIN_SGPRS) location.set(shape, 0, Half.None);
      else if (code >= Code.Vgpr) location.set(shape, Code.Vgpr, Half.None);
    }
    if (this.proven.find(shape[0], shape[1]) === 0) return false;
    const { rules } = form;
    for (let i = 0; i < rules.length; i++) if (rules[i](draft) !== undefined) return false;
    return true;
  }

  /** The shape that `has` was last asked about, whose plain text has proven exact. */
  add(size: number): void {
    const { shape, proven } = this;
    if (proven.find(shape[0], shape[1]) === 0) proven.add(shape[0], shape[1], 0, packFacts(0, size, 0, 0));
  }
}
