import { describe, expect, test } from 'vitest';
import { faultOf, inFunction } from './helpers.js';

/** Each case is a source, with `|` for a line break, and then its fault on a line of its own. */
function cases(text) {
  const lines = text.split('\n').flatMap((line) => line.trim() || []);
  return lines.flatMap((line, i) => (i % 2 === 0 ? [[line, lines[i + 1]]] : []));
}

const inModule = (text) =>
  test.each(cases(text))('%s', (source, fault) => expect(faultOf(source.replaceAll('|', '\n'))).toBe(fault));

const inBody = (text, rest) =>
  test.each(cases(text))('%s', (body, fault) => {
    expect(faultOf(inFunction(body.replaceAll('|', '\n'), rest))).toBe(fault);
  });

describe('syntax', () => {
  inModule(`
    hello
      1:1: expected a global, a type, metadata, 'define' or 'declare', but found 'hello'
    define void @f() {|ret void
      1:18: this '{' is never closed
    @g = global [1 x i8] c"a
      1:23: this string is never closed
    /* a
      1:1: this comment is never closed
    @g = global i32
      1:16: expected a value, but found the end of the file
    define void @f() {}
      1:19: a function must have at least one block
    declare void @f(i32 inrg)
      1:21: unknown word 'inrg'; did you mean 'inreg'?
    declare amdpgu_kernel void @f()
      1:9: unknown word 'amdpgu_kernel'; did you mean 'amdgpu_kernel'?
  `);
  inBody(`
    %a = ad i32 %i, 1
      2:6: expected an instruction, but found 'ad'
    %a = add i32 %i 1
      2:17: expected ',', but found '1'
    %a = add exact i32 %i, 1
      2:10: 'add' cannot be 'exact'
    %a = icmp olt i32 %i, 1
      2:11: expected a predicate of 'icmp', but found 'olt'
    call void @llvm.trap()|stor i32 %i, ptr %p
      3:1: expected an instruction, but found 'stor'
    %a = store i32 %i, ptr %p
      2:1: this 'store' has no result to name
  `);
});

describe('names', () => {
  inModule(`
    @g = global ptr @h
      1:17: '@h' is not defined
    @g = global i8 0|declare void @g()
      2:14: '@g' is already defined
    @g = global ptr @h|@h = addrspace(1) global i8 0
      1:17: '@h' has type 'ptr addrspace(1)', but is used as 'ptr'
    @g = external global %t
      1:22: the type '%t' is not defined
    %t = type {}|%t = type {}
      2:1: the type '%t' is already defined
    !0 = !{}|!0 = !{}
      2:1: '!0' has two definitions
    !n = !{!0}|!0 = !{!1}
      2:8: '!1' is not defined
  `);
  inBody(`
    %a = add i32 %b, 1
      2:14: '%b' is not defined
    br label %nowhere
      2:10: '%nowhere' is not defined
    %i = add i32 1, 1
      2:1: '%i' is already defined
    %a = add i32 %x, 1
      2:14: '%x' has type 'float', but is used as 'i32'
    %a = add i32 %b, 1|%b = fneg float %x
      2:14: '%b' has type 'float', but is used as 'i32'
    br label %i
      2:10: '%i' is a value, not a block
    br label %b|b:|%a = add i32 %b, 1
      4:14: '%b' is a block, not a value
    %0 = add i32 %i, 1
      2:1: '%0' is out of order: the next number is 1 or more
    call void @missing()
      2:11: '@missing' is not defined
  `);
});

describe('types and constants', () => {
  inModule(`
    %t = type { [2 x %t] }|@g = external global %t
      2:1: the type '%t' contains itself
    %t = type opaque|@g = global %t undef
      2:16: the type '%t' has no size
    @g = external global [2 x void]
      1:22: 'void' cannot be part of an array or a struct
    @g = external global <0 x i8>
      1:22: a vector must have from 1 to 4096 elements
    @g = external global i5000
      1:22: an integer must have from 1 to 4096 bits
    @g = external global [4294967296 x [4294967296 x i8]]
      1:1: the type '[4294967296 x [4294967296 x i8]]' takes more than 2^48 bytes
    @g = global float 0.1
      1:19: 'float' cannot hold '0.1' exactly
    @g = global float 0x7FF8000000000001
      1:19: 'float' cannot hold '0x7FF8000000000001' exactly
    @g = global float 1
      1:19: '1' is not a float, which has a decimal point or is hexadecimal
    @g = global float 0xH3C00
      1:19: '0xH3C00' is not a constant of type 'float'
    @g = global i8 true
      1:16: this constant must be 'i8', but it is 'i1'
    @g = global [2 x i8] [i8 1]
      1:22: there are too few elements for '[2 x i8]'
    @g = global <1 x i8> <i8 1, i8 2>
      1:29: there are too many elements for '<1 x i8>'
    @g = global { i8 } { i16 1 }
      1:22: this element must be 'i8', but it is 'i16'
    @g = global <{ i8 }> { i8 1 }
      1:22: expected a value of type '<{ i8 }>', but found a struct
  `);
});

