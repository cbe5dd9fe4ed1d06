/** What the commands that run the checker have in common. */
import { SILENCEABLE } from '../../check/check.js';
import { type AnyFinding, RULE_NAMES, toDiagnostic } from '../../check/findings.js';
import { formatDiagnostic } from '../../core/diagnostics.js';
import { refuse } from '../command.js';

/** The values of `--ignore`, each of which may be a list. */
export function readIgnored(lists: readonly string[] = []): string[] {
  const names = lists.flatMap((list) => list.split(','));
  const unknown = names.find((name) => !SILENCEABLE.includes(name));
  if (unknown === undefined) return names;
  const cases = SILENCEABLE.filter((name) => name.startsWith(`${unknown.split('/')[0]}/`));
  const known = cases.length > 0 ? cases : RULE_NAMES;
  return refuse(`--ignore takes ${known.join(', ')}; not '${unknown}'`);
}

export const formatFinding = (finding: AnyFinding): string => formatDiagnostic(toDiagnostic(finding));
