import { expect, test } from 'vitest';
import { instructionsOf } from '../../codec/random-words.js';
import { lanesOf, runWave } from '../harness.js';
import { as, join } from '../integer-reference.js';
import { describeBuffer, isaOf, randomRows, registers, seeded, times, whereFlagged } from '../sweep.js';
import { accessLine, expectAccesses, FORMS, moveCell, PATHS } from './address-forms.js';

/** In the first wave every lane is active. */
const rowsFor = (gpu) =>
  randomRows(2 * lanesOf(gpu), seeded(1)).map(([a, b, c, old], i) => [
    a,
    b,
    c,
    i < lanesOf(gpu) ? old | (1n << 63n) : old,
  ]);

/** A sweep shows 64 bits, so these fold more into them, in a way that depends on their order. */
const foldLines = (first, count) =>
  times(
    count / 2,
    (i) => `v_mad_u64_u32 v[12:13], s[20:21], v${first + 2 * i}, ${3 + 4 * i}, v[12:13]
    v_mad_u64_u32 v[12:13], s[20:21], v${first + 2 * i + 1}, ${5 + 4 * i}, v[12:13]`,
  ).join('\n');
const fold = (old, bits, count) =>
  times(count, (i) => as('u32', bits >> BigInt(32 * i)) * BigInt(3 + 2 * i)).reduce((a, b) => a + b, old);

const replace = (all, first, width, value) => all ^ (as(`u${width}`, (all >> BigInt(first)) ^ value) << BigInt(first));

function transferCase(gpu, isa, form, { name, op }, at) {
  const [direction, type, width] = [/load|store/, /[biu](?=\d+(_d16|$))/, /(?<=[biu])\d+(?=_d16|$)/].map(
    (each) => each.exec(op)[0],
  );
  const [isHalf, shift] = [op.includes('d16'), op.includes('_hi') ? 16 : 0];
  const operand = registers('v', 20, Math.ceil(width / 32));
  const start = [
    moveCell(isa, form, 'store', 0, 0, 4),
    moveCell(isa, form, 'store', 16, 4, 4),
    ...times(4, (i) => `v_not_b32 v${20 + i}, v${i}`),
  ];
  const line = direction === 'load' ? accessLine(name, form, at, operand, '') : accessLine(name, form, at, '', operand);
  const end =
    direction === 'load'
      ? [foldLines(20, 4)]
      : [moveCell(isa, form, 'load', 0, 20, 4), moveCell(isa, form, 'load', 16, 24, 4), foldLines(20, 8)];
  const hasEcc = isa.has('sramecc') && !gpu.endsWith('sramecc-');
  function reference(a, b, c, old, isOn) {
    const [cell, data] = [join(64, [a, b, c, old]), join(64, [~a, ~b])];
    if (direction === 'store') return fold(old, isOn ? replace(cell, 8 * at, width, data >> BigInt(shift)) : cell, 8);
    const value = as(type + width, cell >> BigInt(8 * at));
    const loaded = isHalf
      ? replace(hasEcc ? replace(data, 0, 32, 0n) : data, shift, 16, value)
      : replace(data, 0, Math.max(width, 32), value);
    return fold(old, isOn ? loaded : data, 4);
  }
  const lines = [...start, whereFlagged(gpu, line), ...end].join('\n');
  return [lanesOf(gpu) === 32 ? lines.replaceAll('s[20:21]', 'null') : lines, 64, reference];
}

test.each(
  Object.entries({
    gfx700: ['lds', 'buffer', 'flat'],
    'gfx906:sramecc-': ['indexed buffer', 'global', 'flat in LDS'],
    gfx942: ['lds', 'global with a base', 'scratch with registers', 'flat in scratch'],
    gfx1100: ['lds', 'buffer', 'global with a base', 'scratch'],
    gfx1250: ['buffer', 'global with a base', 'flat in scratch'],
  }).flatMap(([gpu, forms]) => forms.map((form) => [form, gpu])),
)('every size of load and store: %s on %s', (form, gpu) => {
  const [isa, { below }] = [isaOf(gpu), seeded(2)];
  const pattern = new RegExp(`^${FORMS[form].prefix}_(load|store)_(d16_)?(hi_)?[biu]\\d+(_d16)?(_hi)?$`);
  const rows = instructionsOf(isa).filter(({ op, traits }) => pattern.test(op) && !traits.has('to-lds'));
  const offset = () => (gpu !== 'gfx700' ? below(17) : form === 'flat' ? 0 : 16 * below(2));
  return expectAccesses(
    gpu,
    rows.map((row) => transferCase(gpu, isa, form, row, offset())),
    rowsFor(gpu),
  );
});

