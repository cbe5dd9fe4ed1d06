/** Says why a breakpoint does not stop the wave. */
import type { WatchRequest } from '../../protocol/run.js';

const LIST = new Intl.ListFormat('en-GB');

const nameLines = (lines: readonly number[]): string =>
  `${lines.length === 1 ? 'line' : 'lines'} ${LIST.format(lines.map(String))}`;

export const explainIdle = (lines: readonly number[]): string =>
  lines.length > 0 ? `There is no instruction on ${nameLines(lines)}, so no wave stops there.` : '';

export function explainMissed({ workgroup, wave }: WatchRequest, lines: readonly number[]): string {
  const [x, y = 0, z = 0] = workgroup;
  return lines.length > 0 ? `Wave ${wave} of work-group (${x}, ${y}, ${z}) never reached ${nameLines(lines)}.` : '';
}
