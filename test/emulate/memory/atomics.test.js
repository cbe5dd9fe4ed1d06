import { expect, test } from 'vitest';
import { instructionsOf } from '../../codec/random-words.js';
import { add, decode, encode, extreme, FORMATS, floatRows, flush, isNan } from '../float-reference.js';
import { runWave } from '../harness.js';
import { as, join } from '../integer-reference.js';
import { expectCases, isaOf, registers, seeded, setMode, times, whereFlagged } from '../sweep.js';
import { accessLine, expectAccesses, FORMS, moveCell, PATHS } from './address-forms.js';

const OF_INTEGERS = {
  swap: (_, data) => data,
  cmpswap: (old, data, wanted) => (old === wanted ? data : old),
  cmpst: (old, wanted, data) => (old === wanted ? data : old),
  add: (old, data) => old + data,
  sub: (old, data) => old - data,
  rsub: (old, data) => data - old,
  min: (old, data) => [old, data][Number(data < old)],
  max: (old, data) => [old, data][Number(data > old)],
  and: (old, data) => old & data,
  or: (old, data) => old | data,
  xor: (old, data) => old ^ data,
  mskor: (old, mask, data) => (old & ~mask) | data,
  inc: (old, limit) => (old >= limit ? 0n : old + 1n),
  dec: (old, limit) => (old === 0n || old > limit ? limit : old - 1n),
  wrap: (old, data, step) => (old >= data ? old - data : old + step),
  cond_sub: (old, data) => (old >= data ? old - data : old),
  sub_clamp: (old, data) => (old >= data ? old - data : 0n),
  condxchg32: (old, data) =>
    join(
      32,
      [0n, 32n].map((at) => ((data >> (at + 31n)) & 1n ? as('u31', data >> at) : old >> at)),
    ),
};

/** Whether denormal inputs are kept, and whether denormal results are. `kept` is the wave's mode for the type. */
function denormalsOf(gpu, isLds, name, type, kept) {
  const own = [(kept & 1) === 1, (kept & 2) === 2];
  if (name !== 'add') return [own[0] || (!isLds && /^gfx(9|12)/.test(gpu)), true];
  if (type === 'f64') return [true, true];
  return isLds ? own : [!(type === 'f32' && /^gfx90/.test(gpu)), true];
}

function floatUpdate(format, name, [keepsInputs, keepsResults]) {
  const input = (bits) => (keepsInputs ? bits : flush(format, bits));
  const value = (bits) => decode(format, input(bits));
  return (old, data, second) => {
    if (name === 'cmpswap') return input(value(old) === value(second) ? data : old);
    if (name === 'cmpst') return input(value(old) === value(data) ? second : old);
    if (name.endsWith('_num')) return extreme(format, name.slice(0, 3), 'number', input(data), input(old));
    if (name !== 'add') {
      const chosen = extreme(format, name, 'ieee', input(old), input(data));
      return [old, data].find((bits) => input(bits) === chosen) ?? chosen;
    }
    const [nan, sum] = [[old, data].find((bits) => isNan(format, bits)), add(value(old), value(data))];
    if (Number.isNaN(sum)) return (nan ?? format.sign | format.infinity) | format.quiet;
    return keepsResults ? encode(format, sum) : flush(format, encode(format, sum));
  };
}

/** The name, the type and the width of an atomic's operation. */
function parse(op) {
  const plain = op
    .replace(/^(s_buffer|[a-z]+)_(atomic_)?|_rtn/g, '')
    .replace('storexchg', 'swap')
    .replace('cmpstore', 'cmpswap');
  const [, name, type] = /^(?:pk_)?(.*)_([a-z]+\d+)$/.exec(plain);
  return { name, type, width: type.endsWith('64') ? 64 : 32 };
}

function updateOf(gpu, isLds, { name, type }, kept) {
  const format = FORMATS[type];
  if (!format) return (...all) => OF_INTEGERS[name](...all.map((each) => as(type, each)));
  const update = floatUpdate(format, name, denormalsOf(gpu, isLds, name, type, kept));
  const shifts = format.width === 16 ? [0n, 16n] : [0n];
  return (...all) =>
    join(
      format.width,
      shifts.map((shift) => update(...all.map((each) => as(`u${format.width}`, each >> shift)))),
    );
}

const modifierToReturn = (gpu) =>
  gpu.startsWith('gfx12') ? 'th:TH_ATOMIC_RETURN' : /^gfx9[45]/.test(gpu) ? 'sc0' : 'glc';

