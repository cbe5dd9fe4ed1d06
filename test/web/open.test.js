// What the Open tab's worker makes of a file.
import { describe, expect, test } from 'vitest';
import { bytesSource } from '../../src/core/bytes/byte-source.js';
import { writeArchive } from '../../src/elf/archive.js';
import { gpuChoices } from '../../src/web/page/open/gpu-choices.js';
import { Library } from '../../src/web/worker/open/library.js';
import {
  addressOf,
  bundle,
  CALLER,
  call,
  codeObject,
  functionSource,
  HASTY_HELPER,
  LOOP,
  linked,
  MISSING_WAIT,
  source,
  unlinked,
} from './kernels.js';

async function open(bytes, name = 'k.hsaco') {
  const rows = [];
  const library = new Library((progress) => rows.push(...progress.rows));
  const opened = await library.openSource(name, bytesSource(bytes));
  const lines = (index) => library.disassemble(index).text.split('\n');
  /** Each as its text and the line that it leads to. */
  const links = (index) =>
    library
      .disassemble(index)
      .links.map(({ line, from, to, target }) => [lines(index)[line - 1].slice(from, to), lines(index)[target - 1]]);
  const findings = (index) => library.check(index).map(({ rule, line }) => `${rule}:${lines(index)[line - 1] ?? ''}`);
  return { library, rows, opened, lines, links, findings };
}

const kernels = (codes) =>
  source(
    'gfx900',
    Object.entries(codes).map(([name, code]) => ({ name, code })),
  );
const HASTY_USE = 'missing-wait:  v_mov_b32_e32 v1, s8';

test('a listing labels its own branch targets, and shows other words as data', async () => {
  const code = `${LOOP}\ns_branch 100\n.long 0xffffffff`;
  const { library, lines, links } = await open(linked(kernels({ first: 's_endpgm', é: code })));
  const label = `.L${library.disassemble(1).instructions[1].address.toString(16)}`;
  expect(lines(1)).toEqual([
    'é:',
    '  s_mov_b32 s2, 4',
    `${label}:`,
    '  s_sub_u32 s2, s2, 1',
    '  s_cmp_eq_u32 s2, 0',
    `  s_cbranch_scc0 ${label}`,
    '  s_endpgm',
    '  s_branch 100',
    '  .long 0xffffffff',
  ]);
  expect(links(1)).toEqual([[label, `${label}:`]]);
});

test('data does not swallow the instruction after it', async () => {
  const { lines } = await open(linked(kernels({ k: 's_branch 1\n.long 0xbe8000ff\ns_endpgm' })));
  expect(lines(0).filter((line) => !line.includes('.L'))).toEqual(['k:', '  .long 0xbe8000ff', '  s_endpgm']);
});

describe.for([
  ['linked', linked],
  ['unlinked', unlinked],
])('in a %s object', ([, make]) => {
  test('a kernel has the code and the findings of all that it calls, and no others', async () => {
    const text = kernels({ k: `${call('outer')}\ns_endpgm`, sound: 's_endpgm' });
    const outer = functionSource('outer', `s_mov_b64 s[2:3], s[6:7]${call('helper')}\ns_mov_b64 s[6:7], s[2:3]`);
    const { library, links, findings } = await open(make(text + outer + HASTY_HELPER));
    const calls = links(0).filter(([name]) => !name.includes('@'));
    expect(calls.map(String)).toEqual(['outer,outer:', 'helper,helper:']);
    expect([findings(0), findings(1)]).toEqual([[HASTY_USE], []]);
    const [{ location, notes, line }] = library.check(0);
    const { address } = library.disassemble(0).instructions.find((each) => each.line === line);
    expect(location).toBe(`at 0x${address.toString(16)} in helper`);
    expect(notes[0]).toMatch(`at 0x${(address - 8).toString(16)} in helper: `);
  });

  test('a function that nothing calls has a row, a listing and findings', async () => {
    const { library, rows, lines, findings } = await open(make(kernels({ k: 's_endpgm' }) + HASTY_HELPER));
    expect(rows.map(({ kernel, isFunction }) => [kernel.name, kernel.codeBytes, isFunction])).toEqual([
      ['k', 4, false],
      ['helper', 16, true],
    ]);
    expect([findings(0), findings(1), lines(1).length]).toEqual([[], [HASTY_USE], 4]);
    expect(library.kernelSource(1)).toContain('helper:');
  });

  test.for([
    ['a table', '.data\n.quad helper', 's_endpgm'],
    ['another kernel', '', `${addressOf('helper')}\ns_endpgm`],
  ])('a call through a pointer may reach a function whose address %s has', async ([, data, other]) => {
    const k = 's_load_dwordx2 s[4:5], s[0:1], 0\ns_waitcnt lgkmcnt(0)\ns_swappc_b64 s[6:7], s[4:5]\ns_endpgm';
    const text = kernels({ k, other }) + HASTY_HELPER + functionSource('unused', '') + data;
    const { lines, findings } = await open(make(text));
    expect(lines(0)).toContain('  s_swappc_b64 s[6:7], s[4:5]  ; the callee is not known');
    expect(lines(0)).not.toContain('unused:');
    expect([findings(0), findings(1)]).toEqual([[HASTY_USE], []]);
  });

  test('a kernel opens by its symbol, whatever its metadata calls it', async () => {
    const text = kernels({ a: `${MISSING_WAIT}\ns_endpgm`, b: 's_endpgm' })
      .replace(".name: 'b'", ".name: 'other name'")
      .replace(".name: 'a'", ".name: 'b'");
    const { library, lines, findings } = await open(make(text));
    expect([lines(0)[0], lines(1)]).toEqual(['a:', ['b:', '  s_endpgm']]);
    expect([findings(0), findings(1)]).toEqual([[HASTY_USE], []]);
    expect([0, 1].map((index) => library.kernelSource(index).includes('v_mov_b32'))).toEqual([true, false]);
  });
});

