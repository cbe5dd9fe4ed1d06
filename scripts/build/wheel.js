// Writes dist/wavesmith-*.whl: the Python package, with the built programs inside it. PYTHON names the interpreter.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

/** The library's ES modules are left out, since no program loads them. */
const PROGRAMS = ['python', 'cli', 'lsp', 'web', 'api/compile-ir.cjs', 'threads/helper.cjs'];

// setuptools leaves its work files beside the sources, so it gets a copy.
const stage = mkdtempSync(join(tmpdir(), 'wavesmith-wheel-'));
const copy = (from, to) =>
  cpSync(from, join(stage, to), { recursive: true, filter: (path) => !path.endsWith('__pycache__') });
try {
  copy('python/pyproject.toml', 'pyproject.toml');
  copy('python/wavesmith', 'wavesmith');
  copy('docs/python.md', 'README.md');
  copy('LICENSE', 'LICENSE');
  copy('dist/licences.txt', 'LICENSE-commands.txt');
  copy('dist/web/licences.txt', 'LICENSE-page.txt');
  for (const path of PROGRAMS) copy(join('dist', path), join('wavesmith/dist', path));
  const args = ['-m', 'build', '--wheel', '--no-isolation', '--outdir', resolve('dist')];
  const log = execFileSync(process.env.PYTHON ?? 'python3', args, { cwd: stage, encoding: 'utf8', stdio: 'pipe' });
  console.log(log.trimEnd().split('\n').at(-1));
} finally {
  rmSync(stage, { recursive: true });
}
