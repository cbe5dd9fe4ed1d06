/** The rules of docs/reference/build.md, under the real Ninja and Make. */
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { ROOT, Workspace } from '../cli/workspace.js';
import { blocksOf } from '../docs/blocks.js';

const TARGET = '.amdgcn_target "amdgcn-amd-amdhsa--gfx942"\n';
const AWKWARD = 'tile size #1 $a:b.inc';
/** Longer than a step of the clock that stamps files. */
const TICK = 50;

test.each(['ninja', 'make'])('%s rebuilds just what a changed include reaches', async (tool) => {
  const rules = blocksOf(readFileSync(join(ROOT, 'docs/reference/build.md'), 'utf8')).find(
    ({ language }) => language === tool,
  );
  const space = new Workspace({
    [rules.file]: rules.text,
    'gemm.s': `${TARGET}.include "outer.inc"\n.byte TILE`,
    'reduce.s': `${TARGET}.byte 9`,
    'include/outer.inc': `.include "${AWKWARD}"`,
    [`include/${AWKWARD}`]: 'TILE = 1',
  });
  async function rebuilt(status = 0) {
    const result = space.spawn(tool, tool === 'ninja' ? ['-v'] : [], { env: space.environment() });
    expect(Math.sign(result.status), result.stdout + result.stderr).toBe(status);
    await setTimeout(TICK);
    return [...new Set(result.stdout.match(/(?<=wavesmith build )\w+/g))].sort();
  }

  expect(await rebuilt()).toEqual(['gemm', 'reduce']);
  expect(await rebuilt()).toEqual([]);

  space.write(`include/${AWKWARD}`, 'TILE = 2');
  expect(await rebuilt()).toEqual(['gemm']);
  expect(space.section('gemm.hsaco', '.text')).toEqual([2]);

  rmSync(space.path(`include/${AWKWARD}`));
  expect(await rebuilt(1)).toEqual(['gemm']);
  expect(await rebuilt(1)).toEqual(['gemm']);
  expect(space.section('gemm.hsaco', '.text')).toEqual([2]);

  space.write('include/outer.inc', 'TILE = 3');
  expect(await rebuilt()).toEqual(['gemm']);
  expect(await rebuilt()).toEqual([]);
  expect(space.section('gemm.hsaco', '.text')).toEqual([3]);
});