/** Memory starts as `a`, and the operands are `b` and `c`. One case shows memory, and one what is returned. */
function casesOf(gpu, isa, form, { name, op, results, sources }) {
  const [atomic, isLds] = [parse(op), form === 'lds'];
  const size = atomic.width / 32;
  const takesTwo = sources.reduce((sum, { type, size: own }) => sum + (/^b\d/.test(type) ? own : 0), 0) > size;
  const data = isLds
    ? [20, 20 + size]
        .slice(0, takesTwo ? 2 : 1)
        .map((first) => registers('v', first, size))
        .join(', ')
    : registers('v', 20, takesTwo ? 2 * size : size);
  const start = [
    moveCell(isa, form, 'store', 0, 0, 2),
    ...times(size, (i) => `v_mov_b32 v${20 + i}, v${2 + i}\nv_mov_b32 v${20 + size + i}, v${4 + i}`),
  ];
  const run = (returns, end) => {
    const result = !returns ? '' : FORMS[form].prefix === 'buffer' ? data : registers('v', 20, size);
    const line = accessLine(name, form, 0, result, data, returns && !isLds ? modifierToReturn(gpu) : '');
    return [...start, whereFlagged(gpu, line), end].join('\n');
  };
  const returns = results.length > 0;
  const modes = atomic.type in FORMATS ? [0, 1, 2, 3] : [3];
  const inMemory = modes.map((kept) => {
    const update = updateOf(gpu, isLds, atomic, kept);
    const mode = setMode(
      0xf | (atomic.type === 'f32' ? (kept << 4) | ((3 - kept) << 6) : ((3 - kept) << 4) | (kept << 6)),
    );
    const reference = (a, b, c, _, isOn) => (isOn ? a ^ as(`u${atomic.width}`, a ^ update(a, b, c)) : a);
    return [`${mode}\n${run(isLds && returns, moveCell(isa, form, 'load', 0, 12, 2))}`, 64, reference];
  });
  const copy = times(size, (i) => `v_mov_b32 v${12 + i}, v${20 + i}`).join('\n');
  return returns ? [...inMemory, [run(true, copy), atomic.width, (a, b, _, __, isOn) => (isOn ? a : b)]] : inMemory;
}

function operandRows(type, count) {
  const random = seeded(1);
  const { pick, bits, between } = random;
  const integer = () => pick([bits(64), bits(2), bits(32), as('u64', -bits(2)), join(32, [bits(2), bits(1)])]);
  const rows = type in FORMATS ? floatRows(FORMATS[type], count, random) : times(count, () => times(3, integer));
  return rows.map(([a, b, c]) => {
    const near = (own) => pick([own, own, own, a, as('u64', a + BigInt(between(-1, 1)))]);
    return [a, near(b), near(c), bits(64) | (bits(1) << 63n)];
  });
}

const kindOf = ({ op }) => (parse(op).type in FORMATS ? parse(op).type : 'integers');
const isAtomic =
  (prefix) =>
  ({ op, traits }) =>
    op.startsWith(prefix) && traits.has('atomic') && !/src2|2addr|append|consume|ordered|bvh|gs_reg|barrier/.test(op);

test.each(
  Object.entries({
    gfx700: ['lds', 'flat'],
    gfx90a: ['buffer'],
    gfx942: ['lds', 'global'],
    gfx1100: ['global with a base'],
    gfx1201: ['buffer'],
    gfx1250: ['lds', 'flat'],
  }).flatMap(([gpu, forms]) => forms.map((form) => [form, gpu])),
)('every atomic: %s on %s', async (form, gpu) => {
  const isa = isaOf(gpu);
  const rows = instructionsOf(isa).filter(isAtomic(`${FORMS[form].prefix}_`));
  expect(rows.length).toBeGreaterThan(20);
  for (const kind of new Set(rows.map(kindOf))) {
    const cases = rows.filter((row) => kindOf(row) === kind).flatMap((row) => casesOf(gpu, isa, form, row));
    await expectAccesses(gpu, cases, operandRows(kind, 128), kind === 'integers' && gpu === 'gfx942' ? PATHS : [{}]);
  }
});

test('every scalar atomic', () => {
  const cases = instructionsOf(isaOf('gfx942'))
    .filter(isAtomic('s_'))
    .flatMap(({ name, op, sources }) => {
      const atomic = parse(op);
      const [size, update] = [atomic.width / 32, updateOf('gfx942', false, atomic, 3)];
      const start = times(size, (i) => `s_mov_b32 s${20 + i}, s${2 + i}\ns_mov_b32 s${20 + size + i}, s${4 + i}`).join(
        '\n',
      );
      const line = `s_store_dwordx2 s[0:1], s[70:71], 8\n${start}
        ${name} ${registers('s', 20, sources[0].size)}, ${name.includes('buffer') ? 's[64:67]' : 's[70:71]'}, 8`;
      return [
        [
          `${line}\ns_load_dwordx2 s[12:13], s[70:71], 8`,
          64,
          (a, b, c) => a ^ as(`u${atomic.width}`, a ^ update(a, b, c)),
        ],
        [
          `${line} glc\ns_mov_b${atomic.width} ${registers('s', 12, size)}, ${registers('s', 20, size)}`,
          atomic.width,
          (a) => a,
        ],
      ];
    });
  const setup = 's_mov_b64 s[64:65], s[70:71]\ns_mov_b64 s[66:67], s[74:75]';
  return expectCases('gfx942', cases, operandRows('integers', 48), { scalar: true, setup });
});

test.each(['ds_add_rtn_u32 v1, v0, v2', 'global_atomic_add v1, v0, v2, s[78:79] sc0'])(
  'the lanes take turns in %s',
  async (line) => {
    const body = `v_mov_b32 v0, 0\nv_mov_b32 v2, 3\nds_write_b32 v0, v0\n${line}`;
    const options = { outputs: ['v1'], buffer: new Uint32Array(1), settings: { group_segment_fixed_size: 4 } };
    const { v1 } = await runWave('gfx942', body, options);
    expect([...v1.sort()]).toEqual(times(64, (i) => 3 * i));
  },
);
