// Lanes with equal or consecutive addresses move in rows. A profiled run places each lane by itself, and must agree.
import { describe, expect, test } from 'vitest';
import { lanesOf, runWave } from '../harness.js';
import { describeBuffer, seeded, times } from '../sweep.js';

const BYTES = 2048;
const OUTPUTS = ['v4', 'v5', 'v6', 'v7'];
const SIZES = { ubyte: 1, sbyte: 1, ushort: 2, sshort: 2, dword: 4, dwordx2: 8, dwordx3: 12, dwordx4: 16 };
const LDS_NAMES = ['u8', 'i8', 'u16', 'i16', 'b32', 'b64', 'b96', 'b128'];

const dataOf = (size) => (size > 4 ? `v[4:${3 + size / 4}]` : 'v4');

/** Each access with its size. Its offset is in v4, which a load overwrites, and its address in v[2:3]. */
function accessesOf(space) {
  const pairs = [4, 8].map((size) => [`ds_read2_b${8 * size} ${dataOf(2 * size)}, v4 offset0:1 offset1:2`, 2 * size]);
  const single = Object.entries(SIZES).flatMap(([name, size], i) => {
    const [data, stored] = [dataOf(size), name.replace(/^[us](?=byte|short)/, '')];
    const texts = {
      global: [`global_load_${name} ${data}, v4, s[78:79] offset:4`, `global_store_${stored} v4, ${data}, s[78:79]`],
      flat: [`flat_load_${name} ${data}, v[2:3]`, `flat_store_${stored} v[2:3], ${data} offset:4`],
      buffer: [`buffer_load_${name}`, `buffer_store_${stored}`].map(
        (op) => `${op} ${data}, v4, s[72:75], 0 offen offset:4`,
      ),
      lds: [`ds_read_${LDS_NAMES[i]} ${data}, v4 offset:4`, `ds_write_b${8 * size} v4, ${data}`],
    };
    return texts[space].map((text) => [text, size]);
  });
  return space === 'lds' ? [...single, ...pairs] : single;
}

/** Rows that are whole, that overlap, that one lane spoils, and that reach to the end of the memory or past it. */
function offsetsOf(lanes, size, { below, pick }) {
  const step = pick([0, size, size]);
  const last = BYTES - 15 * step - size;
  const starts = times(lanes / 16, () => size * below(8) + pick([0, 512]));
  starts[below(lanes / 16)] = pick([starts[0], starts[0], last - 8, last - 4, last - 3, last, last + 1, -size]);
  const offsets = times(lanes, (lane) => starts[lane >> 4] + step * (lane & 15));
  offsets[below(lanes)] += pick([0, 0, 0, size]);
  return offsets;
}

/** The harness's buffer goes to LDS before the access, and comes back after it. */
const throughLds = (lanes, access) => {
  const each = (move) => times(BYTES / (4 * lanes), (i) => move(`offset:${4 * lanes * i}`)).join('\n');
  return `${each((offset) => `global_load_dword v9, v251, s[78:79] ${offset}\nds_write_b32 v251, v9 ${offset}`)}
    ${access}
    ${each((offset) => `ds_read_b32 v9, v251 ${offset}\nglobal_store_dword v251, v9, s[78:79] ${offset}`)}`;
};

describe.each(['gfx942', 'gfx1030'])('on %s', (gpu) => {
  test.each(['global', 'flat', 'buffer', 'lds'])('rows of %s accesses move as single lanes do', async (space) => {
    const [lanes, random] = [lanesOf(gpu), seeded(1)];
    const vcc = lanes === 64 ? 'vcc' : 'vcc_lo';
    const setup = `${describeBuffer(gpu)}\ns_mov_b32 s74, ${BYTES - 4}\nv_mad_i64_i32 v[2:3], ${vcc}, v4, 1, s[78:79]`;
    for (const [access, size] of accessesOf(space)) {
      const body = `${setup}\n${space === 'lds' ? throughLds(lanes, access) : access}`;
      for (let round = 0; round < 8; round++) {
        const memory = Uint32Array.from(times(BYTES / 4, random.word));
        const inputs = Object.fromEntries(OUTPUTS.map((name) => [name, times(lanes, random.word)]));
        inputs.v4 = offsetsOf(lanes, size, random);
        async function stateAfter(profile) {
          const [buffer, settings] = [memory.slice(), { group_segment_fixed_size: BYTES }];
          // A buffer's first write takes the slow path in any case.
          const touch = 'v_mov_b32 v9, 0\nglobal_atomic_or v9, v9, s[78:79]';
          const options = { inputs, outputs: OUTPUTS, buffer, settings, profile };
          const { findings, ...registers } = await runWave(gpu, `${touch}\n${body}`, options);
          return [findings.map(({ message }) => message), ...Object.values(registers).map(String), String(buffer)];
        }
        expect(await stateAfter(false), `${access} at ${inputs.v4}`).toEqual(await stateAfter(true));
      }
    }
  });
});

test('each half of a load from two neighbouring addresses in LDS is judged by itself', async () => {
  const body = 'v_mov_b32 v1, 8\nds_read2_b32 v[2:3], v1 offset1:1';
  const { findings } = await runWave('gfx942', body, { settings: { group_segment_fixed_size: 12 } });
  expect(findings).toMatchObject([{ rule: 'out-of-bounds', message: expect.stringContaining('4 bytes at 0xc') }]);
});
