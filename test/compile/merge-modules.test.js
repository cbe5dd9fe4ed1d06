import { expect, test } from 'vitest';
import { mergeModules } from '../../src/compile/merge-modules.js';
import { read } from './output/stand-in.js';

const MAIN = `
  @table = constant [1 x ptr] [ptr getelementptr (i8, ptr @count, i64 4)]
  @count = external global i64
  declare void @helper()
  define internal void @own() { ret void }
  define amdgpu_kernel void @k() { call void @helper() call void @own() ret void }`;
const OTHER = '@count = global i64 1';
const LIBRARY = `
  define internal void @own() { unreachable }
  define linkonce_odr void @helper() { call void @own() ret void }
  define linkonce_odr void @unused() { ret void }
  define weak void @hook() { ret void }`;

const merged = (wholeProgram) => mergeModules([MAIN, OTHER, LIBRARY].map(read), wholeProgram).globals;
const callees = (func) => func.body().blocks[0].instructions.flatMap(({ operands }) => operands);

test('each use is of the definition, and internal names are kept apart', () => {
  const globals = merged(true);
  const [helper, own] = callees(globals.get('k'));
  expect(helper).toBe(globals.get('helper'));
  expect([own.name, callees(helper)[0].name]).toEqual(['own', 'own.1']);
  expect(globals.get('table').initializer.elements[0].operands[0]).toBe(globals.get('count'));
  expect(globals.get('count').initializer.bits).toBe(1n);
});

test("a library's weak functions are kept only for other objects", () => {
  const used = ['count', 'helper', 'k', 'own', 'own.1', 'table'];
  expect([...merged(true).keys()].sort()).toEqual(used);
  expect([...merged(false).keys()].sort()).toEqual([...used, 'hook'].sort());
});
