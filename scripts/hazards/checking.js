// Runs the built `wavesmith check` for the experiments in this folder.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.cjs', import.meta.url));

/** The findings of one run, which must get as far as checking every file. */
export function runCheck(args, input) {
  const options = { input, encoding: 'utf8', maxBuffer: 2 ** 30 };
  const { stdout, stderr } = spawnSync(process.execPath, [MAIN, 'check', '--json', ...args], options);
  const { findings, errors } = stdout ? JSON.parse(stdout) : {};
  if (errors?.length !== 0) throw new Error(stderr);
  return findings;
}

export const findingsIn = (source, flags) => runCheck([...flags, '-'], source);