test("a callee's registers are held only against the kernel that lacks them", async () => {
  const callers = [8, 64].map((vgprs) => ({ name: `k${vgprs}`, code: CALLER, vgprs }));
  const { findings } = await open(linked(source('gfx900', callers) + functionSource('helper', 'v_mov_b32 v40, 0')));
  expect([findings(0), findings(1)]).toEqual([['register-count/callee:  v_mov_b32_e32 v40, 0'], []]);
});

test('relocated branches and literals show their symbols', async () => {
  const code = `s_cbranch_scc0 cold${addressOf('table')}\ns_mov_b32 s4, size@abs32@lo\ns_endpgm`;
  const cold = '.section .text.cold,"ax"\ns_nop 0\n.globl cold\ncold:\ns_endpgm';
  const { lines, links } = await open(unlinked(kernels({ k: code }) + cold));
  expect(lines(0).slice(1)).toEqual([
    '  s_cbranch_scc0 cold',
    '  s_getpc_b64 s[4:5]',
    '  s_add_u32 s4, s4, table@rel32@lo+4',
    '  s_addc_u32 s5, s5, table@rel32@hi+12',
    '  s_mov_b32 s4, size@abs32@lo',
    '  s_endpgm',
    '',
    'cold:',
    '  s_endpgm',
  ]);
  expect(links(0)).toEqual([['cold', 'cold:']]);
});

test('members of an archive that share a name are told apart', async () => {
  const members = ['a.o', 'a.o', 'b.o'].map((name) => ({ name, bytes: unlinked(kernels({ k: 's_endpgm' })) }));
  const { library } = await open(writeArchive(members), 'lib.a');
  const names = [0, 1, 2].map((index) => library.codeObject(index).name);
  expect(names).toEqual(['a.o.0.gfx900.o', 'a.o.1.gfx900.o', 'b.o.2.gfx900.o']);
  expect([...library.query({ search: 'k b.o', gpu: '' })]).toEqual([2]);
});

test('a GPU is one choice and one search word, whatever its settings', async () => {
  const gpus = ['gfx1030', 'gfx900:xnack+', 'gfx900:xnack-', 'gfx906:xnack-'];
  const { library } = await open(
    bundle(Object.fromEntries(gpus.map((gpu) => [gpu, codeObject(gpu, [{ name: 'k' }])]))),
  );
  const found = (search, gpu) => [...library.query({ search, gpu })];
  expect(gpuChoices(gpus)).toEqual(['gfx900', 'gfx900:xnack+', 'gfx900:xnack-', 'gfx906', 'gfx1030']);
  expect([found('', 'gfx900'), found('k GFX900', ''), found('', 'gfx900:xnack-')]).toEqual([[1, 2], [1, 2], [2]]);
});

describe('a file with no machine code', () => {
  const utf16 = Buffer.from('\ufeffs_nop 0 ; é', 'utf16le');

  test.for([
    ['k.s', utf16, 's_nop 0 ; é'],
    ['k.s', Buffer.from(utf16).swap16(), 's_nop 0 ; é'],
    ['k.ll', Buffer.from('\ufeffdeclare void @f()'), 'declare void @f()'],
    ['new.s', Buffer.alloc(0), ''],
  ])('opens as a document if it is text, as %s is', async ([name, bytes, text]) => {
    expect((await open(bytes, name)).opened).toEqual({ kind: 'source', text });
  });

  test.for([
    ['k.hsaco', '', 'k.hsaco: the file is empty'],
    ['k.bc', 'BC\xc0\xde', "k.bc: LLVM bitcode, not machine code. Compile it with 'wavesmith build'"],
  ])('is otherwise refused with its cause, as %s is', async ([name, bytes, message]) => {
    await expect(open(Buffer.from(bytes, 'latin1'), name)).rejects.toThrow(message);
  });
});
