/** A register that the kernel's header does not allocate, in the kernel or in what it calls. */

import { alignUp } from '../../core/numbers.js';
import { plural } from '../../core/text/text.js';
import { ACCUM_GRANULE, extraSgprs, SGPR_BLOCK } from '../../object/occupancy.js';
import type { Routine } from '../../program/flow/routine.js';
import type { Report } from '../findings.js';
import { type CheckedKernel, headerSpot } from '../kernels.js';
import type { Program } from '../program.js';
import { measureUsage, type Peak, type Usage } from './usage.js';

class RegisterCounter {
  private readonly vgprs: Usage;
  private readonly agprs: Usage | undefined;
  private readonly sgprs: Usage | undefined;
  private readonly vcc: Usage | undefined;
  private readonly allocation: Usage | undefined;

  constructor(
    private readonly program: Program,
    private readonly report: Report,
  ) {
    const { major } = program.image.target.processor;
    ({ vgprs: this.vgprs, agprs: this.agprs, sgprs: this.sgprs, vcc: this.vcc } = program.registerUsage);
    this.allocation =
      major >= 12
        ? measureUsage(
            program,
            ({ tags }) => tags.has('allocates'),
            () => 1,
          )
        : undefined;
  }

  check(kernel: CheckedKernel, routine: Routine): void {
    this.checkScalars(kernel, routine);
    // With dynamic VGPRs, the code asks for more as it goes.
    if (!this.allocation?.beyond(routine, 0)) this.checkVectors(kernel, routine);
  }

  private checkVectors(kernel: CheckedKernel, routine: Routine): void {
    const { header, settings } = kernel;
    const { accumOffset } = header;
    const vgprs = header.vgprs + header.sharedVgprs;
    // Where both kinds share a file, a kernel with no AGPRs may name all of it as VGPRs.
    const forVgprs = this.agprs?.beyond(routine, 0) ? Math.min(vgprs, accumOffset ?? vgprs) : vgprs;
    const forAgprs = Math.max(0, vgprs - (accumOffset ?? 0));
    const vgpr = this.vgprs.beyond(routine, forVgprs);
    const agpr = this.agprs?.beyond(routine, forAgprs);
    if (!vgpr && !agpr) return;
    const [v, a] = [this.vgprs, this.agprs].map((usage) => usage?.beyond(routine, 0)?.amount ?? 0);
    let fix = `set ${settings.vgprs} to cover ${Math.max(v, a, vgpr?.amount ?? 0)} registers`;
    if (accumOffset !== undefined) {
      const offset = Math.max(accumOffset, Math.ceil(Math.max(v, vgpr?.amount ?? 0) / ACCUM_GRANULE) * ACCUM_GRANULE);
      fix = `set .amdhsa_accum_offset to ${offset} and ${settings.vgprs} to ${offset + a}`;
    }
    if (vgpr) this.exceeds(kernel, vgpr, 'v', plural(forVgprs, 'VGPR'), fix);
    if (agpr) this.exceeds(kernel, agpr, 'a', plural(forAgprs, 'AGPR'), fix);
  }

  private checkScalars(kernel: CheckedKernel, routine: Routine): void {
    const vcc = this.vcc?.beyond(routine, 0) !== undefined;
    const special = extraSgprs(this.program.image.target.processor, { vcc, flatScratch: false, xnackMask: false });
    const peak = this.sgprs?.beyond(routine, kernel.header.sgprs - special);
    if (!peak) return;
    const has = `${plural(kernel.header.sgprs, 'SGPR')}${special > 0 ? `, of which special registers take ${special}` : ''}`;
    // From gfx8 on, the hardware allocates in blocks twice as large as those that the header counts.
    const isSpared =
      this.program.image.target.processor.major >= 8 &&
      peak.amount + special <= alignUp(kernel.header.sgprs, 2 * SGPR_BLOCK);
    const fix = `set ${kernel.settings.sgprs} to cover ${peak.amount} registers`;
    this.exceeds(kernel, peak, 's', has, fix, isSpared);
  }

  private exceeds(
    kernel: CheckedKernel,
    { amount, routine, index, isGuess }: Peak,
    prefix: string,
    has: string,
    fix: string,
    isSpared = false,
  ): void {
    const isOwn = routine === this.program.kernels.get(kernel);
    const where = isOwn ? '' : ` in a function that the kernel ${isGuess ? 'may call' : 'calls'}`;
    this.report(
      {
        case: isOwn ? undefined : CALLEE,
        severity: isGuess || isSpared ? 'warning' : 'error',
        message: `${prefix}${amount - 1} is used${where}, but ${kernel.name} has only ${has}`,
        fix,
      },
      this.program.spot(index),
      { ...headerSpot(kernel), message: "the kernel's header is here" },
    );
  }
}

/** The case of a register in a callee. */
export const CALLEE = 'callee';

export function registerCount(program: Program, report: Report): void {
  if (program.kernels.size === 0) return;
  const counter = new RegisterCounter(program, report);
  for (const [kernel, routine] of program.kernels) counter.check(kernel, routine);
}
