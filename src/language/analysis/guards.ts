/** The waits and guards that `check --fix` would write, as changes to the main file. */
import { fixSource } from '../../api/build/fix.js';
import { utf8Text } from '../../core/text/text.js';
import type { Project } from '../project.js';
import type { TextChange } from '../text/named-target.js';
import { withAssembler } from './survey.js';

/** The changes are insertions, in the order of the text. */
export function missingGuards(project: Project): TextChange[] {
  const fixed = withAssembler(project, (file, options) => fixSource(file, options, { strict: project.strict }));
  if (!fixed) return [];
  const { bytes, isAdded } = fixed;
  const changes: TextChange[] = [];
  let from = 0;
  for (let end = 0, start = isAdded.indexOf(1); start >= 0; start = isAdded.indexOf(1, end)) {
    from += utf8Text(bytes.subarray(end, start)).length;
    // A statement follows each insertion.
    end = isAdded.indexOf(0, start);
    changes.push({ from, to: from, insert: utf8Text(bytes.subarray(start, end)) });
  }
  return changes;
}
