/**
 * Allocated code as moves. A *name* is a word of a register as the code had it before allocation. A *place* is a real
 * register, a lane of one, or a word of the frame. A real register is its own name, and a constant its own name and place.
 */
import type { Operand, Register } from '../../isa/instruction.js';
import { Code } from '../../isa/registers.js';
import { firstWordOf } from '../allocate/live-ranges.js';
import {
  FIRST_VIRTUAL,
  type Inst,
  isIn,
  type MachineBlock,
  type MachineFunction,
  Mark,
  wordOf,
} from '../machine/code.js';
import { COPY, UNDEFINE } from '../machine/operations.js';

/** What a name or a place gets in place of another: any value, the wrong one, or a word of the step's own results. */
export const UNDEFINED = -1;
export const DESTROYED = -2;
export const FIRST_RESULT = -3;

export const MOST_LANES = 64;
const FIRST_LANE = 2 ** 31;
const FIRST_FRAME_BYTE = 2 ** 32;
export const FIRST_CONSTANT = 2 ** 33;

export const laneOf = (code: number, lane: number): number => FIRST_LANE + code * MOST_LANES + lane;

export function describePlace(place: number): string {
  if (place >= FIRST_CONSTANT) return `the constant ${place - FIRST_CONSTANT}`;
  if (place >= FIRST_FRAME_BYTE) return `byte ${place - FIRST_FRAME_BYTE} of the frame`;
  if (place >= FIRST_LANE) return `a lane of ${describePlace(Math.floor((place - FIRST_LANE) / MOST_LANES))}`;
  return place >= Code.Agpr ? `a${place - Code.Agpr}` : place >= Code.Vgpr ? `v${place - Code.Vgpr}` : `s${place}`;
}

/** A place must hold the value of a name. */
export interface Need {
  readonly name: number;
  readonly place: number;
  readonly isScalar: boolean;
  /** The instruction that reads it. */
  readonly user: Inst;
}

type Move = readonly [to: number, from: number];

/** The needs hold before the moves, which are all made at once. */
export interface Step {
  readonly inst: Inst;
  readonly needs: Need[];
  readonly names: Move[];
  readonly places: Move[];
}

interface Operands {
  readonly defs: readonly Operand[];
  readonly uses: readonly Operand[];
}

/** What allocation starts from. It may change an instruction's operands, drop copies, and add moves of its own. */
export class Original {
  readonly blocks: readonly (readonly Inst[])[];
  readonly operands = new Map<Inst, Operands>();
  readonly frameBytes: number;

  constructor({ blocks, frame }: MachineFunction) {
    this.blocks = blocks.map(({ insts }) => insts.slice());
    this.frameBytes = frame.bytes;
    for (const insts of this.blocks)
      for (const inst of insts) this.operands.set(inst, { defs: inst.defs.slice(), uses: inst.uses.slice() });
  }
}

export class WrongAllocation extends Error {
  constructor({ operation }: Inst, problem: string) {
    super(`after allocation, ${operation.op} ${problem}`);
  }
}

const isScalar = (operand: Operand): boolean => !isIn('v', operand) && !isIn('a', operand);

/** Empty for what the allocator does not hand out, such as EXEC. */
function namesOf(operand: Operand): number[] {
  const first = firstWordOf(operand);
  return first < 0 ? [] : Array.from({ length: (operand as Register).size }, (_, i) => first + i);
}

const constantWords = (operand: Operand, size: number): number[] =>
  Array.from({ length: size }, (_, i) => FIRST_CONSTANT + ((wordOf(operand, i) as { value: number }).value >>> 0));

/** A copy between a scalar and a vector makes a new value, since the two are live along different edges. */
const isMove = ({ operation }: Inst, { defs: [to], uses: [from] }: Operands): boolean =>
  operation === COPY && (from.kind === 'constant' || (firstWordOf(from) >= 0 && isScalar(from) === isScalar(to)));

const movesOf = (to: readonly number[], from: readonly number[]): Move[] => to.map((each, i) => [each, from[i]]);
const resultsIn = (words: readonly number[]): Move[] => words.map((each, i) => [each, FIRST_RESULT - i]);

export class StepMaker {
  /** The constants that the allocator has put in registers of its own, as addresses. */
  private readonly addresses = new Map<number, number>();

  constructor(
    private readonly func: MachineFunction,
    private readonly original: Original,
    private readonly codeOf: (word: number) => number,
  ) {}

