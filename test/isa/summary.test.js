import { expect, test } from 'vitest';
import { formsOf } from '../../src/codec/catalog.js';
import { summarize, summarizeEffects } from '../../src/isa/summary/summary.js';
import { codecFor } from '../codec/harness.js';
import { instructionsOf, randomSource, randomWords } from '../codec/random-words.js';

const TRIES = 6;

test.each(['gfx700', 'gfx950', 'gfx1100', 'gfx1250'])(
  'on %s, a summary from a template is that of the effects',
  (gpu) => {
    const codec = codecFor(gpu);
    const { decoder } = codec;
    const { machine } = decoder;
    const random = randomSource(17);
    const forms = instructionsOf(machine).flatMap((row) => formsOf(machine, row).slice(0, 2));
    const differing = [];
    let count = 0;
    for (const form of forms) {
      for (let i = 0; i < TRIES; i++) {
        const text = codec.decode(randomWords(random, form))?.text;
        if (!text) continue;
        // Random words have so many modifiers that few would be plain.
        const value = decoder.instruction();
        const kept = Object.entries(value.modifiers).filter(() => (random() & 3) === 0);
        const instruction = { ...value, modifiers: Object.fromEntries(kept) };
        const [quick, slow] = [summarize, summarizeEffects].map((make) => make(instruction, machine));
        if (quick.kind !== slow.kind || `${quick.accesses}` !== `${slow.accesses}`) differing.push(text);
        count++;
      }
    }
    expect(differing).toEqual([]);
    expect(count).toBeGreaterThan(forms.length);
  },
);
