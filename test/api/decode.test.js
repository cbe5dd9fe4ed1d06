import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assemble, decode, gpus, mnemonics } from '../../src/index.js';

function decodeLine(line, mcpu) {
  const { placements, diagnostics } = assemble(line, { mcpu, placements: true });
  expect(diagnostics).toEqual([]);
  return [...decode(placements[0].bytes, { mcpu })][0];
}

const fieldsOf = ({ fields }) => Object.fromEntries(fields.map(({ name, value }) => [name, value]));

test('an instruction has its operands, registers and fields', () => {
  const instruction = decodeLine('v_add_f32 v1, 0x12345678, v3', 'gfx900');
  expect(instruction).toMatchObject({
    text: 'v_add_f32_e32 v1, 0x12345678, v3',
    format: 'VOP2',
    operands: ['v1', '0x12345678', 'v3'],
    writes: ['v1'],
  });
  expect(instruction.reads).toContain('v3');
  expect(fieldsOf(instruction)).toEqual({ src0: 255, vsrc1: 3, vdst: 1, op: 1, encoding: 0, literal: 0x12345678 });
});

test('modifiers are listed one by one, and a long encoding has its own format', () => {
  expect(decodeLine('global_load_dword v1, v[2:3], off offset:8 glc slc', 'gfx900').modifiers).toEqual([
    'offset:8',
    'glc',
    'slc',
  ]);
  expect(decodeLine('v_add_f32 v1, v2, v3 clamp', 'gfx900')).toMatchObject({ format: 'VOP3', modifiers: ['clamp'] });
  expect(decodeLine('s_add_u32 s0, s1, s2', 'gfx900').writes).toEqual(['s0', 'scc']);
});

test('a branch names its target, and what is no instruction is data', () => {
  const code = Uint8Array.of(0xff, 0xff, 0xff, 0xff, 0xfe, 0xff, 0x82, 0xbf, 7);
  expect([...decode(code, { mcpu: 'gfx900' })]).toMatchObject([
    { text: '.long 0xffffffff', mnemonic: undefined },
    { offset: 4, mnemonic: 's_branch', branchTarget: 0 },
    { offset: 8, text: '.byte 0x07' },
  ]);
});

test.each(['gfx600', 'gfx950', 'gfx1030', 'gfx1250'])(
  'any bytes are covered once, and fields hold their bits on %s',
  (mcpu) => {
    const [code] = fc.sample(fc.uint8Array({ minLength: 2001, maxLength: 2001 }), { numRuns: 1, unbiased: true });
    const instructions = [...decode(code, { mcpu })];
    expect(instructions.flatMap(({ bytes }) => [...bytes])).toEqual([...code]);
    for (const { bytes, fields, text } of instructions) {
      const bits = bytes.reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
      const read = (sum, { low, width }) => (sum << BigInt(width)) | BigInt.asUintN(width, bits >> BigInt(low));
      expect(
        fields.map(({ ranges }) => Number(ranges.reduceRight(read, 0n))),
        text,
      ).toEqual(fields.map(({ value }) => value));
    }
  },
);

test('GPUs and their mnemonics are listed', () => {
  expect(gpus()).toContain('gfx942');
  expect(mnemonics({ mcpu: 'gfx942' })).toContain('v_mfma_f32_16x16x4_f32');
  expect(mnemonics({ mcpu: 'gfx900' })).not.toContain('v_mfma_f32_16x16x4_f32');
  expect(() => decode(new Uint8Array(4), { mcpu: 'gfx1' })).toThrow("unknown processor 'gfx1'");
});
