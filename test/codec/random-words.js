// Seeded words that are likely to be instructions: the bits that identify a form, and noise in its fields.
import { formsOf } from '../../src/codec/catalog.js';
import { MAX_WORDS } from '../../src/codec/draft.js';
import { dualForms } from '../../src/codec/forms/vector/dual.js';
import { ENCODINGS } from '../../src/isa/instruction-set.js';

/** Gives int32s. */
export function randomSource(seed) {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    return Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) ^ (mixed >>> 13);
  };
}

export const pick = (random, choices) => choices[(random() >>> 8) % choices.length];

export const instructionsOf = (machine) =>
  ENCODINGS.flatMap((encoding) => machine.names(encoding).map((name) => machine.find(name)));

export function allForms(machine) {
  const instructions = instructionsOf(machine);
  const halves = instructions.filter(({ encoding }) => encoding === 'VOPD');
  return [
    ...instructions.flatMap((instruction) => formsOf(machine, instruction)),
    ...halves.flatMap((x) => halves.flatMap((y) => dualForms(machine, x, y))),
  ];
}

/** Most values of a register field are misaligned or of the wrong kind, so fields lean to what is valid. */
function fieldValue(random, { width }) {
  const kind = (random() >>> 8) % 8;
  if (kind === 0 || (width === 1 && kind < 4)) return 0;
  if (width === 9 && kind < 5) return 256 + (random() & 0x7c);
  return kind < 6 && width > 4 ? random() & 0x3c : random();
}

/** With `strayBits`, some of the bits that the form does not use are set too. */
export function randomWords(random, form, { strayBits = false } = {}) {
  const words = Int32Array.from({ length: MAX_WORDS }, (_, i) => form.template[i] ?? random() >> (random() & 24));
  for (const { fields } of [...form.operands, ...form.modifiers]) {
    for (const field of fields) field.set(words, fieldValue(random, field));
  }
  for (const [i, mask] of form.identityMask.entries()) {
    words[i] = (words[i] & ~mask) | form.identity[i];
    if (strayBits) words[i] ^= form.unused[i] & (1 << (random() & 31));
  }
  return words;
}
