// Measures a warm `build` of a small kernel beside spawning LLVM 22 for it, and memory over ten thousand calls.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build, disassemble } from '../../dist/index.js';

const ROUNDS = 6;
const CALLS = 1000;
const SPAWNS = 10;
const mcpu = 'gfx942';

const body = Array.from({ length: 99 }, (_, i) => `v_add_f32 v${i % 16}, ${i}.5, v${(i + 1) % 16}`).join('\n');
const declared = `.kernel k(a: ptr, b: ptr, n: u32)\n${body}\ns_endpgm\n.end_kernel`;
// In plain form, with a descriptor and metadata that both tools read.
const { source } = disassemble(build(declared, { mcpu }).bytes);

const cwd = mkdtempSync(join(tmpdir(), 'wavesmith-bench-'));
process.on('exit', () => rmSync(cwd, { recursive: true }));
writeFileSync(join(cwd, 'k.s'), source);

function withLlvm() {
  const flags = ['-triple=amdgcn-amd-amdhsa', `-mcpu=${mcpu}`, '-filetype=obj'];
  execFileSync('llvm-mc-22', [...flags, 'k.s', '-o', 'k.o'], { cwd });
  execFileSync('ld.lld-22', ['-shared', 'k.o', '-o', 'k.hsaco'], { cwd });
}

function withLibrary() {
  const { bytes, diagnostics } = build(source);
  if (!bytes) throw new Error(diagnostics[0].message);
}

function millisecondsEach(count, work) {
  const start = performance.now();
  for (let i = 0; i < count; i++) work();
  return (performance.now() - start) / count;
}

function heap() {
  globalThis.gc();
  return `${(process.memoryUsage().heapUsed / 2 ** 20).toFixed(1)} MB`;
}

console.log('| Calls so far | build | llvm-mc and ld.lld | Times as fast |\n|---|---|---|---|');
for (let round = 1; round <= ROUNDS; round++) {
  const [ours, theirs] = [millisecondsEach(CALLS, withLibrary), millisecondsEach(SPAWNS, withLlvm)];
  const cells = [round * CALLS, `${ours.toFixed(2)} ms`, `${theirs.toFixed(0)} ms`, (theirs / ours).toFixed(0)];
  console.log(`| ${cells.join(' | ')} |`);
}

// Last, since a forced collection also throws away optimized code.
const before = heap();
millisecondsEach(10_000, withLibrary);
console.log(`\nThe heap is ${before} before another ten thousand calls, and ${heap()} after.`);
