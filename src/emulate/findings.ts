import type { Site, Sites } from './sites.js';
import {
  CHECK_RULES,
  type CheckRule,
  coordinatesOf,
  type FaultRule,
  type PlacedFault,
  type Triple,
  type WaveInstruction,
} from './state/plan.js';

/** An instruction as one wave ran it. */
export interface WaveSite extends Site {
  readonly workgroup: Triple;
  /** Its number in the work-group. */
  readonly wave: number;
}

/** A mistake that a run met. It has the fields of the checker's findings, and says which wave first made it. */
export interface RunFinding extends WaveSite {
  readonly rule: FaultRule | CheckRule;
  /** An error is certain, and a warning is likely. */
  readonly severity: 'error' | 'warning';
  readonly message: string;
  readonly fix: string;
  readonly file: string;
  readonly lane?: number;
  /** The address that was accessed or jumped to, in hexadecimal. */
  readonly memoryAddress?: string;
  /** How often waves made this mistake at this instruction. */
  readonly count: number;
  /** The other party, such as the access that this one races with. */
  readonly cause?: WaveSite & { readonly message: string };
}

/** Whether a finding ends the launch. One that only a checked run reports does not. */
export const endsLaunch = ({ rule }: RunFinding): boolean => !CHECK_RULES.some((each) => each === rule);

export function describeFault(fault: PlacedFault, file: string, groups: Triple, sites: Sites): RunFinding {
  const { rule, message, fix, lane, memoryAddress, cause, count = 1, isCertain = true } = fault;
  const siteOf = ({ pc, group, wave }: WaveInstruction): WaveSite => ({
    ...sites.at(pc),
    workgroup: coordinatesOf(group, groups),
    wave,
  });
  const site = siteOf(fault);
  const again = count > 1 ? ` (${count} times in all)` : '';
  return {
    rule,
    severity: isCertain ? 'error' : 'warning',
    message: `in wave ${site.wave} of work-group (${site.workgroup.join(', ')}), ${message}${again}`,
    fix,
    file,
    ...site,
    lane,
    memoryAddress,
    count,
    cause: cause && { message: cause.message, ...siteOf(cause) },
  };
}
