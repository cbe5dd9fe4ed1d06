/** From allocated instructions to finished ones. */
import { Encoder } from '../../codec/encoder.js';
import { alignUp } from '../../core/numbers.js';
import { constant, type Instruction, instruction, type Register } from '../../isa/instruction.js';
import { Code } from '../../isa/registers.js';
import type { Summary } from '../../isa/summary/summary.js';
import { insertSync } from '../../sync/insert.js';
import type { QueueName } from '../../sync/waits/counters.js';
import { FRAME_POINTER, STACK_ALIGNMENT, STACK_POINTER } from '../abi/calling-convention.js';
import type { Allocation } from '../allocate/allocate.js';
import type { Emitted, Usage } from '../compiled.js';
import { type MachineFunction, stackUnit } from '../machine/code.js';
import { addIslands, tidyBranches } from './branches.js';
import { withClauses } from './issue/clauses.js';
import { Delays } from './issue/delays.js';
import { reorder } from './issue/reorder.js';
import { stallsOnResults } from './issue/timing.js';
import { issueModelOf } from './issue/traits.js';
import { cutAtLabels } from './labels.js';
import { saveRegisters } from './saves.js';
import { type Line, lineOf, Substitution } from './substitute.js';

/** A branch counts words in 16 bits, and a few need padding. No instruction has more than five. */
const REACH = 32_000;
const LONGEST = 5;

/** A function starts and ends with all that writes a register finished. */
const RESULT_QUEUES: readonly QueueName[] = ['vector', 'sampler', 'ray', 'lds', 'export', 'scalar'];

const linesOf = (instructions: readonly Instruction[]): Line[] => instructions.map((each) => lineOf(each));

function addSaves(func: MachineFunction, blocks: Line[][], substitution: Substitution, { carriers }: Allocation): void {
  const { prologue, epilogue } = saveRegisters(
    func,
    substitution,
    carriers.map((each) => substitution.real(each) as Register),
  );
  const drain = { ...lineOf(undefined), drains: RESULT_QUEUES };
  blocks[0].unshift(drain, ...linesOf(prologue));
  const last = blocks.find((lines) => lines.at(-1)?.instruction?.op === 's_set_pc_i64');
  last?.splice(-1, 0, ...linesOf(epilogue), drain);
}

function passFrame(func: MachineFunction): Instruction {
  func.frame.bytes = alignUp(func.frame.bytes, STACK_ALIGNMENT);
  const size = constant(func.frame.bytes * stackUnit(func));
  if (func.settings.isKernel) return instruction('s_mov_b32', [STACK_POINTER], [size]);
  return instruction('s_add_co_i32', [STACK_POINTER], [STACK_POINTER, size]);
}

/** Whether every branch reaches, if each instruction has so many words. Branches stand at the ends of their blocks. */
function reaches(blocks: readonly (readonly Emitted[])[], size: (line: Emitted) => number): boolean {
  const starts = [0];
  for (const lines of blocks) starts.push(lines.reduce((end, line) => end + size(line), starts[starts.length - 1]));
  const isNear = ({ target }: Emitted, block: number) =>
    target === undefined || Math.abs(starts[target] - starts[block + 1]) < REACH;
  return blocks.every((lines, block) => lines.every((line) => isNear(line, block)));
}

function inserted(made: Instruction, before: Line, summary: Summary): Line {
  const line = lineOf(made, before.origin);
  line.summary = summary;
  return line;
}

function withHints({ isa, settings }: MachineFunction, blocks: Line[][]): Line[][] {
  if (!isa.findOp('s_clause')) return blocks;
  const model = issueModelOf(settings.target);
  const delays = isa.findOp('s_delay_alu') && new Delays(model);
  return blocks.map((lines) => withClauses(delays ? delays.insertInto(lines) : lines, model));
}

function synchronize(func: MachineFunction, blocks: Line[][]): Emitted[][] {
  const { target, isKernel } = func.settings;
  const count = blocks.reduce((sum, { length }) => sum + length, 0);
  // Islands are added first, since a branch is part of some hazards.
  for (let spacing = 4096; ; spacing /= 2) {
    const routed = count > spacing ? addIslands(blocks, spacing) : blocks;
    const guarded = insertSync(routed, target, func.isa, inserted, { startsBusy: !isKernel });
    const code = withHints(func, guarded) as Emitted[][];
    const length = code.reduce((sum, lines) => sum + lines.length, 0);
    if (length * LONGEST < REACH || reaches(code, () => LONGEST)) return code;
    const encoder = new Encoder(target);
    if (reaches(code, (line) => (encoder.tryEncode(line.instruction) ? encoder.wordCount : LONGEST))) return code;
  }
}

/** The usage is its own, without that of what it calls. */
export function lower(func: MachineFunction, allocation: Allocation): { blocks: Emitted[][]; usage: Usage } {
  const { frame, filled, settings } = func;
  const substitution = new Substitution(func, allocation);
  const blocks = substitution.blocks();
  if (!settings.isKernel) addSaves(func, blocks, substitution, allocation);
  if (frame.movesStack) blocks[0][blocks[0].indexOf(substitution.passFrame)] = lineOf(passFrame(func));
  blocks[0].unshift(...linesOf(func.prologue));
  const pieces = cutAtLabels(blocks, substitution.labels);
  tidyBranches(pieces);
  const count = (first: number, end: number) => substitution.isUsed.subarray(first, end).lastIndexOf(1) + 1;
  const usage = {
    vgprs: Math.max(count(Code.Vgpr, Code.Agpr), filled.v),
    agprs: count(Code.Agpr, Code.End),
    sgprs: Math.max(count(0, Code.Vcc), filled.s, frame.movesStack || !settings.isKernel ? FRAME_POINTER.index + 1 : 0),
    usesVcc: count(Code.Vcc, Code.Vcc + 2) > 0,
    usesFlatScratch: false,
    scratchBytes: frame.bytes + frame.outgoingBytes,
    hasDynamicStack: false,
    vgprSpills: allocation.spills.v,
    sgprSpills: allocation.spills.s,
  };
  const ordered = stallsOnResults(func.isa) ? reorder(pieces, issueModelOf(settings.target)) : pieces;
  return { blocks: synchronize(func, ordered), usage };
}
