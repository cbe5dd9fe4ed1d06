import { describe, expect, test } from 'vitest';
import { addressOf, disasm, image, kernel, linked, metadata, object, section, symbols } from './harness.js';

const GFX900 = { mcpu: 'gfx900' };

describe('an address with a constant index folded in', () => {
  const table = (name, first, words = 4, log2 = 2) =>
    `.p2align ${log2}\n.type ${name},@object\n${name}: .long ${first}\n.fill ${words - 1}, 4, 1\n.size ${name}, .-${name}\n`;
  const program = (name, offset, data) =>
    kernel('k', `${addressOf(name).replace(/\+(4|12)/g, `$&+${offset}`)}s_endpgm`) +
    kernel('other', `${[...data.matchAll(/^(pad|far):/gm)].map(([, used]) => addressOf(used)).join('')}s_endpgm`) +
    data;
  const leftOut = (name) => expect.stringMatching(`folded in .* later variable, such as ${name}, which is left out$`);

  /** The word that the kernel finds `distance` bytes from its address. */
  function wordAt(bytes, distance) {
    const text = section(bytes, '.text');
    const address = text.address + 4 + Buffer.from(text.data).readInt32LE(8) + distance;
    const home = ['.rodata', '.data'].map((name) => section(bytes, name)).findLast((each) => each?.address <= address);
    return Buffer.from(home.data).readUInt32LE(address - home.address);
  }

  const [A, B, far] = [table('A', 0xa0), table('B', 0xb0), table('pad', 0, 100) + table('far', 0xf0)];
  test.each([
    ['in the table before', -4, `.data\n${A}${B}${far}`],
    ['at the start of the table before', -16, `.data\n${A}${B}${far}`],
    ['deep in the table before', -1024, `.data\n${table('A', 0xa0, 400)}${B}${far}`],
    ['at the start of a long table before', -1600, `.data\n${table('A', 0xa0, 400)}${B}${far}`],
    ['at the start of a table far before', -1616, `.data\n${A}${table('C', 0xc0, 400)}${B}${far}`],
    ['two tables before', -20, `.data\n${A}${table('C', 0xc0)}${B}${far}`],
    [
      'before a table of stricter alignment',
      -4,
      `.data\n${table('Z', 0)}.zero 4\n${table('A', 1, 11)}${table('B', 0xb0, 4, 6)}${far}`,
    ],
    ['in padding', -4, `.data\n${A}${table('B', 0xb0, 4, 6)}${far}`],
    ['in a descriptor', -4, `.rodata\n${B}${far}`],
    ['before the section', -4, `.data\n${B}${far}`],
    ['at the end of its table', 16, `.data\n${B}${A}${far}`],
  ])('%s', (_, offset, data) => {
    const source = program('B', offset, data);
    const original = linked(source, GFX900);
    expect(image(linked(disasm(original).text))).toEqual(image(original));
    for (const bytes of [original, object(source, GFX900)]) {
      const { text, messages } = disasm(bytes, { kernel: 'k' });
      const alone = linked(text);
      expect([wordAt(alone, -offset), messages]).toEqual([0xb0, [leftOut('(pad|far)')]]);
      expect(Object.keys(symbols(alone)).filter((name) => ['far', 'other'].includes(name))).toEqual([]);
    }
  });

  test('a later variable that other code uses gets a warning, and the last variable gets none', () => {
    const data = `.data\n${table('A', 0xa0, 400)}${table('far', 0xf0)}`;
    const messagesOf = (offset) => disasm(linked(program('far', offset, data), GFX900), { kernel: 'k' }).messages;
    expect([messagesOf(-1600), messagesOf(0)]).toEqual([[leftOut('far')], []]);
  });

  test('a variable that is kept, but with a descriptor gone from before it, gets a warning', () => {
    const source = program('B', -128, `.rodata\n${table('A', 0xa0, 16)}${kernel('between', 's_endpgm')}.rodata\n${B}`);
    expect(disasm(linked(source, GFX900), { kernel: 'k' }).messages).toEqual([
      expect.stringContaining('such as B, which moves'),
    ]);
  });

  test('the source names both readings', () => {
    expect(disasm(linked(program('B', -4, `.data\n${A}${B}`), GFX900)).text).toContain('This address is also B-4.');
  });

  test('one that lies in the section before gets a warning', () => {
    const bss = '.bss\n.type B,@object\nB: .zero 16\n.size B, 16';
    expect(disasm(linked(program('B', -4, `.data\n${A}${bss}`), GFX900), { kernel: 'k' }).messages).toEqual([
      expect.stringContaining('cannot tell whether the address .data+0xc is meant for that section or for .bss'),
      leftOut('B'),
    ]);
  });
});

describe('alignment within a function', () => {
  const GFX942 = { mcpu: 'gfx942' };
  const PRELOADS = '.amdhsa_accum_offset 4\n.amdhsa_user_sgpr_kernarg_preload_length 2';
  const preloading = (start) => linked(kernel('k', `${start}\ns_sleep 1\ns_endpgm`, PRELOADS), GFX942);
  const withNops = (bytes, count) => disasm(bytes).text.replace(/^k:/m, `$&\n.fill ${count}, 4, 0xbf800001`);

  test.each([
    ['a branch', 's_branch 1f\n.p2align 8\n1:'],
    ['a branch and one s_nop', '.fill 62, 4, 0xbf800002\ns_branch 1f\n.p2align 8\n1:'],
    ['a trap and no label', 's_trap 2\n.fill 63, 4, 0xbf800000'],
    ['nothing but s_nop', '.fill 64, 4, 0xbf800000'],
  ])('the entry for preloaded arguments stays 256 bytes in, after %s', (_, start) => {
    const original = preloading(start);
    expect(image(linked(disasm(original).text))).toEqual(image(original));
    const { data } = section(linked(withNops(original, 1)), '.text');
    expect(Buffer.from(data).readUInt32LE(256)).toBe(0xbf8e0001);
    expect(() => linked(withNops(original, 64))).toThrow('.org');
  });

  test('a label after padding stays on its boundary', () => {
    const source = (start) => kernel('k', `${start}s_branch 1f\n.p2align 6\n1: s_endpgm`);
    const edited = linked(withNops(linked(source(''), GFX900), 1));
    expect(image(edited)).toEqual(image(linked(source('s_nop 1\n'), GFX900)));
  });

  test('wait states stay instructions', () => {
    const { text } = disasm(linked(kernel('k', 's_cbranch_scc0 1f\n.p2align 5\n1: s_endpgm'), GFX900));
    expect(text.match(/s_nop 0/g)).toHaveLength(7);
  });
});

test.each(['k', 'k.kd', '_Z5scalePf', 'scale(float*)'])(
  'a kernel with another name in its metadata goes by %s',
  (name) => {
    const notes = metadata('k', 'other').replace('.name: k', '.name: _Z5scalePf');
    const bytes = linked(kernel('k', 's_endpgm') + kernel('other', 's_endpgm') + notes, GFX900);
    expect(disasm(bytes, { kernel: name }).text.match(/\.symbol: .*/g)).toEqual(['.symbol:         k.kd']);
  },
);
