import { expect, test } from 'vitest';
import { WideSink } from '../../src/core/bytes/wide-sink.js';
import { groupBy } from '../../src/core/collections/group-by.js';
import { byteString } from '../../src/core/text/text.js';
import { LineCache, LONGEST_LINE } from '../../src/syntax/line-cache/line-cache.js';
import { PrintingDecoder } from '../../src/syntax/printers.js';
import { makeTarget } from '../../src/target/target.js';
import { allForms, pick, randomSource, randomWords } from './random-words.js';

const FORMS = 300;
const NEIGHBOURS = 30;

/** Gives the decoder's line for some words, and the cache's if it has one. Then it teaches the cache. */
function reader(mcpu, options) {
  const decoder = new PrintingDecoder(makeTarget({ mcpu }));
  const cache = new LineCache(decoder, options);
  const out = new WideSink();
  const read = (words) => {
    const { buffer, byteLength } = Int32Array.from(words);
    const code = new DataView(buffer);
    const template = cache.find(code, 0, byteLength);
    const end = template && cache.print(template, code, 0, out.room(LONGEST_LINE), 0);
    const cached = template ? `${cache.sizeOf(template)} ${byteString(out.bytes, 0, end)}` : undefined;
    const size = decoder.decode(new Uint8Array(buffer), 0, byteLength);
    out.length = 0;
    decoder.print(out);
    if (size > 0 && !template && !decoder.form.target) cache.add(code, 0, out, 0, true);
    return { cached, decoded: `${size} ${byteString(out.view())}` };
  };
  return { decoder, cache, read };
}

test.each(['gfx600', 'gfx803', 'gfx90a', 'gfx950', 'gfx1030', 'gfx1100', 'gfx1201', 'gfx1250'])(
  'on %s, a template gives what the decoder gives for words that it has not seen',
  (mcpu) => {
    const { decoder, read } = reader(mcpu);
    const random = randomSource(3);
    const forms = [...groupBy(allForms(decoder.machine), ({ name }) => name).values()];
    const seen = new Set();
    const differences = [];
    let filledIn = 0;
    for (let i = 0; i < FORMS; i++) {
      const form = pick(random, pick(random, forms));
      const first = randomWords(random, form, { strayBits: i % 10 === 0 });
      const fields = form.operands.flatMap((operand) => operand.fields);
      for (let j = 0; j < NEIGHBOURS && fields.length > 0; j++) {
        const words = first.slice();
        const field = pick(random, fields);
        // The highest values are where ranges run out, and where the special registers are.
        field.set(words, j % 3 === 0 ? -1 - (random() & 3) : field.get(words) ^ (random() & 0x7f));
        const { cached, decoded } = read(words);
        if (cached !== undefined && cached !== decoded) differences.push([cached, decoded]);
        if (cached !== undefined && !seen.has(decoded)) filledIn++;
        seen.add(decoded);
      }
    }
    expect(differences).toEqual([]);
    expect(filledIn).toBeGreaterThan(1000);
  },
);

const fma = (a, b) => [0xd1cb0000, a | (b << 9) | (256 << 18)];

test('with checksRules, a template does not serve registers that break a rule', () => {
  const linesOf = (options) => {
    const { read } = reader('gfx900', options);
    return [fma(1, 1), fma(2, 2), fma(2, 3)].map((words) => read(words).cached);
  };
  expect(linesOf()).toEqual([undefined, '8 v_fma_f32 v0, s2, s2, v0', '8 v_fma_f32 v0, s2, s3, v0']);
  expect(linesOf({ checksRules: true })).toEqual([undefined, '8 v_fma_f32 v0, s2, s2, v0', undefined]);
});

test('an instruction whose literal is cut off is not found', () => {
  const { read } = reader('gfx900');
  const lines = [[0xbe8100ff, 99], [0xbe8200ff, 99], [0xbe8200ff]].map((words) => read(words).cached);
  expect(lines).toEqual([undefined, '8 s_mov_b32 s2, 0x63', undefined]);
});

test('thousands of templates all stay, until the cache is cleared', () => {
  const { cache, read } = reader('gfx900');
  const pass = (word) => Array.from({ length: 3000 }, (_, i) => read([word, 1000 + i]));
  pass(0xbe8100ff);
  expect(pass(0xbe8200ff).filter(({ cached, decoded }) => cached !== decoded)).toEqual([]);
  cache.clear();
  expect(pass(0xbe8200ff).filter(({ cached }) => cached)).toEqual([]);
  expect(pass(0xbe8300ff).filter(({ cached, decoded }) => cached !== decoded)).toEqual([]);
});
