import { describe, expect, test } from 'vitest';
import { formatDiagnostic } from '../../src/core/diagnostics.js';
import { locationOf } from '../../src/llvm-ir/location.js';
import { IrError } from '../../src/llvm-ir/module.js';
import { diagnosticOf } from '../../src/llvm-ir/read.js';
import { faultOf, fixture, inFunction, instructionsOf, printBody, read } from './helpers.js';
import { printModule, printValue } from './print.js';

test.each(['current', 'typed'])('%s.ll gives the stored model', (name) => {
  expect(printModule(read(fixture(`${name}.ll`)))).toBe(fixture(`${name}.txt`).toString());
});

test('a byte order mark, CRLF, tabs and a missing last newline change nothing', () => {
  const text = fixture('current.ll').toString();
  const saved = `\ufeff${text.trimEnd().replaceAll('\n', '\r\n').replaceAll('  ', '\t')}`;
  expect(printModule(read(saved))).toBe(printModule(read(text)));
});

test('line breaks and comments may stand anywhere, with braces and quotes in them', () => {
  expect(printBody('%a = add ; } "\n i32 /* } " */ %i\n,\n1 %b = sub i32 %a, %a')).toEqual([
    'i32 %5 = add i32 %0, i32 1',
    'i32 %6 = sub i32 %5, i32 %5',
  ]);
});

describe('constants', () => {
  const constant = (text) => printValue(read(`@g = global ${text}`).globals.get('g').initializer);

  test.each([
    ['i8 -1', 'i8 255'],
    ['i8 300', 'i8 44'],
    ['i1 true', 'i1 1'],
    ['i64 9007199254740993', 'i64 9007199254740993'],
    ['i16 u0x8000', 'i16 32768'],
    ['i16 s0x0001', 'i16 65535'],
    ['i32 zeroinitializer', 'i32 0'],
    ['float 1.4426950216293335', 'float 0x3fb8aa3b'],
    ['float +1.e2', 'float 0x42c80000'],
    ['float 0x36A0000000000000', 'float 0x1'],
    ['float 0xFFF0000000000000', 'float 0xff800000'],
    ['half 0x7FF8000000000000', 'half 0x7e00'],
    ['bfloat -2.0', 'bfloat 0xc000'],
    ['double 0.1', 'double 0x3fb999999999999a'],
    ['[2 x i32] [i32 1, i32 undef]', '[2 x i32] [i32 1, i32 undefined]'],
    ['[1 x double] [double 1.0]', '[1 x double] data 000000000000f03f'],
    ['[3 x i8] c"\\q\\41"', '[3 x i8] data 5c7141'],
    ['i32 extractvalue ({ i8, i32 } { i8 1, i32 2 }, 1)', 'i32 (extractvalue { i8, i32 } [i8 1, i32 2] <1>)'],
    ['ptr getelementptr (i8, ptr @g, inrange i32 1)', 'ptr (getelementptr i8: ptr @g, i32 1)'],
    ['ptr getelementptr nusw inrange(0, 4) (i8, ptr @g)', 'ptr (getelementptr NoSignedWrap i8: ptr @g)'],
  ])('%s', (text, printed) => expect(constant(text)).toBe(printed));
});

describe('what JITs write', () => {
  test('an intrinsic need not be declared, and may be called with several types', () => {
    const module = read(
      inFunction(`%a = call float @llvm.exp2.float(float %x)
        %b = call float @llvm.exp2.float(float %a)
        %d = call i32 @llvm.ctpop(i32 %i)
        %e = call <2 x i32> @llvm.ctpop(<2 x i32> %v)`),
    );
    const calls = instructionsOf(module).slice(0, 4);
    expect(calls[0].operands[0]).toBe(calls[1].operands[0]);
    expect(calls[0].operands[0]).toBe(module.globals.get('llvm.exp2.float'));
    for (const { operands, call } of calls) expect(operands[0].valueType).toBe(call.type);
  });

  test("an alloca may be in any address space, and a missing alignment is the type's own", () => {
    expect(printBody('%a = alloca [4 x double]\n%b = alloca i8, addrspace("A")\nload <3 x float>, ptr %a')).toEqual([
      'ptr %5 = alloca [4 x double]: align 8',
      'ptr addrspace(5) %6 = alloca i8: align 1',
      '<3 x float> %7 = load ptr %5 align 16',
    ]);
  });

  test('unnamed values take the next number, and numbers may be skipped', () => {
    expect(printBody('add i32 %i, 1\n%4000000000 = add i32 %1, 2\nadd i32 %4000000000, %1')).toEqual([
      'i32 %5 = add i32 %0, i32 1',
      'i32 %6 = add i32 %5, i32 2',
      'i32 %7 = add i32 %6, i32 %5',
    ]);
  });

  test('a name is the same with quotes or escapes, and a label may be a keyword', () => {
    expect(printBody('%"a\\62" = add i32 %"i", 1\nbr label %add\nadd:\nadd i32 %ab, %"ab"')).toEqual([
      'i32 %5 = add i32 %0, i32 1',
      'br b1',
      'i32 %7 = add i32 %5, i32 %5',
    ]);
  });

  test('unknown attributes and metadata do not stop it', () => {
    const module = read(`define void @f(i32 fromthefuture(a: (1)) %0) #0 { ret void, !later !0 }
      attributes #0 = { notyetknown alignstack=8 }
      !0 = !DINotYetKnown(what: "ever)")`);
    const { arguments: parameters, attributes } = module.globals.get('f');
    expect([...parameters[0].attributes, ...attributes]).toEqual([
      ['fromthefuture', 'a: (1)'],
      ['notyetknown', ''],
      ['alignstack', 8],
    ]);
    expect(instructionsOf(module)[0].metadata).toBeUndefined();
  });
});