test.each(['gfx803', 'gfx1201'])('LDS with two addresses on %s', (gpu) => {
  const isa = isaOf(gpu);
  const name = (op) => isa.findOp(`ds_${op}`).name;
  const fill = `${moveCell(isa, 'lds', 'store', 0, 0, 4)}\n${moveCell(isa, 'lds', 'store', 16, 4, 4)}`;
  const show = (at) => moveCell(isa, 'lds', 'load', at, 12, 2);
  const cases = [
    [`${name('load_2addr_b32')} v[12:13], v30 offset0:5 offset1:2`, (_, b, c) => join(32, [c >> 32n, b])],
    [
      `v_mov_b32 v12, v30\n${name('load_2addr_b32')} v[12:13], v12 offset0:1 offset1:2`,
      (a, b) => join(32, [a >> 32n, b]),
    ],
    [`${name('load_2addr_b64')} v[10:13], v30 offset0:3 offset1:1`, (_, b) => b],
    [`${name('store_2addr_b32')} v30, v4, v2 offset0:1\n${show(0)}`, (_, b, c) => join(32, [b, c])],
    [`${name('store_2addr_b64')} v30, v[0:1], v[2:3] offset0:1 offset1:2\n${show(16)}`, (_, b) => b],
    [`${name('store_2addr_b32')} v30, v4, v2 offset0:1 offset1:1\n${show(0)}`, (a, _, c) => join(32, [a, c])],
    [`${name('storexchg_2addr_rtn_b32')} v[12:13], v30, v13, v12 offset0:2 offset1:4`, (_, b, c) => join(32, [b, c])],
    [
      `${name('storexchg_2addr_rtn_b32')} v[12:13], v30, v13, v12 offset1:1\n${show(0)}`,
      (_, __, ___, old) => join(32, [old >> 32n, old]),
    ],
    // An address wraps around, so a lane may reach its cell from below zero.
    [
      `v_mad_i32_i24 v20, v38, -16, v30\nv_mad_i32_i24 v20, v38, -16, v20\n${name('load_2addr_stride64_b64')} v[12:15], v20 offset0:1 offset1:1`,
      (a) => a,
    ],
  ];
  return expectAccesses(
    gpu,
    cases.map(([line, reference]) => [`${fill}\n${line}`, 64, reference]),
    rowsFor(gpu),
  );
});

const WORDS = () => Uint32Array.from(times(512, (i) => 0x80808000 + i));
const word = (i) => 0x80808000 + i;
const toLds = (line) => `s_mov_b32 m0, 32\n${line}\ns_waitcnt 0\nds_read_b32 v1, v3 offset:40`;

// v2 is the lane's number, v3 four times that, and v4 sixteen times. Each row gives v1 for a lane.
test.each([
  ['gfx942', 's_mov_b32 m0, 8\nds_write_addtid_b32 v2 offset:4\nds_read_b32 v1, v3 offset:12', (lane) => lane],
  ['gfx1201', 's_mov_b32 m0, 8\nds_store_b32 v3, v2 offset:12\nds_load_addtid_b32 v1 offset:4', (lane) => lane],
  ['gfx1100', 'global_load_addtid_b32 v1, s[78:79] offset:8', (lane) => word(lane + 2)],
  ['gfx900', toLds('buffer_load_dword v4, s[72:75], 4 offen offset:8 lds'), (lane) => word(4 * lane + 3)],
  ['gfx942', toLds('global_load_lds_dword v4, s[78:79] offset:8'), (lane) => word(4 * lane + 2)],
  ['gfx950', toLds('global_load_lds_dwordx4 v4, s[78:79] offset:8'), (lane) => word(lane + 2)],
  [
    'gfx1250',
    'global_load_async_to_lds_b32 v3, v4, s[78:79] offset:8\nds_load_b32 v1, v3 offset:8',
    (lane) => word(4 * lane + 2),
  ],
  ['gfx1250', 'global_load_b64 v[0:1], v2, s[78:79] offset:8 scale_offset', (lane) => word(2 * lane + 3)],
  ['gfx1250', 'v_sub_nc_u32 v3, 0, v3\nglobal_load_b32 v1, v3, s[78:79] offset:400', (lane) => word(100 - lane)],
  ['gfx700', 'v_mov_b32 v4, 0\nbuffer_load_dword v1, v[3:4], s[72:75], 4 addr64 offset:4', (lane) => word(lane + 2)],
  [
    'gfx1201',
    'v_mov_b32 v1, 7\ns_mov_b32 m0, 5\nglobal_load_block v[0:31], v4, s[78:79]\nv_add_nc_u32 v1, v1, v2',
    (lane) => word(4 * lane + 2) + 7,
  ],
  // The aperture is chosen before the offset is added.
  [
    'gfx1100',
    'ds_store_b32 v3, v2\ns_mov_b64 s[0:1], src_shared_base\nv_add_nc_u32 v0, -16, v3\nv_mov_b32 v1, s1\nflat_load_b32 v1, v[0:1] offset:16',
    (lane) => lane,
  ],
  [
    'gfx942',
    'v_mov_b32 v0, 0\nds_write_b32 v0, v0 offset:12\ns_mov_b32 m0, 8\nds_append v1 offset:4\ns_mov_b64 exec, 7\nds_consume v1 offset:4\ns_mov_b64 exec, -1\nds_append v1 offset:4',
    () => 61,
  ],
])('on %s, %j', async (gpu, line, expected) => {
  for (const path of PATHS) {
    const { v1, findings } = await runWave(gpu, `${describeBuffer(gpu)}\n${line}`, {
      inputs: { v2: (lane) => lane, v3: (lane) => 4 * lane, v4: (lane) => 16 * lane },
      outputs: ['v1'],
      buffer: WORDS(),
      settings: { group_segment_fixed_size: 2048 },
      ...path,
    });
    expect([findings, [...v1]]).toEqual([[], times(lanesOf(gpu), expected)]);
  }
});

