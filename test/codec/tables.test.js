import { describe, expect, test } from 'vitest';
import { Machine } from '../../src/codec/machine.js';
import { aliasesOf } from '../../src/isa/aliases.js';
import { ENCODINGS } from '../../src/isa/instruction-set.js';
import { findProcessor } from '../../src/target/processors.js';
import { DISTINCT } from './harness.js';
import { allForms, instructionsOf } from './random-words.js';

/** Two names that assemble to one opcode. The first is the one that prints. */
const SYNONYMS = ['v_mul_lo_u32 v_mul_lo_i32'];

function overlappingSlots({ operands, modifiers, template }) {
  const taken = new Int32Array(template.length);
  return [...operands, ...modifiers].flatMap((slot) => {
    // These say again, or share, what an operand's own bit says.
    const fields = slot.fields.filter(({ name }) => !/^(op_sel|acc|acc_cd|en)\b/.test(name));
    const bits = new Int32Array(template.length);
    for (const field of fields) field.set(bits, -1);
    const overlaps = bits.some((word, i) => word & taken[i]);
    for (const [i, word] of bits.entries()) taken[i] |= word;
    return overlaps ? fields.map(({ name }) => name) : [];
  });
}

describe.each(DISTINCT)('%s', (name) => {
  const machine = new Machine({
    processor: findProcessor(name),
    wavefrontSize: name.startsWith('gfx1') ? 32 : 64,
    true16: 'either',
  });

  test('every row expands, into forms whose fields lie inside them and apart', () => {
    const faults = allForms(machine).flatMap((form) => {
      const fields = [...form.operands, ...form.modifiers].flatMap((slot) => slot.fields);
      const outside = fields.filter(({ word }) => word >= form.template.length).map((field) => field.name);
      return [...outside, ...overlappingSlots(form)].map((field) => `${form.mnemonic}: ${field}`);
    });
    expect(faults).toEqual([]);
  });

  test('no two instructions share an opcode or a name', () => {
    const byOpcode = new Map();
    for (const { encoding, opcode, name, traits } of instructionsOf(machine)) {
      const key = `${encoding} ${opcode} ${traits.get('scaled')}`;
      byOpcode.set(key, [...(byOpcode.get(key) ?? []), name]);
    }
    const shared = [...byOpcode.values()].filter((names) => names.length > 1).map((names) => names.join(' '));
    expect(shared.filter((names) => !SYNONYMS.includes(names))).toEqual([]);
    const names = ENCODINGS.flatMap((encoding) => machine.names(encoding));
    expect(new Set(names).size).toBe(names.length);
  });

  test('each alias has a name to stand for', () => {
    expect([...aliasesOf(machine.processor)].filter(([, own]) => own === undefined)).toEqual([]);
  });
});
