import { expect, test, vi } from 'vitest';
import { formsOf } from '../../src/codec/catalog.js';
import { exactValue } from '../../src/codec/exact-value.js';
import { effects } from '../../src/isa/effects/effects.js';
import { rolesOf } from '../../src/isa/roles.js';
import { PrintingEncoder } from '../../src/syntax/printers.js';
import { codecFor, DISTINCT, hexOf, wordsOf } from './harness.js';
import { allForms, instructionsOf, randomSource, randomWords } from './random-words.js';

// Every form of every GPU would take gigabytes, so only the latest subtarget's tables are kept.
vi.mock('../../src/codec/shared.js', async (original) => {
  const shared = await original();
  function perSubtarget(make) {
    let [key, tablesOf] = [];
    return (subtarget) => {
      if (key !== shared.subtargetKey(subtarget)) tablesOf = shared.perSubtarget(make);
      key = shared.subtargetKey(subtarget);
      return tablesOf(subtarget);
    };
  }
  return { ...shared, perSubtarget };
});

const SUBTARGETS = [
  ...DISTINCT,
  ...['gfx1030', 'gfx1100', 'gfx1201'].map((name) => `${name}+wavefrontsize64`),
  ...['gfx1201', 'gfx1250'].map((name) => `${name}+real-true16`),
];

/** Random words often break a rule, so a row is tried until it has had an ordinary instruction. */
const MOST_TRIES = 3000;

test.each(SUBTARGETS)('values keep the words and the text of every row on %s', (name) => {
  const codec = codecFor(name);
  const { decoder, encoder: parser } = codec;
  const { machine } = decoder;
  const encoder = new PrintingEncoder(codec.target);
  const random = randomSource(name.length * 1000 + Number.parseInt(name.slice(3), 16));
  const faults = [];
  const covered = new Set();
  const cover = ({ first, second }) => covered.add(first.definition.name).add(second?.definition.name);
  const hasText = ({ traits }) => !traits.has('true16-only') || machine.halfSyntaxes.includes('halves');

  function checkText(text) {
    const assembled = codec.encode(text);
    if (assembled.startsWith('error')) return false;
    const value = parser.instruction();
    if (!encoder.tryEncode(value)) return faults.push(`${text}: its value does not encode`);
    const printed = encoder.format(value);
    if (hexOf(encoder.words, encoder.wordCount) !== assembled) faults.push(`${text}: other words as a value`);
    else if (printed !== text && printed !== codec.decode(wordsOf(assembled)).text)
      faults.push(`${text} became ${printed}`);
    return true;
  }

  function attempt(form, options) {
    const decoded = codec.decode(randomWords(random, form, options));
    if (!decoded) return;
    const { text, hex } = decoded;
    const found = decoder.form;
    const exact = exactValue(decoder, encoder);
    if (!exact) return codec.encode(text) === hex && faults.push(`${text} assembles, but has no value`);
    // Through JSON, since a value is plain data.
    encoder.encode(JSON.parse(JSON.stringify(exact)));
    if (hexOf(encoder.words, encoder.wordCount) !== hex) faults.push(`${text}: words changed`);
    effects(exact, machine);
    if (checkText(text) || !hasText(found.definition)) cover(found);
    // Of two names for one opcode, only the first is ever decoded.
    if (found.definition.name !== form.definition.name && checkText(text.replace(found.mnemonic, form.mnemonic))) {
      cover(form);
    }
  }

  // The decoder knows the rows that exist only for halves, even where the assembler takes none.
  const textless = instructionsOf(machine).filter((row) => !hasText(row));
  const forms = [...allForms(machine), ...textless.flatMap((row) => formsOf(machine, row, { syntaxes: ['halves'] }))];
  for (const form of forms) attempt(form, { strayBits: random() % 8 === 0 });
  for (const form of forms) {
    const isCovered = () => covered.has(form.definition.name) && covered.has(form.second?.definition.name);
    for (let i = 0; i < MOST_TRIES && !isCovered(); i++) attempt(form);
  }
  expect(faults.slice(0, 10)).toEqual([]);
  // Only wave32 has dual issue.
  const rows = instructionsOf(machine).filter(({ encoding }) => encoding !== 'VOPD' || machine.wavefrontSize === 32);
  expect(rows.map((row) => row.name).filter((row) => !covered.has(row))).toEqual([]);

  const misshapen = forms.filter(({ first: { definition, defs, uses } }) => {
    const roles = rolesOf(machine.definitionOf(definition.op));
    return defs.length > roles.defs.length || uses.length > roles.uses.length;
  });
  expect([...new Set(misshapen.map(({ mnemonic }) => mnemonic))]).toEqual([]);
});