describe('globals', () => {
  inModule(`
    declare internal void @f()
      1:23: a declaration cannot have 'internal' linkage
    @g = private hidden global i8 0
      1:1: a global with 'private' linkage cannot be hidden
    declare amdgpu_kernel i32 @k()
      1:27: a kernel's result must be 'void', but it is 'i32'
    define void @llvm.trap() { ret void }
      1:13: the intrinsic '@llvm.trap' cannot be defined
    declare void @f(float zeroext)
      1:14: a value that is extended must be an integer, but it is 'float'
    declare void @f(i32 byval(i32))
      1:14: a 'byval', 'byref' or 'sret' value must be a pointer, but it is 'i32'
    @a = alias i8, ptr @b|@b = alias i8, ptr @a
      1:1: the alias '@a' is part of a cycle
    @a = alias i8, ptr @g|@g = external global i8
      1:1: an alias must point to a definition
    @g = global i8 0, align 3
      1:25: an alignment is a power of two, up to 2^32
  `);
});

describe('operands', () =>
  inBody(
    `
    add float %x, %x
      2:1: an operand of 'add' must be an integer or a vector of integers, but it is 'float'
    fcmp oeq i32 %i, 0
      2:1: an operand of 'fcmp' must be a float or a vector of floats, but it is 'i32'
    zext i32 %i to i32
      2:1: 'zext' cannot convert 'i32' to 'i32': it converts an integer to a wider one
    sitofp <2 x i32> %v to float
      2:1: 'sitofp' cannot convert '<2 x i32>' to 'float': it keeps the number of elements
    bitcast i32 %i to double
      2:1: 'bitcast' cannot convert 'i32' to 'double': their sizes differ
    bitcast ptr %p to ptr addrspace(1)
      2:1: 'bitcast' cannot convert 'ptr' to 'ptr addrspace(1)': a pointer must stay one in the same address space
    select i32 %i, i32 1, i32 2
      2:1: the condition of 'select' must be 'i1', but it is 'i32'
    select i1 %c, i32 1, i8 2
      2:1: the last operand of 'select' must be 'i32', but it is 'i8'
    select fast i1 %c, i32 1, i32 2
      2:1: this 'select' has fast-math flags, but its result is not a float
    insertelement <2 x i32> %v, float %x, i32 0
      2:1: the inserted element must be 'i32', but it is 'float'
    shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> <i32 0, i32 4>
      2:1: the mask selects element 4, but there are only 4
    shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> %v
      2:1: the mask of 'shufflevector' must be a plain constant
    extractvalue { i8 } undef, 1
      2:1: '{ i8 }' has no member 1
    getelementptr { i8 }, ptr %p, i32 0, i32 %i
      2:1: an index into the struct '{ i8 }' must be an 'i32' constant
    getelementptr i8, ptr %p, i32 0, i32 0
      2:1: there are too many indices: 'i8' has no elements
    load i32, i32 %i
      2:1: the address of 'load' must be a pointer, but it is 'i32'
    alloca %opaque
      2:1: the type '%opaque' has no size
    load i32, ptr %p, !range !{i8 0, i8 1}
      2:1: '!range' must be pairs of integers of type 'i32'
    fdiv float %x, %x, !fpmath !{}
      2:1: '!fpmath' must be one 'float', on an instruction whose result is a float
    ret i32 0
      2:1: the function's result must be 'void', but it is 'i32'
    call void (i32) %p()
      2:1: the call has 0 arguments, but its type is 'void (i32)'
    call void (i32) %p(float %x)
      2:1: argument 1 must be 'i32', but it is 'float'
    call void @g(float %x)
      2:1: the call has type 'void (float)', but '@g' has type 'void (i32)'
    store ptr @llvm.trap, ptr %p
      2:1: the intrinsic '@llvm.trap' can only be called
  `,
    '%opaque = type opaque declare void @g(i32) declare void @llvm.trap()',
  ));

