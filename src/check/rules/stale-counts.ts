/** A register that the header allocates and the metadata does not count, as after an edit of the header alone. */
import { plural } from '../../core/text/text.js';
import type { Report } from '../findings.js';
import { hasStaleVgprCount } from '../kernels.js';
import type { Program } from '../program.js';
import type { Usage } from './usage.js';

export function staleCounts(program: Program, report: Report): void {
  for (const [kernel, routine] of program.kernels) {
    const { name, header, metadata } = kernel;
    if (!metadata) continue;
    function compare(usage: Usage | undefined, prefix: string, stated: number | undefined, allocated: number): void {
      // Authors leave a count that nothing needs at 0, and `register-count` reports what the header lacks.
      const peak = stated ? usage?.beyond(routine, stated) : undefined;
      if (!stated || !peak || peak.isGuess || peak.amount > allocated) return;
      const count = plural(stated, `${prefix.toUpperCase()}GPR`);
      const message = `${prefix}${peak.amount - 1} is used, but the metadata of ${name} counts only ${count}`;
      report({ severity: 'warning', message, fix: 'raise the count in the metadata' }, program.spot(peak.index));
    }
    const { vgprs, agprs, sgprs } = program.registerUsage;
    if (!hasStaleVgprCount(kernel, program.image)) compare(vgprs, 'v', metadata.vgprs, header.vgprs);
    compare(agprs, 'a', metadata.agprs, header.vgprs - (header.accumOffset ?? 0));
    compare(sgprs, 's', metadata.sgprs, header.sgprs);
  }
}
