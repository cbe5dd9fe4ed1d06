/** A register that a kernel reads though no path has written it, and the launch has not loaded it. */
import type { Machine } from '../../codec/machine.js';
import { solveForward } from '../../graph/data-flow.js';
import { Code } from '../../isa/registers.js';
import {
  endOf,
  Flag,
  findAccess,
  firstOf,
  makeAccess,
  type PackedAccess,
  REGISTER_CODES,
  rangeOf,
  registerName,
} from '../../isa/summary/access.js';
import { perKind } from '../../isa/summary/summary.js';
import type { Block, Routine } from '../../program/flow/routine.js';
import type { Report } from '../findings.js';
import { type CheckedKernel, countPreloadedSgprs } from '../kernels.js';
import type { Program } from '../program.js';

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
    if (![Code.Vcc, Code.Vcc + 1, m0, Code.Scc].includes(code)) add(written, code, code + 1);
  }
  const packsIds = machine.has('cdna2') || processor.major >= 11;
  add(written, Code.Vgpr, Code.Vgpr + (packsIds ? 1 : kernel.header.workitemIds));
  return written;
}

/** The first register of an access that holds nothing, if that matters: for a plain value, only if none holds any. */
function firstUndefined(written: Written, access: PackedAccess): number {
  let first = -1;
  for (let code = endOf(access) - 1; code >= firstOf(access); code--) {
    if (!has(written, code)) first = code;
    else if (!(access & Flag.Address)) return -1;
  }
  return first;
}

/** Whether an instruction reads a range twice and writes it, as `v_xor_b32 v1, v1, v1` does to clear it. */
const clears = (accesses: readonly PackedAccess[], access: PackedAccess): boolean =>
  accesses.filter((other) => rangeOf(other) === rangeOf(access)).length > 2;

const SCALAR_SELECTS = ['s_cselect_b32', 's_cselect_b64'];

class Initialization {
  /** After these, any register may have been written. */
  private readonly writesAnything = perKind(({ flow, tags }) => flow === 'call' || tags.has('relative'));

  constructor(
    private readonly program: Program,
    private readonly report: Report,
  ) {}

  check(kernel: CheckedKernel, routine: Routine): void {
    const { graph, blocks } = routine;
    const initial = preloaded(kernel, routine.machine);
    const states = solveForward(graph, { initial, join, transfer: (node, before) => this.run(blocks[node], before) });
    // Code that could not be followed may write registers and come back, though not to the start.
    const isWhole = blocks.every(({ returns, tail }) => !returns && !tail);
    const reported = new Set<number>();
    for (const node of graph.reversePostorder.subarray(0, isWhole ? graph.size : 1)) {
      this.run(blocks[node], states[node], (index, access, code) => {
        if (reported.has(code) || (kernel.isCompiled && !(access & Flag.Address))) return;
        reported.add(code);
        this.blame(kernel, routine, index, access, code);
      });
    }
  }

  private run(
    block: Block,
    before: Written,
    found?: (index: number, access: PackedAccess, code: number) => void,
  ): Written {
    const { instructions } = this.program;
    const written = before.slice();
    for (let index = block.start; index < block.end; index++) {
      const { kind, accesses } = instructions[index];
      if (this.writesAnything(kind)) return written.fill(-1);
      // An accumulator that starts undefined stays so, however often a loop adds to it.
      let stale = -1;
      for (let at = 0; at < accesses.length; at++) {
        const access = accesses[at];
        const code = (access & (Flag.Read | Flag.Kept)) === Flag.Read ? firstUndefined(written, access) : -1;
        if (code < 0 || clears(accesses, access)) continue;
        found?.(index, access, code);
        if (access & (Flag.Sum | Flag.Write)) stale = rangeOf(access);
      }
      for (let at = 0; at < accesses.length; at++) {
        const access = accesses[at];
        if (access & Flag.Write && rangeOf(access) !== stale) add(written, firstOf(access), endOf(access));
      }
    }
    return written;
  }

  private blame(kernel: CheckedKernel, routine: Routine, index: number, access: PackedAccess, code: number): void {
    const isAddress = (access & Flag.Address) !== 0;
    const name = registerName(routine.machine, isAddress ? makeAccess(code, 1) : access);
    const { kind, accesses } = this.program.instructions[index];
    const selects = SCALAR_SELECTS.includes(kind.definition.op)
      ? code !== Code.Scc
      : !(access & Flag.Mask) && findAccess(accesses, Flag.Mask | Flag.Read) !== 0;
    let fix = 'write it first';
    // Earlier GPUs would have put a work-group ID here.
    const moved = kernel.header.preloads.filter(({ file }) => file === 'ttmp').length;
    const loaded = countPreloadedSgprs(kernel);
    if (code >= kernel.header.userSgprs && code < loaded + moved)
      fix += '; from gfx12 on, the work-group ID is in ttmp9 for x, and in the halves of ttmp7 for y and z';
    else if (code < routine.machine.registers.sgprCount)
      fix += `, or ask for the input with ${kernel.settings.sgprInputs}; the launch loads ${loaded} of the SGPRs`;
    else if (code === Code.Vgpr + 1 || code === Code.Vgpr + 2)
      fix += `; for a work-item ID, see ${kernel.settings.vgprInputs}`;
    this.report(
      {
        // A select may never choose its undefined side.
        severity: selects ? 'warning' : 'error',
        message: `${name} is read${isAddress ? ' to address memory' : ''}, but nothing has written or preloaded it`,
        fix,
      },
      this.program.spot(index),
    );
  }
}

export function uninitializedRegister(program: Program, report: Report): void {
  const initialization = new Initialization(program, report);
  for (const [kernel, routine] of program.kernels) initialization.check(kernel, routine);
}
