/** The options that the commands which run the checker share. */
import { silenceableNames } from '../../check/code-rules.js';
import { type AnyFinding, RULE_NAMES, toDiagnostic } from '../../check/findings.js';
import { formatDiagnostic } from '../../core/diagnostics.js';
import { refuse } from '../command.js';

/** The values of `--ignore`, each of which may be a list. The checker's rules are taken beside a command's own. */
export function readIgnored(lists: readonly string[] = [], rules: readonly string[] = RULE_NAMES): string[] {
  const names = lists.flatMap((list) => list.split(','));
  const unknown = names.find((name) => !rules.includes(name) && !silenceableNames().includes(name));
  if (unknown === undefined) return names;
  const cases = silenceableNames().filter((name) => name.startsWith(`${unknown.split('/')[0]}/`));
  const known = cases.length > 0 ? cases : rules;
  return refuse(`--ignore takes ${known.join(', ')}; not '${unknown}'`);
}

export const formatFinding = (finding: AnyFinding): string => formatDiagnostic(toDiagnostic(finding));
