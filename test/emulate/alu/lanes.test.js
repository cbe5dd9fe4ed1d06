import { expect, test } from 'vitest';
import { lanesOf, runWave } from '../harness.js';
import { join } from '../integer-reference.js';
import { expectCases, isaOf, randomRows, seeded, times, vccOf, whereFlagged } from '../sweep.js';

const low = (value) => BigInt.asUintN(32, value);

/**
 * Each case is a line, a function that gives an active lane's result or undefined to keep the old one, and a width.
 * The waves have all lanes active, then most, half, few and none.
 */
function expectLanes(gpu, cases, { ignoresExec = false } = {}) {
  const [lanes, random] = [lanesOf(gpu), seeded(1)];
  const rows = [8, 7, 4, 1, 0].flatMap((eighths) =>
    randomRows(lanes, random).map(([a, b, c, old]) => [
      a,
      b,
      c,
      (old >> 1n) | (BigInt(random.below(8) < eighths) << 63n),
    ]),
  );
  const sweepCase = ([line, compute, width = 32]) => [
    whereFlagged(gpu, line),
    width,
    (a, b, c, old, isOn, index) => {
      const lane = index % lanes;
      const at = (other) => rows[index - lane + other];
      const isActive = (other) => at(other)[3] >> 63n === 1n;
      return (isOn || ignoresExec ? compute({ lane, lanes, a, b, c, old, at, isActive }) : old) ?? old;
    },
  ];
  return expectCases(gpu, cases.map(sweepCase), rows);
}

/** Within each group of `size` lanes, `choose` maps a place to the one that it reads. Outside the group there is none. */
const within = (size, choose) => (lane) => {
  const place = choose(lane % size);
  return place >= 0 && place < size ? lane - (lane % size) + place : undefined;
};

const ROW_CONTROLS = {
  'quad_perm:[0,0,0,0]': within(4, () => 0),
  'quad_perm:[2,3,1,1]': within(4, (i) => [2, 3, 1, 1][i]),
  'row_shl:1': within(16, (i) => i + 1),
  'row_shl:15': within(16, (i) => i + 15),
  'row_shr:5': within(16, (i) => i - 5),
  'row_ror:3': within(16, (i) => (i + 13) % 16),
  row_mirror: within(16, (i) => 15 - i),
  row_half_mirror: within(8, (i) => 7 - i),
};

const WAVE_CONTROLS = {
  'wave_shl:1': within(64, (i) => i + 1),
  'wave_shr:1': within(64, (i) => i - 1),
  'wave_rol:1': within(64, (i) => (i + 1) % 64),
  'wave_ror:1': within(64, (i) => (i + 63) % 64),
  'row_bcast:15': (lane) => [undefined, 15, 31, 47][lane >> 4],
  'row_bcast:31': (lane) => [undefined, 31][lane >> 5],
};

const LATER_CONTROLS = { 'row_share:11': within(16, () => 11), 'row_xmask:6': within(16, (i) => i ^ 6) };

/** What DPP gives a lane of the source at `index`, or undefined if the lane is not written. */
function fetch({ lane, at, isActive }, route, { rows = 15, banks = 15, zeros, inactive }, index = 0) {
  const from = route(lane);
  if (!((rows >> (lane >> 4)) & (banks >> ((lane >> 2) % 4)) & 1)) return undefined;
  if (from !== undefined && (inactive || isActive(from))) return at(from)[index];
  return zeros ? 0n : undefined;
}

const spell = ({ rows = 15, banks = 15, zeros, inactive }) =>
  `row_mask:${rows} bank_mask:${banks} ${zeros ? 'bound_ctrl:1' : ''} ${inactive ? 'fi:1' : ''}`;
const unlessSkipped = (value, compute) => (value === undefined ? undefined : compute(value));

