/**
 * A scaled product is the instruction that loads the scales, and then the product. The decoder takes the two as one
 * only if LLVM would write them so. The hardware also does where, say, an MFMA's scale is a constant.
 */
import type { Decoder } from '../../codec/decoder.js';
import type { Instruction } from '../../isa/instruction.js';
import type { Definition } from '../../isa/instruction-set.js';

interface Joined {
  readonly decoded: { readonly instruction: Instruction; readonly definition: Definition };
  readonly end: number;
}

/** The decoder has just read a load of scales, which ends at `start`. Undefined if no product there uses them. */
export function withScaledProduct(decoder: Decoder, code: Uint8Array, start: number): Joined | undefined {
  const { machine } = decoder;
  const [scales, prefix] = [decoder.instruction(), decoder.form?.first.definition];
  const end = start + decoder.decode(code, start, code.length);
  const plain = end > start ? decoder.form?.first.definition : undefined;
  if (!prefix || !plain) return undefined;
  const definition = machine
    .withOpcode(plain.encoding, prefix.opcode)
    .find(({ opcode, traits }) => traits.has('scaled') && opcode === plain.opcode);
  if (!definition || plain.traits.has('scaled')) return undefined;
  // An MFMA asks for the scales with the lowest bit of a field that it has no other use for.
  if (plain.encoding === 'MFMA' && !machine.formats.get('MFMA').field('abid').bit(0).get(decoder.draft.words)) {
    return undefined;
  }
  const { defs, uses, modifiers } = decoder.instruction();
  const instruction = {
    op: definition.op,
    defs,
    uses: [...uses, ...scales.uses],
    modifiers: { ...modifiers, ...scales.modifiers },
  };
  return { decoded: { instruction, definition }, end };
}
