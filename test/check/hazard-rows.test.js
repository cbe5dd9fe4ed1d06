import { expect, test } from 'vitest';
import { HAZARD_NAMES } from '../../src/sync/hazards/model.js';
import { PairHazards } from '../../src/sync/hazards/pairs.js';
import { hazardRules } from '../../src/sync/hazards/rules.js';
import { HAZARDS } from '../../src/sync/hazards/table.js';
import { toolsFor } from '../sync/harness.js';
import { findings } from './harness.js';
import { PAIRS, SEQUENCES } from './hazard-cases.js';

const FILLERS = { '': 's_nop 0', v: 'v_nop', s: 's_mov_b32 s90, 0' };

/** `5`, `4v` and `10s` are distances, and anything else is a guard. */
function linesOf([, , first, second, distance], isEnough) {
  const [, count, unit] = /^(\d+)([vs]?)$/.exec(distance) ?? [];
  const passed = first.split(';').length - 1;
  const between = count ? Array(count - passed - (isEnough ? 0 : 1)).fill(FILLERS[unit]) : isEnough ? [distance] : [];
  return [...first.split(';'), ...between, second];
}

/** The level at which the checker reports a case: `error`, `warning`, `strict` or `clean`. */
function levelOf(gpu, name, lines) {
  const find = (strict) =>
    findings(gpu, lines.join('\n'), { rules: ['hazard'], strict }).filter((finding) => finding.case === name);
  const [usual, strict] = [find(false), find(true)];
  expect(strict.length).toBeGreaterThanOrEqual(usual.length);
  return usual[0]?.severity ?? (strict.length > 0 ? 'strict' : 'clean');
}

test.each(PAIRS)('%s on %s: "%s" then "%s" takes %s', (...row) => {
  const [name, gpu, , , , level = 'error'] = row;
  const [short, enough] = [linesOf(row, false), linesOf(row, true)];
  expect(levelOf(gpu, name, short)).toBe(level);
  expect(levelOf(gpu, name, enough)).toBe('clean');
  const completed = toolsFor(gpu).complete(short);
  expect(findings(gpu, completed.join('\n'), { rules: ['hazard', 'missing-wait'], strict: true })).toEqual([]);
});

test.each(SEQUENCES)('%s on %s: "%s" is %s', (name, gpu, code, level, ...harmless) => {
  expect(levelOf(gpu, name, code.split(';'))).toBe(level);
  for (const other of harmless) expect(levelOf(gpu, name, other.split(';')), other).toBe('clean');
  if (!HAZARD_NAMES.includes(name)) return;
  const completed = toolsFor(gpu).complete(code.split(';'));
  expect(findings(gpu, completed.join('\n'), { rules: ['hazard', 'missing-wait'], strict: true })).toEqual([]);
});

test('every row of the table is tripped by some pair', () => {
  const trips = (text) => (row) => {
    const { isa, read } = toolsFor(row[1]);
    const model = new PairHazards(isa, hazardRules(isa, text));
    const lines = linesOf(row, false).map(read);
    const last = lines.pop();
    const state = lines.reduce((before, next) => model.step(before, next, 0), model.initial);
    return model.needs(state, last, 'strict').length > 0;
  };
  const rows = HAZARDS.split('\n').filter(Boolean);
  expect(rows.filter((text) => !PAIRS.filter(([name]) => text.startsWith(`${name} `)).some(trips(text)))).toEqual([]);
});

test('every hazard that can be silenced has a case', async () => {
  const { silenceableNames } = await import('../../src/check/code-rules.js');
  const tested = new Set([...PAIRS, ...SEQUENCES].map(([name]) => `hazard/${name}`));
  // That one needs a header, and is among the tests of kernels.
  tested.add('hazard/shift64-last-vgpr');
  expect(silenceableNames().filter((name) => name.startsWith('hazard/') && !tested.has(name))).toEqual([]);
});
