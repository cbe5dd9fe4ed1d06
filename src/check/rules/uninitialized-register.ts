/** A register that a kernel reads though no path has written it, and the launch has not loaded it. */
import type { Machine } from '../../codec/machine.js';
import { Code } from '../../isa/registers.js';
import { type Access, endOf, firstOf, makeAccess, REGISTER_CODES, Role, rangeOf, SCC } from '../access.js';
import { solve } from '../data-flow.js';
import type { Report } from '../findings.js';
import type { Instructions } from '../instructions.js';
import { type CheckedKernel, countPreloadedSgprs } from '../kernels.js';
import { Flow, perOperation } from '../operations.js';
import { type Program, registerName } from '../program.js';
import type { Block, Routine } from '../routine.js';

/** A bit for each register that may hold a value. A plain array, since a small typed one is slow to make. */
type Written = number[];

const has = (written: Written, code: number): boolean => (written[code >> 5] & (1 << code)) !== 0;

function add(written: Written, first: number, end: number): void {
  for (let code = first; code < end; code++) written[code >> 5] |= 1 << code;
}

function join(known: Written, arriving: Written): Written {
  const addsNothing = known === arriving || known.every((bits, i) => (arriving[i] & ~bits) === 0);
  return addsNothing ? known : known.map((bits, i) => bits | arriving[i]);
}

function preloaded(kernel: CheckedKernel, machine: Machine): Written {
  const { registers, processor } = machine;
  const written = new Array<number>(Math.ceil(REGISTER_CODES / 32)).fill(0);
  const m0 = registers.codeOf('m0');
  add(written, 0, countPreloadedSgprs(kernel));
  // The hardware or the trap handler looks after the other special registers.
  for (let code = registers.sgprCount; code < Code.Vgpr; code++) {
    if (![Code.Vcc, Code.Vcc + 1, m0, SCC].includes(code)) add(written, code, code + 1);
  }
  const packsIds = machine.has('cdna2') || processor.major >= 11;
  add(written, Code.Vgpr, Code.Vgpr + (packsIds ? 1 : kernel.header.workitemIds));
  return written;
}

/** The first register of an access that holds nothing, if that matters: for a plain value, only if none holds any. */
function firstUndefined(written: Written, access: Access): number {
  let first = -1;
  for (let code = endOf(access) - 1; code >= firstOf(access); code--) {
    if (!has(written, code)) first = code;
    else if (!(access & Role.Address)) return -1;
  }
  return first;
}

/** Whether an instruction reads a range twice and writes it, as `v_xor_b32 v1, v1, v1` does to clear it. */
function clears(instructions: Instructions, index: number, access: Access): boolean {
  const own = instructions.accesses.subarray(instructions.accessStart(index), instructions.accessEnd(index));
  return own.filter((other) => rangeOf(other) === rangeOf(access)).length > 2;
}

class Initialization {
  /** After these, any register may have been written. */
  private readonly writesAnything = perOperation(
    ({ flow, tags, setsBanks }) => flow === Flow.Call || tags.has('relative') || setsBanks,
  );

  constructor(
    private readonly program: Program,
    private readonly report: Report,
  ) {}

  check(kernel: CheckedKernel, routine: Routine): void {
    const { blocks } = routine;
    const initial = preloaded(kernel, routine.decoder.machine);
    const states = solve(blocks, { initial, join, transfer: (block, before) => this.run(block, before) });
    // Code that could not be followed may write registers and come back, though not to the start.
    const isWhole = blocks.every(({ returns, tail }) => !returns && !tail);
    const reported = new Set<number>();
    for (const block of isWhole ? blocks : blocks.slice(0, 1)) {
      this.run(block, states[block.order], (index, access, code) => {
        if (reported.has(code) || (kernel.isCompiled && !(access & Role.Address))) return;
        reported.add(code);
        this.blame(kernel, routine, index, access, code);
      });
    }
  }

  private run(block: Block, before: Written, found?: (index: number, access: Access, code: number) => void): Written {
    const { instructions } = this.program;
    const { accesses } = instructions;
    const written = before.slice();
    for (let index = block.start; index < block.end; index++) {
      if (this.writesAnything(instructions.operation(index))) return written.fill(-1);
      const start = instructions.accessStart(index);
      const end = instructions.accessEnd(index);
      // An accumulator that starts undefined stays so, however often a loop adds to it.
      let stale = -1;
      for (let at = start; at < end; at++) {
        const access = accesses[at];
        const code = (access & (Role.Read | Role.Kept)) === Role.Read ? firstUndefined(written, access) : -1;
        if (code < 0 || clears(instructions, index, access)) continue;
        found?.(index, access, code);
        if (access & (Role.Sum | Role.Write)) stale = rangeOf(access);
      }
      for (let at = start; at < end; at++) {
        const access = accesses[at];
        if (access & Role.Write && rangeOf(access) !== stale) add(written, firstOf(access), endOf(access));
      }
    }
    return written;
  }

  private blame(kernel: CheckedKernel, routine: Routine, index: number, access: Access, code: number): void {
    const isAddress = (access & Role.Address) !== 0;
    const name = registerName(routine, isAddress ? makeAccess(code, 1, Role.Read) : access);
    const selects = !(access & Role.Mask) && this.program.instructions.find(index, Role.Mask | Role.Read) !== 0;
    let fix = 'write it first';
    if (code < routine.decoder.machine.registers.sgprCount)
      fix += `, or ask for the input with ${kernel.settings.sgprInputs}; the launch loads ${countPreloadedSgprs(kernel)} of the SGPRs`;
    else if (code === Code.Vgpr + 1 || code === Code.Vgpr + 2)
      fix += `; for a work-item ID, see ${kernel.settings.vgprInputs}`;
    this.report(
      {
        // A select may never choose its undefined side.
        severity: selects ? 'warning' : 'error',
        message: `${name} is read${isAddress ? ' to address memory' : ''}, but nothing has written or preloaded it`,
        fix,
      },
      this.program.spot(routine, index),
    );
  }
}

export function uninitializedRegister(program: Program, report: Report): void {
  const initialization = new Initialization(program, report);
  for (const [kernel, routine] of program.kernels) initialization.check(kernel, routine);
}
