// What the parts of the benchmark share: its options, a folder, running programs and printing tables.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

export const { values: options } = parseArgs({
  options: {
    only: { type: 'string', default: '' },
    runs: { type: 'string', default: '3' },
    'cpu-time': { type: 'boolean' },
  },
});

const folder = mkdtempSync(join(tmpdir(), 'wavesmith-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

export const path = (name) => join(folder, name);

export function run([program, ...args], stdout = 'pipe') {
  const result = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 30, stdio: ['ignore', stdout, 'pipe'] });
  if (result.status !== 0) throw new Error(`${program} ${args.join(' ')}: ${result.error?.message ?? result.stderr}`);
  return result.stdout;
}

/** In seconds, of elapsed time or with `--cpu-time` of all threads of this process. */
export function now() {
  if (!options['cpu-time']) return performance.now() / 1e3;
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

export function once(make) {
  let made;
  return () => (made ??= make());
}

const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);

/** Prints the rows whose name or `topic` matches `--only`. `measure` gives a row's other cells. */
export async function printTable(headings, rows, measure, topic = '') {
  const pattern = new RegExp(options.only, 'i');
  const wanted = Object.entries(rows).filter(([name]) => pattern.test(name) || pattern.test(topic));
  if (wanted.length === 0) return;
  printRow(headings);
  printRow(headings.map(() => '---'));
  for (const [name, row] of wanted) printRow([name, ...(await measure(row))]);
  console.log();
}