test('a body is parsed when it is first asked for, and a fault in one spares the others', () => {
  const { globals } = read('define void @bad() { nonsense }\ndefine void @good() { ret void }');
  expect(() => globals.get('bad').body()).toThrow("expected an instruction, but found 'nonsense'");
  expect(globals.get('good').body()).toBe(globals.get('good').body());
  expect(() => globals.get('bad').body()).toThrow(IrError);
});

test('a diagnostic shows the line, with a column that counts characters', () => {
  const bytes = Buffer.from('\ufeff; first\r\n@"é" = global i32 1.5\r\n');
  expect.assertions(1);
  try {
    read(bytes);
  } catch (error) {
    expect(formatDiagnostic(diagnosticOf(error, 'k.ll', bytes))).toBe(
      `k.ll:2:19: error: '1.5' is not an integer\n@"é" = global i32 1.5\n${' '.repeat(18)}^\n`,
    );
  }
});

test('an instruction knows its place', () => {
  const module = read(inFunction('  %a = add i32 %i, 1'));
  const place = { file: 'k.ll', line: 2, column: 3, text: '  %a = add i32 %i, 1' };
  expect(module.placeOf(instructionsOf(module)[0].position)).toEqual(place);
});

describe('long and deep input', () => {
  const LONG = 30_000;
  const lines = (line) => Array.from({ length: LONG }, (_, i) => line(i)).join('\n');

  test.each([
    ['arrays', `@g = external global ${'[1 x '.repeat(LONG)}`, 'types'],
    ['function types', `declare void @f(${'void ('.repeat(LONG)}`, 'types'],
    [
      'named structs',
      `${lines((i) => `%t${i} = type { %t${i + 1} }`)} %t${LONG} = type {} @g = external global %t0`,
      'types',
    ],
    ['expressions', `@g = global ${'i32 add (i32 1, '.repeat(LONG)}`, 'constants'],
    ['tuples', `!n = !{${'!{'.repeat(LONG)}${'}'.repeat(LONG)}}`, 'metadata nodes'],
  ])('%s that nest too deep are refused', (_, source, what) => {
    expect(faultOf(source)).toContain(`${what} are nested more than 200 deep`);
  });

  test('a chain of tuples does not recurse', () => {
    let [node] = read(`!n = !{!0}\n${lines((i) => `!${i} = !{!${i + 1}}`)}\n!${LONG} = !{}`).namedMetadata.get('n');
    let length = 0;
    for (; node.length > 0; length++) [node] = node;
    expect(length).toBe(LONG);
  });

  test('a chain of blocks does not recurse', () => {
    const chain = lines((i) => `br label %b${i}\nb${i}:\n%v${i + 1} = add i32 %v${i}, 1`);
    expect(instructionsOf(read(inFunction(`%v0 = add i32 %i, 1\n${chain}`)))).toHaveLength(LONG * 2 + 2);
  });

  test('a chain of inlined locations may be long, or even a cycle', () => {
    const chain = lines((i) => `!${i} = !DILocation(line: ${i + 1}, scope: !${LONG}, inlinedAt: !${(i + 1) % LONG})`);
    const scope = `!${LONG} = !DILexicalBlock(scope: !${LONG})`;
    let location = locationOf(instructionsOf(read(inFunction('fence acquire, !dbg !0', `${chain}\n${scope}`)))[0]);
    while (location.inlinedAt) location = location.inlinedAt;
    expect(location.line).toBe(LONG);
  });

  test('a file past the limit is refused', () => {
    expect(faultOf(new ArrayBuffer(2 ** 27 + 1))).toBe('a module may take at most 128 MiB');
  });
});