test.each(['gfx803', 'gfx942', 'gfx1030+wave64', 'gfx1201'])('DPP on %s', (gpu) => {
  const isLater = isaOf(gpu).has('dpp8');
  const controls = { ...ROW_CONTROLS, ...(isLater ? LATER_CONTROLS : WAVE_CONTROLS) };
  const settings = [
    {},
    { zeros: true },
    { rows: 0xa, banks: 0x6, zeros: true },
    ...(isLater ? [{ inactive: true }] : []),
  ];
  const cases = Object.entries(controls).flatMap(([control, route]) =>
    settings.map((each) => [
      `v_xor_b32 v12, v0, v2 ${control} ${spell(each)}`,
      (wave) => unlessSkipped(fetch(wave, route, each), (value) => value ^ wave.b),
    ]),
  );
  const shifted = (wave, index) => fetch(wave, ROW_CONTROLS['row_shr:5'], { zeros: true }, index);
  const control = `row_shr:5 ${spell({ zeros: true })}`;
  const subtraction = isLater ? 'v_subrev_nc_u32 v12' : gpu === 'gfx803' ? 'v_subrev_u32 v12, vcc' : 'v_subrev_u32 v12';
  return expectLanes(gpu, [
    ...cases,
    [`v_mov_b32 v12, v12 ${control}`, (wave) => shifted(wave, 3)],
    [
      `v_not_b32 v20, v0\nv_mov_b32 v12, v20 ${control}\nv_mov_b32 v20, 0`,
      (wave) => unlessSkipped(fetch(wave, ROW_CONTROLS['row_shr:5'], {}), (value) => ~value) ?? 0n,
    ],
    // With reversed sources, it is mostly the second that moves.
    [
      `s_mov_b64 s[20:21], vcc\n${subtraction}, v0, v2 ${control}\ns_mov_b64 vcc, s[20:21]`,
      (wave) => shifted(wave, 1) - wave.a,
    ],
    [
      `v_lshlrev_b32 v12, v0, v2 ${control}`,
      (wave) => (gpu === 'gfx1201' ? wave.b << (shifted(wave, 0) & 31n) : shifted(wave, 1) << (wave.a & 31n)),
    ],
  ]);
});

test.each(['gfx1100', 'gfx1201+wave64'])('DPP8, and DPP with VOP3, halves and comparisons on %s', (gpu) => {
  const order = [7, 0, 0, 3, 5, 1, 6, 2];
  const [route, mirror] = [within(8, (i) => order[i]), ROW_CONTROLS.row_mirror];
  const mask = lanesOf(gpu) === 64 ? 's[20:21]' : 's20';
  return expectLanes(gpu, [
    [`v_mov_b32 v12, v0 dpp8:[${order}]`, (wave) => fetch(wave, route, { zeros: true })],
    [`v_mov_b32 v12, v0 dpp8:[${order}] fi:1`, (wave) => fetch(wave, route, { inactive: true })],
    [
      'v_add3_u32 v12, v0, v2, v4 row_mirror',
      (wave) => unlessSkipped(fetch(wave, mirror, {}), (a) => a + wave.b + wave.c),
    ],
    [
      'v_mov_b16 v12.h, v0.h row_mirror',
      (wave) => unlessSkipped(fetch(wave, mirror, {}), (a) => join(16, [wave.old, a >> 16n])),
    ],
    [
      `v_cmp_lt_u32_e64_dpp ${mask}, v0, v2 row_mirror bank_mask:7\nv_cndmask_b32 v12, 0, 1, ${mask}`,
      (wave) => BigInt(unlessSkipped(fetch(wave, mirror, { banks: 7 }), (a) => low(a) < low(wave.b)) ?? false),
    ],
  ]);
});

test('DPP moves both words of a 64-bit source', () =>
  expectLanes('gfx942', [
    [
      'v_mov_b64 v[12:13], v[0:1] row_newbcast:9',
      (wave) =>
        fetch(
          wave,
          within(16, () => 9),
          {},
        ),
      64,
    ],
  ]));

const gather =
  (route, inactive = false) =>
  (wave) =>
    fetch(wave, (lane) => route(lane, wave), { zeros: true, inactive });

