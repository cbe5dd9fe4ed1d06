import { describe, expect, test } from 'vitest';
import { survey } from '../../src/language/analysis/survey.js';
import { completionsAt } from '../../src/language/assist/completions.js';
import { liveHints } from '../../src/language/assist/hints.js';
import { hover } from '../../src/language/assist/hover.js';
import { findDefinitions, findReferences, outline } from '../../src/language/assist/navigate.js';
import { lineAt } from '../../src/language/text/text.js';

/** A `|` in the text is the cursor. */
function at(marked, gpu = 'gfx942') {
  const file = { name: 'k.s', text: marked.replace('|', '') };
  return { file, offset: marked.indexOf('|'), project: { main: file, gpu, others: [] } };
}

describe('completion', () => {
  function offers(text, gpu) {
    const { project, offset } = at(text, gpu);
    return completionsAt(project, offset).offers.map(({ label }) => label);
  }

  test.each([
    ['v_|', 'gfx942', ['v_mfma_f32_16x16x16_f16', '.rept', '.end_amdhsa_kernel'], ['s_delay_alu', 'vcc']],
    ['|', '', ['.amdgcn_target'], ['s_nop']],
    ['global_load_dword v0, v1, s[0:1] |', 'gfx942', ['sc0', 'offset'], ['dlc', 'nosc0', 's_nop']],
    ['l: s_waitcnt |', 'gfx942', ['vmcnt', 'lgkmcnt'], ['exec']],
    ['s_getreg_b32 s0, hwreg(|', 'gfx942', ['HW_REG_MODE'], []],
    ['s_mov_b32 s0, |', 'gfx1100', ['null', 'm0'], ['xnack_mask', 'kernarg_ptr']],
    [
      '.kernel a(x: ptr)\n.end_kernel\n.kernel b(\n y: u32)\n.reg r, v1\ns_mov_b32 s0, |',
      'gfx942',
      ['arg.y', 'r', 'kernarg_ptr'],
      ['arg.x', 'y'],
    ],
    ['n = 1\n.macro m a, b=2\ns_nop \\|\n.endm', 'gfx942', ['a', 'b'], ['n']],
    ['n = 1\ns_nop 0 ; see |', 'gfx942', [], ['n']],
  ])('%j on %s', (text, gpu, wanted, unwanted) => {
    const labels = offers(text, gpu);
    expect(labels).toEqual(expect.arrayContaining(wanted));
    expect(labels.filter((label) => unwanted.includes(label))).toEqual([]);
  });
});

describe('hover', () => {
  function said(text) {
    const { project, offset } = at(text);
    return hover(project, offset, survey(project))?.markdown;
  }

  test.each([
    ['n = 1\ns_nop |n\nn = 20\noops', '`n` is 1 on this line.'],
    ['n = 1\nn = 20\ns_nop |n', '`n` is 20 (0x14) on this line.'],
    ['n = 1\n|n = n + 1', '`n` becomes 2 on'],
    ['n = 0\n.rept 3\ns_nop |n\nn = n + 1\n.endr', '`n` is 0, 1, 2 on'],
    ['.macro m a:req, b=2\ns_nop \\b\n.endm\n|m 1', /\.macro m a:req, b=2[\s\S]*s_nop 2 +; BF800002/],
    ['oops\nv_ad|d_f32 v1, v2, v3', /writes +result +f32[\s\S]*02020702[\s\S]*24:17 +vdst +0x1 +v1/],
    ['v_ad|d_f32 v1,', /reads +source +f32/],
  ])('%j', (text, wanted) => expect(said(text)).toMatch(wanted));

  test('says nothing in a comment', () => expect(said('s_nop 0 ; s_|nop')).toBeUndefined());
});

describe('navigation', () => {
  const lines = (spans) => spans.map(({ file, from }) => lineAt(file, from));

  test('keeps to the scope of a name', () => {
    const cursor = at(
      '.kernel a(x: u32)\ns_nop arg.x\n.end_kernel\n.kernel b(x: u32)\ns_nop arg.|x ; arg.x\n.end_kernel',
    );
    expect(lines(findDefinitions([cursor.file], cursor))).toEqual([4]);
    expect(lines(findReferences([cursor.file], cursor, true))).toEqual([4, 5]);
    const parameter = at('.macro a |n\ns_nop \\n\n.endm\n.macro b n\ns_nop \\n\n.endm\nn = 1');
    expect(lines(findReferences([parameter.file], parameter, false))).toEqual([2]);
    const numbered = at('1:\n1:\ns_branch |1b\n1:');
    expect(lines(findDefinitions([numbered.file], numbered))).toEqual([2]);
  });

  test('outlines code, and neither metadata nor the bodies of macros', () => {
    const { file } = at(
      'n = 1\nn = 2\n.macro m\ni = 0\n.endm\n.amdgpu_metadata\n.name: k\n.end_amdgpu_metadata\n.kernel k(x: ptr)\nl: oops',
    );
    const names = (entries) =>
      entries.flatMap(({ definition, children }) => [
        definition.name,
        ...(children.length > 0 ? [names(children)] : []),
      ]);
    expect(names(outline(file))).toEqual(['n', 'm', 'k', ['arg.x', 'l']]);
  });
});

