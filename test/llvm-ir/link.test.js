import { expect, test } from 'vitest';
import { formatDiagnostic } from '../../src/core/diagnostics.js';
import { linkModules } from '../../src/llvm-ir/link.js';
import { IrFiles } from '../../src/llvm-ir/read.js';
import { fixture, read } from './helpers.js';
import { printValue } from './print.js';

const readAll = (sources, prefix) => sources.map((source, i) => read(source, `${prefix}${i}`));
const link = (modules, libraries = []) => linkModules(readAll(modules, 'm'), readAll(libraries, 'l'));
const names = (linked, globals) => globals.map((global) => `${linked.moduleOf(global)?.name}:${linked.nameOf(global)}`);
const reached = (modules, libraries) => {
  const linked = link(modules, libraries);
  return names(linked, linked.reached());
};

const USER = '@root = global ptr @g\n';

test.each([
  [['external global i8', 'global i8 1'], 'm1'],
  [['weak global i8 1', 'global i8 1'], 'm1'],
  [['global i8 1', 'weak global i8 1'], 'm0'],
  [['weak global i8 1', 'weak_odr global i8 1'], 'm0'],
  [['linkonce_odr global i8 1', 'weak global i8 1'], 'm1'],
  [['available_externally global i8 1', 'linkonce global i8 1'], 'm1'],
  [['extern_weak global i8', 'external global i8'], 'm1'],
  [['common global i8 0', 'common global i32 0', 'common global i16 0'], 'm1'],
  [['external global i8', 'internal global i8 1'], 'm0'],
])('of %j, the one in %s counts', (definitions, winner) => {
  const modules = definitions.map((definition, i) => `${i === 0 ? USER : ''}@g = ${definition}`);
  expect(reached(modules)).toEqual(['m0:root', `${winner}:g`]);
});

test('the roots are the kernels, what is exported and what is listed as used', () => {
  const linked = link([
    `@llvm.compiler.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @kept to ptr)]
    @kept = internal addrspace(1) global i8 0
    @dropped = internal global i8 0
    @weak = weak global i8 0
    @declared = external global i8
    define linkonce_odr void @inline() { ret void }
    define linkonce_odr amdgpu_kernel void @kernel() { ret void }
    declare amdgpu_kernel void @elsewhere()`,
  ]);
  expect(names(linked, linked.roots)).toEqual(['m0:kept', 'm0:weak', 'm0:kernel']);
});

test('a library gives only what is used and not defined, and its other bodies are not read', () => {
  const main = `declare i32 @first()
    define weak void @hook() { ret void }
    define void @main() { call i32 @first() ret void }`;
  const library = `declare i32 @good()
    define void @hook() { nonsense }
    define void @unused() { nonsense }
    define i32 @first() { call void @hook() %n = call i32 @good() ret i32 %n }`;
  const later = 'define i32 @first() { nonsense }';
  expect(reached([main], [library, fixture('library.bc'), later])).toEqual([
    'm0:hook',
    'm0:main',
    'l0:first',
    'l1:good',
  ]);
});

test('internal globals stay apart, under names that nothing else has', () => {
  const own = (root) => `@g = internal global i8 0 @${root} = global ptr @g`;
  expect(reached([own('a'), own('b'), '@g = global i8 0 @g.1 = global i8 0']).slice(2)).toEqual([
    'm2:g',
    'm2:g.1',
    'm0:g.2',
    'm1:g.3',
  ]);
});

test('an alias reaches what it points to', () => {
  const library = '@g = alias i8, getelementptr (i8, ptr @data, i32 1) @data = private global i32 0';
  expect(reached([`${USER}@g = external global i8`], [library])).toEqual(['m0:root', 'l0:g', 'l0:data']);
});

test('arrays with appending linkage are joined', () => {
  const list = (name) => `@list = appending global [1 x ptr] [ptr @${name}] @${name} = internal global i8 0`;
  const { roots } = link([list('a'), list('b')]);
  expect(roots.map(({ initializer }) => printValue(initializer))).toEqual(['[2 x ptr] [ptr @a, ptr @b]']);
});

test('structs need the same layout, but not the same name', () => {
  const user = `%a = type { i8, [2 x i24] } ${USER} declare void @g(%a)`;
  const owner = (fields) => `%b = type ${fields} define void @g(%b) { ret void }`;
  expect(reached([user, owner('{ i8, [2 x i24] }')])).toEqual(['m0:root', 'm1:g']);
  expect(() => reached([user, owner('<{ i8, [2 x i24] }>')])).toThrow(
    "'@g' is 'void (%a)' here, but 'void (%b)' in m1",
  );
});

test.each([
  ['define void @g() { ret void }', "'@g' is a variable here, but a function in m1"],
  ['@g = addrspace(1) global i8 0', "'@g' is in address space 0 here, but in address space 1 in m1"],
])('a declaration must agree with %s', (definition, message) => {
  expect(() => reached([`${USER}@g = external global i8`, definition])).toThrow(message);
});

test('a second strong definition is an error, whose position says which file it is in', () => {
  const files = new IrFiles();
  const modules = ['@g = global i8 0', '\n@g = global i8 1', ''].map((text, i) =>
    files.read(`${i}.ll`, Buffer.from(text)),
  );
  expect.assertions(3);
  try {
    linkModules(modules);
  } catch (error) {
    expect(formatDiagnostic(files.diagnosticOf(error))).toBe(
      "1.ll:2:1: error: '@g' is already defined in 0.ll\n@g = global i8 1\n^\n",
    );
    expect(modules[0].placeOf(error.position)).toBeUndefined();
    expect(modules[1].placeOf(error.position).line).toBe(2);
  }
});
