// Plain registers and integers take a quicker way than other operands, which must give the same words and errors.
import { expect, test } from 'vitest';
import { DirectRegister } from '../../src/codec/operands/direct-register.js';
import { Half } from '../../src/codec/operands/location.js';
import { RegisterSlot } from '../../src/codec/operands/register.js';
import { Code } from '../../src/isa/registers.js';
import { codecFor } from './harness.js';
import { allForms } from './random-words.js';

test.each(['gfx803', 'gfx90a', 'gfx1100+real-true16', 'gfx1250'])(
  'on %s, a direct register is one that its slot takes',
  (gpu) => {
    const { machine } = codecFor(gpu).encoder;
    const { sgprCount } = machine.registers;
    const wrong = new Set();
    let taken = 0;
    for (const { mnemonic, operands, template } of allForms(machine)) {
      for (const slot of operands.filter((each) => each instanceof RegisterSlot)) {
        const { size } = slot;
        const direct = new DirectRegister(slot);
        for (const code of [0, 1, 2, sgprCount - size, Code.Vgpr + 1, Code.Vgpr + 130, Code.Agpr - size]) {
          const [ours, theirs] = [[...template], [...template]];
          if (!direct.put(ours, code, size)) continue;
          taken++;
          const refusal = slot.putRegister(theirs, code, Half.None);
          if (refusal !== undefined || ours.some((word, i) => word !== theirs[i])) wrong.add(`${mnemonic} ${code}`);
        }
      }
    }
    expect([...wrong]).toEqual([]);
    expect(taken).toBeGreaterThan(10_000);
  },
);

const REGISTERS =
  'v0 v255 v256 v007 v1x v1.l s101 s102 v[2:3] v[1:2] v[3:2] v[010:011] v[255:256] v[0:12] s[2:3] s[1:2]';
const INTEGERS = '0 64 65 010 0b11 0x 0xffffffff 0x100000000 999999999 4294967295 1.0 1e3 0x1p3 1b 1+1';

test.each([
  'v_add_f32 v0, @, v1',
  'v_add_f32 v0, v1, @',
  'v_add_f64 @, v[0:1], 1',
  's_mov_b64 s[0:1], @',
  'v_add_f16 v0 @ v1',
])('a comment before the operand of %s changes nothing', (statement) => {
  const { encode } = codecFor('gfx90a');
  for (const operand of [...`${REGISTERS} ${INTEGERS}`.split(' '), '1 + 1', '1 /* one */ + 1', 'v1 /* one */']) {
    // The quick way gives up at a comment.
    expect(encode(statement.replace('@', operand)), operand).toBe(encode(statement.replace('@', `/**/${operand}`)));
  }
});
