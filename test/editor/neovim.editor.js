/** Runs the manual's set-up in a real Neovim: the one on the path, or the program that WAVESMITH_NVIM names. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, Workspace } from '../cli/workspace.js';
import { blocksOf } from '../docs/blocks.js';

const NVIM = process.env.WAVESMITH_NVIM ?? 'nvim';
const KERNEL = `.include "sizes.inc"
.kernel fill(data: ptr)
  s_load_dwordx2 s[4:5], kernarg_ptr, arg.data
  v_lshlrev_b32 v1, shift, workitem_id_x
  /* é😀 */ global_stor_dword v1, v1, s[4:5]
  s_endpgm
.end_kernel
`;

test("Neovim attaches with the manual's set-up, and every feature answers", () => {
  const space = new Workspace({ 'my 100% kernel.s': KERNEL, 'include/sizes.inc': 'shift = 1 + 1\n', '.git/HEAD': '' });
  const [, major, minor] = /v(\d+)\.(\d+)/.exec(space.spawn(NVIM, ['--version']).stdout).map(Number);
  const setUp = major > 0 || minor >= 11 ? 'init.lua' : 'init-0.7.lua';
  const blocks = blocksOf(readFileSync(join(ROOT, 'docs/editors.md'), 'utf8'));
  space.write('init.lua', blocks.find(({ file }) => file === setUp).text);
  space.write('session.lua', readFileSync(join(ROOT, 'test/editor/session.lua')));
  const homes = ['CONFIG', 'CACHE', 'DATA', 'STATE'].map((kind) => [`XDG_${kind}_HOME`, space.path('home')]);
  const env = { ...space.environment(), ...Object.fromEntries(homes) };
  const args = ['--headless', '-n', '-u', 'init.lua', 'my 100% kernel.s', '-c', 'luafile session.lua'];
  const { stderr } = space.spawn(NVIM, args, { env, timeout: 100_000 });

  const seen = JSON.parse(space.text('seen.json'));
  expect(seen.problem, stderr + JSON.stringify(seen)).toBeUndefined();
  expect(seen).toMatchObject({
    // Neovim counts columns in bytes.
    misspelt: [[4, Buffer.byteLength('  /* é😀 */ '), expect.stringContaining('did you mean global_store_dword')]],
    lines: expect.arrayContaining(['  /* é😀 */ s_waitcnt lgkmcnt(0)', expect.stringMatching(/^ +global_store_dword/)]),
    hints: ['1 VGPR', '0 VGPRs'],
    hover: expect.stringContaining('`shift` is 2 on this line'),
    completions: expect.arrayContaining(['shift', 'arg.data', 'vcc']),
    outline: ['fill'],
    references: 2,
    definition: 'shift = 1 + 1',
  });
});
