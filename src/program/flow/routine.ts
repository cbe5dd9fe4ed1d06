import type { Machine } from '../../codec/machine.js';
import { NONE } from '../../graph/adjacency.js';
import { Graph } from '../../graph/graph.js';
import type { Kind } from '../../isa/summary/summary.js';
import type { Region } from '../image.js';

/** A basic block: the instructions of `ControlFlow.instructions` from `start` up to `end`. A call does not end one. */
export class Block {
  /** The block that its last instruction branches or jumps to, and the one that it falls into, or `NONE`. */
  target = NONE;
  next = NONE;
  /** The routine that it may go on into, never to come back. */
  tail: Routine | undefined = undefined;
  /** Whether it ends in a jump to an unknown address, which is how a function returns. */
  returns = false;

  constructor(
    readonly start: number,
    readonly end: number,
  ) {}
}

/** A place where control leaves a routine without a return, a jump or an end of program. */
export interface LooseEnd {
  /** The last instruction before it, or -1 if there is none. */
  readonly after: number;
  readonly into: 'nothing' | 'padding' | 'data' | 'other-code';
}

const NO_BLOCKS = Graph.from(0, () => []);

/** The code that an entry reaches without a call: a kernel's or a function's. */
export class Routine {
  /** Its instructions are those from `start` up to `end`, in the order in which they were found. */
  start = 0;
  end = 0;
  /** By node of `graph`. The first is the entry, and there is none if no instruction is there. */
  blocks: readonly Block[] = [];
  graph = NO_BLOCKS;
  /** The kinds of its instructions, by which an analysis can tell that it has nothing to look for. */
  readonly kinds = new Set<Kind>();
  /** The known callees, by the instruction that calls. */
  readonly calls = new Map<number, Routine>();
  /** Every routine that it is known to call or go on into. */
  readonly callees = new Set<Routine>();
  /** The functions whose addresses it makes. A call that could not be followed may be to any of them. */
  readonly mentioned = new Set<Routine>();
  hasUnknownCall = false;
  /** Code below this address is known to be another's, and `reach` is where its own last instruction ends. */
  floor = 0;
  reach = 0;
  readonly looseEnds: LooseEnd[] = [];

  constructor(
    readonly entry: number,
    readonly region: Region,
    readonly machine: Machine,
    readonly name: string | undefined,
    /** Where its symbol says that it ends, if it says. */
    readonly limit: number | undefined,
  ) {}
}