describe('atomics', () =>
  inBody(`
    load atomic i32, ptr %p release, align 4
      2:1: 'load' cannot be 'release'
    store atomic i32 %i, ptr %p monotonic
      2:1: an atomic 'store' must state its alignment
    store atomic i24 0, ptr %p monotonic, align 4
      2:1: an atomic value must be a power of two bytes in size, but it is 'i24'
    fence monotonic
      2:1: 'fence' cannot be 'monotonic'
    cmpxchg ptr %p, i32 0, i32 1 acquire release
      2:1: the failure of 'cmpxchg' cannot be 'release'
    cmpxchg ptr %p, float %x, float %x acquire acquire
      2:1: the value of 'cmpxchg' must be an integer or a pointer, but it is 'float'
    atomicrmw add ptr %p, float %x monotonic
      2:1: the value of 'atomicrmw add' must be an integer, but it is 'float'
  `));

describe('control flow', () => {
  inBody(`
    add i32 %i, 1|next:
      3:1: the block before this has no terminator, such as 'br' or 'ret'
    top:|br label %top
      3:1: nothing may branch to the entry block
    br i32 %i, label %a, label %a|a:
      2:1: the condition of 'br' must be 'i1', but it is 'i32'
    switch i32 %i, label %a [ i32 -1, label %a i32 4294967295, label %a ]|a:
      2:1: 'switch' has two cases for -1
    br label %a|a:|add i32 %i, 1|phi i32 [ 0, %0 ]
      5:1: a 'phi' must be at the start of its block
    br i1 %c, label %a, label %a|a:|phi i32 [ 0, %0 ]
      4:1: a 'phi' must have one value for each edge into its block, which has 2, but it has 1
    br label %a|a:|phi i32 [ 0, %a ]
      4:1: value 1 of the 'phi' has no edge that leads here
    br i1 %c, label %a, label %a|a:|phi i32 [ 0, %0 ], [ 1, %0 ]
      4:1: the 'phi' has different values for the same predecessor
    %a = add i32 %a, 1
      2:1: the definition of operand 1 of 'add' does not dominate this use
    br i1 %c, label %a, label %b|a:|%n = add i32 %i, 1|br label %b|b:|sub i32 0, %n
      7:1: the definition of operand 2 of 'sub' does not dominate this use
    br i1 %c, label %a, label %b|a:|%n = add i32 %i, 1|br label %b|b:|phi i32 [ %n, %a ], [ %n, %0 ]
      7:1: the definition of operand 1 of 'phi' does not dominate this use
    br label %b|dead:|%n = add i32 %i, 1|br label %b|b:|add i32 %n, 1
      7:1: the definition of operand 1 of 'add' does not dominate this use
  `);

  test.each([
    'ret void|dead:|%a = add i32 %a, %b|%b = add i32 %a, 1',
    'br i1 %c, label %a, label %a|a:|phi <2 x i8> [ zeroinitializer, %0 ], [ <i8 0, i8 0>, %0 ]',
    'br label %def|use:|add i32 %n, 1|br label %def|def:|%n = add i32 %i, 1|br i1 %c, label %use, label %end|end:',
  ])('%s is valid', (body) => expect(faultOf(inFunction(body.replaceAll('|', '\n')))).toBeUndefined());
});

describe('what the model lacks', () => {
  inModule(`
    @g = external global <vscale x 2 x i32>
      1:22: a scalable vector is not supported
    @g = thread_local global i8 0
      1:6: a thread-local variable is not supported
    @g = ifunc void (), ptr @g
      1:1: 'ifunc' is not supported
    @g = global ptr blockaddress(@f, %b)
      1:17: 'blockaddress' is not supported
    declare x86_stdcallcc void @f()
      1:9: the calling convention 'x86_stdcallcc' is not supported
  `);
  inBody(`
    invoke void %p() to label %a unwind label %a
      2:1: the instruction 'invoke' is not supported
    indirectbr ptr %p, []
      2:1: the instruction 'indirectbr' is not supported
  `);
});
