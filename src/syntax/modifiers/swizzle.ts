/** The offset of `ds_swizzle_b32`, which is a pattern of lanes: `offset:swizzle(SWAP,16)`. */

import type { Machine } from '../../codec/machine.js';
import { Char } from '../../core/text/chars.js';
import type { Field } from '../../isa/formats/field.js';
import { parseInto } from '../operands/immediate.js';
import type { Parser } from '../parse/parser.js';
import type { ModifierSyntax } from '../slot-syntax.js';

const QUAD_PERM = 0x8000;
const ROTATE = 0xc000;
const FFT = 0xe000;
const ALL_LANES = 31;

/** A lane reads from lane `((id & and) | or) ^ xor`. */
const masks = (and: number, or: number, xor: number): number => and | (or << 5) | (xor << 10);
const isPowerOfTwo = (value: number): boolean => value > 0 && (value & (value - 1)) === 0;

/** The arguments after a mode's name. After the first that is wrong, the rest are not read. */
class Arguments {
  ok = true;

  constructor(private readonly parser: Parser) {}

  upTo(max: number, what: string, min = 0): number {
    const value = this.ok && this.parser.expect(Char.Comma) ? this.parser.integerIn(min, max, what) : Number.NaN;
    this.ok = !Number.isNaN(value);
    return value;
  }

  groupSize(min: number, max: number): number {
    const at = this.parser.here();
    const size = this.upTo(max, 'group size', min);
    this.ok &&=
      isPowerOfTwo(size) || this.parser.fail(at, `a swizzle's group has a power of two of lanes, not ${size}`);
    return size;
  }

  /** `"01pi0"`: each bit of the lane's number is cleared, set, preserved or inverted. */
  bitmask(): number {
    const { parser } = this;
    this.ok = parser.expect(Char.Comma);
    const at = parser.here();
    const text = String.fromCharCode(...parser.scanner.bytes.subarray(at, at + 7));
    this.ok &&=
      /^"[01pi]{5}"$/.test(text) || parser.fail(at, 'expected five of 0, 1, p and i in double quotes, as in "01pi0"');
    if (this.ok) parser.scanner.pos += text.length;
    const where = (letters: string) =>
      [...text.slice(1, -1)].reduce((bits, letter) => 2 * bits + Number(letters.includes(letter)), 0);
    return masks(where('pi'), where('1'), where('i'));
  }
}

const MODES: readonly { name: string; pattern: (args: Arguments) => number; late?: boolean }[] = [
  {
    name: 'QUAD_PERM',
    pattern: (args) => [0, 2, 4, 6].reduce((bits, shift) => bits | (args.upTo(3, 'lane id') << shift), QUAD_PERM),
  },
  { name: 'BITMASK_PERM', pattern: (args) => args.bitmask() },
  { name: 'SWAP', pattern: (args) => masks(ALL_LANES, 0, args.groupSize(1, 16)) },
  { name: 'REVERSE', pattern: (args) => masks(ALL_LANES, 0, args.groupSize(2, 32) - 1) },
  {
    name: 'BROADCAST',
    pattern(args) {
      const size = args.groupSize(2, 32);
      return masks(32 - size, args.upTo(size - 1, 'lane id'), 0);
    },
  },
  { name: 'FFT', late: true, pattern: (args) => FFT | args.upTo(ALL_LANES, 'FFT swizzle') },
  {
    name: 'ROTATE',
    late: true,
    pattern: (args) => ROTATE | (args.upTo(1, 'direction') << 10) | (args.upTo(ALL_LANES, 'number of lanes') << 5),
  },
];

/** Whether the masks set a lane's bit in two ways at once, which a `BITMASK_PERM` string cannot show. */
function hasIdleBits(pattern: number): boolean {
  const [and, or, xor] = [0, 5, 10].map((shift) => (pattern >> shift) & ALL_LANES);
  return pattern < QUAD_PERM && ((and & or) | (xor & ~and)) !== 0;
}

/** The arguments of `swizzle(…)`, or undefined for a pattern that has no name. */
function describe(pattern: number, hasLateModes: boolean): string | undefined {
  if (hasLateModes && pattern >= FFT) return `FFT,${pattern & ALL_LANES}`;
  if (hasLateModes && pattern >= ROTATE) return `ROTATE,${(pattern >> 10) & 1},${(pattern >> 5) & ALL_LANES}`;
  if ((pattern & 0xff00) === QUAD_PERM) return `QUAD_PERM,${[0, 2, 4, 6].map((shift) => (pattern >> shift) & 3)}`;
  if (pattern >= QUAD_PERM) return undefined;
  const [and, or, xor] = [0, 5, 10].map((shift) => (pattern >> shift) & ALL_LANES);
  if (and === ALL_LANES && or === 0 && isPowerOfTwo(xor)) return `SWAP,${xor}`;
  if (and === ALL_LANES && or === 0 && xor > 0 && isPowerOfTwo(xor + 1)) return `REVERSE,${xor + 1}`;
  const group = 32 - and;
  if (group > 1 && isPowerOfTwo(group) && or < group && xor === 0) return `BROADCAST,${group},${or}`;
  const [fromZero, fromOne] = [or ^ xor, (and | or) ^ xor];
  return `BITMASK_PERM,"${[4, 3, 2, 1, 0].map((bit) => '0pi1'[2 * ((fromZero >> bit) & 1) + ((fromOne >> bit) & 1)]).join('')}"`;
}

export function swizzle(field: Field, machine: Machine): ModifierSyntax {
  const hasLateModes = machine.has('swizzle-fft');
  const isExact = !machine.has('llvm-decodes');
  const modes = MODES.filter(({ late }) => hasLateModes || !late);
  return {
    keywords: ['offset'],
    parse(parser) {
      if (!parser.expect(Char.Colon)) return false;
      if (!parser.acceptCall('swizzle')) return parseInto(parser, field, {}, 'offset');
      const mode = parser.acceptName(modes);
      if (!mode)
        return parser.fail(parser.here(), `swizzle starts with one of ${modes.map(({ name }) => name).join(', ')}`);
      const args = new Arguments(parser);
      field.set(parser.words, mode.pattern(args));
      return args.ok && parser.expect(Char.CloseParen);
    },
    print({ words, decoded }, out) {
      const pattern = field.get(words);
      if (pattern === 0) return;
      const text = decoded && isExact && hasIdleBits(pattern) ? undefined : describe(pattern, hasLateModes);
      out.text(text ? ` offset:swizzle(${text})` : ` offset:${pattern}`);
    },
  };
}
