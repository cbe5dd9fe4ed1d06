// Runs llc-22 and the built `wavesmith llc` for the comparisons in this folder.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.cjs', import.meta.url));

/** `gpu` is a name with any features, such as `gfx90a+tgsplit` or `gfx1100+wave64`. */
export function targetOf(gpu) {
  const [mcpu, ...features] = gpu.replace('+wave64', '+wavefrontsize64').split('+');
  return { mcpu, mattr: features.map((name) => `+${name}`).join() };
}

function compile([command, ...first], gpu, source, flags) {
  const { mcpu, mattr } = targetOf(gpu);
  const target = ['-mtriple=amdgcn-amd-amdhsa', `-mcpu=${mcpu}`, ...(mattr ? [`-mattr=${mattr}`] : [])];
  const options = { input: source, maxBuffer: 2 ** 28 };
  const { status, stdout, stderr, error } = spawnSync(command, [...first, ...target, ...flags], options);
  if (status !== 0) throw new Error(`${first[1] ?? command} failed for ${gpu}: ${error ?? stderr.subarray(0, 800)}`);
  return stdout;
}

export const llvmCompile = (gpu, source, ...flags) => compile(['llc-22'], gpu, source, flags);
export const ourCompile = (gpu, source, ...flags) => compile([process.execPath, MAIN, 'llc'], gpu, source, flags);
