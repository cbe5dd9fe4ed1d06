// Deletes one wait or one s_nop at a time from compiler output, and counts how often `wavesmith check` notices.
// usage: node scripts/hazards/delete-waits.js [--show] FILE.s...
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { runCheck } from './checking.js';

const { values, positionals: paths } = parseArgs({ options: { show: { type: 'boolean' } }, allowPositionals: true });

const isInstruction = (line) => /^\s+[a-z]/.test(line);
const isWait = (line) => /^\s+s_wait(cnt(_\w+cnt)?|_\w+cnt) /.test(line);
const isFiller = (line) => isWait(line) || /^\s+s_(nop|delay_alu|wait_alu|waitcnt_depctr|clause)/.test(line);

/** The nearest line in one direction that does some work, or that starts a function. */
function neighbour(lines, at, step) {
  do at += step;
  while (lines[at] !== undefined && !/^\w+:/.test(lines[at]) && (!isInstruction(lines[at]) || isFiller(lines[at])));
  return lines[at] ?? '';
}

/** Why a wait guards no register, as far as the text around it tells. The checker has no say in this. */
function purposeOf(lines, at) {
  const [before, after] = [-1, 1].map((step) => neighbour(lines, at, step));
  if (/^\s+s_(wait_storecnt|waitcnt_vscnt) /.test(lines[at])) return 'stores';
  if (/^\w+:/.test(before) || /s_setpc/.test(after)) return 'calling convention';
  if (/s_barrier|_(inv|wb)/.test(after) || /_(inv|wb)/.test(before)) return 'memory order';
  return undefined;
}

function mutate(path, folder) {
  const lines = readFileSync(path, 'utf8').split('\n');
  const gpu = /\.amdgcn_target .*--(\w+)/.exec(lines.join('\n'))[1];
  const strictHazards = runCheck(['--strict', path]).filter(({ rule }) => rule === 'hazard');
  if (runCheck([path]).length + strictHazards.length > 0)
    throw new Error(`${path} has findings before anything is deleted`);
  const mutants = lines.flatMap((line, at) => {
    if (!isWait(line) && !/^\s+s_nop/.test(line)) return [];
    const file = join(folder, `${at}.s`);
    writeFileSync(file, lines.with(at, '').join('\n'));
    const [kind, rule] = isWait(line) ? ['wait', 'missing-wait'] : ['s_nop', 'hazard'];
    const context = [neighbour(lines, at, -1), line, neighbour(lines, at, 1)].map((text) => text.trim()).join(' | ');
    return {
      gpu,
      kind,
      rule,
      file,
      leftOut: isWait(line) && purposeOf(lines, at),
      place: `${path}:${at + 1}: ${context}`,
    };
  });
  // Most of LLVM's s_nops are precautions, which only a strict check asks for.
  const findings = [['missing-wait'], ['hazard', '--strict']].flatMap(([rule, ...flags]) => {
    const files = mutants.filter((mutant) => mutant.rule === rule).map(({ file }) => file);
    return files.length > 0 ? runCheck([...flags, ...files]) : [];
  });
  return mutants.map((mutant) => {
    const own = findings.filter(({ file, rule }) => file === mutant.file && rule === mutant.rule);
    return { ...mutant, reported: own.length > 0, isError: own.some(({ severity }) => severity === 'error') };
  });
}

const folder = mkdtempSync(join(tmpdir(), 'delete-waits-'));
try {
  const results = paths.flatMap((path) => mutate(path, folder));
  const table = {};
  for (const { gpu, kind, leftOut, reported, isError, place } of results) {
    table[`${gpu} ${kind}`] ??= { deleted: 0, 'left out': 0, counted: 0, reported: 0, 'as errors': 0 };
    const row = table[`${gpu} ${kind}`];
    row.deleted++;
    row[leftOut ? 'left out' : 'counted']++;
    if (leftOut) continue;
    row.reported += Number(reported);
    row['as errors'] += Number(isError);
    if (values.show && !reported) console.log(place);
  }
  console.table(table);
} finally {
  rmSync(folder, { recursive: true });
}
