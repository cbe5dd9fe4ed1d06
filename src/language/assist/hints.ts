/** The counts of live registers that are shown at the ends of lines. */
import { plural } from '../../core/text/text.js';
import { Code } from '../../isa/registers.js';
import type { Registers } from '../analysis/liveness.js';
import type { Survey } from '../analysis/survey.js';
import type { SourceFile } from '../project.js';
import { statementSpan, textOf } from '../text/text.js';
import { machineOf } from './vocabulary.js';

export interface Hint {
  readonly offset: number;
  readonly label: string;
  readonly tooltip: string;
}

/** Directives whose instructions come after their line, where a hint would mislead. */
const OPENS_BLOCK = /^\.(?:rept?|irpc?|include|kernel)\b/i;

/** A hint is repeated once the count has moved by an eighth, but by at least one and at most this many. */
const LARGEST_STEP = 8;

const countOf = (registers: Registers): number => registers.toString(2).replaceAll('0', '').length;

function namesOf(registers: Registers, prefix: string): string[] {
  const runs = [...registers.toString(2)].reverse().join('').matchAll(/1+/g);
  return Array.from(
    runs,
    ({ 0: { length }, index }) => prefix + (length > 1 ? `[${index}:${index + length - 1}]` : index),
  );
}

export function describeLive(live: Registers, gpu: string): Omit<Hint, 'offset'> {
  const first = Code.Agpr - Code.Vgpr;
  const [vgprs, agprs] = machineOf(gpu)?.has('cdna1')
    ? [BigInt.asUintN(first, live), live >> BigInt(first)]
    : [live, 0n];
  return {
    label: plural(countOf(vgprs), 'VGPR') + (agprs ? `, ${plural(countOf(agprs), 'AGPR')}` : ''),
    tooltip: `Live after this line: ${[...namesOf(vgprs, 'v'), ...namesOf(agprs, 'a')].join(', ') || 'none'}`,
  };
}

/** The hints from line `first` to line `last`. To avoid clutter, only a large change and the file's peak get one. */
export function liveHints(file: SourceFile, { code, gpu }: Survey, first: number, last: number): Hint[] {
  const lines = [...code.values()]
    .filter(
      ({ file: name, line, live }) =>
        name === file.name && live !== undefined && !OPENS_BLOCK.test(textOf(file, statementSpan(file, line))),
    )
    .sort((a, b) => a.line - b.line);
  const counts = lines.map(({ live = 0n }) => countOf(live));
  const peak = counts.indexOf(counts.reduce((most, count) => Math.max(most, count), 0));
  const hints: Hint[] = [];
  let shown = Number.NEGATIVE_INFINITY;
  for (const [i, { line, live = 0n }] of lines.entries()) {
    if (i !== peak && Math.abs(counts[i] - shown) < Math.min(Math.max(counts[i] >> 3, 1), LARGEST_STEP)) continue;
    shown = counts[i];
    if (first <= line && line <= last) hints.push({ offset: statementSpan(file, line).to, ...describeLive(live, gpu) });
  }
  return hints;
}
