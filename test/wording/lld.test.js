import { expect, test } from 'vitest';
import { linkAsLld, readLldOptions } from '../../src/cli/llvm/lld.js';
import { LLD_WORDING } from '../../src/llvm-tools/lld/messages.js';
import { object } from '../disasm/harness.js';
import { expectEveryRowUsed } from './harness.js';

/** The sources become 0.o, 1.o and so on. */
function lldMessages(flags, sources) {
  const objects = sources.map((source) => object(source, { mcpu: /gfx\w+/.exec(source)?.[0] ?? 'gfx900' }));
  const options = readLldOptions([...flags.split(' '), ...sources.map((_, index) => `${index}.o`)]);
  try {
    linkAsLld(options, 'ld.lld', new Set(), (name) => objects[Number.parseInt(name, 10)]);
  } catch (error) {
    return error.messages.join('\n');
  }
}

const GROUP = '.section .data.g, "awG", @progbits, g, comdat\n';
const DISCARDED = [`${GROUP}.long 0`, `${GROUP}a: .long 0\n.data\n.quad a`];

const CASES = [
  ['-shared -lm', [''], 'unable to find library -lm: no folder given with -L has libm.a'],
  ['-shared', ['', '; gfx906'], 'incompatible mach: 1.o has gfx906, but 0.o has gfx900'],
  [
    '-shared',
    ['.amdhsa_code_object_version 4', '.amdhsa_code_object_version 5'],
    'incompatible ABI version: 1.o has code object V5, but 0.o has code object V4',
  ],
  [
    '-shared',
    ['.section a, "a", @progbits\n.long 0', '.section a, "a", @0x60000001\n.long 0'],
    'section type mismatch for a\n>>> type 0x1 in 0.o\n>>> type 0x60000001 in 1.o',
  ],
  [
    '-shared',
    ['.globl a\na:', '.globl a\na:'],
    'duplicate symbol: a\n>>> defined at 0.o:(.text+0x0)\n>>> defined at 1.o:(.text+0x0)',
  ],
  ['--fatal-warnings', [''], 'cannot find entry symbol _start; not setting start address'],
  ['-shared --no-undefined', ['.data\n.quad a'], 'undefined symbol: a\n>>> referenced by 0.o:(.data+0x0)'],
  [
    '-shared',
    ['.hidden a\n.data\n.quad a, a, a, a, a'],
    [
      'undefined hidden symbol: a',
      ...['0', '8', '10'].map((offset) => `referenced by 0.o:(.data+0x${offset})`),
      'referenced 2 more times',
    ].join('\n>>> '),
  ],
  [
    '-shared',
    [DISCARDED[0], `.globl a\n${DISCARDED[1]}`],
    'relocation refers to a symbol in a discarded section: a\n>>> referenced by 1.o:(.data+0x0)',
  ],
  ['-shared', DISCARDED, 'relocation refers to a symbol in a discarded section: \n>>> referenced by 1.o:(.data+0x0)'],
  ['-r', DISCARDED, '1.o:(.data+0x0): relocation refers to a discarded section'],
  [
    '-shared',
    ['s_branch a\n.zero 0x20000\n.section .text.far, "ax"\na:'],
    "0.o:(.text+0x0): relocation R_AMDGPU_REL16 out of range: 32768 is not in [-32768, 32767]; references '.text.far'",
  ],
  [
    '-shared',
    ['.section a\n.long b@gotpcrel'],
    "0.o:(a+0x0): relocation R_AMDGPU_GOTPCREL is in a section that is not loaded; references 'b'",
  ],
  [
    '-shared',
    ['.globl a\na: .quad a'],
    "relocation R_AMDGPU_ABS64 cannot be used against symbol 'a': it would have the loader write to a read-only section\n" +
      '>>> defined in 0.o\n>>> referenced by 0.o:(.text+0x0)',
  ],
];

test.each(CASES)('ld.lld %s reports %j as %j', (flags, sources, expected) => {
  expect(lldMessages(flags, sources)).toBe(expected);
});

test('every row rewords a message', () => {
  expectEveryRowUsed(LLD_WORDING, () => {
    for (const [flags, sources] of CASES) lldMessages(flags, sources);
  });
});
