/**
 * A function as instructions on virtual registers. These are numbered word by word from `FIRST_VIRTUAL` on, in one
 * sequence for all files, so a part of a range is a range too. A lower number is a real register.
 */
import type { Constant, Instruction, Modifiers, Operand, Register } from '../../isa/instruction.js';
import type { InstructionSet } from '../../isa/instruction-set.js';
import type { Instruction as IrInstruction } from '../../llvm-ir/module.js';
import type { QueueName } from '../../sync/waits/counters.js';
import type { Reference } from '../compiled.js';
import type { File } from '../ir/node.js';
import type { Settings } from '../settings.js';
import type { Operation } from './operations.js';

export const FIRST_VIRTUAL = 1024;
export const NO_MODIFIERS: Modifiers = {};

export enum Mark {
  None = 0,
  /** It stays even if nothing uses its results. */
  Kept = 1 << 0,
  /** Its results share no register with its sources. */
  EarlyClobber = 1 << 1,
  /** It writes lanes that are not active. */
  AllLanes = 1 << 2,
  /** It destroys the registers that a callee need not keep. */
  Call = 1 << 3,
}

/** A line of inline assembly: an instruction, a label, or a branch to one. */
export type Verbatim = Instruction | { readonly label: object; readonly branch?: Instruction };

/**
 * It may list more operands than its row has: the real registers that it uses without naming them, and a result that it
 * reads too.
 */
export class Inst {
  marks = Mark.None;
  target: MachineBlock | undefined = undefined;
  reference: Reference | undefined = undefined;
  drains: readonly QueueName[] | undefined = undefined;
  /** Gives its instructions, once the operands are real registers. */
  expand: ((defs: readonly Operand[], uses: readonly Operand[]) => readonly Verbatim[]) | undefined = undefined;

  constructor(
    public operation: Operation,
    public defs: Operand[],
    public uses: Operand[],
    public modifiers: Modifiers,
    readonly origin: IrInstruction | undefined,
  ) {}
}

export class MachineBlock {
  insts: Inst[] = [];
  /** Where the wave may come from, which is what counts for an SGPR, and where a lane may, for a VGPR. */
  readonly wavePredecessors: MachineBlock[] = [];
  readonly lanePredecessors: MachineBlock[] = [];
  /** The blocks at which other lanes may be waiting while it runs. */
  waiting: readonly MachineBlock[] = [];

  constructor(
    readonly index: number,
    readonly loopDepth: number,
  ) {}
}

export class Virtual {
  /** It is written in several places, unlike a value of the SSA form. */
  isVariable = false;
  /** It has a bit for each lane, so VCC suits it. */
  isMask = false;
  /** It lives only round one instruction, so spilling it would gain nothing. */
  isUnspillable = false;
  /** It has its register, in all lanes, from the start of the function to the end. */
  isPinned = false;

  constructor(
    readonly file: File,
    readonly first: number,
    readonly size: number,
    readonly alignment: number,
    /** The index of the block of the SSA form that defines it. */
    readonly home: number,
  ) {}
}

export interface Frame {
  /** For each work-item. Spills add to it. */
  bytes: number;
  /** Where scratch is reached as a buffer, its resource. The stack pointer then counts the bytes of a whole wave. */
  buffer: Register | undefined;
  /** What holds the frame's address. A kernel's is at zero. */
  base: Register | undefined;
  /** The most that a call passes on the stack. */
  outgoingBytes: number;
  /** It calls, or allocates on the stack as it runs, so the stack pointer must be beyond its frame. */
  movesStack: boolean;
  /** A kernel reaches scratch only if it was selected with the inputs for that. */
  isSetUp: boolean;
}

export class MachineFunction {
  readonly frame: Frame = {
    bytes: 0,
    buffer: undefined,
    base: undefined,
    outgoingBytes: 0,
    movesStack: false,
    isSetUp: false,
  };
  /** It runs before all else, on real registers. */
  prologue: readonly Instruction[] = [];
  /** How many registers of each file the hardware or the prologue fills. */
  readonly filled = { s: 0, v: 0 };
  readonly blocks: MachineBlock[] = [];
  readonly virtuals: Virtual[] = [];
  readonly pinned: Virtual[] = [];
  /** By word, from `FIRST_VIRTUAL` on. It has gaps, so that a range's number is as aligned as its registers will be. */
  private readonly owners: (Virtual | undefined)[] = [];
  readonly maskSize: number;
  private readonly alignsVgprs: boolean;

  constructor(
    readonly settings: Settings,
    readonly isa: InstructionSet,
  ) {
    this.maskSize = isa.wavefrontSize / 32;
    this.alignsVgprs = isa.has('aligned-vgprs');
  }

  /** The numbers of all words are below this. */
  get wordCount(): number {
    return FIRST_VIRTUAL + this.owners.length;
  }

  addBlock(loopDepth: number): MachineBlock {
    const block = new MachineBlock(this.blocks.length, loopDepth);
    this.blocks.push(block);
    return block;
  }

  alignmentOf(file: string, size: number): number {
    if (size === 1) return 1;
    return file === 's' ? (size === 2 ? 2 : 4) : this.alignsVgprs ? 2 : 1;
  }

  addRegister(file: File, size: number, home = 0): Register {
    const { owners } = this;
    const alignment = this.alignmentOf(file, size);
    while ((owners.length & (alignment - 1)) !== 0) owners.push(undefined);
    const index = FIRST_VIRTUAL + owners.length;
    const virtual = new Virtual(file, index, size, alignment, home);
    for (let i = 0; i < size; i++) owners.push(virtual);
    this.virtuals.push(virtual);
    return { kind: 'register', file, index, size };
  }

  virtualOf(word: number): Virtual {
    return this.owners[word - FIRST_VIRTUAL] as Virtual;
  }
}

/** What the stack pointer counts for each byte of a work-item's stack. */
export const stackUnit = ({ frame, isa }: MachineFunction): number => (frame.buffer ? isa.wavefrontSize : 1);

export const isVirtual = (operand: Operand): operand is Register =>
  operand.kind === 'register' && operand.index >= FIRST_VIRTUAL;

export const isIn = (file: File, operand: Operand): boolean => operand.kind === 'register' && operand.file === file;

/** Some words of a range of registers. */
export const part = ({ file, index }: Register, first: number, size = 1): Register => ({
  kind: 'register',
  file,
  index: index + first,
  size,
});

export const wordConstant = (value: number): Constant => ({ kind: 'constant', value: value | 0 });

/** A constant of more than one word has its high word in `high`, or else its sign. */
export const wordOf = (operand: Operand, at: number): Operand => {
  if (operand.kind === 'register') return operand.size === 1 ? operand : part(operand, at);
  if (operand.kind !== 'constant') return operand;
  return wordConstant(at === 0 ? operand.value : (operand.high ?? operand.value >> 31));
};
