/** An instruction's fields, each with its purpose, and the gaps between them: all that a diagram needs. */

import { type BitField, bitFields } from '../../api/instructions/bit-fields.js';
import type { Form, Slot } from '../../codec/form.js';
import { hex } from '../../core/text/text.js';
import { printedSyntax } from '../../syntax/form-syntax.js';
import { PrintingDecoder } from '../../syntax/printers.js';
import { makeTarget } from '../../target/target.js';
import { bytesOf, printed } from './machine-code.js';

export interface MachineInstruction {
  readonly gpu: string;
  readonly wavefrontSize: 32 | 64;
  readonly words: readonly number[];
}

/** Bits that lie together in one word, and have one purpose. */
export interface BitRange {
  readonly name: string;
  readonly role: 'format' | 'opcode' | 'destination' | 'source' | 'modifier' | 'literal' | 'unused';
  /** Counted from the start of the instruction. */
  readonly low: number;
  readonly width: number;
  /** The part of the instruction's text that they stand for. */
  readonly meaning: string;
}

export interface BitLayout {
  readonly text: string;
  readonly format: string;
  readonly ranges: readonly BitRange[];
}

type Purpose = Pick<BitRange, 'name' | 'role' | 'meaning'>;

const UNUSED: Purpose = { name: '', role: 'unused', meaning: '' };
/** A field such as `neg[1]` is one operand's bit of a wider field. */
const OPERAND_BIT = /\[\d+\]$/;

function purposeOf({ name, ranges: [{ low }] }: BitField, form: Form, decoder: PrintingDecoder): Purpose {
  const { draft } = decoder;
  const owns = (slot: Slot) => slot.fields.some((field) => field.low === low && field.name === name);
  const syntax = printedSyntax(form, decoder.machine);
  if (name === 'encoding') return { name, role: 'format', meaning: form.format.name };
  if (name === 'op') return { name, role: 'opcode', meaning: form.definition.name };
  if (name === 'op_y') return { name, role: 'opcode', meaning: form.second?.definition.name ?? '' };
  if (name === 'literal') return { name, role: 'literal', meaning: hex(draft.words[low >> 5] >>> 0) };

  const operand = form.operands.find(owns);
  if (operand?.fields[0].low === low) {
    const isResult = form.first.defs.includes(operand) || form.second?.defs.includes(operand);
    const meaning = printed((sink) => syntax.operands[syntax.slots.indexOf(operand)].print(draft, sink));
    return { name, role: isResult ? 'destination' : 'source', meaning };
  }
  const modifier = form.modifiers.find(owns);
  // Besides the opcode, a form may fix a first source that announces an SDWA or DPP word.
  if (!operand && !modifier) return { name, role: 'format', meaning: name === 'src0' ? form.suffix.slice(1) : '' };
  const meaning = printed((sink) => modifier && syntax.modifiers[form.modifiers.indexOf(modifier)].print(draft, sink));
  return { name: name.replace(OPERAND_BIT, ''), role: 'modifier', meaning: meaning.replace(`${name}:`, '') };
}

/** Undefined if the words are no instruction. */
export function bitLayout({ gpu, wavefrontSize, words }: MachineInstruction): BitLayout | undefined {
  const decoder = new PrintingDecoder({ ...makeTarget({ mcpu: gpu }), wavefrontSize });
  const bytes = bytesOf(words);
  decoder.decode(bytes, 0, bytes.length);
  const { form, draft } = decoder;
  if (!form) return undefined;

  // From the lowest bit up, so a field keeps the bits that a later one shares, such as the half of `v0.h`.
  const purposes = new Array<Purpose>(32 * words.length).fill(UNUSED);
  for (const field of bitFields(form, draft)) {
    const purpose = purposeOf(field, form, decoder);
    for (const { low, width } of field.ranges) {
      if (purposes[low] === UNUSED) purposes.fill(purpose, low, low + width);
    }
  }

  // What is left has the format's own name for it, where all of a field is left.
  for (const { name, low, width, upper } of form.format.fields.values()) {
    if (upper || purposes.slice(low, low + width).some((purpose) => purpose !== UNUSED)) continue;
    purposes.fill({ ...UNUSED, name }, low, low + width);
  }

  const ranges: BitRange[] = [];
  const isAlike = (a: Purpose, b: Purpose) => a.name === b.name && a.meaning === b.meaning;
  for (let low = 0, end = 1; low < purposes.length; low = end++) {
    while (end % 32 !== 0 && isAlike(purposes[end], purposes[low])) end++;
    ranges.push({ ...purposes[low], low, width: end - low });
  }
  return { text: printed((sink) => decoder.print(sink)), format: form.format.name, ranges };
}