describe('live registers', () => {
  /** Those after the line with the cursor. */
  function live(body) {
    const { project, file, offset } = at(`.kernel k()\n${body.replaceAll(' / ', '\n')}\ns_endpgm\n.end_kernel`);
    const line = lineAt(file, offset);
    const { code, ...rest } = survey(project);
    const alone = new Map([...code].filter(([, each]) => each.line === line));
    return liveHints(file, { ...rest, code: alone }, line, line)[0].tooltip.split(': ')[1];
  }
  const SET = 'v_mov_b32 v5, 0| / ';
  const USE = ' / v_mov_b32 v6, v5';
  const IF = 's_and_saveexec_b64 s[8:9], vcc / ';
  const END = ' / s_or_b64 exec, exec, s[8:9]';
  const ELSE = `${IF}s_xor_b64 s[8:9], exec, s[8:9] / s_andn2_saveexec_b64 s[8:9], s[8:9]${END}`;
  const LOOP = `s_mov_b64 s[8:9], 0 / l: s_or_b64 s[8:9], vcc, s[8:9] / s_andn2_b64 exec, exec, s[8:9] / s_cbranch_execnz l${END}`;

  test.each([
    ['a write kills', `${SET}v_mov_b32 v5, 1${USE}`, 'none'],
    ['a write on one path does not', `${SET}s_cbranch_scc0 l / v_mov_b32 v5, 1 / l:${USE}`, 'v5'],
    [
      'nor does a write of a part',
      `${SET}v_mov_b32_sdwa v5, v0 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE${USE}`,
      'v0, v5',
    ],
    ['nor one that DPP masks', `${SET}v_mov_b32_dpp v5, v0 row_shr:1 row_mask:1${USE}`, 'v0, v5'],
    ['nor one of a lane', `${SET}v_writelane_b32 v5, s0, 0${USE}`, 'v5'],
    ['nor one under EXEC', `${SET}${IF}v_mov_b32 v5, 1${END}${USE}`, 'v5'],
    ['unless only its lanes read it', `${SET}${IF}v_mov_b32 v5, 1${USE}${END}`, 'none'],
    ['all lanes are back after an else', `${SET}${ELSE} / v_mov_b32 v5, 1 / ${IF}s_nop 0${END}${USE}`, 'none'],
    ['and after a loop', `${SET}${LOOP} / v_mov_b32 v5, 1 / ${IF}s_nop 0${END}${USE}`, 'none'],
    ['and after EXEC is set', `${SET}${IF}s_mov_b64 exec, -1 / v_mov_b32 v5, 1 / ${IF}s_nop 0${END}${USE}`, 'none'],
    ['a value lives round a loop', 'v_mov_b32 v5, 0 / l: v_mov_b32 v6, v5 / s_nop 0| / s_cbranch_scc0 l', 'v5'],
    ['none lives before it is written', `s_nop 0| / v_writelane_b32 v5, s0, 0${USE}`, 'none'],
    ['AGPRs count too', 'v_accvgpr_write_b32 a3, 0| / v_accvgpr_read_b32 v1, a3', 'a3'],
  ])('%s', (_, body, wanted) => expect(live(body)).toBe(wanted));

  test('are shown less often as they grow, but always at the peak', () => {
    const each = (line) => Array.from({ length: 101 }, (_, i) => `${line(i)}\n`).join('');
    const { project, file } = at(
      `${each((i) => `v_mov_b32 v${i}, 0`)}${each((i) => `v_cmp_eq_u32 vcc, 0, v${i}`)}s_endpgm`,
    );
    const labels = liveHints(file, survey(project), 1, 101).map(({ label }) => label);
    expect(labels.slice(-3)).toEqual(['92 VGPRs', '100 VGPRs', '101 VGPRs']);
  });

  test('are shown where the count changes, and for a macro at its call', () => {
    const { project, file } = at(
      '.macro set n\nv_mov_b32 v\\n, 0\n.endm\nset 1\nset 2\ns_nop 0\nv_add_f32 v1, v1, v2\ns_endpgm',
    );
    const shown = (first) =>
      liveHints(file, survey(project), first, 9).map(({ offset, label }) => `${lineAt(file, offset)}: ${label}`);
    expect(shown(1)).toEqual(['4: 1 VGPR', '5: 2 VGPRs', '7: 0 VGPRs']);
    expect(shown(6)).toEqual(['7: 0 VGPRs']);
  });
});
