import { describe, expect, test } from 'vitest';
import { bytes, errors, messages, text } from './harness.js';

describe('arguments', () => {
  const show = '.macro m a, b=B, c:vararg\n.ascii "\\a|\\b|\\c"\n.endm\n';

  test.each([
    ['m 1', '1|B|'],
    ['m 1 2', '1|2|'],
    ['m 1 + 2 3', '1+2|3|'],
    ['m (1, 2) 3', '(1, 2)|3|'],
    ['m "a, b", ""', 'a, b||'],
    ['m 1,,x, y z', '1|B|x, y z'],
    ['m b=2, a = 1', '1|2|'],
    ['m v[0:1], x==1 ; comment', 'v[0:1]|x==1|'],
  ])('%s', (call, expected) => {
    expect(text(show + call)).toBe(expected);
  });

  test.each([
    ['m', "3: the macro 'm' needs an argument for 'a'"],
    ['m 1, 2, 3', "3: too many arguments: the macro 'm' takes 2"],
    ['m z=1', "3: the macro 'm' has no parameter 'z'"],
    ['m a=1, 2', '3: after an argument of the form name=value, the others need their names too'],
    ['m (1', "3: this argument has a '(' with no ')'"],
  ])('%s is refused', (call, expected) => {
    expect(errors(`.macro m a:req, b\n.endm\n${call}`)).toEqual([expected]);
  });
});

test.each([
  ['\\@ and \\()', '.macro m a\n.ascii "\\a\\()x\\@"\n.endm\nm p\nm q', 'px0qx1'],
  ['a name with a dot', '.macro .put a\n.ascii "\\a"\n.endm\n.put z', 'z'],
  ['recursion', '.macro m n\n.if \\n\n.byte 48+\\n\nm (\\n-1)\n.endif\n.endm\nm 3', '321'],
  ['.exitm inside .if', '.macro m\n.if 1\n.ascii "a"\n.exitm\n.endif\n.ascii "b"\n.endm\nm\nm', 'aa'],
  ['a macro that defines one', '.macro o n\n.macro \\n\n.ascii "\\n"\n.endm\n.endm\no i\no j\ni\nj', 'ij'],
  ['.purgem', '.macro m\n.byte 65\n.endm\nm\n.purgem m\n.macro m\n.byte 66\n.endm\nm', 'AB'],
  ['.rept', 'i = 0\n.rept 2\n.rept 2\n.byte 48+i\ni = i+1\n.endr\n.endr\n.rept 0\n.err\n.endr', '0123'],
  ['\\+', '.rept 3\n.ascii "\\+"\n.endr', '012'],
  ['.irp', '.irp x, a, , b c\n.ascii "<\\x>"\n.endr', '<a><><b><c>'],
  ['.irpc', '.irpc x, abc\n.ascii "\\x\\x"\n.endr', 'aabbcc'],
  ['.altmacro', '.altmacro\n.macro m p q\n.ascii "p&q"\n.endm\nm %2*3, <a, !>>', '6a, >'],
])('%s', (_, source, expected) => {
  expect(text(source)).toBe(expected);
});

test('a source that needs the older .altmacro builds, but not in the dialect of LLVM 22', () => {
  const source = '.altmacro\n.macro put n\nn = \\n + 1\n.byte n\n.endm\nput %2+2';
  expect(bytes(source)).toEqual([5]);
  expect(errors(source, { dialect: 'llvm' })).not.toEqual([]);
});

test.each([
  ['.if 0\n.byte 1\n.elseif 2\n.byte 2\n.elseif 1/0\n.else\n.byte 3\n.endif', [2]],
  ['.if 0\n.if 1\n.byte 1\n.else\n.byte 2\n.endif\n.ELSE\n.byte 3\n.endif', [3]],
  ['.if 0\n/*\n.endif\n*/\n.ascii "\n.endif"\n.endif\n.byte 1', [1]],
  ['.ifdef a\n.byte 1\n.endif\na:\n.ifdef a\n.byte 2\n.endif', [2]],
  ['.ifc a , a\n.byte 1\n.endif\n.ifnes "a", "a"\n.byte 2\n.endif\n.ifb\n.byte 3\n.endif', [1, 3]],
  ['.ifndef .option.machine_version_major\n.byte .option.machine_version_major\n.endif', [9]],
  ['.iflt -1\n.byte 1\n.endif\n.ifgt 0\n.byte 2\n.endif', [1]],
  ['a: .byte 7\nb:\n.if b - a == 1\n.byte 8\n.endif', [7, 8]],
])('conditional %j', (source, expected) => {
  expect(bytes(source)).toEqual(expected);
});

test('an error in a macro names its line in the file, then the calls and includes', () => {
  const files = { 'lib.s': '\n.macro put a\n  .byte \\a\n.endm\n.rept 1\nput 256\n.endr\n' };
  expect(messages('.include "lib.s"', { files })).toBe(
    [
      'lib.s:3:9: error: the value 256 does not fit in 8 bits\n  .byte 256\n        ^',
      'lib.s:6:1: note: in the macro or repeat that is expanded here\nput 256\n^',
      'lib.s:5:1: note: in the macro or repeat that is expanded here\n.rept 1\n^',
      'in.s:1:1: note: in the file included here\n.include "lib.s"\n^\n',
    ].join('\n'),
  );
});

test('an error found at layout still shows the expansion that caused it', () => {
  const source = '.macro put a\n.long \\a\n.endm\nput x*y\nput 11111111';
  expect(messages(source)).toMatch(/in\.s:2:7: error: the linker cannot compute this.*\n\.long x\*y\n/);
});