test.each(['gfx803', 'gfx942', 'gfx1100+wave64', 'gfx1201+wave64', 'gfx1201'])('swizzles and permutes on %s', (gpu) => {
  const size = gpu.startsWith('gfx11') ? 32 : lanesOf(gpu);
  const addressed = (lane, address) => lane - (lane % size) + (Number((low(address) + 12n) / 4n) % size);
  const reversed = (i) => Number.parseInt([...i.toString(2).padStart(5, '0')].reverse().join(''), 2);
  const SWIZZLES = [
    ['swizzle(QUAD_PERM,3,0,0,2)', within(4, (i) => [3, 0, 0, 2][i])],
    ['swizzle(SWAP,16)', (lane) => lane ^ 16],
    ['swizzle(REVERSE,8)', within(8, (i) => 7 - i)],
    ['swizzle(BROADCAST,16,5)', within(16, () => 5)],
    ['swizzle(BITMASK_PERM,"01pip")', within(32, (i) => 8 | ((i & 7) ^ 2))],
    ['swizzle(ROTATE,0,3)', within(32, (i) => (i + 3) % 32)],
    ['swizzle(ROTATE,1,3)', within(32, (i) => (i + 29) % 32)],
    ['swizzle(FFT,0)', within(32, reversed)],
    ['swizzle(FFT,16)', within(32, (i) => (i & 16) + (reversed(i) >> 1))],
  ].slice(0, gpu === 'gfx803' ? 5 : 9);
  const backward = (lane, { b }) => addressed(lane, b);
  return expectLanes(gpu, [
    ...SWIZZLES.map(([pattern, route]) => [`ds_swizzle_b32 v12, v0 offset:${pattern}`, gather(route)]),
    ['ds_bpermute_b32 v12, v2, v0 offset:12', gather(backward)],
    ...(gpu.startsWith('gfx12') ? [['ds_bpermute_fi_b32 v12, v2, v0 offset:12', gather(backward, true)]] : []),
    [
      'ds_permute_b32 v12, v2, v0 offset:12',
      ({ lane, lanes, at, isActive }) =>
        times(lanes, at).findLast(([, b], from) => isActive(from) && addressed(from, b) === lane)?.[0] ?? 0n,
    ],
  ]);
});

test.each(['gfx1030', 'gfx1201+wave64'])('permutes within and across rows on %s', (gpu) => {
  const SELECTORS = 0x7f3c0d915e2b48a6n;
  const load = `s_mov_b32 s20, ${low(SELECTORS)}\ns_mov_b32 s21, ${SELECTORS >> 32n}`;
  const sources = { '': ['s20, s21', ({ lane }) => SELECTORS >> BigInt(4 * (lane % 16))], _var: ['v2', ({ b }) => b] };
  const cases = Object.entries(sources)
    .slice(0, gpu === 'gfx1030' ? 1 : 2)
    .flatMap(([suffix, [operands, selector]]) =>
      times(8, (i) => {
        const [inactive, zeros, crosses] = [i & 1, (i >> 1) & 1, i >> 2];
        const route = (wave) => (lane) => 16 * ((lane >> 4) ^ crosses) + Number(selector(wave) & 15n);
        const line = `v_permlane${crosses ? 'x' : ''}16${suffix}_b32 v12, v0, ${operands} op_sel:[${inactive},${zeros}]`;
        return [`${load}\n${line}`, (wave) => fetch(wave, route(wave), { inactive, zeros })];
      }),
    );
  return expectLanes(gpu, cases);
});

test.each(['gfx1100', 'gfx1100+wave64'])('v_permlane64_b32 swaps the halves of a wave64 alone: %s', (gpu) =>
  expectLanes(gpu, [
    ['v_permlane64_b32 v12, v0', ({ lane, lanes, at }) => (lanes === 64 ? at(lane ^ 32)[0] : undefined)],
  ]),
);

test.each([
  ['gfx950', 16],
  ['gfx950', 32],
  ['gfx1250', 16],
])('%s swaps groups of %i lanes between two registers', (gpu, size) =>
  expectLanes(gpu, [
    [
      `v_permlane${size}_swap_b32 v12, v13`,
      ({ lane, old, at }) =>
        join(32, lane & size ? [at(lane - size)[3] >> 32n, old >> 32n] : [old, at(lane + size)[3]]),
      64,
    ],
    [`v_permlane${size}_swap_b32 v12, v12`, ({ lane, at }) => at(lane ^ size)[3]],
  ]),
);