// s20 is 9. Each row gives the first SGPRs.
test.each([
  ['gfx700', 's_load_dwordx2 s[0:1], s[78:79], 3', [word(3), word(4)]],
  ['gfx700', 's_load_dword s0, s[78:79], 300', [word(300)]],
  ['gfx700', 's_buffer_load_dword s0, s[72:75], s20', [word(2)]],
  ['gfx803', 's_load_dwordx16 s[0:15], s[78:79], 12', times(16, (i) => word(3 + i))],
  ['gfx942', 's_load_dwordx8 s[0:7], s[78:79], s20 offset:-4', times(8, (i) => word(1 + i))],
  // Each term is aligned by itself.
  ['gfx942', 's_or_b32 s78, s78, 3\ns_load_dword s0, s[78:79], s20 offset:3', [word(2)]],
  ['gfx942', 's_store_dwordx2 s[20:21], s[78:79], 4\ns_load_dwordx2 s[0:1], s[78:79], 0', [word(0), 9]],
  ['gfx942', 's_mov_b32 s74, 16\ns_buffer_load_dwordx4 s[0:3], s[72:75], s20', [word(2), word(3), 0, 0]],
  [
    'gfx942',
    's_mov_b32 s74, 8\ns_buffer_store_dwordx2 s[20:21], s[72:75], 4\ns_load_dwordx2 s[0:1], s[78:79], 4',
    [9, word(2)],
  ],
  ['gfx1201', 's_load_b96 s[0:2], s[78:79], s20 offset:4', [word(3), word(4), word(5)]],
  [
    'gfx1201',
    's_load_i8 s0, s[78:79], s20\ns_load_u8 s1, s[78:79], 12\ns_load_i16 s2, s[78:79], s20\ns_buffer_load_u16 s3, s[72:75], 6',
    [0xffffff80, 3, 0xffff8002, 0x8080],
  ],
  // The range is the records times the stride, without the stride's scale.
  [
    'gfx1201',
    's_or_b32 s73, s73, 8 << 16\ns_mov_b32 s74, 2\ns_bitset1_b32 s75, 18\ns_buffer_load_b128 s[0:3], s[72:75], 8',
    [word(2), word(3), 0, 0],
  ],
  ['gfx1250', 's_load_b64 s[0:1], s[78:79], s20 offset:4 scale_offset', [word(19), word(20)]],
])('on %s, %j', async (gpu, line, expected) => {
  const outputs = expected.map((_, i) => `s${i}`);
  for (const path of PATHS) {
    const result = await runWave(gpu, `${describeBuffer(gpu)}\ns_mov_b32 s20, 9\n${line}`, {
      outputs,
      buffer: WORDS(),
      ...path,
    });
    expect([result.findings, outputs.map((name) => result[name][0])]).toEqual([[], expected]);
  }
});
