import { describe, expect, test } from 'vitest';
import { exactValue } from '../../src/codec/exact-value.js';
import { effects } from '../../src/isa/effects/effects.js';
import { rolesOf } from '../../src/isa/roles.js';
import { PrintingEncoder } from '../../src/syntax/printers.js';
import { PROCESSORS } from '../../src/target/processors.js';
import { codecFor, hexOf, wordsOf } from './harness.js';
import { allForms, instructionsOf, randomSource, randomWords } from './random-words.js';

const SUBTARGETS = [
  ...PROCESSORS.map(({ name }) => name),
  ...['gfx1030', 'gfx1100', 'gfx1201'].map((name) => `${name}+wavefrontsize64`),
  ...['gfx1201', 'gfx1250'].map((name) => `${name}+real-true16`),
];

/** Random words often break a rule, so a row is tried until it has had an ordinary instruction. */
const MOST_TRIES = 3000;

describe.each(SUBTARGETS)('%s', (name) => {
  test('values keep the words and the text of every row', () => {
    const codec = codecFor(name);
    const { decoder, encoder: parser } = codec;
    const { machine } = decoder;
    const encoder = new PrintingEncoder(codec.target);
    const random = randomSource(name.length * 1000 + Number.parseInt(name.slice(3), 16));
    const faults = [];
    const covered = new Set();

    function attempt(words) {
      const decoded = codec.decode(words);
      if (!decoded) return;
      const { text, hex } = decoded;
      const { first, second } = decoder.form;
      const exact = exactValue(decoder, encoder);
      if (!exact) return codec.encode(text) === hex && faults.push(`${text} assembles, but has no value`);
      // Through JSON, since a value is plain data.
      encoder.encode(JSON.parse(JSON.stringify(exact)));
      if (hexOf(encoder.words, encoder.wordCount) !== hex) faults.push(`${text}: words changed`);
      effects(exact, machine);

      const assembled = codec.encode(text);
      if (assembled.startsWith('error')) return;
      const value = parser.instruction();
      const canonical = codec.decode(wordsOf(assembled)).text;
      if (!encoder.tryEncode(value)) return faults.push(`${text}: its value does not encode`);
      if (encoder.format(value) !== canonical) faults.push(`${canonical} became ${encoder.format(value)}`);
      else if (hexOf(encoder.words, encoder.wordCount) !== assembled) faults.push(`${text}: other words as a value`);
      covered.add(first.definition).add(second?.definition);
    }

    const forms = allForms(machine);
    for (const form of forms) attempt(randomWords(random, form, { strayBits: random() % 8 === 0 }));
    for (const form of forms) {
      const isCovered = () => covered.has(form.definition) && covered.has(form.second?.definition);
      for (let i = 0; i < MOST_TRIES && !isCovered(); i++) attempt(randomWords(random, form));
    }
    expect(faults.slice(0, 10)).toEqual([]);
    expect(instructionsOf(machine).flatMap((row) => (covered.has(row) ? [] : row.name))).toEqual([]);

    const misshapen = forms.filter(({ first: { definition, defs, uses } }) => {
      const roles = rolesOf(machine.definitionOf(definition.op));
      return defs.length > roles.defs.length || uses.length > roles.uses.length;
    });
    expect([...new Set(misshapen.map(({ mnemonic }) => mnemonic))]).toEqual([]);
  });
});
