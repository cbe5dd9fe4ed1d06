import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { byteString, readable, utf8Bytes } from '../../src/core/text/text.js';
import { Float } from '../../src/msgpack/value.js';
import { readCommonForm } from '../../src/object/yaml/common-form.js';
import { standardYaml } from '../../src/object/yaml/dialect.js';
import { YamlDocument } from '../../src/object/yaml/document.js';
import { printYaml } from '../../src/object/yaml/printer.js';
import { typeScalar } from '../../src/object/yaml/scalars.js';

const read = (text) => new YamlDocument(text).root;
const map = (object) => new Map(Object.entries(object));

function faultOf(text) {
  try {
    return read(text);
  } catch ({ line, column, message }) {
    return `${line}:${column}: ${message}`;
  }
}

describe('scalars', () => {
  it.each([
    ['0x1F', 31],
    ['010', 8],
    ['0b11', 3],
    ['-0x10', -16],
    ['"12"', 12],
    ['18446744073709551615', 2n ** 64n - 1n],
    ['18446744073709551616', new Float(2 ** 64)],
    ['+1', new Float(1)],
    ['.5', new Float(0.5)],
    ['0x1.8p1', new Float(3)],
    ['-inf', new Float(-Infinity)],
    ['true', true],
    ['True', 'True'],
    ['n', 'n'],
    ['null', 'null'],
    ['info', 'info'],
    ['!str 12', '12'],
    ['!bool off', false],
    ['!float 1', new Float(1)],
    ["!nil ''", null],
    ['é', '\xc3\xa9'],
    ['', []],
  ])('reads %s', (text, value) => {
    expect(read(`x: ${text}`).get('x')).toEqual(value);
  });
});

describe("the assembler's dialect", () => {
  it('drops comments, but not from quotes', () => {
    const text = `a: 1 ; one\n// two\nb: "x;y" # three\nc: 'it''s // here'\nd: it's ; four`;
    expect(read(text)).toEqual(map({ a: 1, b: 'x;y', c: "it's // here", d: "it's" }));
  });

  it('takes tabs, and any indentation inside brackets', () => {
    const text = 'a:\n\tb: [ # first\n1, {c: 2,\r\nd: "]"}\n]\n\te: x[';
    expect(read(text)).toEqual(map({ a: map({ b: [1, map({ c: 2, d: ']' })], e: 'x[' }) }));
  });

  it.each([
    ['a: 1\na: 2', "1:0: the key 'a' is given twice"],
    ['a: &x [1]\nb: [*x, *x]', '1:4: YAML aliases are not supported'],
    ['a: [\n  1,\n  !int q]', '2:7: the value is not a valid !int'],
    ['[1]: 2', '0:0: a mapping key must be a scalar'],
  ])('refuses %j', (text, fault) => {
    expect(faultOf(text)).toBe(fault);
  });

  it('refuses deep nesting', () => {
    expect(faultOf('['.repeat(100_000))).toMatch(/^0:\d+: .*maxDepth/);
  });
});

describe('printing', () => {
  it("follows LLVM's layout", () => {
    const value = read(`z: [[1, 2], {b: 1.5, a: []}]\na_rather_long_key: {}\n7: [!str 1, 'float*', "a\\nb", 'null']`);
    expect(printYaml(value).split('\n')).toEqual([
      '---',
      '7:',
      "  - !str '1'",
      "  - 'float*'",
      '  - "a\\nb"',
      "  - 'null'",
      'a_rather_long_key: {}',
      'z:',
      '  - - 1',
      '    - 2',
      '  - a:               []',
      '    b:               1.500000e+00',
      '...',
      '',
    ]);
  });

  it('prints any string so that it reads back', () => {
    const tricky = fc.string({ unit: fc.constantFrom(...'01xe.-+ \t\n\'"\\;/#:,[]{}!&*~é\u2028\0') });
    fc.assert(
      fc.property(fc.oneof(tricky, fc.string({ unit: 'grapheme' })), (text) => {
        const value = map({ x: [byteString(utf8Bytes(text))] });
        expect(read(readable(printYaml(value)))).toEqual(value);
      }),
      { numRuns: 2000 },
    );
  });
});

describe('the common form', () => {
  const SAMPLE = `
---
amdhsa.kernels:
  - .args:
      - .name:           !str n
        .type_name:      'float*'

      - {.size: 8, .value_kind: global_buffer}
    .language:       OpenCL C
    .language_version:
    - 2
    - -1
    .hint: [1, 0x2, 'a b']
    .none: []
amdhsa.target:   amdgcn-amd-amdhsa--gfx942
...
`;
  // The common form has no carriage return, and to the full parser one after the last line changes nothing.
  const readInFull = (text) => faultOf(`${text}\n\r\n`);

  it('is read without the full parser, to the same value', () => {
    expect(readCommonForm(`${SAMPLE}\n\r\n`, typeScalar)).toBeUndefined();
    expect(readCommonForm(SAMPLE, typeScalar)).toEqual(readInFull(SAMPLE));
  });

  it('takes no damaged text that the full parser refuses or reads otherwise', () => {
    const pieces = [...` \n-:,[]{}'"!*&#|>?.a1`, '', '  ', '- ', ': ', '\n  ', '---', '...', '!int ', '.size: 1'];
    const edit = fc.tuple(fc.nat(SAMPLE.length), fc.nat(6), fc.constantFrom(...pieces));
    let taken = 0;
    const agrees = (edits) => {
      const text = edits.reduce((old, [at, cut, piece]) => old.slice(0, at) + piece + old.slice(at + cut), SAMPLE);
      const value = readCommonForm(standardYaml(text), typeScalar);
      if (value === undefined) return;
      taken++;
      expect(value).toEqual(readInFull(text));
    };
    fc.assert(fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), agrees), { numRuns: 3000 });
    expect(taken).toBeGreaterThan(100);
  });
});