test('the permutes within groups on gfx1250', () => {
  const cases = [2, 8, 32].flatMap((size) =>
    [1, 5, 33].flatMap((count) => {
      const orOwn = (route) => gather((lane) => route(lane) ?? lane, true);
      const routes = {
        bcast: within(size, () => count % size),
        up: within(size, (i) => i - count),
        down: within(size, (i) => i + count),
        // A lane may read from an earlier group, but not from a later one.
        xor: (lane) => (Math.floor((lane ^ count) / size) > Math.floor(lane / size) ? undefined : lane ^ count),
      };
      return Object.entries(routes).map(([name, route]) => [
        `v_permlane_${name}_b32 v12, v0, ${count}, ${size}`,
        orOwn(route),
      ]);
    }),
  );
  const index = ({ lane, a }) => 4n * (BigInt(lane - (lane % 8)) + (a % 8n));
  return expectLanes('gfx1250', [...cases, ['v_permlane_idx_gen_b32 v12, v0, 8', index]]);
});

test.each(['gfx700', 'gfx942', 'gfx1201'])('lanes are counted, read and written on %s', async (gpu) => {
  const onesBelow = (mask, count) => BigInt(times(count, (i) => (mask >> BigInt(i)) & 1n).filter(Boolean).length);
  await expectLanes(gpu, [
    ['v_mbcnt_lo_u32_b32 v12, v0, v2', ({ lane, a, b }) => b + onesBelow(low(a), lane)],
    ['v_mbcnt_hi_u32_b32 v12, v0, v2', ({ lane, a, b }) => b + onesBelow(low(a) << 32n, lane)],
  ]);
  const toAll = 's_mov_b64 exec, -1\nv_mov_b32 v12, s20';
  const first = ({ lanes, at, isActive }) => at(Math.max(times(lanes, isActive).indexOf(true), 0))[0];
  const cases = [
    [`v_readfirstlane_b32 s20, v0\n${toAll}`, first],
    [`s_mov_b32 s21, 0x1ed\nv_readlane_b32 s20, v0, s21\n${toAll}`, ({ lanes, at }) => at(0x1ed % lanes)[0]],
    ['s_mov_b32 m0, 0x1ed\nv_writelane_b32 v12, 7, m0', ({ lane, lanes }) => (lane === 0x1ed % lanes ? 7n : undefined)],
  ];
  await expectLanes(gpu, cases, { ignoresExec: true });
});

test.each(['gfx942', 'gfx1201'])('inactive lanes keep their results and get no carry or truth on %s', (gpu) => {
  const mask = lanesOf(gpu) === 64 ? 's[20:21]' : 's20';
  const show = `s_mov_b64 exec, -1\nv_cndmask_b32 v12, 0, 1, ${mask}`;
  const ifActive = (holds) => (wave) => BigInt(wave.isActive(wave.lane) && holds(low(wave.a), low(wave.b)));
  const exec = vccOf(gpu).replace('vcc', 'exec');
  const narrow = `v_cmpx_ge_u32 ${gpu === 'gfx942' ? `${mask},` : ''} v0, v2\ns_mov_b${lanesOf(gpu)} ${mask}, ${exec}`;
  const cases = [
    [`s_mov_b64 s[20:21], -1\nv_cmp_ge_u32 ${mask}, v0, v2\n${show}`, ifActive((a, b) => a >= b)],
    [`s_mov_b64 s[20:21], -1\nv_sub_co_u32 v20, ${mask}, v0, v2\n${show}`, ifActive((a, b) => a < b)],
    [`${narrow}\n${show}`, ifActive((a, b) => a >= b)],
    ['v_lshlrev_b64 v[12:13], 9, v[0:1]', ({ lane, a, isActive }) => (isActive(lane) ? a << 9n : undefined), 64],
  ];
  return expectLanes(gpu, cases, { ignoresExec: true });
});

test('a store from LDS leaves the copy that DPP reads alone', async () => {
  const body = `s_mov_b32 m0, 0\ns_mov_b64 s[72:73], 0\ns_mov_b64 s[74:75], 0\nv_mov_b32 v2, v1 wave_ror:1\nbuffer_store_lds_dword s[72:75], 0 lds`;
  const { v2, findings } = await runWave('gfx900', body, {
    inputs: { v1: (lane) => lane },
    outputs: ['v2'],
    settings: { group_segment_fixed_size: 256 },
  });
  expect([findings, [...v2]]).toEqual([[], times(64, (lane) => (lane + 63) % 64)]);
});
