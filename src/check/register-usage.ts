/** How many registers of each file a kernel needs, with all that it calls. */
import { Code } from '../isa/registers.js';
import { endOf, firstOf } from '../isa/summary/access.js';
import type { Routine } from '../program/flow/routine.js';
import type { Program } from './program.js';
import { OwnPeak, Usage } from './rules/usage.js';

export interface RegisterUsage {
  readonly vgprs: Usage;
  readonly agprs: Usage | undefined;
  /** From gfx10 on, every wave has all the SGPRs. */
  readonly sgprs: Usage | undefined;
  readonly vcc: Usage | undefined;
}

/** How many registers of each file a routine's own instructions need. */
function peaksOf({ instructions }: Program, routine: Routine) {
  const [sgprs, vcc, vgprs, agprs] = Array.from({ length: 4 }, () => new OwnPeak(routine));
  const { sgprCount } = routine.machine.registers;
  const firstAgpr = routine.machine.has('cdna1') ? Code.Agpr : Infinity;
  for (let index = routine.start; index < routine.end; index++) {
    const { accesses } = instructions[index];
    for (let at = 0; at < accesses.length; at++) {
      const code = firstOf(accesses[at]);
      const end = endOf(accesses[at]);
      if (code >= firstAgpr) agprs.note(end - Code.Agpr, index);
      else if (code >= Code.Vgpr) vgprs.note(end - Code.Vgpr, index);
      else if (code < sgprCount) sgprs.note(end, index);
      else if (code === Code.Vcc || code === Code.Vcc + 1) vcc.note(end - Code.Vcc, index);
    }
  }
  return { sgprs, vcc, vgprs, agprs };
}

/** The program must have a routine. */
export function measureRegisters(program: Program): RegisterUsage {
  const { machine } = program.routines[0];
  const { major } = machine.processor;
  const peaks = program.routines.map((routine) => peaksOf(program, routine));
  const usageOf = (file: keyof RegisterUsage) => new Usage(peaks.map((each) => each[file]));
  return {
    vgprs: usageOf('vgprs'),
    agprs: machine.has('cdna1') ? usageOf('agprs') : undefined,
    sgprs: major < 10 ? usageOf('sgprs') : undefined,
    vcc: major < 10 ? usageOf('vcc') : undefined,
  };
}
