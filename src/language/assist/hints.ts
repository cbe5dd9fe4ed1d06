/** The counts of live registers that are shown at the ends of lines. */
import { plural } from '../../core/text.js';
import { Code } from '../../isa/registers.js';
import type { Survey } from '../analysis/survey.js';
import type { SourceFile } from '../project.js';
import { statementSpan, textOf } from '../text/text.js';
import { machineOf } from './vocabulary.js';

export interface Hint {
  readonly offset: number;
  readonly label: string;
  readonly tooltip: string;
}

/** Their instructions come after the line, where a hint on it would mislead. */
const OPENS_BLOCK = /^\.(?:rept?|irpc?|include|kernel)\b/i;

function describe(registers: bigint, prefix: string): { count: number; names: string[] } {
  const runs = [...[...registers.toString(2)].reverse().join('').matchAll(/1+/g)];
  return {
    count: runs.reduce((sum, [run]) => sum + run.length, 0),
    names: runs.map(({ 0: { length }, index }) => prefix + (length > 1 ? `[${index}:${index + length - 1}]` : index)),
  };
}

/** From line `first` to line `last`. Only a line that changes the count has one, so that they do not clutter. */
export function liveHints(file: SourceFile, { code, gpu }: Survey, first: number, last: number): Hint[] {
  const hasAgprs = machineOf(gpu)?.has('cdna1');
  const vgprCount = Code.Agpr - Code.Vgpr;
  const lines = [...code.values()].filter((each) => each.file === file.name && each.line <= last);
  const hints: Hint[] = [];
  const shown = lines
    .sort((a, b) => a.line - b.line)
    .filter(({ line, live }) => live !== undefined && !OPENS_BLOCK.test(textOf(file, statementSpan(file, line))));
  let previous = '';
  // The line before the first decides whether that one has a hint.
  for (const { line, live = 0n } of shown.filter((_, i) => (shown[i + 1]?.line ?? first) >= first)) {
    const vgprs = describe(hasAgprs ? BigInt.asUintN(vgprCount, live) : live, 'v');
    const agprs = describe(hasAgprs ? live >> BigInt(vgprCount) : 0n, 'a');
    const label = plural(vgprs.count, 'VGPR') + (agprs.count > 0 ? `, ${plural(agprs.count, 'AGPR')}` : '');
    const tooltip = `Live after this line: ${[...vgprs.names, ...agprs.names].join(', ') || 'none'}`;
    if (label !== previous && line >= first) hints.push({ offset: statementSpan(file, line).to, label, tooltip });
    previous = label;
  }
  return hints;
}
