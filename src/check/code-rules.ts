/** The rules that read instructions. A plain build runs none of them, so `build` loads this only when it is called. */
import { HAZARD_NAMES } from '../sync/hazards/model.js';
import type { Policy } from '../sync/model.js';
import { type Report, RULE_NAMES, type RuleName } from './findings.js';
import { Program } from './program.js';
import { loadPastArguments } from './rules/arguments-size.js';
import { ERRATUM_NAMES } from './rules/errata.js';
import { hazard, XNACK_CLAUSE } from './rules/hazard.js';
import type { Headers } from './rules/headers.js';
import { ldsSize } from './rules/lds-size.js';
import { missingEnd } from './rules/missing-end.js';
import { missingWait, WAIT_CASES } from './rules/missing-wait.js';
import { CALLEE, registerCount } from './rules/register-count.js';
import { staleCounts } from './rules/stale-counts.js';
import { uninitializedRegister } from './rules/uninitialized-register.js';

const CODE_RULES: Partial<Record<RuleName, (program: Program, report: Report) => void>> = {
  'missing-wait': missingWait,
  hazard,
  'register-count': registerCount,
  'lds-size': ldsSize,
  'uninitialized-register': uninitializedRegister,
  'metadata-mismatch'(program, report) {
    loadPastArguments(program, report);
    staleCounts(program, report);
  },
  'missing-end': missingEnd,
};

/** Every name that can be silenced. */
export function silenceableNames(): string[] {
  return [
    ...RULE_NAMES,
    ...[...HAZARD_NAMES, XNACK_CLAUSE, ...ERRATUM_NAMES].map((name) => `hazard/${name}`),
    ...WAIT_CASES.map((name) => `missing-wait/${name}`),
    `register-count/${CALLEE}`,
  ];
}

export type CodeChecker = (rule: RuleName, report: Report) => void;

/** The code is traced once, for the first rule that reads it. */
export function codeChecker({ image, kernels }: Headers, policy: Policy, wavefrontSize?: 32 | 64): CodeChecker {
  let program: Program | undefined;
  return (rule, report) => {
    const onCode = CODE_RULES[rule];
    if (!onCode) return;
    if (image.target.isa.major === 0) image.file.fail('it names no GPU, so its instructions cannot be read');
    program ??= new Program(image, kernels, policy, wavefrontSize);
    onCode(program, report);
  };
}
