/** An access to LDS that the kernel has not asked for. */

import { plural } from '../../core/text/text.js';
import { perKind, type Summary } from '../../isa/summary/summary.js';
import { accessesLds } from '../../sync/waits/ordering.js';
import type { Report } from '../findings.js';
import { hasDynamicLds, headerSpot } from '../kernels.js';
import type { Program } from '../program.js';
import { measureUsage, type Usage } from './usage.js';

export function ldsSize(program: Program, report: Report): void {
  const touchesLds = perKind((kind) => kind.tags.has('to-lds') || accessesLds(kind));
  // An access reaches at least the byte at its constant offset, unless its address is negative.
  const measure = ({ kind, instruction }: Summary) =>
    (kind.unit === 'ds' ? (instruction.modifiers.offset ?? 0) : 0) + 1;
  let usage: Usage | undefined;
  for (const [kernel, routine] of program.kernels) {
    const { name, isCompiled, settings } = kernel;
    const { ldsBytes } = kernel.header;
    // A compiler counts all the static LDS, so what lies beyond is added at launch, which older metadata cannot say.
    if (isCompiled || hasDynamicLds(kernel)) continue;
    usage ??= measureUsage(program, touchesLds, measure);
    const peak = usage.beyond(routine, ldsBytes);
    if (!peak) continue;
    const what = ldsBytes === 0 ? 'LDS is used' : `offset ${peak.amount - 1} of LDS is used`;
    report(
      {
        severity: ldsBytes === 0 && !peak.isGuess ? 'error' : 'warning',
        message: `${what}, but ${name} has ${ldsBytes === 0 ? 'none' : `only ${plural(ldsBytes, 'byte')}`}`,
        fix: `raise ${settings.lds}, or list a dynamic_shared_pointer or hidden_dynamic_lds_size argument if the launch adds LDS`,
      },
      program.spot(peak.index),
      { ...headerSpot(kernel), message: "the kernel's header is here" },
    );
  }
}
