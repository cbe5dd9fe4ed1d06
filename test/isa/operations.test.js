import { expect, test } from 'vitest';
import { ENCODINGS, InstructionSet } from '../../src/isa/instruction-set.js';
import { rolesOf, unitOf } from '../../src/isa/roles.js';
import { parseSignature } from '../../src/isa/signature.js';
import { allNames, mayList, readRows } from '../../src/isa/table.js';
import { findProcessor, PROCESSORS } from '../../src/target/processors.js';

const isaOf = (name, wavefrontSize = 64) => new InstructionSet(findProcessor(name), wavefrontSize);

const hasWave = ({ major, features }, size) => (size === 32 ? major >= 10 : !features.has('gfx1250'));

function shapeOf(definition) {
  const { traits, implicitReads, implicitWrites } = definition;
  const { defs, uses } = rolesOf(definition);
  const unit = unitOf(definition);
  // Each family spreads a WMMA's matrices over the lanes in its own way.
  const list = (specs) =>
    specs.map(({ role, size, reads, writes, merges }) => [role, unit !== 'wmma' && size, reads && !merges, writes]);
  // gfx908's float atomics cannot return the old value.
  return JSON.stringify([unit, traits.has('atomic') || list(defs), list(uses), implicitReads, implicitWrites]);
}

test.each([32, 64])('in wave%i, an operation has the same operands on every processor', (size) => {
  const shapes = new Map();
  const differing = new Set();
  for (const { name: processor } of PROCESSORS.filter((each) => hasWave(each, size))) {
    const isa = isaOf(processor, size);
    for (const name of ENCODINGS.flatMap((encoding) => isa.names(encoding))) {
      const own = isa.find(name);
      // A load into LDS is the plain load with the `lds` modifier, even where it has a mnemonic of its own.
      const shape = shapeOf(own.traits.has('to-lds') ? isa.definitionOf(own.op) : own);
      if ((shapes.get(own.op) ?? shape) !== shape) differing.add(`${processor} ${name}`);
      // The search for an operation looks only in the tables that its prefix suggests.
      if (!isa.findOp(own.op)) differing.add(`${processor} cannot find ${name}`);
      shapes.set(own.op, shape);
    }
  }
  expect([...differing]).toEqual([]);
  expect(shapes.size).toBeGreaterThan(1500);
});

test.each([
  ['gfx700', 'v_add_i32', 'v_add_co_u32'],
  ['gfx803', 'v_add_u32', 'v_add_co_u32'],
  ['gfx900', 'v_add_u32', 'v_add_nc_u32'],
  ['gfx900', 'v_add_i32', 'v_add_nc_i32'],
  ['gfx900', 'ds_write2_b32', 'ds_store_2addr_b32'],
  ['gfx1100', 'v_dual_fmac_f32', 'v_fmac_f32'],
])("%s's %s is the operation %s", (processor, name, op) => {
  expect(isaOf(processor).find(name).op).toBe(op);
});

test('a misspelt word in a row is an error', () => {
  expect(parseSignature('f32 <- f32 ; trans', 64).traits.has('trans')).toBe(true);
  expect(() => parseSignature('f32 <- f32 ; tarns', 64)).toThrow("unknown trait 'tarns'");
  expect(() => parseSignature('f32 <- f23', 64)).toThrow("unknown operand 'f23'");
  expect(() => readRows('0 0 0 0 0 0 0 v_x <- ; @cdan2', findProcessor('gfx900'))).toThrow('cdan2');
});

test("a search of a table's text never passes over a name that it lists", () => {
  const modules = import.meta.glob('../../src/isa/instructions/*.ts', { eager: true });
  const tables = Object.values(modules).flatMap((module) => Object.values(module));
  expect(tables).toHaveLength(ENCODINGS.length);
  expect(tables.flatMap((table) => allNames(table).filter((name) => !mayList(table, name)))).toEqual([]);
  expect(tables.filter((table) => mayList(table, 'v_mfma_f32_4x4x1f32')).length).toBeLessThan(3);
});
