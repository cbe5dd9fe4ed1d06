import { describe, expect, test } from 'vitest';
import { errors, listing, object, words } from './harness.js';

const S_NOP = 0xbf800000;
const nops = (count) => `.fill ${count}, 4, ${S_NOP}\n`;

test('a branch counts words from the next instruction', () => {
  expect(words('back: s_branch ahead\ns_branch back\nahead:')).toEqual([0xbf820001, 0xbf82fffe]);
});

test('a branch to another section is left to the linker', () => {
  const source = 's_branch cold\n.section .text.cold\ns_nop 0\ncold:';
  expect(object(source).relocations).toEqual(['0 REL16 .text.cold 4']);
});

test('a branch to nowhere is an error', () => {
  expect(errors('s_branch nowhere')).toEqual(["1: the branch's target 'nowhere' is not a label of this source"]);
});

test('a branch out of range states the distance and the limit', () => {
  expect(words(`s_branch end\n${nops(32767)}end:`)[0]).toBe(0xbf827fff);
  expect(errors(`s_branch end\n${nops(32768)}end:`)[0]).toMatch(/32768 words away, and the limit is -32768 to 32767/);
});

describe('long branches', () => {
  const jump = (distance) => `s_cbranch_scc1 1\ns_branch 8\ns_getpc_b64 s[98:99]
    s_addc_u32 s98, s98, lit(${distance})\ns_addc_u32 s99, s99, lit(${distance < 0 ? -1 : 0})
    s_bitcmp1_b32 s98, 0\ns_bitset0_b32 s98, 0\ns_setpc_b64 s[98:99]\n`;
  const options = { longBranchSgpr: 98 };

  test('forward', () => {
    expect(words(`s_cbranch_scc1 end\n${nops(40000)}end:`, options).slice(0, 10)).toEqual(words(jump(160028)));
  });

  test('backward', () => {
    expect(words(`top: ${nops(40000)}s_cbranch_scc1 top`, options).slice(40000)).toEqual(words(jump(-160012)));
  });

  test('a near branch is left alone', () => {
    expect(words('s_branch end\nend:', options)).toEqual([0xbf820000]);
  });
});

test('gfx1010 never gets a branch of 0x3f words', () => {
  const source = `s_branch end\n${nops(0x3f)}end:`;
  expect(words(source, { target: { mcpu: 'gfx1010' } }).slice(0, 2)).toEqual([0xbf820040, S_NOP]);
  expect(words(source, { target: { mcpu: 'gfx1030' } })[0]).toBe(0xbf82003f);
});

test('a constant that is defined after its use is a plain literal', () => {
  expect(words('s_mov_b32 s0, later\nlater = 1')).toEqual([0xbe8000ff, 1]);
});

test('the encoding shows where a fixup lies', () => {
  expect(listing('s_branch x', { showEncoding: true, target: { triple: 'amdgcn', mcpu: 'gfx900' } })).toBe(
    `\t${'s_branch x'.padEnd(40)}; encoding: [A,A,0x82,0xbf]\n` +
      `${' '.repeat(40)};   fixup A - offset: 0, value: x, kind: fixup_si_sopp_br\n`,
  );
});
