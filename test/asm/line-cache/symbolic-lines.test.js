// Late in a long source, a line that names symbols is copied if its expressions have had the same values before.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { WORTHWHILE_STATEMENTS } from '../../../src/asm/line-cache/line-cache.js';
import { WORTHWHILE_SYMBOLIC_STATEMENTS } from '../../../src/asm/line-cache/symbolic-lines.js';
import { errors, object } from '../harness.js';
import { copiedAfter, PADDING } from './harness.js';

const FILLER = `filler = 0\n.rept ${WORTHWHILE_STATEMENTS + WORTHWHILE_SYMBOLIC_STATEMENTS}\ns_nop filler\n.endr\n`;
const copied = copiedAfter(FILLER);

/** Often enough for a line to be noted, then computed, then copied. */
const over = (values, line) => `.rept 12\n.irp value, ${values}\nx = \\value\n${line}\n.endr\n.endr\n`;

test.each([
  over('1, 2, 3', 'v_mov_b32 v[x], x'),
  over('0, 64, 65, -16, -17, 0x7fffffff, 0x80000000', 'v_mov_b32 v0, x'),
  over('1, 40000, 50000', 's_mov_b32 s0, (x*x*x)>>16'),
  over('1, -7, 7', 's_mov_b32 s0, -x/2+x%2+~x'),
  over('2, 4', 'ds_read_b64 v[x:x+1], v0 offset:x*8 ; pass'),
  over('1, 2', 's_nop x\rs_nop x+1\r'),
  `${over('1, 2', 's_mov_b32 s0, x+1')}x = later\ns_mov_b32 s0, x+1\nlater = 1\n`,
  over('9, 3', '.set .amdgcn.next_free_vgpr, 0\nv_mov_b32 v[x], 0\n.long .amdgcn.next_free_vgpr'),
])('late in a source, %j is copied and gives what it gives alone', (source) => {
  expect(copied(source)).toBeGreaterThan(0);
});

test.each([
  over('1, 40000, 50000', 's_mov_b32 s0, (x*x*x)>>32'),
  over('1, 5', 'v_add_f32 v0, |x|, -x'),
  `max = 3\n${over('1, 5, 9', 's_mov_b32 s0, max(x, 4)')}`,
  over('0, 1', 's_mov_b32 s0, !x'),
  over('1, 2', 'v_mov_b32 v0, x + /* one\n*/ x'),
  `start:\n${over('1, 2', 's_mov_b32 s0, .-start+x')}`,
])('late in a source, %j is not copied, and gives what it gives alone', (source) => {
  expect(copied(source)).toBe(0);
});

test('a known line still fails for values that do not suit it', () => {
  const source = `${over('1, 2', 'v_mov_b32 v[200/x], 0')}x = 0\nv_mov_b32 v[200/x], 0\nx = -1\nv_mov_b32 v[200/x], 0\n`;
  expect(errors(FILLER + source + PADDING)).toHaveLength(2);
});

test('any expression of two symbols gives the same bytes as it does alone', () => {
  const { expression } = fc.letrec((tie) => ({
    expression: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('x', 'y', '1', '3', '31', '0x7fffffff'),
      fc
        .tuple(tie('expression'), fc.constantFrom(...'+ - * & | ^ ! << >> == < >= && ||'.split(' ')), tie('expression'))
        .map((parts) => `(${parts.join('')})`),
      fc.tuple(fc.constantFrom('-', '~'), tie('expression')).map(([sign, operand]) => `(${sign}${operand})`),
    ),
  }));
  const values = fc.array(fc.oneof(fc.integer({ min: -4, max: 70 }), fc.integer()), { minLength: 1, maxLength: 5 });
  let total = 0;
  fc.assert(
    fc.property(fc.array(expression, { minLength: 20, maxLength: 30 }), values, (expressions, xs) => {
      const lines = expressions.map((each) => `y = x>>1&7\ns_add_u32 s[y], s0, (${each}>>16)&0xffff`);
      const source = over(xs.join(', '), lines.join('\n'));
      total += copied(source);
    }),
    { seed: 1, numRuns: 12 },
  );
  expect(total).toBeGreaterThan(1000);
});

test('a repeat inside a repeat is read alike on each pass', () => {
  const source = '.rept 3\n.irp n, 1, 2\n.byte \\n\n.endr\n.rept 2\n.byte 7\n.endr\n.endr\n';
  expect([...object(source).bytes()]).toEqual(Array(3).fill([1, 2, 7, 7]).flat());
});