  /** An instruction that was dropped still has its effect on the names, just after the one that it followed. */
  stepsOf({ index, insts }: MachineBlock): Step[] {
    const before = this.original.blocks[index];
    const kept = new Set(insts);
    const steps: Step[] = [];
    let next = 0;
    const passDropped = () => {
      for (; next < before.length && !kept.has(before[next]); next++) steps.push(this.withNames(before[next]));
    };
    passDropped();
    for (const inst of insts) {
      const isOriginal = this.original.operands.has(inst);
      if (isOriginal && inst !== before[next++]) throw new WrongAllocation(inst, 'is out of order');
      steps.push(isOriginal ? this.keptStep(inst) : this.addedStep(inst));
      if (isOriginal) passDropped();
    }
    return steps;
  }

  placesOf(operand: Operand): number[] {
    return namesOf(operand).map((word) => (word >= FIRST_VIRTUAL ? this.codeOf(word) : word));
  }

  private withNames(inst: Inst): Step {
    const operands = this.original.operands.get(inst) as Operands;
    const written = operands.defs.flatMap(namesOf);
    const [from] = operands.uses;
    let names = resultsIn(written);
    if (inst.operation === UNDEFINE) names = written.map((name) => [name, UNDEFINED]);
    else if (isMove(inst, operands))
      names = movesOf(written, from.kind === 'constant' ? constantWords(from, written.length) : namesOf(from));
    return { inst, needs: [], names, places: [] };
  }

  private copiedPlaces({ defs: [to], uses: [from] }: Inst): Move[] {
    const written = this.placesOf(to);
    return movesOf(written, from.kind === 'constant' ? constantWords(from, written.length) : this.placesOf(from));
  }

  private needsOf(user: Inst, named: Operand, placed: Operand): Need[] {
    const places = this.placesOf(placed);
    return namesOf(named).map((name, i) => ({ name, place: places[i], isScalar: isScalar(named), user }));
  }

  private keptStep(inst: Inst): Step {
    const operands = this.original.operands.get(inst) as Operands;
    const step = this.withNames(inst);
    if (inst.operation === UNDEFINE) return step;
    if (isMove(inst, operands) && step.names.length > 0) return { ...step, places: this.copiedPlaces(inst) };
    const needs = operands.uses.flatMap((use, i) => this.needsOf(inst, use, inst.uses[i]));
    const written = inst.defs.flatMap((def) => this.placesOf(def));
    if (new Set(written).size < written.length) throw new WrongAllocation(inst, 'has two results in one register');
    for (const { name, place } of needs) {
      const tied = step.names.findIndex(([to]) => to === name);
      if (tied >= 0 && written[tied] !== place) throw new WrongAllocation(inst, 'has its tied operands apart');
      if (tied < 0 && inst.marks & Mark.EarlyClobber && written.includes(place))
        throw new WrongAllocation(inst, `writes ${describePlace(place)} before it has read it`);
    }
    return { ...step, needs, places: resultsIn(written) };
  }

  private addedStep(inst: Inst): Step {
    const { operation, defs, uses } = inst;
    const step: Step = { inst, needs: [], names: [], places: [] };
    if (operation === UNDEFINE) return step;
    if (operation === COPY) {
      if (uses[0].kind === 'constant') this.addresses.set(firstWordOf(defs[0]), uses[0].value);
      return { ...step, places: this.copiedPlaces(inst) };
    }
    if (operation.unit === 'vmem') return this.spillStep(inst);
    const [[to], [from], lane] = [this.placesOf(defs[0]), this.placesOf(uses[0]), uses[1]];
    if (lane?.kind === 'constant' && operation.op === 'v_readlane_b32')
      step.places.push([to, laneOf(from, lane.value)]);
    else if (lane?.kind === 'constant' && operation.op === 'v_writelane_b32')
      step.places.push([laneOf(to, lane.value), from], [to, DESTROYED]);
    else throw new WrongAllocation(inst, 'was added, and is no move that the check knows');
    return step;
  }

  private spillStep(inst: Inst): Step {
    const { defs, uses, modifiers } = inst;
    const needs = uses.filter(isScalar).flatMap((use) => this.needsOf(inst, use, use));
    const vectors = uses.filter((use): use is Register => !isScalar(use));
    const address = vectors.find(({ index }) => this.addresses.has(index));
    const base = address ? (this.addresses.get(address.index) as number) : 0;
    if (address) needs.push({ ...this.needsOf(inst, address, address)[0], name: FIRST_CONSTANT + base });
    const registers = this.placesOf(defs[0] ?? vectors.find((each) => each !== address));
    const start = base + Number(modifiers.offset ?? 0);
    if (start < this.original.frameBytes || start + 4 * registers.length > this.func.frame.bytes)
      throw new WrongAllocation(inst, `has byte ${start} of the frame, which is not for spills`);
    const slots = registers.map((_, i) => FIRST_FRAME_BYTE + start + 4 * i);
    return { inst, needs, names: [], places: defs.length > 0 ? movesOf(registers, slots) : movesOf(slots, registers) };
  }
}
